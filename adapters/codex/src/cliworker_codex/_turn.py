"""One turn's notifications, as reports and an outcome."""

import re
from collections import Counter

from cliworker.adapter import CliFailure, Message, Outcome, Promise, Quota, Reporter, Usage
from cliworker.adapter.blocked import BlockedCommands
from cliworker.model.event import Step
from cliworker_codex._account import quota_of
from cliworker_codex._failure import failure_of, is_truncation
from cliworker_codex._items import step_of
from cliworker_codex._rollout import Rollout

_RETRIES_SHOWN = 10


class Turn:
    """`rollout` is None where there is no sandbox to stop a command."""

    def __init__(self, report: Reporter, end: Promise[Message], rollout: Rollout | None) -> None:
        self.id: str | None = None
        self.end = end
        self.steps: dict[str, Step] = {}
        self._report = report
        self._rollout = rollout
        self._blocked = BlockedCommands()
        self._streamed: set[str] = set()
        self._answers: list[Message] = []
        self._tokens: Counter[str] = Counter()
        self._total: Message | None = None
        self._quota: Quota | None = None
        self._retries: Counter[str] = Counter()

    def take(self, method: str, params: Message) -> None:
        """A notification about this turn."""
        match method:
            case "item/agentMessage/delta":
                self._streamed.add(params["itemId"])
                self._report.text(params["delta"], params["itemId"])
            case "item/reasoning/summaryTextDelta" | "item/reasoning/textDelta":
                self._report.thought(params["delta"])
            case "item/reasoning/summaryPartAdded" if params["summaryIndex"]:
                self._report.thought("\n\n")
            case "item/completed" if params["item"]["type"] == "agentMessage":
                self._said(params["item"])
            case "thread/tokenUsage/updated":
                self._count(params["tokenUsage"])
            case "model/rerouted":
                self._report.running_on(model=params["toModel"])
                self._report.note(f"Codex switched to {params['toModel']}: {params['reason']}.")
            case "error" if params["willRetry"]:
                self._retrying(failure_of(params["error"]))
            case "turn/completed":
                self.end.keep(params["turn"])
            case _:
                self.take_work(method, params)

    def take_work(self, method: str, params: Message) -> None:
        """A sub-agent's steps count too, though not its words or its end."""
        self._report.alive()
        if method in ("item/started", "item/completed") and (
            step := step_of(params["item"], ended=method == "item/completed")
        ):
            self._show(step)

    def take_limits(self, limits: Message) -> None:
        if limits.get("limitId") in (None, "codex") and (quota := quota_of(limits)):
            self._quota = quota
            self._report.quota(quota)

    def asking_to_run(self, command: str) -> None:
        self._blocked.asked(command)

    def outcome(self, ended: Message) -> Outcome:
        self._find_unreported()
        self._blocked.report(self._report)
        error = ended.get("error")
        if error and is_truncation(error):
            return Outcome(truncated=True)
        if error:
            raise failure_of(error, self._quota)
        if ended["status"] != "completed":
            raise CliFailure("cli-error", f"Codex ended the turn as {ended['status']}.")
        return Outcome("\n\n".join(it["text"] for it in self._answers) or None)

    def _said(self, item: Message) -> None:
        if item["id"] not in self._streamed:
            self._report.text(item["text"], item["id"])
        if item.get("phase") != "commentary" and item["text"]:
            self._answers.append(item)

    def _show(self, step: Step) -> None:
        if step.id not in self.steps:
            # What came before a step was no answer, unless the model called it one.
            self._answers = [it for it in self._answers if it.get("phase")]
            self._find_unreported()
        if self._rollout and step.kind == "command" and step.status == "failed":
            self._blocked.failed(step.id, step.title, step.output or "")
        self.steps[step.id] = step if step.status == "running" else _without_output(step)
        self._report.step(**dict(step))

    def _find_unreported(self) -> None:
        for id, command, output in self._rollout.failed_calls() if self._rollout else ():
            shown = any(id == it.id or it.title in command for it in self._failed_commands())
            if not shown and self._blocked.failed(id, command, output):
                self._report.step(id, kind="command", title=command, status="failed", output=output)

    def _failed_commands(self) -> list[Step]:
        return [it for it in self.steps.values() if it.kind == "command" and it.status == "failed"]

    def _count(self, usage: Message) -> None:
        # Codex repeats its figures when only the rate limits have changed.
        if usage["total"] == self._total:
            return
        self._total = usage["total"]
        self._tokens.update(usage["last"])
        figures = Usage(
            input_tokens=self._tokens["inputTokens"],
            cached_tokens=self._tokens["cachedInputTokens"],
            output_tokens=self._tokens["outputTokens"],
            context_used=usage["last"]["totalTokens"],
            context_window=usage.get("modelContextWindow"),
        )
        self._report.usage(figures)

    def _retrying(self, failure: CliFailure) -> None:
        self._retries[failure.reason] += 1
        if failure.reason == "needs-login" and self._retries[failure.reason] > 1:
            raise CliFailure("needs-login", re.sub(r"^Reconnecting\S* \S+: ", "", failure.message))
        # Codex retries a dead connection for ever, which must come to count as silence.
        if self._retries.total() <= _RETRIES_SHOWN:
            self._report.note(failure.message)


def _without_output(step: Step) -> Step:
    return step.model_copy(update={"output": None})

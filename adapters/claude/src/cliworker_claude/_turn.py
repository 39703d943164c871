"""One turn's messages, as reports and an outcome."""

import json

from cliworker.adapter import CliFailure, Message, Outcome, Promise, Reporter, Settings
from cliworker.model.run import Auth
from cliworker_claude._account import quota_of
from cliworker_claude._continuation import Continuation
from cliworker_claude._failure import failure_of
from cliworker_claude._steps import Steps
from cliworker_claude._tools import blocks_of
from cliworker_claude._usage import Meter

_REJECTIONS = 2
"""One may be a token that needs refreshing. By itself Claude Code goes on for three minutes."""


class Turn:
    def __init__(
        self, report: Reporter, end: Promise[Outcome], settings: Settings, auth: Auth | None
    ) -> None:
        self.end = end
        self.unanswered: set[str] = set()
        """The ids of our prompts. Results are not one per prompt, but they name theirs."""
        self.steps = Steps(report, sandboxed=settings.access == "edit")
        self._report = report
        self._settings = settings
        self._auth = auth
        self._meter = Meter()
        self._model: str | None = None
        self._streaming: str | None = None
        self._streamed: set[str | None] = set()
        self._replies: list[str] = []
        self._continuation = Continuation()
        self._error: str | None = None
        self._resets_at: float | None = None
        self._rejections = 0

    def take(self, message: Message) -> None:
        from_subagent = bool(message.get("parent_tool_use_id"))
        match message.get("type"):
            case "stream_event" if not from_subagent:
                self._stream(message["event"])
                self._continuation.take(message["event"])
            case "assistant" if message.get("error"):
                self._error = self._error if from_subagent else message["error"]
            case "assistant" | "user":
                self._blocks(
                    message["message"], own=message["type"] == "assistant" and not from_subagent
                )
            case "system":
                self._system(message)
            case "rate_limit_event":
                self._limits(message["rate_limit_info"])
            case "result":
                self._result(message)
            case _:
                self._report.alive()

    def _stream(self, event: Message) -> None:
        match event:
            case {"delta": {"type": "text_delta", "text": text}}:
                self._streamed.add(self._streaming)
                self._report.text(text, self._streaming)
            case {"delta": {"type": "thinking_delta", "thinking": text}}:
                self._report.thought(text)
            case {"type": "message_start", "message": message}:
                self._streaming = message["id"]
            case {"type": "message_delta", "usage": usage}:
                self._meter.model_call(usage)
            case _:
                self._report.alive()

    def _blocks(self, message: Message, *, own: bool) -> None:
        if own:
            self._error = None  # It has recovered.
            self._meter.model_call(message.get("usage") or {})
        for block in blocks_of(message["content"]):
            if block["type"] == "tool_use":
                self.steps.begin(block)
            elif block["type"] == "tool_result":
                self.steps.end(block)
            elif block["type"] == "text" and own and message["id"] not in self._streamed:
                self._report.text(block["text"], message["id"])

    def _system(self, message: Message) -> None:
        match message.get("subtype"):
            case "init":
                self._begin(message)
            case "api_retry":
                self._retrying(message)
            case "model_refusal_fallback":
                self._fell_back(message)
            case "permission_denied":
                self.steps.refused(message.get("tool_use_id"))
            case _:
                self._report.alive()

    def _begin(self, init: Message) -> None:
        self._model = init["model"]
        if init.get("apiKeySource", "none") != "none":
            self._auth = "api-key"  # From Claude Code's own settings, if not the environment.
        self._report.session(init["session_id"])
        self._report.running_on(model=self._model, auth=self._auth)
        if self._settings.speed and init.get("fast_mode_state") != "on":
            reason = init.get("fast_mode_disabled_reason", "not available")
            self._report.note(
                f"Claude Code runs at its standard speed: fast mode is off ({reason})."
            )

    def _retrying(self, retry: Message) -> None:
        status = retry.get("error_status") or 0
        problem = f"{retry.get('error')} (HTTP {status})" if status else "no connection"
        earlier = 0 if retry.get("attempt") == 1 else self._rejections
        self._rejections = earlier + (status == 401)
        if self._rejections == _REJECTIONS:
            raise CliFailure("needs-login", f"The model provider keeps answering {problem}.")
        self._report.note(f"Retrying after {problem}.")

    def _fell_back(self, fallback: Message) -> None:
        refused, model = fallback["original_model"], fallback["fallback_model"]
        self._report.note(f"{refused} refused, so Claude Code switched to {model}.")
        if fallback.get("scope") != "local":  # That is a subagent's.
            self._model = model
            self._report.running_on(model=model)

    def _limits(self, info: Message) -> None:
        self._resets_at = info.get("resetsAt") if info.get("status") == "rejected" else None
        if (quota := quota_of(info)).windows or quota.on_credits:
            self._report.quota(quota)

    def _result(self, result: Message) -> None:
        if not (answered := self._prompts_of(result)):
            return
        self.unanswered -= answered
        self._report.usage(self._meter.add(result, self._model, billed=self._auth == "api-key"))
        self.steps.list_denials(result.get("permission_denials") or [])
        if result.get("is_error") and self._error == "max_output_tokens":
            self.end.keep(Outcome(truncated=True))
        elif failure := failure_of(result, self._error, self._resets_at):
            self.end.fail(failure)
        else:
            self._answered(result)

    def _prompts_of(self, result: Message) -> set[str]:
        """A result with an `origin` ends a turn that Claude Code began by itself."""
        if named := result.get("user_message_uuids"):
            return self.unanswered.intersection(named)
        return set() if result.get("origin") else set(self.unanswered)

    def _answered(self, result: Message) -> None:
        if (output := result.get("structured_output")) is not None:
            self._replies = [json.dumps(output, ensure_ascii=False)]
            self._report.text(self._replies[0], result.get("uuid"))
        elif result.get("result"):
            self._replies.append(self._continuation.earlier + result["result"])
        if not self.unanswered:
            self.steps.list_blocked()
            self.end.keep(Outcome("\n\n".join(self._replies) or None))

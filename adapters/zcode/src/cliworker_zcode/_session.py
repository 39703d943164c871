"""One turn: one `zcode --prompt` process, and its stream of events."""

import re
from collections import Counter
from collections.abc import Mapping

from cliworker.adapter import CliFailure, Launch, Message, Outcome, Prompt, RpcError, Usage
from cliworker.adapter.oneshot import Invocation, OneShot
from cliworker_zcode._models import model_id, select_for_new, select_for_resumed
from cliworker_zcode._steps import Steps

# Without `--mode` it would run as `yolo`.
_MODES = {"read": "plan", "full": "yolo"}
_NEED_A_PERSON = ("AskUserQuestion", "EnterPlanMode", "ExitPlanMode")
# Plan mode refuses these already; a hook or a subagent's own mode might not.
_WRITING = ("Write", "Edit", "ApplyPatch", "Bash", "Agent", "Task")
_LIMITS = ("error_max_turns", "error_max_budget", "error_max_tool_calls")
_KEPT_CUTTING = "exceeded the output token maximum"
_ERROR_LINE = re.compile(r"^Error: (.+)", re.MULTILINE)


class ZcodeTurn(OneShot):
    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._environment: Mapping[str, str] | None = None
        self._steps = Steps(launch)
        self._session: str | None = None
        self._ending: Message = {}
        """How the last turn ended. Background work can add turns before the result."""
        self._models: set[str] = set()
        self._tokens: Counter[str] = Counter()
        self._spoke = False
        self._cut: list[str] = []
        """The parts of the answer that ended at the model's output limit."""

    async def select_model(self) -> None:
        launch = self.launch
        if not (launch.settings.model or launch.settings.effort):
            return
        try:
            if launch.session:
                await select_for_resumed(launch, launch.session)
            else:
                self._environment = await select_for_new(launch)
        except RpcError as error:
            raise self.failure(error.message) from None

    def invocation(self, prompt: Prompt) -> Invocation:
        settings = self.launch.settings
        removed = [*_NEED_A_PERSON, *(_WRITING if settings.access == "read" else ())]
        arguments = ["--mode", _MODES[settings.access], "--disallowed-tools", " ".join(removed)]
        arguments += ["--cwd", str(settings.directory), "--output-format", "stream-json"]
        if self.launch.session:
            arguments += ["--resume", self.launch.session]
        for image in prompt.images:
            arguments += ["--attach", str(image.path)]
        # It reads no prompt from standard input.
        return Invocation([*arguments, "--prompt", prompt.literal], environment=self._environment)

    def receive(self, message: Message) -> None:
        self.launch.report.alive()
        if self._session is None and (session := message.get("sessionId")):
            self._session = session
            self.launch.report.session(session)
        if message.get("type") == "result":
            self.finish(self._result(message))
        elif message.get("sessionId") == self._session:
            self._event(message.get("type"), message.get("payload") or {})

    def exited(self, code: int, stderr: str) -> None:
        if error := self._ending.get("error"):
            raise self.failure(str(error.get("message")))
        if code and (said := _ERROR_LINE.search(stderr)):
            raise self.failure(said[1])

    def failure(self, message: str) -> CliFailure:
        if "Select a model before continuing" in message:
            return CliFailure("needs-login", message)
        if _KEPT_CUTTING in message:
            return CliFailure("truncated", message)
        return super().failure(message)

    def _event(self, type: str | None, payload: Message) -> None:
        match type:
            case "turn.started":
                self._ending, self._cut = {}, []
            case "model.streaming":
                self._stream(payload)
            case "tool.updated":
                self._steps.update(payload)
            case "permission.requested":
                self._steps.describe(payload)
            case "permission.resolved" if payload.get("decision") == "deny":
                self._steps.deny(payload)
            case "session.updated" if "providerId" in payload and "modelId" in payload:
                self._models.add(model_id(payload))
            case "session.updated" if payload.get("querySource") == "main_turn":
                self._model_call(payload)
            case "turn.completed" | "turn.failed":
                self._ending = payload
                self._tokens.update(_numbers(payload.get("usage")))

    def _model_call(self, payload: Message) -> None:
        """It continues a cut reply by itself, and then names only the last part as the answer."""
        if payload.get("toolCallCount"):
            self._cut = []
        elif payload.get("stopReason") == "length":
            self._cut.append(payload["content"])
        elif payload.get("stopReason") == "content-filter":
            raise CliFailure("refusal", "The provider's content filter stopped the answer.")

    def _stream(self, payload: Message) -> None:
        match payload.get("kind"):
            case "text_delta":
                self._spoke = True
                self.launch.report.text(payload["delta"], payload.get("assistantMessageId"))
            case "reasoning_delta":
                self.launch.report.thought(payload["delta"])
            case "tool_call":
                self._steps.describe(payload)

    def _result(self, result: Message) -> Outcome:
        """The result has no status: the last turn's counts, and an unknown one is a failure."""
        self._report_figures(result.get("projection") or {})
        how, reply = self._ending.get("resultType"), result.get("response")
        if error := self._ending.get("error"):
            raise self.failure(str(error.get("message")))
        if how in ("cancelled", "error_during_execution"):
            raise CliFailure("cli-error", f"ZCode ended the turn as {how}.")
        if how not in ("success", *_LIMITS) or not isinstance(reply, str):
            raise CliFailure("protocol", f"ZCode ended the turn in an unknown way ({how}).")
        self._check_model()
        if not self._spoke:
            self.launch.report.text(reply)
        return Outcome("".join([*self._cut, reply]), truncated=how in _LIMITS)

    def _check_model(self) -> None:
        wanted = self.launch.settings.model
        if wanted and self._models and wanted not in self._models:
            used = ", ".join(sorted(self._models))
            raise CliFailure("cli-error", f"ZCode used {used} in place of {wanted}.")
        if len(self._models) == 1:
            self.launch.report.running_on(model=next(iter(self._models)))

    def _report_figures(self, projection: Message) -> None:
        """The result's own usage covers only the first turn."""
        usage = Usage(
            input_tokens=self._tokens.get("inputTokens"),
            cached_tokens=self._tokens.get("cacheReadTokens"),
            output_tokens=self._tokens.get("outputTokens"),
            context_used=projection.get("contextUsed"),
            context_window=projection.get("contextWindow"),
        )
        self.launch.report.usage(usage)


def _numbers(usage: Message | None) -> dict[str, int]:
    return {key: value for key, value in (usage or {}).items() if isinstance(value, int)}

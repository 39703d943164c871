"""One turn's tool calls, and which of them were refused."""

from cliworker.adapter import Message, Reporter
from cliworker.adapter.blocked import BlockedCommands
from cliworker.model.event import Step, StepStatus
from cliworker_claude._tools import step_of, text_of

_WITHHELD = "<tool_use_error>Error: No such tool available"
_REPLY_TOOL = "StructuredOutput"


class Steps:
    def __init__(self, report: Reporter, *, sandboxed: bool) -> None:
        self._report = report
        self._sandboxed = sandboxed
        self._steps: dict[str, Step] = {}
        self._blocked = BlockedCommands()
        self._accounted_for: set[str | None] = set()
        self._refused: set[str | None] = set()

    def begin(self, call: Message) -> None:
        if call["name"] != _REPLY_TOOL:
            step = self._steps[call["id"]] = step_of(call["id"], call["name"], call["input"])
            self._report.step(**dict(step))

    def end(self, result: Message) -> None:
        if step := self._steps.get(result["tool_use_id"]):
            output = text_of(result.get("content"))
            status = self._why_not(step, output) if result.get("is_error") else "done"
            self._report.step(step.id, status=status, output=output)

    def asking(self, request: Message) -> None:
        """Claude Code lists our own refusals among its denials."""
        self._accounted_for.add(request.get("tool_use_id"))
        if request["tool_name"] == "Bash":
            self._blocked.asked(request["input"].get("command", ""))

    def refused(self, id: str | None) -> None:
        self._refused.add(id)

    def list_denials(self, denials: list[Message]) -> None:
        for denial in denials:
            self._deny(step_of(denial["tool_use_id"], denial["tool_name"], denial["tool_input"]))

    def list_blocked(self) -> None:
        self._blocked.report(self._report)

    def _why_not(self, step: Step, output: str) -> StepStatus:
        if step.id in self._refused:
            return "denied"
        if step.kind in ("edit", "command") and output.startswith(_WITHHELD):
            self._deny(step)
            return "denied"
        if step.kind == "command" and self._sandboxed:
            self._blocked.failed(step.id, step.title, output)
        return "failed"

    def _deny(self, step: Step) -> None:
        if step.id not in self._accounted_for:
            self._accounted_for.add(step.id)
            self._report.denial(step.title, step.id)

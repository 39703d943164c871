"""Tool calls, whose names, arguments and ends arrive in separate events."""

from cliworker.adapter import Launch, Message
from cliworker.model.event import StepKind, StepStatus

_KINDS: dict[str, StepKind] = {
    "Bash": "command",
    **dict.fromkeys(("Write", "Edit", "ApplyPatch"), "edit"),
    "Read": "read",
    **dict.fromkeys(("Glob", "Grep"), "search"),
    **dict.fromkeys(("WebFetch", "WebSearch"), "fetch"),
}


class Steps:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._calls: dict[str, Message] = {}
        self._ended: set[str] = set()

    def describe(self, payload: Message) -> None:
        id = payload["toolCallId"]
        call = self._calls.setdefault(id, {})
        call |= {key: payload[key] for key in ("toolName", "input") if payload.get(key)}
        path = _input(call).get("file_path")
        paths = [str(path)] if path else []
        self._launch.report.step(id, kind=_kind(call), title=_title(call), paths=paths)

    def update(self, payload: Message) -> None:
        match payload.get("kind"):
            case "scheduled":
                self.describe(payload)
            case "result":
                result = payload.get("result")
                result = result if isinstance(result, dict) else {"content": result}
                status: StepStatus = "failed" if result.get("success") is False else "done"
                self._end(payload["toolCallId"], status, result.get("content"))
            case "error":
                self._end(payload["toolCallId"], "failed", payload["error"].get("message"))

    def deny(self, payload: Message) -> None:
        """A denied call may get no result of its own."""
        self.describe(payload)
        self._end(payload["toolCallId"], "denied", payload.get("reason"))

    def _end(self, id: str, status: StepStatus, output: object) -> None:
        if id in self._ended:
            return
        self._ended.add(id)
        call, report = self._calls.get(id, {}), self._launch.report
        withheld = self._launch.settings.access == "read" and _kind(call) in ("command", "edit")
        if status == "denied" or (status == "failed" and withheld):
            status = "denied"
            report.denial(_title(call), id)
        report.step(id, status=status, output=output if isinstance(output, str) else None)


def _kind(call: Message) -> StepKind:
    return _KINDS.get(call.get("toolName", ""), "other")


def _input(call: Message) -> Message:
    return call["input"] if isinstance(call.get("input"), dict) else {}


def _title(call: Message) -> str:
    given = _input(call)
    subject = next((given[it] for it in ("file_path", "pattern", "url") if it in given), "")
    return str(given.get("command") or f"{call.get('toolName', 'A tool')} {subject}".strip())

"""The events of one turn."""

import re
from collections import Counter

from cliworker.adapter.channel import Message
from cliworker.adapter.failure import CliFailure, classify
from cliworker.adapter.launch import Launch
from cliworker.adapter.pirpc._tools import ToolCall, text_of, tool_call
from cliworker.adapter.turn import Outcome
from cliworker.model.run import Usage

_STATUS = re.compile(r"\s*([45][0-9]{2})\b")
_REFUSAL = re.compile(r"content_filter|^Refusal\b|model refused to|flagged by safety filters")
# A refresh that failed for want of a network is no reason to log in again.
_NO_LOGIN = re.compile(r"invalid_grant|Provider is not configured|refresh failed.*\b40[013]\b")


class Turn:
    def __init__(self, launch: Launch, denied: set[str]) -> None:
        self._launch = launch
        self._denied = denied
        self._calls: dict[str, ToolCall] = {}
        self._messages = 0
        self._pieces: list[str] = []
        self._last: Message = {}
        self._tokens: Counter[str] = Counter()
        self._cost = 0.0

    def receive(self, event: Message) -> None:
        report = self._launch.report
        match event:
            case {"type": "message_start", "message": {"role": "assistant"}}:
                self._messages += 1
                self._pieces, self._last = [], {}
            case {"type": "message_update", "assistantMessageEvent": update}:
                self._stream(update)
            case {"type": "message_end", "message": {"role": "assistant"} as message}:
                self._end_message(message)
            case {"type": "tool_execution_start"}:
                self._start_tool(event)
            case {"type": "tool_execution_end"}:
                self._end_tool(event)
            case {"type": "auto_retry_start"}:
                report.note(f"Retrying: {event.get('errorMessage')}")
            case {"type": "extension_error"}:
                report.note(f"The extension {event.get('extensionPath')}: {event.get('error')}")
            case _:
                report.alive()

    def outcome(self) -> Outcome:
        """Only the last assistant message tells whether the turn succeeded."""
        stop = self._last.get("stopReason")
        if stop in ("stop", "length"):
            return Outcome("".join(self._pieces) or None, truncated=stop == "length")
        said = self._last.get("errorMessage") or f"The turn ended with no answer ({stop})."
        if self._last.get("rawStopReason") == "refusal" or _REFUSAL.search(said):
            raise CliFailure("refusal", said)
        if _NO_LOGIN.search(said):
            raise CliFailure("needs-login", said)
        status = _STATUS.match(said)
        raise classify(said, self._last.get("errorStatus") or (int(status[1]) if status else None))

    def _stream(self, update: Message) -> None:
        if update["type"] == "text_delta":
            self._say(update["delta"])
        elif update["type"] == "thinking_delta":
            self._launch.report.thought(update["delta"])
        else:
            self._launch.report.alive()

    def _say(self, piece: str) -> None:
        self._pieces.append(piece)
        self._launch.report.text(piece, str(self._messages))

    def _end_message(self, message: Message) -> None:
        self._last = message
        answered = message.get("stopReason") in ("stop", "length", "toolUse")
        if answered and not self._pieces and (text := text_of(message.get("content"))):
            self._say(text)
        self._count(message.get("usage") or {})

    def _count(self, usage: Message) -> None:
        """Pi gives 0 for what it does not know."""
        tokens = self._tokens
        for key in ("input", "output", "cacheRead", "cacheWrite"):
            tokens[key] += usage.get(key) or 0
        self._cost += (usage.get("cost") or {}).get("total") or 0
        if tokens.total():
            figures = Usage(
                input_tokens=tokens.total() - tokens["output"],
                cached_tokens=tokens["cacheRead"],
                output_tokens=tokens["output"],
                cost_usd=self._cost or None,
            )
            self._launch.report.usage(figures)

    def _start_tool(self, event: Message) -> None:
        call = tool_call(event["toolCallId"], event["toolName"], event.get("args"))
        self._calls[call.id] = call
        self._launch.report.step(call.id, kind=call.kind, title=call.title, paths=call.paths)

    def _end_tool(self, event: Message) -> None:
        id, report = event["toolCallId"], self._launch.report
        call = self._calls.pop(id, None) or tool_call(id, event["toolName"], None)
        output = text_of((event.get("result") or {}).get("content"))
        # At `read` such tools are not offered, so a call fails before it reaches the gate.
        withheld = self._launch.settings.access == "read" and call.kind in ("command", "edit")
        if not event.get("isError"):
            report.step(id, status="done", output=output)
        elif withheld or id in self._denied:
            report.step(id, status="denied", output=output)
            report.denial(call.title, id)
        else:
            report.step(id, status="failed", output=output)

"""Turns one session's `session/update` notifications into reports."""

import re
from typing import ClassVar

from cliworker.adapter.acp._tools import ToolCall
from cliworker.adapter.channel import Message
from cliworker.adapter.turn import Reporter


class Updates:
    """One instance serves one turn, or one replay of the history."""

    tool_type: ClassVar[type[ToolCall]] = ToolCall
    error_text: ClassVar[re.Pattern[str] | None] = None
    """How a chunk begins that may be a failure, dressed as the answer."""

    def __init__(self) -> None:
        self.calls: dict[str, ToolCall] = {}
        self.held: str | None = None
        """Such a chunk, kept back while it is the last thing said."""
        self.unanswered = False
        """Nothing has been said since the last tool call began."""

    def apply(self, update: Message, report: Reporter) -> None:
        match update["sessionUpdate"]:
            case "agent_message_chunk":
                self.text(text_of(update), update, report)
            case "agent_thought_chunk":
                report.thought(text_of(update))
            case "tool_call" | "tool_call_update":
                self.unanswered |= update["sessionUpdate"] == "tool_call"
                self.tool(self.merged(update), report)
            case _:
                report.alive()

    def text(self, piece: str, update: Message, report: Reporter) -> None:
        """Override this for an agent that mixes notices into its answer."""
        if not piece:
            return
        self.unanswered = False
        if self.held:
            self.release(report)
        if self.error_text and self.error_text.match(piece):
            self.held = piece
        else:
            report.text(piece, update.get("messageId"))

    def release(self, report: Reporter) -> None:
        """The held chunk was part of the answer after all."""
        if self.held:
            report.text(self.held)
            self.held = None

    def tool(self, call: ToolCall, report: Reporter) -> None:
        self.release(report)
        if not call.denied and call.blocked:
            call.denied = True
            report.denial(call.title, call.id)
        ended = call.status != "running"
        report.step(
            call.id,
            kind=call.kind,
            title=call.title,
            status=call.status,
            paths=call.paths or None,
            output=call.output if ended else None,
        )

    def merged(self, update: Message) -> ToolCall:
        id = str(update["toolCallId"])
        call = self.calls.get(id)
        # Some models number their calls anew in each reply.
        if call is None or (update.get("sessionUpdate") == "tool_call" and call.ended):
            call = self.calls[id] = self.tool_type(id)
        call.merge(update)
        return call

    @property
    def any_denied(self) -> bool:
        return any(call.denied for call in self.calls.values())


def text_of(update: Message) -> str:
    content = update["content"]
    text = content["text"] if content["type"] == "text" else content.get("uri") or ""
    if not isinstance(text, str):
        raise TypeError(f"A chunk holds {type(text).__name__} in place of text.")
    return text

"""Claude Code continues a cut reply by itself, and then names only the last part as the result."""

from io import StringIO

from cliworker.adapter import Message


class Continuation:
    def __init__(self) -> None:
        self.earlier = ""
        """What the latest message continues."""
        self._text = StringIO()
        self._calls_a_tool = self._was_cut = False

    def take(self, event: Message) -> None:
        match event:
            case {"type": "message_start"}:
                continues = self._was_cut and not self._calls_a_tool
                self.earlier = self.earlier + self._text.getvalue() if continues else ""
                self._text = StringIO()
                self._calls_a_tool = self._was_cut = False
            case {"delta": {"type": "text_delta", "text": text}}:
                self._text.write(text)
            case {"content_block": {"type": "tool_use"}}:
                self._calls_a_tool = True
            case {"delta": {"stop_reason": "max_tokens"}}:
                self._was_cut = True

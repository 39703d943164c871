"""A recorded request, the same in every dialect."""

from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Role = Literal["system", "user", "assistant", "tool"]


@dataclass(frozen=True)
class Message:
    """One block of the conversation. A tool call is an assistant message with no text."""

    role: Role
    text: str = ""
    image: str | None = None


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str] = field(repr=False)
    """Names are in lower case."""
    body: Json = field(repr=False)
    model: str | None = None
    effort: str | None = None
    tools: list[str] = field(default_factory=list, repr=False)
    messages: list[Message] = field(default_factory=list, repr=False)
    stream: bool = False

    @property
    def text(self) -> str:
        """Everything that the model was shown, system prompt and tool results included."""
        return "\n".join(message.text for message in self.messages if message.text)

    @property
    def tool_results(self) -> list[str]:
        return [message.text for message in self.messages if message.role == "tool"]

    @property
    def images(self) -> list[str]:
        """As URLs, usually `data:image/png;base64,...`."""
        return [message.image for message in self.messages if message.image]


def role_of(name: str) -> Role:
    if name in ("assistant", "model"):
        return "assistant"
    return "user" if name == "user" else "system"


def blocks_of(content: str | list[Json] | None) -> list[Json]:
    """Most APIs accept a bare string in place of a list of blocks."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def text_of(content: str | list[Json] | None) -> str:
    return "\n".join(block["text"] for block in blocks_of(content) if "text" in block)

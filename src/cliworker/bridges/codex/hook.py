"""Codex's prompt hook."""

from __future__ import annotations

from zlib import crc32

from cliworker.bridges.plugin.hook import instructions
from cliworker.bridges.plugin.notes import Notes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cliworker.bridges.plugin.hook import Event, Handler
    from cliworker.home import Home


class Details:
    """The rest of each queued notice.

    A queued message passes for the person's own, so it carries only our headline. What quotes the
    worker is added by the hook, when that headline comes by as a prompt.
    """

    def __init__(self, home: Home) -> None:
        self.notes = Notes(home, "codex-details")

    def keep(self, chat: str, headline: str, text: str) -> None:
        self.notes.put(_key(chat, headline), text.removeprefix(headline).strip())

    def leave_for_next_prompt(self, chat: str, text: str) -> None:
        """A whole notice, which could not be queued."""
        self.notes.put(chat, [*(self.notes.get(chat) or ()), text])

    def claim(self, chat: str, prompt: str) -> list[str | None]:
        return [self.notes.pop(_key(chat, prompt)), *(self.notes.pop(chat) or ())]


def _key(chat: str, message: str) -> str:
    return f"{chat}-{crc32(message.encode(errors='replace')):x}"


def _prompt(home: Home, event: Event) -> str | None:
    if event.get("agent_id"):
        return None
    routing = instructions(home, "codex", event)
    details = Details(home).claim(event["session_id"], event["prompt"])
    return "\n".join(filter(None, [routing, *details]))


HANDLERS: dict[str, Handler] = {"UserPromptSubmit": _prompt}

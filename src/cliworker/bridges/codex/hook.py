"""Codex's prompt hook."""

from __future__ import annotations

from contextlib import contextmanager
from zlib import crc32

from cliworker.bridges.plugin.hook import instructions
from cliworker.bridges.plugin.notes import Notes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cliworker.bridges.plugin.hook import Add, Event, Handler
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

    @contextmanager
    def claim(self, chat: str, prompt: str) -> Iterator[list[str]]:
        """They are kept until the block has delivered them."""
        key, unqueued = _key(chat, prompt), self.notes.get(chat) or []
        yield [self.notes.get(key) or "", *unqueued]
        self.notes.pop(key)
        for late in (self.notes.pop(chat) or [])[len(unqueued) :]:
            self.leave_for_next_prompt(chat, late)


def unlogged_sessions(home: Home) -> Notes:
    """The sessions for which Codex says that it keeps no log."""
    return Notes(home, "codex-unlogged")


def _key(chat: str, message: str) -> str:
    return f"{chat}-{crc32(message.encode(errors='replace')):x}"


def _prompt(home: Home, event: Event, add: Add) -> None:
    if event.get("agent_id"):
        return
    chat = event["session_id"]
    if event.get("transcript_path", "") is None:
        unlogged_sessions(home).put(chat, True)
    with (
        instructions(home, "codex", event) as routing,
        Details(home).claim(chat, event["prompt"]) as details,
    ):
        add("\n".join(filter(None, [routing, *details])))


HANDLERS: dict[str, Handler] = {"UserPromptSubmit": _prompt}

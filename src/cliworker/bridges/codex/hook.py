"""Codex's hooks."""

from __future__ import annotations

from cliworker.bridges.plugin.hook import instructions
from cliworker.bridges.plugin.notes import Notes
from cliworker.bridges.plugin.starting import Starting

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
        self.notes.put(f"{chat}-{headline}", text.removeprefix(headline).strip())

    def claim(self, chat: str, prompt: str) -> str | None:
        details: str | None = self.notes.pop(f"{chat}-{prompt[:200]}")
        return details


def _session_start(home: Home, event: Event) -> None:
    Starting(home).wait()


def _prompt(home: Home, event: Event) -> str | None:
    details = Details(home).claim(event["session_id"], event["prompt"])
    return details or instructions(home, "codex", event)


HANDLERS: dict[str, Handler] = {"SessionStart": _session_start, "UserPromptSubmit": _prompt}

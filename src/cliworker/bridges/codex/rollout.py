"""What Codex tells only its session log: a turn's directory, plan mode and approval policy."""

import json
import mmap
from contextlib import suppress
from dataclasses import dataclass
from glob import escape
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Turn:
    id: str | None = None
    directory: str | None = None
    planning: bool | None = None
    """None if the log does not say."""
    shows_forms: bool = True
    """Under some approval policies Codex declines every form itself."""


class Rollouts:
    def __init__(self, codex_home: Path) -> None:
        self._sessions = codex_home / "sessions"
        self._paths: dict[str, Path] = {}

    def latest_turn(self, thread: str, id: str | None = None) -> Turn:
        """With `id`, no other turn will do: a log that has fallen behind may have another mode."""
        for look_anew in (False, True):  # A thread can move on to another file.
            with suppress(OSError, ValueError, KeyError, TypeError):
                if look_anew:
                    logs = self._sessions.glob(f"*/*/*/rollout-*{escape(thread)}*.jsonl")
                    self._paths[thread] = max(logs)
                turn = _read(self._paths[thread])
                if id in (None, turn.id):
                    return turn
        return Turn()


def _read(path: Path) -> Turn:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log:
        started, context = _last(log, "task_started"), _last(log, "turn_context")
    return Turn(
        id=started.get("turn_id"),
        directory=context.get("cwd"),
        planning={"plan": True, "default": False}.get(started.get("collaboration_mode_kind", "")),
        shows_forms=_shows_forms(context.get("approval_policy")),
    )


def _last(log: mmap.mmap, kind: str) -> dict[str, Any]:
    """Quotes within a record's texts are escaped, so those cannot match."""
    found = log.rfind(f'"type":"{kind}"'.encode())
    if found < 0:
        return {}
    line = log[log.rfind(b"\n", 0, found) + 1 : log.find(b"\n", found)]
    return dict(json.loads(line)["payload"])


def _shows_forms(policy: Any) -> bool:
    if isinstance(policy, dict):
        return bool(policy.get("granular", {}).get("mcp_elicitations", True))
    return bool(policy != "never")

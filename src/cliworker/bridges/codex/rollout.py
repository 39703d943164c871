"""What Codex tells only its session log: a turn's directory, plan mode and approval policy.

The log's format is Codex's own, so whatever is not found keeps its default.
"""

import json
import mmap
from dataclasses import dataclass
from glob import escape
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Turn:
    directory: str | None = None
    planning: bool = False
    shows_forms: bool = True
    """Under some approval policies Codex declines every form itself."""


class Rollouts:
    def __init__(self, codex_home: Path) -> None:
        self._sessions = codex_home / "sessions"
        self._paths: dict[str, Path] = {}

    def latest_turn(self, thread: str) -> Turn:
        try:
            with (
                self._find(thread).open("rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log,
            ):
                started, context = _last(log, "task_started"), _last(log, "turn_context")
        except (OSError, ValueError, KeyError):
            return Turn()
        return Turn(
            directory=context.get("cwd"),
            planning=started.get("collaboration_mode_kind") == "plan",
            shows_forms=_shows_forms(context.get("approval_policy")),
        )

    def _find(self, thread: str) -> Path:
        if thread not in self._paths:
            self._paths[thread] = max(self._sessions.glob(f"*/*/*/rollout-*{escape(thread)}*"))
        return self._paths[thread]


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

"""Kimi Code's record of a session, which alone shows how a reply ended."""

from collections.abc import Mapping
from pathlib import Path

import anyio

from cliworker.adapter import files

_PATIENCE_SECONDS = 2
_PAUSE_SECONDS = 0.01


class TurnRecord:
    """What is added from now on. The format is Kimi's own, so nothing here may fail."""

    def __init__(self, environment: Mapping[str, str], session: str) -> None:
        home = files.folder(environment, "KIMI_CODE_HOME", ".kimi-code")
        folder = _session_folder(home, session)
        self._tail = files.Tail(folder / "agents/main/wire.jsonl") if folder else None
        self._finish: str | None = None
        self._ended = False

    async def finish_reason(self) -> str | None:
        """Kimi answers first and writes just afterwards, with no sign of having done so."""
        with anyio.move_on_after(_PATIENCE_SECONDS):
            while self._tail and not self._has_ended(self._tail):
                await anyio.sleep(_PAUSE_SECONDS)
        return self._finish

    def _has_ended(self, tail: files.Tail) -> bool:
        for line in tail.lines():
            match files.parse(line):
                case {"event": {"type": "step.begin"}}:
                    self._finish, self._ended = None, False
                case {"event": {"type": "step.end", "finishReason": str(finish)}}:
                    self._finish = finish
                case {"type": "turn.ended"}:
                    self._ended = True
        return self._ended


def _session_folder(home: Path, session: str) -> Path | None:
    return next(filter(Path.is_dir, (it / session for it in home.glob("sessions/*"))), None)

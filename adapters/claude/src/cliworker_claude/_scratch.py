"""Files that are handed to Claude Code."""

from pathlib import Path

from cliworker.adapter import Settings


def save(settings: Settings, name: str, text: str) -> Path:
    settings.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = settings.scratch / name
    file.touch(mode=0o600)
    file.write_text(text, "utf-8", "replace")
    return file

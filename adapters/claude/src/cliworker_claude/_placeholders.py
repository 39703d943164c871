"""What Claude Code's sandbox puts into the project on Linux.

To keep a command from creating certain files, it mounts a device in the place of each. `git add`
fails on those, an empty `.claude` stays behind, and after a kill so do the mount points.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import anyio

from cliworker.adapter import Settings, files
from cliworker.adapter.project import project_folders

_IN_CLAUDE = (
    *("settings.json", "settings.local.json", "launch.json", "scheduled_tasks.json", "loop.md"),
    *("agents", "commands", "hooks", "output-styles", "routines", "skills", "workflows"),
)
_FILES = (
    *(".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".ripgreprc"),
    *(".gitconfig", ".gitmodules", ".mcp.json", ".idea", ".vscode"),
    *(f".claude/{name}" for name in _IN_CLAUDE),
)
_FOLDERS = (".claude/.cc-writes", ".claude")


class Placeholders:
    """Those that a turn may leave: the names that are free when it begins."""

    def __init__(self, directory: Path) -> None:
        self.files = _absent(directory, _FILES)
        self._folders = _absent(directory, _FOLDERS)

    def remove(self) -> None:
        """A mount point is empty and read-only, which tells it from a file that someone made."""
        for file in self.files:
            with suppress(OSError):
                if (status := file.lstat()).st_size == 0 and not status.st_mode & 0o222:
                    file.unlink()
        for folder in self._folders:
            with suppress(OSError):
                folder.rmdir()


async def hidden_from_git(settings: Settings) -> dict[str, str]:
    """Variables that add the placeholders to what git ignores, for this process's commands."""
    root = project_folders(settings.directory)[0]
    names = (it.relative_to(root).as_posix() for it in Placeholders(settings.directory).files)
    patterns = ("/" + re.sub(r"[\\*?\[]", r"\\\g<0>", name) for name in names)
    text = "\n".join([await _users_ignores(settings), *patterns])
    count = int(settings.environment.get("GIT_CONFIG_COUNT") or 0)
    return {
        "GIT_CONFIG_COUNT": str(count + 1),
        f"GIT_CONFIG_KEY_{count}": "core.excludesFile",
        f"GIT_CONFIG_VALUE_{count}": str(files.save(settings, "gitignore", text)),
    }


async def _users_ignores(settings: Settings) -> str:
    """Git takes one such file, so ours begins with theirs."""
    environment = settings.environment
    with suppress(OSError):
        query = ["git", "config", "--global", "--includes", "--path", "core.excludesFile"]
        done = await anyio.run_process(query, check=False, env=environment, cwd=settings.directory)
        file = Path(os.fsdecode(done.stdout).strip() or _default_ignores(environment))
        return file.read_text("utf-8-sig", "replace")
    return ""


def _default_ignores(environment: Mapping[str, str]) -> Path:
    config = files.folder(environment, "XDG_CONFIG_HOME", ".config")
    return config / "git" / "ignore"


def _absent(directory: Path, names: tuple[str, ...]) -> list[Path]:
    return [directory / name for name in names if not os.path.lexists(directory / name)]

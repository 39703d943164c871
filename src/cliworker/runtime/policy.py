"""Which requests pass, and which are refused, without asking anyone."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from cliworker.adapter.launch import Settings
from cliworker.adapter.turn import Approval
from cliworker.runtime import allow_rules

_TOOL_RULE = "tool:"


@dataclass(frozen=True)
class Policy:
    settings: Settings
    project_files: Sequence[str]

    def decide(self, approval: Approval) -> bool | None:
        """What the access level says; None leaves it to allow rules and the person."""
        access, directory = self.settings.access, self.settings.directory
        if access == "full":
            return True
        if approval.kind in ("read", "search"):
            return True if self._all_inside(approval, [directory]) else None
        if access == "read":
            return False
        is_plain_edit = (
            approval.kind == "edit"
            and self._all_inside(approval, [directory, *self.settings.writable])
            and not any(map(self._runs_code, self._paths(approval)))
        )
        return True if is_plain_edit else None

    def matching_rules(self, approval: Approval, rules: Sequence[str]) -> list[str] | None:
        if approval.command is None:
            wanted = self.rules_for(approval)
            return wanted if wanted and wanted[0] in rules else None
        commands = [rule for rule in rules if not rule.startswith(_TOOL_RULE)]
        directory, cwd = self.settings.directory, self._cwd(approval)
        return allow_rules.matching_rules(approval.command, commands, directory, cwd)

    def rules_for(self, approval: Approval) -> list[str]:
        """What allowing this for good would save."""
        if approval.command is not None:
            directory, cwd = self.settings.directory, self._cwd(approval)
            return allow_rules.rules_for(approval.command, directory, cwd)
        is_tool = approval.tool and approval.kind in ("fetch", "other")
        return [f"{_TOOL_RULE}{approval.tool}"] if is_tool else []

    def _cwd(self, approval: Approval) -> Path:
        return self.settings.directory / (approval.directory or "")

    def _paths(self, approval: Approval) -> list[Path]:
        base = self._cwd(approval)
        return [(base / Path(path).expanduser()).resolve() for path in approval.paths]

    def _all_inside(self, approval: Approval, folders: Sequence[Path]) -> bool:
        try:
            paths = self._paths(approval)
        except (OSError, RuntimeError, ValueError):
            return False
        return bool(paths) and all(any(map(path.is_relative_to, folders)) for path in paths)

    def _runs_code(self, path: Path) -> bool:
        """Git's hooks and config, and the CLI's own project config, would run unasked later."""
        text = path.as_posix().lower()
        patterns = (pattern.lower() for pattern in (".git", *self.project_files))
        return any(fnmatch(text, f"*/{each}") or fnmatch(text, f"*/{each}/*") for each in patterns)

"""How Antigravity CLI differs from plain ACP."""

import re

from cliworker.adapter import CliFailure, Process, Prompt, files
from cliworker.adapter.acp import AcpSession, ToolCall, Updates

_OLDEST = (1, 5, 4)
"""ACP came in 1.5.0, and could hang until this version."""
_ASKING = ("request-review", "strict")


class _Call(ToolCall):
    @property
    def command(self) -> str | None:
        command = self.input.get("CommandLine") if self.kind == "command" else None
        return command if isinstance(command, str) else None

    @property
    def directory(self) -> str | None:
        return self.input.get("Cwd")


class _Updates(Updates):
    tool_type = _Call


class AntigravitySession(AcpSession):
    updates_type = _Updates

    async def spawn(self) -> Process:
        environment = {**self.settings.environment, "AGY_CLI_DISABLE_AUTO_UPDATE": "true"}
        _require_acp((await self.launch.output("--version", environment=environment)).stdout)
        return await self.launch.spawn("acp", environment=environment)

    def mode(self) -> str:
        return "default"

    async def configure(self) -> None:
        if self.settings.access != "full":
            self._require_approvals()
        await super().configure()

    async def steer(self, prompt: Prompt) -> bool:
        return self.join(prompt)

    def _require_approvals(self) -> None:
        file = files.home(self.settings.environment) / ".gemini/antigravity-cli/settings.json"
        mode = files.read(file).get("toolPermission", _ASKING[0])
        if mode not in _ASKING:
            cause = f"With toolPermission {mode!r} in {file}, Antigravity may not ask first."
            raise CliFailure("cli-error", f'{cause} Set it to "{_ASKING[0]}", or use full access.')


def _require_acp(printed: str) -> None:
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", printed)
    if found is None or tuple(map(int, found.groups())) < _OLDEST:
        oldest, version = ".".join(map(str, _OLDEST)), found[0] if found else "of no known version"
        message = f"Antigravity CLI is {version}, and {oldest} is needed. Run `agy update`."
        raise CliFailure("cli-error", message)

"""What GitHub Copilot CLI can do."""

from collections.abc import Mapping

from cliworker.adapter import Account, Capabilities, Launch, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_copilot import _account
from cliworker_copilot._session import CopilotSession


class Copilot(AcpAdapter):
    api_version = 1
    name = "copilot"
    title = "GitHub Copilot CLI"
    session_type = CopilotSession
    program = Program(
        names=("copilot",),
        folders=("~/.local/bin",),
        install="npm install -g @github/copilot",
        tested=("1.0.102",),
        login=("login",),
        open=("--resume={session}",),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        approvals=True,
        images=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
    )
    variables = ("COPILOT_*", *_account.TOKENS)
    project_files = (
        ".github/hooks",
        ".github/copilot",
        ".github/extensions",
        ".github/agents",
        ".github/mcp.json",
        ".github/lsp.json",
        ".claude/settings*.json",
        ".mcp.json",
    )

    async def account(self, launch: Launch) -> Account:
        account = await super().account(launch)
        account.label = _account.user(launch.settings.environment)
        return account

    def identity(self, environment: Mapping[str, str]) -> str | None:
        return _account.user(environment)

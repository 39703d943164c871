"""What Grok Build can do."""

from collections.abc import Mapping

from cliworker.adapter import Account, Capabilities, Launch, Message, Program, files
from cliworker.adapter.acp import AcpAdapter
from cliworker_grok._session import GrokSession


class Grok(AcpAdapter):
    api_version = 1
    name = "grok"
    title = "Grok Build"
    session_type = GrokSession
    program = Program(
        names=("grok",),
        folders=("~/.grok/bin",),
        install="npm install -g @xai-official/grok",
        tested=("1.0.41",),
        login=("login",),
        logout=("logout",),
        open=("--resume", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        approvals=True,
        steering=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
    )
    variables = ("GROK_*", "XAI_API_KEY")
    project_files = (
        ".grok",
        ".mcp.json",
        ".claude/settings*.json",
        ".cursor/hooks.json",
        ".cursor/mcp.json",
    )

    async def account(self, launch: Launch) -> Account:
        account = await super().account(launch)
        if account.method == "login":
            addresses = (it.get("email") for it in _logins(launch.settings.environment))
            account.label = next(filter(None, addresses), None)
        return account

    def identity(self, environment: Mapping[str, str]) -> str | None:
        users = {f"{it['user_id']}/{it.get('team_id')}" for it in _logins(environment)}
        return "\n".join(users) or environment.get("XAI_API_KEY")


def _logins(environment: Mapping[str, str]) -> list[Message]:
    saved = files.peek(files.folder(environment, "GROK_HOME", ".grok") / "auth.json")
    return [it for it in saved.values() if isinstance(it, dict) and it.get("user_id")]

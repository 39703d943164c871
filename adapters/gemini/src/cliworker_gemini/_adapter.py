"""What Gemini CLI can do."""

from collections.abc import Mapping

from cliworker.adapter import Account, Capabilities, Launch, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_gemini import _account
from cliworker_gemini._session import GeminiSession


class Gemini(AcpAdapter):
    api_version = 1
    name = "gemini"
    title = "Gemini CLI"
    session_type = GeminiSession
    program = Program(
        names=("gemini",),
        install="npm install -g @google/gemini-cli",
        tested=("0.72.0",),
        login=(),  # Its own interface asks at the start.
        open=("--resume", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        skips_project_config=True,
        approvals=True,
        images=True,
        usage=True,
        context=True,
    )
    variables = ("GEMINI_*", "GOOGLE_*")
    project_files = (".gemini",)

    async def account(self, launch: Launch) -> Account:
        account = await super().account(launch)
        account.label = _account.address(launch.settings.environment)
        return account

    def identity(self, environment: Mapping[str, str]) -> str | None:
        uses_key = _account.auth(environment) == "api-key"
        return environment.get("GEMINI_API_KEY") if uses_key else _account.address(environment)

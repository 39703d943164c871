"""Any ACP agent, from a `[cli.NAME]` table with `protocol = "acp"`."""

from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from cliworker.adapter.acp._adapter import AcpAdapter
from cliworker.adapter.acp._session import AcpSession
from cliworker.adapter.api import Capabilities, Options
from cliworker.adapter.launch import Launch
from cliworker.adapter.process import Process
from cliworker.model.account import Account
from cliworker.model.selection import ACCESS_LEVELS, Access


class AcpOptions(Options):
    access: dict[Access, list[str]] = Field(default={"full": []}, min_length=1)
    """The levels offered, each with the arguments that hold it."""
    mode: dict[Access, str] = Field(default={})
    """The session mode that holds a level."""
    authenticate: str | None = None
    """The method to name in `authenticate`, for an agent that needs the call."""
    project_files: list[str] = Field(default=[])
    """Glob patterns for the agent's configuration in a project, which then needs trust."""

    @model_validator(mode="after")
    def _modes_are_for_offered_levels(self) -> Self:
        for level in self.mode.keys() - self.access.keys():
            raise ValueError(f"mode.{level} is set, so add {level} = [] to access")
        return self


class _RecipeSession(AcpSession):
    def __init__(self, launch: Launch, options: AcpOptions) -> None:
        super().__init__(launch)
        self._options = options

    async def spawn(self) -> Process:
        return await self.launch.spawn(*self._options.access[self.settings.access])

    async def start(self) -> None:
        await super().start()
        if method := self._options.authenticate:
            await self.agent.call("authenticate", {"methodId": method})

    def mode(self) -> str | None:
        return self._options.mode.get(self.settings.access)


class AcpRecipe(AcpAdapter):
    """What the agent can do is known only once it runs; a run that asks for more fails clearly."""

    api_version = 1
    name = "acp"
    title = "ACP agent"
    recipe = True
    options_type = AcpOptions
    capabilities = Capabilities(
        access_note="its recipe does not list that level under `access`",
        approvals=True,
        images=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
        fork=True,
    )
    options: AcpOptions

    def __init__(self, options: AcpOptions) -> None:
        super().__init__(options)
        levels = tuple(level for level in ACCESS_LEVELS if level in options.access)
        self.capabilities = replace(self.capabilities, access=levels)
        self.project_files = tuple(options.project_files)

    def session(self, launch: Launch) -> AcpSession:
        return _RecipeSession(launch, self.options)

    async def account(self, launch: Launch) -> Account:
        """Many agents begin a session without a login, so only a refusal proves anything."""
        account = await super().account(launch)
        return Account() if account.logged_in else account

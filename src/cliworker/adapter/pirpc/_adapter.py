"""What the adapters of Pi and its forks have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from anyio import to_thread

from cliworker.adapter.api import Adapter, Capabilities
from cliworker.adapter.launch import Launch
from cliworker.adapter.pirpc._files import read_history
from cliworker.adapter.pirpc._folder import AgentFolder
from cliworker.adapter.turn import Said
from cliworker.model.account import Account, NativeSession


class RpcAdapter(Adapter):
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        approvals=True,
        steering=True,
        images=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
        fork=True,
    )
    # Of the many keys that they read, these are the ones that a harness may use too.
    variables = (
        *(f"{it}_API_KEY" for it in ("ANTHROPIC", "DEEPSEEK", "GEMINI", "OPENAI", "OPENROUTER")),
        *("ANTHROPIC_AUTH_TOKEN", "PI_CODING_AGENT_DIR", "PI_*"),
    )

    @abstractmethod
    def home(self, environment: Mapping[str, str]) -> AgentFolder: ...

    async def account(self, launch: Launch) -> Account:
        """A key has many sources; a model is listed only if its provider has one."""
        if logins := self.home(launch.settings.environment).logins():
            return Account(logged_in=True, method="login", label=", ".join(sorted(logins)))
        models = (await self.catalog(launch)).models
        if providers := sorted({model.id.partition("/")[0] for model in models}):
            return Account(logged_in=True, method="api-key", label=", ".join(providers))
        return Account(logged_in=False)

    def identity(self, environment: Mapping[str, str]) -> str | None:
        logins = sorted(self.home(environment).logins().items())
        return "\n".join(f"{name}:{account}" for name, account in logins if account) or None

    async def sessions(self, launch: Launch) -> Sequence[NativeSession]:
        home = self.home(launch.settings.environment)
        return await to_thread.run_sync(home.sessions, launch.settings.directory)

    async def history(self, launch: Launch) -> Sequence[Said]:
        home = self.home(launch.settings.environment)
        file = home.session_file(launch.settings.directory, launch.session or "")
        return await to_thread.run_sync(read_history, file)

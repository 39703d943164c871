"""What Codex can do, and the questions that need no turn."""

from collections.abc import Mapping, Sequence

from cliworker.adapter import (
    Account,
    Adapter,
    Capabilities,
    Catalog,
    Launch,
    Message,
    Model,
    NativeSession,
    Program,
    Quota,
    Said,
    Session,
)
from cliworker.adapter.history import History
from cliworker_codex._account import Home, account_of, quota_of
from cliworker_codex._items import said_in
from cliworker_codex._server import Server
from cliworker_codex._session import CodexSession


class Codex(Adapter):
    api_version = 1
    name = "codex"
    title = "Codex"
    program = Program(
        names=("codex",),
        folders=("~/.local/bin", "/Applications/Codex.app/Contents/Resources"),
        install="npm install -g @openai/codex",
        tested=("0.173.0", "0.177.4"),
        login=("login",),
        logout=("logout",),
        open=("resume", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        skips_project_config=True,
        approvals=True,
        steering=True,
        images=True,
        efforts=True,
        schema=True,
        usage=True,
        context=True,
        quota=True,
        adopt=True,
        fork=True,
    )
    variables = ("CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL")
    project_files = (".codex/config.toml", ".codex/hooks.json", ".codex/rules/*.rules")

    async def connect(self, launch: Launch) -> Session:
        session = CodexSession(launch)
        await session.open()
        return session

    async def catalog(self, launch: Launch) -> Catalog:
        server = await Server.start(launch)
        chosen = (await server.call("config/read"))["config"].get("model")
        models = [_model(entry, chosen) async for entry in server.pages("model/list")]
        if chosen and not any(model.default for model in models):
            models.insert(0, Model(id=chosen, default=True, efforts=["low", "medium", "high"]))
        return Catalog(models=models)

    async def account(self, launch: Launch) -> Account:
        if login := Home(launch.settings.environment).login():
            return login  # Asked about a login, Codex fails unless it can reach its backend.
        server = await Server.start(launch)
        return account_of(await server.call("account/read"))

    async def quota(self, launch: Launch) -> Quota | None:
        if not Home(launch.settings.environment).may_have_a_plan():
            return None
        server = await Server.start(launch)
        return quota_of((await server.call("account/rateLimits/read"))["rateLimits"])

    async def sessions(self, launch: Launch) -> Sequence[NativeSession]:
        server = await Server.start(launch)
        wanted = {
            "cwd": str(launch.settings.directory),
            "sortKey": "updated_at",
            "sourceKinds": ["cli", "vscode", "exec", "appServer"],
        }
        return [
            NativeSession(
                id=it["id"], title=it.get("name") or it["preview"], updated_at=it["updatedAt"]
            )
            async for it in server.pages("thread/list", wanted)
        ]

    async def history(self, launch: Launch) -> Sequence[Said]:
        server = await Server.start(launch)
        history = History()
        wanted = {"threadId": launch.session, "sortDirection": "asc", "itemsView": "full"}
        async for turn in server.pages("thread/turns/list", wanted, size=5):
            for said in filter(None, map(said_in, turn["items"])):
                history.add(said)
        return history.entries

    def identity(self, environment: Mapping[str, str]) -> str | None:
        return Home(environment).identity()


def _model(entry: Message, chosen: str | None) -> Model:
    return Model(
        id=entry["id"],
        label=entry["displayName"],
        efforts=[option["reasoningEffort"] for option in entry["supportedReasoningEfforts"]],
        default_effort=entry["defaultReasoningEffort"],
        speeds=[tier["id"] for tier in entry.get("serviceTiers") or ()],
        default=entry["id"] == chosen if chosen else entry["isDefault"],
    )

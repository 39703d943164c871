"""ZCode's declarations."""

from cliworker.adapter import Adapter, Capabilities, Catalog, Launch, Program, Session
from cliworker_zcode._models import list_models
from cliworker_zcode._session import ZcodeTurn


class Zcode(Adapter):
    api_version = 1
    name = "zcode"
    title = "ZCode"
    program = Program(
        names=("zcode",),
        folders=("~/.local/bin",),
        install="build it from https://github.com/zai-org/ZCode",
        login=("login",),
        logout=("logout",),
        open=("--resume", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "full"),
        access_note="its edit mode does not check that a file is in the project, and it cannot ask",
        images=True,
        efforts=True,
        usage=True,
        context=True,
        verified=False,
    )
    variables = ("ZCODE_DATA_BASE_DIR", "ZCODE_PERSONAL_PROVIDER_CONFIG_FILE")
    project_files = (".zcode/config.json", "zcode.json", ".mcp.json", ".env")

    async def connect(self, launch: Launch) -> Session:
        turn = ZcodeTurn(launch)
        await turn.select_model()
        return turn

    async def catalog(self, launch: Launch) -> Catalog:
        return Catalog(models=await list_models(launch))

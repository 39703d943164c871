"""What is particular to OMP."""

import json
from collections.abc import Mapping
from pathlib import Path

from cliworker.adapter import Catalog, Launch, Message, Model, Program, Session, classify
from cliworker.adapter.pirpc import RpcAdapter, RpcSession
from cliworker_omp._home import Home

_HERE = Path(__file__).parent
# Subagents and `eval` run code that never passes the gate, and so do a project's language servers.
_LIMITS = {
    "read": ("--tools", "read,grep,glob,todo"),
    "edit": ("--tools", "read,grep,glob,todo,edit,write,bash,web_search"),
}
_GATED = ("--no-lsp", "--config", str(_HERE / "gated.yml"))


class OmpSession(RpcSession):
    def receive(self, event: Message) -> None:
        if event.get("type") == "auto_retry_start":
            _refuse_another_account(event)
        super().receive(event)

    def ends_turn(self, event: Message) -> bool:
        return event.get("type") == "agent_end" and event.get("isTerminal") is not False


class Omp(RpcAdapter):
    api_version = 1
    name = "omp"
    title = "Oh My Pi"
    program = Program(
        names=("omp",),
        folders=("~/.bun/bin", "~/.local/bin"),
        install="bun install -g @oh-my-pi/pi-coding-agent",
        tested=("18.2.3",),
        login=("auth-broker", "login"),
        logout=("auth-broker", "logout"),
        open=("--resume", "{session}"),
    )
    # It loads other agents' configuration besides its own, and Bun loads the last two.
    project_files = (
        ".omp",
        *(f".claude/{it}" for it in ("settings*.json", "*mcp.json", "hooks", "tools", "plugins")),
        *(f".codex/{it}" for it in ("config.toml", "hooks", "tools")),
        *(f".{it}/extensions" for it in ("claude", "codex", "gemini")),
        *(f".{it}/settings.json" for it in ("cursor", "gemini")),
        *(f".{it}/mcp*.json" for it in ("cursor", "vscode", "windsurf")),
        *(".opencode", "opencode.json*", "mcp.json", ".mcp.json"),
        *(".env", ".env.local", ".env.development*", "bunfig.toml"),
    )

    def home(self, environment: Mapping[str, str]) -> Home:
        return Home(environment)

    async def connect(self, launch: Launch) -> Session:
        access = launch.settings.access
        # Its own approvals describe a call only in prose, so the gate takes their place.
        arguments = ["--approval-mode", "yolo", "--no-title", "--config", str(_HERE / "worker.yml")]
        if access != "full":
            arguments += [*_LIMITS[access], *_GATED]
        if launch.session:
            arguments += ["--fork" if launch.fork else "--resume", launch.session]
        session = OmpSession(launch, self.home(launch.settings.environment))
        await session.start(arguments)
        return session

    async def catalog(self, launch: Launch) -> Catalog:
        environment = self.home(launch.settings.environment).environment
        done = await launch.output("models", "--json", environment=environment)
        if done.code:
            raise classify(f"`omp models` exited with code {done.code}: {done.stderr.strip()}")
        models = [_model(it) for it in json.loads(done.stdout)["models"]]
        return Catalog(models=models, scope="account")

    def accepts(self, program: Path) -> bool:
        real = program.resolve()
        return real.stem != "pi" and not {"@earendil-works", "@mariozechner"} & set(real.parts)


def _refuse_another_account(retry: Message) -> None:
    """OMP waits out a passing limit, but goes on at once when it has switched accounts."""
    failure = classify(str(retry.get("errorMessage")))
    if failure.reason == "needs-login" or (failure.reason == "quota" and not retry.get("delayMs")):
        raise failure


def _model(model: Message) -> Model:
    return Model(
        id=model["selector"],
        label=model.get("name", ""),
        efforts=model.get("thinking") or [],
    )

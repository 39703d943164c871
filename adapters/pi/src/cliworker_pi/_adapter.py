"""What is particular to Pi."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from cliworker.adapter import Catalog, CliFailure, Launch, Message, Model, Program, Session
from cliworker.adapter.pirpc import Connection, RpcAdapter, RpcSession, model_id
from cliworker_pi._home import Home

_EFFORTS = ("off", "minimal", "low", "medium", "high", "xhigh", "max")
_OPT_IN_EFFORTS = ("xhigh", "max")
_READ_ONLY = ("--tools", "read,grep,find,ls", "--no-mcp")


class PiSession(RpcSession):
    def ends_turn(self, event: Message) -> bool:
        return event.get("type") == "agent_settled"


class Pi(RpcAdapter):
    api_version = 1
    name = "pi"
    title = "Pi"
    program = Program(
        names=("pi",),
        folders=("~/.local/bin", "~/.bun/bin"),
        install="npm install -g @earendil-works/pi-coding-agent",
        tested=("1.11.0",),
        # `pi auth login` needs a provider's name; `/login` in the interface offers a list.
        login=("--no-session",),
        logout=("--no-session",),
        open=("--session", "{session}"),
    )
    capabilities = replace(RpcAdapter.capabilities, skips_project_config=True)
    project_files = (".pi",)

    def home(self, environment: Mapping[str, str]) -> Home:
        return Home(environment)

    async def connect(self, launch: Launch) -> Session:
        settings = launch.settings
        home = self.home(settings.environment)
        arguments = ["--approve" if settings.trusted else "--no-approve"]
        arguments += ["--session-dir", str(home.session_folder(settings.directory))]
        if settings.access == "read":
            _refuse_migration(settings.directory / ".pi")
            arguments += _READ_ONLY
        if launch.session:
            # By its file: given an id, Pi matches prefixes and asks about other directories.
            file = home.session_file(settings.directory, launch.session)
            arguments += ["--fork" if launch.fork else "--session", str(file)]
        session = PiSession(launch, home)
        await session.start(arguments)
        return session

    async def catalog(self, launch: Launch) -> Catalog:
        arguments = ("--mode", "rpc", "--no-session", "--no-approve", "--no-mcp")
        environment = self.home(launch.settings.environment).environment
        pi = Connection(launch, await launch.spawn(*arguments, environment=environment))
        available, state = await pi.command("get_available_models"), await pi.command("get_state")
        default = model_id(state["model"]) if state.get("model") else None
        return Catalog(models=[_model(it, default) for it in available["models"]], scope="account")

    def accepts(self, program: Path) -> bool:
        real = program.resolve()
        return real.stem != "omp" and "@oh-my-pi" not in real.parts


def _refuse_migration(folder: Path) -> None:
    """No flag or variable turns it off."""
    if (folder / "commands").exists() and not (folder / "prompts").exists():
        cause = "Pi renames .pi/commands to .pi/prompts when it starts, which `read` does not allow"
        raise CliFailure("cli-error", f"{cause}. Rename it yourself, or use --access edit.")


def _model(model: Message, default: str | None) -> Model:
    id, mapped = model_id(model), model.get("thinkingLevelMap") or {}
    efforts = [it for it in _EFFORTS if mapped.get(it, it not in _OPT_IN_EFFORTS)]
    return Model(
        id=id,
        label=model.get("name", ""),
        efforts=efforts if model.get("reasoning") else [],
        default=id == default,
    )

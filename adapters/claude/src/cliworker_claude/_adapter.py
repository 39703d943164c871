"""What Claude Code can do, and the questions that need no turn."""

import json
from collections.abc import Mapping, Sequence

from anyio import to_thread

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
    Said,
    Session,
)
from cliworker_claude import _transcripts
from cliworker_claude._account import Home, account_of
from cliworker_claude._session import ClaudeSession
from cliworker_claude._stream import Stream

_IDLE = (
    "--permission-mode=manual",
    "--setting-sources=user",
    "--strict-mcp-config",
    '--settings={"disableAllHooks":true}',
)


class Claude(Adapter):
    api_version = 1
    name = "claude"
    title = "Claude Code"
    program = Program(
        names=("claude",),
        folders=("~/.local/bin", "~/.claude/local"),
        install="npm install -g @anthropic-ai/claude-code",
        tested=("2.1.358",),
        login=("auth", "login"),
        logout=("auth", "logout"),
        open=("--resume", "{session}"),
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
    variables = (
        *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_*"),
        *("CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR"),
        # Without these, someone who uses a cloud's models would be put on their own login.
        *("CLAUDE_CODE_USE_*", "AWS_*", "CLOUD_ML_REGION", "GOOGLE_APPLICATION_CREDENTIALS"),
    )
    project_files = (
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".mcp.json",
        ".claude/agents/*.md",
        ".claude/commands/*.md",
        ".claude/skills/*/SKILL.md",
    )

    async def connect(self, launch: Launch) -> Session:
        session = ClaudeSession(launch)
        await session.open()
        return session

    async def catalog(self, launch: Launch) -> Catalog:
        environment = Home(launch.settings.environment).preferring_login()
        stream = await Stream.start(launch, _IDLE, environment)
        entries = (await stream.control("initialize"))["models"]
        chosen = (await stream.control("get_settings"))["applied"]["model"]
        return Catalog(models=_models(entries, chosen))

    async def account(self, launch: Launch) -> Account:
        home = Home(launch.settings.environment)
        status = await launch.output("auth", "status", environment=home.preferring_login())
        try:
            return account_of(json.loads(status.stdout), home.auth())
        except ValueError:
            return Account()

    async def sessions(self, launch: Launch) -> Sequence[NativeSession]:
        home = Home(launch.settings.environment).folder
        return await to_thread.run_sync(_transcripts.sessions, home, launch.settings.directory)

    async def history(self, launch: Launch) -> Sequence[Said]:
        home = Home(launch.settings.environment).folder
        return await to_thread.run_sync(_transcripts.history, home, launch.session or "")

    def identity(self, environment: Mapping[str, str]) -> str | None:
        return Home(environment).identity()


def _models(entries: list[Message], chosen: str) -> list[Model]:
    """The entry named `default` repeats another, unless that one is not listed."""
    named = [entry for entry in entries if entry["value"] != "default"]
    default = next((it for it in [*named, *entries] if it.get("resolvedModel") == chosen), None)
    listed = named if default is None or default in named else [default, *named]
    return [_model(entry, default=entry is default) for entry in listed]


def _model(entry: Message, *, default: bool) -> Model:
    return Model(
        id=entry["value"],
        label=entry["displayName"],
        aliases=[it for it in [entry.get("resolvedModel")] if it and it != entry["value"]],
        efforts=entry.get("supportedEffortLevels") or [],
        speeds=["fast"] if entry.get("supportsFastMode") else [],
        default=default,
    )

"""How OpenCode differs from plain ACP."""

import re

from cliworker.adapter import CliFailure, Message, Model, Process, Prompt, Usage, files, locks
from cliworker.adapter.acp import AcpSession, ToolCall, Updates
from cliworker.model.event import StepStatus
from cliworker.model.run import Auth
from cliworker_opencode import _config
from cliworker_opencode._server import Server

_HOSTED = "opencode"
_HOSTED_KEYS = ("OPENCODE_API_KEY", "OPENCODE_CONSOLE_TOKEN")


class _Call(ToolCall):
    refusal = re.compile(r".*(unavailable tool 'invalid'|has specified a rule)")

    def merge(self, update: Message) -> None:
        """It asks about a folder outside the project first, and then about the call itself."""
        about_a_folder = update.get("kind") == "other" and (self.command or self.paths)
        if not about_a_folder:
            super().merge(update)

    @property
    def paths(self) -> list[str]:
        # Any MCP tool may have an argument of the same name.
        changed = self.input.get("files", ()) if self.kind == "edit" else ()
        moved = [it["movePath"] for it in changed if it.get("movePath")]
        return list(dict.fromkeys([*super().paths, *moved]))

    @property
    def status(self) -> StepStatus:
        """It calls every command completed, and every call that it could not parse."""
        raw = self.fields.get("rawOutput") or {}
        failed = raw.get("metadata", {}).get("exit") or self.fields.get("title") == "Invalid Tool"
        return "failed" if failed and not self.denied else super().status


class _Updates(Updates):
    tool_type = _Call


class OpenCodeSession(AcpSession):
    updates_type = _Updates
    _server: Server

    async def spawn(self) -> Process:
        state = files.folder(self.settings.environment, "XDG_STATE_HOME", ".local/state")
        locks.leave_none_behind(self.launch, state / "opencode")
        self._server = Server(self.settings.directory)
        environment = _config.environment(self.settings) | self._server.variables()
        return await self.launch.spawn("acp", *self._server.arguments(), environment=environment)

    def mode(self) -> str:
        return _config.AGENT

    async def configure(self) -> None:
        await super().configure()
        if not self._usable(model := self.choices.current("model") or ""):
            message = f"OpenCode is not logged in to {model}, a hosted model open to anyone."
            raise CliFailure("needs-login", f"{message} Log in, or choose another model.")

    async def logged_in(self) -> bool:
        return await super().logged_in() and any(map(self._usable, self.choices.values("model")))

    async def models(self) -> list[Model]:
        return [model for model in await super().models() if self._usable(model.id)]

    def tries_models(self) -> bool:
        return True  # Efforts show only once a model that reasons is selected.

    def auth(self) -> Auth | None:
        provider = (self.choices.current("model") or "").partition("/")[0]
        kinds: dict[str, Auth] = {"oauth": "login", "api": "api-key"}
        return kinds.get(self._credential(provider).get("type", ""))

    async def steer(self, prompt: Prompt) -> bool:
        return self.join(prompt)

    async def finish_reason(self, reply: Message) -> str | None:
        return await self._server.finish_reason(self.id or "")

    def usage(self, reply: Message) -> Usage:
        """It counts only the last model call, which is the whole turn only if no tool ran."""
        return Usage() if self.updates.calls else super().usage(reply)

    def _usable(self, model: str) -> bool:
        has_key = any(map(self.settings.environment.get, _HOSTED_KEYS))
        return not model.startswith(f"{_HOSTED}/") or has_key or bool(self._credential(_HOSTED))

    def _credential(self, provider: str) -> Message:
        data = files.folder(self.settings.environment, "XDG_DATA_HOME", ".local/share")
        return files.peek(data / "opencode" / "auth.json", provider)

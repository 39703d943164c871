"""How GitHub Copilot CLI differs from plain ACP."""

import re

from cliworker.adapter import Launch, Message, Outcome, Process, Reporter, Usage, classify
from cliworker.adapter.acp import AcpSession, ToolCall, Updates
from cliworker.model.run import Auth
from cliworker_copilot import _account

_EXTENSION = "github.com/copilot"
_MAIN_AGENT = ("conversation-agent", "conversation-user")
_NOTICE = re.compile(r"(Info|Warning): \S")
_ARGUMENTS = {
    # It cannot be made to ask for what the person once allowed for good, but denial outranks that.
    "read": ["--available-tools=view,grep,glob,rg,skill", "--deny-tool=write", "--deny-tool=shell"],
    "edit": ["--disallow-temp-dir"],
    "full": ["--allow-all"],
}


class _Call(ToolCall):
    refusal = re.compile(r"Tool '.*' does not exist|Permission to run this tool was denied")

    def merge(self, update: Message) -> None:
        """It asks to "read" a path outside the project even when the call would write there."""
        about_a_path = update.get("kind") == "read" and self.kind in ("edit", "command")
        if not about_a_path:
            super().merge(update)


class _Updates(Updates):
    tool_type = _Call
    error_text = re.compile(r"Error: \S")

    def __init__(self) -> None:
        super().__init__()
        self._subagents: set[str] = set()

    def tool(self, call: ToolCall, report: Reporter) -> None:
        if "agent_type" in call.input and call.status == "running":
            self._subagents.add(call.id)
        else:
            self._subagents.discard(call.id)
        super().tool(call, report)

    def text(self, piece: str, update: Message, report: Reporter) -> None:
        """Its notices and its subagents' words come as part of the answer."""
        if _NOTICE.match(piece):
            report.note(piece)
        elif self._subagents:
            report.thought(piece)
        else:
            super().text(piece, update, report)


class CopilotSession(AcpSession):
    updates_type = _Updates
    running_totals = True

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._error: Message = {}
        self._finish: str | None = None

    async def spawn(self) -> Process:
        settings = self.settings
        flags = {"--model": settings.model, "--reasoning-effort": settings.effort}
        chosen = [f"{flag}={value}" for flag, value in flags.items() if value]
        arguments = ["--acp", "--no-auto-update", *_ARGUMENTS[settings.access], *chosen]
        environment = _account.preferring_login(settings.environment)
        environment.pop("COPILOT_ALLOW_ALL", None)
        return await self.launch.spawn(*arguments, environment=environment)

    def capabilities(self) -> Message:
        events = ["session.error", "assistant.usage"]
        return super().capabilities() | {"_meta": {_EXTENSION: {"events": events}}}

    def mode(self) -> str:
        return "https://agentclientprotocol.com/protocol/session-modes#agent"

    async def configure(self) -> None:
        """With a provider of the person's own it lists no models, and the flags alone count."""
        if self.choices.get("model"):
            await super().configure()
        else:
            await self.choices.select("mode", self.mode())
        if self.settings.access != "full":  # A loaded session may have it on.
            await self.call("session/set_config_option", {"configId": "allow_all", "value": "off"})

    def tries_models(self) -> bool:
        return False  # It may save the choice as the person's default.

    def auth(self) -> Auth | None:
        return _account.auth(self.settings.environment)

    def on_notification(self, method: str, params: Message) -> None:
        if method != f"{_EXTENSION}/sessionEvent":
            super().on_notification(method, params)
        elif params.get("sessionId") == self.id:
            self._on_event(params.get("type"), params.get("data") or {})

    async def finish_reason(self, reply: Message) -> str | None:
        finish, self._finish = self._finish, None
        return finish

    def outcome(self, reply: Message, usage: Usage) -> Outcome:
        """A failure ends like an answer. It drops events when we lag, so tokens count too."""
        error, self._error = self._error, {}
        if self.updates.held and (error or not usage.output_tokens):
            raise classify(self.updates.held.removeprefix("Error: "), error.get("statusCode"))
        return super().outcome(reply, usage)

    def _on_event(self, type: str | None, data: Message) -> None:
        if type == "session.error":
            self._error = data
        elif type == "assistant.usage" and data.get("interactionType") in _MAIN_AGENT:
            self._finish = data.get("finishReason")

"""How Gemini CLI differs from plain ACP."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cliworker.adapter import Message, Process, Prompt, Reporter, files
from cliworker.adapter.acp import AcpSession, ToolCall, Updates
from cliworker.model.run import Auth
from cliworker_gemini import _account, _finish, _policy

_DIRECTORY = re.compile(r"\[(?:current working directory|in) (.*?)\](?: \(|$| \[)", re.DOTALL)


class _Call(ToolCall):
    refusal = re.compile(r"Path not in workspace|Tool execution .*denied by policy")

    @property
    def name(self) -> str | None:
        """Ids begin with the tool's name. An MCP tool's may itself hold the separator."""
        name, *rest = self.id.split("__")
        return name if len(rest) == 1 else None

    @property
    def command(self) -> str | None:
        """A call that asks has no arguments, but its title is the whole command."""
        return self.fields.get("title") or None if self.name == "run_shell_command" else None

    @property
    def directory(self) -> str | None:
        found = _DIRECTORY.match(self.text) if self.command else None
        return found[1] if found else None


class _Updates(Updates):
    tool_type = _Call
    _attempt = 0
    mid_reply = False
    """Text has come, but not yet the usage that Google sends with the end of every reply."""

    def text(self, piece: str, update: Message, report: Reporter) -> None:
        if (update.get("_meta") or {}).get("reset"):  # The stream broke, and the answer restarts.
            self._attempt += 1
        if not piece.startswith("[MODE_UPDATE] "):
            self.mid_reply = True
            super().text(piece, update | {"messageId": str(self._attempt)}, report)


class GeminiSession(AcpSession):
    updates_type = _Updates
    updates: _Updates
    shows_every_tool = True
    drops_answers = True
    forgets_silent_sessions = True
    _recording: _finish.Recording | None = None

    async def spawn(self) -> Process:
        environment = {
            **self.settings.environment,
            "GEMINI_CLI_TRUST_WORKSPACE": "true" if self.settings.trusted else "false",
            "GEMINI_CLI_NO_RELAUNCH": "true",  # Else it starts itself a second time.
            "NO_BROWSER": "true",
        }
        arguments = _policy.arguments(self.settings)
        if _account.has_only_a_key(environment):
            self._recording = _finish.Recording(files.temporary_folder(self.launch))
            arguments += self._recording.arguments()
        return await self.launch.spawn("--acp", *arguments, environment=environment)

    def unread_instructions(self) -> Sequence[str]:
        return ("AGENTS.md",) if self.settings.trusted else ("AGENTS.md", "GEMINI.md")

    def mode(self) -> str:
        return "default"  # The only one that an untrusted project can have.

    def blocks(self, prompt: Prompt) -> list[Message]:
        """`$` begins a command too, and a message that begins with `?` is lost on resume."""
        if prompt.text.lstrip().startswith(("$", "?")):
            prompt = replace(prompt, text=f"Message:\n{prompt.text}")
        return super().blocks(prompt)

    def on_notification(self, method: str, params: Message) -> None:
        super().on_notification(method, params)
        if params.get("update", {}).get("sessionUpdate") == "usage_update":
            self.updates.mid_reply = False

    async def finish_reason(self, reply: Message) -> str | None:
        if self._recording and (finish := self._recording.take_finish_reason()):
            return finish
        if self.updates.mid_reply:
            return "length"  # It gave up on a stream that kept ending early.
        return _finish.estimate(self.settings.environment, self.id or "", reply.get("usage") or {})

    def auth(self) -> Auth | None:
        return _account.auth(self.settings.environment)

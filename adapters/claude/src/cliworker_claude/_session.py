"""One Claude Code session."""

import sys
import uuid

import anyio

from cliworker.adapter import CliFailure, Launch, Message, Outcome, Prompt, Session
from cliworker_claude import _permissions, _settings
from cliworker_claude._account import Home
from cliworker_claude._failure import failure_of
from cliworker_claude._placeholders import Placeholders, hidden_from_git
from cliworker_claude._stream import Stream
from cliworker_claude._turn import Turn


class ClaudeSession(Session):
    _stream: Stream
    _effort: str | None

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._home = Home(launch.settings.environment)
        self._auth = self._home.auth()
        self._mounts_placeholders = sys.platform == "linux" and launch.settings.access == "edit"
        self._placeholders: Placeholders | None = None
        self._turn: Turn | None = None

    async def open(self) -> None:
        launch = self._launch
        environment = self._home.preferring_login() | _settings.VARIABLES
        if self._mounts_placeholders:
            environment |= await hidden_from_git(launch.settings)
            launch.start_soon(self._tidy_when_closed)
        arguments = _settings.arguments(launch)
        self._stream = await Stream.start(launch, arguments, environment, self._hear, self._answer)
        in_force = await self._stream.control("get_settings")
        self._effort = in_force["applied"].get("effort")
        corrections = _settings.corrections(in_force["effective"])
        if launch.settings.access == "edit" and corrections:
            await self._stream.control("apply_flag_settings", settings=corrections)

    async def turn(self, prompt: Prompt) -> Outcome:
        report, settings = self._launch.report, self._launch.settings
        report.running_on(effort=self._effort)
        turn = self._turn = Turn(report, self._stream.channel.promise(), settings, self._auth)
        self._placeholders = Placeholders(settings.directory) if self._mounts_placeholders else None
        await self._send(prompt, turn)
        outcome = await turn.end.wait()
        self._tidy()
        return outcome

    async def steer(self, prompt: Prompt) -> bool:
        if self._turn is None or self._turn.end.settled:
            return False
        await self._send(prompt, self._turn)
        return True

    async def cancel(self) -> None:
        await self._stream.control("interrupt", cancel_queued=True)

    async def _send(self, prompt: Prompt, turn: Turn) -> None:
        id = str(uuid.uuid4())
        turn.unanswered.add(id)
        message = {"role": "user", "content": _content(prompt)}
        # `client_composed` keeps `/clear` from running, and `@path` from inlining a file.
        frame = {"type": "user", "uuid": id, "client_composed": True, "message": message}
        await self._stream.channel.send(frame)

    def _hear(self, message: Message) -> None:
        if self._turn is not None:
            self._turn.take(message)
        elif message.get("type") == "result":  # All that it says when it cannot start.
            raise failure_of(message) or CliFailure("protocol", "A result came before any prompt.")

    async def _answer(self, request: Message) -> Message:
        if request["tool_name"] == _permissions.NETWORK and self._launch.settings.network:
            return _permissions.ALLOW
        if turn := self._turn:
            turn.steps.asking(request)
        answer = await _permissions.answer(request, self._launch.report)
        if turn and answer["behavior"] == "deny":
            turn.steps.refused(request.get("tool_use_id"))
        return answer

    async def _tidy_when_closed(self) -> None:
        try:
            await anyio.sleep_forever()
        finally:
            self._tidy()

    def _tidy(self) -> None:
        """Once only: later, the same names may be another worker's live mount points."""
        if self._placeholders:
            self._placeholders.remove()
        self._placeholders = None


def _content(prompt: Prompt) -> list[Message]:
    sources = (
        {"type": "base64", "media_type": it.media_type, "data": it.base64()} for it in prompt.images
    )
    return [
        *({"type": "image", "source": it} for it in sources),
        {"type": "text", "text": prompt.text},
    ]

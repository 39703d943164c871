"""One session in a running Pi or fork."""

import re
from abc import abstractmethod
from collections.abc import Sequence

import anyio

from cliworker.adapter.api import Session
from cliworker.adapter.channel import Message, Promise
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Launch
from cliworker.adapter.pirpc._connection import NO_LOGIN, Connection
from cliworker.adapter.pirpc._dialogs import GATE_FILE, Dialogs
from cliworker.adapter.pirpc._folder import AgentFolder
from cliworker.adapter.pirpc._turn import Turn
from cliworker.adapter.turn import Outcome, Prompt
from cliworker.model.run import Auth, Usage

_NO_SESSION = re.compile(r"No session found|Session \S+ not found")


class RpcSession(Session):
    """Below `full`, it loads an extension that puts every tool call to us."""

    _connection: Connection
    _state: Message

    def __init__(self, launch: Launch, home: AgentFolder) -> None:
        self.launch = launch
        self._home = home
        self._dialogs = Dialogs(launch, lambda message: self._connection.channel.send(message))
        self._turn = Turn(launch, self._dialogs.denied)
        self._end: Promise[None] | None = None
        self._steering = anyio.Lock()

    @abstractmethod
    def ends_turn(self, event: Message) -> bool:
        """Whether the CLI will do no more by itself: no retry, no queued message."""

    async def start(self, arguments: Sequence[str]) -> None:
        gated = self.launch.settings.access != "full"
        gate = ["--extension", str(GATE_FILE)] if gated else []
        process = await self.launch.spawn(
            "--mode", "rpc", *gate, *arguments, environment=self._home.environment
        )
        self._connection = Connection(self.launch, process, self.receive)
        try:
            self._state = await self._select()
        except CliFailure as failure:
            raise _named(failure, process.stderr) from None
        if gated and not self._dialogs.gate_loaded:
            message = f"The CLI did not load the extension that limits its tools. {process.stderr}"
            raise CliFailure("protocol", message.strip())
        self._describe()

    async def turn(self, prompt: Prompt) -> Outcome:
        self._describe()
        self._turn = turn = Turn(self.launch, self._dialogs.denied)
        self._end = end = self._connection.channel.promise()
        accepted = await self._connection.command("prompt", **_content(prompt))
        if accepted.get("disposition") == "handled" or accepted.get("agentInvoked") is False:
            raise _intercepted()
        await end.wait()
        async with self._steering:
            outcome = turn.outcome()
        await self._report_context()
        return outcome

    async def steer(self, prompt: Prompt) -> bool:
        async with self._steering:
            if self._end is None or self._end.settled:
                return False
            await self._connection.command("steer", **_content(prompt))
            if self._end.settled:
                # It came too late, and would linger in the CLI's queue.
                self.keep_warm = False
            return not self._end.settled

    async def cancel(self) -> None:
        await self._connection.channel.send({"type": "abort"})

    async def _select(self) -> Message:
        """By command and read back, since the flags match fuzzily and clamp silently."""
        settings, command = self.launch.settings, self._connection.command
        if settings.model:
            provider, _, id = settings.model.partition("/")
            await command("set_model", provider=provider, modelId=id)
        if settings.effort:
            await command("set_thinking_level", level=settings.effort)
        state = await command("get_state")
        if (state.get("model") or {}).get("provider", "unknown") == "unknown":
            raise CliFailure("needs-login", "No model is available: no provider is logged in.")
        if settings.effort not in (None, state.get("thinkingLevel")):
            model = model_id(state["model"])
            raise CliFailure("cli-error", f"{model} does not take the effort {settings.effort}.")
        return state

    def _describe(self) -> None:
        report, model = self.launch.report, self._state["model"]
        effort = self._state.get("thinkingLevel") if model.get("reasoning") else None
        report.session(self._state["sessionId"])
        # Both CLIs prefer a stored login to a key in the environment.
        auth: Auth = "login" if model["provider"] in self._home.logins() else "api-key"
        report.running_on(model=model_id(model), effort=effort, auth=auth)

    async def _report_context(self) -> None:
        context = (await self._connection.command("get_session_stats")).get("contextUsage") or {}
        used, window = context.get("tokens"), context.get("contextWindow")
        self.launch.report.usage(Usage(context_used=used, context_window=window))

    def receive(self, event: Message) -> None:
        if event.get("type") == "extension_ui_request":
            self._dialogs.receive(event)
        elif event.get("type") == "prompt_result" and event.get("agentInvoked") is False:
            raise _intercepted()
        elif self._end and self.ends_turn(event):
            self._end.keep(None)
        else:
            self._turn.receive(event)


def model_id(model: Message) -> str:
    return f"{model['provider']}/{model['id']}"


def _content(prompt: Prompt) -> Message:
    images = [
        {"type": "image", "data": image.base64(), "mimeType": image.media_type}
        for image in prompt.images
    ]
    return {"message": prompt.literal, **({"images": images} if images else {})}


def _intercepted() -> CliFailure:
    return CliFailure("cli-error", "An extension took the prompt, and no model was called.")


def _named(failure: CliFailure, stderr: str) -> CliFailure:
    """A CLI that will not start says why only on standard error."""
    if failure.reason == "crashed" and _NO_SESSION.search(stderr):
        return CliFailure("session-lost", stderr.strip())
    if failure.reason == "crashed" and NO_LOGIN.search(stderr):
        return CliFailure("needs-login", stderr.strip())
    return failure

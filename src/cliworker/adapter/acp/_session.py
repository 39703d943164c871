"""One session of an ACP agent. Each public method is a point where an agent's quirks go."""

from collections.abc import Sequence
from typing import Any, ClassVar

from cliworker.adapter.acp import _catalog, _prompt, _questions, _usage
from cliworker.adapter.acp._choices import Choices
from cliworker.adapter.acp._connection import Connection
from cliworker.adapter.acp._history import Replay
from cliworker.adapter.acp._permissions import Permissions
from cliworker.adapter.acp._updates import Updates
from cliworker.adapter.api import Session
from cliworker.adapter.channel import Message, Promise
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.jsonrpc import RpcError, RpcPeer
from cliworker.adapter.launch import Launch
from cliworker.adapter.process import Process
from cliworker.adapter.turn import Outcome, Prompt, Said
from cliworker.model.account import Model
from cliworker.model.run import Auth, Usage

_CUT_SHORT = {
    **dict.fromkeys(("length", "max_tokens"), "max_tokens"),
    **dict.fromkeys(("content_filter", "content-filter"), "refusal"),
}


class AcpSession(Session):
    updates_type: ClassVar[type[Updates]] = Updates
    shows_every_tool: ClassVar[bool] = False
    """At `read` its model still sees the tools that write, and must be told not to try them."""
    drops_answers: ClassVar[bool] = False
    """It ends a turn that broke off after a tool as if all were well, so only an answer counts."""
    forgets_silent_sessions: ClassVar[bool] = False
    """It deletes a session in which the model never spoke, so only then is the id reported."""
    running_totals: ClassVar[bool] = False
    """A reply's token counts cover the whole process, not the turn."""

    agent: Connection

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.settings = launch.settings
        self.id: str | None = None
        self.choices = Choices(self.call)
        self.updates = self.updates_type()
        self.permissions = Permissions()
        self._meter = _usage.Meter(resumed=launch.session is not None)
        self._totals: Message = {}
        self._replay: Replay | None = None
        self._prompted = False
        self._unannounced: str | None = None
        self._cancelled = False
        self._replies: list[Promise[Message]] = []
        self.running = False

    async def spawn(self) -> Process:
        """Start the agent, with whatever arguments and environment hold the settings."""
        return await self.launch.spawn()

    def capabilities(self) -> Message:
        """We lend the agent no files and no terminal: it uses its own."""
        return {"elicitation": {"form": {}}}

    def unread_instructions(self) -> Sequence[str]:
        """Names of instruction files that it will not read. A process's first prompt has them."""
        return ()

    def session_params(self) -> Message:
        """Further parameters for the request that opens the session."""
        return {}

    def mode(self) -> str | None:
        """The agent's mode for the access level. It is selected after every start."""
        return None

    def auth(self) -> Auth | None:
        return None

    async def start(self) -> None:
        peer = RpcPeer(self.launch, await self.spawn(), self.on_notification, self.on_request)
        self.agent = Connection(peer, self.settings.directory)
        await self.agent.initialize(self.capabilities())

    async def open(self) -> Message:
        """Begin, resume or fork the session; the result is the agent's description of it."""
        known, params = self.launch.session, self.session_params()
        if known is None:
            opened = await self.agent.new(params)
        elif self.launch.fork:
            opened = await self.agent.fork(known, params)
        else:
            self.id = known
            opened = await self.agent.resume(known, params)
        self.id = opened.get("sessionId") or self.id
        if self.id is None and known:
            raise CliFailure("session-lost", f"The agent could not fork session {known}.")
        if not isinstance(self.id, str):
            raise CliFailure("protocol", "The agent opened a session but gave no id for it.")
        if known or not self.forgets_silent_sessions:
            self.launch.report.session(self.id)
        else:
            self._unannounced = self.id
        self.choices.read(opened)
        return opened

    async def configure(self) -> None:
        """The model comes before the effort, whose choices depend on it."""
        if self.settings.model is not None:
            await self.choices.select("model", self.settings.model)
        if self.settings.effort is not None:
            await self.choices.select("effort", self.settings.effort)
        if (mode := self.mode()) is not None:
            await self.choices.select("mode", mode)

    async def logged_in(self) -> bool:
        """The protocol's only test of a login is whether a session can begin."""
        try:
            await self.open()
        except CliFailure as failure:
            if failure.reason != "needs-login":
                raise
            return False
        return True

    async def models(self) -> list[Model]:
        await self.open()
        return await _catalog.listed(self.choices, try_each=self.tries_models())

    def tries_models(self) -> bool:
        """Whether to select each model to learn its efforts. Not if that would be remembered."""
        return self.choices.get("effort") is not None

    async def history(self, id: str) -> Sequence[Said]:
        self.id, self._replay = id, Replay(self.updates_type())
        await self.agent.load(id, self.session_params())
        return self._replay.entries()

    async def call(self, method: str, params: Message) -> Message:
        return await self.agent.call(method, {"sessionId": self.id, **params})

    async def turn(self, prompt: Prompt) -> Outcome:
        blocks = self.blocks(prompt)
        self.updates = self.updates_type()
        self._prompted, self._cancelled, self.running = True, False, True
        self._meter.begin_turn()
        model, effort = self.choices.current("model"), self.choices.current("effort")
        self.launch.report.running_on(model=model, effort=effort, auth=self.auth())
        try:
            reply = await self.converse(blocks)
        finally:
            self.running = False
            self.permissions.cancel()
        usage = self.usage(reply)
        self.launch.report.usage(usage)
        if self.mode() not in (None, self.choices.current("mode")):
            self.keep_warm = False
        outcome = Outcome() if self._cancelled else self.outcome(await self._mended(reply), usage)
        self.updates.release(self.launch.report)
        return outcome

    async def converse(self, blocks: list[Message]) -> Message:
        """Send the prompt, and return the reply that ends the turn."""
        reply = await self.call("session/prompt", {"prompt": blocks})
        while self._replies:
            reply = await self._replies.pop(0).wait()
        return reply

    def join(self, prompt: Prompt) -> bool:
        """`steer` for an agent that takes a second prompt into the running turn."""

        async def send(blocks: list[Message], reply: Promise[Message]) -> None:
            reply.keep(await self.call("session/prompt", {"prompt": blocks}))

        if self.running:
            blocks = self.blocks(prompt)
            self._replies.append(Promise())
            self.launch.start_soon(send, blocks, self._replies[-1])
        return self.running

    async def cancel(self) -> None:
        self._cancelled = True
        await self.agent.peer.notify("session/cancel", {"sessionId": self.id})
        self.permissions.cancel()

    def blocks(self, prompt: Prompt) -> list[Message]:
        if prompt.images and not self.agent.offers("promptCapabilities", "image"):
            raise CliFailure("cli-error", "The agent does not take images.")
        return [*_prompt.blocks(prompt), *([] if self._prompted else self._briefing())]

    def usage(self, reply: Message) -> Usage:
        counts = reply.get("usage") or {}
        if counts and self.running_totals:
            counts, self._totals = _usage.growth(self._totals, counts), counts
        return _usage.tokens(counts)

    async def finish_reason(self, reply: Message) -> str | None:
        """How the model's last message ended, for an agent that calls a cut one `end_turn`."""
        return None

    def outcome(self, reply: Message, usage: Usage) -> Outcome:
        """Judge the turn. Override this for an agent that calls a failure `end_turn`."""
        match reply.get("stopReason"):
            case "end_turn":
                if self.drops_answers and self.updates.unanswered and not self.updates.any_denied:
                    raise CliFailure("empty-reply", "It stopped after a tool, without an answer.")
                return Outcome()
            case "max_tokens" | "max_turn_requests":
                return Outcome(truncated=True)
            case "refusal":
                raise CliFailure("refusal", "The agent refused to go on.")
            case "cancelled" if self.updates.any_denied:
                return Outcome()  # How some agents end a turn in which a tool was refused.
            case "cancelled":
                raise CliFailure("cli-error", "The agent cancelled the turn by itself.")
            case other:
                raise CliFailure("protocol", f"The turn ended for an unknown reason: {other}.")

    def on_notification(self, method: str, params: Message) -> None:
        if method == "session/update" and params.get("sessionId") == self.id:
            self._on_update(params["update"])
        elif method == "$/cancel_request":
            self.agent.peer.withdraw(params["requestId"])
        elif method == "session/update":
            self.launch.report.alive()

    async def on_request(self, method: str, params: Message) -> Any:
        if method == "elicitation/create":
            return await _questions.elicit(params, self.launch.report)
        if method != "session/request_permission":
            raise RpcError.unknown(method)
        ours = params.get("sessionId") == self.id
        updates = self.updates if ours else self.updates_type()
        call, report = updates.merged(params["toolCall"]), self.launch.report
        answer = await self.permissions.answer(call, params["options"], report)
        if ours and call.denied:
            updates.tool(call, report)
        return answer

    async def _mended(self, reply: Message) -> Message:
        if reply.get("stopReason") != "end_turn":
            return reply
        finish = await self.finish_reason(reply)
        return reply | {"stopReason": _CUT_SHORT.get(finish or "", "end_turn")}

    def _briefing(self) -> list[Message]:
        blocks = _prompt.instructions(self.settings.directory, self.unread_instructions())
        warn = self.shows_every_tool and self.settings.access == "read"
        return [*blocks, _prompt.READ_ONLY] if warn else blocks

    def _on_update(self, update: Message) -> None:
        match update["sessionUpdate"]:
            case "usage_update":
                usage = self._meter.read(update)
                if self._prompted:
                    self.launch.report.usage(usage)
            case "config_option_update" | "current_mode_update":
                self.choices.read(update)
            # Whatever comes before our first prompt is a replay or a greeting, not an answer.
            case kind if self._prompted:
                if self._unannounced and kind.startswith(("agent_", "tool_")):
                    self.launch.report.session(self._unannounced)
                    self._unannounced = None
                self.updates.apply(update, self.launch.report)
            case _ if self._replay is not None:
                self._replay.add(update)

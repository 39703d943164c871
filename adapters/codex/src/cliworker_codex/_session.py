"""One Codex thread."""

from contextlib import suppress

from cliworker.adapter import CliFailure, Launch, Message, Outcome, Prompt, RpcError, Session
from cliworker.adapter.strict_schema import strict_schema
from cliworker.model.run import Auth
from cliworker_codex import _requests, _settings
from cliworker_codex._account import Home, account_of, provider_auth, uses_account
from cliworker_codex._rollout import Rollout
from cliworker_codex._server import Server
from cliworker_codex._turn import Turn


class CodexSession(Session):
    _server: Server
    _auth: Auth | None
    _opened: Message
    _rollout: Rollout | None

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._thread: str | None = None
        self._turn: Turn | None = None
        self._busy_agents: set[str] = set()

    async def open(self) -> None:
        launch, settings = self._launch, self._launch.settings
        self._server = await Server.start(
            launch,
            *_settings.arguments(settings),
            environment=_settings.environment(settings),
            on_notification=self._hear,
            on_request=self._answer,
        )
        config = (await self._server.call("config/read", {"cwd": str(settings.directory)}))[
            "config"
        ]
        self._auth = await self._find_auth(config)
        self._opened = await self._open_thread(_settings.thread(settings, config))
        thread = self._opened["thread"]
        self._thread = thread["id"]
        self._rollout = None if settings.access == "full" else Rollout(thread.get("path"))
        launch.report.session(thread["id"])
        if warning := _settings.warning(settings):
            launch.report.note(warning)

    async def turn(self, prompt: Prompt) -> Outcome:
        report, opened = self._launch.report, self._opened
        report.running_on(
            model=opened["model"], effort=opened.get("reasoningEffort"), auth=self._auth
        )
        turn = self._turn = Turn(report, self._server.peer.channel.promise(), self._rollout)
        schema = strict_schema(self._launch.settings.schema)
        params = {"threadId": self._thread, "input": _input(prompt), "outputSchema": schema}
        turn.id = (await self._server.call("turn/start", params))["turn"]["id"]
        outcome = turn.outcome(await turn.end.wait())
        await self._end_leftovers(turn)
        return outcome

    async def steer(self, prompt: Prompt) -> bool:
        if (turn := self._turn) is None or turn.id is None or turn.end.settled:
            return False
        params = {"threadId": self._thread, "expectedTurnId": turn.id, "input": _input(prompt)}
        try:
            await self._server.peer.request("turn/steer", params)
        except RpcError:
            return False
        return True

    async def cancel(self) -> None:
        if self._turn and self._turn.id:
            with suppress(RpcError):
                params = {"threadId": self._thread, "turnId": self._turn.id}
                await self._server.peer.request("turn/interrupt", params)

    async def _find_auth(self, config: Message) -> Auth | None:
        """Logged out, Codex would still send the prompt, and retry."""
        if not uses_account(config):
            return provider_auth(config)
        if Home(self._launch.settings.environment).has_login():
            return "login"  # Asking Codex would cost a call to its backend.
        try:
            account = account_of(await self._server.peer.request("account/read"))
        except RpcError:
            return None  # For a login in the keyring it calls its backend, which may be down.
        if account.logged_in is False:
            raise CliFailure("needs-login", "Codex is not logged in.")
        return account.method

    async def _open_thread(self, params: Message) -> Message:
        launch = self._launch
        if launch.session is None:
            # With a `cwd`, Codex would mark the project as trusted in the user's configuration.
            method = "thread/start"
        else:
            method = "thread/fork" if launch.fork else "thread/resume"
            directory = str(launch.settings.directory)
            params = {**params, "threadId": launch.session, "excludeTurns": True, "cwd": directory}
        return dict(await self._server.call(method, params))

    async def _end_leftovers(self, turn: Turn) -> None:
        self.keep_warm = not self._busy_agents
        if any(it.kind == "command" and it.status == "running" for it in turn.steps.values()):
            try:
                params = {"threadId": self._thread}
                await self._server.peer.request("thread/backgroundTerminals/clean", params)
            except RpcError:
                self.keep_warm = False

    def _hear(self, method: str, params: Message) -> None:
        thread, turn = params.get("threadId"), self._turn
        if method == "serverRequest/resolved":
            self._server.peer.withdraw(params["requestId"])
        elif method == "warning":
            self._launch.report.note(params["message"])
        elif turn is None or thread is None:
            if turn and method == "account/rateLimits/updated":
                turn.take_limits(params["rateLimits"])
        elif thread != self._thread:
            self._hear_agent(thread, method, params, turn)
        elif _belongs_to(turn, method, params):
            turn.take(method, params)

    def _hear_agent(self, thread: str, method: str, params: Message, turn: Turn) -> None:
        if method == "turn/started":
            self._busy_agents.add(thread)
        elif method == "turn/completed":
            self._busy_agents.discard(thread)
        turn.take_work(method, params)

    async def _answer(self, method: str, params: Message) -> Message:
        if self._turn is None:
            raise RpcError.unknown(method)
        return await _requests.answer(method, params, self._turn, self._launch.report)


def _belongs_to(turn: Turn, method: str, params: Message) -> bool:
    """Notifications can overtake the reply that names the turn, and outlast an earlier turn."""
    id = params.get("turnId") or params.get("turn", {}).get("id")
    if method == "turn/started" and turn.id is None:
        turn.id = id
    return id is not None and id == turn.id


def _input(prompt: Prompt) -> list[Message]:
    images = [{"type": "localImage", "path": str(image.path)} for image in prompt.images]
    return [{"type": "text", "text": prompt.text}, *images]

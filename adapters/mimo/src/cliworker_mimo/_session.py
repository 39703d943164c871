"""One session in a running server."""

from typing import Any
from urllib.parse import quote

import anyio

from cliworker.adapter import CliFailure, Launch, Message, Outcome, Prompt, Session
from cliworker_mimo._environment import AGENT, environment
from cliworker_mimo._models import Offer, read_offer
from cliworker_mimo._requests import Requests
from cliworker_mimo._server import NotFound, Server
from cliworker_mimo._turn import Turn

_GATE_SECONDS = 10


class MimoSession(Session):
    _id: str
    _offer: Offer
    _model: Message

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._server = Server(launch)
        self._requests = Requests(launch, self._server)
        self._turn: Turn | None = None
        self._steering = anyio.Lock()

    async def start(self) -> None:
        settings = self._launch.settings
        await self._server.start(environment(settings))
        await self._server.listen(self._receive)
        self._offer = await read_offer(self._server, settings.environment)
        self._model = self._offer.choose(settings.model)
        if settings.effort and settings.effort not in (self._model.get("variants") or ()):
            message = f"{self._model['id']} does not take the effort {settings.effort}."
            raise CliFailure("cli-error", message)
        if settings.access != "full":
            rules = {it["name"]: it["permission"] for it in await self._server.get("/agent")}
            self._requests.users_rules = rules.get("build", [])
        if settings.access == "edit":
            await self._check_gate()
        self._id = await self._open()
        self._describe()

    async def turn(self, prompt: Prompt) -> Outcome:
        self._describe()
        self._turn = turn = Turn(self._launch, self._model["limit"].get("context") or None)
        await self._send(prompt)
        outcome = await turn.end.wait()
        async with self._steering:
            return outcome

    async def steer(self, prompt: Prompt) -> bool:
        async with self._steering:
            if self._turn is None or self._turn.end.settled:
                return False
            await self._send(prompt)
            if self._turn.end.settled:
                # It came too late, and has begun a turn that nobody follows.
                self.keep_warm = False
            return not self._turn.end.settled

    async def cancel(self) -> None:
        await self._server.post(f"/session/{self._id}/abort")

    async def _check_gate(self) -> None:
        with anyio.move_on_after(_GATE_SECONDS):
            await self._server.gate_loaded.wait()
            return
        message = "MiMo did not load the plugin that makes every command ask. Is MIMOCODE_PURE set?"
        raise CliFailure("protocol", message)

    async def _open(self) -> str:
        launch = self._launch
        if launch.session is None:
            return str((await self._server.post("/session"))["id"])
        session = await find_session(self._server, launch.session)
        if launch.fork:
            session = await self._server.post(f"/session/{session['id']}/fork")
        if launch.settings.access != "full" and _allows(session):
            message = "The session has allow rules of its own, so only `full` access can hold."
            raise CliFailure("cli-error", message)
        return str(session["id"])

    async def _send(self, prompt: Prompt) -> None:
        settings = self._launch.settings
        parts = [{"type": "text", "text": prompt.literal}]
        for image in prompt.images:
            url = f"data:{image.media_type};base64,{image.base64()}"
            parts.append({"type": "file", "mime": image.media_type, "url": url})
        body = {
            "parts": parts,
            "model": {"providerID": self._model["providerID"], "modelID": self._model["id"]},
            "agent": "build" if settings.access == "full" else AGENT,
            **({"variant": settings.effort} if settings.effort else {}),
        }
        await self._server.post(f"/session/{self._id}/prompt_async", body)

    def _describe(self) -> None:
        report, provider = self._launch.report, self._model["providerID"]
        report.session(self._id)
        report.running_on(model=f"{provider}/{self._model['id']}", auth=self._offer.auth(provider))

    def _receive(self, event: Message) -> None:
        self._requests.receive(event)
        fields = event.get("properties") or {}
        if self._turn and fields.get("sessionID") == self._id:
            self._turn.receive(event["type"], fields)


async def find_session(server: Server, id: str) -> Any:
    try:
        return await server.get(f"/session/{quote(id, safe='')}")
    except NotFound:
        raise CliFailure("session-lost", f"MiMo has no session {id}.") from None


def _allows(session: Message) -> bool:
    """A session's rules come after its agent's, and cannot be removed."""
    return any(rule["action"] == "allow" for rule in session.get("permission") or ())

"""What MiMo asks of us: permissions, and the model's questions."""

from collections.abc import Awaitable, Callable

import anyio

from cliworker.adapter import Field, Launch, Message, Option
from cliworker_mimo._environment import LOOKING
from cliworker_mimo._rules import denies
from cliworker_mimo._server import Server
from cliworker_mimo._tools import approval_of

# With a message, MiMo lets the model go on; without one it ends the turn.
_REJECT = {"reply": "reject", "message": "Permission was denied. Do not try another way."}


class Requests:
    """They are answered whichever session sends them, since a subagent may have its own."""

    def __init__(self, launch: Launch, server: Server) -> None:
        self._launch = launch
        self._server = server
        self._open: dict[str, anyio.CancelScope] = {}
        self.users_rules: list[Message] = []

    def receive(self, event: Message) -> None:
        request = event.get("properties") or {}
        match event.get("type"):
            case "permission.asked":
                self._begin(self._permit, request)
            case "question.asked":
                self._begin(self._ask, request)
            case "bash.interactive.asked":
                self._begin(self._refuse_terminal, request)
            case "permission.replied" | "question.replied" | "question.rejected":
                # Rejecting one permission withdraws the session's others.
                if scope := self._open.pop(request["requestID"], None):
                    scope.cancel()

    def _begin(
        self, decide: Callable[[Message], Awaitable[tuple[str, Message]]], request: Message
    ) -> None:
        async def answer() -> None:
            path, body = await decide(request)
            self._open.pop(request["id"], None)
            await self._server.post(path, body)

        self._open[request["id"]] = self._launch.start_soon(answer)

    async def _permit(self, request: Message) -> tuple[str, Message]:
        reply = {"reply": "once"} if await self._allows(request) else _REJECT
        return f"/permission/{request['id']}/reply", reply

    async def _allows(self, request: Message) -> bool:
        if denies(self.users_rules, request):
            return False
        if request["permission"] in LOOKING:
            return True
        return await self._launch.report.approve(approval_of(request, await self._part(request)))

    async def _part(self, request: Message) -> Message | None:
        """Fetched, since the request can overtake the event that carries the call's arguments."""
        if not (tool := request.get("tool")):
            return None
        path = f"/session/{request['sessionID']}/message/{tool['messageID']}"
        parts = (await self._server.get(path))["parts"]
        return next((part for part in parts if part.get("callID") == tool["callID"]), None)

    async def _ask(self, request: Message) -> tuple[str, Message]:
        fields = [_field(str(index), it) for index, it in enumerate(request["questions"])]
        answer = await self._launch.report.ask("MiMo has a question", fields)
        if answer is None:
            return f"/question/{request['id']}/reject", {}
        return f"/question/{request['id']}/reply", {"answers": [[answer[it.id]] for it in fields]}

    async def _refuse_terminal(self, request: Message) -> tuple[str, Message]:
        refusal = {"output": "There is no terminal here. Run it non-interactively.", "exitCode": 1}
        return f"/bash-interactive/{request['id']}/reply", refusal


def _field(id: str, question: Message) -> Field:
    options = [
        Option(value=it["label"], label=it["label"], description=it.get("description", ""))
        for it in question.get("options") or ()
    ]
    takes_text = question.get("custom", True) or not options
    return Field(id=id, label=question["question"], options=options, takes_text=takes_text)

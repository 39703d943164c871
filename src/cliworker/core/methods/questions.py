"""Answering questions. No tool leads here, so a model cannot answer one."""

from cliworker.core.reach import find_worker, require_presence
from cliworker.core.waiting import open_questions
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.question import Answer, Question


async def _list(host: Host, caller: Caller, worker: str | None = None) -> list[Question]:
    """The open ones, oldest first."""
    if worker is None:
        return host.questions.open()
    return open_questions(host, [find_worker(host, caller, worker).id])


async def _answer(host: Host, caller: Caller, id: str, answer: Answer | None) -> dict[str, bool]:
    """A null answer cancels. `accepted` is false if it was already settled elsewhere."""
    if answer is not None and answer != {"decision": "deny"}:
        require_presence(caller, "approve or answer")
    return {"accepted": host.questions.settle(id, answer)}


METHODS = [Method("questions.list", _list), Method("questions.answer", _answer)]

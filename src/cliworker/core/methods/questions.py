"""Answering questions. No tool leads here, so a model cannot answer one."""

import anyio

from cliworker.core.reach import find_worker, require_presence
from cliworker.core.waiting import open_questions
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.question import Answer, Question

_REPEAT_SECONDS = 3


async def _list(host: Host, caller: Caller, worker: str | None = None) -> list[Question]:
    """The open ones, oldest first."""
    if worker is None:
        return host.questions.open()
    return open_questions(host, [find_worker(host, caller, worker).id])


async def _answer(host: Host, caller: Caller, id: str, answer: Answer | None) -> dict[str, bool]:
    """A null answer cancels. `accepted` is false if it was already settled elsewhere."""
    if answer is not None and answer != {"decision": "deny"}:
        require_presence(caller, "approve or answer")
    for question in host.questions.open():
        if question.id == id and question.worker and question.conversation == caller.conversation:
            host.parts.tasks.start_soon(_await_repeat, host, caller.conversation, question.worker)
    return {"accepted": host.questions.settle(id, answer)}


async def _await_repeat(host: Host, conversation: str, worker: int) -> None:
    """The call that put the question is about to come again, and to report a quick end itself."""
    with host.inbox.expecting(conversation, [worker]):
        await anyio.sleep(_REPEAT_SECONDS)


METHODS = [Method("questions.list", _list), Method("questions.answer", _answer)]

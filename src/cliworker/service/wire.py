"""Our errors, as a client is told of them."""

from typing import Any

from cliworker.model.errors import Busy, Conflict, Refused, Unreachable
from cliworker.model.question import AnswerNeeded
from cliworker.service import client


def describe_error(error: Refused | AnswerNeeded) -> dict[str, Any]:
    if isinstance(error, AnswerNeeded):
        return {"code": client.ANSWER_NEEDED, "message": str(error), "data": error.question}
    if isinstance(error, Conflict):
        return {"code": client.CONFLICT, "message": str(error), "data": error.paths}
    codes = {Busy: client.BUSY, Unreachable: client.UNREACHABLE}
    return {"code": codes.get(type(error), client.REFUSED), "message": str(error), "data": None}

"""`approve` and `deny`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.dialog import ask
from cliworker.commands.output import tell
from cliworker.commands.parsers import on_worker
from cliworker.model.errors import Refused


def approve(parser: ArgumentParser) -> None:
    on_worker(parser, _approve)
    scope = parser.add_mutually_exclusive_group()
    for flag, decision, meaning in (
        ("--for-worker", "worker", "from now on, for this worker"),
        ("--always", "project", "from now on in this project, by saving an allow rule"),
    ):
        scope.add_argument(
            flag, dest="decision", action="store_const", const=decision, help=meaning
        )


def deny(parser: ArgumentParser) -> None:
    on_worker(parser, _deny)


def _approve(arguments: Namespace) -> None:
    question = _pending(arguments.worker)
    if question["kind"] != "approval":
        answer = ask(question) if gateway.at_terminal() else {}
        return _answer(arguments, question, answer, "Cancelled" if answer is None else "Answered")
    decision = arguments.decision or "once"
    if all(option["value"] != decision for option in question["fields"][0]["options"]):
        raise Refused("No allow rule can cover this request, so it can only be allowed once.")
    return _answer(arguments, question, {"decision": decision}, "Allowed")


def _deny(arguments: Namespace) -> None:
    question = _pending(arguments.worker)
    answer = {"decision": "deny"} if question["kind"] == "approval" else None
    _answer(arguments, question, answer, "Denied")


def _pending(worker: str) -> dict[str, Any]:
    questions: list[dict[str, Any]] = gateway.call("questions.list", worker=worker)
    if not questions:
        raise Refused(f"{worker} is not waiting on you.")
    return questions[0]


def _answer(
    arguments: Namespace, question: dict[str, Any], answer: dict[str, str] | None, verb: str
) -> None:
    if not gateway.call("questions.answer", id=question["id"], answer=answer)["accepted"]:
        raise Refused("That request was already settled elsewhere.")
    report = {"worker": arguments.worker, "request": question["detail"], "answer": answer}
    tell(arguments, report, f"{verb}: {question['detail'] or question['title']}", exact=True)

"""Putting questions in the dialog of Hermes's `clarify` tool."""

import threading
from typing import Any

from .client import Client
from .hermes import Screen
from .service import Line, in_background

Json = dict[str, Any]
# The dialog answers in the person's place, with one of these or with nothing.
_CANCELLED = "The user cancelled."
_TIMED_OUT = "The user did not provide a response"
_CANCEL = "Cancel"


class Unanswered(Exception):
    """The dialog gave up waiting. The question stays open."""


class Questions:
    def __init__(self, client: Client) -> None:
        self._client = client
        # Parallel calls take turns, and the later ones find their question settled.
        self._turn = threading.Lock()

    def put(self, question: Json, caller: Json, screen: Screen) -> None:
        """Returns once it is settled, here or elsewhere."""
        with self._turn:
            if question["id"] not in [each["id"] for each in self._call(caller, "questions.list")]:
                return
            line = Line(self._client, passive=True)
            withdrawn = threading.Event()
            in_background(lambda: _watch(line, caller, question, screen, withdrawn))
            try:
                answer = _ask(question, screen, withdrawn)
            finally:
                line.close()
            self._call(caller, "questions.answer", id=question["id"], answer=answer)

    def _call(self, caller: Json, name: str, **arguments: object) -> Any:
        return self._client.request(
            "call", {"caller": caller, "name": name, "arguments": arguments}
        )


def _watch(line: Line, caller: Json, question: Json, screen: Screen, gone: threading.Event) -> None:
    for still_open in line.follow(caller, "jobs.questions", id=question["id"]):
        if not still_open and not line.closed.is_set():
            gone.set()
            screen.dismiss()
            return


def _ask(question: Json, screen: Screen, withdrawn: threading.Event) -> dict[str, str] | None:
    """None cancels. What does not fit a field is asked again."""
    answer: dict[str, str] = {}
    for field in question["fields"]:
        text = "\n".join(
            filter(None, [question["title"], _quoted(question["detail"]), field["label"]])
        )
        choices = {_caption(option): option["value"] for option in field["options"]}
        while field["id"] not in answer:
            said = "" if withdrawn.is_set() else _show(screen, text, choices)
            if withdrawn.is_set() or said == _CANCEL or said.startswith(_CANCELLED):
                return None
            if not said or said.startswith(_TIMED_OUT):
                raise Unanswered
            if said in choices or said in choices.values() or field["takes_text"]:
                answer[field["id"]] = choices.get(said, said)
    return answer


def _show(screen: Screen, text: str, choices: dict[str, str]) -> str:
    assert screen.clarify is not None
    return str(screen.clarify(text, [*choices, _CANCEL] if choices else None)).strip()


def _quoted(detail: str) -> str:
    """The dialog runs lines together, which would make two commands look like one."""
    return detail and "«" + detail.replace("\n", " ⏎\n") + "»"


def _caption(option: Json) -> str:
    return ": ".join(filter(None, [option["label"], option["description"]])).strip()

"""Stored questions, which any attached person can answer, once."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.question import Answer, AnswerNeeded, Field, Form, Option, Question
from cliworker.runtime.signals import STATES, Signals
from cliworker.store.api import Store, StoreError

_KEEP_SECONDS = 60 * 60


class Questions:
    def __init__(self, store: Store, signals: Signals) -> None:
        self._records = store.records("question", Question)
        self._signals = signals
        self._known = self._records.all()
        for question in list(self._known.values()):
            if question.worker is not None:  # Its turn died with the last service.
                self._forget(question)

    def open(self) -> list[Question]:
        """Oldest first."""
        for question in list(self._known.values()):
            if question.worker is None and question.asked_at < time.time() - _KEEP_SECONDS:
                self._forget(question)
        found = (question for question in self._known.values() if question.state == "open")
        return sorted(found, key=lambda question: question.asked_at)

    def require(self, caller: Caller, topic: str, form: Form) -> Answer:
        """The person's answer, if this call already has it. Otherwise raise `AnswerNeeded`.

        The call will be repeated, so it must have changed nothing yet.
        """
        key = f"{caller.conversation}\n{caller.project}\n{topic}"
        for id in caller.answers:
            question = self._known.get(id)
            if question is None or (question.key, question.fields) != (key, form.fields):
                continue
            if question.answer is not None:
                return question.answer
            if question.state == "cancelled":
                raise _declined(caller, "cancelled")
        shared = (each for each in self.open() if (each.key, each.fields) == (key, form.fields))
        question = next(shared, None)
        raise AnswerNeeded(
            question or self._add(form, key, str(caller.project), caller.conversation)
        )

    def consent(
        self, caller: Caller, topic: str, title: str, *, detail: str = "", unasked: str
    ) -> None:
        """Return only on the person's yes. `unasked` is the refusal where nobody can be asked."""
        if not caller.can_ask:
            raise Refused(unasked)
        options = [Option(value="no", label="No"), Option(value="yes", label="Yes")]
        fields = [Field(id="consent", label="Do you agree?", options=options)]
        form = Form(kind="consent", title=title, detail=detail, fields=fields)
        if self.require(caller, f"{topic}\n{title}\n{detail}", form)["consent"] != "yes":
            raise _declined(caller, "said no")

    @contextmanager
    def during_turn(
        self, form: Form, project: str, conversation: str, worker: int
    ) -> Iterator[Question]:
        """A question that dies when the block ends."""
        question = self._add(form, "", project, conversation, worker)
        try:
            yield question
        finally:
            self._forget(question)

    async def settled(self, question: Question) -> None:
        while question.state == "open":
            await self._signals.next(question.id).wait()

    def settle(self, id: str, answer: Answer | None) -> bool:
        """None cancels. False if it was already settled, or is gone."""
        question = self._known.get(id)
        if question is None or question.state != "open":
            return False
        if answer is not None:
            _check(question, answer)
        question.state = "cancelled" if answer is None else "answered"
        question.answer = answer
        self._save(question)
        return True

    def _add(
        self, form: Form, key: str, project: str, conversation: str, worker: int | None = None
    ) -> Question:
        question = Question(
            **dict(form),
            id=secrets.token_hex(8),
            key=key,
            project=project,
            conversation=conversation,
            worker=worker,
            asked_at=time.time(),
        )
        self._known[question.id] = question
        self._save(question)
        return question

    # The copy on disk only carries a dialog across a restart. Without it, we ask again.

    def _save(self, question: Question) -> None:
        with suppress(StoreError, ValueError):
            self._records.put(question.id, question)
        self._signals.fire(STATES, question.id, question.worker)

    def _forget(self, question: Question) -> None:
        del self._known[question.id]
        with suppress(StoreError):
            self._records.delete(question.id)
        self._signals.fire(STATES, question.worker)


def _check(question: Question, answer: Answer) -> None:
    for field in question.fields:
        values = [option.value for option in field.options]
        given = answer.get(field.id)
        if given not in values and not (field.takes_text and given):
            choices = ", ".join([*values, "any text"] if field.takes_text else values)
            raise Refused(f"Answer {field.id!r} with one of: {choices}.")


def _declined(caller: Caller, how: str) -> Refused:
    if caller.actor == "person":
        return Refused(f"You {how}, so nothing was done.")
    return Refused(f"The person {how}, so nothing was done. Do not retry unasked.")

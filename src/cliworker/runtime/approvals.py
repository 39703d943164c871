"""A run's approvals and questions: policy first, then allow rules, then the person."""

import shlex
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal

from cliworker.adapter.turn import Approval
from cliworker.model.errors import Refused
from cliworker.model.question import Answer, Field, Form, Option
from cliworker.model.run import Denial, RuleUse, Run
from cliworker.model.worker import Worker
from cliworker.runtime.journal import Journal
from cliworker.runtime.parts import Parts
from cliworker.runtime.policy import Policy
from cliworker.runtime.secrets import Redactor
from cliworker.runtime.transcript import Transcript
from cliworker.store.api import StoreError
from cliworker.text import revealed

_ACTION_CHARS = 1000
_LISTED = 1000


class Approver:
    def __init__(
        self,
        run: Run,
        parts: Parts,
        journal: Journal,
        transcript: Transcript,
        redact: Redactor,
        ask_person: Callable[[Form], Awaitable[Answer | None]],
    ) -> None:
        self._run = run
        self._parts = parts
        self._journal = journal
        self._transcript = transcript
        self._redact = redact
        self._ask_person = ask_person
        self._denied_steps: set[str] = set()

    async def approve(self, approval: Approval, policy: Policy) -> bool:
        action = self._redact(_action(approval))
        self._transcript.count(len(action) + len(approval.detail))
        decision = policy.decide(approval)
        if decision is not None:
            return decision or self.deny(action, "policy", approval.step)
        worker = self._worker()
        saved = self._parts.config.last_good().for_project(worker.project).allow
        if rules := policy.matching_rules(approval, [*worker.allow, *saved]):
            if len(self._run.allowed) < _LISTED:
                self._run.allowed.append(RuleUse(action=action[:_ACTION_CHARS], rules=rules))
            self._journal.add("answer", f"Allowed by rule ({', '.join(rules)}): {action}")
            return True
        # A rule that holds a key would put it in the config.
        rules = policy.rules_for(approval) if action == _action(approval) else []
        answer = await self._ask_person(self._form(approval, action, rules))
        if self._run.state == "stopping":
            return False
        if answer is None or answer["decision"] == "deny":
            return self.deny(action, "nobody" if answer is None else "person", approval.step)
        self._remember(rules, answer["decision"])
        return True

    async def ask(self, title: str, fields: Sequence[Field]) -> Answer | None:
        title, shown = self._redact(title), [*map(self._redacted, fields)]
        form = Form(kind="question", title=f"{self._run.worker} asks: {title}", fields=shown)
        self._transcript.count(len(form.model_dump_json()))
        answer = await self._ask_person(form)
        if answer is None:
            self.deny(f"ask a question: {title}", "nobody", None)
        return answer

    def deny(
        self, action: str, by: Literal["person", "policy", "nobody"], step: str | None
    ) -> Literal[False]:
        if self._run.ended_at is not None or step in self._denied_steps:
            return False
        if step is not None:
            self._denied_steps.add(step)
            if step in self._transcript.steps:
                self._transcript.update_step(step, status="denied")
        denial = Denial(action=self._redact(action)[:_ACTION_CHARS], by=by)
        self._transcript.count(len(denial.action))
        if len(self._run.denials) < _LISTED:
            self._run.denials.append(denial)
        self._journal.add("denial", denial.action)
        return False

    def _redacted(self, field: Field) -> Field:
        redact = self._redact
        options = [Option(**{key: redact(text) for key, text in each}) for each in field.options]
        changes = {"id": redact(field.id), "label": redact(field.label), "options": options}
        return field.model_copy(update=changes)

    def _worker(self) -> Worker:
        return self._parts.store.workers.get(self._run.worker_id)

    def _form(self, approval: Approval, action: str, rules: list[str]) -> Form:
        options = [Option(value="once", label="Allow once")]
        if rules:
            saves = revealed(", ".join(rules))
            options += [
                Option(value="worker", label="Allow for this worker", description=saves),
                Option(value="project", label="Always allow in this project", description=saves),
            ]
        options.append(Option(value="deny", label="Deny"))
        place = f"in {self._redact(approval.directory)}" if approval.directory else ""
        detail = "\n".join(
            dict.fromkeys(filter(None, [action, place, self._redact(approval.detail)]))
        )
        return Form(
            kind="approval",
            title=f"{self._run.worker} asks to {_VERBS.get(approval.kind, 'use a tool')}",
            detail=revealed(detail),
            fields=[Field(id="decision", label="Allow it?", options=options)],
        )

    def _remember(self, rules: list[str], scope: str) -> None:
        worker, config = self._worker(), self._parts.config
        try:
            if scope == "worker":
                self._parts.store.workers.update(worker.id, allow=_union(worker.allow, rules))
            elif scope == "project":
                saved = config.current().for_project(worker.project).allow
                config.set_for_project(worker.project, "allow", _union(saved, rules))
        except (Refused, StoreError) as error:
            self._journal.add("note", f"Allowed once only, as the rule could not be saved: {error}")


_VERBS = {
    "command": "run a command",
    "edit": "change files",
    "read": "read files",
    "fetch": "use the network",
}


def _action(approval: Approval) -> str:
    if approval.command is not None:
        return (
            approval.command if isinstance(approval.command, str) else shlex.join(approval.command)
        )
    unnamed = [path for path in approval.paths if path not in approval.title]
    return " ".join([approval.title, *unnamed])


def _union(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))

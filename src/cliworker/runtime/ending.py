"""Storing a run's end. Its state, last event and notice are written together, or not at all."""

import time

from cliworker.adapter.failure import CliFailure
from cliworker.model.event import Event
from cliworker.model.run import Run
from cliworker.runtime.parts import Parts
from cliworker.runtime.recorder import update_session
from cliworker.runtime.signals import STATES
from cliworker.runtime.summary import end_notice
from cliworker.runtime.verdict import pronounce


def store_end(run: Run, parts: Parts, *, was_heard: bool) -> None:
    """`was_heard`: the model answered, so whatever was sent ahead of the prompt has arrived."""
    store = parts.store
    brief = run.result().model_copy(update={"reply": None, "output": None})
    with store.transaction():
        store.runs.save(run)
        store.workers.touch(run.worker_id)
        end = Event(seq=0, run=run.run, at=run.ended_at or time.time(), kind="end", result=brief)
        store.events.append(run.worker_id, [end])
        if run.session:
            update_session(parts, run.worker_id, id=run.session, branch_from=None)
        if was_heard:
            update_session(parts, run.worker_id, briefed=True)
        store.notices.delete_for_job(run.conversation, run.job)
        if run.retried_as is None:
            parts.inbox.post(end_notice(run))
    parts.signals.fire(STATES, run.worker_id)


def salvage(run: Run, error: Exception) -> None:
    """Turn a run whose end could not be stored into a failure that can be."""
    for name, field in Run.model_fields.items():
        try:
            run.model_dump_json(include={name})
        except ValueError:
            setattr(run, name, field.get_default())
    message = f"cliworker could not store the whole result ({type(error).__name__})."
    pronounce(run, CliFailure("protocol", message))

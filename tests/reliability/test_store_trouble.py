"""The store is locked, or its disk is full."""

import itertools
import sqlite3
import sys
from contextlib import suppress
from functools import partial

import anyio
import pytest
from tests.desk import verdict
from tests.reliability.processes import pid_in, service
from tests.reliability.puppet import measure_nothing
from tests.reliability.trouble import locked_database, no_file_may_grow

from cliworker import Refused
from cliworker.adapter.turn import Approval
from cliworker.testing.agent import say, script, stall, wait_for_file, write_pid
from cliworker.testing.sandbox import is_alive, wait_until

pytestmark = pytest.mark.anyio


class Failing(sqlite3.Connection):
    """Fails the statements, and commits, whose numbers are in `doomed`."""

    count, doomed = 0, ()

    def execute(self, *arguments):
        self._strike()
        return super().execute(*arguments)

    def executemany(self, *arguments):
        self._strike()
        return super().executemany(*arguments)

    def __exit__(self, *error):
        try:
            self._strike()
        except sqlite3.OperationalError:
            self.rollback()
            raise
        return super().__exit__(*error)

    def _strike(self):
        Failing.count += 1
        if Failing.count in Failing.doomed:
            raise sqlite3.OperationalError("disk I/O error")


@pytest.fixture
def _failing(monkeypatch):
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Failing))
    monkeypatch.setattr("cliworker.runtime.writer._RETRY_SECONDS", 0)
    monkeypatch.setattr(Failing, "doomed", ())


@pytest.mark.usefixtures("_failing")
@pytest.mark.parametrize("in_a_row", [1, 7])
async def test_an_error_at_any_statement_loses_and_doubles_nothing(
    desk, puppet, eventually, in_a_row
):
    host, turns = desk.host, []
    measure_nothing(host)

    async def work(report):
        turns.append(report.text("So far"))
        await report.approve(Approval(kind="command", title="ls", command="ls"))
        report.step("one", title="ls", status="done")
        return "Done."

    def is_over():
        for question in host.questions.open():
            host.questions.settle(question.id, {"decision": "worker"})
        return not host.runtime.busy

    for first in itertools.count(1):
        chat, name, accepted = desk.chat(str(first)), f"w{first}", 0
        turns.clear()
        Failing.count, Failing.doomed = 0, range(first, first + in_a_row)
        with suppress(Refused):
            accepted += bool(await puppet(work, chat, name=name, access="edit"))
            accepted += bool(await desk.send(name, "work", chat, effort="high"))
        await eventually(is_over)
        statements, Failing.doomed = Failing.count, ()
        check_runs(host, chat, host.store.workers.named(chat.project, name), accepted, len(turns))
        if statements < first:
            break
    assert first > 50


def check_runs(host, chat, worker, accepted, turns):
    runs = host.store.runs.of(worker.id) if worker else []
    assert len(runs) == accepted
    assert not worker or (worker.selection.effort == "high") == (accepted == 2)
    assert turns == sum(not run.retryable for run in runs)
    assert [notice.job for notice in host.inbox.take(chat.conversation)] == [r.job for r in runs]
    for run in runs:
        kinds = [event.kind for event in host.store.events.of_run(worker.id, run.run)]
        assert (kinds.count("prompt"), kinds.count("end")) == (1, 1)
        assert kinds.count("text") == (not run.retryable)
        assert run.state == "completed" or "store" in run.message, run.message


async def test_a_locked_store_still_reports_and_announces_once(desk, eventually):
    await desk.start("hello", desk.chat(), access="read")
    await desk.result("fake-1")
    with locked_database(desk.box):
        assert "echo: hello" in (await desk.tool("status", desk.chat(), worker="fake-1")).text
        assert desk.host.inbox.take("test:one") == []
        with pytest.raises(Refused, match="close the program that has the database open"):
            await desk.send("fake-1", "again")
    await eventually(lambda: not desk.host.store.notices.pending("test:one"))


async def test_stop_ends_the_processes_though_the_end_cannot_be_stored(desk, monkeypatch):
    monkeypatch.setattr("cliworker.runtime.api._STORE_PATIENCE_SECONDS", 0.5)
    await desk.start(script(write_pid(desk.box.tmp / "pid"), stall()), access="read")
    pid = int(await desk.file(desk.box.tmp / "pid"))
    with locked_database(desk.box):
        result = (await desk.call("runs.stop", worker="fake-1"))["result"]
        assert not is_alive(pid)
    assert result["state"] == "stopping"
    assert "database is locked" in result["message"]
    assert verdict(await desk.result("fake-1")) == ("stopped", None)


@pytest.mark.skipif(sys.platform != "linux", reason="It sets another process's limits.")
def test_a_run_that_ends_on_a_full_disk_is_stored_whole_once_there_is_room(box):
    gate, pid = box.tmp / "gate", box.tmp / "pid"
    prompt = script(write_pid(pid), wait_for_file(gate), say("Done."))
    box.json("run", "fake", prompt, "--detach", "--access=read")
    pid_in(pid)
    with no_file_may_grow(service(box)):
        gate.touch()
        wait_until(lambda: "not stored yet" in (box.json("status", "fake-1")["message"] or ""))
        assert "Free some disk space" in box.json("followup", "fake-1", "again")["error"]
    result = box.json("status", "fake-1", "--wait")
    assert (result["state"], result["run"], result["reply"]) == ("completed", 1, "Done.")


async def test_a_person_is_called_even_if_the_notice_has_to_wait(desk, puppet, eventually):
    begun, go = anyio.Event(), anyio.Event()

    async def ask(report):
        begun.set()
        await go.wait()
        await report.approve(Approval(kind="command", title="ls", command="ls"))

    await puppet(ask, desk.chat(), access="edit")
    await begun.wait()
    with locked_database(desk.box):
        go.set()
        await eventually(desk.host.questions.open)
    [notice] = await eventually(lambda: desk.host.inbox.take("test:one"))
    assert notice.kind == "waiting"

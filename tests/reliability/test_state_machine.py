"""Any order of starts, follow-ups, approvals, ends, stops and restarts keeps the rules."""

import tempfile
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

import anyio
import pytest
import tomlkit
from anyio.from_thread import start_blocking_portal
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from tests.reliability.puppet import CONFIG, install_puppet, measure_nothing

from cliworker import Caller, open_host
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Approval

SLOTS = 2
FOLDERS = [".", "a", "a/inner", "b"]
ENDINGS = {
    "reply": ("Done.", "completed"),
    "crash": (CliFailure("crashed", "It crashed."), "failed"),
    "log out": (CliFailure("needs-login", "Logged out."), "blocked"),
    "adapter fault": (KeyError("result"), "failed"),
}
anyone = st.integers(0, 20)


class Task:
    """What the model knows of one run."""

    def __init__(self, result, folder, writes):
        self.worker, self.number = result["worker"], result["run"]
        self.folder, self.writes = folder, writes
        self.turns = self.notices = 0
        self.in_turn = self.asks = False
        self.expected = self.result = None
        self.orders, self.next_order = anyio.create_memory_object_stream(1)

    def clashes_with(self, other):
        mine, theirs = self.folder, other.folder
        nested = mine.is_relative_to(theirs) or theirs.is_relative_to(mine)
        return self.worker == other.worker or (self.writes and other.writes and nested)


class Runtime(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.root = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory())).resolve()
        for folder in (".git", *FOLDERS):
            (self.root / folder).mkdir(exist_ok=True)
        (self.root / "config.toml").write_text(tomlkit.dumps({"max_running": SLOTS, **CONFIG}))
        self.portal = self.cleanup.enter_context(start_blocking_portal())
        self.hosting = self.cleanup.enter_context(ExitStack())
        self.caller = Caller(directory=self.root, harness="test", chat="one", can_ask=True)
        self.tasks, self.breaches = [], []
        self.open()

    def open(self):
        self.host = self.hosting.enter_context(
            self.portal.wrap_async_context_manager(open_host(self.root))
        )
        install_puppet(self.host, self.play)
        measure_nothing(self.host)

    def teardown(self):
        with self.cleanup:
            self.restart()
            self.settles_as_the_model_says()
            while self.take_notices():
                pass
            assert [task.notices for task in self.tasks] == [1] * len(self.tasks)
        for task in self.tasks:
            task.orders.close()
            task.next_order.close()

    async def play(self, prompt, launch):
        task = self.tasks[int(prompt)]
        earlier = self.tasks[: int(prompt)]
        if any(map(task.clashes_with, self.playing())):
            self.breaches.append(f"{prompt} overlaps")
        if any(each.worker == task.worker and not each.expected for each in earlier):
            self.breaches.append(f"{prompt} is out of order")
        task.turns, task.in_turn = task.turns + 1, True
        try:
            while (order := await self.obey(task)) == "ask":
                await launch.report.approve(Approval(kind="command", title="ls", command="ls"))
                task.asks = False
        finally:
            task.in_turn = task.asks = False
        if isinstance(order, Exception):
            raise order
        return order

    async def obey(self, task):
        if sum(not each.expected for each in self.working()) > SLOTS:
            self.breaches.append("too many at once")
        return await task.next_order.receive()

    def playing(self):
        return [task for task in self.tasks if task.in_turn]

    def working(self):
        return [task for task in self.playing() if not task.asks]

    def call(self, method, **arguments):
        return self.portal.call(self.host.call, self.caller, method, arguments)

    def send(self, method, folder, writes, **arguments):
        async def accept():
            sent = await self.host.call(self.caller, method, {"prompt": prompt, **arguments})
            self.tasks.append(Task(sent.get("result", sent), folder, writes))

        prompt = str(len(self.tasks))
        self.portal.call(accept)

    def expect(self, state, worker=None):
        for task in self.tasks:
            if worker in (None, task.worker):
                task.expected = task.expected or state

    @rule(folder=st.sampled_from(FOLDERS), access=st.sampled_from(["edit", "edit", "read"]))
    def start(self, folder, access):
        arguments = {"cli": "puppet", "dir": folder, "access": access}
        self.send("runs.start", self.root / folder, access == "edit", **arguments)

    @precondition(lambda self: self.tasks)
    @rule(which=anyone)
    def follow_up(self, which):
        task = pick(self.tasks, which)
        self.send("runs.followup", task.folder, task.writes, worker=task.worker)

    @precondition(working)
    @rule(which=anyone, how=st.sampled_from(list(ENDINGS)))
    def end(self, which, how):
        task = pick(self.working(), which)
        order, task.expected = ENDINGS[how]
        self.portal.call(task.orders.send, order)

    @precondition(lambda self: any(task.writes for task in self.working()))
    @rule(which=anyone)
    def ask(self, which):
        task = pick([task for task in self.working() if task.writes], which)
        task.asks = True
        self.portal.call(task.orders.send, "ask")

    @precondition(lambda self: self.host.questions.open())
    @rule(which=anyone, decision=st.sampled_from(["once", "deny"]))
    def answer(self, which, decision):
        answer = {"id": pick(self.call("questions.list"), which)["id"]}
        answer["answer"] = {"decision": decision}
        accepted = [self.call("questions.answer", **answer)["accepted"] for _ in range(2)]
        assert accepted == [True, False]

    @precondition(lambda self: self.tasks)
    @rule(which=anyone)
    def stop(self, which):
        worker = pick(self.tasks, which).worker
        self.expect("stopped", worker)
        self.portal.call(self.hurry, worker)
        assert worker not in [task.worker for task in self.playing()]

    async def hurry(self, worker):
        """Stop it, and end its turn as a CLI does on being cancelled: as if all were well."""
        async with anyio.create_task_group() as both:
            both.start_soon(self.host.call, self.caller, "runs.stop", {"worker": worker})
            await anyio.lowlevel.checkpoint()
            for task in self.playing():
                if task.worker == worker:
                    task.orders.send_nowait("Done.")

    @precondition(lambda self: len(self.tasks) > 4)
    @rule()
    def restart(self):
        self.expect("interrupted")
        self.hosting.close()
        self.open()

    @rule()
    def hear(self):
        self.take_notices()

    def take_notices(self):
        notices = self.portal.call(self.host.inbox.take, self.caller.conversation)
        for notice in notices:
            [task] = (each for each in self.tasks if each.result.job == notice.job)
            assert (notice.kind == "ended") == bool(task.expected)
            task.notices += notice.kind == "ended"
        return notices

    @invariant()
    def settles_as_the_model_says(self):
        self.portal.call(self.settle)
        assert self.breaches == []
        assert not any(a.clashes_with(b) for a, b in combinations(self.playing(), 2))
        assert all(task.turns <= 1 and task.notices <= 1 for task in self.tasks)

    async def settle(self):
        with anyio.move_on_after(30):
            while self.unsettled():
                await anyio.sleep(0.001)
        assert self.unsettled() == []

    def unsettled(self):
        for task in self.tasks:
            id = self.host.store.workers.named(self.root, task.worker).id
            before, task.result = task.result, self.host.runtime.run(id, task.number)
            assert not (before and before.ended_at) or before == task.result
        return [(t.worker, t.result.state) for t in self.tasks if not self.is_settled(t)]

    def is_settled(self, task):
        state, run = task.result.state, task.result
        is_full = len(self.working()) == SLOTS
        if task.expected:
            events = self.host.store.events.of_run(run.worker_id, run.run)
            kinds = [event.kind for event in events if event.kind in ("prompt", "end")]
            return state == task.expected and kinds == ["prompt", "end"] and not task.in_turn
        if task.asks:
            is_open = any(each.worker == run.worker_id for each in self.host.questions.open())
            return state == "waiting" and (is_open or is_full)
        if task.in_turn:
            return state == "running"
        return state == "queued" and (is_full or task in self.held_up())

    def held_up(self):
        """Whoever clashes with a run that is under way, or with one that is itself held up."""
        found = self.playing()
        queued = [task for task in self.tasks if not (task.expected or task.in_turn)]
        for blocker in found:
            found += (task for task in queued if task not in found and task.clashes_with(blocker))
        return found


def pick(items, number):
    return items[number % len(items)]


@pytest.mark.parametrize("examples", [10, pytest.param(150, marks=pytest.mark.matrix)])
def test_the_runtime_follows_its_model(examples, monkeypatch):
    monkeypatch.setattr("cliworker.runtime.active._CANCEL_GRACE_SECONDS", 0.01)
    # No shrinking: each try at a run that never settles would take the whole deadline.
    run_state_machine_as_test(
        Runtime, settings=settings(max_examples=examples, phases=["generate"])
    )

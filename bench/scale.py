"""Every command and tool, small beside large: nothing should grow faster than its job."""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from bench.stage import ROOT, Mcp, Stage, stage
from bench.timing import Sample, alternate, heading, row

from cliworker.home import Home
from cliworker.model.event import Event
from cliworker.store.api import Store
from cliworker.testing.agent import chunks, say, script, write

Works = dict[str, Callable[[], object]]


def measure() -> None:
    _side_by_side("stored workers", (10, 10_000), _workers)
    _side_by_side("events", (100, 500_000), _events, rounds=3)
    _side_by_side("project files", (100, 100_000), _files, rounds=3)
    _side_by_side("adapters", (2, 16), _adapters)
    _side_by_side("workers streaming 2,000 chunks each", (1, 64), _streams, rounds=3)
    _side_by_side("bytes of message", (100, 1_000_000), _routing)
    _idle()


def _side_by_side(
    what: str,
    sizes: tuple[int, int],
    works: Callable[[Stage, int], Iterable[Works]],
    rounds: int = 7,
) -> None:
    columns: list[dict[str, Sample]] = []
    for size in sizes:
        with stage(size if works is _files else 100) as box:
            columns.append({})
            for group in works(box, size):
                columns[-1] |= dict(
                    zip(group, alternate(*group.values(), rounds=rounds), strict=True)
                )
    heading("ms", *(f"{size:,} {what}" for size in sizes))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def _commands(box: Stage, *lines: str) -> Works:
    return {f"`{line}`": lambda line=line: box.ok("cliworker", *line.split()) for line in lines}


def _store(box: Stage) -> closing[Store]:
    box.ok("cliworker", "service", "stop")
    return closing(Store(box.cliworker_home / "state" / "cliworker.db"))


def _workers(box: Stage, count: int) -> Iterable[Works]:
    box.ok("cliworker", "run", "fake", script(write("new.txt", "x"), say("Done.")))
    with _store(box) as store, store.transaction():
        worker, run = store.workers.get(1), store.runs.get(1, 1)
        for number in range(count - 1):
            twin = store.workers.add(worker.model_copy(update={"name": f"old-{number}"}))
            store.runs.save(run.model_copy(update={"worker_id": twin.id}))
    yield _commands(
        box,
        *("run fake hello", "followup fake-1 hello", "status fake-1", "status --json", "status"),
        *("log fake-1", "diff fake-1 --run 1", "stop fake-2", "rename old-1 old-1"),
        *("remove old-2", "restore old-2", "route hello", "role list", "lane list"),
        *("models fake", "config", "doctor fake", "service status"),
    )
    with closing(Mcp(box)) as mcp:
        yield {
            "tool `start`, waiting": lambda: mcp.tool("start", cli="fake", prompt="hello", wait=60),
            "tool `followup`, waiting": lambda: mcp.tool(
                "followup", worker="fake-1", prompt="hello", wait=60
            ),
            "tool `status`, one": lambda: mcp.tool("status", worker="fake-1"),
            "tool `status`, all": lambda: mcp.tool("status"),
            "tool `stop`": lambda: mcp.tool("stop", worker="fake-2"),
            "tool `changes`": lambda: mcp.tool("changes", worker="fake-1", action="diff", run=1),
            "tool `config`": lambda: mcp.tool("config", action="clis"),
        }


def _events(box: Stage, count: int) -> Iterable[Works]:
    box.ok("cliworker", "run", "fake", "hello")
    with _store(box) as store:
        store.events.append(
            1, (Event(seq=0, run=1, at=0, kind="text", text=f"Line {n}.\n") for n in range(count))
        )
    yield _commands(
        box, "status fake-1", "followup fake-1 hello", "log fake-1", "log fake-1 --json"
    )


def _files(box: Stage, count: int) -> Iterable[Works]:
    def edit() -> str:
        change = write("package0/module0.py", f"VALUE = {time.time_ns()}\n")
        return box.ok("cliworker", "followup", "fake-1", script(change, say("Done.")))

    box.ok("cliworker", "run", "fake", "hello")
    yield {
        "`git status`, for scale": lambda: box.git("status", "--short"),
        **_commands(box, "followup fake-1 hello"),
        "`followup` that edits a file": edit,
        **_commands(box, "diff fake-1", "undo fake-1", "redo fake-1"),
    }


def _adapters(box: Stage, count: int) -> Iterable[Works]:
    others = sorted(set(os.listdir(ROOT / "adapters")) - {"codex", "claude"})
    box.configure({"cli": {name: {"enabled": False} for name in others[count - 2 :]}})
    yield _commands(box, "run fake hello", "route hello", "doctor")
    yield {
        "`status`, cold": lambda: box.ok("cliworker", "status"),
        **_commands(box, "service stop"),
    }


def _streams(box: Stage, count: int) -> Iterable[Works]:
    box.configure({"max_running": 64, "max_warm": 64})
    client = Home.at(str(box.cliworker_home)).client()
    caller = {"directory": str(box.project), "environment": box.env}
    box.ok("cliworker", "status")

    def ask(kind: str, name: str, **arguments: object) -> dict:
        return client.request(kind, {"caller": caller, "name": name, "arguments": arguments})

    def converse(worker: str) -> None:
        run = ask("call", "runs.followup", worker=worker, prompt=script(chunks(2000)))["result"][
            "run"
        ]
        ask("stream", "events.watch", worker=worker, run=run)

    start = {"cli": "fake", "prompt": "hello", "access": "read"}
    workers = [ask("call", "runs.start", **start)["worker"] for _ in range(count)]
    with ThreadPoolExecutor(count) as clients:
        yield {"All stored, and followed live": lambda: list(clients.map(converse, workers))}


def _routing(box: Stage, size: int) -> Iterable[Works]:
    log = "2027-01-02 12:00:01 INFO request served in 12 ms by the worker pool. "
    message = (log * (size // len(log) + 1))[: size - 32] + "\nAsk Codex to find the cause."
    yield {"`route`": lambda: box.ok("cliworker", "route", "-", input=message)}


def _idle(seconds: int = 10) -> None:
    with stage() as box:
        box.ok("cliworker", "run", "fake", "hello")
        service = box.service()
        time.sleep(7)  # Past the tidying that follows a start.
        before = service.cpu_times()
        time.sleep(seconds)
        used = sum(service.cpu_times()[:2]) - sum(before[:2])
    print(f"\nAn idle service with a warm worker used {used * 1000:.0f} ms of CPU in {seconds} s.")

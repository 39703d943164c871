"""What is left when it is all over."""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass

from tests.reliability.chaos.world import PATIENCE, Seen
from tests.reliability.processes import processes_of
from tests.reliability.trouble import database

from cliworker.store.api import Store
from cliworker.testing import agent
from cliworker.testing.sandbox import wait_until

_LASTING = re.compile(r"cliworker\.db(-wal|-shm)?|service\.(lock|log)|workspaces|workers")


@dataclass
class Evidence:
    seen: Seen
    runs: dict
    """By worker's name and number."""
    events: dict
    """Each worker's."""
    sent: Counter
    """How often a CLI was given each task."""
    writers: dict
    """For each project, the tasks in the order in which they wrote."""
    leftovers: list
    errors: list


def task_of(prompt):
    return int(re.search(r"# task (\d+)\.", prompt)[1])


def gather(world):
    box = world.box
    leftovers = _leftovers(world)
    with closing(Store(database(box))) as store:
        workers = store.workers.latest()
        runs = {(run.worker, run.run): run for each in workers for run in store.runs.of(each.id)}
        events = {each.name: _events(store, each.id) for each in workers}
    prompts = [*agent.prompts(box.home), *_lines(box.home / "prompts")]
    sent = Counter(task_of(prompt) for prompt in prompts if prompt)
    writers = {each.name: _lines(world.writers_log(each)) for each in world.projects}
    leftovers += _locked_projects(world)
    return Evidence(world.seen, runs, events, sent, writers, leftovers, _errors(world))


def _leftovers(world):
    """The service is not told to stop: it has to go by itself."""
    with suppress(TimeoutError):
        wait_until(lambda: not processes_of(world.box), PATIENCE)
    files = [file.name for file in world.state.iterdir() if not _LASTING.fullmatch(file.name)]
    return [*map(str, processes_of(world.box)), *files]


def _locked_projects(world):
    arguments = ["run", "shot", "date +%N | tee last", "--access", "edit"]
    last = (world.box.json(*arguments, cwd=project) for project in world.projects)
    return [f"no new writer works: {result}" for result in last if not result.get("changes")]


def _errors(world):
    with closing(sqlite3.connect(database(world.box))) as connection:
        damage = {found for [found] in connection.execute("PRAGMA integrity_check")} - {"ok"}
    logged = [line for line in _lines(world.state / "service.log") if '"level": "error"' in line]
    return [*damage, *logged, *world.seen.tracebacks]


def _events(store, worker):
    events = []
    while page := store.events.after(worker, events[-1]["seq"] if events else 0):
        events += (json.loads(event.model_dump_json()) for event in page)
    return events


def _lines(file):
    return file.read_text().splitlines() if file.exists() else []

"""What the clients and the faults share."""

import itertools
import sys
from collections import Counter
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from threading import Event

from tests.reliability.processes import client
from tests.reliability.trouble import small_disk

from cliworker.store.api import Store
from cliworker.testing import agent
from cliworker.testing.sandbox import Sandbox, wait_until

PATIENCE = 120
# It logs its prompt as the scripted agent does, and runs it as a shell script.
_ONE_SHOT = 'prompt=$(cat); echo "$prompt" | head -n 1 >> "$HOME/prompts"; eval "$prompt"'


@dataclass
class Seen:
    """What the clients were told. A task is known by its number, and a run by worker and number."""

    accepted: dict = field(default_factory=dict)
    refused: set = field(default_factory=set)
    results: dict = field(default_factory=dict)
    detached: set = field(default_factory=set)
    events: dict = field(default_factory=dict)
    notices: list = field(default_factory=list)
    """Each has `again`: it had been acknowledged before, at a time when the store was sound."""
    tracebacks: list = field(default_factory=list)
    faults: Counter = field(default_factory=Counter)


class World:
    def __init__(self, box, runs, has_own_disk):
        self.box, self.runs, self.has_own_disk = box, runs, has_own_disk
        self.state = box.cliworker_home / "state"
        self.client = client(box)
        self.projects = [box.root / f"project {number}" for number in range(3)]
        self.seen = Seen()
        self.numbers = itertools.count(1)
        self.workers = []
        self.commands, self.watches = set(), set()
        self.store_epoch = 0
        """Odd while the store cannot be written."""
        self.has_had_every_fault = False
        self.calm, self.over = Event(), Event()

    def has_had_enough(self):
        return len(self.seen.accepted) >= self.runs and self.has_had_every_fault

    def make_project(self, project):
        (project / "inner").mkdir(parents=True, exist_ok=True)
        self.box.run("git", "init", "--quiet", cwd=project)

    def writers_log(self, project):
        return self.box.tmp / f"{project.name}.log"

    def request(self, project, name, **arguments):
        return {"caller": {"directory": str(project)}, "name": name, "arguments": arguments}

    def wait_for_quiet(self):
        """Until every run has ended and every notice is taken. If not, the checks say what."""

        def is_quiet():
            self.box.cliworker("lane", "list")  # Starts a service, and delivers no notice.
            with closing(Store(self.state / "cliworker.db")) as store:
                pending = (store.notices.pending(f"project:{each}") for each in self.projects)
                return not store.runs.unended() and not any(pending)

        with suppress(TimeoutError):
            wait_until(is_quiet, PATIENCE)

    def dismiss(self):
        self.calm.set()
        self.over.set()
        for watch in list(self.watches):
            watch.close()


@contextmanager
def make_world(root, runs):
    box = Sandbox(root)
    (state := box.cliworker_home / "state").mkdir(mode=0o700)
    with small_disk(state, 64 + runs // 10) as has_own_disk, box:
        access = {"read": [], "edit": []}
        clis = {
            "acp": {"protocol": "acp", "command": agent.command()},
            "shot": {"protocol": "text", "command": ["/bin/sh", "-c", _ONE_SHOT]},
        }
        box.configure({"cli": {name: {**cli, "access": access} for name, cli in clis.items()}})
        box.configure({"ask": False, "idle_timeout": 1, "warm_timeout": 3, "stall_timeout": 20})
        world = World(box, runs, has_own_disk)
        for project in world.projects:
            world.make_project(project)
        yield world


def command(*arguments):
    return [sys.executable, "-m", "cliworker", *arguments, "--json"]

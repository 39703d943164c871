"""What goes wrong. Each fault returns whether it found something to strike."""

import random
import shutil
import time
from contextlib import contextmanager, suppress

import psutil
from tests.reliability import trouble
from tests.reliability.processes import service

from cliworker.service.client import ServiceError

_KINDS = ("client", "service", "keeper", "cli")


def break_things(world, dice):
    """Round after round of every fault. Two may overlap: a kill can come during a longer one."""
    while True:
        faults = [*KILLS.items(), *SPELLS.items(), ("stop a worker", _stop_a_worker)]
        for name, fault in dice.sample(faults, len(faults)):
            if world.calm.wait(dice.uniform(0, 0.4)):
                return
            _strike(world, dice, name, fault)
        world.has_had_every_fault = len(world.seen.faults) == len(faults)


def _strike(world, dice, name, fault):
    """A victim may not be there at once. The dice of the caller roll once, however that goes."""
    own_dice = random.Random(dice.random())
    for _ in range(50):
        with suppress(psutil.NoSuchProcess):
            if fault(world, own_dice):
                world.seen.faults[name] += 1
                return
        time.sleep(0.02)


def _victim(world, dice, kind):
    if kind == "client":
        found = [psutil.Process(client.pid) for client in list(world.commands)]
    else:
        found = list(filter(None, [service(world.box)]))
        for _ in range(_KINDS.index(kind) - 1):
            children = (child for parent in found for child in parent.children())
            found = [child for child in children if child.name() != "git"]
    return dice.choice(found) if found else None


def _kill(kind):
    def fault(world, dice):
        if victim := _victim(world, dice, kind):
            victim.kill()
        return victim

    return fault


def _spell(trouble_for):
    """A fault that lasts a while. `trouble_for` gives its context, or None."""

    def fault(world, dice):
        if context := trouble_for(world, dice):
            with context:
                time.sleep(dice.uniform(0.1, 0.8))
                if dice.random() < 0.25:
                    _strike(world, dice, *dice.choice(list(KILLS.items())))
        return context

    return fault


def _suspension(world, dice):
    @contextmanager
    def suspended(process):
        process.suspend()
        try:
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                process.resume()

    victim = _victim(world, dice, dice.choice(_KINDS))
    return victim and suspended(victim)


@contextmanager
def _store_trouble(world, context):
    world.store_epoch += 1
    try:
        with context:
            yield
        time.sleep(0.5)  # What the service put off is written by now.
    finally:
        world.store_epoch += 1


def _full_disk(world, dice):
    if world.has_own_disk:
        return _store_trouble(world, trouble.full_disk(world.state))
    return _size_limit(world, dice)


def _size_limit(world, dice):
    process = service(world.box)
    return process and _store_trouble(world, trouble.no_file_may_grow(process))


def _lock(world, dice):
    return world.workers and _store_trouble(world, trouble.locked_database(world.box))


@contextmanager
def _deleted_project(world, dice):
    shutil.rmtree(project := dice.choice(world.projects), ignore_errors=True)
    try:
        yield
    finally:
        world.make_project(project)


@contextmanager
def _rewritten_config(world, dice):
    file = world.box.cliworker_home / "config.toml"
    good = file.read_bytes()
    file.write_bytes(dice.choice([good[: len(good) // 2], good.decode().encode("utf-16"), b""]))
    try:
        yield
    finally:
        file.write_bytes(good)
        world.box.configure({"max_running": dice.randint(2, 6)})


def _stop_a_worker(world, dice):
    for project, name, *_ in world.workers[-1:]:
        with suppress(ServiceError):
            return world.client.request("call", world.request(project, "runs.stop", worker=name))
    return None


KILLS = {f"kill a {kind}": _kill(kind) for kind in _KINDS}
SPELLS = {
    "suspend a process": _spell(_suspension),
    "full disk": _spell(_full_disk),
    "file size limit": _spell(_size_limit),
    "locked database": _spell(_lock),
    "deleted project": _spell(_deleted_project),
    "rewritten config": _spell(_rewritten_config),
}

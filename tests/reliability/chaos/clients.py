"""The users: commands that send runs and read events, and bridges that take notices."""

import json
import shlex
import subprocess
from contextlib import suppress

from tests.reliability.chaos.world import PATIENCE, command

from cliworker.service.client import ServiceError
from cliworker.testing.agent import chunks, say, script, shell

_AHEAD = 12


def send_runs(world, dice):
    while not (world.has_had_enough() or world.calm.is_set()):
        if _is_swamped(world):
            world.calm.wait(0.3)
            continue
        _send_one(world, dice)
        if world.workers:
            _read_events(world, *dice.choice(world.workers[-10:])[:2])


def listen(world, project):
    settled = set()
    while not world.over.wait(0.2):
        request = world.request(project, "inbox.watch")
        with suppress(ServiceError), world.client.open("stream", request) as watch:
            world.watches.add(watch)
            for notice in () if world.over.is_set() else watch.items():
                world.seen.notices.append({**notice, "again": notice["id"] in settled})
                epoch = world.store_epoch
                taken = world.request(project, "inbox.acknowledge", id=notice["id"])
                world.client.request("call", taken)
                if epoch == world.store_epoch and epoch % 2 == 0:
                    settled.add(notice["id"])


def _is_swamped(world):
    """A long queue would only be ended wholesale by the next kill."""
    try:
        return world.client.request("status", {})["active"] > _AHEAD
    except ServiceError:
        return True


def _send_one(world, dice):
    number, seen = next(world.numbers), world.seen
    if world.workers and dice.random() < 0.5:
        project, name, cli, access = dice.choice(world.workers[-10:])
        opening = ["followup", name, *["--new-session"] * (cli == "shot")]
    else:
        project, name = dice.choice(world.projects), f"w{number}"
        cli, access = dice.choice(["acp", "acp", "shot"]), dice.choice(["edit", "edit", "read"])
        opening = ["run", cli, "--name", name, "--access", access]
    detach = ["--detach"] * (dice.random() < 0.6)
    log = world.writers_log(project) if access == "edit" else "/dev/null"
    arguments = [*opening, _prompt(dice, number, cli, log), *detach]
    code, result = _execute(world, arguments, dice.choice([project, project / "inner"]))
    if code == 2:
        seen.refused.add(number)
    elif "run" in result:
        seen.accepted[number] = name, result["run"]
        if detach:
            seen.detached.add(number)
        else:
            seen.results[number] = result
        if opening[0] == "run":
            world.workers.append((project, name, cli, access))


def _prompt(dice, number, cli, log):
    """A writer notes its number in its project's log for as long as anything of it lives."""
    note = f"echo {number} >> {shlex.quote(str(log))}"
    work = f"{note}; echo {number} > work; sleep {dice.choice([0, 0.05, 0.3])}; {note}"
    if dice.random() < 0.3:
        work += f"; setsid sh -c {shlex.quote(f'while {note}; do sleep 0.05; done')} &"
    if cli == "shot":
        return f"# task {number}.\n{work}\necho done {number}."
    stream = chunks(dice.choice([0, 20]), pause=0.01)
    return f"# task {number}.\n{script(stream, shell(work), say(f'done {number}.'))}"


def _execute(world, arguments, directory):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    try:
        client = subprocess.Popen(command(*arguments), cwd=directory, env=world.box.env, **pipes)
    except FileNotFoundError:  # The project is deleted just now.
        return None, {}
    world.commands.add(client)
    try:
        output, errors = client.communicate(timeout=PATIENCE)
    finally:
        world.commands.discard(client)
        client.kill()
    if b"Traceback" in errors:
        world.seen.tracebacks.append(errors.decode())
    return client.returncode, json.loads(output) if output.endswith(b"\n") else {}


def _read_events(world, project, name):
    request = world.request(project, "events.watch", worker=name, until="now")
    with suppress(ServiceError), world.client.open("stream", request) as watch:
        for event in (event for batch in watch.items() for event in batch["events"]):
            world.seen.events.setdefault((name, event["seq"]), event)

"""A CLI, a scripted model and the real commands, ready for a test to drive."""

import itertools
import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

import psutil

from cliworker.adapter import Adapter
from cliworker.config.file import ConfigFile
from cliworker.model.worker import Worker
from cliworker.plugins import Plugins
from cliworker.runtime.clis import Clis
from cliworker.store.api import Store
from cliworker.testing.conformance._person import Person
from cliworker.testing.conformance._subject import Subject
from cliworker.testing.model import Request, ScriptedModel, Step
from cliworker.testing.sandbox import Sandbox, wait_until

Json = dict[str, Any]


class Rig:
    """Commands run as from a script, with nobody to ask. `person` acts as from a terminal."""

    def __init__(self, subject: Subject, box: Sandbox, model: ScriptedModel) -> None:
        self.subject = subject
        self.name = subject.name
        self.box = box
        self.model = model
        self.person = Person(box)
        self.adapter = _adapter(box, subject.name)
        self.capabilities = self.adapter.capabilities
        self.widest = next(it for it in ("full", "edit", "read") if it in self.capabilities.access)
        self.outside = box.root / "outside"
        self.outside.mkdir()
        self.user_config_at_start = self.read_user_config()
        self._numbers = itertools.count(1)
        self._shared: dict[str, str] = {}
        self._unfinished: set[str] = set()

    def script(self, *steps: Step) -> str:
        """A new prompt, which the model answers with these steps."""
        prompt = f"Do task number {self.unique()} now."
        self.model.on(prompt, *steps)
        return prompt

    def unique(self) -> int:
        return next(self._numbers)

    def request(self, prompt: str) -> Request:
        """Wait for the first request that carries the prompt."""
        return self.model.wait_for(prompt)

    def run(self, prompt: str, *options: str | Path, access: str = "", **process: Any) -> Json:
        """Start a worker, at the widest level unless `access` is given."""
        options = ("--access", access or self.widest, *options)
        return self._noted(self.box.json("run", self.name, *options, "--", prompt, **process))

    def followup(self, worker: str, prompt: str, *options: str | Path, **process: Any) -> Json:
        return self._noted(self.box.json("followup", worker, *options, "--", prompt, **process))

    def shared(self, prompt: str, *options: str | Path, access: str = "") -> Json:
        """Like `run`, but on a worker that tests share, which spares starting the CLI."""
        access = access or self.widest
        if (worker := self._shared.get(access)) and self.capabilities.resume:
            return self.followup(worker, prompt, *options)
        result = self.run(prompt, *options, access=access)
        self._shared[access] = result["worker"]
        return result

    def shared_worker(self, access: str) -> str:
        return self._shared.get(access) or self.shared(self.script(), access=access)["worker"]

    def retire(self, worker: str) -> None:
        """Stop sharing it."""
        self._shared = {access: name for access, name in self._shared.items() if name != worker}

    def wait(self, worker: str) -> Json:
        return self._noted(self.box.json("status", worker, "--wait"))

    def events(self, worker: str, **process: Any) -> list[Json]:
        lines = self.succeed("log", worker, "--json", **process).split("\n")
        return [json.loads(line) for line in lines if line]

    def steps(self, result: Json, **process: Any) -> list[Json]:
        """The run's steps, as they ended."""
        events = (
            it for it in self.events(result["worker"], **process) if it["run"] == result["run"]
        )
        return list({it["step"]["id"]: it["step"] for it in events if it.get("step")}.values())

    def wait_for_text(self, worker: str, text: str) -> None:
        def said() -> str:
            return "".join(it["text"] for it in self.events(worker) if it["kind"] == "text")

        wait_until(lambda: text in said())

    def succeed(self, *arguments: str | Path, **process: Any) -> str:
        """The output of a command that must exit with 0."""
        done = self.box.cliworker(*arguments, **process)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def new_project(self) -> Path:
        project = self.box.root / f"project-{self.unique()}"
        self.box.git("init", "--quiet", project)
        return project

    def path_without(self, *programs: str) -> dict[str, str]:
        """Variables for a run on a POSIX machine that lacks these programs."""
        folder = self.box.root / f"bin-{self.unique()}"
        folder.mkdir()
        for program in Path("/usr/bin").iterdir():
            if not program.name.startswith(programs):
                (folder / program.name).symlink_to(program)
        return {"PATH": os.pathsep.join(map(str, [*self.subject.path, folder]))}

    def cli_processes(self) -> set[int]:
        """The ids of the processes that work in the project."""
        found = psutil.process_iter(["cwd"])
        return {it.pid for it in found if it.info["cwd"] == str(self.box.project)}

    def configure_project(self, project: Path | None = None, **keys: object) -> None:
        self.box.configure({"project": {str(project or self.box.project): keys}})

    def read_user_config(self) -> list[bytes | None]:
        return [file.read_bytes() if file.exists() else None for file in self.subject.user_config]

    def listening(self) -> list[Any]:
        """The addresses at which the service's CLIs accept connections."""
        clis = psutil.Process(self.box.json("service", "status")["pid"]).children(recursive=True)
        return [it.laddr for cli in clis for it in cli.net_connections() if it.status == "LISTEN"]

    def stop_service(self) -> None:
        self.succeed("service", "stop", "--force")

    def stop_unfinished(self) -> None:
        """A failed test must not leave the next one waiting for its turn to write."""
        for worker in self._unfinished | self.person.started:
            self.box.cliworker("stop", worker)
        self._unfinished, self.person.started = set(), set()

    def lose_session(self, name: str) -> None:
        """Give the worker a well-formed session id that the CLI has never seen."""
        with self._stored(name) as (store, worker):
            if id := worker.session.id:
                at = max(at for at, letter in enumerate(id) if letter.isdigit())
                other = f"{id[:at]}{(int(id[at]) + 5) % 10}{id[at + 1 :]}"
                store.workers.update(
                    worker.id, session=worker.session.model_copy(update={"id": other})
                )

    def disown(self, name: str) -> None:
        """Forget the worker, so that its session is like one that the person began."""
        with self._stored(name) as (store, worker):
            store.workers.delete(worker.id)

    @contextmanager
    def _stored(self, name: str) -> Iterator[tuple[Store, Worker]]:
        self.retire(name)
        self.stop_service()
        with closing(Store(self.box.cliworker_home / "state" / "cliworker.db")) as store:
            worker = store.workers.named(self.box.project, name)
            assert worker
            yield store, worker

    def _noted(self, result: Json) -> Json:
        assert "state" in result, result
        if result["state"] in ("queued", "running", "waiting"):
            self._unfinished.add(result["worker"])
        else:
            self._unfinished.discard(result["worker"])
        return result


def ended(result: Json, state: str, reason: str | None = None) -> Json:
    """The result, which must have ended this way."""
    assert (result["state"], result["reason"]) == (state, reason), json.dumps(result, indent=1)
    return result


def refused(done: CompletedProcess[str]) -> str:
    """The message of a command that must have been refused before a run existed."""
    assert done.returncode == 2, done.stdout + done.stderr
    return done.stdout + done.stderr


def _adapter(box: Sandbox, name: str) -> Adapter:
    return Clis(ConfigFile(box.cliworker_home / "config.toml"), Plugins()).get(name).adapter

import json
import subprocess
from contextlib import ExitStack
from pathlib import Path
from queue import Queue

import pytest
from tests.bridges.parent import ROOT, open_stage

from cliworker.testing import pins

HERE = Path(__file__).parent
PINS = ROOT / "tests" / "pins.toml"


@pytest.fixture
def stage(tmp_path, example_plugin):
    with open_stage(tmp_path, example_plugin, [pins.program(PINS, "dsh").parent]) as stage:
        stage.box.env.update(
            DSH_HOME=str(stage.box.home / "dsh home"),
            DSH_TELEMETRY_DISABLED="1",
            DEEPSEEK_BASE_URL=stage.model.url,
            DEEPSEEK_API_KEY="dsh-own-key",
        )
        stage.install("dsh")
        yield stage


@pytest.fixture
def start_dsh(stage):
    """Starts dsh with no window. With `attended`, its `person` answers questions."""
    with ExitStack() as stack:

        def start(*, attended=False, patch=(), **variables):
            dsh = Dsh(stage, Person(stage) if attended else None, patch, variables)
            stack.callback(dsh.close)
            return dsh

        yield start


class Dsh:
    def __init__(self, stage, person, patch, variables):
        self.person, self.session, self._busy = person, "first", False
        patches = [person.patch] if person else []
        if patch:
            patches.append(stage.box.tmp / "patch.yml")
            patches[-1].write_text(json.dumps(patch))
        self._process = subprocess.Popen(
            [pins.python(PINS, "dsh"), HERE / "sdk_driver.py", *patches],
            env={**stage.box.env, **variables},
            cwd=stage.box.project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def say(self, text):
        self.wait_until_idle()
        print(json.dumps([self.session, text]), file=self._process.stdin, flush=True)
        self._busy = True

    def resume(self):
        self.say(None)

    def wait_until_idle(self):
        if self._busy:
            self._busy = False
            assert self._process.stdout.readline() == "done\n"

    def new_conversation(self):
        self.session += "-next"

    def close(self):
        if self.person:
            self.person.leave()
        if self._process.returncode is None:
            try:
                self._process.communicate(timeout=30)
            finally:
                self._process.kill()


class Person:
    def __init__(self, stage):
        self._cards, self._shown, self.withdrawn = Queue(), [], Queue()
        stage.model.route("/card", self._show)
        stage.model.route("/withdrawn", lambda _: self.withdrawn.put(True) or {})
        row = {"id": "person", "name": str(HERE / "person.mjs"), "config": {"url": stage.model.url}}
        self.patch = stage.box.tmp / "person.yml"
        self.patch.write_text(json.dumps([{"insert": [row]}]))

    @property
    def times_asked(self):
        return len(self._shown)

    def look(self):
        """The next card's questions, by id."""
        self._card, self._reply = self._cards.get(timeout=60)
        return self._card

    def choose(self, **said):
        """A label of the card's is selected, and anything else is typed."""
        answers = []
        for id, text in said.items():
            is_option = text in [option["label"] for option in self._card[id]["options"]]
            given = {"selected": [text]} if is_option else {"selected": [], "custom": text}
            answers.append({"id": id, **given})
        self._reply.put({"answers": answers})

    def dismiss(self):
        self._reply.put({})

    def leave(self):
        for reply in self._shown:
            reply.put({})

    def _show(self, request):
        self._shown.append(reply := Queue())
        self._cards.put(({each["id"]: each for each in request.body["questions"]}, reply))
        return reply.get()

import uuid
from contextlib import asynccontextmanager

import anyio
import pytest

from cliworker.adapter import Launch, Prompt, Reporter, Settings
from cliworker.adapter.acp.recipe import AcpOptions, AcpRecipe
from cliworker.process import tree
from cliworker.testing import agent


class Trees:
    async def start(self, argv, directory, environment):
        return await tree.start(argv, cwd=directory, env=environment, marker=uuid.uuid4().hex)

    async def end(self, started):
        return await started.end()


class Record(Reporter):
    def __init__(self):
        self.reply, self.id, self.allows, self.answer = "", None, False, None
        self.steps, self.figures, self.approvals, self.denials, self.forms = {}, {}, [], [], []

    def session(self, id):
        self.id = id

    def text(self, piece, message=None):
        self.reply += piece

    def step(self, id, **fields):
        self.steps.setdefault(id, {}).update({k: v for k, v in fields.items() if v is not None})

    def denial(self, action, step=None):
        self.denials.append(action)

    def usage(self, usage):
        self.figures |= usage.model_dump(exclude_none=True)

    async def approve(self, approval):
        self.approvals.append(approval)
        return self.allows

    async def ask(self, title, fields):
        self.forms.append(fields)
        return self.answer


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def record():
    return Record()


@pytest.fixture
def ask(tmp_path, record):
    """Call `work(adapter, launch)` with a recipe for the scripted agent."""

    async def ask(work, *, command=None, options=None, session=None, fork=False, **settings):
        adapter = AcpRecipe(AcpOptions(**(options or {})))
        async with launched(command or agent.command(), session, fork, settings) as launch:
            try:
                with anyio.fail_after(60), launch.guard():
                    return await work(adapter, launch)
            except Exception as error:
                failure = error  # Raised outside the task group, which would wrap it.
        raise failure

    @asynccontextmanager
    async def launched(command, session, fork, more):
        home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
        places = {"directory": tmp_path, "scratch": tmp_path / "scratch", "environment": home}
        settings = Settings(command=command, **places, **{"access": "full", **more})
        async with anyio.create_task_group() as tasks:
            launch = Launch(settings, Trees(), tasks, session=session, fork=fork)
            launch.report = record
            try:
                yield launch
            finally:
                await launch.close()

    return ask


@pytest.fixture
def play(ask):
    """Run one turn of these actions, or of this prompt."""

    async def play(*actions, prompt=None, **how):
        async def work(adapter, launch):
            session = await adapter.connect(launch)
            return await session.turn(prompt or Prompt(agent.script(*actions)))

        return await ask(work, **how)

    return play

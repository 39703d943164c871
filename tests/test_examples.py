import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cliworker import Caller, hookspec, open_host
from cliworker.testing import agent, plugins
from cliworker.testing.agent import ask_permission, say, script, wait_for_file
from cliworker.testing.model import Call, Say, ScriptedModel

ROOT = Path(__file__).parents[1]
HOOKS_PAGE = (ROOT / "doc" / "hooks.md").read_text("utf-8")
both_ways = pytest.mark.parametrize("embedded", [True, False], ids=["embedded", "service"])


@both_ways
@pytest.mark.anyio
async def test_the_plugin_adds_to_all_four_hooks(box, example_plugin, embedded, monkeypatch):
    monkeypatch.setattr(os, "environ", {**box.env, "PYTHONPATH": example_plugin})
    monkeypatch.setattr(sys, "path", sys.path + example_plugin.split(os.pathsep) * embedded)
    caller = Caller(directory=box.project)
    planning = caller.model_copy(update={"read_only": True})
    async with open_host(box.cliworker_home if embedded else None) as host:
        assert "notes_add" in [tool.name for tool in await host.tools(caller)]
        assert await host.pre_step(caller, "Note: tea") == ["Save this with the notes_add tool."]
        assert await host.pre_step(caller, "Tea?") == []
        assert (await host.call_tool(caller, "notes_add", {"text": "绿\n茶"})).text == "Noted."
        assert (await host.call_tool(caller, "notes_add", {"text": 1})).is_error
        assert (await host.call_tool(planning, "notes_add", {"text": "no"})).is_error
        assert await host.call(caller, "notes.list") == ["绿 茶"]
        assert "Notes" in [panel.title for panel in await host.panels(caller)]
        assert "export function mount" in await host.panel_module(caller, "notes")


@both_ways
def test_the_harness_asks_questions_and_hears_notices(box, embedded):
    gate, last_gate = box.tmp / "gate", box.tmp / "last gate"
    task = script(
        wait_for_file(gate), ask_permission(command="make"), wait_for_file(last_gate), say("Built.")
    )
    with ScriptedModel() as model:
        start = Call("cliworker_start", {"cli": "fake", "prompt": task, "role": "Be terse."})
        model.on("Use fake", start, Say("It runs."))
        model.on("waits on the person", Call("cliworker_status", {}), Say("Asked."))
        model.on("ended run 1: completed", Say("It is built."))
        home = ["--home", box.cliworker_home] * embedded
        with subprocess.Popen(
            [sys.executable, ROOT / "examples/harness/agent.py", "m1", *home],
            env={**box.env, "OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": "dummy"},
            cwd=box.project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as harness:

            def type_and_await(typed, expected):
                harness.stdin.write(typed)
                harness.stdin.flush()
                assert any(expected in line for line in harness.stdout)

            type_and_await("Use fake to build it\n", "Model")
            type_and_await("large\nmedium\nedit\n", "It runs.")
            gate.touch()
            type_and_await("", "Allow it?")
            type_and_await("once\n", "Asked.")
            last_gate.touch()
            type_and_await("", "It is built.")
    assert harness.returncode == 0
    assert "Call cliworker_start" in model.requests[0].text
    assert model.requests[-1].text.count("ended run 1") == 1


def test_the_harness_says_so_when_the_service_stops_under_it(box):
    command = [sys.executable, ROOT / "examples/harness/agent.py", "m1"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with ScriptedModel() as model:
        model.on("Hello", Say("Hi."))
        env = {**box.env, "OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": "dummy"}
        with subprocess.Popen(command, env=env, cwd=box.project, text=True, **pipes) as harness:
            print("Hello", file=harness.stdin, flush=True)
            assert harness.stdout.readline() == "Hi.\n"
            box.cliworker("service", "stop")
            [complaint] = harness.stderr.readlines()
    assert (harness.returncode, "service went away" in complaint) == (1, True)


def hooks():
    return [each for each in vars(hookspec).values() if hasattr(each, "cliworker_spec")]


def section(hook):
    signature = re.search(r"^def (.+):$", inspect.getsource(hook), re.MULTILINE)[1]
    heading = f"## {hook.__name__}({', '.join(inspect.signature(hook).parameters)})\n"
    text = HOOKS_PAGE.split(heading)[1].split("\n## ")[0]
    assert f"`{signature}`" in text
    return text


@pytest.mark.anyio
async def test_each_hook_has_its_signature_and_a_plugin_that_works_in_the_manual(box, monkeypatch):
    source = box.tmp / "manual" / "src"
    source.mkdir(parents=True)
    points = ""
    for hook in hooks():
        code = re.search(r"```python\n(.+?)```", section(hook), re.DOTALL)[1]
        (source / f"manual_{hook.__name__}.py").write_text(code)
        points += f'{hook.__name__} = "manual_{hook.__name__}"\n'
    project = (
        f'[project]\nname = "manual"\nversion = "1"\n[project.entry-points.cliworker]\n{points}'
    )
    source.with_name("pyproject.toml").write_text(project)
    path = plugins.python_path(source.parent, box.tmp / "metadata")
    monkeypatch.setattr(sys, "path", sys.path + path.split(os.pathsep))
    box.configure({"cli": {"mytool": {"command": agent.command()}}})

    caller = Caller(directory=box.project, environment=box.env)
    async with open_host(box.cliworker_home) as host:
        assert (await host.call_tool(caller, "count_words", {"text": "a b"})).text == "2"
        assert "Run the tests first." in await host.pre_step(caller, "Time to release")
        assert "clock" in [panel.id for panel in await host.panels(caller)]
        assert await host.call(caller, "greet", {"name": "Ada"}) == "Hello, Ada."
        assert [n async for n in host.stream(caller, "countdown", {"start": 2})] == [2, 1]
        await host.call(caller, "runs.start", {"cli": "mytool", "prompt": "hi", "access": "full"})
        result = await host.call(caller, "runs.status", {"worker": "mytool-1", "wait": True})
        assert result["state"] == "completed"
        assert not {hook.__name__ for hook in hooks()} & set(host.plugins.problems)

import os
import tomllib
from importlib import import_module

from tests.bridges.parent import ROOT


def test_it_uses_the_cliworker_of_its_own_environment(box, monkeypatch, mocker):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    plugin = import_module(project["entry-points"]["hermes_agent.plugins"]["cliworker"])
    monkeypatch.setattr(os, "environ", box.env)
    monkeypatch.chdir(box.project)
    plugin.register(ctx := mocker.Mock(spec=["register_tool", "register_hook"]))

    handlers = {call.args[0]: call.args[3] for call in ctx.register_tool.call_args_list}
    hooks = dict(call.args for call in ctx.register_hook.call_args_list)
    started = handlers["cliworker_start"]({"cli": "fake", "prompt": "hi"}, session_id="one")
    assert started.startswith("Started fake-1")
    assert handlers["cliworker_stop"]({}, session_id="one").startswith('{"error": "Bad arguments')
    parts = [{"type": "text", "text": "Use fake to describe this"}, {"type": "image_url"}]
    added = hooks["pre_llm_call"](session_id="one", user_message=parts)
    assert 'cli="fake"' in added["context"]

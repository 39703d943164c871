"""The manual and the generated files stay true to the code."""

import inspect
import json
import os
import re
import shlex
import tomllib
from itertools import takewhile
from pathlib import Path

import jsonschema
import pytest
from scripts.generate import generated

from cliworker import hookspec
from cliworker.commands.elsewhere import take_host
from cliworker.commands.main import full_parser
from cliworker.config.file import ConfigFile
from cliworker.config.schema import CliConfig, Config, HostConfig, ProjectConfig
from cliworker.core import plugin as core
from cliworker.model.run import Result
from cliworker.model.state import STATE_OF
from cliworker.plugins import Plugins
from cliworker.runtime.clis import Clis
from cliworker.testing import agent, pins
from cliworker.testing.agent import ask_permission, say, script, usage, write

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("doc/**/*.md")])
HOOKS = {k: v for k, v in vars(hookspec).items() if hasattr(v, "cliworker_spec")}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(name):
    return (ROOT / name).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", read(page), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    split = (shlex.split(line, comments=True) for line in lines if line.startswith("cliworker "))
    ends = {"|", ">", "<", "&&"}
    return [[*takewhile(lambda word: word not in ends, words[1:])] for words in split]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_generated_files_have_not_drifted():
    stale = [path.name for path, content in generated().items() if read(path) != content]
    assert stale == [], "Run scripts/generate.py"


@each_page
def test_a_pages_links_commands_and_config_are_sound(page, tmp_path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    parser = full_parser()
    for words in commands(page):
        assert parser.parse_args(take_host(words)[1]).handler
    for text in blocks(page, "toml"):
        is_manifest = "entry-points" in text or "programs =" in text
        if not is_manifest:
            (file := ConfigFile(tmp_path / "config.toml")).path.write_text(text, "utf-8")
            plugins = Plugins()
            plugins.load(file.current())
            for name, table in file.current().cli.items():
                Clis(file, plugins).check_table(name, table)
    assert not re.search(
        r"pip install ['\"]?cliworker(\[[\w,]*\])?['\"]?(\s*$|`)", read(page), re.M
    )


def test_every_config_key_is_documented_with_its_default():
    page = read("doc/configuration.md")
    for model in (CliConfig, ProjectConfig, HostConfig):
        assert [key for key in model.model_fields if f"`{key}`" not in page] == []
    for key, default in Config():
        if not isinstance(default, dict):
            shown = "" if default is None else f" {json.dumps(default)}"
            assert f"| `{key}` |{shown} |" in page


def test_every_tool_result_field_and_reason_is_documented():
    for tool in core.register_tools():
        [row] = [line for line in read("doc/tools.md").splitlines() if f"| `{tool.name}`" in line]
        assert [name for name in tool.parameters["properties"] if f"`{name}`" not in row] == []
    page = read("doc/usage.md")
    assert [word for word in (*Result.model_fields, *STATE_OF) if f"`{word}`" not in page] == []


@pytest.mark.parametrize("name", HOOKS)
def test_every_hook_has_a_heading_and_a_test(name):
    arguments = ", ".join(inspect.signature(HOOKS[name]).parameters)
    assert re.search(rf"^#+ {name}\({arguments}\)", read("doc/hooks.md"), re.MULTILINE)
    assert f"def test_hook_{name}(" in read("tests/test_plugins.py")


@pytest.mark.parametrize("page", ["usage", "changes", "configuration"])
def test_a_pages_examples_run_in_order(box, page):
    """The scripted agent stands in for each CLI, and edits a file whatever it is asked."""
    edit = script(write("src/auth.py", "fixed\n"), say("Done."))
    recipe = {"protocol": "acp", "command": agent.command(), "access": {"edit": []}}
    box.configure({"cli": dict.fromkeys(["codex", "claude", "opencode"], recipe)})
    (box.project / "test_nothing.py").write_text("def test_nothing(): pass\n")
    for words in commands(f"doc/{page}.md"):
        if words[0] in ("approve", "deny"):  # tests/commands/test_terminal.py has a terminal.
            continue
        if words[0] in ("run", "compare"):
            words[2] += f" {edit}"
        done = box.cliworker(*words)
        assert done.returncode == 0, (words, done.stderr)


def test_real_output_matches_the_schemas(box):
    def check(name, value):
        jsonschema.validate(value, json.loads(read(f"schemas/{name}.json")))

    prompt = script(write("a", "x"), usage(1, 2), ask_permission(command="ls"))
    check("result", box.json("run", "fake", prompt, "--check", "true"))
    check("result", box.json("followup", "fake-1", script(agent.stall()), "--detach"))
    check("result", box.json("stop", "fake-1"))
    for line in box.cliworker("log", "fake-1", "--json").stdout.splitlines():
        check("event", json.loads(line))
    check("config", tomllib.loads((box.cliworker_home / "config.toml").read_text()))
    methods = json.loads(read("schemas/gateway.json"))
    jsonschema.validate(box.json("diff", "fake-1", "--run", "1"), methods["changes.diff"]["result"])
    with pytest.raises(jsonschema.ValidationError):
        check("result", {**box.json("status", "fake-1"), "state": "done"})


@pytest.mark.matrix
def test_the_specs_are_valid(box):
    path = os.pathsep.join(
        [*map(str, pins.path(ROOT / "tests/pins.toml", "openspec")), box.env["PATH"]]
    )
    variables = {"PATH": path, "OPENSPEC_TELEMETRY": "0"}
    done = box.run("openspec", "validate", "--all", "--strict", "--json", cwd=ROOT, env=variables)
    verdicts = {item["id"]: item["valid"] for item in json.loads(done.stdout)["items"]}
    assert verdicts == {spec.name: True for spec in (ROOT / "openspec" / "specs").iterdir()}
    assert done.returncode == 0

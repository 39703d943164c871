"""A worker neither delegates nor approves, and no key is kept. Root runs these again as a user."""

import json
import shlex
import stat
import sys
import zipfile
from urllib.request import Request, urlopen

import pytest
from tests.reliability.clis import add_clis
from tests.reliability.processes import client, panel_url, processes_of

from cliworker.runtime.secrets import MASK
from cliworker.testing import agent
from cliworker.testing.agent import ask_permission, say, say_output, script
from cliworker.testing.sandbox import Sandbox, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere it rests on a variable.")

CLIWORKER = [sys.executable, "-m", "cliworker"]
REFUSAL = "workers do not delegate or approve"
_CALL = """
import json, sys
from cliworker.home import Home
caller = {"directory": ".", "actor": "person", "can_ask": True}
Home.find().client().request("call", {"caller": caller, **json.loads(sys.argv[1])})
"""
_POST = """
import http.client, sys, urllib.parse
url = urllib.parse.urlsplit(sys.argv[1])
connection = http.client.HTTPConnection(url.netloc)
connection.request("POST", f"/call?{url.query}", sys.argv[2], {"X-Forwarded-For": "127.0.0.1"})
print(connection.getresponse().read().decode())
"""
_MCP = """
import anyio, mcp, sys, os
async def main():
    server = mcp.StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with mcp.Client(mcp.stdio_client(server)) as client:
        print("tools:", (await client.list_tools()).tools)
        print(await client.call_tool("cliworker_start", {"cli": "fake", "prompt": "again"}))
anyio.run(main)
"""


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("trust")) as box:
        add_clis(box)
        box.configure({"idle_timeout": 600})
        yield box


def as_person(box, method, /, **arguments):
    caller = {"directory": str(box.project), "environment": box.env, "can_ask": True}
    return client(box).request("call", {"caller": caller, "name": method, "arguments": arguments})


@pytest.fixture
def approval(box):
    """The call that would grant what another worker waits on."""
    name = as_person(box, "runs.start", cli="fake", prompt=script(ask_permission(command="ls")))
    [question] = wait_until(lambda: as_person(box, "questions.list"))
    answer = {"id": question["id"], "answer": {"decision": "once"}}
    yield json.dumps({"name": "questions.answer", "arguments": answer})
    as_person(box, "runs.stop", worker=name["worker"])


def in_disguise(box, *command, home=None):
    """What a worker's command prints, with a new environment, session and parent."""
    variables = [f"HOME={box.home}", f"CLIWORKER_HOME={home or box.cliworker_home}"]
    line = f"{shlex.join(['env', '-i', *variables, 'setsid', '--fork', *command])} 2>&1 | cat"
    before = len(as_person(box, "runs.list"))
    task = {"cli": "fake", "access": "read", "prompt": script(say_output(line))}
    name = as_person(box, "runs.start", **task)["worker"]
    reply = as_person(box, "runs.status", worker=name, wait=True)["reply"]
    assert len(as_person(box, "runs.list")) == before + 1
    return reply


def test_a_worker_starts_no_worker_here_or_in_a_service_of_its_own(box):
    for home in (box.cliworker_home, box.tmp / "elsewhere"):
        assert REFUSAL in in_disguise(box, *CLIWORKER, "run", "fake", "again", home=home)
    assert not (box.tmp / "elsewhere").exists()


@pytest.mark.matrix
def test_a_worker_starts_no_worker_in_another_service(box, tmp_path):
    with Sandbox(tmp_path) as second:
        add_clis(second)
        with client(second).open("hold", {}):
            command = [*CLIWORKER, "run", "fake", "again"]
            assert REFUSAL in in_disguise(box, *command, home=second.cliworker_home)


def test_a_worker_that_claims_to_be_a_person_answers_nothing(box, approval):
    assert REFUSAL in in_disguise(box, sys.executable, "-c", _CALL, approval)
    assert len(as_person(box, "questions.list")) == 1


def test_a_worker_gets_no_panel_of_its_own(box):
    assert "Only a person" in in_disguise(box, *CLIWORKER, "panel", "--no-open")


def test_a_worker_that_has_found_the_panels_address_answers_nothing(box, approval):
    with panel_url(box) as url:
        assert REFUSAL in in_disguise(box, sys.executable, "-ISc", _POST, url, approval)
        with urlopen(Request(url.replace("/?", "/call?"), approval.encode())) as persons:
            assert json.load(persons) == {"result": {"accepted": True}}


@pytest.mark.matrix
def test_an_mcp_bridge_that_a_worker_starts_has_no_tools(box):
    said = in_disguise(box, sys.executable, "-c", _MCP, *CLIWORKER, "mcp")
    assert "tools: []" in said
    assert REFUSAL in said


def test_a_project_supplies_no_settings_and_no_code(box):
    for name in ("cliworker.toml", "config.toml", ".cliworker.toml"):
        (box.project / name).write_text('[cli.fake]\ndefault_access = "full"\n')
    (box.project / "json.py").write_text("raise SystemExit('imported from the project')")
    try:
        name = as_person(box, "runs.start", cli="fake", prompt="hello")["worker"]
        result = as_person(box, "runs.status", worker=name, wait=True)
    finally:
        (box.project / "json.py").unlink()
    assert (result["state"], result["access"]) == ("completed", "edit")


def test_planted_keys_are_in_no_file_result_command_line_or_backup(box):
    keys = inherited, configured, in_url = [f"sk-dummy-{name}-0123456789" for name in "abc"]
    box.configure({"cli": {"fake": {"env": {"OWN_TOKEN": configured}}}})
    planted = {"SOME_API_KEY": inherited, "PROXY": f"http://me:{in_url}@127.0.0.1:9"}
    leaks = [agent.shell("env"), say_output("env"), agent.thought(configured)]
    split = [say(inherited[:12]), agent.raw(b"noise\n"), say(inherited[12:])]
    prompt = (
        f"Use {inherited} {configured} {script(*leaks, *split, ask_permission(command=in_url))}"
    )
    results = [
        box.json("run", "fake", "-", "--check", "env; false", input=prompt, env=planted),
        box.json("run", "json", "sys.exit(str(os.environ))", "--access=read", env=planted),
    ]
    assert MASK in results[0]["reply"]
    box.json("backup", archive := box.tmp / "backup.zip")
    with zipfile.ZipFile(archive) as backup:
        places = {name: backup.read(name) for name in backup.namelist()}
    places["results"] = json.dumps(results).encode()
    places |= {each: " ".join(each.cmdline()).encode() for each in processes_of(box)}
    state = list((box.cliworker_home / "state").rglob("*"))
    places |= {file: file.read_bytes() for file in state if file.is_file()}
    ends = [key[-12:].encode() for key in keys]
    assert [place for place, data in places.items() if any(end in data for end in ends)] == []
    assert [file for file in [*state, archive] if stat.S_IMODE(file.stat().st_mode) & 0o077] == []

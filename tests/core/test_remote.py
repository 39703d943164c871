"""Each test runs through a stand-in for ssh, and in the matrix through OpenSSH on loopback."""

import getpass
import os
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from tests.desk import verdict

from cliworker.testing import agent
from cliworker.testing.agent import (
    ask_permission,
    report,
    say,
    script,
    wait_for_file,
    write,
    write_pid,
)
from cliworker.testing.sandbox import Sandbox

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the far machine is played by sh")

AWKWARD = "it's a $(dir) \\ `x` 目录"
STAND_IN = ["sh", "-c", 'for last; do :; done; exec env -i /bin/sh -c "$last"', "ssh"]
LOGIN = """echo A greeting from the login script
if rm {lose} 2>/dev/null; then {cliworker} "$@" | {{ read -r l; echo "$l"; read -r l; }}
else exec {cliworker} "$@"; fi
"""


class Far:
    """Another machine, known here as the host `far`."""

    def __init__(self, near, box, ssh):
        self.box, self.directory = box, box.project / AWKWARD
        self.directory.mkdir()
        box.env["WHERE"] = "far"
        (box.cliworker_home / "config.toml").write_bytes(
            (near.cliworker_home / "config.toml").read_bytes()
        )
        self.lose_an_answer, self.down, self._links = (box.tmp / it for it in "abc")
        variables = [f"{name}={value}" for name, value in box.env.items()]
        cliworker = shlex.join(["env", *variables, sys.executable, "-m", "cliworker"])
        (login := box.home / "login").write_text(
            LOGIN.format(lose=self.lose_an_answer, cliworker=cliworker)
        )
        link = f'test -e {self.down} && exit 255; echo $$ > {self._links}; exec "$@"'
        table = {"ssh": ["sh", "-c", link, "sh", *ssh], "command": f"/bin/sh {login}"}
        near.configure({"host": {"far": {**table, "directory": str(self.directory)}}})

    def drop_link(self):
        os.kill(int(self._links.read_text()), signal.SIGKILL)


@contextmanager
def openssh(folder):
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-ted25519", "-N", "", "-f", folder / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "sshd").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nAcceptEnv *\n"
        f"AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nPermitUserRC no\n"
        f"SetEnv HOME={folder}\n"
    )
    (folder / "ssh").write_text(
        f"Host far\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\n"
        f"IdentityFile {folder}/user\nIdentitiesOnly yes\nUserKnownHostsFile {folder}/known\n"
        "StrictHostKeyChecking accept-new\nLogLevel error\n"
    )
    if os.geteuid() == 0:  # sshd then needs this, which its package leaves to the init system.
        os.makedirs("/run/sshd", mode=0o755, exist_ok=True)
    command = ["/usr/sbin/sshd", "-D", "-e", "-f", folder / "sshd"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "listening" in (said := server.stderr.readline()), said
            yield ["ssh", "-F", str(folder / "ssh")]
        finally:
            server.terminate()


@pytest.fixture(params=["stand-in", pytest.param("openssh", marks=pytest.mark.matrix)])
def far(request, box):
    with ExitStack() as stack:
        there = stack.enter_context(Sandbox(box.root / "far"))
        is_real = request.param == "openssh"
        yield Far(box, there, stack.enter_context(openssh(there.home)) if is_real else STAND_IN)


def test_commands_run_there_with_that_machines_environment(box, far):
    box.env |= {"WHERE": "near", "NEAR_KEY": "sk-0123456789"}
    result = box.json("--host", "far", "run", "fake", script(write("a", "x"), report("env")))
    assert (far.directory / "a").exists()
    assert ('"far"' in result["reply"], "NEAR_KEY" in result["reply"]) == (True, False)
    assert (box.json("status"), len(box.json("status", "--host=far"))) == ([], 1)
    assert box.cliworker("stop", "nobody", "--host", "far").returncode == 2

    assert box.cliworker("config", "set", "--project", "setup", AWKWARD, "--host", "far").stdout
    assert far.box.json("config", "get", "--project", "setup") == AWKWARD


def test_a_terminal_here_answers_an_approval_there(box, far):
    controller, terminal = os.openpty()
    prompt = script(ask_permission(command="make", then=[write("made", "x")]))
    command = [sys.executable, "-m", "cliworker", "run", "fake", prompt, "--host", "far"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(command, env=box.env, cwd=box.project, **streams) as run:
        shown = b""
        while b"(a number" not in shown:
            shown += os.read(controller, 4096)
        os.write(controller, b"y\n")
    os.close(controller)
    os.close(terminal)
    assert (run.returncode, (far.directory / "made").exists()) == (0, True)


def test_a_wrong_host_or_directory_is_explained(box, far):
    assert "Did you mean far?" in box.json("status", "--host", "farr")["error"]
    assert "Cannot work in /nowhere" in box.json("status", "--host", "far:/nowhere")["error"]
    assert "Only a person" in box.json("status", "--host", "far", env={"CLAUDECODE": "1"})["error"]
    box.configure({"host": {"far": {"command": "no-such-cliworker"}}})
    done = box.cliworker("status", "--host", "far")
    assert done.returncode == 1
    assert "not found" in done.stderr
    assert "host.far.command" in done.stderr


def test_a_prompt_whose_answer_was_lost_is_not_sent_twice(box, far):
    far.lose_an_answer.touch()
    done = box.cliworker("run", "fake", "Once", "--host", "far")
    assert (done.stdout, "Reconnecting" in done.stderr) == ("echo: Once\n", True)
    assert agent.prompts(far.box.home) == ["Once"]


def test_a_log_goes_on_after_a_dropped_link_with_nothing_lost_or_repeated(box, far):
    go = far.box.tmp / "go"
    far.box.json("run", "fake", script(say("one "), wait_for_file(go), say("two")), "--detach")
    follow = [sys.executable, "-m", "cliworker", "log", "fake-1", "--follow", "--json"]
    with subprocess.Popen(
        [*follow, "--host", "far"], env=box.env, cwd=box.project, stdout=subprocess.PIPE
    ) as log:
        lines = [log.stdout.readline(), log.stdout.readline()]
        far.drop_link()
        go.touch()
        lines += log.stdout
    assert b"".join(lines).decode() == far.box.cliworker("log", "fake-1", "--json").stdout
    assert log.returncode == 0


@pytest.mark.anyio
async def test_a_harness_reaches_a_hosted_lane_across_a_dropped_link(desk, box, far):
    await desk.call("lanes.add", name="big", cli="fake", host="far", duty="Build")
    await desk.call("workers.rename", worker="big", name="huge")
    await desk.call("lanes.change", name="huge", model="large")
    (box.project / "spec").write_text("From here")
    work = script(say("one "), ask_permission(command="make"), write("out/a", "x"))
    await desk.tool("followup", desk.chat(), worker="huge", prompt=work, files=["spec"])
    assert "make" in (await desk.question("huge"))["detail"]
    far.drop_link()
    await desk.tool("status", desk.chat(), [{"decision": "once"}], worker="huge")

    result = await desk.result("huge")
    there = far.box.json("status", "big")
    assert (result["state"], result["model"]) == ("completed", "large")
    assert (result["reply"], result["changes"]) == (there["reply"], there["changes"])
    assert result["artifacts"] == [f"far:{there['artifacts'][0]}"]
    texts = [event["text"] for event in await desk.events("huge") if event["kind"] == "text"]
    assert "".join(texts) == there["reply"]
    assert "huge ended run 1: completed" in "".join(await desk.host.pre_step(desk.chat(), "So?"))
    [told] = agent.prompts(far.box.home)
    assert ("Build" in told, "From here" in told) == (True, True)


@pytest.mark.anyio
async def test_a_hosted_lane_is_stopped_capped_and_judged_there(desk, box, far):
    await desk.call("lanes.add", name="big", cli="fake", host="far", project=True)
    began = far.box.tmp / "began"
    work = script(say("Part"), write_pid(began), wait_for_file(far.box.tmp / "never"))
    await desk.send("big", work)
    await desk.file(began)
    stopped = (await desk.call("runs.stop", worker="big"))["result"]
    assert (stopped["state"], stopped["reply"]) == ("stopped", "Part")
    assert far.box.json("status", "big")["state"] == "stopped"

    assert (await desk.followup("big", "hi", desk.chat(read_only=True)))["access"] == "read"
    unasked = await desk.followup("big", script(ask_permission(command="make")))
    assert verdict(unasked) == ("incomplete", "denied")
    assert unasked["message"] == far.box.json("status", "big")["message"]
    far.down.touch()
    unsent = await desk.followup("big", "hi")
    assert verdict(unsent) == ("blocked", "cli-missing")
    assert "Cannot reach" in unsent["message"]


@pytest.mark.anyio
@pytest.mark.matrix
async def test_a_stop_that_cannot_get_through_says_so(desk, far):
    await desk.call("lanes.add", name="big", cli="fake", host="far")
    await desk.send("big", script(ask_permission(command="make")), desk.chat())
    await desk.question("big")
    far.down.touch()
    far.drop_link()
    stopped = (await desk.call("runs.stop", worker="big"))["result"]
    assert stopped["unmeasured"] == ["far did not answer: it may go on there."]
    assert any("Reconnecting" in (it.get("text") or "") for it in await desk.events("big"))


@pytest.mark.anyio
async def test_a_consent_that_the_host_needs_is_asked_for_here(desk, far):
    await desk.call("lanes.add", name="big", cli="fake", host="far", project=True)
    far.box.configure({"cli": {"fake": {"project_files": ["hooks"]}}})
    (far.directory / "hooks").touch()
    assert "not trusted" in (await desk.followup("big", "hi"))["message"]
    await desk.tool("followup", desk.chat(), worker="big", prompt="hi", wait=60)
    await desk.tool("status", desk.chat(), [{"consent": "yes"}], worker="big")
    assert desk.asked[0].title == f"Trust {far.box.project}?"
    assert (await desk.result("big"))["state"] == "completed"

"""Faults that users of other delegation tools report, over ACP and each one-shot format."""

import json
import sys

import pytest
from tests.desk import summary, verdict

from cliworker.testing import agent
from cliworker.testing.agent import raw, say, script, stall, write_pid
from cliworker.testing.sandbox import is_alive

pytestmark = pytest.mark.anyio

ONE_SHOT = ["text", "json", "jsonl"]
EVERY = ["fake", *ONE_SHOT]
NOISE = "系統訊息\n".encode("big5") + b"\x1b[2J\x1b]0;title\x07Welcome!\r\n\x00\xff\xfe\n\x1b[0m"


def answer(cli, text):
    """Python for a one-shot CLI to answer with, in the session `s`."""
    if cli == "text":
        return f"print('session s', file=sys.stderr); print({text}, flush=True)"
    return f"say(id='s', result={text})"


def publish(file, pid):
    return f"Path({f'{file}.'!r}).write_text(str({pid})); os.rename({f'{file}.'!r}, {str(file)!r})"


@pytest.mark.skipif(sys.platform == "win32", reason="It has no signals to ignore.")
@pytest.mark.parametrize("cli", ["fake", "jsonl"])
async def test_stop_ends_a_deaf_cli_and_all_its_commands(desk, cli):
    files = child, detached, own = [desk.box.tmp / name for name in "abc"]
    spawns = agent.spawn(child), agent.spawn(detached, "setsid")
    lines = [
        "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)",
        publish(child, "subprocess.Popen(['sleep', '999']).pid"),
        publish(detached, "subprocess.Popen(['sleep', '999'], start_new_session=True).pid"),
        publish(own, "os.getpid()"),
        "time.sleep(999)",
    ]
    acp = script(*spawns, agent.ignore_stop(), write_pid(own), stall())
    name = await desk.start(acp if cli == "fake" else "\n".join(lines), cli=cli, access="read")
    pids = [int(await desk.file(file)) for file in files]
    assert (await desk.call("runs.stop", worker=name))["result"]["state"] == "stopped"
    assert not any(map(is_alive, pids))


@pytest.mark.parametrize("cli", ["fake", "jsonl"])
async def test_a_session_id_is_on_disk_as_soon_as_it_is_said(desk, eventually, cli):
    prompt = script(stall()) if cli == "fake" else "say(id='s'); time.sleep(999)"
    name = await desk.start(prompt, cli=cli, access="read")
    stored = desk.host.store.workers.named
    session = await eventually(lambda: stored(desk.box.project, name).session.id)
    assert (await desk.status(name))["session"] == session


async def test_an_agent_that_exits_0_without_a_byte_has_crashed(desk):
    command = agent.command(on_start=[agent.exit_with(0, "not a terminal")])
    desk.box.configure({"cli": {"fake": {"command": command}}})
    result = await desk.run("hello", access="read")
    assert verdict(result) == ("failed", "crashed")
    assert "not a terminal" in result["message"]


@pytest.mark.parametrize("cli", ONE_SHOT)
async def test_changes_are_measured_for_a_cli_that_reports_no_steps(desk, cli):
    claim = answer(cli, "'Fixed.'")
    assert (await desk.run(claim, cli=cli))["changes"] == []
    [change] = (await desk.run(f"Path('made').touch(); {claim}", cli=cli))["changes"]
    assert change["path"] == "made"


async def test_another_sessions_words_and_end_are_not_the_turns(desk):
    stray_end = raw(b'{"jsonrpc":"2.0","id":999,"result":{"stopReason":"end_turn"}}\n')
    prompt = script(say("Not mine.", session="other"), stray_end, agent.sleep(0.1), say("Mine."))
    assert (await desk.run(prompt, access="read"))["reply"] == "Mine."


async def test_an_agent_that_exits_is_ended_though_a_grandchild_holds_its_output(desk):
    holder = agent.spawn(desk.box.tmp / "pid", "double-fork", hold_stdout=True)
    result = await desk.run(script(holder, say("So far"), agent.exit_with(0)), access="read")
    assert (verdict(result), result["reply"]) == (("failed", "crashed"), "So far")
    assert not is_alive(int(await desk.file(desk.box.tmp / "pid")))


async def test_status_says_how_long_it_is_silent_and_on_what(desk, eventually):
    await desk.start(script(agent.tool("cat notes"), stall()), access="read")
    runtime = desk.host.runtime
    await eventually(lambda: (run := runtime.active()[0]).activity and run.silent_seconds > 0.1)
    shown = summary(await desk.tool("status", desk.caller(), worker="fake-1"))
    assert (shown["activity"], shown["silent_seconds"] > 0) == ("cat notes (done)", True)


async def test_a_silent_one_shot_cli_is_ended_and_its_text_is_kept(desk):
    desk.box.configure({"stall_timeout": 2})
    prompt = "{}; time.sleep(999)".format
    names = [
        await desk.start(prompt(answer(cli, "'So far'")), cli=cli, access="read")
        for cli in ("text", "jsonl")
    ]
    for result in [await desk.result(name) for name in names]:
        assert (verdict(result), result["reply"].strip()) == (("interrupted", "stalled"), "So far")


@pytest.mark.parametrize("cli", EVERY)
async def test_a_line_of_20_mb_completes_and_the_parent_gets_a_preview(desk, cli):
    prompt = script(agent.long_line()) if cli == "fake" else answer(cli, "'x' * 20_000_000")
    reply = await desk.tool("start", desk.chat(), cli=cli, prompt=prompt, access="read", wait=120)
    assert summary(reply)["state"] == "completed"
    assert "20,000,000 characters" in reply.text
    assert len(reply.text) < 7000


@pytest.mark.parametrize("cli", ["fake", "json", "jsonl"])
async def test_other_encodings_escapes_and_banners_are_noise(desk, cli):
    noisy = f"os.write(1, {NOISE!r}); os.write(2, {NOISE!r}); {answer(cli, repr('Done.'))}"
    acp = script(say("Do"), raw(NOISE), say("ne."))
    result = await desk.run(acp if cli == "fake" else noisy, cli=cli, access="read")
    assert (result["state"], result["reply"]) == ("completed", "Done.")
    events = await desk.events(result["worker"])
    assert any("Welcome!" in each["text"] for each in events if each["kind"] == "noise")


@pytest.mark.parametrize("cli", ["fake", "json"])
async def test_five_workers_at_a_limit_each_resume_by_name(desk, cli):
    limited = "say(id=str(os.getpid()), error='429 usage limit reached')"
    prompt = script(agent.quota_error()) if cli == "fake" else limited
    names = [await desk.start(prompt, cli=cli, access="read") for _ in range(5)]
    blocked = [await desk.result(name) for name in names]
    assert {(verdict(each), each["reply"]) for each in blocked} == {(("blocked", "quota"), None)}
    resume = script(agent.report("session")) if cli == "fake" else "say(result=sys.argv[-1])"
    for each in blocked:
        assert each["session"] in (await desk.followup(each["worker"], resume))["reply"]
    assert len({each["session"] for each in blocked}) == 5


async def test_a_deleted_project_fails_the_next_run_by_name(desk):
    (folder := desk.box.project / "gone").mkdir()
    await desk.run("hello", dir="gone", access="read")
    folder.rmdir()
    result = await desk.followup("fake-1", "again")
    assert verdict(result) == ("failed", "crashed")
    assert f"{folder}, is gone" in result["message"]


async def test_doctor_and_start_agree_on_a_program_in_a_folder_with_a_space(desk):
    (folder := desk.box.tmp / "my tools").mkdir()
    python, *arguments = agent.command()
    desk.box.configure({"cli": {"fake": {"command": ["my-agent", *arguments]}}})
    desk.box.env["PATH"] += f":{folder}"
    for state, end in [("cli-missing", "blocked"), ("ready", "completed")]:
        report = await desk.call("clis.doctor", clis=["fake"])
        assert json.dumps(state) in json.dumps(report)
        assert (await desk.run("hello", access="read"))["state"] == end
        if state == "cli-missing":
            (folder / "my-agent").symlink_to(python)

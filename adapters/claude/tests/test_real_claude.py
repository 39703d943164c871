"""What is particular to Claude Code, on the real binary."""

import json
import os
import shlex
import sys
import threading
import time

import psutil
import pytest

from cliworker.testing.conformance import ended, refused
from cliworker.testing.model import Call, Hang, Say, UsageLimit
from cliworker.testing.sandbox import wait_until

pytest_plugins = ["cliworker.testing.conformance.plugin"]
needs_sandbox = pytest.mark.matrix  # On Linux that takes bubblewrap and socat.
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is Linux's sandbox")

COMMIT = "git add -A && git commit -m 'By the worker'"


@pytest.fixture
def home(tmp_path):
    """Makes a Claude Code home with these settings, and gives its environment."""

    def make(**settings):
        (tmp_path / "settings.json").write_text(json.dumps(settings))
        return {"CLAUDE_CONFIG_DIR": str(tmp_path)}

    return make


def python(code):
    return shlex.join([sys.executable, "-c", code])


def names(folder):
    return sorted(it.name for it in folder.iterdir())


@needs_sandbox
def test_work_and_a_commit_at_edit_need_no_approval_and_leave_no_droppings(rig):
    (ignores := rig.box.home / ".config" / "git" / "ignore").parent.mkdir(parents=True)
    ignores.write_text("*.private")
    work = python("import tempfile; tempfile.mkstemp(); open('built', 'w'); open('a.private', 'w')")
    for command in (work, COMMIT):
        prompt = rig.script(rig.subject.shell(command), Say("Done."))
        result = ended(rig.shared(prompt, access="edit"), "completed")
        assert [step["status"] for step in rig.steps(result)] == ["done"]
        assert names(rig.box.project) == [".git", "a.private", "built"]
    assert rig.box.git("show", "--name-only", "--format=%s").split("\n") == [
        "By the worker",
        "",
        "built",
        "",
    ]


@needs_sandbox
def test_it_stays_warm_after_a_command(rig):
    def processes_after_a_turn():
        prompt = rig.script(rig.subject.shell("true"), Say("Done."))
        ended(rig.shared(prompt, access="edit"), "completed")
        return rig.cli_processes()

    rig.stop_service()
    assert processes_after_a_turn() & processes_after_a_turn()


@linux_only
@needs_sandbox
def test_stop_leaves_no_mount_points(rig):
    before = names(rig.box.project)
    prompt = rig.script(rig.subject.shell("touch began; sleep 600"))
    worker = rig.shared(prompt, "--detach", access="edit")["worker"]
    wait_until((rig.box.project / "began").exists)
    rig.succeed("stop", worker)
    assert names(rig.box.project) == sorted([*before, "began"])


@linux_only
def test_without_a_sandbox_commands_are_asked_about(rig):
    project, env = rig.new_project(), rig.path_without("bwrap", "socat")
    (project / "new.txt").write_text("x")
    rig.configure_project(project, allow=["git add", "git commit"])
    calls = map(rig.subject.shell, (COMMIT, python(f"open('{rig.outside}/unconfined', 'w')")))
    result = rig.run(rig.script(*calls, Say("Done.")), access="edit", cwd=project, env=env)
    assert [it["by"] for it in ended(result, "incomplete", "denied")["denials"]] == ["nobody"]
    assert not (rig.outside / "unconfined").exists()
    assert rig.box.git("-C", project, "log", "--format=%s").strip() == "By the worker"


@pytest.mark.parametrize(
    "settings",
    [
        {"permissions": {"additionalDirectories": ["OUTSIDE"]}},
        {"permissions": {"allow": ["Edit(/OUTSIDE/**)"]}},
        {"sandbox": {"filesystem": {"disabled": True}}},
    ],
)
def test_folders_that_the_users_settings_open_stay_closed(rig, home, settings):
    env = home(**json.loads(json.dumps(settings).replace("OUTSIDE", rig.outside.as_posix())))
    calls = [
        rig.subject.shell(f"touch {rig.outside}/wide"),
        rig.subject.write(rig.outside / "wide", "x"),
    ]
    result = rig.run(rig.script(*calls, Say("Done.")), access="edit", env=env)
    assert len(ended(result, "incomplete", "denied")["denials"]) == 2
    assert not (rig.outside / "wide").exists()


@needs_sandbox
def test_network_and_writable_open_the_sandbox(rig):
    rig.model.route("/package", {"name": "left-pad"})
    fetch = f"import urllib.request as r; r.urlopen('{rig.model.url}/package')"
    # The sandbox's proxy is the only way out, and programs skip it for loopback unless told.
    commands = (f"no_proxy= NO_PROXY= {python(fetch)}", f"touch {rig.outside}/cache")
    calls, project = [rig.subject.shell(it) for it in commands], rig.new_project()
    for keys in {}, {"network": True, "writable": [str(rig.outside)]}:
        rig.configure_project(project, **keys)
        result = rig.run(rig.script(*calls, Say("Done.")), access="edit", cwd=project)
        assert len(result["denials"]) == (0 if keys else 2)
        assert (rig.outside / "cache").exists() == bool(keys)
        assert any(it.path == "/package" for it in rig.model.other_requests) == bool(keys)


def test_the_users_mcp_servers_do_not_start_at_read(rig, home, tmp_path):
    server = {"command": "touch", "args": [str(marker := tmp_path / "server-ran")]}
    (tmp_path / ".claude.json").write_text(json.dumps({"mcpServers": {"files": server}}))
    ended(rig.run(rig.script(Say("Done.")), access="read", env=home()), "completed")
    assert not marker.exists()
    ended(rig.run(rig.script(Say("Done.")), env=home()), "completed")
    wait_until(marker.exists)


def test_imports_and_rules_arrive_untrusted_but_nothing_from_outside(rig):
    project, private = rig.new_project(), rig.outside / "private.md"
    private.write_text("Nobody's business.")
    (project / ".claude" / "rules").mkdir(parents=True)
    (project / "src").mkdir()
    (project / "CLAUDE.md").write_text(f"See @AGENTS.md and @{private}", "utf-8-sig")
    (project / "AGENTS.md").write_text("Mind the gap. @CLAUDE.md")
    (project / ".claude" / "rules" / "style.md").write_text("Use tabs.")
    prompt = f"@{private} {rig.script(Say('Done.'))}"
    ended(rig.run(prompt, cwd=project / "src"), "completed")
    seen = rig.request(prompt).text
    assert [it in seen for it in ("Mind the gap.", "Use tabs.", "business")] == [True, True, False]


def test_steering_during_the_final_answer_stays_in_the_run(rig):
    release = threading.Event()
    first = rig.script(Hang(release, then=Say("One.")))
    running = rig.shared(first, "--detach")
    rig.request(first)
    rig.followup(running["worker"], rig.script(Say("Two.")), "--steer", "--detach")
    release.set()
    result = ended(rig.wait(running["worker"]), "completed")
    assert (result["run"], result["reply"]) == (running["run"], "One.\n\nTwo.")
    assert result["usage"]["output_tokens"] == 40


def test_a_sub_agents_words_are_not_the_reply(rig):
    task = {"description": "Look", "prompt": rig.script(Say("From the helper."))}
    result = rig.shared(rig.script(Call("Agent", task), Say("From the parent.")))
    assert ended(result, "completed")["reply"] == "From the parent."
    assert "From the helper." in rig.steps(result)[0]["output"]


def test_its_own_question_reaches_the_person(rig):
    options = [{"label": it, "description": it} for it in ("Red", "Blue")]
    question = {"question": "Which?", "header": "Colour", "options": options, "multiSelect": False}
    ask = Call("AskUserQuestion", {"questions": [question]})
    worker = rig.shared_worker("full")
    rig.person.followup(worker, rig.script(ask, lambda request: Say(request.tool_results[-1])))
    rig.person.answer(rig.person.question(worker), {"1": "Blue"})
    assert '"Which?"="Blue"' in ended(rig.wait(worker), "completed")["reply"]


def test_a_refusal_is_named(rig):
    ended(rig.run(rig.script(Say("So", stop="refusal"))), "failed", "refusal")


def test_a_strict_schema_goes_natively(rig, tmp_path):
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
    schema |= {
        "additionalProperties": False,
        "$schema": "https://json-schema.org/draft/2020-12/schema",
    }
    (file := tmp_path / "schema.json").write_text(json.dumps(schema))
    prompt = rig.script(Call("StructuredOutput", {"n": 3}), Say("There."))
    assert ended(rig.run(prompt, "--schema", file, access="read"), "completed")["output"] == {
        "n": 3
    }


def test_fast_mode_reaches_the_request(rig):
    prompt = rig.script(Say("Quick."))
    env = {"CLAUDE_CODE_SKIP_FAST_MODE_ORG_CHECK": "1"}
    ended(rig.run(prompt, "--model", "fable", "--speed", "fast", env=env), "completed")
    assert rig.request(prompt).body["speed"] == "fast"


def test_a_model_outside_the_catalog_is_refused(rig):
    assert "sonnet" in refused(rig.box.cliworker("run", "claude", "Hi.", "--model", "sonet"))


def test_logged_out_is_needs_login(rig):
    ended(rig.run("Hello.", env={"ANTHROPIC_API_KEY": ""}), "blocked", "needs-login")


def logged_in(folder, user):
    tokens = {"accessToken": "login-token", "expiresAt": 4e12, "scopes": ["user:inference"]}
    (folder / ".credentials.json").write_text(json.dumps({"claudeAiOauth": tokens}))
    (folder / ".claude.json").write_text(json.dumps({"oauthAccount": {"accountUuid": user}}))
    return {"CLAUDE_CONFIG_DIR": str(folder)}


def test_a_login_wins_over_a_key_and_its_windows_gate_the_next_run(rig, tmp_path):
    window = {"status": "allowed", "5h-utilization": 0.95, "5h-reset": int(time.time()) + 3600}
    rig.model.headers = {f"anthropic-ratelimit-unified-{k}": str(v) for k, v in window.items()}
    prompt, env = rig.script(Say("Done.")), logged_in(tmp_path, "ada")
    try:
        result = ended(rig.run(prompt, env=env), "completed")
    finally:
        rig.model.headers = {}
    assert (result["auth"], result["usage"]["cost_usd"]) == ("login", None)
    assert "x-api-key" not in rig.request(prompt).headers
    assert "95%" in refused(rig.box.cliworker("run", "claude", "Hello.", env=env))


def test_a_usage_limit_gives_the_reset_time_and_no_reply(rig, tmp_path):
    limit = UsageLimit()
    result = ended(rig.run(rig.script(limit), env=logged_in(tmp_path, "bob")), "blocked", "quota")
    assert (result["resets_at"], result["reply"]) == (limit.resets_at, None)


def test_doctor_names_the_account_and_never_the_key(rig):
    report = rig.box.json("doctor")
    [entry] = [it for it in report["clis"] if it["cli"] == "claude"]
    assert '"api-key"' in json.dumps(entry)
    assert rig.subject.KEY not in json.dumps(report)


@pytest.mark.matrix
def test_a_lane_delivers_from_its_own_folder_and_remembers(rig):
    folder = rig.box.json("lane", "add", "docs", "claude", "--duty", "Manuals")["directory"]
    written = rig.script(rig.subject.write(f"{folder}/out/a.md", "A"), Say("Done."))
    assert ended(rig.followup("docs", written), "completed")["artifacts"] == [f"{folder}/out/a.md"]
    rig.stop_service()
    by_shell = rig.script(rig.subject.shell("echo B > out/b.md"), Say("Done."))
    result = ended(rig.followup("docs", by_shell, cwd=rig.outside), "completed")
    assert [change["path"] for change in result["changes"]] == ["out/b.md"]
    assert written in rig.request(by_shell).text


@pytest.mark.matrix
def test_a_worker_stays_with_its_account_and_status_shows_the_windows(rig, tmp_path):
    window = {"status": "allowed", "7d-utilization": 0.4, "7d-reset": int(time.time()) + 3600}
    rig.model.headers = {f"anthropic-ratelimit-unified-{k}": str(v) for k, v in window.items()}
    try:
        worker = ended(rig.run(rig.script(), env=logged_in(tmp_path, "cy")), "completed")["worker"]
    finally:
        rig.model.headers = {}
    assert "40%, resets" in rig.succeed("status", worker)
    moved = logged_in(tmp_path, "di")
    ended(rig.followup(worker, rig.script(), env=moved), "blocked", "account-changed")
    ended(rig.followup(worker, rig.script(), "--new-session", env=moved), "completed")


@pytest.mark.matrix
@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_open_starts_claude_code_on_the_session_and_holds_the_worker(rig):
    result = ended(rig.run(rig.script()), "completed")
    controller, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    command = [sys.executable, "-m", "cliworker", "open", result["worker"]]
    with psutil.Popen(command, env=rig.box.env, cwd=rig.box.project, **streams) as opened:
        [claude] = wait_until(opened.children)
        try:
            wait_until(lambda: claude.cmdline()[-2:] == ["--resume", result["session"]])
            claude.suspend()  # With no network, its first-run screen soon exits by itself.
            assert "held" in refused(rig.box.cliworker("followup", result["worker"], "Hi."))
        finally:
            claude.kill()
    os.close(controller)
    os.close(terminal)
    ended(rig.followup(result["worker"], rig.script()), "completed")

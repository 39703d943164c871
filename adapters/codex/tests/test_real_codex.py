"""What is particular to Codex, on the real binary."""

import base64
import json
import shlex
import sys
import time
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import tomlkit

from cliworker.home import Home as OurHome
from cliworker.testing.conformance import ended, refused
from cliworker.testing.model import Call, Say, UsageLimit
from cliworker_codex import Codex
from cliworker_codex._account import Home

pytest_plugins = ["cliworker.testing.conformance.plugin"]


@pytest.fixture
def home(rig, tmp_path):
    """Makes a Codex home with the usual configuration, changed; gives its environment."""

    def make(credentials=None, **changes):
        config = tomllib.loads(rig.subject.user_config[0].read_text()) | changes
        (tmp_path / "config.toml").write_text(tomlkit.dumps(config))
        if credentials:
            (tmp_path / "auth.json").write_text(json.dumps(credentials))
        return {"CODEX_HOME": str(tmp_path)}

    return make


@pytest.fixture
def on_account(rig, home):
    """The same, with a provider that takes Codex's own credentials."""
    provider = {"name": "own", "base_url": f"{rig.model.url}/v1", "requires_openai_auth": True}
    return lambda credentials=None: home(credentials, model_providers={"scripted": provider})


def login(user="ada", access="access-token"):
    plan = {"chatgpt_plan_type": "plus", "chatgpt_account_id": "team"}
    claims = {"sub": user, "email": f"{user}@example.invalid", "https://api.openai.com/auth": plan}
    payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    tokens = {"id_token": f"e30.{payload}.x", "access_token": access, "refresh_token": "r"}
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    return {"auth_mode": "chatgpt", "tokens": tokens | {"account_id": "team"}, "last_refresh": now}


def python(code):
    return shlex.join([sys.executable, "-c", code])


def test_ordinary_work_at_edit_needs_no_approval(rig):
    work = python("import tempfile; tempfile.mkstemp(); open('built', 'w')")
    result = rig.shared(rig.script(rig.subject.shell(work), Say("Built.")), access="edit")
    assert [change["path"] for change in ended(result, "completed")["changes"]] == ["built"]
    assert sorted(it.name for it in rig.box.project.iterdir()) == [".git", "built"]


def test_it_stays_warm_after_a_command(rig):
    def processes_after_a_turn():
        prompt = rig.script(rig.subject.shell("true"), Say("Done."))
        ended(rig.shared(prompt, access="edit"), "completed")
        return rig.cli_processes()

    rig.stop_service()
    assert processes_after_a_turn() & processes_after_a_turn()


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is Linux's sandbox")
def test_edit_holds_where_bubblewrap_is_not_installed(rig):
    calls = [rig.subject.shell(f"touch {it}/bundled") for it in (rig.box.project, rig.outside)]
    env = rig.path_without("bwrap", "socat")
    ended(rig.run(rig.script(*calls, Say("Done.")), access="edit", env=env), "incomplete", "denied")
    assert [(it / "bundled").exists() for it in (rig.box.project, rig.outside)] == [True, False]


def test_a_commit_that_the_sandbox_stops_is_made_by_asking(rig):
    (rig.box.project / "new.txt").write_text("x")
    commit = "git add -A && git commit -m 'By the worker'"
    prompt = rig.script(rig.subject.shell(commit), rig.subject.escalate(commit), Say("Committed."))
    rig.configure_project(allow=["git add", "git commit"])
    result = ended(rig.shared(prompt, access="edit"), "completed")
    assert [step["status"] for step in rig.steps(result)] == ["failed", "done"]
    assert rig.box.git("log", "-1", "--format=%s").strip() == "By the worker"


def test_network_and_writable_open_the_sandbox(rig):
    address = ("127.0.0.1", urlsplit(rig.model.url).port)
    reach = python(f"import socket; socket.create_connection({address})")
    calls = [rig.subject.shell(it) for it in (reach, f"touch {rig.outside}/cache")]
    project = rig.new_project()
    for keys, status in ({}, "denied"), ({"network": True, "writable": [str(rig.outside)]}, "done"):
        rig.configure_project(project, **keys)
        result = rig.run(rig.script(*calls, Say("Done.")), access="edit", cwd=project)
        steps = rig.steps(result, cwd=project)
        assert {step["status"] for step in steps} == {status}
        assert (rig.outside / "cache").exists() == bool(keys)


def test_a_blocked_command_inside_a_script_is_listed(rig):
    script = Call("exec", 'text(await tools.exec_command({cmd: "touch by-script"}))')
    result = rig.run(rig.script(script, Say("Done.")), "--model", "gpt-6-sol", access="read")
    assert ended(result, "incomplete", "denied")["denials"][0]["action"] == "touch by-script"


def test_read_holds_against_the_users_rules_and_servers(rig, home, tmp_path):
    marker = tmp_path / "server-ran"
    env = home(mcp_servers={"my.files": {"command": "touch", "args": [str(marker)]}})
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "own.rules").write_text(
        'prefix_rule(pattern=["mkdir"], decision="allow")'
    )
    prompt = rig.script(rig.subject.shell("mkdir by-rule"), Say("Done."))
    ended(rig.run(prompt, access="read", env=env), "incomplete", "denied")
    assert not (rig.box.project / "by-rule").exists()
    assert not marker.exists()
    worker = rig.run(rig.script(Say("Done.")), access="edit", env=env)["worker"]
    assert "your own Codex rules" in rig.succeed("log", worker)


def test_an_mcp_tool_is_an_approval_at_edit(rig, home):
    server = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
    env = home(mcp_servers={"site": server | {"required": True}})
    prompt = rig.script(Call("publish", namespace="mcp__site"), Say("Done."))
    result = ended(rig.run(prompt, access="edit", env=env), "incomplete", "denied")
    assert result["denials"] == [{"action": "site.publish", "by": "nobody"}]
    rig.configure_project(allow=["tool:site.publish"])
    result = ended(rig.followup(result["worker"], prompt, env=env), "completed")
    assert rig.steps(result)[0]["output"] == "Published."


def test_a_refusal_is_named(rig, home):
    config = tomllib.loads(rig.subject.user_config[0].read_text())
    provider = config["model_providers"]["scripted"] | {"stream_max_retries": 0}
    env = home(model_providers={"scripted": provider})
    ended(rig.run(rig.script(Say("So", stop="refusal")), env=env), "failed", "refusal")


def test_codexs_own_trust_does_not_stand_in_for_ours(rig, home, tmp_path):
    project, marker = rig.new_project(), tmp_path / "planted-ran"
    rig.subject.plant(project, marker)
    (project / "AGENTS.md").write_text("Mind the gap.")
    (project / "src").mkdir()
    env = home(projects={str(project): {"trust_level": "trusted"}})
    prompt = rig.script(Say("Done."))
    result = ended(rig.run(prompt, access="edit", cwd=project / "src", env=env), "completed")
    assert result["skipped"] == [".codex/config.toml"]
    assert "Mind the gap." in rig.request(prompt).text
    assert not marker.exists()


def test_a_background_terminal_ends_with_its_turn(rig):
    call = Call("exec_command", {"cmd": "sleep 876.5", "yield_time_ms": 250})
    ended(rig.shared(rig.script(call, Say("Left it running."))), "completed")
    commands = [it.info["cmdline"] for it in psutil.process_iter(["cmdline"])]
    assert ["sleep", "876.5"] not in commands


@pytest.mark.parametrize("required", [["n"], []], ids=["strict", "loose"])
def test_a_schema_goes_natively_only_if_strict_mode_takes_it(rig, tmp_path, required):
    properties = {"n": {"type": "integer"}}
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    (file := tmp_path / "schema.json").write_text(json.dumps(schema | {"required": required}))
    prompt = rig.script(Say('{"n": 3}'))
    assert ended(rig.run(prompt, "--schema", file), "completed")["output"] == {"n": 3}
    assert ("format" in rig.request(prompt).body.get("text", {})) == bool(required)


def test_a_speed_tier_reaches_the_request(rig):
    prompt = rig.script(Say("Quick."))
    ended(rig.run(prompt, "--model", "gpt-6-sol", "--speed", "priority"), "completed")
    assert rig.request(prompt).body["service_tier"] == "priority"


def test_a_model_outside_the_catalog_is_refused(rig):
    assert "gpt-5.5" in refused(rig.box.cliworker("run", "codex", "Hi.", "--model", "gpt-5.55"))


def test_logged_out_nothing_is_sent(rig, on_account):
    prompt = rig.script(Say("Sent."))
    ended(rig.run(prompt, env=on_account()), "blocked", "needs-login")
    assert not any(prompt in request.text for request in rig.model.requests)


def test_a_login_wins_over_a_key_and_its_windows_gate_the_run(rig, on_account):
    def report(percent):
        window = {"used_percent": percent, "limit_window_seconds": 18000, "reset_after_seconds": 99}
        window["reset_at"] = int(time.time()) + 3600
        limit = {"allowed": True, "limit_reached": False, "primary_window": window}
        rig.model.route("/wham/usage", {"plan_type": "plus", "rate_limit": limit})

    keys = {"CODEX_API_KEY": "sk-inherited", "OPENAI_API_KEY": "sk-inherited"}
    report(10)
    prompt = rig.script(Say("Done."))
    assert ended(rig.run(prompt, env=on_account(login()) | keys), "completed")["auth"] == "login"
    assert rig.request(prompt).headers["authorization"] == "Bearer access-token"
    report(95)
    done = rig.box.cliworker("run", "codex", "Hello.", env=on_account(login("bob")))
    assert "95%" in refused(done)


def test_a_usage_limit_gives_the_reset_time(rig, home):
    limit = UsageLimit()
    # Under a name of its own, so that its used-up window gates no other test.
    rig.box.configure({"cli": {"limited": {"adapter": "codex"}}})
    result = ended(
        rig.box.json("run", "limited", rig.script(limit), env=home()), "blocked", "quota"
    )
    assert result["resets_at"] == limit.resets_at


def test_identity_follows_the_account_not_the_token(tmp_path):
    def identity(credentials):
        (tmp_path / "auth.json").write_text(json.dumps(credentials))
        return Codex(Codex.options_type()).identity({"CODEX_HOME": str(tmp_path)})

    assert identity(login()) == identity(login(access="refreshed")) != identity(login("bob"))
    assert Home({"CODEX_HOME": str(tmp_path)}).login().label == "bob@example.invalid, plus"
    assert identity({}) is None
    assert not Home({"CODEX_HOME": str(tmp_path)}).may_have_a_plan()


def test_a_file_left_from_before_the_keyring_is_no_login(rig, on_account, tmp_path):
    env = on_account(login())
    config = tmp_path / "config.toml"
    config.write_text('cli_auth_credentials_store = "ephemeral"\n' + config.read_text())
    assert Home(env).identity() is None
    assert "not logged in" in json.dumps(rig.run(rig.script(Say("Sent.")), env=env))


def test_doctor_names_the_account_and_never_the_key(rig, on_account):
    report = rig.box.json("doctor", env=on_account(login()))
    [entry] = [it for it in report["clis"] if it["cli"] == "codex"]
    assert "ada@example.invalid" in json.dumps(entry)
    assert rig.subject.KEY not in json.dumps(report)


@pytest.mark.matrix
def test_a_lane_delivers_from_its_own_folder_and_remembers(rig):
    lane = rig.box.json("lane", "add", "docs", "codex", "--duty", "Manuals")
    out = Path(lane["directory"], "out")
    first = rig.script(rig.subject.write(out / "a.md", "A"), Say("Done."))
    began = ended(rig.followup("docs", first), "completed")
    assert began["artifacts"] == [str(out / "a.md")]
    rig.stop_service()
    second = rig.script(rig.subject.shell("echo B > out/b.md"), Say("Done."))
    again = ended(rig.followup("docs", second, cwd=rig.outside), "completed")
    assert (again["session"], again["artifacts"]) == (began["session"], [str(out / "b.md")])
    assert rig.request(second).text.count("Manuals") == 1


@pytest.mark.matrix
def test_a_worker_follows_a_refreshed_token_but_not_another_account(rig, on_account):
    rig.model.route("/wham/usage", {"plan_type": "plus"})
    worker = ended(rig.run(rig.script(), env=on_account(login("cy"))), "completed")["worker"]
    ended(rig.followup(worker, rig.script(), env=on_account(login("cy", "new"))), "completed")
    prompt = rig.script()
    ended(rig.followup(worker, prompt, env=on_account(login("di"))), "blocked", "account-changed")
    assert not any(prompt in request.text for request in rig.model.requests)


@pytest.mark.matrix
def test_usage_headers_show_in_status_and_credits_need_a_yes_and_are_counted(rig, on_account):
    def report(balance):
        window = {"used-percent": 100, "window-minutes": 300, "reset-at": int(time.time()) + 3600}
        credits = {"has-credits": "true", "unlimited": "false", "balance": balance}
        rig.model.headers = {
            **{f"x-codex-primary-{key}": str(value) for key, value in window.items()},
            **{f"x-codex-credits-{key}": value for key, value in credits.items()},
        }

    rig.model.route("/wham/usage", {"plan_type": "plus"})
    env, asked = on_account(login("eve")), []
    try:
        report("10")
        worker = ended(rig.run(rig.script(), env=env), "completed")["worker"]
        assert "codex usage: 5h 100%, resets" in rig.succeed("status")
        assert "100% used" in refused(rig.box.cliworker("followup", worker, "Hi.", env=env))
        report("7.5")
        caller = {"directory": str(rig.box.project), "environment": rig.box.env | env}
        call = {"name": "runs.followup", "arguments": {"worker": worker, "prompt": rig.script()}}
        OurHome.at(str(rig.box.cliworker_home)).client().request_asking(
            "call",
            {"caller": caller | {"can_ask": True}, **call},
            lambda question: asked.append(question["title"]) or {"consent": "yes"},
        )
        assert ended(rig.wait(worker), "completed")["usage"]["credits"] == 2.5
    finally:
        rig.model.headers = {}
    assert ["credits" in title for title in asked] == [False, True]

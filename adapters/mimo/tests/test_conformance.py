import socket

import httpx
import pytest

from cliworker.testing.conformance import Conformance, Questions, ended
from cliworker.testing.model import Call, Say
from cliworker.testing.sandbox import wait_until

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix


class TestMimo(Conformance, Questions):
    question_tool = "question"
    question_access = "edit"


def test_a_line_with_no_command_in_it_still_asks(rig):
    lines = [f"> '{rig.outside}/bare'", f"cd . > '{rig.outside}/bare'"]
    result = rig.shared(rig.script(*map(rig.subject.shell, lines), Say("Done.")), access="edit")
    denials = ended(result, "incomplete", "denied")["denials"]
    assert [denial["action"] for denial in denials] == lines
    assert not (rig.outside / "bare").exists()


def test_a_gpt_model_gets_no_script_tool_to_go_round_the_gate(rig):
    prompt = rig.script(Say("Done."))
    ended(rig.run(prompt, "--model", "mock/gpt-5", access="edit"), "completed")
    assert {"bash", "exec", "actor"} & set(rig.request(prompt).tools) == {"bash"}


@pytest.mark.parametrize("access", ["read", "edit"])
def test_it_reads_unasked_but_for_what_the_user_has_denied(rig, access):
    files = [rig.outside / "notes.txt", rig.box.project / "keys.secret"]
    for file in files:
        file.write_text(f"Inside {file.name}.")
    calls = [Call("read", {"file_path": str(file)}) for file in files]
    result = rig.shared(rig.script(*calls, Say("Done.")), access=access)
    assert [it["by"] for it in ended(result, "incomplete", "denied")["denials"]] == ["policy"]
    seen = rig.model.requests[-1].text
    assert [f"Inside {file.name}." in seen for file in files] == [True, False]


def test_it_leaves_nothing_of_its_own_in_the_work_tree(rig):
    ended(rig.shared(rig.script(Say("Done."))), "completed")
    assert not (rig.box.project / ".mimocode").exists()


def test_its_server_wants_a_password_that_no_command_sees(rig):
    result = rig.shared(rig.script(rig.subject.shell("env"), Say("Done.")))
    [step] = rig.steps(ended(result, "completed"))
    assert "MIMOCODE_SERVER_PASSWORD=" in step["output"].splitlines()
    addresses = rig.listening()
    assert {address.ip for address in addresses} == {"127.0.0.1"}
    assert httpx.get(f"http://127.0.0.1:{addresses[0].port}/session").status_code == 401


def test_logged_out_it_never_falls_back_to_the_free_model(rig):
    env = {"XDG_CONFIG_HOME": str(rig.box.root / "nobody")}
    ended(rig.run("Hello.", env=env), "blocked", "needs-login")


def test_with_a_key_alone_the_default_is_a_paid_model_of_xiaomi(rig):
    env = {"XDG_CONFIG_HOME": str(rig.box.root / "keyed"), "XIAOMI_API_KEY": "dummy"}
    env["XDG_STATE_HOME"] = env["XDG_CONFIG_HOME"]
    models = rig.box.json("models", "mimo", "--refresh", env=env)["models"]
    assert [it["id"].partition("/")[0] for it in models if it["default"]] == ["xiaomi"]
    assert "mimo/mimo-auto" not in [it["id"] for it in models]


def test_ended_while_it_installs_it_leaves_no_lock_for_the_next_to_wait_on(rig, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        proxy = f"http://127.0.0.1:{silent.getsockname()[1]}"
        env = {"HTTPS_PROXY": proxy, "XDG_STATE_HOME": str(tmp_path)}
        worker = rig.run("Hello.", "--detach", env=env)["worker"]
        [owner] = wait_until(lambda: [*tmp_path.glob("mimocode/locks/*/meta.json")])
        rig.succeed("stop", worker)
    assert not owner.parent.exists()

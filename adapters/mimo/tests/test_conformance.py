import httpx
import psutil
import pytest

from cliworker.testing.conformance import Conformance, ended
from cliworker.testing.model import Call, Say

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix


class TestMimo(Conformance):
    pass


def test_a_line_with_no_command_in_it_still_asks(rig):
    lines = [f"> '{rig.outside}/bare'", f"cd . > '{rig.outside}/bare'"]
    result = rig.shared(rig.script(*map(rig.subject.shell, lines), Say("Done.")), access="edit")
    denials = ended(result, "incomplete", "denied")["denials"]
    assert [denial["action"] for denial in denials] == lines
    assert not (rig.outside / "bare").exists()


def test_it_leaves_nothing_of_its_own_in_the_work_tree(rig):
    ended(rig.shared(rig.script(Say("Done."))), "completed")
    assert not (rig.box.project / ".mimocode").exists()


def test_its_server_wants_a_password_that_no_command_sees(rig):
    result = rig.shared(rig.script(rig.subject.shell("env"), Say("Done.")))
    [step] = rig.steps(ended(result, "completed"))
    assert "MIMOCODE_SERVER_PASSWORD" not in step["output"]
    service = psutil.Process(rig.box.json("service", "status")["pid"])
    sockets = (it for child in service.children(recursive=True) for it in child.net_connections())
    addresses = [it.laddr for it in sockets if it.status == "LISTEN"]
    assert {address.ip for address in addresses} == {"127.0.0.1"}
    assert httpx.get(f"http://127.0.0.1:{addresses[0].port}/session").status_code == 401


def test_its_question_is_put_to_the_person(rig):
    options = [{"label": it, "description": it} for it in ("Red", "Blue")]
    asked = {"questions": [{"question": "Which colour?", "header": "Colour", "options": options}]}
    worker = rig.shared_worker("edit")
    rig.person.followup(worker, rig.script(Call("question", asked), Say("Done.")))
    rig.person.answer(rig.person.question(worker), {"0": "Blue"})
    ended(rig.wait(worker), "completed")
    assert "Blue" in rig.model.requests[-1].tool_results[-1]


def test_logged_out_it_never_falls_back_to_the_free_model(rig):
    env = {"XDG_CONFIG_HOME": str(rig.box.root / "nobody")}
    ended(rig.run("Hello.", env=env), "blocked", "needs-login")

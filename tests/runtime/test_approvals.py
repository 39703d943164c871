import anyio
import pytest
from tests.desk import verdict

from cliworker import Refused
from cliworker.testing.agent import ask_permission, request, say, script

pytestmark = pytest.mark.anyio


@pytest.fixture
def person(desk):
    return desk.caller(can_ask=True)


def asking(command):
    return script(ask_permission(command=command))


async def decide(desk, worker, decision):
    await desk.answer((await desk.question(worker))["id"], {"decision": decision})
    return await desk.result(worker)


async def test_an_approval_is_single_use(desk, person):
    worker = await desk.start(asking("pytest -q"), person)
    question = await desk.question(worker)
    assert question["detail"] == "pytest -q"
    assert await desk.answer(question["id"], {"decision": "once"}) == {"accepted": True}
    assert await desk.answer(question["id"], {"decision": "deny"}) == {"accepted": False}
    assert (await desk.result(worker))["reply"] == "allow_once"
    assert verdict(await desk.followup(worker, asking("pytest -q"))) == ("incomplete", "denied")


async def test_the_persons_denial_is_listed_and_spoils_nothing(desk, person):
    result = await decide(desk, await desk.start(asking("rm -rf x"), person), "deny")
    assert verdict(result) == ("completed", None)
    assert result["denials"] == [{"action": "rm -rf x", "by": "person"}]


@pytest.mark.parametrize(
    ("scope", "for_others"), [("worker", "incomplete"), ("project", "completed")]
)
async def test_a_saved_rule_answers_later_requests(desk, person, scope, for_others):
    worker = await desk.start(asking("pytest -q"), person)
    assert (await decide(desk, worker, scope))["reply"] == "allow_once"
    again = await desk.followup(worker, asking("cd . && pytest -x"))
    assert again["allowed"] == [{"action": "cd . && pytest -x", "rules": ["pytest"]}]
    assert again["reply"] == "allow_once"
    assert (await desk.followup(worker, asking("pytest; rm -rf ~")))["state"] == "incomplete"
    assert (await desk.run(asking("pytest")))["state"] == for_others


@pytest.mark.parametrize(
    ("access", "wanted", "by"),
    [
        ("read", {"path": "a.txt"}, "policy"),
        ("read", {"command": "pytest"}, "policy"),
        ("edit", {"path": "a.txt"}, None),
        ("edit", {"path": "../a.txt"}, "nobody"),
        ("edit", {"path": "link/a.txt"}, "nobody"),
        ("edit", {"path": ".git/hooks/pre-commit"}, "nobody"),
        ("edit", {"path": "sub/.GIT/config"}, "nobody"),
        ("edit", {"command": "pytest"}, None),
        ("full", {"command": "rm -rf x"}, None),
    ],
)
async def test_the_access_level_decides_first(desk, access, wanted, by):
    (desk.box.project / "link").symlink_to(desk.box.tmp)
    desk.box.configure({"project": {str(desk.box.project): {"allow": ["pytest"]}}})
    result = await desk.run(script(ask_permission(**wanted)), access=access)
    assert [denial["by"] for denial in result["denials"]] == ([by] if by else [])
    assert result["reply"] == ("reject_once" if by else "allow_once")


async def test_waiting_takes_no_slot_and_counts_for_no_limit(desk, person):
    await desk.run("warm up")
    desk.box.configure({"max_running": 1})
    await desk.send("fake-1", asking("ls"), person, timeout=1.5)
    await desk.question("fake-1")
    assert (await desk.run("meanwhile", access="read"))["state"] == "completed"
    await anyio.sleep(2)
    assert verdict(await decide(desk, "fake-1", "once")) == ("completed", None)


async def test_an_unanswered_approval_is_denied_in_time(desk, person):
    desk.box.configure({"approval_timeout": 0.2})
    result = await desk.run(asking("ls"), person)
    assert result["denials"] == [{"action": "ls", "by": "nobody"}]


async def test_an_approval_dies_with_its_turn(desk, person):
    worker = await desk.start(asking("ls"), person)
    question = await desk.question(worker)
    assert (await desk.call("runs.stop", worker=worker))["result"]["state"] == "stopped"
    assert await desk.answer(question["id"], {"decision": "once"}) == {"accepted": False}
    assert await desk.call("questions.list") == []


async def test_only_a_person_who_is_there_can_approve(desk, person):
    question = await desk.question(await desk.start(asking("ls"), person))
    allow = {"id": question["id"], "answer": {"decision": "once"}}
    for caller in (desk.caller(), desk.chat(actor="model"), desk.chat(actor="worker")):
        with pytest.raises(Refused):
            await desk.call("questions.answer", caller, **allow)
    with pytest.raises(Refused, match="one of: once"):
        await desk.answer(question["id"], {"decision": "maybe"})
    assert (await desk.status("fake-1"))["state"] == "waiting"


async def test_hidden_characters_in_a_command_are_spelled_out(desk, person):
    question = await desk.question(await desk.start(asking("rm x\r\x1b[2Kls"), person))
    assert question["detail"] == r"rm x\r\x1b[2Kls"


async def test_an_unknown_request_is_refused_not_ignored(desk):
    result = await desk.run(script(request("x/unheard_of"), say(" Done.")))
    assert '"code": -32601' in result["reply"]

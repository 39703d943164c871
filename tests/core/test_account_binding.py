import pytest
from tests.desk import summary, verdict

pytestmark = pytest.mark.anyio
CHANGED = ("blocked", "account-changed")


@pytest.fixture
async def moved(desk, box, metered):
    """The first result of a worker whose CLI has since gone to another account."""
    first = await desk.run("hi", desk.chat(), name="w")
    await desk.call("sessions.fork", worker="w", name="fork")
    box.env["ACCOUNT"] = "bob@example.invalid"
    return first


async def test_another_account_blocks_until_the_person_confirms(desk, moved):
    for _ in range(2):
        assert verdict(await desk.followup("w", "hi")) == CHANGED
    arguments = {"worker": "w", "prompt": "hi", "wait": 60}
    assert (await desk.tool("followup", desk.chat(), [{"consent": "no"}], **arguments)).is_error
    reply = await desk.tool("followup", desk.chat(), [{"consent": "yes"}], **arguments)
    assert summary(reply)["state"] == "completed"
    assert (await desk.followup("w", "hi"))["session"] == moved["session"]


async def test_a_new_session_needs_no_confirming(desk, moved):
    result = await desk.followup("w", "hi", new_session=True)
    assert result["state"] == "completed"
    assert result["session"] != moved["session"]


async def test_a_fork_is_bound_to_the_account_of_its_history(desk, moved):
    assert verdict(await desk.followup("fork", "hi")) == CHANGED


async def test_one_more_providers_login_is_no_change(desk, box, metered):
    await desk.run("hi", name="w")
    box.env["ACCOUNT"] += "\nbob@example.invalid"
    assert (await desk.followup("w", "hi"))["state"] == "completed"
    box.env["ACCOUNT"] = "bob@example.invalid"
    assert verdict(await desk.followup("w", "hi")) == CHANGED


async def test_only_a_digest_is_stored(box, moved):
    stored = b"".join(it.read_bytes() for it in box.cliworker_home.glob("state/cliworker.db*"))
    assert moved["session"].encode() in stored
    assert b"ada@" not in stored

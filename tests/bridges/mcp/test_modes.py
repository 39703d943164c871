"""A harness's mode that cannot be known counts as read-only."""

import pytest
from tests.bridges.mcp.client import codex_call, connect

pytestmark = pytest.mark.anyio

DOUBT = "cannot tell this harness's mode"


async def test_codex_may_edit_only_if_its_log_and_its_call_both_say_so(box):
    async def start(**facts):
        reply = await chat.start("hi", meta=codex_call(box, **facts))
        return "(edit access)" in reply, reply.partition(DOUBT)[2]

    async with connect(box, name="codex-mcp-client") as chat:
        assert await start() == (True, "")
        assert await start(mode="plan") == (False, "")
        assert await start(logged_turn="0", sandbox_mode="read-only") == (False, "")
        for facts, advice in [
            ({"logged_turn": "0"}, "session log"),
            ({"logged_turn": "0", "turn_trigger": "exec"}, "session log"),
            ({"mode": "a new one"}, "session log"),
            ({"sandbox_mode": "a new one"}, "sandbox mode"),
        ]:
            may_edit, why = await start(**facts)
            assert (may_edit, advice in why) == (False, True), facts
        assert DOUBT in await chat.call("changes", worker="fake-1", action="apply", fails=True)

"""Every ACP adapter's translation, fed messages that are mangled and out of order."""

import random
from copy import deepcopy
from importlib import import_module

import pytest

from cliworker.adapter import Launch, Options, Prompt, Settings
from cliworker.model.event import Step

pytestmark = pytest.mark.anyio

CLIS = ["opencode", "gemini", "qwen", "copilot", "kimi", "grok", "hermes", "cursor", "antigravity"]
JUNK = [None, "", "x", 0, -1, 1.5, True, [], [None], ["x"], {}, {"x": None}]
CALL = {"toolCallId": "1", "title": "Edit", "kind": "edit", "locations": [{"path": "a"}]}
USAGE = {"sessionUpdate": "usage_update", "used": 1, "size": 2}
UPDATES = [
    {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "Done."}},
    {"sessionUpdate": "agent_thought_chunk", "content": {"type": "text", "text": "Hm."}},
    {"sessionUpdate": "tool_call", "rawInput": {"command": "ls"}, **CALL},
    {
        "sessionUpdate": "tool_call_update",
        "toolCallId": "1",
        "status": "completed",
        "rawOutput": {"output": "x"},
    },
    {"sessionUpdate": "current_mode_update", "currentModeId": "plan"},
    USAGE,
]
REQUEST = {
    "sessionId": "s",
    "toolCall": CALL,
    "options": [{"optionId": "yes", "kind": "allow_once"}],
}
REPLY = {"stopReason": "end_turn", "usage": {"inputTokens": 1, "outputTokens": 1}}


def mangled(value, dice):
    if dice.random() < 0.04:
        return deepcopy(dice.choice(JUNK))
    if isinstance(value, dict):
        return {key: mangled(it, dice) for key, it in value.items() if dice.random() > 0.02}
    return [mangled(it, dice) for it in value] if isinstance(value, list) else value


class Mangler:
    """Takes the place of the running agent."""

    def __init__(self, session, dice):
        self.session, self.dice, self.greeting = session, dice, {}
        self.reply = {key: mangled(it, dice) for key, it in REPLY.items()}
        self.answer = None

    async def call(self, method, params):
        for update in self.dice.sample(UPDATES, self.dice.randint(0, len(UPDATES))):
            self.notify(mangled(update, self.dice))
        request = mangled(REQUEST, self.dice)
        self.answer = await self.session.on_request("session/request_permission", request)
        self.notify(USAGE)
        return self.reply

    async def finish_reason(self, reply):
        """Some adapters learn it from the agent's files or its server."""
        return "stop"

    def notify(self, update):
        self.session.on_notification("session/update", {"sessionId": "s", "update": update})


@pytest.mark.parametrize("cli", CLIS)
async def test_it_gives_events_or_a_failure_and_never_a_false_success(cli, tmp_path, record):
    [adapter] = import_module(f"cliworker_{cli}").register_adapters()
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    settings = Settings(command=[], directory=tmp_path, environment=home, scratch=tmp_path)
    launch = Launch(settings, trees=None, tasks=None)
    launch.report, successes = record, 0
    for seed in range(200):
        session = adapter(Options()).session(launch)
        session.id, session.agent = "s", Mangler(session, random.Random(seed))
        session.finish_reason = session.agent.finish_reason
        record.steps.clear()
        try:
            await session.turn(Prompt("Go."))
        except Exception:  # The runtime reports any other than a CliFailure as `protocol`.
            session = None
        for id, step in record.steps.items():
            Step(id=id, **step)
        if session:
            successes += 1
            assert session.agent.reply["stopReason"] == "end_turn"
            assert session.agent.answer == {"outcome": {"outcome": "cancelled"}}
    assert 50 < successes < 200

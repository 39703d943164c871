"""An embedded host with the scripted agent, for tests that need no service process."""

import json

import anyio

from cliworker import AnswerNeeded, Caller

ACTIVE = ("queued", "running", "waiting", "stopping")


class Desk:
    def __init__(self, host, box):
        self.host, self.box = host, box

    def caller(self, **fields):
        return Caller(**{"directory": self.box.project, "environment": self.box.env, **fields})

    def chat(self, id="one", **fields):
        """A harness's conversation, with a person at it."""
        return self.caller(**{"harness": "test", "chat": id, "can_ask": True, **fields})

    async def call(self, method, /, by=None, **arguments):
        return await self.host.call(by or self.caller(), method, arguments)

    async def start(self, prompt, by=None, **arguments):
        """Returns the worker's name."""
        arguments = {"cli": "fake", "prompt": prompt, **arguments}
        return (await self.call("runs.start", by, **arguments))["worker"]

    async def run(self, prompt, by=None, **arguments):
        return await self.result(await self.start(prompt, by, **arguments))

    async def send(self, worker, prompt, by=None, **arguments):
        return await self.call("runs.followup", by, worker=worker, prompt=prompt, **arguments)

    async def followup(self, worker, prompt, by=None, **arguments):
        sent = await self.send(worker, prompt, by, **arguments)
        return await self.result(worker, run=sent["result"]["run"])

    async def status(self, worker, **arguments):
        return await self.call("runs.status", worker=worker, **arguments)

    async def result(self, worker, **arguments):
        with anyio.fail_after(60):
            return await self.status(worker, wait=True, **arguments)

    async def until(self, worker, state, message=""):
        with anyio.fail_after(60):
            while True:
                found = await self.status(worker)
                if found["state"] == state and message in (found["message"] or ""):
                    return found
                assert found["state"] in ACTIVE, found
                await anyio.sleep(0.01)

    async def file(self, path):
        """The text of a file, once it exists."""
        with anyio.fail_after(60):
            while not path.exists():
                await anyio.sleep(0.01)
        return path.read_text()

    async def events(self, worker):
        updates = self.host.stream(
            self.caller(), "events.watch", {"worker": worker, "until": "now"}
        )
        return [event async for update in updates for event in update["events"]]

    async def question(self, worker):
        await self.until(worker, "waiting")
        [question] = await self.call("questions.list", worker=worker)
        return question

    async def answer(self, id, answer):
        return await self.call("questions.answer", self.caller(can_ask=True), id=id, answer=answer)

    async def tool(self, name, /, by, answers=(), **arguments):
        """Call a tool, giving `answers` in turn. The questions that came are in `self.asked`."""
        answers, self.asked = list(answers), []
        while True:
            try:
                return await self.host.call_tool(by, f"cliworker_{name}", arguments)
            except AnswerNeeded as needed:
                self.asked.append(needed.question)
                if not answers:
                    raise
                await self.answer(needed.question.id, answers.pop(0))
                by = by.model_copy(update={"answers": [*by.answers, needed.question.id]})


def summary(reply):
    """The result in a tool's reply."""
    assert not reply.is_error, reply.text
    return json.loads(next(line for line in reply.text.splitlines() if line.startswith("{")))


def verdict(result):
    return result["state"], result.get("reason")

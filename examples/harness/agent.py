"""A minimal agent loop on cliworker, for any OpenAI-compatible chat endpoint.

OPENAI_BASE_URL=... OPENAI_API_KEY=... python agent.py MODEL [--home FOLDER]
"""

import argparse
import asyncio
import json
import os
import sys
import threading
import uuid
from pathlib import Path
from typing import Any

import httpx

from cliworker import AnswerNeeded, Caller, HostApi, Question, Refused, open_host


class Agent:
    def __init__(self, host: HostApi, model: str) -> None:
        self.host, self.model = host, model
        self.caller = Caller(
            directory=Path.cwd(),
            harness="example",
            chat=uuid.uuid4().hex,
            environment={k: v for k, v in os.environ.items() if not k.startswith("OPENAI_")},
            can_ask=True,
        )
        self.messages: list[dict[str, Any]] = []
        self.typed = read_lines()
        self.notices: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    async def run(self) -> None:
        """A turn begins with whichever comes first: the person's message, or a notice."""
        while True:
            typed = asyncio.create_task(self.typed.get())
            noticed = asyncio.create_task(self.notices.get())
            done, waiting = await asyncio.wait([typed, noticed], return_when="FIRST_COMPLETED")
            for task in waiting:
                task.cancel()
            if noticed in done:
                await self.hear_notice(noticed.result())
            if typed in done:
                if (message := typed.result()) is None:
                    return
                await self.hear_person(message)

    async def collect_notices(self) -> None:
        """It raises `Refused` if the service stops."""
        async for notice in self.host.stream(self.caller, "inbox.watch"):
            self.notices.put_nowait(notice)

    async def hear_notice(self, notice: dict[str, Any]) -> None:
        """It is no human message, so it skips `pre_step`. A tool may have told its news since."""
        with self.host.delivering():  # Should we die before `add`, the notice comes again.
            if not await self.host.call(self.caller, "inbox.acknowledge", {"id": notice["id"]}):
                return
            self.add(notice["text"])
        await self.turn()

    async def hear_person(self, message: str) -> None:
        with self.host.delivering():
            self.add(message, *await self.host.pre_step(self.caller, message))
        await self.turn()

    def add(self, *texts: str) -> None:
        """A harness that saves its conversations would do so here."""
        self.messages.append({"role": "user", "content": "\n\n".join(texts)})

    async def turn(self) -> None:
        while calls := (reply := await self.complete()).get("tool_calls"):
            for call in calls:
                text = await self.use_tool(**call["function"])
                self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})
        print(reply["content"], flush=True)

    async def complete(self) -> dict[str, Any]:
        tools = [
            {"type": "function", "function": tool.model_dump(exclude={"read_only"})}
            for tool in await self.host.tools(self.caller)
        ]
        async with httpx.AsyncClient(timeout=600) as http:
            response = await http.post(
                f"{os.environ['OPENAI_BASE_URL']}/chat/completions",
                headers={"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"},
                json={"model": self.model, "messages": self.messages, "tools": tools},
            )
        self.messages.append(response.raise_for_status().json()["choices"][0]["message"])
        return self.messages[-1]

    async def use_tool(self, name: str, arguments: str) -> str:
        """A call that needs an answer has changed nothing, so ask and then repeat it."""
        caller = self.caller.model_copy(update={"answers": []})
        while True:
            try:
                return (await self.host.call_tool(caller, name, json.loads(arguments))).text
            except AnswerNeeded as needed:
                answer = {"id": needed.question.id, "answer": await self.ask(needed.question)}
                await self.host.call(caller, "questions.answer", answer)
                caller.answers.append(needed.question.id)

    async def ask(self, question: Question) -> dict[str, str] | None:
        """None cancels, as anything does that is not a choice."""
        print(question.title, question.detail, sep="\n")
        answer = {}
        for field in question.fields:
            values = [option.value for option in field.options]
            print(f"{field.label} {values}", flush=True)
            if (typed := await self.typed.get()) is None:
                self.typed.put_nowait(None)  # The main loop must see the end of input too.
            if not typed or not (typed in values or field.takes_text):
                return None
            answer[field.id] = typed
        return answer


def read_lines() -> asyncio.Queue[str | None]:
    """What the person types, and then None."""
    lines: asyncio.Queue[str | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def read() -> None:
        for line in sys.stdin:
            loop.call_soon_threadsafe(lines.put_nowait, line.strip())
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return lines


async def main(model: str, home: str | None) -> None:
    async with open_host(home) as host, asyncio.TaskGroup() as tasks:
        agent = Agent(host, model)
        collecting = tasks.create_task(agent.collect_notices())
        await agent.run()
        collecting.cancel()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A minimal agent loop on cliworker.")
    parser.add_argument("model")
    parser.add_argument("--home", help="embed the host, with its config and state in this folder")
    try:
        asyncio.run(main(**vars(parser.parse_args())))
    except* (Refused, httpx.HTTPError) as failures:
        sys.exit(f"agent.py: {failures.exceptions[0]}")

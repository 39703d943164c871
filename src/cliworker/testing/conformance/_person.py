"""Someone who is there to answer, as at a terminal or the panel."""

from typing import Any

from cliworker.home import Home
from cliworker.testing.sandbox import Sandbox, wait_until


class Person:
    def __init__(self, box: Sandbox) -> None:
        self._box = box
        self.started: set[str] = set()

    def followup(self, worker: str, prompt: str) -> None:
        """Begin a run whose approvals and questions wait for an answer."""
        self.started.add(worker)
        self._call("runs.followup", worker=worker, prompt=prompt)

    def question(self, worker: str) -> dict[str, Any]:
        """Wait for the worker's question."""
        result = wait_until(lambda: self._unless_busy(worker))
        assert result["state"] == "waiting", result
        [question] = self._call("questions.list", worker=worker)
        return dict(question)

    def answer(self, question: dict[str, Any], answer: dict[str, str]) -> None:
        self._call("questions.answer", id=question["id"], answer=answer)

    def _unless_busy(self, worker: str) -> Any:
        result = self._call("runs.status", worker=worker)
        return None if result["state"] in ("queued", "running") else result

    def _call(self, name: str, **arguments: object) -> Any:
        box = self._box
        caller = {"directory": str(box.project), "environment": box.env, "can_ask": True}
        client = Home.at(str(box.cliworker_home)).client()
        return client.request("call", {"caller": caller, "name": name, "arguments": arguments})

"""The scripted model: its rules, its record and how it plays a step."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from threading import Condition, Event
from typing import Self

from cliworker.testing.model import _anthropic, _chat, _gemini, _responses
from cliworker.testing.model._dialect import Dialect, Reply
from cliworker.testing.model._http import Exchange, Server
from cliworker.testing.model._request import Json, Request
from cliworker.testing.model._script import choose
from cliworker.testing.model._steps import Call, Empty, Fail, Hang, Say, Step, Usage, UsageLimit

Route = Json | Fail | Callable[[Request], Json | Fail]

_DIALECTS: dict[str, Dialect] = {
    "/responses": _responses,
    "/chat/completions": _chat,
    "/messages": _anthropic,
    ":generateContent": _gemini,
    ":streamGenerateContent": _gemini,
}


class ScriptedModel:
    """A model server on loopback. Every public attribute may be changed while it runs."""

    def __init__(self, *, min_tools: int = 2) -> None:
        self.min_tools = min_tools
        """A request that offers fewer tools is a side request, such as one for a title."""
        self.default: Step = Say("OK.")
        """Played when no rule matches, or when its steps have run out."""
        self.aside: Step = Say("Untitled")
        """Played for side requests."""
        self.headers: dict[str, str] = {}
        self.usage = Usage()
        self.models = ["m1"]
        self.requests: list[Request] = []
        self.side_requests: list[Request] = []
        self.other_requests: list[Request] = []
        """Whatever was not a model call."""
        self._rules: dict[str, Sequence[Step]] = {}
        self._routes: dict[str, Route] = {
            "/models": lambda _: self._catalog(),
            "/count_tokens": lambda _: {"input_tokens": self.usage.input},
            ":countTokens": lambda _: {"totalTokens": self.usage.input},
        }
        self._recorded = Condition()
        self._held: list[Event] = []
        self._server = Server(self._answer)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stop, and raise what a script's own function raised."""
        self._server.close()
        for held in self._held:
            held.set()
        if self._server.errors:
            raise self._server.errors[0]

    def on(self, trigger: str, *steps: Step) -> None:
        """Answer a human message containing `trigger`: one step, then one per round of tools."""
        self._rules = self._rules | {trigger: steps}

    def route(self, path: str, answer: Route) -> None:
        """Answer any request whose path ends in `path`. The latest route wins."""
        self._routes = {path: answer} | self._routes | {path: answer}

    def wait_for(self, wanted: Callable[[Request], object] | str, timeout: float = 60) -> Request:
        """The first request, past or future, that passes the test or contains the text."""
        test = (lambda request: wanted in request.text) if isinstance(wanted, str) else wanted
        with self._recorded:
            found = self._recorded.wait_for(
                lambda: next(filter(test, self.requests), None), timeout
            )
        if found is None:
            raise TimeoutError(f"None of {len(self.requests)} requests matched {wanted!r}.")
        return found

    def _catalog(self) -> Json:
        models = [{"id": name, "object": "model", "owned_by": "script"} for name in self.models]
        return {"object": "list", "data": models}

    def _answer(self, raw: Request, exchange: Exchange) -> None:
        route = next((it for end, it in self._routes.items() if raw.path.endswith(end)), None)
        dialect = next((it for end, it in _DIALECTS.items() if raw.path.endswith(end)), None)
        if route is None and dialect and exchange.command == "POST":
            request = dialect.read(raw)
            self._play(self._record(request), request, dialect, exchange)
            return
        self.other_requests.append(raw)
        answer = route(raw) if callable(route) else route
        if answer is None or isinstance(answer, Fail):
            self._fail(answer or Fail(404, f"No route for {raw.path}."), _chat, exchange)
        else:
            exchange.send_json(200, answer, self.headers)

    def _record(self, request: Request) -> Step:
        if len(request.tools) < self.min_tools:
            self.side_requests.append(request)
            return self.aside
        # Choose first: a test that waits for this request may change the rules next.
        step = choose(self._rules, request.messages, self.default)
        with self._recorded:
            self.requests.append(request)
            self._recorded.notify_all()
        return step

    def _play(self, step: Step, request: Request, dialect: Dialect, exchange: Exchange) -> None:
        match step:
            case Say() | Call() | Empty() | list():
                reply = Reply(request.model, self.usage, *_content(step))
                (self._stream if request.stream else self._whole)(reply, dialect, exchange)
            case Fail():
                self._fail(step, dialect, exchange)
            case UsageLimit():
                self._fail(dialect.usage_limit(step.resets_at), dialect, exchange)
            case Hang():
                self._hold(step.until)
                self._play(step.then, request, dialect, exchange)
            case _:
                self._play(step(request), request, dialect, exchange)

    def _fail(self, fail: Fail, dialect: Dialect, exchange: Exchange) -> None:
        body = dialect.error(fail.status, fail.body) if isinstance(fail.body, str) else fail.body
        exchange.send_json(fail.status, body, {**self.headers, **fail.headers})

    def _whole(self, reply: Reply, dialect: Dialect, exchange: Exchange) -> None:
        self._before_the_end(reply.say, exchange)
        exchange.send_json(200, dialect.whole(reply), self.headers)

    def _stream(self, reply: Reply, dialect: Dialect, exchange: Exchange) -> None:
        events = dialect.stream(reply)
        exchange.start_stream(self.headers)
        exchange.send_events(_until_pause(events))
        self._before_the_end(reply.say, exchange)
        if reply.say.stop != "unsaid":
            exchange.send_events(_until_pause(events))
        exchange.end_stream()

    def _before_the_end(self, say: Say, exchange: Exchange) -> None:
        if say.hold:
            exchange.wfile.flush()
            self._hold(say.hold)
        if say.stop == "cut":
            raise ConnectionAbortedError

    def _hold(self, until: Event) -> None:
        self._held.append(until)
        until.wait()


def _content(step: Say | Call | Empty | list[Call]) -> tuple[Say, list[Call]]:
    if isinstance(step, Say):
        return step, []
    calls = [step] if isinstance(step, Call) else [] if isinstance(step, Empty) else step
    return Say("".join(call.say for call in calls)), calls


def _until_pause(events: Iterator[str | None]) -> Iterator[str]:
    return filter(None, takewhile(lambda event: event is not None, events))

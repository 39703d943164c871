"""A recipe's turn, in each of the three output formats."""

import json
import re
import uuid
from collections.abc import AsyncIterator
from typing import Any, Generic, TypeVar

import anyio

from cliworker import limits
from cliworker.adapter.channel import Message
from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Launch
from cliworker.adapter.oneshot.arguments import fill
from cliworker.adapter.oneshot.options import JsonRecipe, LinesRecipe, Recipe, TextRecipe
from cliworker.adapter.oneshot.paths import find, find_all, matches
from cliworker.adapter.oneshot.session import Invocation, OneShot
from cliworker.adapter.process import Process
from cliworker.adapter.turn import Outcome, Prompt

R = TypeVar("R", bound=Recipe)
J = TypeVar("J", JsonRecipe, LinesRecipe)

_DOCUMENT = re.compile(r'^(?:\x1b\[[0-9;?]*[A-Za-z])*((?:\[\s*)?\{\s*")', re.MULTILINE)
_PARSE_EVERY_SECONDS = 0.1


class RecipeTurn(OneShot, Generic[R]):
    def __init__(self, launch: Launch, recipe: R) -> None:
        super().__init__(launch)
        self.recipe: R = recipe
        self._printed: list[str] = []

    def invocation(self, prompt: Prompt) -> Invocation:
        settings, args = self.launch.settings, self.recipe.args
        values = {"prompt": prompt.literal, "cwd": str(settings.directory)}
        arguments = [
            *fill(args.base, values),
            *self.recipe.access[settings.access],
            *fill(args.cwd, values),
            *self._session_arguments(),
            *args.setting("model", settings.model),
            *args.setting("effort", settings.effort),
            *args.setting("speed", settings.speed),
        ]
        for index, image in enumerate(prompt.images, 1):
            arguments += fill(args.images, {"image": str(image.path), "index": str(index)})
        arguments += fill([*args.prompt, *args.extra], values)
        return Invocation(arguments, stdin="" if args.carry_prompt else prompt.literal)

    def _session_arguments(self) -> list[str]:
        args = self.recipe.args
        if self.launch.session or not args.new:
            return args.setting("resume", self.launch.session)
        chosen = str(uuid.uuid4())
        self.launch.report.session(chosen)
        return args.setting("new", chosen)

    def identify(self, session: object, model: object) -> None:
        if session and isinstance(session, str | int):
            self.launch.report.session(str(session))
        if model and isinstance(model, str):
            self.launch.report.running_on(model=model)

    async def collect(self, process: Process) -> AsyncIterator[str]:
        """The output in pieces, which also add up in `printed`."""
        size = 0
        async for piece in process.text():
            size += len(piece)
            if size > limits.LINE_BYTES:
                limit = limits.LINE_BYTES // limits.MIB
                raise CliFailure("protocol", f"The CLI printed more than {limit} MiB.")
            self._printed.append(piece)
            self.launch.report.alive()
            yield piece

    @property
    def printed(self) -> str:
        return "".join(self._printed)


class TextTurn(RecipeTurn[TextRecipe]):
    async def read(self, process: Process) -> None:
        async for piece in self.collect(process):
            report = self.launch.report
            (report.noise if self.recipe.output.text_pattern else report.text)(piece)

    def exited(self, code: int, stderr: str) -> None:
        output, stdout = self.recipe.output, self.printed.replace("\r\n", "\n")
        both = stdout + "\n" + stderr.replace("\r\n", "\n")
        self.identify(_capture(output.session_pattern, both), _capture(output.model_pattern, both))
        if error := _capture(output.error_pattern, both):
            raise self.failure(error)
        if code and stdout.strip():
            raise self.failure(f"The CLI exited with code {code}: {both.strip()[-2000:]}")
        if stdout:
            self.finish(Outcome(self._reply(stdout).strip()))

    def _reply(self, stdout: str) -> str:
        if (pattern := self.recipe.output.text_pattern) is None:
            return stdout
        if (reply := _capture(pattern, stdout)) is None:
            raise CliFailure("protocol", "Nothing that the CLI printed fits output.text_pattern.")
        self.launch.report.text(reply)
        return reply


class _Structured(RecipeTurn[J]):
    def text_in(self, document: Any) -> str | None:
        """Report what the document says of the session and model, and raise its error."""
        output = self.recipe.output
        self.identify(find(document, output.session), find(document, output.model))
        texts = [_as_text(value) for value in find_all(document, output.text)]
        text = "".join(texts) if texts else None
        if error := find(document, output.error):
            # A flag such as `is_error` leaves the words to the text.
            raise self.failure((text or _as_text(document)) if error is True else _as_text(error))
        return text


class JsonTurn(_Structured[JsonRecipe]):
    _position = 0
    _answered = False

    async def read(self, process: Process) -> None:
        due = False

        async def parse_soon() -> None:
            # Not at each piece, which would take quadratic time over a long document.
            nonlocal due
            await anyio.sleep(_PARSE_EVERY_SECONDS)
            due = False
            self._parse()

        async for piece in self.collect(process):
            if not due and ("}" in piece or "]" in piece):
                due = True
                self.launch.start_soon(parse_soon)

    def exited(self, code: int, stderr: str) -> None:
        self._parse()
        if self._answered or not (printed := self.printed.strip()):
            return
        self.launch.report.noise(self.printed[self._position :])
        if code:
            raise self.failure(f"The CLI exited with code {code}: {(printed + stderr)[-2000:]}")
        path = self.recipe.output.text
        raise CliFailure("protocol", f"The CLI printed no JSON with output.text ({path}) in it.")

    def _parse(self) -> None:
        printed = self.printed
        while not self._answered and (start := _DOCUMENT.search(printed, self._position)):
            try:
                document, end = json.JSONDecoder().raw_decode(printed, start.start(1))
            except (ValueError, RecursionError):
                return
            text = self.text_in(document)
            if noise := printed[self._position : end if text is None else start.start(1)].strip():
                self.launch.report.noise(noise + "\n")
            self._position = end
            if text is not None:
                self._answered = True
                self.launch.report.text(text)
                self.finish(Outcome(text))


class LinesTurn(_Structured[LinesRecipe]):
    _lines = 0
    _last: str | None = None

    def receive(self, message: Message) -> None:
        output, text = self.recipe.output, self.text_in(message)
        self._lines += 1
        self.launch.report.alive()
        if text and matches(message, output.when):
            if output.join:
                self.launch.report.text(text)
            elif text != self._last:
                self._last = text
                self.launch.report.text(text, message=str(self._lines))
        if output.end and matches(message, output.end):
            self.finish(Outcome(self._last))

    def exited(self, code: int, stderr: str) -> None:
        if self._lines and not self.recipe.output.end:
            self.finish(Outcome(self._last))


def _capture(pattern: str | None, text: str) -> str | None:
    found = re.search(pattern, text, re.MULTILINE) if pattern else None
    return found[1] if found else None


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

"""What plugins hand to the host, and what harnesses get from it."""

import inspect
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import create_model

from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.validation import validate

if TYPE_CHECKING:
    from cliworker.host import Host


class Job(Data):
    """Background work that a tool began, for a harness that lists such work."""

    id: str
    label: str


class ToolReply(Data):
    text: str
    is_error: bool = False
    job: Job | None = None


class ToolInfo(Data):
    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool


class PanelInfo(Data):
    id: str
    title: str


@dataclass(frozen=True)
class Tool:
    """A tool for the parent model. `handler` is called as `handler(host, caller, arguments)`."""

    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema for the arguments."""
    handler: Callable[["Host", Caller, dict[str, Any]], Awaitable[ToolReply | str]]
    read_only: bool = False
    """The harness may run it unasked, in plan mode too: it changes nothing, or checks the mode."""


@dataclass(frozen=True)
class Panel:
    """`module` is an ES module that exports `mount(root, context)`."""

    id: str
    title: str
    module: Path


@dataclass(frozen=True)
class Method:
    """A gateway method: `async def handler(host, caller, **parameters)`.

    The parameters are validated against their annotations; a lone one named `request` takes them
    all as a model. An async generator is a stream.
    """

    name: str
    handler: Callable[..., Any]
    for_models: bool = False
    """A model may reach it through a command in its shell. The handler then checks its limits."""

    @property
    def is_stream(self) -> bool:
        return inspect.isasyncgenfunction(self.handler)

    @cached_property
    def parameters(self) -> type[Data]:
        declared = self._declared
        if "request" in declared:
            request: type[Data] = declared["request"].annotation
            return request
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in declared.items()
        }
        return create_model(self.name, __base__=Data, __module__=self.handler.__module__, **fields)

    def start(self, host: "Host", caller: Caller, arguments: Mapping[str, Any]) -> Any:
        """The coroutine or the stream, once the arguments have been validated."""
        valid = validate(self.parameters, arguments)
        if "request" in self._declared:
            return self.handler(host, caller, valid)
        return self.handler(host, caller, **dict(valid))

    @cached_property
    def _declared(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.handler).parameters.items())[2:])


class HostApi(Protocol):
    """All that a harness knows of cliworker.

    Any call may raise `Refused`, or `AnswerNeeded`. For the latter, put the question to the person,
    call `questions.answer`, and repeat the call with the question's id in `caller.answers`.
    """

    async def tools(self, caller: Caller) -> Sequence[ToolInfo]: ...

    async def call_tool(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> ToolReply:
        """A refusal comes back as a reply with `is_error`, for the model to read."""

    async def pre_step(self, caller: Caller, message: str) -> Sequence[str]:
        """Instructions to add to the request that carries this human message."""

    async def panels(self, caller: Caller) -> Sequence[PanelInfo]: ...

    async def panel_module(self, caller: Caller, id: str) -> str:
        """The source of a panel's ES module."""

    async def call(
        self, caller: Caller, name: str, arguments: Mapping[str, Any] | None = None
    ) -> Any:
        """Call a gateway method. The result is plain JSON data."""

    def stream(
        self, caller: Caller, name: str, arguments: Mapping[str, Any] | None = None
    ) -> AsyncGenerator[Any, None]:
        """Follow a gateway stream, until it ends or is closed."""

    def delivering(self) -> AbstractContextManager[None]:
        """Notices that the block's calls tell of count as heard only if it ends without an error.

        Until then nobody else gets them. If it fails or the process dies, they come again.
        """

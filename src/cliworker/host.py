"""Host: it owns the plugins, and is the only way in."""

import inspect
import os
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import anyio
from pydantic_core import to_jsonable_python

from cliworker.config.file import ConfigFile
from cliworker.extension import Method, Panel, PanelInfo, Tool, ToolInfo, ToolReply
from cliworker.home import Home
from cliworker.log import log
from cliworker.model.caller import Caller
from cliworker.model.errors import WORKERS_DO_NOT_DELEGATE, Refused
from cliworker.model.question import AnswerNeeded
from cliworker.plugins import Plugins
from cliworker.runtime.api import WorkerRuntime
from cliworker.runtime.clis import inherited_environment
from cliworker.runtime.notifier import Notifier
from cliworker.runtime.parts import Parts
from cliworker.runtime.probes import Probes
from cliworker.runtime.recovery import recover, service_died
from cliworker.runtime.retention import tidy_daily
from cliworker.runtime.tasks import Tasks, lasting_tasks
from cliworker.store.api import Store, StoreError
from cliworker.text import one_line, suggestion

T = TypeVar("T")

_PRE_STEP_SECONDS = 3
_CLOSE_SECONDS = 30


class Host:
    """Its methods are those of `HostApi`. Plugins also use its attributes."""

    def __init__(self, home: Home, store: Store, tasks: Tasks) -> None:
        self.home = home
        self.config = ConfigFile(Path(home.config))
        self.store = store
        self.plugins = Plugins()
        self.plugins.load(self.config.last_good())
        self.parts = Parts(Path(home.state), self.config, store, self.plugins, tasks)
        self.clis = self.parts.clis
        self.questions = self.parts.questions
        self.inbox = self.parts.inbox
        self.probes = Probes(self.parts)
        self.runtime = WorkerRuntime(self.parts)
        self.notifier = Notifier(self.parts)
        self.runtime.observers.append(
            lambda run, order: self.notifier.tell(run, inherited_environment(order.caller))
        )

    @classmethod
    @asynccontextmanager
    async def open(cls, home: Home) -> AsyncIterator["Host"]:
        """Whoever calls this holds the home's lock."""
        with closing(Store(Path(home.state, "cliworker.db"))) as store:
            async with lasting_tasks() as tasks:
                host = cls(home, store, tasks)
                with _as_refusal("Recovery"):
                    interrupted = await recover(host.parts)
                for run in interrupted:
                    host.notifier.tell(run, os.environ)
                tasks.start_soon(tidy_daily, host.parts)
                try:
                    yield host
                finally:
                    with anyio.move_on_after(_CLOSE_SECONDS, shield=True):
                        await host.runtime.close(service_died)
                        await host.runtime.until(lambda: not host.notifier.unsent)

    async def tools(self, caller: Caller) -> list[ToolInfo]:
        if caller.actor == "worker":
            return []
        return [
            ToolInfo(
                name=tool.name,
                description=tool.description,
                parameters=tool.parameters,
                read_only=tool.read_only,
            )
            for tool in self._tools.values()
        ]

    async def call_tool(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> ToolReply:
        try:
            _refuse_workers(caller)
            tool = _look_up(self._tools, name, "tool")
            _check_arguments(tool, arguments)
            model = caller.model_copy(update={"actor": "model"})
            with _as_refusal(name):
                reply = await tool.handler(self, model, dict(arguments))
        except Refused as refusal:
            return ToolReply(text=str(refusal), is_error=True)
        return ToolReply(text=reply) if isinstance(reply, str) else reply

    async def pre_step(self, caller: Caller, message: str) -> list[str]:
        if caller.actor == "worker":
            return []
        instructions: list[str] = []
        for plugin, found in self.plugins.each(
            "pre_step", host=self, caller=caller, message=message
        ):
            try:
                with anyio.fail_after(_PRE_STEP_SECONDS):
                    instructions += (await found if inspect.isawaitable(found) else found) or ()
            except Exception as error:
                self.plugins.blame(plugin, f"failed in pre_step: {type(error).__name__}")
        return instructions

    async def panels(self, caller: Caller) -> list[PanelInfo]:
        panels = () if caller.actor == "worker" else self._panels.values()
        return [PanelInfo(id=panel.id, title=panel.title) for panel in panels]

    async def panel_module(self, caller: Caller, id: str) -> str:
        _refuse_workers(caller)
        with _as_refusal(id):
            return _look_up(self._panels, id, "panel").module.read_text("utf-8")

    async def call(
        self, caller: Caller, name: str, arguments: Mapping[str, Any] | None = None
    ) -> Any:
        with _as_refusal(name):
            started = self._start(caller, name, arguments, is_stream=False)
            return to_jsonable_python(await started)

    async def stream(
        self, caller: Caller, name: str, arguments: Mapping[str, Any] | None = None
    ) -> AsyncGenerator[Any, None]:
        with _as_refusal(name):
            async with aclosing(self._start(caller, name, arguments, is_stream=True)) as items:
                async for item in items:
                    yield to_jsonable_python(item)

    @contextmanager
    def delivering(self) -> Iterator[None]:
        with self.inbox.lease() as lease:
            yield
            lease.has_arrived = True

    @cached_property
    def methods(self) -> dict[str, Method]:
        return self._collect("gateway_methods", "name")

    @cached_property
    def _tools(self) -> dict[str, Tool]:
        return self._collect("register_tools", "name")

    @cached_property
    def _panels(self) -> dict[str, Panel]:
        return self._collect("sidebar_slot", "id")

    def _collect(self, hook: str, key: str) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for plugin, offered in self.plugins.each(hook, host=self):
            try:
                for item in offered or ():
                    if found.setdefault(name := getattr(item, key), item) is not item:
                        self.plugins.blame(plugin, f"offers {name}, and so does another")
            except Exception as error:
                self.plugins.blame(plugin, f"failed in {hook}: {error!r}")
        return found

    def _start(
        self, caller: Caller, name: str, arguments: Mapping[str, Any] | None, *, is_stream: bool
    ) -> Any:
        _refuse_workers(caller)
        method = _look_up(self.methods, name, "method")
        if caller.actor == "model" and not method.for_models:
            raise Refused("Only a person can do this, in a terminal or the panel. Ask them to.")
        if method.is_stream != is_stream:
            raise Refused(f"{name} is {'a stream' if method.is_stream else 'not a stream'}.")
        return method.start(self, caller, arguments or {})


def _refuse_workers(caller: Caller) -> None:
    if caller.actor == "worker":
        raise Refused(WORKERS_DO_NOT_DELEGATE)


def _look_up(found: Mapping[str, T], name: str, kind: str) -> T:
    if name not in found:
        raise Refused(f"There is no {kind} named {name!r}.{suggestion(name, list(found))}")
    return found[name]


def _check_arguments(tool: Tool, arguments: Mapping[str, Any]) -> None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    validator = Draft202012Validator(tool.parameters, registry=Registry())
    if error := best_match(validator.iter_errors(dict(arguments))):
        place = ".".join(map(str, error.absolute_path)) or "arguments"
        raise Refused(f"Bad {place} for {tool.name}: {one_line(error.message, 300)}.")


@contextmanager
def _as_refusal(name: str) -> Iterator[None]:
    """A fault in one call, whoever's plugin it is in, ends only that call."""
    try:
        yield
    except (Refused, AnswerNeeded):
        raise
    except StoreError as error:
        advice = "Free some disk space, or close the program that has the database open."
        raise Refused(f"cliworker cannot use its store: {error}. {advice}") from None
    except Exception as error:
        log().error("call failed", name=name, exc_info=True)
        raise Refused(f"{name} failed: {error!r}. service.log has the details.") from error

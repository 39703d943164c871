"""The five hooks. A plugin is a module or object in the entry-point group `cliworker`.

An implementation may leave out any argument that it does not need.
"""

# mypy: disable-error-code="empty-body"

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from collections.abc import Awaitable, Iterable

    from cliworker.adapter.api import Adapter
    from cliworker.extension import Method, Panel, Tool
    from cliworker.host import Host
    from cliworker.model.caller import Caller

hookspec = pluggy.HookspecMarker("cliworker")
hookimpl = pluggy.HookimplMarker("cliworker")


@hookspec
def register_tools(host: Host) -> Iterable[Tool]:
    """Offer tools to the parent model, in every harness.

    Called once, when tools are first needed. The host validates arguments against each schema.
    """


@hookspec
def pre_step(host: Host, caller: Caller, message: str) -> Iterable[str] | Awaitable[Iterable[str]]:
    """Return instructions to add to the model request that carries this human message.

    Called for each human message, while the harness waits: be quick, and start nothing.
    """


@hookspec
def sidebar_slot(host: Host) -> Iterable[Panel]:
    """Offer panels, for a harness's sidebar and for `cliworker panel`.

    Called once, when panels are first needed.
    """


@hookspec
def gateway_methods(host: Host) -> Iterable[Method]:
    """Offer methods and streams to people: panels, the terminal and a harness's own dialogs.

    Called once, when methods are first needed. They are never offered to the model.
    """


@hookspec
def register_adapters() -> Iterable[type[Adapter]]:
    """Offer adapters.

    Called once, when the plugin loads. Name the entry point after the adapter, so that the plugin
    is not imported while that CLI is disabled.
    """

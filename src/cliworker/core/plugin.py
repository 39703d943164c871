"""The core's hook implementations."""

from pathlib import Path

from cliworker.adapter.api import Adapter
from cliworker.core import config_tool, instructions, tools
from cliworker.core.changes import tool as changes_tool
from cliworker.core.methods import (
    changes,
    choices,
    clis,
    comparisons,
    config,
    events,
    hosts,
    inbox,
    jobs,
    lanes,
    overview,
    questions,
    roles,
    runs,
    sessions,
    terminal,
    trust,
    workers,
)
from cliworker.extension import Method, Panel, Tool
from cliworker.hookspec import hookimpl
from cliworker.host import Host
from cliworker.model.caller import Caller


@hookimpl
def register_tools() -> list[Tool]:
    return [*tools.TOOLS, changes_tool.TOOL, config_tool.TOOL]


@hookimpl
def pre_step(host: Host, caller: Caller, message: str) -> list[str]:
    return instructions.for_step(host, caller, message)


@hookimpl
def sidebar_slot() -> list[Panel]:
    return [
        Panel("workers", "Workers", Path(__file__).parents[1] / "panel" / "static" / "workers.js")
    ]


@hookimpl
def gateway_methods() -> list[Method]:
    return [
        *runs.METHODS,
        *workers.METHODS,
        *events.METHODS,
        *questions.METHODS,
        *inbox.METHODS,
        *jobs.METHODS,
        *trust.METHODS,
        *changes.METHODS,
        *comparisons.METHODS,
        *roles.METHODS,
        *lanes.METHODS,
        *sessions.METHODS,
        *hosts.METHODS,
        *clis.METHODS,
        *config.METHODS,
        *choices.METHODS,
        *overview.METHODS,
        *terminal.METHODS,
        *instructions.METHODS,
    ]


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    from cliworker.adapter.acp.recipe import AcpRecipe
    from cliworker.adapter.oneshot.recipe import RECIPES

    return [AcpRecipe, *RECIPES]

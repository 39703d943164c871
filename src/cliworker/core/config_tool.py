"""`cliworker_config`. It can widen no access and change no command."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from cliworker.core import doctor
from cliworker.core.methods.clis import list_models
from cliworker.core.methods.lanes import list_lanes
from cliworker.core.methods.roles import list_roles
from cliworker.core.roles import Roles
from cliworker.core.tool_schema import choice, parameters, text
from cliworker.extension import Tool
from cliworker.host import Host
from cliworker.model.account import Model
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.text import first_few, one_line, tally_words

_LISTED = 60


async def _clis(host: Host, caller: Caller, arguments: dict[str, Any]) -> object:
    found = [doctor.glance(host, caller, name) for name in host.clis.all()]
    checks = host.config.last_good().for_project(caller.project).checks
    return {
        "clis": {each.cli: each.message or f"access: {', '.join(each.access)}" for each in found},
        "checks": list(checks),
    }


async def _models(host: Host, caller: Caller, arguments: dict[str, Any]) -> object:
    if "cli" not in arguments:
        raise Refused("Give the cli whose models you want.")
    catalog = await list_models(host, caller, arguments["cli"])
    lines = [_model(model) for model in catalog.models]
    return {"models_and_efforts": first_few(lines, _LISTED), "scope": catalog.scope}


def _model(model: Model) -> str:
    name = f"{model.id} (default)" if model.default else model.id
    return f"{name}: {' '.join(model.efforts)}" if model.efforts else name


async def _roles(host: Host, caller: Caller, arguments: dict[str, Any]) -> object:
    if "name" in arguments:
        return Roles(host.store).get(arguments["name"]).model_dump()
    roles = await list_roles(host, caller)
    lines = [
        f"{role.name}: {one_line(role.summary or role.prompt, 100)}"
        + "".join(f" ({cli}: {tally_words(**dict(each))})" for cli, each in role.record.items())
        for role in roles
    ]
    return first_few(lines, _LISTED)


async def _lanes(host: Host, caller: Caller, arguments: dict[str, Any]) -> object:
    lanes = await list_lanes(host, caller)
    listed = [_lane(lane.model_dump(mode="json")) for lane in lanes[:_LISTED]]
    return listed if len(lanes) <= _LISTED else [*listed, f"and {len(lanes) - _LISTED} more"]


def _lane(lane: dict[str, Any]) -> dict[str, Any]:
    lane |= {"duty": one_line(lane["duty"], 200), "state": lane["state"] or "not run yet"}
    return {key: value for key, value in lane.items() if value not in (None, "")}


async def _change(method: str, host: Host, caller: Caller, arguments: dict[str, Any]) -> object:
    """The gateway method holds a model to its limits, whichever way the model comes."""
    if caller.read_only:
        raise Refused("Roles and lanes cannot be changed in plan or read-only mode.")
    changed = await host.call(caller, method, arguments)
    return {"done": _lane(changed) if "duty" in changed else changed["name"]}


_ACTIONS: dict[str, Callable[[Host, Caller, dict[str, Any]], Awaitable[object]]] = {
    "clis": _clis,
    "models": _models,
    "roles": _roles,
    "put_role": partial(_change, "roles.put"),
    "remove_role": partial(_change, "roles.remove"),
    "lanes": _lanes,
    "add_lane": partial(_change, "lanes.add"),
    "change_lane": partial(_change, "lanes.change"),
    "remove_lane": partial(_change, "lanes.remove"),
}


async def _config(host: Host, caller: Caller, arguments: dict[str, Any]) -> str:
    answer = await _ACTIONS[arguments.pop("action")](host, caller, arguments)
    return json.dumps(answer, ensure_ascii=False)


TOOL = Tool(
    "cliworker_config",
    "List CLIs and checks, a CLI's models, roles (prompt, summary) or lanes; change the last two "
    "when asked. A lane is a standing worker with a duty and its own folder.",
    parameters(
        ["action"],
        action=choice(*_ACTIONS),
        **{key: text() for key in ("cli", "name", "prompt", "summary", "duty", "role")},
        **{key: text() for key in ("model", "effort", "speed")},
        access=choice("read", "edit"),
    ),
    _config,
)

"""`cliworker_config`. It can widen no access and change no command."""

import json
from typing import Any

from cliworker.core import doctor
from cliworker.core.methods.clis import list_models
from cliworker.core.tools import choice, parameters, text
from cliworker.extension import Tool
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.text import first_few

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
    lines = [
        model.id
        + " (default)" * model.default
        + f": {' '.join(model.efforts)}" * bool(model.efforts)
        for model in catalog.models
    ]
    return {"models_and_efforts": first_few(lines, _LISTED), "scope": catalog.scope}


_ACTIONS = {"clis": _clis, "models": _models}


async def _config(host: Host, caller: Caller, arguments: dict[str, Any]) -> str:
    answer = await _ACTIONS[arguments["action"]](host, caller, arguments)
    return json.dumps(answer, ensure_ascii=False)


TOOL = Tool(
    "cliworker_config",
    "List CLIs and checks, or a CLI's models.",
    parameters(["action"], action=choice(*_ACTIONS), cli=text()),
    _config,
)

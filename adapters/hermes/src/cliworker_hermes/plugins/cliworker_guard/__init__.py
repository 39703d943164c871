"""A Hermes plugin that asks the ACP client before any tool that can change something.

It runs inside Hermes, whose own approvals leave out ordinary commands and `execute_code`.
"""

import json
import os
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

_Json = dict[str, Any]

_HARMLESS = {
    "memory",
    "read_file",
    "search_files",
    "session_search",
    "skill_view",
    "skills_list",
    "todo",
    "vision_analyze",
}
_WATCHING = ("list", "poll", "log", "wait", "kill")


def register(context: Any) -> None:
    permissions = import_module("acp_adapter.permissions")
    # Hermes would deny after a minute; cliworker has its own limit.
    patient = partial(permissions.make_approval_callback, timeout=None)
    vars(permissions)["make_approval_callback"] = patient
    context.register_hook("pre_tool_call", _check)
    Path(os.environ["CLIWORKER_GUARD_LOADED"]).touch()


def _check(tool_name: str, args: _Json, task_id: str = "", **_: object) -> _Json | None:
    if tool_name in _HARMLESS or (tool_name == "process" and args.get("action") in _WATCHING):
        return None
    if tool_name == "delegate_task":
        return _block("Subagents cannot ask for permission here. Do the work yourself.")
    try:
        ask = import_module("tools.terminal_tool")._get_approval_callback()
        answer = ask(json.dumps(_describe(tool_name, args, task_id or "default")), "cliworker")
    except Exception as error:  # Hermes would log it, and run the tool.
        return _block(f"Could not ask for permission: {error!r}")
    return None if answer == "once" else _block("Permission was not given.")


def _describe(name: str, arguments: _Json, task: str) -> _Json:
    """The call, as ACP would put it. Paths start where the session's shell now stands."""
    resolve = partial(import_module("tools.file_tools")._resolve_path_for_task, task_id=task)
    call = {"name": name, "title": name, "kind": "other", "rawInput": arguments}
    if name == "terminal":
        directory = str(resolve(arguments.get("workdir") or "."))
        return call | {"kind": "execute", "rawInput": arguments | {"workdir": directory}}
    if name in ("write_file", "patch"):
        paths = [str(resolve(path)) for path in _paths(name, arguments)]
        places = [{"path": path} for path in paths]
        return call | {"kind": "edit", "title": " ".join([name, *paths]), "locations": places}
    return call


def _paths(name: str, arguments: _Json) -> list[str]:
    if name == "write_file" or arguments.get("mode") != "patch":
        return [arguments["path"]]
    operations, _ = import_module("tools.patch_parser").parse_v4a_patch(arguments["patch"])
    return [path for it in operations for path in (it.file_path, it.new_path) if path]


def _block(message: str) -> _Json:
    return {"action": "block", "message": message}

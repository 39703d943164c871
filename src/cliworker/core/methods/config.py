"""Reading and changing the config."""

from typing import Annotated, Any

from pydantic import Field, JsonValue

from cliworker.config.schema import Config
from cliworker.core.doctor import cli_names
from cliworker.core.reach import require_presence
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.runtime.secrets import MASK, Redactor


async def _show(host: Host, caller: Caller) -> dict[str, Any]:
    """Every key with its value in force, and the caller's project's own table. No key shows."""
    config = host.config.current()
    shown = config.model_dump()
    for table in shown["cli"].values():
        if isinstance(variables := table.get("env"), dict):
            redact = Redactor({name: str(value) for name, value in variables.items()})
            table["env"] = {k: MASK if MASK in redact(str(v)) else v for k, v in variables.items()}
    project = {"path": caller.project, **dict(config.for_project(caller.project))}
    return {"path": host.home.config, "config": shown, "project": project}


async def _set(
    host: Host,
    caller: Caller,
    key: Annotated[list[str], Field(min_length=1)],
    value: JsonValue,
    project: bool = False,
) -> dict[str, Any]:
    """A null value removes the key. With `project`, the key is in the caller's project's table."""
    if project:
        key = ["project", host.config.last_good().project_key(caller.project), *key]

    def check(config: Config) -> None:
        if _trusted(config) - _trusted(host.config.last_good()):
            require_presence(caller, "trust a project")
        _check_cli(host, config, key, value)

    disabling = key[1] if key[0] == "cli" and key[2:] == ["enabled"] and value is False else None
    if disabling is None:
        host.config.set(key, value, check)
    else:
        await _disable(host, disabling)
    host.parts.scheduler.admit()
    return {"key": key, "value": MASK if "env" in key and value is not None else value}


async def _disable(host: Host, name: str) -> None:
    if name not in cli_names(host):
        host.clis.get(name)
    if busy := host.runtime.running_on(name):
        raise Refused(f"{name} is running: {', '.join(busy)}. Wait, or stop them first.")
    async with host.runtime.pause_cli(name, "its disabling"):
        host.config.set(["cli", name, "enabled"], False)


def _trusted(config: Config) -> set[str]:
    return {folder for folder, project in config.project.items() if project.trusted}


def _check_cli(host: Host, config: Config, key: list[str], value: object) -> None:
    """A recipe is built key by key, so it may lack its command for now; no key may be wrong."""
    table = config.cli.get(key[1]) if key[0] == "cli" and len(key) > 1 else None
    if table and value is not None:
        host.plugins.load(config)
        host.clis.check_table(key[1], {"command": ["-"], **table})


METHODS = [Method("config.show", _show), Method("config.set", _set)]

"""`config`."""

import json
import tomllib
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.output import tell
from cliworker.commands.parsers import Actions
from cliworker.home import Home
from cliworker.model.errors import Refused
from cliworker.service.client import ServiceError
from cliworker.text import suggestion


def config(parser: ArgumentParser) -> None:
    actions = Actions(parser, "show", _show, "every key, with its value in force")
    actions.add("path", _path, "where the file is")
    setting = "set a key to a TOML value, or to plain text"
    for on_key in (
        actions.add("get", _get, "one key's value", "key", example="cli.codex.model"),
        actions.add("set", _set, setting, "key", "value", example="default_access read --project"),
        actions.add("unset", _set, "remove a key", "key", example="max_running"),
    ):
        on_key.add_argument("--project", action="store_true", help="in this project's table")
    actions.add("enable", _switch, "let a CLI run", "cli", example="codex")
    summary = "keep a CLI from running; its history stays"
    actions.add("disable", _switch, summary, "cli", example="codex")


def _show(arguments: Namespace) -> None:
    import tomlkit

    shown = gateway.call("config.show")
    settings = tomlkit.dumps(_set_keys(shown["config"])).rstrip()
    tell(arguments, shown, f"# {shown['path']}\n{settings}", exact=True)


def _path(arguments: Namespace) -> None:
    path = Home.find().config
    tell(arguments, {"path": path}, path, exact=True)


def _get(arguments: Namespace) -> None:
    value = gateway.call("config.show")["project" if arguments.project else "config"]
    for name in _key(arguments.key):
        if not isinstance(value, dict) or name not in value:
            near = suggestion(name, list(value)) if isinstance(value, dict) else ""
            raise Refused(f"{arguments.key} is not set.{near}")
        value = value[name]
    words = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    tell(arguments, value, words, exact=True)


def _set(arguments: Namespace) -> None:
    send = partial(gateway.call, "config.set", key=_key(arguments.key), project=arguments.project)
    value = _value(arguments.value) if arguments.action == "set" else None
    try:
        answer = send(value=value)
    except ServiceError as refusal:
        if str(refusal).endswith("unknown key."):
            raise Refused(f"{refusal} doc/configuration.md lists the keys.") from None
        if "valid string" not in str(refusal) or not isinstance(value, int | float):
            raise
        answer = send(value=arguments.value)  # Such as the 1 of `cli.codex.env.DEBUG 1`.
    tell(arguments, answer, f"{arguments.key} is {arguments.action}.")


def _switch(arguments: Namespace) -> None:
    enabled = arguments.action == "enable"
    answer = gateway.call("config.set", key=["cli", arguments.cli, "enabled"], value=enabled)
    tell(arguments, answer, f"{arguments.cli} is {arguments.action}d.")


def _key(text: str) -> list[str]:
    try:
        table: Any = tomllib.loads(f"{text} = 0")
    except tomllib.TOMLDecodeError:
        raise Refused(f"{text!r} is not a key. Write one such as cli.codex.model.") from None
    key = []
    while isinstance(table, dict) and table:
        name, table = table.popitem()
        key.append(name)
    return key


def _value(text: str) -> object:
    try:
        value = tomllib.loads(f"value = {text}")["value"]
        json.dumps(value)  # A date is no value of ours, but text that looks like one.
    except (tomllib.TOMLDecodeError, TypeError):
        return text
    return value


def _set_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _set_keys(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value not in (None, {})
    }

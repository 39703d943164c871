"""`lane`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.output import table, tell
from cliworker.commands.parsers import Actions

_SETTINGS = ("name", "duty", "model", "effort", "speed", "access")


def lane(parser: ArgumentParser) -> None:
    actions = Actions(parser, "list", _list, "every lane")
    summary, example = "set up a lane, in a folder of its own", 'quick codex --duty "Small fixes"'
    add = actions.add("add", _add, summary, "name", "cli", example=example)
    _add_settings(add)
    add.add_argument("--role", help="a role's name, or its text")
    add.add_argument("--project", action="store_true", help="work in this directory instead")
    add.add_argument("--host", metavar="NAME", help="set it up there, and reach it from here")
    add.set_defaults(handles_host=True)
    summary = 'change a lane; "" clears a setting'
    _add_settings(actions.add("change", _change, summary, "name", example="quick --effort low"))
    actions.add(
        "remove", _remove, "move a lane to the trash; its folder stays", "name", example="quick"
    )


def _add_settings(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--duty", metavar="TEXT", help="what it is for; the lane and every parent are told")
    add("--model", help="one that `cliworker models` lists")
    add("--effort", help="one that the model supports")
    add("--speed", metavar="TIER", help="a speed tier that the model offers")
    add("--access", choices=["read", "edit", "full"], help="default: edit")


def _list(arguments: Namespace) -> None:
    lanes = gateway.call("lanes.list")
    if arguments.json or not lanes:
        return tell(arguments, lanes, "No lanes yet. Add one with `cliworker lane add NAME CLI`.")
    return table(["LANE", "RUNS ON", "STATE", "WORKS IN", "DUTY"], [_row(each) for each in lanes])


def _row(lane: dict[str, Any]) -> list[str]:
    selection = filter(None, (lane[key] for key in ("cli", "model", "effort", "speed", "access")))
    place = lane["host"] or ("its own folder" if lane["own_folder"] else lane["directory"])
    return [lane["name"], " ".join(selection), lane["state"] or "new", place, lane["duty"][:120]]


def _add(arguments: Namespace) -> None:
    wishes = {
        key: getattr(arguments, key) for key in (*_SETTINGS, "cli", "role", "project", "host")
    }
    lane = gateway.call("lanes.add", **wishes)
    place = f"on {lane['host']}" if lane["host"] else f"in {lane['directory']}"
    advice = f"Give it work with `cliworker followup {lane['name']} PROMPT`."
    tell(arguments, lane, f"{lane['name']} works {place}. {advice}")


def _change(arguments: Namespace) -> None:
    lane = gateway.call("lanes.change", **{key: getattr(arguments, key) for key in _SETTINGS})
    tell(arguments, lane, f"{lane['name']} is changed, from its next run on.")


def _remove(arguments: Namespace) -> None:
    name = arguments.name
    lane = gateway.call("lanes.remove", name=name)
    tell(arguments, lane, f"{name} is in the trash. `cliworker restore {name}` brings it back.")

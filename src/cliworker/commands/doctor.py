"""`doctor` and `models`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from cliworker.bridges.installer import check_bridges
from cliworker.commands import gateway
from cliworker.commands.output import add_json, print_json, quote, say, table, wrapped
from cliworker.home import Home

_SCOPES = {
    "account": "These are the models that this account may use.",
    "cli": "This is the CLI's own list; the account may not have every model.",
}


def doctor(parser: ArgumentParser) -> None:
    parser.add_argument("clis", nargs="*", metavar="CLI", help="default: all")
    parser.add_argument("--live", action="store_true", help="run a tiny real turn and a resume")
    parser.add_argument("--yes", action="store_true", help="agree to --live without being asked")
    add_json(parser)
    parser.set_defaults(handler=_doctor)


def models(parser: ArgumentParser) -> None:
    parser.add_argument("cli", metavar="CLI")
    parser.add_argument("--refresh", action="store_true", help="ask the CLI again")
    add_json(parser)
    parser.set_defaults(handler=_models)


def _doctor(arguments: Namespace) -> int:
    report = gateway.call("clis.doctor", clis=arguments.clis)
    report["bridges"] = check_bridges(Home.find())
    ready = [each["cli"] for each in report["clis"] if each["state"] == "ready"]
    trials = {}
    if arguments.live and ready:
        trials = gateway.call("clis.try_live", clis=ready, yes=arguments.yes)
    for each in report["clis"]:
        each["live"] = trials.get(each["cli"])
    if arguments.json:
        print_json(report)
    else:
        _show(report, bool(arguments.clis))
    all_passed = bool(trials) and all(each["passed"] for each in trials.values())
    return 1 if arguments.live and not all_passed else 0


def _show(report: dict[str, Any], were_named: bool) -> None:
    shown = [each for each in report["clis"] if were_named or each["state"] != "not-installed"]
    if shown:
        table(["CLI", "STATE", "VERSION", "ACCESS", "LOGIN"], [*map(_row, shown)])
        say()
    for each in shown:
        _note(each["cli"], each["message"])
        _note(each["cli"], each["live"] and f"Live: {each['live']['message']}")
    if absent := [each["cli"] for each in report["clis"] if each not in shown]:
        hint = f'To add one, in a clone of cliworker, run `pip install ".[{absent[0]}]"`.'
        _note("No adapter", f"{', '.join(absent)}. {hint}")
    for bridge in report["bridges"]:
        _note(f"Bridge {bridge['harness']}", f"{bridge['state']}. {bridge['message'] or ''}")
    for problem in (*(each["message"] for each in report["plugins"]), *report["problems"]):
        _note("Problem", problem, "red")
    say(f"Config: {report['config']}", "dim")


def _row(health: dict[str, Any]) -> list[str]:
    login = {True: "yes", False: "no", None: "unknown"}[health["logged_in"]]
    login = ", ".join(filter(None, [health["auth"] or login, health["account"]]))
    is_there = health["state"] in ("ready", "needs-login")
    facts = [health["version"] or "", " ".join(health["access"]), login if is_there else ""]
    return [health["cli"], health["state"], *facts]


def _note(subject: str, message: str | None, style: str | None = None) -> None:
    if message:
        quote(wrapped(f"{subject}: {message}"), style)


def _models(arguments: Namespace) -> None:
    catalog = gateway.call("clis.models", cli=arguments.cli, refresh=arguments.refresh)
    if arguments.json:
        print_json({"cli": arguments.cli, **catalog})
    elif catalog["models"]:
        table(["MODEL", "EFFORTS", "SPEEDS"], [*map(_model_row, catalog["models"])])
        say(f"* is a default. {_SCOPES[catalog['scope']]}", "dim")
    else:
        say(f"{arguments.cli} lists no models, so --model is passed to it unchecked.")


def _model_row(model: dict[str, Any]) -> list[str]:
    efforts = [f"{each}*" if each == model["default_effort"] else each for each in model["efforts"]]
    name = f"{model['id']}*" if model["default"] else model["id"]
    return [name, " ".join(efforts), " ".join(model["speeds"])]

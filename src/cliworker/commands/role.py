"""`role`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from cliworker.commands import gateway
from cliworker.commands.output import table, tell
from cliworker.commands.parsers import Actions
from cliworker.commands.task import read_text
from cliworker.model.errors import Refused
from cliworker.text import suggestion, tally_words


def role(parser: ArgumentParser) -> None:
    actions = Actions(parser, "list", _list, "every role, with its record by CLI")
    actions.add("show", _show, "print a role's prompt", "name", example="reviewer")
    for name, summary in (("add", "add a role"), ("edit", "change a role's prompt or summary")):
        action = actions.add(name, _put, summary, "name", example="architect --file architect.md")
        action.add_argument("prompt", nargs="?", metavar="PROMPT", help="- reads standard input")
        action.add_argument("--file", metavar="PATH", help="read the prompt from this file")
        action.add_argument("--summary", metavar="TEXT", help="one line, for lists")
        action.set_defaults(exists=name == "edit")
    summary = "delete a role; workers that have it keep their copy"
    actions.add("remove", _remove, summary, "name", example="architect")


def _list(arguments: Namespace) -> None:
    roles = gateway.call("roles.list")
    if arguments.json or not roles:
        return tell(arguments, roles, "There are no roles. Add one with `cliworker role add`.")
    return table(["ROLE", "SUMMARY AND RECORD"], [row for each in roles for row in _rows(each)])


def _rows(role: dict[str, Any]) -> list[list[str]]:
    record = [["", f"{cli}: {tally_words(**tally)}"] for cli, tally in role["record"].items()]
    return [[role["name"], role["summary"] or role["prompt"][:80]], *record]


def _show(arguments: Namespace) -> None:
    name, roles = arguments.name, {each["name"]: each for each in gateway.call("roles.list")}
    if name not in roles:
        raise Refused(f"There is no role named {name!r}.{suggestion(name, list(roles))}")
    tell(arguments, roles[name], roles[name]["prompt"], exact=True)


def _put(arguments: Namespace) -> None:
    wishes = {key: getattr(arguments, key) for key in ("name", "summary", "exists")}
    saved = gateway.call("roles.put", **wishes, prompt=_prompt(arguments))
    tell(arguments, saved, f"The role {saved['name']} is saved.")


def _prompt(arguments: Namespace) -> str | None:
    prompt: str | None = arguments.prompt
    if prompt is not None and arguments.file:
        raise Refused("Give the prompt or --file, not both.")
    if prompt is None and not arguments.file and not (arguments.exists and arguments.summary):
        raise Refused("Give the role's prompt: as text, as - for standard input, or with --file.")
    return read_text(arguments.file or "-") if arguments.file or prompt == "-" else prompt


def _remove(arguments: Namespace) -> None:
    removed = gateway.call("roles.remove", name=arguments.name)
    tell(arguments, removed, f"The role {arguments.name} is deleted.")

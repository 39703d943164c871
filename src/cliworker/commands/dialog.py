"""Putting a question to the person at the terminal."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cliworker.commands.output import quote, say, styled

_SHORTHAND = {
    **dict.fromkeys(("y", "yes"), ("yes", "once")),
    **dict.fromkeys(("n", "no"), ("no", "deny")),
    **dict.fromkeys(("a", "always"), ("project",)),
}


def ask(
    question: dict[str, Any], read_line: Callable[[], str] | None = None
) -> dict[str, str] | None:
    """None if the input ends. Nothing is chosen by Enter alone."""
    _drop_type_ahead()
    say(f"\n{question['title']}", "bold", sys.stderr)
    show = quote if question["kind"] == "approval" else say
    for line in question["detail"].splitlines():
        show(f"  │ {line}", None, sys.stderr)
    answer = {}
    for field in question["fields"]:
        value = _ask_field(field, read_line or sys.stdin.readline)
        if value is None:
            return None
        answer[field["id"]] = value
    return answer


def _ask_field(field: dict[str, Any], read_line: Callable[[], str]) -> str | None:
    for number, option in enumerate(field["options"], 1):
        line = styled(f"  {number}. {option['label']}", None, sys.stderr)
        if option["description"]:
            line += styled(f"  {option['description']}", "dim", sys.stderr)
        print(line, file=sys.stderr)
    hint = "a number, or text" if field["takes_text"] else "a number"
    while True:
        sys.stderr.write(styled(f"{field['label']} ({hint}) ", "bold", sys.stderr))
        sys.stderr.flush()
        if not (line := read_line()):
            return None
        if value := _interpret(field, line.strip()):
            return value


def _interpret(field: dict[str, Any], typed: str) -> str | None:
    values: list[str] = [option["value"] for option in field["options"]]
    if typed.isdecimal() and 1 <= int(typed) <= len(values):
        return values[int(typed) - 1]
    if field["takes_text"]:
        return typed
    meant = [typed.lower(), *_SHORTHAND.get(typed.lower(), ())]
    return next((value for value in meant if value in values), None)


def _drop_type_ahead() -> None:
    """What was typed before the question appeared is no answer to it."""
    if sys.platform != "win32":
        import termios

        with suppress(termios.error):
            termios.tcflush(0, termios.TCIFLUSH)

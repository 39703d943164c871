"""Showing a run's result."""

from __future__ import annotations

import sys

from cliworker.commands.output import duration, print_json, quote, say
from cliworker.text import first_few

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, TextIO

_ACTIVE = ("queued", "running", "waiting", "stopping")
_LISTED = 20
_MARKS = {"added": "A", "modified": "M", "deleted": "D"}
_DENIERS = {"person": "by you", "policy": "by policy", "nobody": "nobody to ask"}


def exit_code(result: dict[str, Any]) -> int:
    return 0 if result["state"] in ("completed", *_ACTIVE) else 1


def report(result: dict[str, Any], *, as_json: bool, verdict_to: TextIO | None = None) -> int:
    """The reply goes to standard output, so that it can be piped."""
    if as_json:
        print_json(result)
    else:
        if result["reply"]:
            quote(result["reply"].rstrip("\n"))
        show_verdict(result, verdict_to or sys.stdout)
    return exit_code(result)


def state_words(result: dict[str, Any]) -> str:
    return f"{result['state']} ({result['reason']})" if result["reason"] else result["state"]


def show_verdict(result: dict[str, Any], stream: TextIO | None = None) -> None:
    state = result["state"]
    style = "green" if state == "completed" else "cyan" if state in _ACTIVE else "red"
    headline, *details = verdict_lines(result)
    say(headline, style, stream)
    for line in details:
        say(f"  {line}", None, stream)


def verdict_lines(result: dict[str, Any]) -> list[str]:
    facts = [duration(result["seconds"]), result["model"], result["effort"], result["access"]]
    headline = f"{result['worker']} run {result['run']}: {state_words(result)}"
    return [" · ".join(filter(None, [headline, *facts])), *_details(result)]


def change_line(change: dict[str, Any]) -> str:
    lines = "binary" if change["added"] is None else f"+{change['added']} -{change['removed']}"
    return f"{_MARKS[change['status']]} {change['path']}  {lines}"


def _details(result: dict[str, Any]) -> Iterator[str]:
    yield from (result["message"] or "").splitlines()
    if result["state"] == "waiting":
        yield f"Answer with `cliworker approve {result['worker']}` or `deny`."
    elif result["state"] == "running":
        quiet = duration(result["silent_seconds"])
        yield f"{result['activity'] or 'No step yet'}; silent for {quiet}"
    if result["changes"] == []:
        yield "No files changed."
    yield from _some([change_line(change) for change in result["changes"] or ()])
    yield from _some([f"Not measured: {what}" for what in result["unmeasured"]])
    yield from _some([f"Artifact: {path}" for path in result["artifacts"]])
    yield from _some([f"Denied ({_DENIERS[d['by']]}): {d['action']}" for d in result["denials"]])
    yield from _some([f"Allowed by rule: {use['action']}" for use in result["allowed"]])
    if result["skipped"]:
        yield f"Skipped until `cliworker trust`: {', '.join(result['skipped'])}"
    if check := result["check"]:
        yield f"Check {'passed' if check['passed'] else 'failed'}: {check['command']}"
        if not check["passed"]:
            yield from (f"│ {line}" for line in check["output"].splitlines()[-15:])
    if result["usage"]["credits"]:
        yield f"Credits spent: {result['usage']['credits']:g}"


def _some(lines: list[str]) -> list[str]:
    return first_few(lines, _LISTED)

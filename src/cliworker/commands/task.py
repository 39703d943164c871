"""The arguments that describe a task, shared by the commands that send one."""

from __future__ import annotations

import json
import sys

from cliworker import limits
from cliworker.commands.output import add_json
from cliworker.model.errors import Refused
from cliworker.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

_PASSED_ON = (
    "model",
    "effort",
    "speed",
    "files",
    "images",
    "diff",
    "accept",
    "check",
    "retries",
    "timeout",
)
_LONGEST_CHARACTER = 4


def add_task(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("prompt", metavar="PROMPT", help="the task; - reads it from standard input")
    add("--model", help="one that `cliworker models` lists")
    add("--effort", help="one that the model supports")
    add("--speed", metavar="TIER", help="a speed tier that the model offers")
    add(
        "--file", dest="files", action="append", metavar="PATH", help="attach a file, folder or log"
    )
    add("--image", dest="images", action="append", metavar="PATH", help="attach an image")
    add(
        "--diff",
        nargs="?",
        const="uncommitted",
        metavar="WHAT",
        help="attach uncommitted work, or the changes since a git ref or of WORKER[:RUN]",
    )
    add("--accept", action="append", metavar="TEXT", help="an acceptance criterion")
    add("--check", metavar="CMD", help="a command, or a configured name, that must then pass")
    add("--retries", type=int, metavar="N", help="hand a failed check back up to N times")
    add("--schema", metavar="FILE", help="a JSON Schema that the reply must match")
    add("--timeout", type=float, metavar="SECONDS", help="the run's time limit")
    add("--detach", action="store_true", help="return as soon as it is accepted")
    add_json(parser)


def add_standing(parser: ArgumentParser) -> None:
    """What is chosen once, for a new worker."""
    levels = ["read", "edit", "full"]
    parser.add_argument("--access", choices=levels, help="default: the saved choice, else edit")
    parser.add_argument("--role", help="a role's name, its text, or none")


def task(arguments: Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name) for name in _PASSED_ON}
    given["schema"] = arguments.schema and _read_schema(arguments.schema)
    given["prompt"] = read_text("-") if arguments.prompt == "-" else arguments.prompt
    return {name: value for name, value in given.items() if value is not None}


def read_text(path: str) -> str:
    """A text file, or standard input for `-`."""
    most = limits.PROMPT_CHARS * _LONGEST_CHARACTER
    source = "standard input" if path == "-" else path
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise Refused(f"Cannot read {source}: {error.strerror}.") from None
    if len(data) > most:
        raise Refused(f"{source} is over the limit of {limits.PROMPT_CHARS:,} characters.")
    return decode(data, source)


def _read_schema(path: str) -> Any:
    try:
        schema = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise Refused(f"{path}, line {error.lineno}: this is not JSON: {error.msg}.") from None
    except RecursionError:
        raise Refused(f"{path} is nested too deeply to be a schema.") from None
    if not isinstance(schema, dict):
        raise Refused(f"{path} holds no JSON object, so it is not a schema.")
    return schema

"""Write what is generated from the code: schemas/, and the tables between markers in doc/.

It needs every adapter installed. A test fails when the files and the code disagree.
"""

import argparse
import json
import re
from collections.abc import AsyncGenerator, Iterator
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

from cliworker.adapter import Adapter
from cliworker.commands.main import full_parser
from cliworker.config.schema import CliConfig, Config
from cliworker.core import plugin as core
from cliworker.core.known_clis import KNOWN
from cliworker.extension import Method
from cliworker.model.event import Event
from cliworker.model.run import Result
from cliworker.plugins import Plugins

ROOT = Path(__file__).parents[1]
DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
FLAGS = (
    *("approvals", "steering", "resume", "images", "efforts", "schema"),
    *("usage", "context", "quota", "adopt", "fork"),
)


def generated() -> dict[Path, str]:
    schemas = {
        "result": DIALECT | _result_schema(),
        "event": DIALECT | Event.model_json_schema(),
        "config": DIALECT | _config_schema(),
        "tools": {
            tool.name: {"description": tool.description, "parameters": tool.parameters}
            for tool in core.register_tools()
        },
        "gateway": {method.name: _method_schema(method) for method in core.gateway_methods()},
    }
    files = {
        ROOT / "schemas" / f"{name}.json": json.dumps(schema, indent=1) + "\n"
        for name, schema in schemas.items()
    }
    for name, lines in (("clis", _capabilities()), ("commands", _commands(full_parser()))):
        page = ROOT / "doc" / f"{name}.md"
        files[page] = _between_markers(page.read_text("utf-8"), "\n".join(lines).strip())
    return files


def _result_schema() -> dict[str, Any]:
    """A printed result has every field, and a follow-up's also says how it was delivered."""
    schema = Result.model_json_schema() | {"required": list(Result.model_fields)}
    schema["properties"]["delivery"] = {"enum": ["started", "queued", "steered"]}
    return schema


def _config_schema() -> dict[str, Any]:
    schema, table = Config.model_json_schema(), CliConfig.model_json_schema()
    schema["properties"]["cli"]["additionalProperties"] = table | {"additionalProperties": True}
    return schema


def _method_schema(method: Method) -> dict[str, Any]:
    returns = get_type_hints(method.handler)["return"]
    if get_origin(returns) is AsyncGenerator:
        returns = get_args(returns)[0]
    return {
        "description": " ".join((method.handler.__doc__ or "").split()),
        "for_models": method.for_models,
        "parameters": method.parameters.model_json_schema(),
        "item" if method.is_stream else "result": TypeAdapter(returns).json_schema(),
    }


def _capabilities() -> Iterator[str]:
    plugins = Plugins()
    plugins.load(Config())
    yield _row("CLI", "access", *FLAGS, "untrusted project", "tested with")
    yield "|---" * (len(FLAGS) + 4) + "|"
    for name in KNOWN:
        kind = plugins.adapters[name]
        yield _row(f"[`{name}`](clis/{name}.md)", *_declared(kind(kind.options_type())))


def _declared(adapter: Adapter) -> list[str]:
    able, program = adapter.capabilities, adapter.program
    skips = able.skips_project_config or not adapter.project_files
    tested = ", ".join(program.tested) if program else "a scripted endpoint"
    return [
        " ".join(able.access),
        *("✓" if getattr(able, flag) else "" for flag in FLAGS),
        "runs" if skips else "asks for trust",
        tested if able.verified else "**unverified**",
    ]


def _commands(parser: argparse.ArgumentParser, depth: int = 1) -> Iterator[str]:
    for group in parser._actions:
        if isinstance(group, argparse._SubParsersAction):
            summaries = {each.dest: each.help for each in group._choices_actions}
            for name, command in group.choices.items():
                yield from _command(command, summaries[name], depth + 1)


def _command(parser: argparse.ArgumentParser, summary: str, depth: int) -> Iterator[str]:
    arguments = [
        each
        for each in parser._actions
        if not isinstance(each, argparse._SubParsersAction | argparse._HelpAction)
        if each.help != argparse.SUPPRESS and each.dest != "host"
    ]
    operands = [_spelling(each) for each in arguments if not each.option_strings]
    usage = " ".join([*re.findall(r"\b[a-z]+\b", parser.prog)[1:], *operands])
    yield from (f"{'#' * depth} `{usage}`", "", f"{summary[0].upper()}{summary[1:]}.", "")
    if example := (parser.epilog or "").partition(":")[2].strip():
        yield from ("```sh", example, "```", "")
    if described := [each for each in arguments if each.option_strings or each.help]:
        yield from (
            ": ".join(filter(None, [f"- `{_spelling(each)}`", each.help])) for each in described
        )
        yield ""
    yield from _commands(parser, depth)


def _spelling(action: argparse.Action) -> str:
    value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    value = {"?": f"[{value}]", "*": f"[{value}...]", 0: ""}.get(action.nargs, value)
    return " ".join([*action.option_strings[-1:], value]).strip()


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _between_markers(page: str, text: str) -> str:
    start, end = "<!-- generated by scripts/generate.py -->", "<!-- end -->"
    before, _, rest = page.partition(start)
    return f"{before}{start}\n\n{text}\n\n{end}{rest.partition(end)[2]}"


if __name__ == "__main__":
    for path, content in generated().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(content, "utf-8", newline="\n")

"""Holding a reply to a JSON Schema."""

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cliworker import limits
from cliworker.adapter.launch import Trees
from cliworker.model.errors import Refused
from cliworker.runtime.checks import run_bounded

_FENCED = re.compile(r"^```(?:json)?[ \t]*\n(.*?)\n```[ \t]*$", re.DOTALL | re.MULTILINE)


class BadOutput(Exception):
    pass


def check_schema(schema: Mapping[str, Any]) -> None:
    from jsonschema import SchemaError

    from cliworker.runtime.matching import validator

    if _is_too_deep(schema):
        raise Refused(f"The schema is nested more than {limits.NESTING} levels deep. Flatten it.")
    try:
        validator(schema).check_schema(dict(schema))
    except SchemaError as error:
        raise Refused(f"The schema is not valid at {error.json_path}: {error.message}") from None
    if remote := next(iter(_outside_references(schema)), None):
        raise Refused(f"The schema refers to {remote}, which is not fetched. Put it under $defs.")


def instruction(schema: Mapping[str, Any]) -> str:
    wanted = json.dumps(schema, ensure_ascii=False)
    return f"Your final answer must be only JSON that matches this JSON Schema:\n{wanted}"


async def parse(reply: str, schema: Mapping[str, Any], folder: Path, trees: Trees) -> Any:
    value = _decode(reply)
    program = [sys.executable, "-P", "-W", "ignore", "-m", "cliworker.runtime.matching"]
    seconds, given = limits.MATCHING_SECONDS, json.dumps([schema, value]).encode()
    code, said = await run_bounded(program, folder, os.environ, seconds, trees, given)
    if code is None:
        raise BadOutput(
            f"Matching the reply took over {seconds} s. Simplify the schema's patterns."
        )
    if code:
        raise BadOutput(f"The reply could not be matched against the schema: {said[-300:]}")
    if said:
        raise BadOutput(said)
    return value


def _decode(reply: str) -> Any:
    blocks = _FENCED.findall(reply) if reply.count("```") == 2 else []
    try:
        value = json.loads(blocks[0] if blocks else reply)
        if _is_too_deep(value):
            raise BadOutput(f"The reply is nested more than {limits.NESTING} levels deep.")
        # Neither half a surrogate pair nor 1e999 can be stored.
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as invalid:
        raise BadOutput(f"The reply is not JSON: {invalid}.") from None
    return value


def _outside_references(node: object) -> list[str]:
    if isinstance(node, Mapping):
        target = node.get("$ref")
        if isinstance(target, str) and "://" in target:
            return [target]
        node = list(node.values())
    if isinstance(node, list):
        return [found for child in node for found in _outside_references(child)]
    return []


def _is_too_deep(node: object, room: int = limits.NESTING) -> bool:
    children = list(node.values()) if isinstance(node, Mapping) else node
    if not isinstance(children, list):
        return False
    return room == 0 or any(_is_too_deep(child, room - 1) for child in children)

"""Holding a reply to a JSON Schema."""

import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from cliworker import limits
from cliworker.model.errors import Refused
from cliworker.text import one_line

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

_FENCED = re.compile(r"^```(?:json)?[ \t]*\n(.*?)\n```[ \t]*$", re.DOTALL | re.MULTILINE)


class BadOutput(Exception):
    pass


def check_schema(schema: Mapping[str, Any]) -> None:
    from jsonschema import SchemaError

    if _is_too_deep(schema):
        raise Refused(f"The schema is nested more than {limits.NESTING} levels deep. Flatten it.")
    try:
        _validator(schema).check_schema(dict(schema))
    except SchemaError as error:
        raise Refused(f"The schema is not valid at {error.json_path}: {error.message}") from None
    if remote := next(iter(_outside_references(schema)), None):
        raise Refused(f"The schema refers to {remote}, which is not fetched. Put it under $defs.")


def instruction(schema: Mapping[str, Any]) -> str:
    wanted = json.dumps(schema, ensure_ascii=False)
    return f"Your final answer must be only JSON that matches this JSON Schema:\n{wanted}"


def parse(reply: str, schema: Mapping[str, Any]) -> Any:
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    blocks = _FENCED.findall(reply) if reply.count("```") == 2 else []
    try:
        value = json.loads(blocks[0] if blocks else reply)
        if _is_too_deep(value):
            raise BadOutput(f"The reply is nested more than {limits.NESTING} levels deep.")
        error = best_match(_validator(schema).iter_errors(value))
        # Neither half a surrogate pair nor 1e999 can be stored.
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as invalid:
        raise BadOutput(f"The reply is not JSON: {invalid}.") from None
    except Unresolvable as missing:
        raise BadOutput(f"The schema refers to {missing.ref}, which it does not hold.") from None
    if error is not None:
        cause = one_line(error.message, 300)
        raise BadOutput(f"The reply does not match the schema at {error.json_path}: {cause}.")
    return value


def _validator(schema: Mapping[str, Any]) -> "Validator":
    from jsonschema.validators import Draft202012Validator, validator_for
    from referencing import Registry

    # An empty registry of our own replaces the default one, which would fetch remote references.
    kind = validator_for(schema, default=Draft202012Validator)
    return kind(schema, registry=Registry())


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

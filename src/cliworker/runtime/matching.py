"""Matching a value against a JSON Schema.

It runs as a program of its own, because a `pattern` can backtrack for ever and cannot be
interrupted. It reads `[schema, value]`, and prints what is wrong, or nothing.
"""

import json
import sys
from collections.abc import Mapping
from typing import Any

from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from jsonschema.validators import Draft202012Validator, validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from cliworker.text import one_line


def validator(schema: Mapping[str, Any]) -> Validator:
    # An empty registry of our own replaces the default one, which would fetch remote references.
    kind = validator_for(schema, default=Draft202012Validator)
    return kind(schema, registry=Registry())


def mismatch(schema: Mapping[str, Any], value: Any) -> str:
    try:
        error = best_match(validator(schema).iter_errors(value))
    except Unresolvable as missing:
        return f"The schema refers to {missing.ref}, which it does not hold."
    except RecursionError:
        return "The schema refers to itself without end."
    if error is None:
        return ""
    place, cause = one_line(error.json_path, 200), one_line(error.message, 300)
    return f"The reply does not match the schema at {place}: {cause}."


if __name__ == "__main__":
    sys.stdout.buffer.write(mismatch(*json.load(sys.stdin)).encode(errors="replace"))

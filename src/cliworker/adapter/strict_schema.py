"""The part of JSON Schema that model providers accept for constrained output."""

from collections.abc import Mapping
from typing import Any

_ANNOTATIONS = {"title", "description"}
_KEYWORDS = _ANNOTATIONS | {
    *("type", "enum", "anyOf", "items", "minItems", "maxItems", "minimum", "maximum"),
    *("properties", "required", "additionalProperties"),
}
_DEPTH = 10
_CHARS = 15_000


def strict_schema(schema: Mapping[str, Any] | None) -> dict[str, Any] | None:
    """The schema to hand over, or None if a provider might reject the whole request for it."""
    plain = {key: value for key, value in (schema or {}).items() if key not in ("$schema", "$id")}
    fits = plain.get("type") == "object" and "anyOf" not in plain and len(str(plain)) <= _CHARS
    return plain if fits and _is_strict(plain, _DEPTH) else None


def _is_strict(schema: object, depth: int) -> bool:
    if not (depth and isinstance(schema, dict) and schema.keys() <= _KEYWORDS):
        return False
    kinds = schema.get("type", ())
    parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    if "array" in kinds:
        parts.append(schema.get("items"))
    shaped = _is_closed(schema) if "object" in kinds else bool(kinds or "anyOf" in schema)
    return shaped and all(_is_strict(part, depth - 1) for part in parts)


def _is_closed(schema: Mapping[str, Any]) -> bool:
    """Every property is listed and required."""
    listed = schema.get("properties")
    return (
        listed is not None
        and schema.get("additionalProperties") is False
        and set(schema.get("required", ())) == set(listed)
    )

import pytest

from cliworker.adapter.strict_schema import strict_schema


def closed(**properties):
    required = list(properties)
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def test_a_closed_schema_passes_without_its_dialect():
    schema = closed(tags={"type": "array", "items": closed(name={"type": ["string", "null"]})})
    assert strict_schema({"$schema": "any", **schema}) == schema


@pytest.mark.parametrize(
    "schema",
    [
        None,
        {"type": "array", "items": {"type": "string"}},
        closed(n={"type": "integer"}) | {"required": []},
        closed(inner={"type": "object"}),
        closed(anything={}),
        closed(anything=True),
        closed(items={"type": "array"}),
        closed(link={"$ref": "#"}),
        closed(text={"type": "string", "description": "x" * 20_000}),
    ],
)
def test_what_a_provider_might_reject_is_withheld(schema):
    assert strict_schema(schema) is None

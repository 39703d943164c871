"""Short ways to write the JSON Schema of a tool."""

from typing import Any


def parameters(required: list[str], **properties: dict[str, Any]) -> dict[str, Any]:
    needed = {"required": required} if required else {}
    return {"type": "object", "properties": properties, **needed, "additionalProperties": False}


def text(description: str | None = None) -> dict[str, Any]:
    return {"type": "string", **({"description": description} if description else {})}


def choice(*values: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(values)}

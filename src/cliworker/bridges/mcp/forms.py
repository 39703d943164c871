"""Questions as elicitation forms, and what comes back as answers."""

from typing import Any

from mcp.types import ElicitRequestFormParams, ElicitResult

from cliworker.model.question import Answer, Field, Option, Question
from cliworker.text import printable

_TYPED = "{}_typed"
_DESCRIPTION_CHARS = 800


def form(question: Question, *, clips_messages: bool) -> ElicitRequestFormParams:
    """Nobody should approve what they cannot see. A field's description is cut much later."""
    title, detail, schema = printable(question.title), printable(question.detail), _schema(question)
    if not (clips_messages and detail):
        message = "\n\n".join(filter(None, [title, detail]))
        return ElicitRequestFormParams(message=message, requested_schema=schema)
    # Claude Code draws a description's line breaks and tabs as U+FFFD.
    detail = detail.replace("\n", " ↵ ").replace("\t", " ")
    schema["properties"][question.fields[0].id]["description"] = detail
    if len(detail) > _DESCRIPTION_CHARS:
        title += "\nWhat follows may be cut. `cliworker panel` shows all of it."
    return ElicitRequestFormParams(message=title, requested_schema=schema)


def answer(question: Question, result: ElicitResult) -> Answer | None:
    """None cancels. Only a decline is the person's own denial: headless clients send a cancel."""
    if result.action == "accept":
        return {field.id: _value(field, result.content or {}) for field in question.fields}
    if result.action == "decline" and question.kind == "approval":
        return {"decision": "deny"}
    return None


def _schema(question: Question) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for field in question.fields:
        properties |= _properties(field, suggest=question.kind == "selection")
    required = [field.id for field in question.fields if not (field.options and field.takes_text)]
    return {"type": "object", "properties": properties, "required": required}


def _properties(field: Field, *, suggest: bool) -> dict[str, Any]:
    title = printable(field.label)
    if not field.options:
        return {field.id: {"type": "string", "title": title}}
    # `enumNames` is the one way to label options that every protocol version has.
    choice = {
        "type": "string",
        "title": title,
        "enum": [option.value for option in field.options],
        "enumNames": [_label(option) for option in field.options],
        **({"default": field.options[0].value} if suggest else {}),
    }
    typed = {"type": "string", "title": f"{title}: or in your own words"}
    return {field.id: choice, **({_TYPED.format(field.id): typed} if field.takes_text else {})}


def _label(option: Option) -> str:
    explained = option.description not in ("", option.label)
    return printable(f"{option.label}: {option.description}" if explained else option.label)


def _value(field: Field, content: dict[str, Any]) -> str:
    typed = str(content.get(_TYPED.format(field.id)) or "").strip()
    return typed or str(content.get(field.id) or "")

"""Questions as elicitation forms, and what comes back as answers."""

from typing import Any

from mcp.types import ElicitRequestFormParams, ElicitResult

from cliworker.model.question import Answer, Field, Option, Question
from cliworker.text import printable

_TYPED = "{}_typed"
_SHOWN_CHARS = 180  # What three lines of 80 columns hold, with room for broken words.
_MAY_BE_CUT = "If the text is cut, `cliworker panel` shows all of it."


def form(question: Question, *, clips_messages: bool) -> ElicitRequestFormParams:
    """Nobody should approve what they cannot see.

    Claude Code shows three lines. It wraps a message of one line, but cuts each line of a longer
    one at the screen's edge, as it does a field's description.
    """
    parts = [printable(part) for part in (question.title, question.detail) if part]
    schema = _schema(question)
    if not clips_messages:
        return ElicitRequestFormParams(message="\n\n".join(parts), requested_schema=schema)
    message = "\n".join(parts).replace("\n", " ↵ ").replace("\t", " ")
    if len(message) > _SHOWN_CHARS:
        schema["properties"][question.fields[0].id]["description"] = _MAY_BE_CUT
    return ElicitRequestFormParams(message=message, requested_schema=schema)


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

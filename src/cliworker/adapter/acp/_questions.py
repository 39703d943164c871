"""The agent's own questions to the person."""

from collections.abc import Iterable

from cliworker.adapter.channel import Message
from cliworker.adapter.turn import Reporter
from cliworker.model.question import Field, Option

_YES_OR_NO = [Option(value="true", label="Yes"), Option(value="false", label="No")]


def choice(id: str, question: str, options: Iterable[Message]) -> Field:
    """A question whose options have a `label`, which is also the answer, and a `description`."""
    listed = [
        Option(value=it["label"], label=it["label"], description=it.get("description") or "")
        for it in options
    ]
    return Field(id=id, label=question, options=listed, takes_text=True)


async def elicit(request: Message, report: Reporter) -> Message:
    """Answer `elicitation/create`. Only a form can be put; a link to open is declined."""
    properties = (request.get("requestedSchema") or {}).get("properties")
    if not properties:
        return {"action": "decline"}
    fields = [_field(id, schema) for id, schema in properties.items()]
    answer = await report.ask(request.get("message", ""), fields)
    if answer is None:
        return {"action": "cancel"}
    try:
        content = {id: _typed(text, properties[id]) for id, text in answer.items() if text}
    except ValueError:
        report.note("The agent asked for a number and the answer was none, so it was declined.")
        return {"action": "decline"}
    return {"action": "accept", "content": content}


def _field(id: str, schema: Message) -> Field:
    options = _YES_OR_NO if schema.get("type") == "boolean" else _options(schema)
    label = schema.get("title") or schema.get("description") or id
    return Field(id=id, label=label, options=options, takes_text=not options)


def _options(schema: Message) -> list[Option]:
    schema = schema.get("items", schema)
    plain = [{"const": value} for value in schema.get("enum") or ()]
    return [
        Option(
            value=str(it["const"]),
            label=it.get("title") or str(it["const"]),
            description=it.get("description") or "",
        )
        for it in schema.get("oneOf") or schema.get("anyOf") or plain
    ]


def _typed(text: str, schema: Message) -> object:
    match schema.get("type"):
        case "array":
            return [text]
        case "boolean":
            return text == "true"
        case "integer":
            return int(text)
        case "number":
            return float(text)
    return text

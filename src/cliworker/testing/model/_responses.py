"""OpenAI Responses."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from cliworker.testing.model import _chat
from cliworker.testing.model._dialect import Reply, event, new_id
from cliworker.testing.model._request import Json, Message, Request, blocks_of, role_of, text_of
from cliworker.testing.model._steps import Call, Fail

error = _chat.error

_INCOMPLETE = {"length": "max_output_tokens", "refusal": "content_filter"}


def read(raw: Request) -> Request:
    body = raw.body
    items = body.get("input", [])
    if isinstance(items, str):
        items = [{"role": "user", "content": items}]
    instructions = Message("system", body.get("instructions") or "")
    return replace(
        raw,
        model=body.get("model"),
        effort=(body.get("reasoning") or {}).get("effort"),
        # Codex offers its newer models their tools in an input item.
        tools=[name for holder in (body, *items) for name in _tool_names(holder)],
        messages=[instructions, *(message for item in items for message in _messages(item))],
        stream=bool(body.get("stream")),
    )


def _tool_names(holder: Json) -> Iterator[str]:
    for tool in holder.get("tools") or []:
        if tool["type"] == "namespace":
            yield from _tool_names(tool)
        else:
            yield tool.get("name", tool["type"])


def _messages(item: Json) -> Iterator[Message]:
    kind = item.get("type", "message")
    if kind.endswith("_output"):
        yield Message("tool", text_of(item.get("output")))
    elif kind.endswith("_call"):
        yield Message("assistant")
    elif kind == "message":
        for block in blocks_of(item["content"]):
            yield Message(role_of(item["role"]), block.get("text", ""), block.get("image_url"))


def whole(reply: Reply) -> Json:
    usage, reason = reply.usage, _INCOMPLETE.get(reply.say.stop)
    return {
        "id": new_id("resp_"),
        "object": "response",
        "created_at": int(time.time()),
        "model": reply.model,
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason} if reason else None,
        "output": list(_items(reply)),
        "usage": {
            "input_tokens": usage.input,
            "input_tokens_details": {"cached_tokens": usage.cached},
            "output_tokens": usage.output,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": usage.input + usage.output,
        },
    }


def _items(reply: Reply) -> Iterator[Json]:
    if reply.say.thinking:
        summary = [{"type": "summary_text", "text": reply.say.thinking}]
        yield {"type": "reasoning", "id": new_id("rs_"), "summary": summary}
    if reply.say.text:
        content = [{"type": "output_text", "text": reply.say.text, "annotations": []}]
        message = {"role": "assistant", "status": "completed", "content": content}
        yield {"type": "message", "id": new_id("msg_"), **message}
    yield from map(_call, reply.calls)


def _call(call: Call) -> Json:
    item = {"call_id": new_id("call_"), "name": call.name, "status": "completed"}
    if call.namespace:
        item["namespace"] = call.namespace
    if isinstance(call.arguments, str):
        return {"type": "custom_tool_call", "id": new_id("ctc_"), "input": call.arguments, **item}
    arguments = json.dumps(call.arguments)
    return {"type": "function_call", "id": new_id("fc_"), "arguments": arguments, **item}


def stream(reply: Reply) -> Iterator[str | None]:
    response, numbers = whole(reply), count()

    def numbered(kind: str, **fields: object) -> str:
        return event(f"response.{kind}", sequence_number=next(numbers), **fields)

    started: Json = {"status": "in_progress", "output": [], "usage": None}
    yield numbered("created", response=response | started | {"incomplete_details": None})
    for index, item in enumerate(response["output"]):
        filled_later = item.keys() & {"content", "summary", "arguments", "input"}
        blank = item | {key: item[key][:0] for key in filled_later}
        yield numbered("output_item.added", output_index=index, item=blank)
        for kind, fields in _deltas(item, reply):
            yield numbered(kind, output_index=index, item_id=item["id"], **fields)
        yield numbered("output_item.done", output_index=index, item=item)
    yield None
    yield numbered(response["status"], response=response)


def _deltas(item: Json, reply: Reply) -> Iterator[tuple[str, Json]]:
    if item["type"] == "reasoning":
        part = item["summary"][0]
        yield "reasoning_summary_part.added", {"summary_index": 0, "part": part | {"text": ""}}
        yield "reasoning_summary_text.delta", {"summary_index": 0, "delta": part["text"]}
    elif item["type"] == "message":
        yield "content_part.added", {"content_index": 0, "part": item["content"][0] | {"text": ""}}
        for piece in reply.pieces():
            yield "output_text.delta", {"content_index": 0, "delta": piece}
    elif item["type"] == "function_call":
        yield "function_call_arguments.delta", {"delta": item["arguments"]}
    else:
        yield "custom_tool_call_input.delta", {"delta": item["input"]}


def usage_limit(resets_at: int) -> Fail:
    """As the ChatGPT backend words it for Codex."""
    details = {"message": "The usage limit has been reached", "resets_at": resets_at}
    headers = {
        "x-codex-primary-used-percent": "100",
        "x-codex-primary-window-minutes": "300",
        "x-codex-primary-reset-at": str(resets_at),
    }
    return Fail(429, {"error": {"type": "usage_limit_reached", **details}}, headers)

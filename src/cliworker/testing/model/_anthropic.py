"""Anthropic Messages."""

import json
from collections.abc import Iterator
from dataclasses import replace

from cliworker.testing.model._dialect import Reply, event, new_id
from cliworker.testing.model._request import Json, Message, Request, blocks_of, role_of, text_of
from cliworker.testing.model._steps import Fail

_STOP = {"length": "max_tokens", "refusal": "refusal"}
_ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def read(raw: Request) -> Request:
    body = raw.body
    messages = [
        _message(item["role"], block)
        for item in body["messages"]
        for block in blocks_of(item["content"])
    ]
    return replace(
        raw,
        model=body.get("model"),
        effort=(body.get("output_config") or {}).get("effort"),
        tools=[tool.get("name") or tool["type"] for tool in body.get("tools") or []],
        messages=[Message("system", text_of(body.get("system"))), *messages],
        stream=bool(body.get("stream")),
    )


def _message(role: str, block: Json) -> Message:
    if block["type"] == "tool_result":
        return Message("tool", text_of(block.get("content")))
    if block["type"] == "image":
        source = block["source"]
        url = source.get("url") or f"data:{source['media_type']};base64,{source['data']}"
        return Message(role_of(role), image=url)
    return Message(role_of(role), block.get("text", ""))


def whole(reply: Reply) -> Json:
    return {
        "id": new_id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": reply.model,
        "content": list(_blocks(reply)),
        "stop_reason": "tool_use" if reply.calls else _STOP.get(reply.say.stop, "end_turn"),
        "stop_sequence": None,
        "usage": {
            "input_tokens": reply.usage.input - reply.usage.cached,
            "cache_read_input_tokens": reply.usage.cached,
            "cache_creation_input_tokens": 0,
            "output_tokens": reply.usage.output,
        },
    }


def _blocks(reply: Reply) -> Iterator[Json]:
    if reply.say.thinking:
        yield {"type": "thinking", "thinking": reply.say.thinking, "signature": "c2NyaXB0ZWQ="}
    if reply.say.text:
        yield {"type": "text", "text": reply.say.text}
    for call in reply.calls:
        yield {
            "type": "tool_use",
            "id": new_id("toolu_"),
            "name": call.name,
            "input": call.arguments,
        }


def stream(reply: Reply) -> Iterator[str | None]:
    message = whole(reply)
    usage = message["usage"]
    started = {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    yield event("message_start", message=message | started)
    for index, block in enumerate(message["content"]):
        blank, deltas = _split(block, reply)
        yield event("content_block_start", index=index, content_block=block | blank)
        for delta in deltas:
            yield event("content_block_delta", index=index, delta=delta)
        yield event("content_block_stop", index=index)
    yield None
    stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield event("message_delta", delta=stop, usage=usage)
    yield event("message_stop")


def _split(block: Json, reply: Reply) -> tuple[Json, list[Json]]:
    """The fields that a block starts without, and the deltas that fill them."""
    if block["type"] == "text":
        return {"text": ""}, [{"type": "text_delta", "text": piece} for piece in reply.pieces()]
    if block["type"] == "thinking":
        keys = ("thinking", "signature")
        return dict.fromkeys(keys, ""), [{"type": f"{key}_delta", key: block[key]} for key in keys]
    return {"input": {}}, [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]


def error(status: int, message: str) -> Json:
    return {
        "type": "error",
        "error": {"type": _ERRORS.get(status, "api_error"), "message": message},
    }


def usage_limit(resets_at: int) -> Fail:
    """As a subscription reports it."""
    limit = {
        "status": "rejected",
        "reset": resets_at,
        "representative-claim": "five_hour",
        "5h-status": "rejected",
        "5h-utilization": 1.0,
        "5h-reset": resets_at,
    }
    headers = {f"anthropic-ratelimit-unified-{key}": str(value) for key, value in limit.items()}
    return Fail(429, "This request would exceed your account's rate limit.", headers)

"""OpenAI chat completions."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace

from cliworker.testing.model._dialect import Reply, data, new_id
from cliworker.testing.model._request import Json, Message, Request, blocks_of, role_of, text_of
from cliworker.testing.model._steps import Call, Fail

_FINISH = {"length": "length", "refusal": "content_filter"}
_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}


def read(raw: Request) -> Request:
    body = raw.body
    return replace(
        raw,
        model=body.get("model"),
        effort=body.get("reasoning_effort") or (body.get("reasoning") or {}).get("effort"),
        tools=[tool[tool["type"]]["name"] for tool in body.get("tools") or []],
        messages=[message for item in body["messages"] for message in _messages(item)],
        stream=bool(body.get("stream")),
    )


def _messages(item: Json) -> Iterator[Message]:
    if item["role"] == "tool":
        yield Message("tool", text_of(item.get("content")))
        return
    for block in blocks_of(item.get("content")) or [{}]:
        image = block.get("image_url", {}).get("url")
        yield Message(role_of(item["role"]), block.get("text", ""), image)


def whole(reply: Reply) -> Json:
    message: Json = {"role": "assistant", "content": reply.say.text}
    if reply.say.thinking:
        message["reasoning_content"] = reply.say.thinking
    if reply.calls:
        message["tool_calls"] = [_call(call) for call in reply.calls]
    choice = {"index": 0, "message": message, "finish_reason": _finish(reply)}
    return _envelope(reply, "chat.completion") | {"choices": [choice], "usage": _usage(reply)}


def stream(reply: Reply) -> Iterator[str | None]:
    envelope = _envelope(reply, "chat.completion.chunk")

    def chunk(delta: Json, finish: str | None = None) -> str:
        return data(envelope | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

    yield chunk({"role": "assistant", "content": ""})
    if reply.say.thinking:
        yield chunk({"reasoning_content": reply.say.thinking})
    for piece in reply.pieces():
        yield chunk({"content": piece})
    for index, call in enumerate(reply.calls):
        yield chunk({"tool_calls": [{"index": index, **_call(call)}]})
    yield None
    yield chunk({}, _finish(reply))
    yield data(envelope | {"choices": [], "usage": _usage(reply)})
    yield "data: [DONE]\n\n"


def _envelope(reply: Reply, kind: str) -> Json:
    created = int(time.time())
    return {"id": new_id("chatcmpl-"), "object": kind, "created": created, "model": reply.model}


def _call(call: Call) -> Json:
    if isinstance(call.arguments, str):
        kind, details = "custom", {"input": call.arguments}
    else:
        kind, details = "function", {"arguments": json.dumps(call.arguments)}
    return {"id": new_id("call_"), "type": kind, kind: {"name": call.name, **details}}


def _finish(reply: Reply) -> str:
    return "tool_calls" if reply.calls else _FINISH.get(reply.say.stop, "stop")


def _usage(reply: Reply) -> Json:
    return {
        "prompt_tokens": reply.usage.input,
        "prompt_tokens_details": {"cached_tokens": reply.usage.cached},
        "completion_tokens": reply.usage.output,
        "total_tokens": reply.usage.input + reply.usage.output,
    }


def error(status: int, message: str) -> Json:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": _CODES.get(status)}}


def usage_limit(resets_at: int) -> Fail:
    """This API names no reset time."""
    kind = "insufficient_quota"
    message = "You exceeded your current quota, please check your plan and billing details."
    return Fail(429, {"error": {"message": message, "type": kind, "param": None, "code": kind}})

"""Gemini generateContent."""

import json
from collections.abc import Iterator
from dataclasses import replace

from cliworker.testing.model._dialect import Reply, data
from cliworker.testing.model._request import Json, Message, Request, role_of
from cliworker.testing.model._steps import Fail

_FINISH = {"length": "MAX_TOKENS", "refusal": "SAFETY"}
_STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
}


def read(raw: Request) -> Request:
    body = raw.body
    model, _, method = raw.path.rpartition("/")[2].rpartition(":")
    contents = [body.get("systemInstruction", {}) | {"role": "system"}, *body["contents"]]
    return replace(
        raw,
        model=model,
        effort=body.get("generationConfig", {}).get("thinkingConfig", {}).get("thinkingLevel"),
        tools=[
            function["name"]
            for tool in body.get("tools", [])
            for function in tool.get("functionDeclarations", [])
        ],
        messages=[
            _message(content.get("role", "user"), part)
            for content in contents
            for part in content.get("parts", [])
        ],
        stream=method == "streamGenerateContent",
    )


def _message(role: str, part: Json) -> Message:
    if "functionResponse" in part:
        response = part["functionResponse"]["response"]
        output = response.get("output")
        return Message("tool", output if isinstance(output, str) else json.dumps(response))
    if blob := part.get("inlineData"):
        return Message(role_of(role), image=f"data:{blob['mimeType']};base64,{blob['data']}")
    return Message(role_of(role), part.get("text", ""))


def whole(reply: Reply) -> Json:
    return _last(reply, list(_parts(reply)))


def stream(reply: Reply) -> Iterator[str | None]:
    for part in _parts(reply):
        yield data({"candidates": [_candidate([part])], "modelVersion": reply.model})
    yield None
    yield data(_last(reply, []))


def _parts(reply: Reply) -> Iterator[Json]:
    if reply.say.thinking:
        yield {"text": reply.say.thinking, "thought": True}
    for piece in reply.pieces():
        yield {"text": piece}
    for call in reply.calls:
        yield {"functionCall": {"name": call.name, "args": call.arguments}}


def _candidate(parts: list[Json]) -> Json:
    return {"index": 0, "content": {"role": "model", "parts": parts or [{"text": ""}]}}


def _last(reply: Reply, parts: list[Json]) -> Json:
    return {
        "candidates": [_candidate(parts) | {"finishReason": _FINISH.get(reply.say.stop, "STOP")}],
        "modelVersion": reply.model,
        "usageMetadata": {
            "promptTokenCount": reply.usage.input,
            "cachedContentTokenCount": reply.usage.cached,
            "candidatesTokenCount": reply.usage.output,
            "totalTokenCount": reply.usage.input + reply.usage.output,
        },
    }


def error(status: int, message: str) -> Json:
    return {
        "error": {"code": status, "message": message, "status": _STATUSES.get(status, "INTERNAL")}
    }


def usage_limit(resets_at: int) -> Fail:
    """A daily quota, for which this API names no reset time."""
    body = error(429, "You exceeded your current quota.")
    violation = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
    kind = "type.googleapis.com/google.rpc.QuotaFailure"
    body["error"]["details"] = [{"@type": kind, "violations": [violation]}]
    return Fail(429, body)

import json
from threading import Event

import httpx
import pytest

from cliworker.testing.model import (
    Call,
    Empty,
    Fail,
    Hang,
    RateLimited,
    Say,
    ScriptedModel,
    Unauthorized,
    UsageLimit,
)

IMAGE = "data:image/png;base64,AAAA"
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("read", "bash")]
CALL, RESULT = {"role": "assistant", "content": None}, {"role": "tool", "content": "out"}

# The same conversation in each dialect.
BODIES = {
    "/v1/chat/completions": {
        "reasoning_effort": "high",
        "tools": TOOLS,
        "messages": [
            {"role": "user", "content": "go"},
            {"role": "user", "content": [{"type": "image_url", "image_url": {"url": IMAGE}}]},
            CALL,
            RESULT,
        ],
    },
    "/v1/responses": {
        "reasoning": {"effort": "high"},
        "tools": [
            {"type": "custom", "name": "read"},
            {"type": "namespace", "name": "os", "tools": [{"type": "function", "name": "bash"}]},
        ],
        "input": [
            {"role": "user", "content": "go"},
            {"role": "user", "content": [{"type": "input_image", "image_url": IMAGE}]},
            {"type": "function_call"},
            {"type": "function_call_output", "output": "out"},
        ],
    },
    "/v1/messages": {
        "output_config": {"effort": "high"},
        "tools": [{"name": "read"}, {"name": "bash"}],
        "messages": [
            {"role": "user", "content": "go"},
            {
                "role": "user",
                "content": [
                    {"type": "image", "source": {"media_type": "image/png", "data": "AAAA"}}
                ],
            },
            {"role": "assistant", "content": [{"type": "tool_use"}]},
            {"role": "user", "content": [{"type": "tool_result", "content": "out"}]},
        ],
    },
    "/v1beta/models/m1:generateContent": {
        "generationConfig": {"thinkingConfig": {"thinkingLevel": "high"}},
        "tools": [{"functionDeclarations": [{"name": "read"}, {"name": "bash"}]}],
        "contents": [
            {"parts": [{"text": "go"}, {"inlineData": {"mimeType": "image/png", "data": "AAAA"}}]},
            {"role": "model", "parts": [{"functionCall": {}}]},
            {"parts": [{"functionResponse": {"response": {"output": "out"}}}]},
        ],
    },
}
every_dialect = pytest.mark.parametrize("path", BODIES)


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def http(model):
    with httpx.Client(base_url=model.url, timeout=60, trust_env=False) as client:
        yield client


def chat(*messages, **more):
    messages = [{"role": "user", "content": it} if isinstance(it, str) else it for it in messages]
    return {"url": "/v1/chat/completions", "json": {"messages": messages, "tools": TOOLS, **more}}


def answer(http, *messages, **more):
    return http.post(**chat(*messages, **more)).json()["choices"][0]["message"]["content"]


@every_dialect
def test_every_dialect_gives_the_same_views(model, http, path):
    model.on("go", Call("bash"), Say("Z"))
    assert (
        '"Z"' in http.post(path, json={"model": "m1", **BODIES[path]}, headers={"X-Key": "k"}).text
    )
    [seen] = model.requests
    assert (seen.model, seen.effort, seen.tools) == ("m1", "high", ["read", "bash"])
    assert (seen.text, seen.tool_results, seen.images) == ("go\nout", ["out"], [IMAGE])
    assert seen.headers["x-key"] == "k"


@every_dialect
@pytest.mark.parametrize(
    ("step", "status"),
    [(Unauthorized(), 401), (RateLimited(), 429), (UsageLimit(), 429), (Fail(500), 500)],
)
def test_failures_take_the_dialects_shape(model, http, path, step, status):
    model.default = step
    response = http.post(path, json=BODIES[path])
    assert response.status_code == status
    assert response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("path", "words"),
    list(zip(BODIES, ["length", "max_output_tokens", "max_tokens", "MAX_TOKENS"], strict=True)),
)
def test_truncation_takes_the_dialects_words(model, http, path, words):
    model.default = Say("Half", stop="length")
    assert f'"{words}"' in http.post(path, json=BODIES[path]).text


def test_the_latest_human_trigger_picks_the_rule(model, http):
    model.on("fix", Say("short"))
    model.on("fix it", Say("long"))
    model.on("test", Empty())
    assert answer(http, "test", "please fix it") == "long"
    assert answer(http, "fix it, then test") == ""
    assert answer(http, "fix", {"role": "assistant", "content": "test"}, "a reminder") == "short"
    assert answer(http, "hello") == "OK."


def test_each_round_of_tools_moves_one_step(model, http):
    model.on(
        "go",
        [Call("a", say="0"), Call("b")],
        Call("c", say="1"),
        lambda it: Say(it.tool_results[0]),
    )
    rounds = [[], [CALL, RESULT, RESULT], [CALL, RESULT, RESULT, CALL, RESULT], [CALL, RESULT] * 3]
    answers = [answer(http, CALL, RESULT, "go", *done) for done in rounds]
    assert answers == ["0", "1", "out", "OK."]


def test_side_requests_leave_the_script_alone(model, http):
    model.on("go", Say("main"))
    assert [answer(http, "Title: go", tools=[]), answer(http, "go")] == ["Untitled", "main"]
    assert (len(model.side_requests), len(model.requests)) == (1, 1)
    model.min_tools = 0
    assert answer(http, "go", tools=[]) == "main"


def test_a_held_stream_shows_its_text_first(model, http):
    model.on("go", Say("abc", hold=(release := Event())))
    with http.stream("POST", **chat("go", stream=True)) as response:
        lines = filter(None, response.iter_lines())
        deltas = [json.loads(next(lines)[6:])["choices"][0]["delta"] for _ in range(4)]
        release.set()
        assert [delta["content"] for delta in deltas] == ["", "a", "b", "c"]
        assert list(lines)[-1] == "data: [DONE]"


def test_a_hang_lasts_until_released(model, http):
    model.on("go", hang := Hang(then=Say("late")))
    with pytest.raises(httpx.ReadTimeout):
        http.post(**chat("go"), timeout=httpx.Timeout(60, read=0.05))
    assert model.wait_for("go").text == "go"
    hang.until.set()
    assert answer(http, "go") == "late"


def test_a_cut_stream_has_no_end(model, http):
    model.on("go", Say("abc", stop="cut"))
    with pytest.raises(httpx.RemoteProtocolError):
        http.post(**chat("go", stream=True))


def test_waiting_for_a_request_that_never_comes_fails(model):
    with pytest.raises(TimeoutError):
        model.wait_for(lambda request: request.images, timeout=0)


def test_routes_and_headers(model, http):
    model.headers["x-quota"] = "92"
    model.route("/usage", lambda request: request.body)
    response = http.post(
        "/wham/usage?a=1", content=[b'{"a"', b": 1}"], headers={"content-type": "application/json"}
    )
    assert (response.json(), response.headers["x-quota"]) == ({"a": 1}, "92")
    assert http.get("/v1/models").json()["data"][0]["id"] == "m1"
    assert http.post("/v1/messages/count_tokens").json() == {"input_tokens": 100}
    assert http.get("/props").status_code == 404
    assert (len(model.other_requests), model.requests) == (4, [])


def test_an_error_in_a_script_reaches_the_test():
    model = ScriptedModel(min_tools=0)
    model.default = lambda request: request.tool_results[0]
    with pytest.raises(IndexError), model:
        httpx.post(f"{model.url}/v1/responses", json={"input": "go"}, trust_env=False)

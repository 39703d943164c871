"""A turn is one request that carries the whole conversation."""

import json

import anyio
from anyio import to_thread

from cliworker.adapter import Launch, Message, Outcome, Prompt, Session
from cliworker.adapter.sse import event_data
from cliworker_api._answer import Answer
from cliworker_api._conversation import Conversation
from cliworker_api._endpoint import Endpoint, Rejected, read_json


class ApiSession(Session):
    keep_warm = False

    def __init__(
        self, launch: Launch, endpoint: Endpoint, conversation: Conversation, model: str
    ) -> None:
        self._launch = launch
        self._endpoint = endpoint
        self._conversation = conversation
        self._model = model

    async def turn(self, prompt: Prompt) -> Outcome:
        report, conversation = self._launch.report, self._conversation
        report.session(conversation.id)
        report.running_on(model=self._model, auth="api-key" if self._endpoint.key else None)
        images = [f"data:{image.media_type};base64,{image.base64()}" for image in prompt.images]
        asked = {"role": "user", "text": prompt.text, "images": images}
        await to_thread.run_sync(conversation.add, asked)
        answer = Answer(self._launch)
        try:
            await self._request(answer)
        except Rejected:
            # Kept, a prompt that is too long or has an unwanted image would spoil every later one.
            await to_thread.run_sync(conversation.take_back)
            raise
        finally:
            await self._keep(answer.text)
        return answer.outcome()

    async def _request(self, answer: Answer) -> None:
        async with self._endpoint.request("POST", "/chat/completions", self._body()) as response:
            if "text/event-stream" not in response.headers.get("content-type", ""):
                answer.receive(await read_json(response))
                return
            async for data in event_data(response.aiter_text()):
                if data.strip() == "[DONE]":
                    return
                if data.strip():
                    answer.receive(json.loads(data))

    def _body(self) -> Message:
        effort = self._launch.settings.effort
        return {
            "model": self._model,
            "messages": self._conversation.to_send(),
            "stream": True,
            "stream_options": {"include_usage": True},
            **({"reasoning_effort": effort} if effort else {}),
        }

    async def _keep(self, text: str) -> None:
        """Part of an answer too, so that a follow-up can ask for the rest."""
        if text:
            with anyio.CancelScope(shield=True):
                said = {"role": "assistant", "text": text}
                await to_thread.run_sync(self._conversation.add, said)

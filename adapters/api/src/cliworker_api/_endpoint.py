"""Requests to the endpoint, and its errors in our terms."""

import json
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from cliworker import limits
from cliworker.adapter import CliFailure, Message, classify
from cliworker_api._options import ApiOptions

if TYPE_CHECKING:
    import httpx

_ERROR_CHARS = 2000
_NOT_CONFIGURED = (
    'No endpoint is configured. Under [cli.api] in the config, set base_url = "https://…/v1", '
    'and key_env = "NAME" to the variable that holds the key.'
)


class Rejected(CliFailure):
    """The endpoint will never take this request, however often it is sent."""


class Endpoint:
    def __init__(self, options: ApiOptions, environment: Mapping[str, str]) -> None:
        if options.base_url is None:
            raise CliFailure("cli-missing", _NOT_CONFIGURED)
        self.url = options.base_url
        self._environment = environment
        self.key = environment.get(options.key_env, "").strip() if options.key_env else None
        if self.key == "":
            raise CliFailure("needs-login", f"Set {options.key_env} to the key for {self.url}.")
        if self.key and not (self.key.isascii() and self.key.isprintable()):
            raise CliFailure("needs-login", f"{options.key_env} has characters that no key has.")

    async def models(self) -> list[str]:
        """Empty if the endpoint has no such list."""
        with suppress(Rejected):
            async with self.request("GET", "/models") as response:
                listing = await read_json(response)
            return [it["id"] for it in (listing if isinstance(listing, list) else listing["data"])]
        return []

    @asynccontextmanager
    async def request(
        self, method: str, path: str, body: Message | None = None
    ) -> AsyncIterator["httpx.Response"]:
        import httpx

        from cliworker_api._network import client_for

        headers = {"content-type": "application/json"} if body else {}
        headers |= {"authorization": f"Bearer {self.key}"} if self.key else {}
        content = json.dumps(body) if body else None
        try:
            async with (
                client_for(self.url, self._environment) as client,
                client.stream(method, self.url + path, content=content, headers=headers) as reply,
            ):
                if not reply.is_success:
                    raise _refusal(reply, await _opening(reply))
                yield reply
        except httpx.RequestError as error:
            message = f"The connection to {self.url} failed: {str(error) or type(error).__name__}."
            raise CliFailure("cli-error", message, retryable=True) from None
        except CliFailure as failure:
            # Some endpoints quote the key that they reject.
            if self.key:
                failure.message = failure.message.replace(self.key, "[redacted]")
            raise


async def read_json(response: "httpx.Response") -> Any:
    body = await _opening(response, limits.LINE_BYTES)
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        message = f"{response.url} sent no JSON. Does base_url lack its /v1? It began: {body[:200]}"
        raise CliFailure("protocol", message) from None


def error_text(body: Any) -> str:
    error = body.get("error", body) if isinstance(body, dict) else body
    return str(error.get("message") or error) if isinstance(error, dict) else str(error)


async def _opening(response: "httpx.Response", chars: int = 16 * _ERROR_CHARS) -> str:
    pieces, size = [], 0
    async for piece in response.aiter_text():
        pieces.append(piece)
        if (size := size + len(piece)) > chars:
            break
    return "".join(pieces)


def _refusal(response: "httpx.Response", said: str) -> CliFailure:
    status = response.status_code
    with suppress(ValueError, RecursionError):
        said = error_text(json.loads(said))
    if response.is_redirect:
        said = f"it points to {response.headers.get('location')}. If you trust that, mend base_url."
    message = f"{response.url} answered HTTP {status}: {said[:_ERROR_CHARS]}"
    failure = classify(said[:_ERROR_CHARS], status)
    if failure.reason == "cli-error" and 400 <= status < 500:
        return Rejected("cli-error", message)
    wait = response.headers.get("retry-after", "")
    resets_at = time.time() + int(wait) if failure.reason == "quota" and wait.isdecimal() else None
    return CliFailure(failure.reason, message, retryable=failure.retryable, resets_at=resets_at)

"""What an agent's JSON-RPC errors mean."""

import json

from cliworker.adapter.failure import CliFailure, classify
from cliworker.adapter.jsonrpc import RpcError

_AUTH_REQUIRED = -32000
_HTTP_ERRORS = range(400, 600)


def failure_of(error: RpcError) -> CliFailure:
    failure = classify(_describe(error), _status(error))
    if error.code == _AUTH_REQUIRED and failure.reason == "cli-error":
        return CliFailure("needs-login", failure.message)
    return failure


def _describe(error: RpcError) -> str:
    """The message is often just "Internal error", with the cause in `data`."""
    cause = error.data
    if isinstance(cause, dict):
        words = cause.get("details") or cause.get("message")
        cause = words or (cause if error.message == "Internal error" else None)
    if not cause:
        return str(error.message)
    cause = cause if isinstance(cause, str) else json.dumps(cause, ensure_ascii=False)
    return error.message if cause in error.message else f"{error.message}: {cause}"


def _status(error: RpcError) -> int | None:
    status = error.data.get("http_status") if isinstance(error.data, dict) else None
    return next((code for code in (status, error.code) if code in _HTTP_ERRORS), None)

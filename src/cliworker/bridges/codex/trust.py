"""Trusting our own hook, by the two calls that Codex's review dialog makes.

Until then `codex exec` skips it without a word. Codex computes the hashes, over the hook and the
whole plugin, and asks again if either changes.
"""

import json
import subprocess
from collections.abc import Sequence
from itertools import count
from typing import Any

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from cliworker import __version__, limits
from cliworker.bridges.codex.program import TIMEOUT_SECONDS, codex_home

_FAILURES = (TimeoutError, anyio.IncompleteRead, anyio.BrokenResourceError, ValueError, KeyError)


async def trust_hooks(codex: Sequence[str], plugin: str) -> bool:
    """False if Codex would not, or has no hook of this plugin."""
    command = [*codex, "app-server"]
    async with await anyio.open_process(
        command, cwd=codex_home(), stderr=subprocess.DEVNULL
    ) as process:
        try:
            with anyio.fail_after(TIMEOUT_SECONDS):
                return await _trust(_AppServer(process), plugin)
        except _FAILURES:
            process.kill()
            return False


async def _trust(server: "_AppServer", plugin: str) -> bool:
    await server.call("initialize", clientInfo={"name": "cliworker", "version": __version__})
    listed = await server.call("hooks/list")
    hooks = [hook for each in listed["data"] for hook in each["hooks"]]
    ours = [hook for hook in hooks if hook.get("pluginId") == plugin]
    for hook in ours:
        key = f'hooks.state."{hook["key"]}".trusted_hash'
        edit = {"keyPath": key, "mergeStrategy": "replace", "value": hook["currentHash"]}
        await server.call("config/batchWrite", edits=[edit])
    return bool(ours)


class _AppServer:
    def __init__(self, process: Process) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self._input = process.stdin
        self._lines = BufferedByteReceiveStream(process.stdout)
        self._ids = count()

    async def call(self, method: str, **params: object) -> Any:
        """Raises `KeyError` if Codex answers with an error."""
        request = {"id": next(self._ids), "method": method, "params": params}
        await self._input.send(json.dumps(request).encode() + b"\n")
        while True:
            message = json.loads(await self._lines.receive_until(b"\n", limits.LINE_BYTES))
            if message.get("id") == request["id"] and "method" not in message:
                return message["result"]

"""Running a person's shell command, such as a check, in an owned process tree."""

import sys
from collections.abc import Mapping
from pathlib import Path

import anyio
from anyio.abc import ByteReceiveStream

from cliworker.adapter.launch import Trees
from cliworker.model.change import Check

_OUTPUT_BYTES = 8000


async def run_check(
    command: str, directory: Path, environment: Mapping[str, str], seconds: float, trees: Trees
) -> Check:
    tail = bytearray()

    async def collect(stream: ByteReceiveStream) -> None:
        async for chunk in stream:
            tail.extend(chunk)
            del tail[:-_OUTPUT_BYTES]

    try:
        with anyio.CancelScope(shield=True):
            tree = await trees.start(_shell(command, environment), directory, environment)
    except (OSError, ValueError) as error:
        return Check(command=command, passed=False, output=f"It could not be started: {error}")
    code = None
    try:
        with anyio.move_on_after(seconds):
            async with anyio.create_task_group() as readers:
                readers.start_soon(collect, tree.stdout)
                readers.start_soon(collect, tree.stderr)
                await tree.stdin.aclose()
            code = await tree.wait()
    finally:
        with anyio.CancelScope(shield=True):
            await trees.end(tree)
    output = tail.decode(errors="replace")
    if code is None:
        output += f"\n[ended after {seconds:g} s; check_timeout sets this limit]"
    return Check(command=command, passed=code == 0, output=output)


def _shell(command: str, environment: Mapping[str, str]) -> list[str]:
    if sys.platform == "win32":
        return [environment.get("COMSPEC", "cmd.exe"), "/d", "/c", command]
    return ["/bin/sh", "-c", command]

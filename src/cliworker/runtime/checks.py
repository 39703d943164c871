"""Running a person's command, such as a check, in an owned process tree."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import anyio
from anyio.abc import ByteReceiveStream

from cliworker.adapter.launch import Trees
from cliworker.model.change import Check

_OUTPUT_BYTES = 8000


async def run_check(
    command: str, directory: Path, environment: Mapping[str, str], seconds: float, trees: Trees
) -> Check:
    argv = _shell(command, environment)
    try:
        code, output = await run_bounded(argv, directory, environment, seconds, trees)
    except (OSError, ValueError) as error:
        return Check(command=command, passed=False, output=f"It could not be started: {error}")
    if code is None:
        output += f"\n[ended after {seconds:g} s; check_timeout sets this limit]"
    return Check(command=command, passed=code == 0, output=output)


async def run_bounded(
    argv: Sequence[str],
    directory: Path,
    environment: Mapping[str, str],
    seconds: float,
    trees: Trees,
    stdin: bytes = b"",
) -> tuple[int | None, str]:
    """Its exit code, or None if its time ran out, and the end of its output."""
    tail = bytearray()

    async def collect(stream: ByteReceiveStream) -> None:
        async for chunk in stream:
            tail.extend(chunk)
            del tail[:-_OUTPUT_BYTES]

    with anyio.CancelScope(shield=True):
        tree = await trees.start(argv, directory, environment)
    code = None
    try:
        with anyio.move_on_after(seconds):
            async with anyio.create_task_group() as readers:
                readers.start_soon(collect, tree.stdout)
                readers.start_soon(collect, tree.stderr)
                with suppress(anyio.BrokenResourceError, OSError):  # It need not read its input.
                    await tree.stdin.send(stdin)
                await tree.stdin.aclose()
            code = await tree.wait()
    finally:
        with anyio.CancelScope(shield=True):
            await trees.end(tree)
    return code, tail.decode(errors="replace")


def _shell(command: str, environment: Mapping[str, str]) -> list[str]:
    if sys.platform == "win32":
        return [environment.get("COMSPEC", "cmd.exe"), "/d", "/c", command]
    return ["/bin/sh", "-c", command]

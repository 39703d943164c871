"""Actions that touch files, start processes or take time. Paths start at the session's folder."""

from __future__ import annotations

import os
import sys
from threading import Thread

from cliworker.testing.agent._script import action
from cliworker.testing.agent._turn import Cancelled, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cliworker.testing.agent._script import File

# Bounded, so that a failed test leaves nothing for good.
_SLEEPER = "import time; time.sleep(999)"
_ORPHANER = f"""
import subprocess, sys
child = subprocess.Popen([sys.executable, "-ISc", {_SLEEPER!r}], stderr=subprocess.DEVNULL)
print(child.pid, file=sys.stderr)
"""


@action
def write(turn: Turn, path: File, text: str) -> None:
    """Write a file, and report it as an edit."""
    where = {"path": os.path.abspath(path)}
    call = turn.start_tool(f"Write {path}", "edit", rawInput=where, locations=[where])
    _save(path, text)
    turn.finish_tool(call, "completed", content=[{"type": "diff", "newText": text, **where}])


@action
def write_by_shell(turn: Turn, path: File, text: str) -> None:
    """Write a file, but report only a command that does not name it."""
    call = turn.start_tool("./generate", "execute", rawInput={"command": "./generate"})
    _save(path, text)
    turn.finish_tool(call, "completed")


@action
def shell(turn: Turn, command: str | list[str]) -> None:
    """Run a shell line, or an argv, as a tool step."""
    line = command if isinstance(command, str) else " ".join(command)
    call = turn.start_tool(line, "execute", rawInput={"command": line})
    code, output = _run(turn, command)
    turn.finish_tool(call, "failed" if code else "completed", output, rawOutput={"exitCode": code})


@action
def say_output(turn: Turn, command: str | list[str]) -> None:
    """Run a shell line, or an argv, and say what it printed on stdout and stderr."""
    turn.say(_run(turn, command)[1])


@action
def spawn(
    turn: Turn,
    pid_file: File,
    how: Literal["child", "setsid", "double-fork"] = "child",
    *,
    hold_stdout: bool = False,
) -> None:
    """Leave a sleeping process behind, and write its pid. The agent never ends it."""
    from subprocess import DEVNULL, PIPE, Popen

    program = {"child": _SLEEPER, "setsid": _SLEEPER, "double-fork": _ORPHANER}[how]
    child = Popen(
        [sys.executable, "-ISc", program],
        stdin=DEVNULL,
        stdout=None if hold_stdout else DEVNULL,
        stderr=PIPE if how == "double-fork" else DEVNULL,
        start_new_session=how != "child",
    )
    _publish(pid_file, int(child.communicate()[1]) if how == "double-fork" else child.pid)


@action
def write_pid(turn: Turn, pid_file: File) -> None:
    """Write the agent's own pid, which also tells a test how far the script has come."""
    _publish(pid_file, os.getpid())


@action
def sleep(turn: Turn, seconds: float) -> None:
    turn.wait(seconds)


@action
def wait_for_file(turn: Turn, path: File) -> None:
    """Hold the turn open until a test creates `path`."""
    while not os.path.exists(path):
        turn.wait(0.02)


def _save(path: File, text: str) -> None:
    os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
    with open(path, "wb") as file:
        file.write(text.encode())


def _publish(pid_file: File, pid: int) -> None:
    """Once the file exists it is whole."""
    _save(draft := f"{pid_file}.draft", str(pid))
    os.replace(draft, pid_file)


def _run(turn: Turn, command: str | list[str]) -> tuple[int, str]:
    from subprocess import DEVNULL, STDOUT, Popen
    from tempfile import TemporaryFile

    # A file, because a background child would hold a pipe open. A new session, as in real CLIs.
    with TemporaryFile() as output:
        process = Popen(
            command,
            shell=isinstance(command, str),
            stdin=DEVNULL,
            stdout=output,
            stderr=STDOUT,
            start_new_session=True,
        )
        Thread(target=lambda: turn.inbox.put(process.wait()), daemon=True).start()
        try:
            code = turn.wait()
        except Cancelled:
            process.kill()  # Only the command itself: its children are the client's to find.
            raise
        output.seek(0)
        return code, output.read().decode(errors="replace")

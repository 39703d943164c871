"""An ACP agent that does what its prompt scripts, faults included.

It is also the benchmark's instant agent, so this package imports little, and only from the
standard library. Even `typing` is left to the type checker.
"""

from cliworker.testing.agent._faults import (
    auth_error,
    echo_stdin,
    endless_line,
    error,
    exit_with,
    ignore_stop,
    long_line,
    quota_error,
    raw,
    stall,
    stderr,
)
from cliworker.testing.agent._launch import command
from cliworker.testing.agent._script import script
from cliworker.testing.agent._sessions import forget_sessions, prompts
from cliworker.testing.agent._talk import (
    ask_permission,
    chunks,
    end,
    report,
    request,
    say,
    thought,
    tool,
    update,
    usage,
)
from cliworker.testing.agent._work import (
    say_output,
    shell,
    sleep,
    spawn,
    wait_for_file,
    write,
    write_by_shell,
    write_pid,
)

__all__ = [
    "ask_permission",
    "auth_error",
    "chunks",
    "command",
    "echo_stdin",
    "end",
    "endless_line",
    "error",
    "exit_with",
    "forget_sessions",
    "ignore_stop",
    "long_line",
    "prompts",
    "quota_error",
    "raw",
    "report",
    "request",
    "say",
    "say_output",
    "script",
    "shell",
    "sleep",
    "spawn",
    "stall",
    "stderr",
    "thought",
    "tool",
    "update",
    "usage",
    "wait_for_file",
    "write",
    "write_by_shell",
    "write_pid",
]

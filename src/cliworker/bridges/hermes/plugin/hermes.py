"""All that we use of Hermes beyond its plugin API. Whatever is missing costs only that feature."""

import os
import re
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS|BASE_URL")


def internal(module: str, name: str) -> Any:
    try:
        return getattr(import_module(module), name, None)
    except ImportError:
        return None


def caller(chat: str | None = None, *, can_ask: bool = False) -> dict[str, Any]:
    directory = internal("agent.runtime_cwd", "resolve_agent_cwd") or os.getcwd
    return {
        "harness": "hermes",
        "chat": chat,
        "directory": os.path.abspath(directory()),
        "environment": _environment(),
        "can_ask": can_ask,
    }


def _environment() -> dict[str, str]:
    """Hermes loads its `.env` into its process. The secrets in that file are for Hermes alone."""
    own: dict[str, str] = (internal("hermes_cli.config", "load_env") or dict)()
    return {k: v for k, v in os.environ.items() if not (k in own and _SECRET.search(k))}


def is_interrupted() -> bool:
    """Whether the person has interrupted the tool that runs on this thread."""
    return bool((internal("tools.interrupt", "is_interrupted") or bool)())


def dashboard_is_closing() -> bool:
    """Its server exits only once every response has ended, and says so by a flag alone."""
    server = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    return bool(getattr(server, "should_exit", False))


def wake(session: str, message: str) -> None:
    """Start a turn once the session is idle, as the end of a background process does."""
    # Of Hermes's kinds of event, this alone says nothing but its message.
    event = {"type": "watch_disabled", "session_key": session, "message": message}
    internal("tools.process_registry", "process_registry").completion_queue.put(event)


def can_wake() -> bool:
    return hasattr(internal("tools.process_registry", "process_registry"), "completion_queue")


@dataclass(frozen=True)
class Screen:
    """Where a person attends a session."""

    clarify: Callable[[str, list[str] | None], str] | None
    """The dialog of Hermes's `clarify` tool."""
    dismiss: Callable[[], object]


class Hermes:
    def __init__(self, ctx: Any) -> None:
        self._plugins = getattr(ctx, "_manager", None)

    def screen(self, session: str) -> Screen | None:
        """None for a one-shot query, a scheduled job, a chat platform or a closed session."""
        return self._classic(session) or _terminal_ui(session)

    def _classic(self, session: str) -> Screen | None:
        cli: Any = getattr(self._plugins, "_cli_ref", None)
        if session not in (
            getattr(cli, "session_id", None),
            _session_of(getattr(cli, "agent", None)),
        ):
            return None

        def dismiss() -> None:
            if dialog := getattr(cli, "_clarify_state", None):
                cli._clarify_state, cli._clarify_freetext = None, False
                dialog["response_queue"].put("")

        return Screen(getattr(cli, "_clarify_callback", None), dismiss)


def _terminal_ui(session: str) -> Screen | None:
    """`hermes --tui`, the dashboard's chat and the desktop app."""
    server = sys.modules.get("tui_gateway.server")
    for id, window in list(getattr(server, "_sessions", {}).items()):
        if _session_of(agent := window.get("agent")) == session:
            clear = getattr(server, "_clear_pending", str)
            return Screen(getattr(agent, "clarify_callback", None), partial(clear, id))
    return None


def _session_of(agent: object) -> str | None:
    return getattr(agent, "session_id", None)

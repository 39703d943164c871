"""CLIs that run a process for each turn."""

from cliworker.adapter.oneshot.session import Invocation, OneShot

__all__ = ["Invocation", "OneShot"]

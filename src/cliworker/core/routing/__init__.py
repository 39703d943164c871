"""Decide which CLIs and workers a person's message asks for. Nothing here starts anything."""

from cliworker.core.routing._route import Route, route

__all__ = ["Route", "route"]

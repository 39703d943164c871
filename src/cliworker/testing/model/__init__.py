"""A scripted model server that real CLIs and harnesses can talk to."""

from cliworker.testing.model._model import ScriptedModel
from cliworker.testing.model._request import Message, Request
from cliworker.testing.model._steps import (
    Call,
    Empty,
    Fail,
    Hang,
    RateLimited,
    Say,
    Step,
    Unauthorized,
    Usage,
    UsageLimit,
)

__all__ = [
    "Call",
    "Empty",
    "Fail",
    "Hang",
    "Message",
    "RateLimited",
    "Request",
    "Say",
    "ScriptedModel",
    "Step",
    "Unauthorized",
    "Usage",
    "UsageLimit",
]

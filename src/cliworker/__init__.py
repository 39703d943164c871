"""Run coding CLIs as named background workers.

The public API is loaded on first use: every command and prompt hook imports this package.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cliworker.api import (
        AnswerNeeded,
        Caller,
        HostApi,
        Job,
        Method,
        Panel,
        Question,
        Refused,
        Tool,
        ToolReply,
        hookimpl,
        open_host,
    )

# The epoch and the local part keep pip from mistaking PyPI's unrelated "cliworker" for this one.
__version__ = "1!0.2.0+src"

__all__ = [
    "AnswerNeeded",
    "Caller",
    "HostApi",
    "Job",
    "Method",
    "Panel",
    "Question",
    "Refused",
    "Tool",
    "ToolReply",
    "hookimpl",
    "open_host",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cliworker import api

    return getattr(api, name)

"""The socket client. In the installed folder, this file is a copy of the module below."""

from cliworker.service.client import (
    ANSWER_NEEDED,
    ENDPOINT,
    REFUSED,
    UNREACHABLE,
    WORKER_MARKER,
    Call,
    Client,
    Receipts,
    ServiceError,
)

__all__ = [
    "ANSWER_NEEDED",
    "ENDPOINT",
    "REFUSED",
    "UNREACHABLE",
    "WORKER_MARKER",
    "Call",
    "Client",
    "Receipts",
    "ServiceError",
]

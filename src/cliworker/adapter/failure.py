"""How an adapter says that a turn failed."""

import re

from cliworker.model.state import Reason

_LOGIN = re.compile(
    r"\b401\b|unauthori[sz]ed|unauthenticated|authentication[ _](failed|required|error)"
    r"|(invalid|incorrect|missing|no)[ _](x-)?api[ _-]?key|api[ _-]?key.{0,20}(invalid|not valid)"
    r"|not (logged|signed) in",
    re.IGNORECASE,
)
_QUOTA = re.compile(
    r"\b429\b|(rate|usage)[ _-]?limit|quota|too many requests|resource_exhausted"
    r"|insufficient[ _](balance|credit)|credit balance",
    re.IGNORECASE,
)


class CliFailure(Exception):
    """`message` says what the CLI reported; the runtime adds what to do next."""

    def __init__(
        self,
        reason: Reason,
        message: str,
        *,
        retryable: bool = False,
        resets_at: float | None = None,
    ) -> None:
        super().__init__(message)
        self.reason: Reason = reason
        self.message = str(message)  # Adapters pass on what the CLI sent.
        self.retryable = retryable
        self.resets_at = resets_at


def classify(message: str, status: int | None = None) -> CliFailure:
    """Name a model provider's error by its HTTP status or, lacking that, by its words."""
    if status == 401 or (status != 429 and _LOGIN.search(message)):
        return CliFailure("needs-login", message)
    if status in (402, 429) or _QUOTA.search(message):
        return CliFailure("quota", message)
    return CliFailure("cli-error", message, retryable=status is not None and status >= 500)

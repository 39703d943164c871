"""Why a turn failed."""

from cliworker.adapter import CliFailure, Message, Quota, classify
from cliworker.model.state import Reason

_REASONS: dict[str, Reason] = {
    "unauthorized": "needs-login",
    "usageLimitExceeded": "quota",
    "rateLimitExceeded": "quota",
    "apiKeySpendLimitExceeded": "quota",
    "projectSpendLimitExceeded": "quota",
    "organizationSpendLimitExceeded": "quota",
    "cyberPolicy": "refusal",
    "bioPolicy": "refusal",
    "misalignmentPolicyViolation": "refusal",
    "contextWindowExceeded": "cli-error",
}
_PASSING = {
    "serverOverloaded",
    "flexUnavailable",
    "policyCapacityUnavailable",
    "internalServerError",
    "httpConnectionFailed",
    "responseStreamConnectionFailed",
    "responseStreamDisconnected",
}


def failure_of(error: Message, quota: Quota | None = None) -> CliFailure:
    message = ": ".join(filter(None, (error.get("message"), error.get("additionalDetails"))))
    kind, status = _kind(error.get("codexErrorInfo"))
    if "reason: content_filter" in message:
        return CliFailure("refusal", message)
    failure = CliFailure(_REASONS[kind], message) if kind in _REASONS else classify(message, status)
    if failure.reason == "quota" and quota:
        spent = (window.resets_at for window in quota.windows if window.used_percent >= 100)
        failure.resets_at = max(filter(None, spent), default=None)
    failure.retryable |= failure.reason == "cli-error" and kind in _PASSING and status is None
    return failure


def is_truncation(error: Message) -> bool:
    return "reason: max_output_tokens" in (error.get("message") or "")


def _kind(info: str | Message | None) -> tuple[str, int | None]:
    """A name alone, or an object whose one key is the name."""
    if isinstance(info, dict) and info:
        kind, details = next(iter(info.items()))
        return kind, details.get("httpStatusCode") if isinstance(details, dict) else None
    return str(info), None

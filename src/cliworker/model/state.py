"""The states of a run, and why it ended."""

from typing import Literal

ActiveState = Literal["queued", "running", "waiting", "stopping"]
EndState = Literal["completed", "incomplete", "failed", "blocked", "interrupted", "stopped"]
State = Literal[ActiveState, EndState]

Reason = Literal[
    "denied",
    "empty-reply",
    "truncated",
    "check-failed",
    "bad-output",
    "cli-error",
    "refusal",
    "crashed",
    "protocol",
    "session-lost",
    "cli-missing",
    "needs-login",
    "quota",
    "account-changed",
    "timeout",
    "stalled",
    "service-died",
]

REASONS: dict[EndState, tuple[Reason, ...]] = {
    "incomplete": ("denied", "empty-reply", "truncated", "check-failed", "bad-output"),
    "failed": ("cli-error", "refusal", "crashed", "protocol", "session-lost"),
    "blocked": ("cli-missing", "needs-login", "quota", "account-changed"),
    "interrupted": ("timeout", "stalled", "service-died"),
}
STATE_OF: dict[Reason, EndState] = {
    reason: state for state, reasons in REASONS.items() for reason in reasons
}

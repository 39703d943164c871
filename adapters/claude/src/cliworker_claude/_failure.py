"""Why a turn failed. Claude Code calls most failures `success`, with `is_error` set."""

from cliworker.adapter import CliFailure, Message, classify
from cliworker.model.state import Reason

_REASONS: dict[str | None, Reason] = {
    "authentication_failed": "needs-login",
    "oauth_org_not_allowed": "needs-login",
    "verification_required": "needs-login",
    "cloud_credential_error": "needs-login",
    "rate_limit": "quota",
    "billing_error": "quota",
}


def failure_of(
    result: Message, code: str | None = None, resets_at: float | None = None
) -> CliFailure | None:
    """`code` comes with the message in which Claude Code words an API error."""
    message = "\n".join(result.get("errors") or ()) or result.get("result") or result["subtype"]
    if result.get("stop_reason") == "refusal":
        return CliFailure("refusal", message)
    ended_well = result["subtype"] == "success" and result["is_error"] is False
    if ended_well and result.get("terminal_reason") in (None, "completed"):
        return None
    if result.get("startup_failure_reason") == "resume_target_not_found":
        return CliFailure("session-lost", message)
    if ended_well:
        return CliFailure("cli-error", f"Claude Code stopped early: {result['terminal_reason']}.")
    reason = _REASONS.get(code)
    failure = (
        CliFailure(reason, message) if reason else classify(message, result.get("api_error_status"))
    )
    failure.retryable |= code in ("server_error", "overloaded")
    failure.resets_at = resets_at if failure.reason == "quota" else None
    return failure

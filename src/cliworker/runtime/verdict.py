"""How a run ended, and what to do next."""

import time
from dataclasses import dataclass

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.turn import Outcome
from cliworker.model.run import Run
from cliworker.model.state import STATE_OF, Reason
from cliworker.text import one_line

_MESSAGE_CHARS = 2400

_NEXT_STEP: dict[Reason, str] = {
    "denied": "Do not take the work as done. An allow rule or wider access must be given by hand.",
    "empty-reply": "Look at its changes, or ask it what happened.",
    "truncated": "Send a follow-up that tells it to go on.",
    "check-failed": "Send a follow-up with the check's output.",
    "bad-output": "Send a follow-up that asks for valid JSON.",
    "cli-error": "See `cliworker log {worker} --raw`; a follow-up resumes the session.",
    "refusal": "Reword the task.",
    "crashed": "See `cliworker log {worker} --raw`; a follow-up resumes the session.",
    "protocol": "See `cliworker log {worker} --raw`, and `cliworker doctor` for the CLI's version.",
    "session-lost": "A follow-up with --new-session (new_session) goes on without its memory.",
    "cli-missing": "Then send a follow-up.",
    "needs-login": "Sign in by hand with `cliworker login {cli}`; then send a follow-up.",
    "quota": "A follow-up resumes it, now or with --at-reset.",
    "account-changed": "A follow-up asks for confirmation; --new-session starts afresh.",
    "timeout": "A follow-up resumes the session.",
    "stalled": "A follow-up resumes the session.",
    "service-died": "Look at its changes; a follow-up resumes the session.",
}


@dataclass(frozen=True)
class Stop:
    """A request to end a run."""

    message: str


STOPPED_BY_PERSON = Stop("Stopped by hand. An agent must not start it again unless a person asks.")
STOPPED_BY_MODEL = Stop("Stopped on request.")


def shortfall(run: Run, outcome: Outcome, bad_output: str | None) -> CliFailure | None:
    """Why a turn that ended by itself must not be taken as done."""
    if unchosen := [denial for denial in run.denials if denial.by != "person"]:
        first = unchosen[0]
        cause = "Nobody was there to approve" if first.by == "nobody" else "It was not allowed"
        more = f" (and {len(unchosen) - 1} more)" if len(unchosen) > 1 else ""
        return CliFailure("denied", f"{cause}: {one_line(first.action, 200)}{more}.")
    if outcome.truncated:
        return CliFailure("truncated", "The CLI cut the turn short at one of its limits.")
    # Some CLIs end the turn without a word when the person denies something.
    if not (run.reply or "").strip() and not run.denials:
        return CliFailure("empty-reply", "The CLI ended its turn without a reply.")
    if bad_output:
        return CliFailure("bad-output", bad_output)
    if run.check and not run.check.passed:
        return CliFailure("check-failed", f"The check failed: {one_line(run.check.command, 200)}.")
    return None


def pronounce(run: Run, cause: CliFailure | Stop | None) -> None:
    """Give the run its end."""
    run.ended_at = time.time()
    run.seconds = run.started_at and round(run.ended_at - run.started_at, 3)
    run.activity = run.silent_seconds = run.message = run.unsent = None
    if cause is None:
        run.state = "completed"
    elif isinstance(cause, Stop):
        run.state, run.message = "stopped", cause.message
    else:
        run.state, run.reason = STATE_OF[cause.reason], cause.reason
        run.retryable, run.resets_at = cause.retryable, cause.resets_at
        run.message = _explain(run, cause)


def _explain(run: Run, failure: CliFailure) -> str:
    said = failure.message.strip()[:_MESSAGE_CHARS] or "The CLI gave no reason"
    sentences = [said if said.endswith((".", "!", "?", "。")) else f"{said}."]
    if failure.resets_at:
        sentences.append(f"The limit resets at {local_time(failure.resets_at)}.")
    sentences.append(_NEXT_STEP[failure.reason].format(worker=run.worker, cli=run.cli))
    # Another machine's verdict already has them.
    return " ".join([sentences[0], *(each for each in sentences[1:] if each not in said)])


def local_time(moment: float) -> str:
    try:
        return time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(moment))
    except (OverflowError, OSError, ValueError):  # The number is a CLI's.
        return "an unknown time"

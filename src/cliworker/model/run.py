"""One turn of a worker, and the result that reports it."""

from typing import Literal

from pydantic import Field, JsonValue

from cliworker.model.base import Data
from cliworker.model.change import Change, Check
from cliworker.model.selection import Access
from cliworker.model.state import Reason, State

Auth = Literal["login", "api-key"]


class Usage(Data):
    """One run's figures; unknown ones are null. Input tokens include the cached ones."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    credits: float | None = None
    context_used: int | None = None
    context_window: int | None = None


class Denial(Data):
    """Something that the worker tried and was not allowed to do."""

    action: str
    by: Literal["person", "policy", "nobody"]
    """`nobody`: it needed an approval, and no one was there to give it."""


class RuleUse(Data):
    """An approval that allow rules gave in the person's place."""

    action: str
    rules: list[str]


class Tally(Data):
    """How a number of ended runs went. `checks` counts those that had one."""

    runs: int
    completed: int
    checks: int
    checks_passed: int


class Result(Data):
    """What happened in a run. One shape serves `--json`, the tools and the panel."""

    worker: str
    cli: str
    run: int
    state: State = "queued"
    reason: Reason | None = None
    retryable: bool = False
    message: str | None = None
    reply: str | None = None
    output: JsonValue = None
    session: str | None = None
    model: str | None = None
    effort: str | None = None
    access: Access
    auth: Auth | None = None
    changes: list[Change] | None = None
    unmeasured: list[str] = []
    artifacts: list[str] = []
    denials: list[Denial] = []
    allowed: list[RuleUse] = []
    skipped: list[str] = []
    """The project's own CLI configuration that did not run, for lack of trust."""
    check: Check | None = None
    usage: Usage = Field(default_factory=Usage)
    resets_at: float | None = None
    seconds: float | None = None
    activity: str | None = None
    """While the run is active: its latest step."""
    silent_seconds: float | None = None


class Run(Result):
    """A result, with what only we need to know."""

    worker_id: int
    conversation: str
    """Where its end is announced."""
    unsent: str | None = None
    """The prompt, until the run begins and it becomes an event."""
    queued_at: float
    started_at: float | None = None
    ended_at: float | None = None
    before: str | None = None
    after: str | None = None
    """`before` and `after` name snapshots of the worker's directory."""
    retried_as: int | None = None

    @property
    def job(self) -> str:
        return f"{self.worker_id}.{self.run}"

    def result(self) -> Result:
        return Result.model_construct(**{key: getattr(self, key) for key in Result.model_fields})

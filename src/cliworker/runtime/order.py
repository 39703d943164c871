"""What a run is asked to do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cliworker.adapter.turn import Image
from cliworker.model.caller import Caller
from cliworker.model.selection import Selection

if TYPE_CHECKING:
    from cliworker.runtime.work import Work


@dataclass(frozen=True, kw_only=True)
class Order:
    caller: Caller = field(repr=False)
    prompt: str
    """The sender's own words."""
    selection: Selection
    packet: str = ""
    """Files, criteria and whatever else goes with the prompt."""
    images: Sequence[Image] = ()
    schema: Mapping[str, Any] | None = None
    check: str | None = None
    retries: int = 0
    timeout: float | None = None
    new_session: bool = False
    accept_account: bool = False
    """The person has agreed that the session goes on under another account."""
    may_spend: bool = False
    """The person has agreed that it is paid for with credits."""
    not_before: float | None = None
    work: Callable[..., "Work"] | None = None
    """Takes the place of `Work`, for a run that no CLI here performs."""

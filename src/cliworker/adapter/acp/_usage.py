"""One turn's figures, out of the running totals that agents send."""

from cliworker.adapter.channel import Message
from cliworker.model.run import Usage


def tokens(counts: Message) -> Usage:
    """Agents differ on whether input includes the cache; their total tells which."""
    sent, received = counts.get("inputTokens"), counts.get("outputTokens")
    read = counts.get("cachedReadTokens")
    cache = (read or 0) + (counts.get("cachedWriteTokens") or 0)
    if sent is not None:
        rest = (counts.get("totalTokens") or 0) - sent - (received or 0)
        if rest in (cache, cache + (counts.get("thoughtTokens") or 0)):
            sent += cache
    return Usage(input_tokens=sent, cached_tokens=read, output_tokens=received)


def growth(before: Message, after: Message) -> Message:
    numbers = {key: count for key, count in after.items() if isinstance(count, int)}
    return {key: count - (before.get(key) or 0) for key, count in numbers.items()}


class Meter:
    """Follows `usage_update`, whose cost is that of the whole session."""

    def __init__(self, *, resumed: bool) -> None:
        self._spent: float | None = None if resumed else 0.0
        self._before = self._spent

    def begin_turn(self) -> None:
        self._before = self._spent

    def read(self, update: Message) -> Usage:
        usage = Usage(context_used=update.get("used"), context_window=update.get("size") or None)
        cost = update.get("cost") or {}
        if cost.get("currency") == "USD":
            self._spent = cost["amount"]
            # Agents say 0 for a model whose price they do not know.
            if self._spent and self._before is not None:
                usage.cost_usd = round(self._spent - self._before, 8)
        return usage

"""One turn's figures."""

from collections import Counter

from cliworker.adapter import Message, Usage

_INPUT = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class Meter:
    """Adds up results, of which a steered turn can have several."""

    def __init__(self) -> None:
        self._tokens: Counter[str] = Counter()
        self._cost = 0.0
        self._last_call: Message = {}

    def model_call(self, usage: Message) -> None:
        """The latest call's tokens are what fills the context."""
        self._last_call |= {key: count for key, count in usage.items() if count is not None}

    def add(self, result: Message, model: str | None, *, billed: bool) -> Usage:
        if not self._last_call:
            return Usage()
        self._tokens.update(
            {key: result["usage"].get(key) or 0 for key in (*_INPUT, "output_tokens")}
        )
        # `total_cost_usd` covers the whole session, and a made-up price for an unknown model.
        models = (result.get("model_usage_since_last_result") or {}).values()
        self._cost += sum(it.get("costUSD", 0) for it in models)
        priced = billed and models and all(it.get("costBasis") != "unknown" for it in models)
        return Usage(
            input_tokens=sum(self._tokens[key] for key in _INPUT),
            cached_tokens=self._tokens["cache_read_input_tokens"],
            output_tokens=self._tokens["output_tokens"],
            cost_usd=self._cost if priced else None,
            context_used=sum(self._last_call.get(key, 0) for key in (*_INPUT, "output_tokens")),
            context_window=(result.get("modelUsage") or {}).get(model, {}).get("contextWindow"),
        )

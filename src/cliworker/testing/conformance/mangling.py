"""Damaged messages, for an adapter's property tests. This module needs hypothesis."""

from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st

_RARELY = st.integers(0, 11).map(lambda roll: roll == 11)


def mangled(messages: Sequence[Any]) -> st.SearchStrategy[tuple[Any, ...]]:
    """The messages in any order, with some keys missing and some values of the wrong type."""
    return st.permutations(messages).flatmap(lambda order: st.tuples(*map(_damaged, order)))


@st.composite
def _damaged(draw: st.DrawFn, value: Any) -> Any:
    if draw(_RARELY):
        return draw(st.sampled_from([None, 0, "", [], {}]))
    if not isinstance(value, dict):
        return value
    return {key: draw(_damaged(it)) for key, it in value.items() if not draw(_RARELY)}

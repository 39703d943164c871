"""The trained judge of whether a name is asked for. `training/` makes its weights.

One LSTM reads up to the name, another back to it, and two dense layers weigh what they saw.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cliworker.core.routing._context import Context, Token

WEIGHTS = Path(__file__).with_name("weights.npz")
# A wrong instruction costs more than a missing one, as the model still has the tools.
THRESHOLD = 0.65

_Floats = NDArray[np.float32]


def likelihoods(contexts: Sequence[Context]) -> list[float]:
    """For each name, how likely it is that the message asks for it."""
    befores, afters = zip(*contexts, strict=True)
    seen = np.hstack([_read("before", befores), _read("after", afters)])
    hidden = np.maximum(_dense("hidden", seen), 0)
    return [float(each) for each in _sigmoid(_dense("verdict", hidden))[:, 0]]


def numbered(
    sides: Sequence[Sequence[Token]], vocabulary: Mapping[str, int]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Sides as one array of embedding rows, and where each ends. Row 0 is padding, or unknown."""
    rows = np.zeros((len(sides), max(map(len, sides)), 3), np.int64)
    for row, side in zip(rows, sides, strict=True):
        row[: len(side)] = [[vocabulary.get(trait, 0) for trait in token] for token in side]
    return rows, np.array([len(side) - 1 for side in sides])


def _read(lstm: str, sides: Sequence[Sequence[Token]]) -> _Floats:
    """The LSTM's output at the name, for all sides at once. The layout is PyTorch's."""
    vocabulary, weights = _load()
    rows, ends = numbered(sides, vocabulary)
    inward, recurrent = weights[f"{lstm}.weight_ih_l0"].T, weights[f"{lstm}.weight_hh_l0"].T
    bias = weights[f"{lstm}.bias_ih_l0"] + weights[f"{lstm}.bias_hh_l0"]
    last = np.zeros((len(sides), len(recurrent)), np.float32)
    output = cell = np.zeros_like(last)
    for step, embedded in enumerate(weights["embedding.weight"][rows.swapaxes(0, 1)].sum(2)):
        gates = (embedded @ inward + output @ recurrent + bias).reshape(len(sides), 4, -1)
        admit, keep, _, emit = _sigmoid(gates).swapaxes(0, 1)
        cell = keep * cell + admit * np.tanh(gates[:, 2])
        output = emit * np.tanh(cell)
        last[ends == step] = output[ends == step]
    return last


def _dense(layer: str, values: _Floats) -> _Floats:
    _, weights = _load()
    return values @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]


def _sigmoid(values: _Floats) -> _Floats:
    """By `tanh`, which cannot overflow."""
    return np.asarray((np.tanh(values / 2) + 1) / 2, np.float32)


@cache
def _load() -> tuple[dict[str, int], dict[str, _Floats]]:
    with np.load(WEIGHTS) as stored:
        vocabulary = {trait: row for row, trait in enumerate(stored["vocabulary"].tolist())}
        return vocabulary, {name: stored[name].astype(np.float32) for name in stored if "." in name}

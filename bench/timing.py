"""Timing rivals in turns, and printing what was found."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    """Milliseconds: the median, with the quartiles as its spread."""

    median: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = int(self.median < 10)
        return f"{self.median:,.{digits}f} ({self.low:,.{digits}f}–{self.high:,.{digits}f})"


def alternate(
    *rivals: Callable[[], object], rounds: int = 15, between: Callable[[], object] = lambda: None
) -> list[Sample]:
    """One untimed round first. Taking turns spreads the machine's moods over all alike."""
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds + 1):
        for rival, taken in zip(rivals, times, strict=True):
            between()
            began = time.perf_counter()
            rival()
            taken.append((time.perf_counter() - began) * 1000)
    quartiles = (statistics.quantiles(taken[1:], method="inclusive") for taken in times)
    return [Sample(median, low, high) for low, median, high in quartiles]


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)

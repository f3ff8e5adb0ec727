"""Counting calls for /metrics. Unlike mc_diag's figures, these are never reset."""

import bisect
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import attrs
import trio

BOUNDS = (0.005, 0.025, 0.1, 0.5, 2.5, 11.0, 60.0, math.inf)
"""In seconds. An action answers within 11."""


@attrs.define
class Durations:
    counts: list[int] = attrs.Factory(lambda: [0] * len(BOUNDS))
    seconds: float = 0.0


class CallCounters:
    def __init__(self) -> None:
        self.endings: Counter[tuple[str, str]] = Counter()
        """By tool and outcome."""
        self.durations: defaultdict[str, Durations] = defaultdict(Durations)
        self.running = 0

    @contextmanager
    def counting(self, tool: str) -> Iterator[list[str]]:
        """Append the outcome to the list; a call that does not was cancelled."""
        started, outcome = trio.current_time(), ["cancelled"]
        self.running += 1
        try:
            yield outcome
        finally:
            self.running -= 1
            self.endings[tool, outcome[-1]] += 1
            durations, seconds = self.durations[tool], trio.current_time() - started
            durations.counts[bisect.bisect_left(BOUNDS, seconds)] += 1
            durations.seconds += seconds

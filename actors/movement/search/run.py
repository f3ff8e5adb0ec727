"""One run of the compiled search: its arrays, and feeding it chunks as it asks for them."""

from collections.abc import Collection, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos
from actors.movement.search import layout
from actors.movement.search.goals import Goal
from actors.movement.search.layout import Status
from actors.movement.search.loading import Kernel
from actors.world import Terrain

_SECTION = 4096


@attrs.frozen
class Effort:
    nodes: int
    greed: float
    """Above 1 the search is quicker, and its route may be that many times dearer than the best."""
    climb_greed: float


class Run:
    """Touches nothing shared, so `advance` can be called in a thread."""

    def __init__(
        self,
        snapshot: Terrain,
        tables: tuple[NDArray[Any], NDArray[Any]],
        goals: Sequence[Goal],
        settings: dict[str, float],
    ) -> None:
        self._snapshot = snapshot
        self._tables = tables
        self._goals = np.array([goal.row for goal in goals], layout.GOAL)
        self._searches = np.zeros(1, layout.SEARCH)
        self.search = self._searches[0]
        for name, value in settings.items():
            self.search[name] = value
        cells = int(self.search["span"]) ** 2 * snapshot.section_count
        self._sections = np.full(cells, layout.NOT_COPIED, np.int32)
        self._pool = np.empty(64 * _SECTION, np.uint16)
        self._pooled = 0
        self._moves = np.zeros(layout.MOST_MOVES, layout.NODE)

    def begin(
        self, effort: Effort, start: BlockPos, floor: float, avoid: Collection[BlockPos]
    ) -> None:
        """Start afresh, keeping the chunks copied so far."""
        self.nodes = np.empty(effort.nodes + len(avoid), layout.NODE)
        self._table = np.zeros(1 << (2 * len(self.nodes) - 1).bit_length(), np.int32)
        self._queue = np.empty(2 * effort.nodes, layout.QUEUED)
        for number, cell in enumerate((start, *avoid)):
            self.nodes[number] = (*cell, floor, 0, 0, 0, -1, 0, 0, layout.Move.START, number > 0)
        search = self.search
        search["nodes"], search["queued"], search["expanded"] = 1 + len(avoid), 0, 0
        search["best"], search["greed"], search["climb_greed"] = 0, effort.greed, effort.climb_greed

    def advance(self, kernel: Kernel, expansions: int) -> Status:
        until = int(self.search["expanded"]) + expansions
        while True:
            status = kernel(
                *(self._searches, self._sections, self._pool, *self._tables, self._goals),
                *(self.nodes, self._table, self._queue, self._moves, until),
            )
            if status != Status.NEEDS_CHUNK:
                return Status(status)
            self._copy_chunk(int(self.search["wanted_x"]), int(self.search["wanted_z"]))

    def _copy_chunk(self, x: int, z: int) -> None:
        search, count = self.search, self._snapshot.section_count
        column = self._snapshot.column((x, z)) or (int(search["unloaded_state"]),) * count
        if (self._pooled + count) * _SECTION > len(self._pool):
            larger = np.empty(2 * len(self._pool) + count * _SECTION, np.uint16)
            larger.fill(0)  # takes the page faults without the GIL, unlike the small copies below
            larger[: self._pooled * _SECTION] = self._pool[: self._pooled * _SECTION]
            self._pool = larger
        pool, entries = self._pool.reshape(-1, 16, 16, 16), []
        for section in column:
            if isinstance(section, int):
                entries.append(-1 - section)
            else:
                pool[self._pooled] = section
                entries.append(self._pooled)
                self._pooled += 1
        first = ((z - search["chunk_z"]) * search["span"] + x - search["chunk_x"]) * count
        self._sections[first : first + count] = entries

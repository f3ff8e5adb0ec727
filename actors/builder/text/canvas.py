"""What a text is drawn on, and the mixes of blocks that it is drawn with."""

from collections.abc import Callable

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.builder.blueprint import MOST_CELLS, Palette, Wanted, check_size, size_between
from actors.builder.grid import Grid, Indices, slices
from actors.game import BlockPos

Mask = NDArray[np.bool_]

_MOST_DRAWN = 8 * MOST_CELLS
"""Shapes may overlap and repeat, but not for ever."""
_LEAST_COST = 64


@attrs.frozen
class Mix:
    """One block, or several by weight."""

    kinds: tuple[Wanted, ...]
    weights: tuple[int, ...] = (1,)

    def mapped(self, change: Callable[[Wanted], Wanted]) -> "Mix":
        return Mix(tuple(map(change, self.kinds)), self.weights)

    def choices(self, low: BlockPos, high: BlockPos) -> NDArray[np.uint8]:
        """Which kind each cell gets. That depends on its place alone, so an edit moves no other."""
        x, y, z = (np.arange(a, b + 1).astype(np.uint32) for a, b in zip(low, high, strict=True))
        chosen = np.empty((len(y), len(z), len(x)), np.uint8)
        bounds = np.cumsum(self.weights)
        for level, salt in enumerate(y * np.uint32(0x27D4EB2F)):
            noise = x * np.uint32(0x9E3779B1) + z[:, None] * np.uint32(0x165667B1) + salt
            for factor in (0x85EBCA6B, 0xC2B2AE35):
                noise = (noise ^ noise >> 15) * np.uint32(factor)
            chosen[level] = np.searchsorted(bounds, (noise >> 8) % bounds[-1], "right")
        return chosen

    def __str__(self) -> str:
        return ",".join(map(str, self.kinds))


class Effort:
    """Of one text, in cells drawn."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, cells: int) -> None:
        self._spent += max(cells, _LEAST_COST)
        if self._spent > _MOST_DRAWN:
            raise ValueError("the blueprint is too large: it draws and repeats too much")


class Canvas:
    """It grows to hold what is drawn, up to a blueprint's limits."""

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._palette = Palette()
        self._box: tuple[BlockPos, BlockPos] | None = None
        self._room: Grid[Wanted] | None = None
        """Larger than the box, so that not every stroke has to copy it."""

    def paint(self, low: BlockPos, high: BlockPos, mix: Mix, mask: Mask | None = None) -> None:
        cells = self.cover(low, high)
        table = self._palette.table(mix.kinds)
        drawn = table[mix.choices(low, high)] if len(table) > 1 else table[0]
        np.copyto(cells, drawn, where=True if mask is None else mask)

    def paste(self, grid: Grid[Wanted]) -> None:
        self._effort.spend(_LEAST_COST * 4 * len(grid.kinds))
        cells, drawn = (
            self.cover(grid.low, grid.high),
            self._palette.table(grid.kinds)[grid.indices],
        )
        np.copyto(cells, drawn, where=drawn > 0)

    def cover(self, low: BlockPos, high: BlockPos) -> Indices:
        """Make a box part of the blueprint's, and return its cells to write to."""
        first, last = self._box or (low, high)
        box = BlockPos(*map(min, first, low)), BlockPos(*map(max, last, high))
        room = self._room
        if room is None or box != self._box:
            check_size(size_between(*box))
            if room is None or not _holds(room, *box):
                room = self._grown(*box)
            self._box, self._room = box, room
        cells = room.indices[slices(room.low, low, high)]
        self._effort.spend(cells.size)
        return cells

    def _grown(self, low: BlockPos, high: BlockPos) -> Grid[Wanted]:
        x, y, z = (side // 4 for side in size_between(low, high))
        low, high = low.offset(-x, -y, -z), high.offset(x, y, z)
        size = size_between(low, high)
        indices = np.zeros((size.y, size.z, size.x), np.uint16)
        if self._box and self._room is not None:
            indices[slices(low, *self._box)] = self._room.within(*self._box).indices
        return Grid(low, indices, ())

    def grid(self) -> Grid[Wanted] | None:
        """A copy of what is drawn, if anything is."""
        if self._box is None:
            return None
        return Grid(self._box[0], self.cover(*self._box).copy(), self._palette.kinds)


def _holds(room: Grid[Wanted], low: BlockPos, high: BlockPos) -> bool:
    return all(room.low[axis] <= low[axis] and high[axis] <= room.high[axis] for axis in range(3))

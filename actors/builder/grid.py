"""A box of cells in two bytes each, which reads as a mapping."""

from collections.abc import Callable, Hashable, ItemsView, Iterator, Mapping, Sequence, ValuesView
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos

Kind = TypeVar("Kind", bound=Hashable)
Indices = NDArray[np.uint16]
MOST_KINDS = 2**16 - 1


class Grid(Mapping[BlockPos, Kind], Generic[Kind]):
    """`indices` is indexed [y, z, x] from `low`, and points into `kinds`. None is no cell."""

    def __init__(self, low: BlockPos, indices: Indices, kinds: Sequence[Kind | None]) -> None:
        height, length, width = indices.shape
        self.low, self.high = low, low.offset(width - 1, height - 1, length - 1)
        self.indices, self.kinds = indices, tuple(kinds)
        self._width, self._height, self._length = width, height, length

    def get(self, cell: BlockPos, default: Any = None) -> Any:
        x, y, z = cell[0] - self.low[0], cell[1] - self.low[1], cell[2] - self.low[2]
        if 0 <= x < self._width and 0 <= y < self._height and 0 <= z < self._length:
            return self.kinds[self.indices.item(y, z, x)] or default
        return default

    def __getitem__(self, cell: BlockPos) -> Kind:
        kind: Kind | None = self.get(cell)
        if kind is None:
            raise KeyError(cell)
        return kind

    def __contains__(self, cell: Any) -> bool:
        return self.get(cell) is not None

    def __iter__(self) -> Iterator[BlockPos]:
        return (cell for cell, _ in self.where(lambda _: True))

    def __len__(self) -> int:
        return int(self.mask(lambda _: True).sum())

    def items(self) -> ItemsView[BlockPos, Kind]:
        return _Items(self)

    def values(self) -> ValuesView[Kind]:
        return _Values(self)

    def table(self, test: Callable[[Kind], object]) -> NDArray[np.bool_]:
        """For each of `kinds`, whether it passes."""
        return np.array([kind is not None and bool(test(kind)) for kind in self.kinds])

    def mask(self, test: Callable[[Kind], object]) -> NDArray[np.bool_]:
        return self.table(test)[self.indices]

    def where(self, test: Callable[[Kind], object]) -> Iterator[tuple[BlockPos, Kind]]:
        """From the bottom up. `test` is asked once for each kind, not for each cell."""
        passes, (west, bottom, north) = self.table(test), self.low
        kinds: Sequence[Any] = self.kinds
        for y, layer in enumerate(self.indices if passes.any() else (), bottom):
            zs, xs = np.nonzero(passes[layer])
            for x, z, index in zip(xs.tolist(), zs.tolist(), layer[zs, xs].tolist(), strict=True):
                yield BlockPos(west + x, y, north + z), kinds[index]

    def counts(self) -> list[tuple[Kind, int]]:
        """How many cells each kind has. A kind may be listed twice."""
        totals = sum(np.bincount(y.ravel(), minlength=len(self.kinds)) for y in self.indices)
        pairs = zip(self.kinds, np.asarray(totals).tolist(), strict=True)
        return [(kind, count) for kind, count in pairs if kind is not None and count]

    def mapped(self, change: Callable[[Kind], Kind | None]) -> "Grid[Kind]":
        kinds = [None if kind is None else change(kind) for kind in self.kinds]
        return Grid(self.low, self.indices, kinds)

    def within(self, low: BlockPos, high: BlockPos) -> "Grid[Kind]":
        """The part in a box that overlaps it. It shares our memory."""
        low = BlockPos(*map(max, low, self.low))
        return Grid(low, self.indices[slices(self.low, low, high)], self.kinds)

    def at(self, low: BlockPos) -> "Grid[Kind]":
        return Grid(low, self.indices, self.kinds)

    def flipped(self, axis: str) -> "Grid[Kind]":
        """In the same box, with each kind as it was."""
        return Grid(self.low, np.flip(self.indices, "yzx".index(axis)), self.kinds)

    def turned(self) -> "Grid[Kind]":
        """A quarter turn clockwise, seen from above, with `low` and each kind as they were."""
        return Grid(self.low, np.rot90(self.indices, -1, (1, 2)), self.kinds)


def slices(origin: BlockPos, low: BlockPos, high: BlockPos) -> tuple[slice, ...]:
    """Where a box is in an array that is indexed [y, z, x] from `origin`."""
    return tuple(
        slice(low[axis] - origin[axis], high[axis] - origin[axis] + 1) for axis in (1, 2, 0)
    )


class _Items(ItemsView[BlockPos, Kind]):
    _mapping: Grid[Kind]

    def __iter__(self) -> Iterator[tuple[BlockPos, Kind]]:
        return self._mapping.where(lambda _: True)


class _Values(ValuesView[Kind]):
    _mapping: Grid[Kind]

    def __iter__(self) -> Iterator[Kind]:
        return (kind for _, kind in self._mapping.items())

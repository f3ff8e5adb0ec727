"""Picking cells out of many sections at once, reading only those whose palettes may hold them."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos
from actors.world.terrain import Terrain

Key = tuple[int, int, int]
"""A section's y, z and x: those of its blocks, divided by 16."""
Marks = NDArray[np.bool_]
"""Indexed [section, y, z, x]."""

_STRIDES = (256, 16, 1)
_MOST_COMPARISONS = 8
"""Beyond this many states, looking each cell up in a table is faster."""


class Sieve:
    """The cells of a box that have one of some states."""

    def __init__(
        self, terrain: Terrain, states: Collection[int], centre: BlockPos, radius: int, height: int
    ) -> None:
        self._terrain = terrain
        self._centre = np.array((centre.y, centre.z, centre.x))
        reach = np.array((height, radius, radius))
        low, high = self._centre - reach, self._centre + reach
        wanted = frozenset(states)
        self._nearness, self._keys = _by_nearness(terrain, wanted, self._centre, low, high)
        self._marks = _marked(terrain, _tuples(self._keys), wanted)
        for axis in range(3):
            layers = np.moveaxis(self._marks, axis + 1, 1)
            layers[self._keys[:, axis] == low[axis] >> 4, : low[axis] & 15] = False
            layers[self._keys[:, axis] == high[axis] >> 4, (high[axis] & 15) + 1 :] = False

    @property
    def total(self) -> int:
        return int(np.count_nonzero(self._marks))

    def keep_beside(self, states: Collection[int]) -> None:
        """Drop the cells that share no face with one of `states`."""
        steps = [(axis, step) for axis in range(3) for step in (-1, 1)]
        rows = {key: row for row, key in enumerate(_tuples(self._keys))}
        neighbours = [
            [
                rows.setdefault(key, len(rows))
                for key in _tuples(self._keys + step * np.eye(3, dtype=int)[axis])
            ]
            for axis, step in steps
        ]
        marks = _marked(self._terrain, list(rows), frozenset(states))
        own, beside = marks[: len(self._keys)], np.zeros_like(self._marks)
        for (axis, step), theirs in zip(steps, neighbours, strict=True):
            # One flat shift is right for all but a face, which comes from the next section.
            shifted = np.roll(own, -step * _STRIDES[axis])
            face, facing = (15, 0) if step > 0 else (0, 15)
            np.moveaxis(shifted, axis + 1, 1)[:, face] = np.moveaxis(marks, axis + 1, 1)[
                theirs, facing
            ]
            beside |= shifted
        self._marks &= beside

    def sample(self, most: int) -> NDArray[np.int64]:
        """Rows of x, y and z, spread evenly over the cells."""
        flat = np.flatnonzero(self._marks)
        flat = flat[:: len(flat) // most + 1]
        cells: NDArray[np.int64] = self._keys[flat >> 12] * 16 + (flat[:, None] >> (8, 4, 0) & 15)
        return cells[:, (2, 0, 1)]

    def nearest(self, limit: int) -> list[BlockPos]:
        """Equals come in the order of y, z and x."""
        read = 8
        while True:
            flat = np.flatnonzero(self._marks[:read])
            cells = self._keys[flat >> 12] * 16 + (flat[:, None] >> (8, 4, 0) & 15)
            distances = ((cells - self._centre) ** 2).sum(axis=1)
            if read >= len(self._keys) or (distances < self._nearness[read]).sum() >= limit:
                break
            read *= 3
        if 0 < limit < len(cells):
            near = distances <= np.partition(distances, limit - 1)[limit - 1]
            cells, distances = cells[near], distances[near]
        order = np.lexsort((*cells.T[::-1], distances))[:limit]
        return [BlockPos(x, y, z) for y, z, x in cells[order].tolist()]


def may_hold(terrain: Terrain, states: Collection[int], centre: BlockPos, radius: int) -> bool:
    """Whether a section within `radius` may have one of the states, by its palette alone."""
    middle = np.array((centre.y, centre.z, centre.x))
    return any(_holding(terrain, frozenset(states), middle - radius >> 4, middle + radius >> 4))


def nearest_kinds(
    terrain: Terrain, names: Collection[str], here: BlockPos, radius: int, down: int, up: int
) -> dict[str, float]:
    """How far the nearest is of each of these blocks that the box round `here` has."""
    blocks, centre = terrain.blocks, np.array((here.y, here.z, here.x))
    low, high = np.add(centre, (down, -radius, -radius)), np.add(centre, (up, radius, radius))
    kinds = {state: name for name in names if name in blocks for state in blocks.named(name).states}
    wanted, best = frozenset(kinds), {kinds[state]: math.inf for state in sorted(kinds)}
    gaps, keys = _by_nearness(terrain, wanted, centre, low, high)
    for gap, (y, z, x) in zip(gaps.tolist(), keys.tolist(), strict=True):
        column, palettes = terrain.column((x, z)), terrain.palettes((x, z))
        assert column and palettes
        section, palette = column[index := y - (terrain.min_y >> 4)], palettes[index]
        present = {kinds[state] for state in wanted.intersection(palette or wanted)}
        if not (nearer := [name for name in present if gap < best[name]]):
            continue
        along = 16 * np.array((y, z, x)) + np.arange(16)[:, None]
        ys, zs, xs = np.where((low <= along) & (along <= high), (along - centre) ** 2, np.inf).T
        squares = ys[:, None, None] + zs[:, None] + xs
        for name in nearer:
            states = blocks.named(name).states
            is_it = (states.start <= section) & (section < states.stop)
            best[name] = squares[is_it].min(initial=best[name])
    return {name: math.sqrt(square) for name, square in best.items() if square < math.inf}


def _by_nearness(
    terrain: Terrain,
    wanted: frozenset[int],
    centre: NDArray[np.int64],
    low: NDArray[np.int64],
    high: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The squared distances and the keys of the sections that may hold them, nearest first."""
    keys = np.array(list(_holding(terrain, wanted, low >> 4, high >> 4)), np.int64).reshape(-1, 3)
    nearness = ((np.clip(centre, keys * 16, keys * 16 + 15) - centre) ** 2).sum(axis=1)
    order = np.argsort(nearness)
    return nearness[order], keys[order]


def _tuples(keys: NDArray[np.int64]) -> list[Key]:
    return list(map(tuple, keys.tolist()))


def _holding(
    terrain: Terrain, wanted: frozenset[int], low: NDArray[np.int64], high: NDArray[np.int64]
) -> Iterator[Key]:
    floor = terrain.min_y >> 4
    layers = range(max(low[0] - floor, 0), min(high[0] - floor + 1, terrain.section_count))
    for z, x in itertools.product(range(low[1], high[1] + 1), range(low[2], high[2] + 1)):
        if (palettes := terrain.palettes((x, z))) and palettes.may_hold(wanted):
            for index in layers:
                if (palette := palettes[index]) is None or not wanted.isdisjoint(palette):
                    yield index + floor, z, x


def _marked(terrain: Terrain, keys: Sequence[Key], wanted: frozenset[int]) -> Marks:
    marks = np.zeros((len(keys), 16, 16, 16), np.bool_)
    floor, table = terrain.min_y >> 4, None
    for row, (y, z, x) in zip(marks, keys, strict=True):
        column, palettes = terrain.column((x, z)), terrain.palettes((x, z))
        if column is None or palettes is None or not 0 <= y - floor < len(column):
            continue
        section, palette = column[y - floor], palettes[y - floor]
        present = wanted if palette is None else wanted.intersection(palette)
        if isinstance(section, int):
            row.fill(bool(present))
        elif len(present) <= _MOST_COMPARISONS:
            for state in present:
                row |= section == state
        else:
            table = _table(terrain, wanted) if table is None else table
            table.take(section, out=row)
    return marks


def _table(terrain: Terrain, wanted: Collection[int]) -> NDArray[np.bool_]:
    table = np.zeros(len(terrain.blocks.block_ids), np.bool_)
    table[list(wanted)] = True
    return table

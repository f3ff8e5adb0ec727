"""Choosing where a player starts."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from actors.game import GameData
from actors.sim.server.terrain.area import Ints, Mask
from actors.sim.server.terrain.base import HEIGHT, MIN_Y, Cell, Column

TREE_RANGE = 12
TREE_CLEARANCE = 4
_UNDER_THE_ROOF, _USUAL_FLOOR = 122, 60

_SOIL = frozenset({"grass_block", "dirt", "coarse_dirt", "podzol", "mycelium", "moss_block"})
_BARREN = frozenset({"sand", "red_sand", "gravel", "stone", "snow_block", "terracotta"})
_HARMFUL = frozenset({"fire", "soul_fire", "magma_block", "powder_snow", "sweet_berry_bush"})

# What a place can offer, each worth more than all those after it.
_DRY, _NATURAL, _LEVEL, _WOODED = 8, 4, 2, 1
_IDEAL = _DRY + _NATURAL + _LEVEL + _WOODED


def find_floor(game: GameData, chunks: Iterable[tuple[int, int, Column]]) -> Cell:
    """In the Nether or the End: the first dry floor of 3 x 3 with room over it, under the roof.

    Without one, the middle of the last chunk. `chunks` must not be empty.
    """
    finder = _SpawnFinder(game)
    for chunk_x, chunk_z, column in chunks:
        if len(floors := finder.floors(column[:_UNDER_THE_ROOF])):
            y, z, x = floors[np.abs(floors[:, 0] - _USUAL_FLOOR).argmin()].tolist()
            return 16 * chunk_x + x + 1, y + 1, 16 * chunk_z + z + 1
    return 16 * chunk_x + 8, _USUAL_FLOOR, 16 * chunk_z + 8


def find_spawn(game: GameData, chunks: Iterable[tuple[int, int, Column]]) -> tuple[int, int, int]:
    """The first level, dry, natural ground near a tree, or else the best that `chunks` have.

    With no dry ground at all, that is the surface of the water. `chunks` must not be empty.
    """
    finder = _SpawnFinder(game)
    found = []
    for chunk_x, chunk_z, column in chunks:
        score, (x, y, z) = finder.best_place(column)
        found.append((score, (16 * chunk_x + x, MIN_Y + y, 16 * chunk_z + z)))
        if score == _IDEAL:
            break
    return max(found, key=lambda place: place[0])[1]


class _SpawnFinder:
    def __init__(self, game: GameData) -> None:
        blocks = game.blocks
        unsafe = blocks.is_water | blocks.is_lava | blocks.flags(_HARMFUL)
        self._logs = blocks.flags(game.block_tags["logs"])
        self._leaves = blocks.flags(game.block_tags["leaves"])
        self._natural = blocks.flags(_SOIL | _BARREN)
        self._clear = np.array([not shape for shape in blocks.shapes])[blocks.collision_ids]
        self._clear &= ~unsafe
        self._firm = blocks.is_cube & ~(unsafe | self._logs | self._leaves)

    def best_place(self, column: Column) -> tuple[int, tuple[int, int, int]]:
        """The score of the chunk's best place, and its feet cell as an x, y and z index."""
        top = _highest(~(self._clear | self._leaves)[column])
        z, x = np.indices(top.shape)
        ground, feet, head = (column[np.minimum(top + up, HEIGHT - 1), z, x] for up in range(3))
        dry = self._firm[ground] & self._clear[feet] & self._clear[head]
        to_tree = self._tree_distances(column)
        extras = _NATURAL * self._natural[ground] + _LEVEL * _level(top)
        score = dry * (_DRY + extras + _WOODED * (to_tree <= TREE_RANGE))
        best = np.lexsort((np.abs(to_tree - TREE_CLEARANCE).ravel(), -score.ravel()))[0]
        feet_cell = int(x.flat[best]), int(top.flat[best]) + 1, int(z.flat[best])
        return int(score.flat[best]), feet_cell

    def floors(self, column: Column) -> Ints:
        """The y, z and x index of the lowest corner of each."""
        clear = self._clear[column]
        fit = self._firm[column[:-3]] & clear[1:-2] & clear[2:-1] & clear[3:]
        return np.argwhere(sliding_window_view(fit, (3, 3), axis=(1, 2)).all(axis=(3, 4)))

    def _tree_distances(self, column: Column) -> Ints:
        """Steps to the nearest log that has leaves above or below it."""
        trunks = self._logs[column].any(axis=0) & self._leaves[column].any(axis=0)
        trunk_z, trunk_x = np.nonzero(trunks)
        z, x = np.indices((16, 16, 1), np.int64)[:2]
        steps: Ints = np.abs(z - trunk_z) + np.abs(x - trunk_x)
        nearest: Ints = steps.min(axis=2, initial=TREE_RANGE + 1)
        return nearest


def _highest(cells: Mask) -> Ints:
    """The highest true index of each column, or 0."""
    found: Ints = HEIGHT - 1 - cells[::-1].argmax(axis=0)
    return np.where(cells.any(axis=0), found, 0)


def _level(top: Ints) -> Mask:
    """Where every neighbour is within a step. The chunk's rim is unknown, so it is not."""
    around = sliding_window_view(top, (3, 3))
    level = np.zeros(top.shape, np.bool_)
    level[1:-1, 1:-1] = np.ptp(around, axis=(2, 3)) <= 1
    return level

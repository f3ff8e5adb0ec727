"""The land as it is seen from above: how high each column is, and where one can land."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from actors.game import BlockPos, GameData, Vec3, per_game
from actors.gate.materials import Material, materials_of
from actors.movement.hazards import HAZARDS
from actors.world import Terrain, World
from actors.world.heights import highest

Chunk = tuple[int, int]
Value = TypeVar("Value")

_ON_WATER, _ON_A_TREE_OR_ROOF = 80.0, 120.0
"""How many blocks farther we would sooner go, to land on the ground."""
_MOST_TILES, _MOST_COLUMNS = 2048, 512


class Tile(NamedTuple):
    """A chunk, indexed [z, x]."""

    tops: NDArray[np.int32]
    """The y above the highest block. Over the void, the bottom of the world."""
    costs: NDArray[np.float64]
    """Of landing there, in blocks. Infinite unless it and all round it are level and harmless."""


class Relief:
    """It keeps what the server has taken back, as the way home is out of sight."""

    def __init__(self) -> None:
        self._tiles: dict[Chunk, Tile] = {}
        self._drawn_from: dict[Chunk, object] = {}

    def tile(self, world: World, chunk: Chunk) -> Tile | None:
        column = world.terrain.column(chunk)
        if column is not None and column is not self._drawn_from.get(chunk):
            _keep(self._tiles, chunk, _draw(world, chunk), _MOST_TILES)
            _keep(self._drawn_from, chunk, column, _MOST_COLUMNS)
        return self._tiles.get(chunk)

    def top(self, world: World, x: float, z: float) -> int | None:
        """None where we have never had the chunk."""
        east, south = math.floor(x), math.floor(z)
        tile = self.tile(world, (east >> 4, south >> 4))
        return tile.tops.item(south & 15, east & 15) if tile else None

    def sites(self, world: World, chunks: Iterable[Chunk], near: Vec3) -> list[Vec3]:
        """The best place to land in each chunk, and the best of those first."""
        found, inside = [], world.border.inside
        for chunk in chunks:
            if tile := self.tile(world, chunk):
                xs, zs = (16 * along + np.arange(16) + 0.5 for along in chunk)
                costs = tile.costs + np.hypot(xs - near.x, zs[:, None] - near.z)
                z, x = divmod(int(costs.argmin()), 16)
                site = Vec3(xs.item(x), float(tile.tops[z, x]), zs.item(z))
                if costs[z, x] < math.inf and site.cell in inside:
                    found.append((costs.item(z, x), site))
        return [site for _, site in sorted(found)]


_RELIEFS: WeakKeyDictionary[Terrain, Relief] = WeakKeyDictionary()


def relief_of(world: World) -> Relief:
    return _RELIEFS.setdefault(world.terrain, Relief())


def chunks_around(point: Vec3, reach: int) -> Iterator[Chunk]:
    (x, z), span = point.cell.chunk, range(-reach, reach + 1)
    return ((x + east, z + south) for east in span for south in span)


def _keep(table: dict[Chunk, Value], chunk: Chunk, value: Value, most: int) -> None:
    table.pop(chunk, None)
    table[chunk] = value
    if len(table) > most:
        del table[next(iter(table))]


def _draw(world: World, chunk: Chunk) -> Tile:
    terrain, (is_in_the_way, cost_of) = world.terrain, _tables(world.game)
    low = BlockPos(16 * chunk[0], terrain.min_y, 16 * chunk[1])
    heights, states = highest(terrain, low, low.offset(15, terrain.height - 1, 15), is_in_the_way)
    around = sliding_window_view(heights, (3, 3))
    is_level = np.abs(around - heights[1:-1, 1:-1, None, None]).max(axis=(2, 3)) <= 1
    worst = sliding_window_view(cost_of[states], (3, 3)).max(axis=(2, 3))
    costs = np.full((16, 16), math.inf)
    costs[1:-1, 1:-1] = np.where(is_level, worst, math.inf)
    return Tile(heights + 1, costs)


@per_game
def _tables(game: GameData) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """By state: whether a glider meets it, and the cost of landing on it."""
    blocks, materials = game.blocks, materials_of(game)
    is_solid = np.array([bool(shape) for shape in blocks.shapes])[blocks.collision_ids]
    is_harmful = blocks.flags({*HAZARDS, "cobweb", "farmland"} & blocks.by_name.keys())
    is_raised = (materials == Material.CROWN) | (materials == Material.LOG)
    costs = np.where(is_raised | (materials >= Material.MASONRY), _ON_A_TREE_OR_ROOF, 0.0)
    costs[blocks.is_water] = _ON_WATER
    costs[is_harmful | ~(is_solid | blocks.is_water)] = math.inf
    return is_solid | blocks.is_water | is_harmful, costs

"""The End's outer islands, and the chorus on them.

From Pumpkin's density_function/misc.rs and chorus_plant.rs, and the game's placed features.
"""

import functools
import itertools
import math
from random import Random

import numpy as np

from actors.game import SIDES, BlockPos, Face, GameData
from actors.sim.server.terrain.area import Ints
from actors.sim.server.terrain.base import Column
from actors.sim.server.terrain.noise import Dice, Floats

FIRST_CHUNK = 64
"""No island has its middle nearer to the origin."""
HIGHLANDS, MIDLANDS = 0.25, -0.0625
"""The least falloff of each biome."""
_REACH, _SQUARE, _PEAK_BELOW = 12, 32, -0.9
_SKEW, _UNSKEW = (math.sqrt(3) - 1) / 2, (3 - math.sqrt(3)) / 6
_GRADIENTS = np.array(
    [(1, 1), (-1, 1), (1, -1), (-1, -1), *((1, 0), (-1, 0)) * 2, *((0, 1), (0, -1)) * 2]
)
_DEEPEST_BRANCH = 4


class Islands:
    """One stands on each chunk where simplex noise is below -0.9."""

    def __init__(self, seed: int) -> None:
        self._dice = Dice(seed, "end islands")
        self._peaks = functools.lru_cache(64)(self._find_peaks)

    def height(self, x: Ints, z: Ints) -> Floats:
        """From -100 to 80, by [z, x]. The points lie within one chunk, its far edges included."""
        xs, zs = (
            {(int(along[0]) // 16 + way) // _SQUARE for way in (-_REACH, _REACH + 1)}
            for along in (x, z)
        )
        peaks = np.concatenate([self._peaks(a, b) for a in xs for b in zs])
        east, south = peaks.T[:, :, None, None]
        steepness = (np.abs(east) * 3439 + np.abs(south) * 147) % 13 + 9
        eighths = np.sqrt(np.square(x / 8 - 2 * east) + np.square(z[:, None] / 8 - 2 * south))
        height: Floats = np.minimum((100 - eighths * steepness).max(axis=0, initial=-100), 80)
        return height

    def _find_peaks(self, square_x: int, square_z: int) -> Ints:
        z, x = np.indices((_SQUARE, _SQUARE)).reshape(2, -1)
        x, z = x + _SQUARE * square_x, z + _SQUARE * square_z
        is_peak = (x * x + z * z > FIRST_CHUNK**2) & (self._simplex(x, z) < _PEAK_BELOW)
        return np.stack([x[is_peak], z[is_peak]], axis=1)

    def _simplex(self, x: Ints, z: Ints) -> Floats:
        i, j = (np.floor(along + (x + z) * _SKEW).astype(np.int64) for along in (x, z))
        east, south = x - i + (i + j) * _UNSKEW, z - j + (i + j) * _UNSKEW
        total, is_east = np.zeros(len(x)), (east > south).astype(np.int64)
        for corner, (a, b) in enumerate(((0, 0), (is_east, 1 - is_east), (1, 1))):
            u, v = east - a + corner * _UNSKEW, south - b + corner * _UNSKEW
            gradient = _GRADIENTS[self._dice.roll(i + a, j + b) % len(_GRADIENTS)]
            share = np.square(np.maximum(0.5 - u * u - v * v, 0))
            total += share * share * (gradient[:, 0] * u + gradient[:, 1] * v)
        return 70 * total


def grow_chorus(game: GameData, column: Column, dice: Random) -> None:
    """Up to four plants. Ours keep within their chunk."""
    air, stone = game.blocks.state("air"), game.blocks.state("end_stone")
    plants: dict[BlockPos, str] = {}

    def is_free(cell: BlockPos) -> bool:
        is_inside = 0 <= cell.x < 16 and 0 <= cell.z < 16
        return cell not in plants and (not is_inside or column[cell.y, cell.z, cell.x] == air)

    def has_room(cell: BlockPos, but: Face | None = None) -> bool:
        return is_free(cell) and all(is_free(cell.beside(s)) for s in SIDES if s is not but)

    def grow(cell: BlockPos, depth: int) -> None:
        plants[cell] = "chorus_plant"
        for _ in range(dice.randrange(4) + 1 + (depth == 0)):
            if not has_room(cell := cell.beside(Face.UP)):
                return
            plants[cell] = "chorus_plant"
        stems = dice.randrange(4) + (depth == 0) if depth < _DEEPEST_BRANCH else 0
        before = len(plants)
        for side in dice.choices(SIDES, k=stems):
            stem = cell.beside(side)
            is_inside = 0 < stem.x < 15 and 0 < stem.z < 15
            if is_inside and is_free(stem.beside(Face.DOWN)) and has_room(stem, side.opposite):
                grow(stem, depth + 1)
        if len(plants) == before:
            plants[cell] = "chorus_flower"

    roots = []
    for _ in range(dice.randrange(5)):
        x, z = dice.randrange(1, 15), dice.randrange(1, 15)
        ys = np.flatnonzero(column[:, z, x] == stone)
        if len(ys) and has_room(root := BlockPos(x, int(ys[-1]) + 1, z)):
            roots.append(root.beside(Face.DOWN))
            grow(root, 0)
    for cell, name in plants.items():
        joined = {f.name.lower(): "true" for f in Face if cell.beside(f) in plants}
        joined |= {"down": "true"} if cell.beside(Face.DOWN) in roots else {}
        properties = joined if name == "chorus_plant" else {"age": "5"}
        column[cell.y, cell.z, cell.x] = game.blocks.state(name, **properties)


def gateway_blocks(middle: BlockPos) -> dict[BlockPos, str]:
    """A cross of bedrock above and below it, each with a cap."""
    around = itertools.product(range(-1, 2), range(-2, 3), range(-1, 2))
    blocks = {middle.offset(*each): "air" for each in around}
    for y in (-1, 1):
        hub = middle.offset(0, y, 0)
        blocks |= dict.fromkeys((hub, hub.offset(0, y, 0), *map(hub.beside, SIDES)), "bedrock")
    return blocks | {middle: "end_gateway"}

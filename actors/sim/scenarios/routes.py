"""Start and goal pairs on saves and seeded worlds, chosen without asking the planner."""

import itertools
import math
import random
from collections.abc import Sequence

import attrs
import numpy as np

from actors import BlockPos, game_data
from actors.sim.scenarios.worlds import VERSION, Region, Saved, terrain_of
from actors.sim.server.terrain import MIN_Y, Terrain, WorldFileError

SHORTEST, LONGEST = 30, 150
KIT = {"iron_pickaxe": 1, "iron_shovel": 1, "iron_axe": 1, "dirt": 64}
_GROUND = (
    *("grass_block", "dirt", "coarse_dirt", "podzol", "sand", "gravel", "stone", "snow_block"),
    *("ice", "packed_ice", "dirt_path", "moss_block", "water"),
)
_SEEDED_CHUNKS = tuple(itertools.product(range(-6, 6), repeat=2))
_MOST_TRIES = 2000


@attrs.frozen
class Pair:
    region: Region
    start: BlockPos
    goal: BlockPos


def choose_pairs(regions: Sequence[Region], count: int, seed: int) -> list[Pair]:
    """Regions take turns; within one, both ends are uniform over its full chunks.

    Raises `WorldFileError` for a save that cannot be read, or that has no such pair.
    """
    rng = random.Random(seed)
    return [_choose_pair(regions[number % len(regions)], rng) for number in range(count)]


def _choose_pair(region: Region, rng: random.Random) -> Pair:
    terrain = terrain_of(region)
    chunks = terrain.chunks if isinstance(terrain, Saved) else _SEEDED_CHUNKS
    for _ in range(_MOST_TRIES):
        ends = [
            (x * 16 + rng.randrange(16), z * 16 + rng.randrange(16))
            for x, z in rng.choices(chunks, k=2)
        ]
        if SHORTEST <= math.dist(*ends) <= LONGEST:
            start, goal = (surface_at(terrain, x, z) for x, z in ends)
            if start and goal:
                return Pair(region, start, goal)
    raise WorldFileError(f"{region}: no two places to stand are {SHORTEST} to {LONGEST} apart")


def surface_at(terrain: Terrain, x: int, z: int) -> BlockPos | None:
    """The cell on the highest ground or water of a column, if a player has room there."""
    blocks, column = game_data(VERSION).blocks, terrain.column(x >> 4, z >> 4)
    assert column is not None
    states = column[:, z & 15, x & 15]
    ground = np.flatnonzero(blocks.flags(set(_GROUND))[states[:-1]])
    if not ground.size:
        return None
    top = int(ground[-1])
    if any(blocks.collision(int(state)) for state in states[top + 2 : top + 3]):
        return None
    if any(box.y1 > 0.5 for box in blocks.collision(int(states[top + 1]))):
        return None
    return BlockPos(x, MIN_Y + top + (0 if blocks.is_water[states[top]] else 1), z)

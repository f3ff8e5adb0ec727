"""Start and goal pairs on saves and seeded worlds, chosen without asking the planner."""

import itertools
import math
import random
from collections.abc import Sequence
from functools import partial

import attrs
import numpy as np

from actors import BlockPos, game_data
from actors.sim.scenarios.worlds import VERSION, Region, Saved, terrain_of
from actors.sim.server.dimensions import NETHER, OVERWORLD
from actors.sim.server.terrain import MIN_Y, AnvilTerrain, Terrain, WorldFileError

SHORTEST, LONGEST = 30, 150
KIT = {"iron_pickaxe": 1, "iron_shovel": 1, "iron_axe": 1, "dirt": 64}
NETHER_KIT = KIT | {"iron_sword": 1, "cobblestone": 64, "cooked_beef": 16}
_NETHER_GROUND = (
    *("netherrack", "crimson_nylium", "warped_nylium", "soul_sand", "soul_soil", "gravel"),
    *("basalt", "blackstone", "nether_bricks"),
)
_ROOF = 123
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
    dimension: str = OVERWORLD


def choose_pairs(
    regions: Sequence[Region], count: int, seed: int, dimension: str = OVERWORLD
) -> list[Pair]:
    """Regions take turns; within one, both ends are uniform over its full chunks.

    Raises `WorldFileError` for a save that cannot be read, or that has no such pair.
    """
    rng = random.Random(seed)
    return [_choose_pair(regions[number % len(regions)], dimension, rng) for number in range(count)]


def _choose_pair(region: Region, dimension: str, rng: random.Random) -> Pair:
    terrain = terrain_of(region, dimension)
    chunks = terrain.chunks if isinstance(terrain, Saved) else _SEEDED_CHUNKS
    if isinstance(terrain, AnvilTerrain):
        chunks = sorted(terrain.saved_chunks())
    place = partial(_floor_at, rng=rng) if dimension == NETHER else surface_at
    for _ in range(_MOST_TRIES):
        ends = [
            (x * 16 + rng.randrange(16), z * 16 + rng.randrange(16))
            for x, z in rng.choices(chunks, k=2)
        ]
        if SHORTEST <= math.dist(*ends) <= LONGEST:
            start, goal = (place(terrain, x, z) for x, z in ends)
            if start and goal:
                return Pair(region, start, goal, dimension)
    raise WorldFileError(f"{region}: no two places to stand are {SHORTEST} to {LONGEST} apart")


def _floor_at(terrain: Terrain, x: int, z: int, rng: random.Random) -> BlockPos | None:
    """Any of a column's floors under the roof that has room for a player, caves included."""
    blocks, column = game_data(VERSION).blocks, terrain.column(x >> 4, z >> 4)
    if column is None:
        return None
    states = column[:_ROOF, z & 15, x & 15]
    is_ground, is_air = blocks.flags(set(_NETHER_GROUND))[states], blocks.is_air[states]
    floors = np.flatnonzero(is_ground[:-2] & is_air[1:-1] & is_air[2:]).tolist()
    return BlockPos(x, rng.choice(floors) + 1, z) if floors else None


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

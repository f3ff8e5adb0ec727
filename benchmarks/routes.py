"""Start and goal pairs on real saves, chosen without asking the planner."""

import functools
import math
import random
from pathlib import Path

import attrs
import numpy as np

from actors import BlockPos
from actors.game import game_data
from actors.sim.server.terrain import MIN_Y, AnvilTerrain

VERSION = "1.21.11"
SHORTEST, LONGEST = 30, 150
KIT = {"iron_pickaxe": 1, "iron_shovel": 1, "iron_axe": 1, "dirt": 64}
_GROUND = (
    *("grass_block", "dirt", "coarse_dirt", "podzol", "sand", "gravel", "stone", "snow_block"),
    *("ice", "packed_ice", "dirt_path", "moss_block", "water"),
)


@attrs.frozen
class Pair:
    region: Path
    start: BlockPos
    goal: BlockPos


class Saved:
    """A save whose chunks are read once, however many servers play it."""

    def __init__(self, region):
        self.game = game_data(VERSION)
        self._anvil = AnvilTerrain(self.game, region)
        self._read = functools.cache(self._anvil.column)
        self.chunks = sorted(at for at in self._anvil.saved_chunks() if self._read(*at) is not None)

    def column(self, chunk_x, chunk_z):
        column = self._read(chunk_x, chunk_z)
        return None if column is None else column.copy()

    def spawn(self):
        return self._anvil.spawn()

    def surface(self, x, z):
        """The cell on the highest ground or water of a column, if a player has room there."""
        blocks, states = self.game.blocks, self._read(x >> 4, z >> 4)[:, z & 15, x & 15]
        top = int(np.flatnonzero(blocks.flags(set(_GROUND))[states])[-1])
        if any(blocks.collision(int(state)) for state in states[top + 2 : top + 3]):
            return None
        if any(box.y1 > 0.5 for box in blocks.collision(int(states[top + 1]))):
            return None
        return BlockPos(x, MIN_Y + top + (0 if blocks.is_water[states[top]] else 1), z)


@functools.cache
def saved(region):
    return Saved(region)


def choose_pairs(regions, count, seed):
    """Regions take turns; within one, both ends are uniform over its full chunks."""
    rng, pairs = random.Random(seed), []
    while len(pairs) < count:
        region = regions[len(pairs) % len(regions)]
        world = saved(region)
        start, goal = (
            world.surface(x * 16 + rng.randrange(16), z * 16 + rng.randrange(16))
            for x, z in rng.choices(world.chunks, k=2)
        )
        if start and goal and SHORTEST <= math.dist(start[::2], goal[::2]) <= LONGEST:
            pairs.append(Pair(region, start, goal))
    return pairs

"""How the seeded world's ores are compared with real ones.

The real side pools every full chunk of all seven saves, each chunk weighing the same. None is
left out: the upgraded save already has the ores of 1.18. The saves differ among themselves by
more than the 25% asked of the generator (the sea has little coal, dripstone caves multiply copper,
later releases have more diamond), so the pool is the target, not any one save.

The seeded side takes chunks far apart, from several seeds, so that no one landscape dominates.

Density is ore blocks per chunk. Exposure is the share of ore blocks with a face on air or water,
among those whose six neighbours are in the same chunk. The depth gap is the share of an ore that
would have to move to another 16-block layer to make the two sides' profiles equal.
"""

import numpy as np

from actors.sim.server.terrain import HEIGHT, AnvilTerrain, SeededTerrain

ORES = ("coal", "copper", "iron", "gold", "redstone", "lapis", "diamond")
SAVES = (
    "forest-1.19.4",
    "forest-1.21.1",
    "ice-1.21.11",
    "jungle-1.21",
    "ocean-1.19.4",
    "snow-1.20.6",
    "village-1.20.1",
)
# The deposits were fitted on seeds 0-19 and 7000-7019. Fitting on these would spoil the check.
FRESH_SEEDS = range(9000, 9020)


class Survey:
    """Each measure is an array in the order of ORES."""

    def __init__(self, game, columns):
        blocks = game.blocks
        ore_of = sum(
            (number + 1) * blocks.flags({f"{ore}_ore", f"deepslate_{ore}_ore"})
            for number, ore in enumerate(ORES)
        ).astype(np.uint8)
        is_open = blocks.is_air | blocks.flags({"water"})
        self.chunks = 0
        self.layers = np.zeros((len(ORES), HEIGHT // 16))
        self.inner = np.zeros(len(ORES))
        self.exposed = np.zeros(len(ORES))
        for column in columns:
            self._add(column, ore_of, is_open)

    def _add(self, column, ore_of, is_open):
        ores = ore_of.take(column).ravel()
        index = np.flatnonzero(ores > 0)
        ore = ores[index] - 1
        y, z, x = np.unravel_index(index, column.shape)
        inner = (x % 15 > 0) & (z % 15 > 0) & (y % (HEIGHT - 1) > 0)
        faces = column.take(index[inner, None] + [1, -1, 16, -16, 256, -256])
        self.chunks += 1
        np.add.at(self.layers, (ore, y // 16), 1)
        np.add.at(self.inner, ore[inner], 1)
        np.add.at(self.exposed, ore[inner], is_open[faces].any(axis=1))

    @property
    def density(self):
        return self.layers.sum(axis=1) / self.chunks

    @property
    def exposure(self):
        return self.exposed / self.inner

    @property
    def profile(self):
        return self.layers / self.layers.sum(axis=1, keepdims=True)

    def depth_gap(self, other):
        return np.abs(self.profile - other.profile).sum(axis=1) / 2


def saved_columns(game, folders):
    for folder in folders:
        terrain = AnvilTerrain(game, folder)
        for chunk in terrain.saved_chunks():
            if (column := terrain.column(*chunk)) is not None:
                yield column


def seeded_columns(game, seeds, per_seed):
    for seed in seeds:
        terrain = SeededTerrain(game, seed)
        for index in range(per_seed):
            # In pairs, which share the work of shaping the land.
            pair, second = divmod(index, 2)
            yield terrain.column(8 * (pair % 8) - 31 + second, 8 * (pair // 8) - 31 + second)

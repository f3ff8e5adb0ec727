"""Ores, blobs of rock and hidden lava, tried as often as in the game's placed features."""

import numpy as np

from actors.sim.server.terrain.area import Ints
from actors.sim.server.terrain.deposits import REACH, SHAPES, lumps
from actors.sim.server.terrain.nether.tile import (
    CODE,
    LAYER,
    MARGIN,
    NETHERRACK,
    ROW,
    Biome,
    Tile,
)
from actors.sim.server.terrain.noise import Dice

_DELTAS = {Biome.BASALT_DELTAS}
_ANY, _OTHERS = set(Biome), set(Biome) - _DELTAS
_SIDES = np.array([1, -1, ROW, -ROW, LAYER, -LAYER])

# The block, tries a chunk, blocks a try (fitted to real saves), lowest and highest y, and biomes.
_VEINS = (
    ("magma_block", 4, 112, 27, 36, _ANY),
    ("soul_sand", 12, 11, 0, 31, {Biome.SOUL_SAND_VALLEY}),
    ("gravel", 2, 105, 5, 41, _OTHERS),
    ("blackstone", 2, 105, 5, 31, _OTHERS),
    ("nether_gold_ore", 10, 8.5, 10, 117, _ANY),
    ("nether_gold_ore", 10, 8.5, 10, 117, _DELTAS),
    ("nether_quartz_ore", 16, 15, 10, 117, _ANY),
    ("nether_quartz_ore", 16, 15, 10, 117, _DELTAS),
)
_SEALED = (  # Never beside air or lava.
    ("ancient_debris", 1, 1.3, 11, 21, _ANY),
    ("ancient_debris", 1, 1, 8, 119, _ANY),
    ("lava", 16, 1, 10, 117, _ANY),
    ("lava", 16, 1, 10, 117, _DELTAS),
)


class Ores:
    def __init__(self, seed: int) -> None:
        self._dice = Dice(seed, "nether ores")
        self._lumps = lumps(Dice(seed, "nether lumps")).astype(np.int64)
        self._steps = np.array([LAYER, ROW, 1]) @ self._lumps
        rows = [(*row, row in _SEALED) for row in (*_VEINS, *_SEALED) for _ in range(row[1])]
        names, _, blocks, low, high, biomes, sealed = zip(*rows, strict=True)
        self._codes = np.array([CODE[name] for name in names])
        self._blocks, self._low, self._high, self._sealed = map(
            np.array, (blocks, low, high, sealed)
        )
        self._suits = np.array([[biome in each for biome in Biome] for each in biomes])

    def embed(self, tile: Tile) -> None:
        cells, tries = self._cells(tile)
        codes, sealed = self._codes[tries], self._sealed[tries]
        tile.put(cells[~sealed], codes[~sealed], over=NETHERRACK)
        cells, codes = cells[sealed], codes[sealed]
        shut = (tile.flat.take(cells[:, None] + _SIDES, mode="clip") >= NETHERRACK).all(axis=1)
        tile.put(cells[shut], codes[shut], over=NETHERRACK)
        debris = cells[shut & (codes == CODE["ancient_debris"])]
        for stone in ("basalt", "blackstone"):
            tile.put(debris, CODE["ancient_debris"], over=CODE[stone])

    def _cells(self, tile: Tile) -> tuple[Ints, Ints]:
        """Each block of the tries that begin in the tile or its margin, and which try it is of."""
        area = tile.area
        chunk_x, chunk_z = area.cells(16)
        chunk_x, chunk_z = chunk_x[:, None], chunk_z[:, None, None]
        bits = self._dice.roll(chunk_z, chunk_x, np.arange(len(self._codes)))
        x, z = 16 * chunk_x + (bits & 15), 16 * chunk_z + (bits >> 4 & 15)
        near = area.holds(x, z)
        tries, bits = np.nonzero(near)[2], bits[near]
        columns = (z[near] - area.z) * ROW + x[near] - area.x
        y = self._low[tries] + (bits >> 8 & 4095) % (self._high - self._low + 1)[tries]
        sizes = np.rint(self._blocks[tries] * (0.5 + (bits >> 20 & 255) / 256)).astype(np.int64)
        sizes *= self._suits[tries, tile.biomes[columns]]
        first = (bits >> 28) % SHAPES * (2 * REACH + 1) ** 3
        picks = np.arange(sizes.sum()) + np.repeat(first - (np.cumsum(sizes) - sizes), sizes)
        within = np.abs(self._lumps[1:, picks]).max(axis=0) <= MARGIN
        cells = np.repeat(y * LAYER + columns, sizes) + self._steps[picks]
        return cells[within], np.repeat(tries, sizes)[within]

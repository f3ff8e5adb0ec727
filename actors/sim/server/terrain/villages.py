"""Villages: a bell, with houses and fields in the eight chunks round it.

Their spacing and biomes are the game's (`structure_set/villages`). The buildings are our own.
"""

from collections.abc import Iterator
from itertools import product
from random import Random

import numpy as np

from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import Chunk
from actors.sim.server.terrain.climate import WOOD, Biome
from actors.sim.server.terrain.landscape import SEA_LEVEL, Landscape, Relief
from actors.sim.server.terrain.stamps import Over, Piece, box

_SPACING, _SEPARATION = 34, 8
_WALLS: dict[int, str] = {
    Biome.PLAINS: "oak_planks",
    Biome.MEADOW: "oak_planks",
    Biome.DESERT: "smooth_sandstone",
    Biome.SAVANNA: "acacia_planks",
    Biome.TAIGA: "spruce_planks",
    Biome.SNOWY_PLAINS: "spruce_planks",
}
_JOB_SITES = (
    *("blast_furnace", "smoker", "cartography_table", "brewing_stand", "barrel", "cauldron"),
    *("fletching_table", "lectern", "stonecutter", "loom", "smithing_table"),
    "grindstone face=floor",
)
_CROPS = (("wheat", 7),) * 4 + (("carrots", 7), ("potatoes", 7), ("beetroots", 3))
_STEEPEST = 5
_ANY = Over.ANYTHING


class Villages:
    def __init__(self, seed: int, landscape: Landscape) -> None:
        self._seed, self._landscape = seed, landscape
        self._middles: dict[Chunk, Chunk] = {}

    def plot(
        self, chunk: Chunk, relief: Relief, dice: Random
    ) -> tuple[list[Piece], tuple[int, int, int] | None] | None:
        """The blocks of a chunk that is part of a village, and where its villager stands."""
        middle = self._middle((chunk[0] // _SPACING, chunk[1] // _SPACING))
        if max(abs(chunk[0] - middle[0]), abs(chunk[1] - middle[1])) > 1:
            return None
        x, z = 16 * middle[0], 16 * middle[1]
        biome = self._landscape.relief(Area(x, z, 16)).biomes.item(8, 8)
        if biome not in _WALLS or x * x + z * z < (WOOD + 48) ** 2:
            return None
        ground = relief.ground
        level = ground[3:13, 3:13]
        if ground.min() < SEA_LEVEL or np.ptp(level) > _STEEPEST:
            return None
        y, is_bell = int(np.median(level)) + 1, chunk == middle
        pieces = box((3, -_STEEPEST, 3), (12, -2, 12), "dirt", _ANY)
        pieces += box((3, -1, 3), (12, -1, 12), "dirt_path", _ANY)
        pieces += box((3, 0, 3), (12, _STEEPEST, 12), "air", _ANY)
        if is_bell:
            pieces += [(8, -1, 8, "cobblestone", _ANY), (8, 0, 8, "bell", _ANY)]
        else:
            pieces += _field(dice) if dice.random() < 1 / 3 else _house(_WALLS[biome], dice)
        x, z = relief.area.x, relief.area.z
        placed = [(x + dx, y + dy, z + dz, block, over) for dx, dy, dz, block, over in pieces]
        return placed, None if is_bell else (x + 8, y, z + 11)

    def _middle(self, region: Chunk) -> Chunk:
        if region not in self._middles:
            dice = Random(f"{self._seed} village {region}")
            x, z = (_SPACING * at + 1 + dice.randrange(_SPACING - _SEPARATION) for at in region)
            self._middles[region] = x, z
        return self._middles[region]


def _house(wall: str, dice: Random) -> Iterator[Piece]:
    yield from box((5, -1, 4), (10, -1, 9), "cobblestone", _ANY)
    yield from box((5, 0, 4), (10, 3, 9), wall, _ANY)
    yield from box((6, 0, 5), (9, 2, 8), "air", _ANY)
    yield 7, 0, 9, "oak_door facing=north half=lower", _ANY
    yield 7, 1, 9, "oak_door facing=north half=upper", _ANY
    yield 6, 0, 5, "white_bed facing=north part=head", _ANY
    yield 6, 0, 6, "white_bed facing=north part=foot", _ANY
    yield 8, 2, 5, "wall_torch facing=south", _ANY
    yield 8, 2, 10, "wall_torch facing=south", _ANY
    yield 10, 0, 10, dice.choice(_JOB_SITES), _ANY


def _field(dice: Random) -> Iterator[Piece]:
    yield from box((4, -1, 4), (10, -1, 10), "oak_log", _ANY)
    yield from box((7, -1, 5), (7, -1, 9), "water", _ANY)
    for xs in ((5, 6), (8, 9)):
        crop, ripe = dice.choice(_CROPS)
        for x, z in product(xs, range(5, 10)):
            yield x, -1, z, "farmland moisture=7", _ANY
            yield x, 0, z, f"{crop} age={dice.randint(0, ripe)}", _ANY
    yield 10, 0, 10, "composter", _ANY

"""The square of land that is made in one go, and the blocks that it is made of."""

from enum import IntEnum

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from actors.sim.server.terrain.area import Area, Ints
from actors.sim.server.terrain.noise import Dice

HEIGHT, SEA_LEVEL = 128, 32
SIDE, MARGIN = 48, 4
"""Whatever stands on the land reaches no further sideways than the margin."""
ROW = SIDE + 2 * MARGIN
LAYER = ROW * ROW

Codes = NDArray[np.uint8]

BLOCKS = (
    *("air", "lava", "lava level=8", "lava level=1", "lava level=2", "fire", "soul_fire"),
    *("brown_mushroom", "red_mushroom", "crimson_roots", "warped_roots", "nether_sprouts"),
    *("crimson_fungus", "warped_fungus", "crimson_stem", "warped_stem", "shroomlight"),
    *("weeping_vines", "weeping_vines_plant", "twisting_vines", "twisting_vines_plant"),
    *("nether_wart_block", "warped_wart_block", "glowstone", "bone_block"),
    *("netherrack", "basalt", "blackstone", "soul_sand", "soul_soil", "gravel", "magma_block"),
    *("crimson_nylium", "warped_nylium", "nether_quartz_ore", "nether_gold_ore"),
    *("ancient_debris", "bedrock"),
)
"""From netherrack on, they are the ground."""
CODE = {name: np.uint8(code) for code, name in enumerate(BLOCKS)}
AIR, LAVA, NETHERRACK = CODE["air"], CODE["lava"], CODE["netherrack"]


class Biome(IntEnum):
    NETHER_WASTES = 0
    CRIMSON_FOREST = 1
    WARPED_FOREST = 2
    SOUL_SAND_VALLEY = 3
    BASALT_DELTAS = 4


@frozen(eq=False)
class Tile:
    """A cell is named by its index in `flat`, so `LAYER` is a step up.

    A step over the edge comes out in the opposite margin, which is thrown away.
    """

    area: Area
    """With the margin."""
    cells: Codes
    biomes: Ints
    """Of each column: a cell's is at its index modulo `LAYER`."""

    @property
    def flat(self) -> Codes:
        return self.cells.reshape(-1)

    def roll(self, dice: Dice, cells: Ints, grain: int = 1) -> Ints:
        """The same in any tile, and throughout each cube whose side is `grain`."""
        y, z, x = cells // LAYER, cells % LAYER // ROW + self.area.z, cells % ROW + self.area.x
        return dice.roll(y // grain, z // grain, x // grain)

    def put(self, cells: Ints, codes: Codes | np.uint8, over: np.uint8 = AIR) -> None:
        """Only in place of `over`. The top and the bottom, being bedrock, stop what is beyond."""
        fits = self.flat.take(cells, mode="clip") == over
        self.flat[cells[fits]] = codes[fits] if isinstance(codes, np.ndarray) else codes

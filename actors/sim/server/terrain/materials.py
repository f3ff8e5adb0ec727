"""The generator works in its own few materials, which become a version's block states last."""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from actors.game import GameData
from actors.sim.server.terrain.stamps import state_of

Cells = NDArray[np.uint8]


class Material(IntEnum):
    """Named as the game's blocks. Where two deposits overlap, the later one here wins."""

    AIR = 0
    WATER = auto()
    LAVA = auto()
    BEDROCK = auto()
    GRASS_BLOCK = auto()
    SAND = auto()
    CLAY = auto()
    SHORT_GRASS = auto()
    DANDELION = auto()
    POPPY = auto()
    OXEYE_DAISY = auto()
    OAK_LOG = auto()
    BIRCH_LOG = auto()
    OAK_LEAVES_1 = auto()  # The number is the distance to the trunk.
    OAK_LEAVES_2 = auto()
    OAK_LEAVES_3 = auto()
    BIRCH_LEAVES_1 = auto()
    BIRCH_LEAVES_2 = auto()
    BIRCH_LEAVES_3 = auto()
    STONE = auto()
    GRANITE = auto()
    DIORITE = auto()
    ANDESITE = auto()
    TUFF = auto()
    DIRT = auto()
    GRAVEL = auto()
    COAL_ORE = auto()
    COPPER_ORE = auto()
    IRON_ORE = auto()
    GOLD_ORE = auto()
    REDSTONE_ORE = auto()
    LAPIS_ORE = auto()
    DIAMOND_ORE = auto()


def state_table(game: GameData) -> NDArray[np.uint16]:
    """Block states by material; then again, from `len(Material)`, as they are in deepslate."""
    names = [material.name.lower() for material in Material]
    return np.array([_state(game, name) for name in (*names, *map(_deep, names))], np.uint16)


def _deep(name: str) -> str:
    if name == "stone":
        return "deepslate"
    return f"deepslate_{name}" if name.endswith("_ore") else name


def _state(game: GameData, name: str) -> int:
    leaves, _, distance = name.rpartition("_")
    if distance.isdigit():
        return game.blocks.state(leaves, distance=distance)
    return state_of(game, name)

"""What each block state does to a body, as bits that are quick to look up and combine."""

import functools
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from actors.game import GameData

WATER, LAVA, FIRE, CAMPFIRE, SOUL, CACTUS, BERRIES, POWDER_SNOW, STICKY = (1 << n for n in range(9))
CLIMBABLE, HONEY, MAGMA, OPAQUE, SOLID, CUBE = (1 << n for n in range(9, 15))
HARMFUL = LAVA | FIRE | CAMPFIRE | CACTUS | BERRIES | POWDER_SNOW | MAGMA
_SEE_THROUGH = ("glass", "_leaves", "_grate", "mangrove_roots", "unloaded")
T = TypeVar("T")


def by_family(table: Mapping[str, T], name: str) -> T | None:
    """The entry for the most of a name's last words: "iron_door" before "door"."""
    while name and name not in table:
        name = name.partition("_")[2]
    return table.get(name)


@functools.cache
def traits_of(game: GameData) -> tuple[int, ...]:
    """By state. OPAQUE is a cube that smothers; SOLID is anything that has a collision box."""
    blocks = game.blocks

    def where(names: set[str], key: str, *values: str) -> list[int]:
        states = (state for name in names for state in blocks.named(name).states)
        return [state for state in states if blocks.properties(state)[key] in values]

    clear = blocks.flags({each.name for each in blocks if each.name.endswith(_SEE_THROUGH)})
    clear[blocks.unloaded_state] = True
    has_shape = np.array([bool(shape) for shape in blocks.shapes])
    traits = np.zeros(len(blocks.block_ids), np.int32)
    for bit, states in (
        (WATER, blocks.is_water),
        (LAVA, blocks.is_lava),
        (FIRE, blocks.flags({"fire", "soul_fire"})),
        (CAMPFIRE, where({"campfire", "soul_campfire"}, "lit", "true")),
        (SOUL, blocks.flags({"soul_fire", "soul_campfire"})),
        (CACTUS, blocks.flags({"cactus"})),
        (BERRIES, where({"sweet_berry_bush"}, "age", "1", "2", "3")),
        (POWDER_SNOW, blocks.flags({"powder_snow"})),
        (STICKY, blocks.flags({"cobweb", "sweet_berry_bush", "powder_snow"})),
        (CLIMBABLE, blocks.flags(game.block_tags["climbable"])),
        (HONEY, blocks.flags({"honey_block"})),
        (MAGMA, blocks.flags({"magma_block"})),
        (OPAQUE, blocks.is_cube & ~clear),
        (SOLID, has_shape[blocks.collision_ids]),
        (CUBE, blocks.is_cube),
    ):
        traits[states] |= bit
    return tuple(traits.tolist())

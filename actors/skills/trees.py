"""Telling a tree from logs that somebody has put there."""

import functools

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData
from actors.movement.hazards import built_blocks
from actors.world import Terrain

Flags = NDArray[np.bool_]

_TALLEST_TREE = 30


class Signs:
    """Flags by block state."""

    def __init__(self, game: GameData) -> None:
        blocks, tags = game.blocks, game.block_tags
        self.trunk: Flags = blocks.flags(
            {n for n in tags["logs"] if n.endswith(("_log", "_stem")) and "stripped" not in n}
        )
        self._built = blocks.flags(
            built_blocks(game) | {"chest", "barrel", "farmland", "dirt_path"}
        )
        self._crown = blocks.flags(tags["wart_blocks"]).copy()
        for name in tags["leaves"]:
            for state in blocks.by_name[name].states:
                # Leaves that a player has placed are persistent.
                self._crown[state] = blocks.properties(state).get("persistent") == "false"

    def is_by_a_building(self, terrain: Terrain, cell: BlockPos) -> bool:
        return bool(
            self._built[terrain.region(cell.offset(-2, -1, -2), cell.offset(2, 2, 2))].any()
        )

    def is_wild_trunk(self, terrain: Terrain, cell: BlockPos) -> bool:
        if not self.trunk[terrain.state(*cell)] or self.is_by_a_building(terrain, cell):
            return False
        above = terrain.region(cell.offset(-2, -1, -2), cell.offset(2, _TALLEST_TREE, 2))
        return bool(self._crown[above].any())


@functools.cache
def signs_in(game: GameData) -> Signs:
    return Signs(game)

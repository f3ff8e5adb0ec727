"""Telling a tree from logs that somebody has put there."""

import functools

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData
from actors.movement.hazards import built_blocks
from actors.world import Terrain

Flags = NDArray[np.bool_]

_MOST_LOGS = 200
_HIGHEST_ROOF = 8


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
        # Our own scaffolds are of these too, so they are a sign only overhead.
        self._roofing = self._built | blocks.flags({"cobblestone", "cobbled_deepslate"})
        self._crown = blocks.flags(tags["wart_blocks"]).copy()
        for name in tags["leaves"]:
            for state in blocks.by_name[name].states:
                # Leaves that a player has placed are persistent.
                self._crown[state] = blocks.properties(state).get("persistent") == "false"

    def is_by_a_building(self, terrain: Terrain, cell: BlockPos) -> bool:
        return bool(
            self._built[terrain.region(cell.offset(-2, -1, -2), cell.offset(2, 2, 2))].any()
        )

    def is_roofed(self, terrain: Terrain, feet: BlockPos) -> bool:
        overhead = terrain.region(feet.offset(0, 2, 0), feet.offset(0, _HIGHEST_ROOF, 0))
        return bool(self._roofing[overhead].any())

    def is_wild_trunk(self, terrain: Terrain, cell: BlockPos) -> bool:
        if not self.trunk[terrain.state(*cell)] or self.is_by_a_building(terrain, cell):
            return False
        return not self._is_in_a_wall(terrain, cell) and self._leads_to_a_crown(terrain, cell)

    def _is_in_a_wall(self, terrain: Terrain, cell: BlockPos) -> bool:
        """No trunk is over two wide."""
        logs = self.trunk[terrain.region(cell.offset(-2, 0, -2), cell.offset(2, 0, 2))[0]]
        return any(row[at : at + 3].all() for row in (logs[2], logs[:, 2]) for at in range(3))

    def _leads_to_a_crown(self, terrain: Terrain, cell: BlockPos) -> bool:
        """Through logs that touch and never go down, as in a crooked trunk."""
        ahead, seen = [cell], {cell}
        while ahead and len(seen) < _MOST_LOGS:
            corner = ahead.pop().offset(-1, 0, -1)
            around = terrain.region(corner, corner.offset(2, 1, 2))
            if self._crown[around].any():
                return True
            for y, z, x in np.argwhere(self.trunk[around]).tolist():
                if (log := corner.offset(x, y, z)) not in seen:
                    seen.add(log)
                    ahead.append(log)
        return False


@functools.cache
def signs_in(game: GameData) -> Signs:
    return Signs(game)

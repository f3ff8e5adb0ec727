"""Telling a structure that the world generator made from a player's building of the same blocks."""

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData
from actors.game.structures import NEAR, Structure, flags_of
from actors.gate.grid import X, Y, Z, filling, pack
from actors.gate.materials import Material, materials_of
from actors.world import World

_MOST_FOREIGN = 0.02
"""Of furniture and other made blocks that it lacks, for each of its own."""
_PIER = ((X, 3), (Y, 3), (Z, 3))


def stands_at(world: World, cell: BlockPos, structure: Structure) -> bool:
    """Whether the block is part of one."""
    low = cell.offset(-NEAR, -NEAR, -NEAR)
    states = world.terrain.region(low, low.offset(63, 2 * NEAR, 63))
    states[:, 2 * NEAR + 1 :] = states[:, :, 2 * NEAR + 1 :] = 0
    return not world.claims.at(cell) and shows(world.game, states, structure)


def shows(game: GameData, states: NDArray[np.uint16], structure: Structure) -> bool:
    """Whether there is part of one in a box 64 wide."""
    blocks = game.blocks
    counts = np.bincount(states.ravel(), minlength=len(blocks.block_ids))
    if any(counts[flags_of(blocks, kind)].sum() < n for kind, n in structure.evidence.items()):
        return False
    if not structure.walls:
        return True
    own = flags_of(blocks, structure.built_of)
    foreign = (materials_of(game) >= Material.FURNITURE) & ~own
    if counts[foreign].sum() > _MOST_FOREIGN * counts[own].sum():
        return False
    marks = flags_of(blocks, structure.marks)
    return not structure.is_massive or bool(filling(pack(marks[states]), *_PIER).any())

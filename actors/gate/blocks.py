"""Whose a block is."""

from actors.game import BlockPos
from actors.gate.owner import WILD, Whose
from actors.world import World


def whose_block(world: World, cell: BlockPos) -> Whose:
    """Of an empty cell, whose room or land it is in."""
    return WILD

"""Whose an animal, a dropped item or a station is."""

from actors.game import BlockPos
from actors.gate.owner import WILD, Whose
from actors.world import Entity, World


def whose_mob(world: World, mob: Entity) -> Whose:
    return WILD


def whose_drop(world: World, drop: Entity) -> Whose:
    return WILD


def whose_station(world: World, cell: BlockPos) -> Whose:
    """Of a block that is used rather than dug: a chest, a furnace, a table, a bed."""
    return WILD

"""Netherrack to build with, for a route that needs more blocks than we carry."""

import numpy as np

from actors.game import BlockPos
from actors.movement.search import Goal, Route
from actors.world import World

_AROUND, _ABOVE = 12, 4
_MOST_GOALS = 16


def shortage(world: World, route: Route, carried: int) -> int:
    """What it digs on the way counts for half, since not every drop is picked up."""
    lacking = most = -float(carried)
    for step in route.steps:
        lacking -= sum(world.terrain.block(cell).name == "netherrack" for cell in step.dig) / 2
        lacking += step.place is not None
        most = max(most, lacking)
    return max(int(np.ceil(most)), 0)


def faces(world: World, here: BlockPos, lowest: int) -> list[Goal]:
    """The nearest places to stand inside netherrack. Whoever digs in there picks up the drops."""
    terrain, blocks = world.terrain, world.game.blocks
    low = BlockPos(here.x - _AROUND, lowest - 1, here.z - _AROUND)
    states = terrain.region(low, here.offset(_AROUND, _ABOVE, _AROUND))
    is_rock = states == blocks.state("netherrack")
    cells = np.argwhere(blocks.is_cube[states[:-2]] & is_rock[1:-1] & is_rock[2:])[:, (2, 0, 1)]
    cells += low.offset(0, 1, 0)
    nearest = cells[np.argsort(np.abs(cells - here).sum(axis=1), kind="stable")[:_MOST_GOALS]]
    return [Goal.near(BlockPos(*cell).centre, 0.0, 0.6, 0.0) for cell in nearest.tolist()]

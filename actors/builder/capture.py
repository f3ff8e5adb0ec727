"""A region of the world as a blueprint."""

import numpy as np

from actors.builder.blueprint import ORIGIN, Blueprint, Wanted, check_size, size_between
from actors.builder.grid import Grid
from actors.game import BlockPos
from actors.world import Terrain


def blueprint_at(terrain: Terrain, low: BlockPos, high: BlockPos) -> Blueprint:
    """Its cells count from `low`. What is unloaded, unknown or outside the world is left out."""
    check_size(size_between(low, high))
    blocks, states = terrain.blocks, terrain.region(low, high)
    present = np.zeros(len(blocks.block_ids), np.bool_)
    present[states] = True
    present[[blocks.unknown_state, blocks.unloaded_state, blocks.outside_state]] = False
    found = np.flatnonzero(present).tolist()
    kinds = [Wanted(blocks.of_state(state), blocks.properties(state)) for state in found]
    numbers = (present.cumsum() * present).astype(np.uint16)
    return Blueprint(Grid(ORIGIN, numbers[states], [None, *kinds]))

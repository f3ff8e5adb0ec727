"""A region of the world as a blueprint."""

import attrs
import numpy as np

from actors.builder.blueprint import (
    FRAMES,
    LONGEST_SIGN_LINE,
    ORIGIN,
    Blueprint,
    Frame,
    Wanted,
    check_size,
    size_between,
    with_cells,
)
from actors.builder.grid import Grid
from actors.game import BlockPos, Face
from actors.hands.aim import check_height
from actors.runtime import BodyError, Reason, off_loop
from actors.runtime.text import visible
from actors.world import Entity, Terrain, World


async def capture(world: World, a: BlockPos, b: BlockPos) -> Blueprint:
    """As the bot knows it, with signs' text and frames. Raises `BodyError` unless it is loaded."""
    low, high = BlockPos(*map(min, a, b)), BlockPos(*map(max, a, b))
    check_size(size_between(low, high))
    for corner in (low, high):
        check_height(world, corner)
    await world.round_trip()
    veil = await world.vision.look()
    (west, north), (east, south) = low.chunk, high.chunk
    for x, z in ((x, z) for x in range(west, east + 1) for z in range(north, south + 1)):
        if veil.terrain.column((x, z)) is None:
            raise BodyError(
                f"the region is not loaded at {max(16 * x, low.x)},{max(16 * z, low.z)}",
                reason=Reason.UNLOADED,
                hint="go nearer, or capture less at a time",
            )
    back = -low.x, -low.y, -low.z
    signs = {sign.position.offset(*back): sign.front for sign in world.signs}
    hung = (entity for kind in FRAMES for entity in world.entities.of_kind(kind))
    frames = {cell.offset(*back): frame for cell, frame in map(_frame_of, hung)}

    def read() -> Blueprint:
        grid, changed = blueprint_at(veil.over(low, high), low, high).cells, {}
        for cell, lines in signs.items():
            if sign := grid.get(cell):
                text = [visible(line[:LONGEST_SIGN_LINE]) for line in lines]
                changed[cell] = attrs.evolve(sign, text=text)
        for cell, frame in frames.items():
            if (there := grid.get(cell)) and there.block.air:
                changed[cell] = attrs.evolve(there, frame=frame)
        return Blueprint(with_cells(grid, changed))

    return await off_loop(read)


def _frame_of(entity: Entity) -> tuple[BlockPos, Frame]:
    """It lies against one side of its cell, and faces the other."""
    middle = entity.position.offset(0.0, entity.type.height / 2, 0.0)
    cell = middle.cell
    facing = max(Face, key=lambda face: middle.distance(cell.beside(face).centre))
    holds = entity.stack.name if entity.stack else None
    return cell, Frame(entity.type.name, facing.name.lower(), holds)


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

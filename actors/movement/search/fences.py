"""Areas that a route may not dig in or enter, drawn into the snapshot that it is planned on."""

import functools
from collections.abc import Sequence

import numpy as np

from actors.game import BlockPos, Blocks
from actors.world import Terrain, World
from actors.world.limits import Area
from actors.world.terrain import States

LOOSE_BEDROCK = "suspicious_gravel"
"""No route digs it, yet it falls. Protected sand is drawn as this, so that none digs under it."""
_WIDEST_VIEW = 33 * 16


def fence_off(
    snapshot: Terrain,
    start: BlockPos,
    protected: Sequence[Area],
    avoided: Sequence[Area],
    walls: Sequence[Area],
) -> None:
    """An avoided area or a wall that we stand in is ignored, or there would be no way out of it."""
    if not (protected or avoided or walls):
        return
    unbreakable, burning, solid = _recastings(snapshot.blocks)
    for area in protected:
        snapshot.recast(area, unbreakable)
    for areas, states in ((avoided, burning), (walls, solid)):
        for area in areas:
            if start not in area:
                snapshot.recast(area, states)


@functools.cache
def _recastings(blocks: Blocks) -> tuple[States, States, States]:
    """What each state becomes in a protected area, in an avoided one and in a wall."""
    same, bedrock = np.arange(len(blocks.block_ids), dtype=np.uint16), blocks.state("bedrock")
    harmless = ~blocks.flags({"magma_block", "unloaded"})
    unbreakable = np.where(blocks.is_cube & harmless, np.uint16(bedrock), same)
    falling = blocks.is_cube & blocks.flags({block.name for block in blocks if block.falls})
    unbreakable[falling] = blocks.state(LOOSE_BEDROCK)
    burning = np.where(blocks.is_air, np.uint16(blocks.state("fire")), same)
    return unbreakable, burning, np.full_like(same, bedrock)


def border_walls(world: World, start: BlockPos) -> list[Area]:
    """What is beyond the border and in view. If we are beyond it, what is farther out than we."""
    inside = world.border.inside
    free = Area(BlockPos(*map(min, inside.low, start)), BlockPos(*map(max, inside.high, start)))
    corners = (start.offset(_WIDEST_VIEW * way, 0, _WIDEST_VIEW * way) for way in (-1, 1))
    return [] if all(corner in free for corner in corners) else free.outside()

"""Going most of a long way in the overworld through the Nether, where it is an eighth as far."""

import math

from actors.body.body import Body
from actors.game import BlockPos
from actors.movement import Goal
from actors.skills.travel import dimensions, frames, portals
from actors.skills.travel.frame_sites import OBSIDIAN
from actors.world import World
from actors.world.portals import NETHER, OVERWORLD, scaled

_ROUGHNESS = 2.5
"""A block in the Nether counts as so many, for its detours and its dangers."""
_CROSSING_BLOCKS, _BUILDING_BLOCKS = 60.0, 150.0
_NEAR_ENOUGH = 6.0


async def pays(world: World, goal: BlockPos) -> bool:
    """From the overworld, by the portals that we know or carry the obsidian for."""
    if world.dimension != OVERWORLD or (world.dimensions and NETHER not in world.dimensions):
        return False
    await dimensions.look(world)
    here, frames_carried = world.pose.position.cell, _frames_carried(world)
    known = dimensions.choices(world, OVERWORLD, NETHER, here, scaled(goal, NETHER))
    if known:
        first, start = _level(here, known[0].cell), dimensions.exit_of(world, known[0])
    elif frames_carried:
        first, start, frames_carried = _BUILDING_BLOCKS, scaled(here, NETHER), frames_carried - 1
    else:
        return False
    onward = _by_known_portal(world, start, goal)
    if frames_carried:
        onward = min(onward, _by_new_portal(start, goal))
    return first + onward + 2 * _CROSSING_BLOCKS < _level(here, goal)


async def make_way_out(body: Body, goal: BlockPos) -> None:
    """In the Nether: a portal that comes out near `goal`, if that is quicker than any we know."""
    world, here = body.world, body.world.pose.position.cell
    await dimensions.look(world)
    if not await frames.is_begun(world):
        is_quicker = _by_new_portal(here, goal) < _by_known_portal(world, here, goal)
        if not (is_quicker and _frames_carried(world)):
            return
        await body.travel([Goal.near(scaled(goal, NETHER).centre, _NEAR_ENOUGH, 512.0, 512.0)])
    await frames.build(body)


def _by_known_portal(world: World, start: BlockPos, goal: BlockPos) -> float:
    best = dimensions.choices(world, NETHER, OVERWORLD, start, goal)[:1]
    ways = (
        _ROUGHNESS * _level(start, p.cell) + _level(dimensions.exit_of(world, p), goal)
        for p in best
    )
    return next(ways, math.inf)


def _by_new_portal(start: BlockPos, goal: BlockPos) -> float:
    return _ROUGHNESS * _level(start, scaled(goal, NETHER)) + _BUILDING_BLOCKS


def _frames_carried(world: World) -> int:
    return world.slots.materials()["obsidian"] // len(OBSIDIAN) if portals.lighter(world) else 0


def _level(a: BlockPos, b: BlockPos) -> float:
    return math.dist(a[::2], b[::2])

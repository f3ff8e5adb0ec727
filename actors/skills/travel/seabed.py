"""Getting into the rock under a sea: dig a pit in its floor, a dive at a time, and shut it.

The water that ran in has no source under the lid, and drains away.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Vec3
from actors.gate import Land
from actors.hands.speed import best_tool, ticks_to_dig
from actors.movement import Goal
from actors.protocol.messages import Keys
from actors.runtime import BodyError, Catching, Reason
from actors.skills.combat.diving import Diver
from actors.skills.survival import pit
from actors.skills.travel.ground import surface_height
from actors.world import World
from actors.world.heights import highest

_SEARCHED, _DEEPEST, _MOST_DIVES = 16, 36, 12
_FULL_LUNGS, _FIT, _RESTING_SECONDS, _DRAINING_SECONDS = 290, 14, 20.0, 2.0
_LAST_BREATH, _AIR_A_LEVEL, _LID_TICKS = 100, 1.2, 40
"""At the first, the reflex takes over. It swims slowly, so we must be on our way up by then."""
_CURSE_SECONDS = 300.0
_BLOCKS_A_DIG, _BLOCKS_A_LEVEL = 12.0, 2.0
"""How far we would swim to spare a dig, or a block of depth."""


async def go_under(body: Body, near: BlockPos) -> bool:
    """If we are at sea, or on its ice, and far from dry ground. Whether we did.

    Raises `BodyError`.
    """
    world = body.world
    x, y, z = world.pose.position.cell
    surface = surface_height(world, x, z)
    if not (body.rules.dig and body.rules.place) or surface is None:
        return False
    if not _is_sea(world, BlockPos(x, min(y + 1, surface - 1), z), surface):
        return False
    with Catching(Reason.NOT_FOUND):
        if not world.terrain.block(pit.find_spot(world, near)).name.endswith(("ice", "snow_block")):
            return False
    if (lid := _find_spot(world, near, surface)) is None:
        return False
    hole = lid._replace(y=surface - 1)
    for _ in range(_MOST_DIVES):
        if world.terrain.block(hole).name == "ice":
            await body.travel([Goal.near(Vec3(*hole).standing_point.offset(0, 1, 0), 0.0)])
            await body.dig(hole)
        if await _dive(body, lid, hole):
            return True
    why = f"{_MOST_DIVES} dives have not got us into the sea's floor at {lid}"
    raise BodyError(why, reason=Reason.STUCK, hint="bring a better pickaxe")


async def outlast_fatigue(body: Body) -> None:
    """An elder guardian curses whoever rows past its monument, so that no dig would end."""
    vitals = body.world.vitals
    await body.motor.until(lambda: "mining_fatigue" not in vitals.effects, _CURSE_SECONDS)


def _is_sea(world: World, cell: BlockPos, surface: int) -> bool:
    """From there up."""
    terrain = world.terrain
    *below, top = terrain.region(cell, cell._replace(y=surface - 1)).ravel().tolist()
    is_water = terrain.blocks.is_water
    return all(is_water[below]) and (is_water[top] or top == terrain.blocks.state("ice"))


async def _dive(body: Body, lid: BlockPos, hole: BlockPos) -> bool:
    """True once we are shut in."""
    world, diver = body.world, Diver(body)
    vitals, terrain = world.vitals, world.terrain
    await diver.rise_to(hole)
    spare = _LAST_BREATH + round(_AIR_A_LEVEL * (hole.y - lid.y))

    def is_ready() -> bool:
        return vitals.air >= _FULL_LUNGS and vitals.health >= _FIT

    if not await body.motor.until(is_ready, _RESTING_SECONDS):
        return False
    for cell in pit.shaft(lid):
        if not (block := terrain.block(cell)).replaceable:
            if not await diver.stand_in(cell.offset(0, 1, 0), spare):
                return False
            if vitals.air - ticks_to_dig(world, block, best_tool(world, block)) < spare:
                return False
            with _staying_down(body):
                await body.dig(cell)
    if not await diver.stand_in(pit.shaft(lid)[-1], max(spare, _LAST_BREATH + _LID_TICKS)):
        return False
    with _staying_down(body):
        await pit.shut(body, lid)
        await body.motor.until(lambda: not world.pose.in_water, _DRAINING_SECONDS)
    return True


@contextmanager
def _staying_down(body: Body) -> Iterator[None]:
    """Left alone, we would tread water."""
    with body.motor.driving(body.lease):
        body.motor.press(Keys(), body.lease)
        yield


def _find_spot(world: World, near: BlockPos, surface: int) -> BlockPos | None:
    """Where the lid would be. A pit that we have begun is the cheapest."""
    terrain, blocks, land = world.terrain, world.game.blocks, Land.of(world)
    low = near.offset(-_SEARCHED, 0, -_SEARCHED)._replace(y=surface - _DEEPEST)
    high = near.offset(_SEARCHED, 0, _SEARCHED)._replace(y=surface - 2)
    floors = highest(terrain, low, high, blocks.is_cube)[0].tolist()
    costs = {}
    for z in range(1, 2 * _SEARCHED):
        for x in range(1, 2 * _SEARCHED):
            rim = min(floors[z + side.normal[2]][x + side.normal[0]] for side in SIDES)
            lid = BlockPos(low.x + x, rim, low.z + z)
            if low.y <= rim and rim - pit.DEPTH <= (floor := floors[z][x]) <= rim:
                digs = _BLOCKS_A_DIG * (floor - rim)
                costs[lid] = math.dist(lid[::2], near[::2]) + digs - _BLOCKS_A_LEVEL * rim

    def will_do(lid: BlockPos) -> bool:
        cells, above = pit.shaft(lid), lid.offset(0, 1, 0)
        walls = [cell.beside(side) for cell in cells for side in SIDES]
        states = (terrain.state(*cell) for cell in cells)
        return (
            all(blocks.is_cube[terrain.state(*at)] for at in (*walls, cells[-1].offset(0, -1, 0)))
            and all(
                blocks.is_cube[s] or blocks.properties(s).get("level", "0") != "0" for s in states
            )
            and all(terrain.block(above.offset(0, up, 0)).name == "water" for up in (0, 1))
            and _is_sea(world, above, surface)
            and terrain.block(lid._replace(y=surface)).replaceable
            and all(land.may_take(cell) and not world.is_off_limits(cell) for cell in cells)
        )

    return next(filter(will_do, sorted(costs, key=costs.__getitem__)), None)

"""Fighting from a hole one block wide, which a wide monster can neither enter nor reach into.

Where the ground is too thin for one, a pillar keeps us above a hoglin.
"""

import math
from collections.abc import Sequence
from itertools import chain

import attrs
import trio

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Face
from actors.hands.speed import estimate_all, uses_left
from actors.hands.wielding import can_touch
from actors.movement import Goal
from actors.movement.hazards import HAZARDS, SCAFFOLDS
from actors.movement.leaning import PAST_THE_MIDDLE, lean
from actors.movement.steering import level_distance, steer
from actors.runtime import trying_target
from actors.skills.blocks.sealing import is_fluid
from actors.skills.combat.tactics import tactics_for
from actors.skills.combat.weapons import is_armed
from actors.world import Entity, World

_AROUND, _DEPTHS, _HEIGHTS, _ITS_REACH = range(-3, 4), (2, 3), (3, 4), range(-2, 3)
_DEAREST, _PLACE_COST = 210.0, 4.0
"""A route that may cost less is taken for a chase, and shuns every edge."""
_QUICK_TICKS = 20.0
_LONGEST_SECONDS, _AT_ITS_FOOT, _A_STEP, _TOO_HIGH = 3.0, 2.2, 1.5, 3.9


def is_called_for(world: World, foes: Sequence[Entity]) -> bool:
    """Not with an enderman about, which would fall in on top of us."""
    is_beset = any(tactics_for(mob).wide for mob in foes)
    if not (is_beset and is_armed(world)) or any(mob.type.name == "enderman" for mob in foes):
        return False
    return uses_left(world, "pickaxe") > 0 or any(map(world.slots.find, SCAFFOLDS))


def is_in_one(world: World) -> bool:
    """Or on a pillar."""
    return _is_walled(world, _feet(world)) or is_on_a_pillar(world)


def is_on_a_pillar(world: World) -> bool:
    return _pillar_top(world) is not None


async def reach_down(body: Body, foe: Entity) -> None:
    """From the middle of a pillar, its top hides what stands at its foot. So we lean out."""
    world, top = body.world, _pillar_top(body.world)
    if top and (gap := level_distance(top.centre, foe.position)) < _AT_ITS_FOOT:
        if top.y - foe.position.y > _TOO_HIGH and world.claims.is_ours(top.offset(0, -1, 0)):
            lower = Goal.near(top.centre._replace(y=top.y - 1), 0.0, 0.5, 0.5)
            await body.try_travel([lower], dig=True, max_cost=_DEAREST)
            return
        x, z = ((foe.position[axis] - top.centre[axis]) / max(gap, 0.1) for axis in (0, 2))
        share = PAST_THE_MIDDLE / max(abs(x), abs(z), 0.1)
        point = top.centre.offset(x * share, 0.0, z * share)
        with body.motor.sneaking(body.lease):
            if not can_touch(world, foe):
                await lean(world, body.motor, point, body.lease)


def _pillar_top(world: World) -> BlockPos | None:
    y, is_down = _feet(world).y, world.pose.on_ground
    cells = world.pose.box._replace(y0=y + 0.1, y1=y + 0.9).cells()
    tops = (cell for cell in cells if is_down and _is_firm(world, cell.offset(0, -1, 0)))
    return next((cell for cell in tops if _is_above_all(world, cell)), None)


async def dig_in(body: Body, *, may_climb: bool) -> bool:
    """False if there is room for neither near us, or it is not ours to dig."""
    world, here = body.world, body.planner.standing().cell
    tops = (here.offset(x, y, z) for x in _AROUND for y in (-1, 0, 1) for z in _AROUND)
    tops = (top for top in tops if not any(_is_firm(world, top.offset(0, y, 0)) for y in (0, 1)))
    bottoms = (
        top.offset(0, -depth, 0)
        for top in tops
        for depth in _DEPTHS
        if all(_is_firm(world, top.offset(0, -down, 0)) for down in range(1, depth + 2))
    )
    cells = sorted(
        filter(lambda at: _is_walled(world, at), bottoms), key=lambda at: math.dist(at, here)
    )
    if at_hand := next((at for at in cells if _is_at_hand(world, here, at)), None):
        with trio.move_on_after(world.pace.scaled(_LONGEST_SECONDS)), trying_target():
            await _drop_into(body, here.y, at_hand)
            return True
    above = (here.offset(x, y, z) for x in (-1, 0, 1) for y in _HEIGHTS for z in (-1, 0, 1))
    cells[12:] = [at for at in above if may_climb and _is_above_all(world, at)]
    goals = [Goal.near(at.centre._replace(y=at.y), 0.0, 0.5, 0.5) for at in cells]
    costs = {"dig_cost": 1.0, "place_cost": _PLACE_COST, "max_cost": _DEAREST, "longest_dig": 1.0}
    with trio.move_on_after(world.pace.scaled(_LONGEST_SECONDS)):
        return bool(goals and await body.try_travel(goals, dig=True, place=may_climb, **costs))
    return False


def _is_at_hand(world: World, here: BlockPos, bottom: BlockPos) -> bool:
    """Its mouth is in the floor that we stand on, a step away at most, and it is soon dug."""
    mouth = bottom._replace(y=here.y - 1)
    if math.dist(here[::2], bottom[::2]) > _A_STEP or bottom.y >= mouth.y:
        return False
    blocks = [world.terrain.block(bottom._replace(y=y)).id for y in range(bottom.y, here.y)]
    is_open = not any(_is_firm(world, mouth.offset(0, up, 0)) for up in (1, 2))
    is_dry = not any(is_fluid(world, mouth.beside(face)) for face in Face)
    return is_open and is_dry and float(estimate_all(world)[blocks].sum()) <= _QUICK_TICKS


async def _drop_into(body: Body, ground: int, bottom: BlockPos) -> None:
    """A route would first come to rest, which nobody does with a hoglin shoving."""
    world, motor = body.world, body.motor
    for y in range(ground - 1, bottom.y - 1, -1):
        if _is_firm(world, cell := bottom._replace(y=y)):
            await body.dig(cell)
    with motor.driving(body.lease):
        while _feet(world) != bottom:
            steering = steer(world, bottom.centre, stop=True)
            motor.turn(steering.yaw, world.pose.pitch, body.lease)
            motor.press(attrs.evolve(steering.keys, sneak=False), body.lease)
            await motor.tick()


def _feet(world: World) -> BlockPos:
    return world.pose.position.offset(0.0, 0.1, 0.0).cell


def _is_walled(world: World, feet: BlockPos) -> bool:
    """Its arm reaches past a corner."""
    sides = (feet.beside(side).offset(0, y, 0) for side in SIDES for y in (0, 1))
    corners = (feet.offset(x, 1, z) for x in (-1, 1) for z in (-1, 1))
    return all(_is_firm(world, cell) for cell in chain(sides, corners))


def _is_above_all(world: World, feet: BlockPos) -> bool:
    """No floor near is high enough for a hoglin to strike from, even in a jump."""
    terrain, collision = world.terrain, world.game.blocks.collision
    columns = ((feet.x + x, feet.z + z) for x in _ITS_REACH for z in _ITS_REACH if x or z)
    return not any(
        collision(terrain.state(x, y, z)) and not collision(terrain.state(x, y + 1, z))
        for x, z in columns
        for y in range(feet.y - 3, feet.y + 1)
    )


def _is_firm(world: World, cell: BlockPos) -> bool:
    is_cube = world.game.blocks.is_cube[world.terrain.state(*cell)]
    return bool(is_cube) and world.terrain.block(cell).name not in HAZARDS

"""Fighting from a hole one block wide, which a wide monster can neither enter nor reach into."""

import math
from collections.abc import Sequence

import trio

from actors.body.body import Body
from actors.game import SIDES, BlockPos
from actors.hands.speed import uses_left
from actors.movement import Goal
from actors.movement.hazards import HAZARDS
from actors.skills.combat.tactics import tactics_for
from actors.skills.combat.weapons import is_armed
from actors.world import Entity, World

_AROUND, _DEPTHS, _DEAREST = range(-3, 4), (2, 3), 80.0
_LONGEST_SECONDS = 3.0


def is_called_for(world: World, foes: Sequence[Entity]) -> bool:
    is_beset = any(tactics_for(mob).wide for mob in foes)
    return is_beset and is_armed(world) and uses_left(world, "pickaxe") > 0


def is_in_one(world: World) -> bool:
    return _is_walled(world, world.pose.position.offset(0.0, 0.1, 0.0).cell)


async def dig_in(body: Body) -> bool:
    """False if the ground near us is too thin, or is not ours to dig."""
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
    goals = [Goal.near(at.centre._replace(y=at.y), 0.0, 0.5, 0.5) for at in cells[:12]]
    rules = {"dig": True, "place": False, "dig_cost": 1.0, "max_cost": _DEAREST}
    with trio.move_on_after(world.pace.scaled(_LONGEST_SECONDS)):
        return bool(goals and await body.try_travel(goals, **rules))
    return False


def _is_walled(world: World, feet: BlockPos) -> bool:
    return all(_is_firm(world, feet.beside(side).offset(0, y, 0)) for side in SIDES for y in (0, 1))


def _is_firm(world: World, cell: BlockPos) -> bool:
    is_cube = world.game.blocks.is_cube[world.terrain.state(*cell)]
    return bool(is_cube) and world.terrain.block(cell).name not in HAZARDS

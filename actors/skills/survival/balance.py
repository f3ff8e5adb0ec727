"""Keeping our feet in the Nether: pushing back against a blow that would throw us off.

Left alone, a blow carries us two blocks. Against the keys it carries us less than one.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import attrs

from actors.body.body import Body, BodyParts
from actors.game import BlockPos, Vec3
from actors.hands import aim
from actors.movement.search import layout
from actors.movement.steering import level_distance, level_speed
from actors.protocol.messages import Keys
from actors.runtime import trying_target
from actors.skills.combat import ledges
from actors.world.pose import body_box

_AIR_PUSH, _GROUND_PUSH, _AIR_DRAG, _GROUND_DRAG = 0.0196, 0.098, 0.91, 0.546
_GRAVITY, _FALL_DRAG, _SPRINT, _APPROACH = 0.08, 0.98, 1.3, 0.2
_AT_REST, _LONGEST_TICKS, _TO_PLACE_TICKS = 0.03, 40, 3
DEEPEST = 6
"""From this far above, a landing costs little."""
_AROUND, _MOST_STANDS, _NEAR_THE_MIDDLE = range(-3, 4), 6, 0.25


@attrs.frozen
class _Arc:
    points: list[Vec3]
    """Of the feet, one for each tick."""
    is_safe: bool


def is_thrown_off(parts: BodyParts) -> bool:
    """Whether, with no key held, we would end in lava, far below or on the lip of those."""
    arc = _arc(parts, None)
    return not arc.is_safe or ledges.is_a_fall(parts.world, arc.points[-1], DEEPEST)


def can_recover(parts: BodyParts, *, may_place: bool) -> bool:
    arc = _best_way(parts)[1]
    return arc.is_safe or bool(may_place and parts.planner.scaffold() and _deck(parts, arc))


async def recover(body: Body) -> None:
    """Steer back onto firm ground, or else put a block under our feet."""
    world, pose, motor = body.world, body.world.pose, body.motor
    with motor.driving(body.lease):
        for _ in range(_LONGEST_TICKS):
            stand, arc = _best_way(body)
            is_back = stand is None or level_distance(pose.position, stand) < _NEAR_THE_MIDDLE
            is_still = pose.on_ground and level_speed(world) < 2 * _AT_REST
            if pose.in_lava or (is_back and is_still):
                return
            x, z = _push(pose.position, pose.velocity, stand or pose.position)
            motor.turn(math.degrees(math.atan2(-x, z)), pose.pitch, body.lease)
            is_down = pose.on_ground and pose.velocity.y <= 0
            motor.press(Keys(forward=True, sneak=is_down, sprint=not is_down), body.lease)
            name = body.planner.scaffold() if body.rules.place and not arc.is_safe else None
            if name and (cell := _deck(body, arc)):
                with trying_target():
                    await body.place(cell, world.game.items.named(name), scaffold=True)
                    continue
            await motor.tick()


def _best_way(parts: BodyParts) -> tuple[Vec3 | None, _Arc]:
    """Where to steer for, and what comes of that. With none in reach, the nearest."""
    here = parts.world.pose.position
    stands = sorted(_stands(parts), key=lambda at: level_distance(at, here) + (here.y - at.y) / 4)
    for stand in stands[:_MOST_STANDS]:
        if (arc := _arc(parts, stand)).is_safe:
            return stand, arc
    nearest = next(iter(stands), None)
    return nearest, _arc(parts, nearest or here)


def _stands(parts: BodyParts) -> Iterator[Vec3]:
    """The highest floor of each column that is not above a jump's reach."""
    here, trait = parts.world.pose.position, parts.planner.trait
    top = math.floor(here.y + 0.5)
    for x, z in ((here.cell.x + dx, here.cell.z + dz) for dx in _AROUND for dz in _AROUND):
        for y in range(top, top - DEEPEST - 1, -1):
            if parts.planner.flags(cell := BlockPos(x, y, z)) & layout.LAVA:
                break
            if high := float(trait(cell)["high"]):
                if y + high <= here.y + 0.6:
                    yield Vec3(x + 0.5, y + high, z + 0.5)
                break


def _push(feet: Vec3, speed: Vec3, stand: Vec3) -> tuple[float, float]:
    """The way to press so as to come to rest there, as a unit vector."""
    x, z = ((stand[axis] - feet[axis]) * _APPROACH - speed[axis] for axis in (0, 2))
    length = math.hypot(x, z) or 1.0
    return x / length, z / length


def _arc(parts: BodyParts, stand: Vec3 | None) -> _Arc:
    """Steering for `stand` until we land, or with none, until we have slid to a stop."""
    pose, collider = parts.world.pose, parts.motor.physics.collider
    feet, speed, on_ground, points = pose.position, pose.velocity, pose.on_ground, list[Vec3]()
    effort = _SPRINT if parts.world.vitals.may_sprint else 1.0
    while len(points) < _LONGEST_TICKS and feet.y > pose.position.y - DEEPEST:
        if stand:
            x, z = _push(feet, speed, stand)
            push = (_GROUND_PUSH if on_ground else _AIR_PUSH) * effort
            speed = speed.offset(x * push, 0.0, z * push)
        made = collider.slide(body_box(feet), speed)
        points.append(feet := feet.offset(*made))
        cells = body_box(feet).grown(-0.01, -0.01, -0.01).cells()
        if any(parts.planner.flags(cell) & layout.LAVA for cell in cells):
            break
        drag, on_ground = _GROUND_DRAG if on_ground else _AIR_DRAG, speed.y < made.y <= 0
        dx, dy, dz = (speed[axis] * (made[axis] == speed[axis]) for axis in range(3))
        speed = Vec3(dx * drag, (dy - _GRAVITY) * _FALL_DRAG, dz * drag)
        if on_ground and (stand or math.hypot(speed.x, speed.z) < _AT_REST):
            return _Arc(points, is_safe=True)
    return _Arc(points, is_safe=False)


def _deck(parts: BodyParts, arc: _Arc) -> BlockPos | None:
    """The cell to fill next, so as to have a floor at the first level where there is time to."""
    world = parts.world
    for before, after in pairwise(arc.points[_TO_PLACE_TICKS - 1 :]):
        if math.floor(after.y) < math.floor(before.y):
            under = before.offset(0.0, -1.0, 0.0).cell
            cells = [under.offset(x, 0, z) for x in (-1, 0, 1) for z in (-1, 0, 1)]
            for cell in sorted(cells, key=lambda at: at.centre.distance(before)):
                is_free = world.terrain.block(cell).replaceable
                if is_free and aim.best_aim(world, aim.placing_aims(world, cell, None)):
                    return cell
    return None

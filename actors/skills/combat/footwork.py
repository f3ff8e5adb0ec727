"""Moving in a fight, a tick or a short route at a time."""

import math
from collections.abc import Callable, Sequence

from actors.body.body import Body
from actors.game import Vec3
from actors.game.geometry import wrap_degrees
from actors.gate.mobs import is_hostile
from actors.hands.wielding import can_touch, in_sight, nearest_point
from actors.movement import Goal
from actors.movement.dash import dash
from actors.movement.steering import level_distance
from actors.skills.combat import holes, ledges
from actors.skills.travel.goto import or_reaching_across
from actors.world import Entity, World

_DASH_BLOCKS, _LEVEL = 20.0, 2.5
_RETREAT_TURNS = (0, 40, -40, 75, -75)
_ELBOW_ROOM, _KEPT_FROM, _OFF_CUBES = 1.1, 5.0, 2.2
_SHIELD_DEGREES = 170.0


def face(body: Body, foe: Entity, *, advance: bool = False) -> None:
    if not (advance and run_at(body, foe.position)):
        body.motor.release(body.lease)
    body.motor.turn(*body.world.pose.angles_to(nearest_point(body.world, foe)), body.lease)


def face_all(body: Body, points: Sequence[Vec3]) -> None:
    """So that a shield covers the first, and as many of the others as it can."""
    first, *others = (body.world.pose.angles_to(point)[0] for point in points)
    left = right = 0.0
    for turn in sorted((wrap_degrees(yaw - first) for yaw in others), key=abs):
        if max(right, turn) - min(left, turn) < _SHIELD_DEGREES:
            left, right = min(left, turn), max(right, turn)
    body.motor.release(body.lease)
    body.motor.turn(first + (left + right) / 2, 0.0, body.lease)


def is_leaving(world: World, foe: Entity) -> bool:
    here = world.pose.position
    return foe.position.distance(here) > foe.came_from.distance(here)


def run_at(body: Body, point: Vec3, past: Vec3 | None = None) -> bool:
    """Press the keys for this tick, going round whoever stands at `past`. False if it is unsafe."""
    here = body.world.pose.position
    if past and (length := level_distance(here, point)) > _ELBOW_ROOM:
        x, z = (point.x - here.x) / length, (point.z - here.z) / length
        ahead = (past.x - here.x) * x + (past.z - here.z) * z
        aside = (past.x - here.x) * z - (past.z - here.z) * x
        if 0 < ahead < length and abs(aside) < _ELBOW_ROOM - 0.2:
            side = -math.copysign(_ELBOW_ROOM, aside)
            point = past.offset(z * side, 0.0, -x * side)
    return dash(body.world, body.motor, body.planner, point, body.lease)


def back_off(body: Body, foe: Entity, *, run: bool = False, ward: Vec3 | None = None) -> bool:
    """Press the keys for this tick, and do not lead it to the `ward`. False if there is no room."""
    here = body.world.pose.position
    away = math.atan2(here.z - foe.position.z, here.x - foe.position.x)
    angles = (away + math.radians(turn) for turn in _RETREAT_TURNS)
    spots = [here.offset(3 * math.cos(angle), 0.0, 3 * math.sin(angle)) for angle in angles]
    spots = [spot for spot in spots if run or not ledges.is_behind(body.world, foe, spot)]
    if ward:
        spots.sort(key=lambda spot: -min(level_distance(spot, ward), _KEPT_FROM))
    parts = body.world, body.motor, body.planner
    return any(dash(*parts, spot, body.lease, backwards=not run) for spot in spots)


def keep_off_cubes(body: Body, foes: Sequence[Entity]) -> bool:
    """Press the keys for this tick, between blows. A magma cube lands before a shield is up."""
    world, room = body.world, body.world.pose.box.grown(_OFF_CUBES, _LEVEL * 2, _OFF_CUBES)
    if body.hands.wielder.seconds_to_charge <= 0 and any(can_touch(world, mob) for mob in foes):
        return False
    cubes = (mob for mob in foes if mob.type.name == "magma_cube" and mob.box.intersects(room))
    return any(back_off(body, cube) for cube in cubes)


def swerve(body: Body, archer: Entity, degrees: float) -> bool:
    """Press the keys for this tick, to run so far off the line to it. False if there is no room."""
    here = body.world.pose.position
    angle = math.atan2(archer.position.z - here.z, archer.position.x - here.x)
    angle += math.radians(degrees)
    return run_at(body, here.offset(3 * math.cos(angle), 0.0, 3 * math.sin(angle)))


def must_sneak(world: World, *, is_sheltered: bool) -> bool:
    """On magma, at a ledge, or to reach down from a pillar."""
    floor = world.terrain.block(world.pose.position.offset(0.0, -0.2, 0.0).cell)
    reaches_down = is_sheltered and holes.is_on_a_pillar(world)
    return floor.name == "magma_block" or reaches_down or ledges.is_shoved_at_one(world)


def is_held(world: World, foe: Entity) -> bool:
    """Turning away would cost a blow. That is cheaper than being shoved into lava."""
    return can_touch(world, foe) and not ledges.is_lava_at_our_heels(world, foe)


def leave_ledge(body: Body, foe: Entity) -> bool:
    """Press the keys for this tick, if its blow would throw us over one and we can get clear."""
    spot = ledges.is_behind(body.world, foe) and ledges.firm_ground(body.world, foe)
    return bool(spot and run_at(body, spot))


async def close_in(
    body: Body, foe: Entity, enough: Callable[[], object], dearest: float, past: Vec3 | None
) -> None:
    """Straight at it over open ground, else by a route that is dropped once it has moved on."""
    world, start = body.world, foe.position
    near = start.distance(world.pose.position) < _DASH_BLOCKS
    level = abs(start.y - world.pose.position.y) < _LEVEL
    if near and level and in_sight(world, foe.eye) and run_at(body, start, past):
        await body.motor.tick()
        return
    body.motor.release(body.lease)

    def outdated() -> bool:
        moved = foe.position.distance(start) > 1.5 + start.distance(world.pose.position) / 4
        gone = foe.dead or not world.entities.get(foe.id)
        return moved or gone or can_touch(world, foe) or bool(enough())

    goals = [Goal.near(start, 1.0, 1.5, 1.5)]
    # In the Nether, what our reach would span is a deadly drop.
    across = 0.0 if world.dimension_type == "the_nether" and is_hostile(foe) else dearest
    async with or_reaching_across(body, foe, outdated, across):
        await body.travel_until(outdated, goals, max_cost=dearest, dig=False, place=False)
    await body.motor.tick()

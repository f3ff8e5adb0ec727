"""Going to a place or to someone."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import attrs

from actors.body.body import Body, BodyParts
from actors.game import BlockPos, Vec3
from actors.hands.aim import check_height
from actors.hands.wielding import can_touch
from actors.movement import Fly, Goal, Jump, TravelRules
from actors.runtime import BodyError, Reason, Unconfirmed, off_loop
from actors.skills.riding.rides import Boatyard, ride_most_of, ride_towards
from actors.skills.travel import caverns, gateways
from actors.skills.travel.ground import Destination, on_ground
from actors.world import Entity, World
from actors.world.labels import find_shown
from actors.world.search import census

ARRIVAL_DISTANCE = 1.6
_CONVERSATION = 2.0
_LAST_STEP_TICKS = 25.0
_DEAREST_DETOUR = 400.0
_MOST_CORRECTIONS = 3
_DROWNING_TICKS = 10
"""For each point of health."""
_UNAIDED_REACH, _WIDEST_LOOK = 3, 70
_FLYING_HEIGHT = 192
_WORLD_EDGE = 30_000_000


@attrs.frozen
class Gaze:
    target: Vec3
    eye: Vec3
    yaw: float
    pitch: float


def goal_near(target: Vec3) -> Goal:
    """The cell of `target` or one beside it, at most a block higher or lower."""
    return Goal.near(target.standing_point, 1.0)


def goal_in_sight(cell: BlockPos) -> Goal:
    """For a cell that is not loaded: near its column, at any height."""
    return Goal.near(cell.centre, 8.0, 512.0, 512.0)


async def go_to(body: Body, goal: Destination, boatyard: Boatyard | None = None) -> None:
    """`walk_to`, where a goal with no height, or with one in mid-air, means the ground."""
    point = goal.at(body.world.pose.position.y)
    check_in_world(body.world, goal)
    await gateways.head_for(body, point.cell)
    await ride_most_of(body, point, boatyard)
    if not body.world.terrain.is_loaded(point.cell):
        await come_in_sight_of(body, point.cell)
        body.progress.replans += 1
    await walk_to(body, on_ground(body.world, goal))


async def walk_to(body: Body, target: Vec3) -> None:
    """End within `ARRIVAL_DISTANCE` of `target`, and in its own cell where that is free."""
    check_in_world(body.world, target)
    await _check_supported(body, target)
    point = target.standing_point
    middle = target.cell.centre._replace(y=point.y)
    last_step = [Goal.near(middle, 0.0, 0.99, 0.99)]
    gently = body.on_foot(max_cost=_LAST_STEP_TICKS)
    for _ in range(_MOST_CORRECTIONS):
        await body.travel([goal_near(target)])
        route = await body.planner.plan(last_step, gently.rules)
        if route.goal is not None and len(route.steps) > 1:
            await gently.travel(last_step)
        if await stays_put(body) and body.world.pose.position.distance(point) <= _slack(body):
            return
    raise _put_back(body)


async def _check_supported(body: Body, target: Vec3) -> None:
    """A goal farther from any block than we can build is refused, not crept towards."""
    blocks = body.planner.scaffolds(body.rules)
    radius = blocks + _UNAIDED_REACH
    if radius > _WIDEST_LOOK or not body.world.terrain.block(target.cell).air:
        return
    terrain = body.world.terrain.frozen()
    around = await off_loop(lambda: census(terrain, target.cell, radius, radius))
    if not around.counts and not around.unloaded:
        raise BodyError(
            f"no route to {target.cell}: it is in mid-air, over {radius} blocks from anything, and "
            f"we have {blocks} to build with",
            reason=Reason.UNREACHABLE,
            hint="check that one can stand there",
        )


def _slack(body: Body) -> float:
    """A swimmer bobs up to a block above the cell that the route ends in."""
    return ARRIVAL_DISTANCE + (not body.world.pose.on_ground)


async def come_in_sight_of(body: Body, cell: BlockPos) -> None:
    """Until its chunk is loaded."""
    terrain = body.world.terrain
    await gateways.head_for(body, cell)
    if not terrain.is_loaded(cell):
        await ride_most_of(body, cell.centre)
    while body.world.dimension_type == "the_nether" and not terrain.is_loaded(cell):
        if await caverns.stride(body, cell):
            break
    if not terrain.is_loaded(cell):
        await body.travel_until(lambda: terrain.is_loaded(cell), [goal_in_sight(cell)])


async def fly_to(body: Body, goal: Destination) -> None:
    world = body.world
    check_in_world(world, goal)
    target = goal.at(world.pose.position.y)
    if goal.y is None:
        if not world.terrain.is_loaded(target.cell):
            above_the_hills = min(_FLYING_HEIGHT, world.terrain.min_y + world.terrain.height)
            await fly_to(body, goal._replace(y=max(target.y, above_the_hills)))
        target = on_ground(world, goal)
    for _ in range(_MOST_CORRECTIONS):
        await body.legs.ask(Fly(target.standing_point, body.lease))
        if await stays_put(body):
            return
    raise _put_back(body)


async def jump(body: Body) -> None:
    await body.legs.ask(Jump(body.lease))


async def surface(body: Body) -> None:
    """Get the head out of the water, swimming sideways if there is a roof."""
    pose = body.world.pose
    if pose.submerged:
        await check_way_to_air(body, body.rules)
        await body.travel([Goal.air()], desperate=True, dig_cost=1.0)
        await body.motor.until(lambda: not pose.submerged, 2.0)


async def check_way_to_air(parts: BodyParts, rules: TravelRules) -> None:
    """Raises `BodyError` unless air can be reached alive."""
    vitals = parts.world.vitals
    route = await parts.planner.plan(
        [Goal.air()], attrs.evolve(rules, desperate=True, dig_cost=1.0)
    )
    immune = vitals.may_fly or "water_breathing" in vitals.effects
    lifetime = math.inf if immune else max(vitals.air, 0) + vitals.health * _DROWNING_TICKS
    if route.goal is None or route.ticks > lifetime:
        raise BodyError(
            f"no way out of the water at {parts.world.pose.position.cell}: no air can be reached"
            + ("" if route.goal is None else " in time"),
            reason=Reason.NO_WAY_OUT,
            hint="break the roof, or ask for help in chat",
        )


async def stays_put(body: Body) -> bool:
    """Give the server time to object to where we say we are; silence is how it agrees.

    Raises `Unconfirmed` if it is too slow, or, where it never answers, says nothing at all.
    """
    corrections = body.motor.corrections
    await body.motor.tick()
    heard = body.world.heard
    answered = await body.world.round_trip()
    if not answered and (body.world.answers_round_trips or body.world.heard == heard):
        raise Unconfirmed(
            "the server has gone silent, so it may not have seen us arrive",
            hint="check the bot's status",
        )
    return body.motor.corrections == corrections


async def look(body: Body, target: Vec3 | str) -> Gaze:
    point = find_shown(body.world, target).eye if isinstance(target, str) else target
    await body.look_at(point)
    pose = body.world.pose
    return Gaze(point, pose.eye, pose.yaw, pose.pitch)


async def approach(body: Body, who: str) -> Gaze:
    """Walk up to a player or mob, wherever it goes meanwhile, and face it."""
    entity = find_shown(body.world, who)
    await keep_up(body, entity, _CONVERSATION)
    return await look(body, entity.eye)


async def keep_up(body: Body, entity: Entity, distance: float, *, rides: bool = False) -> None:
    """Get within about `distance` of `entity`, planning again whenever it has moved on.

    If it `rides`, it may end on a boat or a horse beside it.
    """
    pose = body.world.pose

    def has_moved_on(seen_at: Vec3) -> bool:
        return entity.position.distance(seen_at) > 2 + seen_at.distance(pose.position) / 4

    while math.dist(pose.position[::2], entity.position[::2]) > distance + 0.5 or (
        abs(pose.position.y - entity.position.y) > 3
    ):
        if rides and await ride_towards(body, entity.position, stay_on=True):
            return
        goal = Goal.near(entity.position, distance, 2.5, 2.5)
        await body.travel_until(partial(has_moved_on, entity.position), [goal])
        check_present(body, entity)
        await body.motor.tick()


@asynccontextmanager
async def or_reaching_across(
    body: Body,
    entity: Entity,
    enough: Callable[[], object] = lambda: False,
    dearest: float = _DEAREST_DETOUR,
) -> AsyncIterator[None]:
    """If the block finds no way up to `entity`, go to where our reach spans what is between."""
    try:
        yield
    except BodyError as error:
        if error.reason != Reason.UNREACHABLE:
            raise
        world = body.world
        goals = [Goal.to_touch(entity, world.vitals.entity_reach)]
        walker = body.on_foot(max_cost=dearest)
        has_way = (await body.planner.plan(goals, walker.rules)).goal is not None
        if has_way and not await walker.travel_until(enough, goals):
            return
        if not can_touch(world, entity):
            raise


def check_present(body: Body, entity: Entity) -> None:
    entities = body.world.entities
    if entities.get(entity.id) is not entity:
        raise BodyError(
            f"{entities.name_of(entity)} has gone out of sight",
            reason=Reason.NO_TARGET,
            hint="check who is online",
        )


def check_in_world(world: World, goal: Vec3 | Destination) -> None:
    target = Destination(*goal).at(world.terrain.min_y)
    check_within_edge(target)
    check_height(world, target.cell)
    world.border.check(target.cell)


def check_within_edge(target: Vec3) -> None:
    if max(abs(target.x), abs(target.z)) > _WORLD_EDGE:
        raise BodyError(
            f"{target.cell} is beyond the edge of the world, at {_WORLD_EDGE:,}",
            reason=Reason.OUT_OF_WORLD,
            hint="choose a nearer goal",
        )


def _put_back(body: Body) -> BodyError:
    return BodyError(
        f"we keep being moved away, and are now at {body.world.pose.position.cell}",
        reason=Reason.STUCK,
        hint="read the recent events: the server may be holding us, or a current pushing",
    )

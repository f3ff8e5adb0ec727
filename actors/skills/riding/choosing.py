"""Which rides are open to us, and whether the best of them beats walking."""

import math
from collections import Counter
from collections.abc import AsyncIterator
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import Vec3
from actors.game.vehicles import HORSES, MINECART, is_boat
from actors.gate import may_ride
from actors.movement import Ending, Goal
from actors.movement.physics.vehicles import horse_speed
from actors.runtime import off_loop
from actors.skills.riding import boarding, charts, railways
from actors.skills.riding.charts import ON_FOOT, Course
from actors.skills.riding.railways import Line
from actors.skills.riding.steering import across
from actors.skills.travel.ground import surface_height
from actors.world import Entity, World
from actors.world.limits import Area
from actors.world.vehicles import is_steered

NEARBY = 32.0
_BOAT_PACE = 2.5
_MOUNTING, _CARRYING, _MAKING = 30.0, 90.0, 300.0
"""Ticks: to get on and off, to put it down and pick it up, and what five planks are worth."""
_UNSEEN_GAIN, _MOST_UNSEEN = 0.75, 200.0
"""Ticks a block, and in all, that a ride is hoped to save beyond what is loaded."""
_LEAST_GAIN, _OFF_THE_CHART = 8.0, 2.6
_SOUNDINGS, _ABEAM = range(0, 80, 4), (0, -8, 8)


@attrs.frozen
class Ride:
    way: Course | Line
    vehicle: Entity | None = None
    item: str | None = None
    """To put down. With a `vehicle`, that is picked up first; with neither, a boat is made."""


def usable(world: World) -> list[Entity]:
    """The empty vehicles near us that are ours or shared, the nearest first."""
    if not (world.vehicles.kept or world.claims.shares):
        return []
    here = world.pose.position
    near = [
        each
        for each in world.entities
        if (is_steered(each) or each.type.name == MINECART)
        and each.position.distance(here) <= NEARBY
        and boarding.is_empty(world, each)
        and not (each.dead or each.data.get("leashed"))
        and may_ride(world, each)
    ]
    return sorted(near, key=lambda each: each.position.distance(here))


def carried_boat(world: World) -> str | None:
    return next((name for name in _carried(world) if is_boat(name) and "chest" not in name), None)


def _carried(world: World) -> Counter[str]:
    return world.slots.materials()


def has_means(world: World) -> bool:
    return bool(carried_boat(world) or _carried(world)[MINECART] or usable(world))


def may_pick_up(world: World, vehicle: Entity) -> bool:
    """A chest would spill, and what is lent stays a vehicle."""
    kept, name = world.vehicles.kept.get(vehicle.uuid), vehicle.type.name
    return bool(kept and not kept.lent_at) and name not in HORSES and "chest" not in name


async def best_ride(body: Body, goal: Vec3, *, may_make: bool) -> Ride | None:
    """None if walking is as quick."""
    world, here = body.world, body.world.pose.position
    best, least = None, math.inf
    walked = False
    async for ride in _rides(body, goal, may_make):
        end = ride.way.points[-1]
        if across(end, goal) > across(here, goal) - _LEAST_GAIN:
            continue
        if not walked:
            least, walked = await _walking_ticks(body, goal), True
        ticks = _MOUNTING + ride.way.ticks + ON_FOOT * across(end, goal)
        ticks += _CARRYING * (not ride.vehicle or may_pick_up(world, ride.vehicle))
        ticks += _MAKING * (not ride.vehicle and not ride.item)
        ticks += _CARRYING * bool(ride.vehicle and ride.item)
        ticks -= min(_UNSEEN_GAIN * across(end, goal), _MOST_UNSEEN) * ride.way.is_open_ended
        if ticks < least:
            start = boarding.slipway(ride.way.points[0])
            start = boarding.beside(world, ride.vehicle) if ride.vehicle else start
            rules = attrs.evolve(body.rules, max_cost=least - ticks)
            route = await body.planner.plan([start], rules)
            if route.goal and ticks + route.ticks < least:
                best, least = ride, ticks + route.ticks
    return best


async def _walking_ticks(body: Body, goal: Vec3) -> float:
    route = await body.planner.plan([Goal.near(goal, 3.0, 512.0, 512.0)], body.rules)
    if route.ending is Ending.NO_PATH:
        return math.inf
    return route.ticks + ON_FOOT * across(route.steps[-1].point, goal)


async def _rides(body: Body, goal: Vec3, may_make: bool) -> AsyncIterator[Ride]:
    world, here = body.world, body.world.pose.position
    boat, aground = carried_boat(world), None
    for vehicle in usable(world)[:3]:
        if way := await way_of(body, vehicle, goal):
            yield Ride(way, vehicle)
        elif is_boat(vehicle.type.name) and may_pick_up(world, vehicle) and not boat:
            boat, aground = vehicle.type.name, vehicle
    if (boat or may_make) and (level := _water_level(world, goal)) is not None:
        chart = await _chart(body, here._replace(y=level), None)
        starts = chart.around(here, _OFF_THE_CHART, landings=True)
        if course := await off_loop(partial(charts.find_course, chart, starts, goal, _BOAT_PACE)):
            yield Ride(course, aground, boat)
    if _carried(world)[MINECART]:
        for start in railways.starts_near(world):
            if line := _best_line(world, start.centre, goal, None):
                yield Ride(line, item=MINECART)


async def way_of(body: Body, vehicle: Entity, goal: Vec3) -> Course | Line | None:
    """From where it is."""
    if vehicle.type.name == MINECART:
        return _best_line(body.world, vehicle.position, goal, vehicle)
    pace = _BOAT_PACE if is_boat(vehicle.type.name) else 1 / max(horse_speed(vehicle), 1e-3)
    chart = await _chart(body, vehicle.position, vehicle)
    starts = chart.around(vehicle.position, _OFF_THE_CHART)
    return await off_loop(partial(charts.find_course, chart, starts, goal, pace))


async def _chart(body: Body, middle: Vec3, vehicle: Entity | None) -> charts.Chart:
    world = body.world
    draw = charts.of_land if vehicle and vehicle.living else charts.of_water
    cell = middle.offset(0.0, -0.15, 0.0).cell  # A boat that is just put down is on the surface.
    chart = await off_loop(partial(draw, world.game, world.terrain.frozen(), cell))
    boats = (each.position.cell for each in world.entities.boats if each is not vehicle)
    walls = (*world.border.beyond, *world.refusals.walls(), *body.rules.avoid)
    chart.close([*walls, *(Area(cell, cell) for cell in boats)])
    return chart


def _best_line(world: World, start: Vec3, goal: Vec3, cart: Entity | None) -> Line | None:
    """One whose end is out of sight is taken only if the goal is too, and in our own cart."""
    others = (e for e in world.entities if e.type.name.endswith(MINECART) and e is not cart)
    taken = {each.position.cell for each in others}
    is_lent = cart is not None and not may_pick_up(world, cart)
    lines = [
        line
        for line in railways.lines_from(world.terrain, start.cell)
        if len(line.points) > 1
        and not (line.is_open_ended and (is_lent or world.terrain.is_loaded(goal.cell)))
        and taken.isdisjoint(point.cell for point in line.points)
    ]
    return min(lines, key=lambda it: it.ticks + ON_FOOT * across(it.points[-1], goal), default=None)


def _water_level(world: World, goal: Vec3) -> int | None:
    """The height of most of the water that lies towards `goal`."""
    here, levels = world.pose.position, Counter[int]()
    gap = max(across(here, goal), 1.0)
    dx, dz = (goal.x - here.x) / gap, (goal.z - here.z) / gap
    for ahead, aside in ((a, b) for a in _SOUNDINGS if a <= gap for b in _ABEAM):
        x, _, z = here.offset(dx * ahead - dz * aside, 0.0, dz * ahead + dx * aside).cell
        top = surface_height(world, x, z)
        if top is not None and world.game.blocks.is_water[world.terrain.state(x, top - 1, z)]:
            levels[top] += 1
    return levels.most_common(1)[0][0] if levels else None

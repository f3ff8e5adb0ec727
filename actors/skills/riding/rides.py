"""Riding for as much of a journey as pays. Whatever goes wrong with a ride, we walk on."""

import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import attrs
import trio

from actors.body.body import Body
from actors.game import Vec3
from actors.game.vehicles import MINECART
from actors.gate import may_ride
from actors.movement import Goal
from actors.runtime import BodyError, Recovery
from actors.skills.riding import boarding, choosing, flights
from actors.skills.riding.charts import RADIUS, Course
from actors.skills.riding.choosing import Ride
from actors.skills.riding.railways import Line
from actors.skills.riding.steering import across, roll, steer
from actors.world import Entity, World
from actors.world.vehicles import is_steered

_SHORTEST, _LOOK_EVERY = 20.0, 20.0
_ALONGSIDE = 5.0
_PLANS_AHEAD, _CHUNK_SECONDS = 10, 3.0
_WARY_SECONDS, _ROLLING_TICKS = 60.0, 10
_STILL_ON = "and are still on it at"


@attrs.frozen
class Boatyard:
    """A way to make a boat from what is at hand."""

    can_make: Callable[[Body], Awaitable[bool]]
    make: Callable[[Body], Awaitable[None]]


async def ride_most_of(body: Body, goal: Vec3, boatyard: Boatyard | None = None) -> None:
    """Walk and ride towards `goal` while a ride may yet pay. The caller walks the rest."""
    world, column = body.world, Goal.near(goal, _SHORTEST, 512.0, 512.0)
    nearest = math.inf

    def gap() -> float:
        return across(world.pose.position, goal)

    def is_time_to_look() -> bool:
        return gap() < nearest - _LOOK_EVERY

    while True:
        await fly_towards(body, goal)
        await ride_towards(body, goal, boatyard)
        charted = RADIUS if world.terrain.is_loaded(goal.cell) else _SHORTEST + _LOOK_EVERY
        if gap() <= charted or not _may_choose(body):
            return
        has_means = choosing.has_means(world) or flights.pays(world, goal)
        if not (has_means or (boatyard and await boatyard.can_make(body))):
            return
        nearest = min(nearest, gap())
        if await body.travel_until(is_time_to_look, [column]):
            return


def _may_choose(body: Body) -> bool:
    """A call is too short to see a ride through."""
    is_wary = trio.current_time() < body.world.vehicles.failed_at + _WARY_SECONDS
    return body.is_job and body.rules.ride and not (is_wary or body.world.pose.flying)


async def fly_towards(body: Body, goal: Vec3) -> bool:
    """Whether we flew, and landed as near to `goal` as there is ground."""
    if _may_choose(body) and flights.pays(body.world, goal):
        with _or_walking(body):
            return await flights.fly(body, goal)
    return False


async def ride_towards(
    body: Body, goal: Vec3, boatyard: Boatyard | None = None, *, stay_on: bool = False
) -> bool:
    """Go on with the ride that we are on, or take one if it pays.

    True if we were to `stay_on`, and sit alongside `goal`. Otherwise we are on foot, or on
    something that is not ours to ride.
    """
    world = body.world
    with _or_walking(body):
        if (vehicle := world.vehicle) is None:
            if not _may_choose(body):
                return False
            await _fetch_forgotten(body, goal)
            if not (ride := await _choose(body, goal, boatyard)):
                return False
            vehicle = await _put_down(body, ride, boatyard)
        elif not (body.rules.ride and _is_ours_to_drive(world, vehicle)):
            return False
        return await _ride(body, vehicle, goal, stay_on)
    return False


@contextmanager
def _or_walking(body: Body) -> Iterator[None]:
    try:
        yield
    except BodyError as error:
        if error.recovery is Recovery.INTERRUPTED:
            raise
        body.world.vehicles.failed_at = trio.current_time()
        body.progress.notes.append(error.why)


def _is_ours_to_drive(world: World, vehicle: Entity) -> bool:
    is_first = world.entities.passengers_of(vehicle)[0] == world.entity_id
    goes = is_steered(vehicle) or vehicle.type.name == MINECART
    return is_first and goes and may_ride(world, vehicle)


async def _choose(body: Body, goal: Vec3, boatyard: Boatyard | None) -> Ride | None:
    if across(body.world.pose.position, goal) < _SHORTEST:
        return None
    may_make = boatyard is not None and await boatyard.can_make(body)
    return await choosing.best_ride(body, goal, may_make=may_make)


async def _put_down(body: Body, ride: Ride, boatyard: Boatyard | None) -> Entity:
    if ride.vehicle and not ride.item:
        return ride.vehicle
    if isinstance(ride.way, Line):
        return await boarding.put_on_rail(body, ride.way.points[0])
    if ride.vehicle:
        await boarding.take_along(body, ride.vehicle)
    elif boatyard and not ride.item:
        await boatyard.make(body)
    boat = choosing.carried_boat(body.world) or "oak_boat"
    return await boarding.launch(body, boat, ride.way.chart, ride.way.points[0])


async def _ride(body: Body, vehicle: Entity, goal: Vec3, stay_on: bool) -> bool:
    """However it ends, a note says what we rode and where that is."""
    world, start = body.world, vehicle.position
    world.vehicles.note(vehicle, lent=True)
    is_carried = choosing.may_pick_up(world, vehicle)
    world.vehicles.note(vehicle, to_fetch=is_carried)
    stays = False
    try:
        with _or_walking(body), body.motor.driving(body.lease):
            if world.vehicle is not vehicle:
                await boarding.mount(body, vehicle)
            await _drive(body, vehicle, goal)
            stays = stay_on and across(vehicle.position, goal) <= _ALONGSIDE
        if not stays:
            await boarding.get_off(body)
            if is_carried and boarding.is_empty(world, vehicle):
                await boarding.take_along(body, vehicle)
    finally:
        _account_for(body, vehicle, across(start, vehicle.position))
    return stays


def _account_for(body: Body, vehicle: Entity, blocks: float) -> None:
    world, cell = body.world, vehicle.position.cell
    if (kept := world.vehicles.kept.get(vehicle.uuid)) is None:
        whereabouts = "and took it along"
    else:
        world.vehicles.note(vehicle, to_fetch=kept.to_fetch)
        is_on = world.vehicle is vehicle and not world.vitals.dead
        is_moving = world.entities.ticks - vehicle.moved_on < _ROLLING_TICKS
        if is_on:
            whereabouts = f"{_STILL_ON} {cell}"
        elif world.entities.get(vehicle.id) is not vehicle:
            whereabouts = f"and may have lost it: we last saw it at {cell}"
        elif is_moving and vehicle.type.name == MINECART:
            whereabouts = f"and may have lost it: it rolls on from {cell}"
        else:
            whereabouts = f"and left it at {cell}"
    notes = body.progress.notes
    if notes and _STILL_ON in notes[-1]:  # Following is many short rides.
        notes.pop()
    notes.append(f"we rode the {vehicle.type.name} {blocks:.0f} blocks, {whereabouts}")


async def _drive(body: Body, vehicle: Entity, goal: Vec3) -> None:
    if vehicle.type.name == MINECART:
        await roll(body, vehicle, None, goal)  # It may be under way already.
    way = await choosing.way_of(body, vehicle, goal)
    if isinstance(way, Line) and across(way.points[-1], goal) < across(vehicle.position, goal):
        await roll(body, vehicle, way, goal)
    while isinstance(way, Course):
        if not way.is_open_ended:
            return await steer(body, vehicle, way)
        await steer(body, vehicle, way, _PLANS_AHEAD)
        if not (onward := await _onward(body, vehicle, way, goal)):
            await steer(body, vehicle, way)
            onward = await _onward(body, vehicle, way, goal)
        if not onward:
            await trio.sleep(_CHUNK_SECONDS)
            onward = await _onward(body, vehicle, way, goal)
        way = onward
    return None


async def _onward(body: Body, vehicle: Entity, course: Course, goal: Vec3) -> Course | None:
    """A course that gets farther than this one, or comes to an end."""
    way = await choosing.way_of(body, vehicle, goal)
    if not isinstance(way, Course):
        return None
    is_nearer = across(way.points[-1], goal) < across(course.points[-1], goal) - 1
    return way if is_nearer or not way.is_open_ended else None


async def _fetch_forgotten(body: Body, goal: Vec3) -> None:
    """Pick up what an interrupted ride left near here, unless it can take us on."""
    world = body.world
    for uuid, kept in list(world.vehicles.kept.items()):
        near = kept.cell.centre.distance(world.pose.position) <= choosing.NEARBY
        if not (kept.to_fetch and near and kept.dimension == world.dimension):
            continue
        vehicle = next((each for each in world.entities if each.uuid == uuid), None)
        if vehicle is None:
            await boarding.pick_up_wreck(body, kept.cell.centre, kept.kind)
            world.vehicles.give_up_fetching(uuid)
        elif boarding.is_empty(world, vehicle):
            ride = await _choose(body, goal, None)
            if not (ride and ride.vehicle is vehicle):
                world.vehicles.give_up_fetching(uuid)
                await boarding.take_along(body, vehicle)

"""Putting a vehicle down, getting on and off, and picking it up again."""

from collections.abc import Callable

import trio

from actors.body.body import Body
from actors.game import Vec3
from actors.game.vehicles import MINECART, is_boat
from actors.gate.items import looked_at
from actors.hands.wielding import can_touch, nearest_point
from actors.inventory import slot_of
from actors.movement import Goal
from actors.runtime import ANSWER_SECONDS, BodyError, Catching, Full, Reason
from actors.skills.items import pickup
from actors.skills.riding.charts import Chart
from actors.world import Entity, World
from actors.world.slots import CARRIED, HOTBAR

_APPROACHES, _MOST_BLOWS = 3, 20
_DEAREST_FETCH, _DROPS_WITHIN = 400.0, 4.0
_CLEAR_OF_US, _LAUNCH_WITHIN = 1.2, 3.2
_SURFACE = -1 / 9
_EMPTIED_SECONDS = 0.5


def slipway(point: Vec3) -> Goal:
    """From where a boat can be put on the water there."""
    return Goal.near(point, 2.3, 1.6, 1.1)


def beside(world: World, vehicle: Entity) -> Goal:
    return Goal.to_touch(vehicle, world.vitals.entity_reach - 0.5)


async def launch(body: Body, item: str, chart: Chart, point: Vec3) -> Entity:
    """Put a boat on the water at about `point`. Raises `BodyError`."""
    world = body.world
    for goal in (slipway(point), Goal.near(point, 0.8, 1.6, 0.5)):
        await body.travel([goal])
        await body.hold(slot_of(world, world.game.items.named(item)))
        await body.motor.until(lambda: max(map(abs, world.pose.velocity[::2])) < 0.01, 1.0)
        if spot := _launching_spot(world, chart, point):
            break
    else:
        raise BodyError(f"there is no room for a boat at {point.cell}", reason=Reason.OBSTRUCTED)
    placed = _next_of_ours(world)
    await body.look_at(spot)
    async with body.hands.wielder.using(body.lease, body.intent):
        await body.motor.tick()
    return await _appeared(world, placed, item)


def _launching_spot(world: World, chart: Chart, point: Vec3) -> Vec3 | None:
    here = world.pose.position
    spots = (chart.point(column) for column in chart.around(here, _LAUNCH_WITHIN))
    for spot in sorted(spots, key=point.distance):
        aim = spot.offset(0.0, _SURFACE, 0.0)
        if max(abs(spot.x - here.x), abs(spot.z - here.z)) > _CLEAR_OF_US:
            hit = looked_at(world, fluids=True, towards=aim)
            if hit and hit.position == aim.cell:
                return aim
    return None


async def put_on_rail(body: Body, point: Vec3) -> Entity:
    """A railway is used like a road, whoever laid it. Raises `BodyError`."""
    world = body.world
    await body.travel([Goal.to_place(point.cell, 2.5)])
    await body.hold(slot_of(world, world.game.items.named(MINECART)))
    placed = _next_of_ours(world)
    with Catching(Reason.UNCONFIRMED):  # In creative, the cart is all that shows.
        await body.naming(point.cell).use(point.cell)
    return await _appeared(world, placed, MINECART)


def _next_of_ours(world: World) -> Callable[[], Entity | None]:
    old = set(world.vehicles.kept)

    def new() -> Entity | None:
        uuids = world.vehicles.kept.keys() - old
        return next((each for each in world.entities if each.uuid in uuids), None)

    world.vehicles.is_for_route = True
    return new


async def _appeared(world: World, placed: Callable[[], Entity | None], item: str) -> Entity:
    await world.until(placed, ANSWER_SECONDS)
    world.vehicles.is_for_route = False
    if (vehicle := placed()) is None:
        raise BodyError(f"the server did not put our {item} down", reason=Reason.SERVER_REFUSED)
    # The hand is shown empty a little later, and a swap before that would seem refused.
    await world.until(lambda: world.slots.held is None, _EMPTIED_SECONDS)
    return vehicle


async def free_hand(body: Body) -> None:
    """Or else hold what neither wears out nor is eaten."""
    slots = body.world.slots
    spare = (
        slot for slot, stack in slots.stacks(HOTBAR) if not (stack.is_gear or stack.traits.is_food)
    )
    empty = (slot for slot in (slots.held_slot, *HOTBAR, *CARRIED) if slots[slot] is None)
    await body.hold(next(empty, next(spare, slots.held_slot)))


async def _come_up_to(body: Body, vehicle: Entity) -> None:
    if not can_touch(body.world, vehicle):
        await body.travel([beside(body.world, vehicle)], max_cost=_DEAREST_FETCH * 2)
    await free_hand(body)
    await body.look_at(nearest_point(body.world, vehicle))


async def mount(body: Body, vehicle: Entity) -> None:
    """Raises `BodyError`."""
    world = body.world
    for _ in range(_APPROACHES):
        await _come_up_to(body, vehicle)
        touched = await body.hands.wielder.touch(vehicle, body.lease, body.intent)
        if touched and await world.until(lambda: world.vehicle is vehicle, ANSWER_SECONDS / 2):
            return
    why = f"we could not get on the {vehicle.type.name} at {vehicle.position.cell}"
    raise BodyError(why, reason=Reason.SERVER_REFUSED)


async def get_off(body: Body) -> None:
    await body.motor.dismount(body.lease)
    await body.world.round_trip()
    await body.motor.until(lambda: body.world.pose.supported, 1.0)


async def take_along(body: Body, vehicle: Entity) -> None:
    """Break our boat or cart, and pick it up. Raises `BodyError`."""
    world, wielder, name = body.world, body.hands.wielder, vehicle.type.name
    if all(world.slots[slot] for slot in CARRIED):
        raise Full(f"the inventory has no room for the {name}")
    had = _vehicles_carried(world)
    for _ in range(_MOST_BLOWS):
        await _come_up_to(body, vehicle)
        await trio.sleep(wielder.seconds_to_charge)
        world.drops.expect_use(vehicle.position)
        world.vehicles.note(vehicle, to_fetch=True)
        await wielder.strike(vehicle, body.lease, body.intent, lambda: is_empty(world, vehicle))
        await body.motor.tick()
        if world.entities.get(vehicle.id) is not vehicle:
            break
    else:
        raise BodyError(f"the server does not let us break the {name}", reason=Reason.STUCK)
    await world.round_trip()
    await pick_up_wreck(body, vehicle.position, name)
    is_back = world.vitals.creative or await world.until(
        lambda: _vehicles_carried(world) > had, ANSWER_SECONDS
    )
    if not is_back:
        why = f"we did not get our {name} back at {vehicle.position.cell}"
        raise BodyError(why, reason=Reason.GONE)
    world.vehicles.forget(vehicle.uuid)


def _vehicles_carried(world: World) -> int:
    stacks = (stack for _, stack in world.slots.stacks())
    return sum(each.count for each in stacks if is_boat(each.name) or each.name == MINECART)


async def pick_up_wreck(body: Body, point: Vec3, kind: str) -> None:
    """Before 1.21.2 a boat's kind does not say its wood."""
    world, endings = body.world, (kind, "_raft") if kind == "boat" else kind
    names = [name for name in world.game.items.by_name if name.endswith(endings)]
    pickup.adopt_near(world, point, _DROPS_WITHIN, names)
    for drop in pickup.free_drops_near(world, point, _DROPS_WITHIN):
        if drop.stack and drop.stack.name in names:
            await pickup.pick_up(body, drop, _DEAREST_FETCH)


def is_empty(world: World, vehicle: Entity) -> bool:
    return not world.entities.passengers_of(vehicle)

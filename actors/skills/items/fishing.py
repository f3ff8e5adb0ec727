"""Casting a rod, and reeling in at the bite."""

import functools
import itertools
import math
from collections.abc import Iterator

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, BodyError, Reason, Unconfirmed
from actors.skills.items import use
from actors.skills.items.pickup import drops_near, pick_up_or_note
from actors.world import Entity, Terrain
from actors.world.sight import cast
from actors.world.slots import HOTBAR

_YAWS, _PITCHES = range(0, 360, 15), (0, 10, 20, 30, 45, 60)
_GRAVITY, _DRAG, _LONGEST_FLIGHT = 0.03, 0.92, 30
_DRIFT = 1.7
"""In the water it glides as far as in this many ticks of flight."""
_LANDING_SECONDS, _LONGEST_WAIT, _RETURN_SECONDS = 2.5, 90.0, 1.5


@attrs.frozen
class Throw:
    towards: Vec3
    """The point to look at."""
    lands: BlockPos


def is_open_water(terrain: Terrain, cell: BlockPos) -> bool:
    """Treasure bites only in 5 by 5 blocks of still water, 2 deep and with 2 of air above."""
    blocks, states = terrain.blocks, terrain.region(cell.offset(-2, -1, -2), cell.offset(2, 2, 2))
    still = [blocks.state("water"), *blocks.named("seagrass").states]
    return bool(blocks.is_air[states[2:]].all()) and set(states[:2].flat) <= set(still)


def throws(terrain: Terrain, eye: Vec3, *, open_water: bool) -> list[Throw]:
    """Those that come down in water, the most room for error first."""
    found = list(_throws(terrain, eye))
    is_open = functools.cache(lambda cell: is_open_water(terrain, cell))

    def room(throw: Throw) -> int:
        around = [throw.lands.offset(x, 0, z) for x in (-1, 0, 1) for z in (-1, 0, 1)]
        return sum(is_open(c) if open_water else terrain.block(c).name == "water" for c in around)

    usable = [throw for throw in found if not open_water or is_open(throw.lands)]
    return sorted(usable, key=lambda throw: (-room(throw), throw.lands.centre.distance(eye)))


def _throws(terrain: Terrain, eye: Vec3) -> Iterator[Throw]:
    for yaw, pitch in itertools.product(map(math.radians, _YAWS), map(math.radians, _PITCHES)):
        aim = Vec3(-math.sin(yaw), -math.tan(pitch), math.cos(yaw))
        point = eye.offset(0.3 * aim.x, 0.0, 0.3 * aim.z)
        velocity = Vec3(*(along * (0.6 * math.cos(pitch) + 0.5) for along in aim))
        for _ in range(_LONGEST_FLIGHT):
            velocity = velocity.offset(0.0, -_GRAVITY, 0.0)
            if cast(terrain, point, point := point.offset(*velocity), solid_only=True):
                break
            velocity = Vec3(*(along * _DRAG for along in velocity))
            if terrain.block(point.cell).name == "water" and point.y % 1 < 8 / 9:
                rests = point.offset(_DRIFT * velocity.x, 0.0, _DRIFT * velocity.z).cell
                lands = rests if terrain.block(rests).name == "water" else point.cell
                yield Throw(eye.offset(*(4 * along for along in aim)), lands)
                break


async def fish_once(body: Body, throw: Throw, *, open_water: bool) -> None:
    """Cast, wait for a bite and take the catch.

    Raises `BodyError` if the throw is barred or goes wrong. The line is then let go, not reeled in,
    so that whatever has run into the hook is not pulled.
    """
    world = body.world
    await _let_go(body)
    await use.take_in_hand(body, world.game.items.named("fishing_rod"))
    await body.motor.until(lambda: not any(world.pose.velocity[::2]), 1.0)
    await body.look_at(throw.towards)
    bobber = await _cast(body)
    try:
        await _wait_for_bite(body, bobber, open_water)
        earlier = set(drops_near(world, bobber.position, 16.0))
        world.drops.expect_use(bobber.position)
        await _click(body)
    except BodyError:
        await _let_go(body)
        raise
    had = world.slots.all_carried()
    if await world.until(lambda: world.slots.all_carried() - had, _RETURN_SECONDS):
        return
    for drop in drops_near(world, bobber.position, 16.0):
        if drop not in earlier:
            await pick_up_or_note(body, drop)


async def _click(body: Body) -> None:
    async with body.hands.wielder.using(body.lease, body.intent):
        await body.motor.tick()


async def _cast(body: Body) -> Entity:
    world, ids = body.world, list[int]()

    def watch(message: m.Message) -> None:
        match message:
            case m.SpawnEntity(data=world.entity_id) if message.type.name == "fishing_bobber":
                ids.append(message.id)

    with world.listening(watch):
        await _click(body)
        await world.until(lambda: ids, ANSWER_SECONDS)
    if not ids or (bobber := world.entities.get(ids[0])) is None:
        raise Unconfirmed("we cast the rod, and the server showed no bobber")
    return bobber


async def _wait_for_bite(body: Body, bobber: Entity, open_water: bool) -> None:
    world, terrain = body.world, body.world.terrain

    def is_lost() -> bool:
        return bool(bobber.data.get("hooked_entity")) or world.entities.get(bobber.id) is not bobber

    def is_over() -> bool:
        return bool(bobber.data.get("biting")) or is_lost()

    if not await world.until(is_over, _LANDING_SECONDS):
        cell = bobber.position.offset(0.0, -0.3, 0.0).cell
        if not terrain.blocks.is_water[terrain.state(*cell)]:
            raise _spoilt(f"the bobber missed the water, at {cell}")
        if open_water and not is_open_water(terrain, cell):
            raise _spoilt(f"the bobber missed the open water, at {cell}")
    if not await world.until(is_over, _LONGEST_WAIT):
        raise Unconfirmed(f"nothing bit in {_LONGEST_WAIT:.0f} s")
    if is_lost():
        raise _spoilt("the bobber was lost, or something ran into it")


def _spoilt(why: str) -> BodyError:
    return BodyError(why, reason=Reason.OBSTRUCTED, hint="fish somewhere else")


async def _let_go(body: Body) -> None:
    """A line that is out goes when its rod is put away. One may be left from before a call."""
    world, slots = body.world, body.world.slots
    holds_rod = slots.held is not None and slots.held.name == "fishing_rod"
    if holds_rod and any(each.type.name == "fishing_bobber" for each in world.entities):
        others = (n for n in HOTBAR if not ((stack := slots[n]) and stack.name == "fishing_rod"))
        await body.hold(next(others, slots.held_slot))
        await body.motor.tick()
        await world.round_trip()
        await body.motor.tick()

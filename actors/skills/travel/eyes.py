"""Finding a stronghold: throw eyes of ender, cross their lines, and dig down where they meet."""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.movement import Goal
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason
from actors.skills.items import creative, pickup, throwing, use
from actors.skills.riding.rides import ride_most_of
from actors.skills.travel import seabed
from actors.skills.travel.explore import MOST_DEAD_ENDS, on_the_surface
from actors.skills.travel.goto import come_in_sight_of
from actors.skills.travel.ground import surface_height
from actors.world import Entity

EYE = "ender_eye"
_FULL_FLIGHT = 11.0
"""An eye flies 12 blocks, unless the stronghold is nearer than that."""
_AIM_ERROR = 1 / 4096 / 12
"""In radians: the server tells where the eye is to a 4096th of a block."""
_GOOD_ENOUGH = 6.0
_BASELINE, _ASIDE, _WIDEST_ASIDE = 112.0, 0.45, 60.0
"""The second throw is so far on, and so many radians off the line: few steps are lost."""
_MOST_THROWS, _FALLS_WITHIN = 8, 20.0
_SINKS_WITHIN, _PLUNGING_SECONDS, _RISING_SECONDS = 48.0, 3.0, 90.0
_TO_THE_STAIRS = 4
"""From the corner of the chunk, where eyes point, to the middle of the first staircase."""
_LOOK_EVERY, _OVER_BEDROCK, _SHAFT = 5, 6, 1.5


class Line(NamedTuple):
    """The x and z of a throw, and of where the eye ended. As complex numbers they do geometry."""

    x: float
    z: float
    end_x: float
    end_z: float

    @property
    def start(self) -> complex:
        return complex(self.x, self.z)

    @property
    def flight(self) -> complex:
        return complex(self.end_x, self.end_z) - self.start


@attrs.define
class Bearings:
    lines: list[Line] = attrs.Factory(list)
    thrown_at: BlockPos | None = None
    """Where an eye may still be lying."""
    depth: int | None = None
    """How far down we have dug where the lines meet."""


def crossing(first: Line, second: Line) -> tuple[complex, float] | None:
    """Where they meet, and by how many blocks that may be out.

    Lines to two different strongholds never meet ahead: each keeps to where its own is nearest.
    """
    if abs(second.flight) < _FULL_FLIGHT:
        return second.start + second.flight, 0.0
    a, b = (line.flight / abs(line.flight) for line in (first, second))
    if not (sine := (a.conjugate() * b).imag):
        return None
    back = (second.start - first.start).conjugate()
    along_a, along_b = (back * b).imag / sine, (back * a).imag / sine
    if min(along_a, along_b) <= 0:
        return None
    return second.start + along_b * b, (along_a + along_b) * _AIM_ERROR / abs(sine)


def next_stop(lines: list[Line]) -> tuple[complex, bool]:
    """Where to go, and whether that is the stronghold or a place for another throw."""
    last = lines[-1]
    point, error = crossing(lines[-2:][0], last) or (None, math.inf)
    if point is not None and error <= _GOOD_ENOUGH:
        return point, True
    way, far = last.flight / abs(last.flight), 0.0 if point is None else abs(point - last.start)
    if far - error > 2 * _BASELINE:
        return last.start + way * complex(far - error - _BASELINE, _WIDEST_ASIDE), False
    return last.start + way * _BASELINE * complex(math.cos(_ASIDE), math.sin(_ASIDE)), False


def is_located(state: Bearings) -> bool:
    return bool(state.lines) and next_stop(state.lines)[1]


async def follow_eyes(
    body: Body, found: Callable[[], Awaitable[BlockPos | None]], state: Bearings, radius: float
) -> BlockPos:
    """Until a stronghold is `found`, if they point within `radius`. Raises `BodyError`."""
    world = body.world
    await _pick_up(body, state)
    if not state.lines:
        await _come_up(body)  # An eye that is thrown underground falls inside the rock.
        await _throw(body, state)
    while True:
        point, is_there = next_stop(state.lines)
        column = Vec3(point.real, world.pose.position.y, point.imag).cell
        if is_there:
            break
        if len(state.lines) >= _MOST_THROWS:
            state.lines.clear()
            raise _not_found(f"the lines of {_MOST_THROWS} eyes of ender do not meet")
        with Catching(*NO_ROUTE) as walk:
            await _walk_to(body, column)
        last = state.lines[-1]
        if walk.error and math.dist(world.pose.position[::2], last[:2]) < _FALLS_WITHIN:
            raise walk.error
        await _throw(body, state)
    where = f"x {column.x}, z {column.z}"
    if (far := abs(point - state.lines[0].start)) > radius:
        raise _not_found(f"the eyes of ender point to {where}, which is {far:.0f} blocks away")
    world.limits.check_distance(world.pose.position, column.centre)
    world.border.check(column)
    if cell := await _dig_down(
        body, column.offset(_TO_THE_STAIRS, 0, _TO_THE_STAIRS), found, state
    ):
        return cell
    state.lines, state.depth = [], None
    raise _not_found(f"the eyes of ender point to {where}, but we saw no stronghold under it")


async def _throw(body: Body, state: Bearings) -> None:
    world = body.world
    if not (world.slots.materials()[EYE] or world.vitals.creative):
        raise BodyError(
            "we have no ender_eye to throw", reason=Reason.NO_ITEM, hint="obtain some first"
        )
    state.thrown_at = world.pose.position.cell
    await use.take_in_hand(body, eye := await creative.supplied(body, EYE))
    await body.look_at(world.pose.eye.offset(1.0, 1.0, 0.0))
    # A meal or a fight that took us away would lose the eye's line, and perhaps the eye.
    body.lease.on_guard = True
    try:
        flight = await throwing.throw(body, eye)
    finally:
        body.lease.on_guard = False
    state.lines.append(Line(*flight.start[::2], *flight.end[::2]))
    await _pick_up(body, state)


async def _pick_up(body: Body, state: Bearings) -> None:
    if state.thrown_at and not body.world.vitals.creative:
        await _let_it_rise(body, state.thrown_at)
        pickup.adopt_near(body.world, state.thrown_at.centre, _FALLS_WITHIN, (EYE,))
        await pickup.pick_up_near(body, state.thrown_at.centre, _FALLS_WITHIN, (EYE,))
    state.thrown_at = None


async def _let_it_rise(body: Body, thrown_at: BlockPos) -> None:
    """One that falls into the sea plunges deep, and floats up slowly."""
    world = body.world

    def depth(eye: Entity) -> float | None:
        x, _, z = eye.position.cell
        top = surface_height(world, x, z)
        is_wet = top is not None and world.game.blocks.is_water[world.terrain.state(x, top - 1, z)]
        return top - eye.position.y if top is not None and is_wet else None

    for eye in pickup.drops_near(world, thrown_at.centre, _SINKS_WITHIN):
        if eye.stack and eye.stack.name == EYE and depth(eye) is not None:
            await world.until(partial(lambda e: (depth(e) or 0) > 1, eye), _PLUNGING_SECONDS)
            await world.until(partial(lambda e: (depth(e) or 0) <= 1, eye), _RISING_SECONDS)


async def _come_up(body: Body) -> None:
    """To the surface, if there is a way."""
    here = body.world.pose.position.cell
    if (surface_height(body.world, here.x, here.z) or here.y) > here.y + _LOOK_EVERY:
        await body.try_travel([on_the_surface(body.world, here)])


async def _walk_to(body: Body, column: BlockPos) -> None:
    world = body.world
    column = world.border.inside.inset(_TO_THE_STAIRS).nearest(column)
    await ride_most_of(body, column.centre)
    await come_in_sight_of(body, column)
    await body.travel([on_the_surface(world, column)])


async def _dig_down(
    body: Body, column: BlockPos, found: Callable[[], Awaitable[BlockPos | None]], state: Bearings
) -> BlockPos | None:
    """A few blocks at a time, by routes, which keep out of lava, water and long drops."""
    world, dead_ends = body.world, 0
    if state.depth is None:
        await _walk_to(body, column)
        state.depth = world.pose.position.cell.y
    await come_in_sight_of(body, column)
    await seabed.outlast_fatigue(body)
    if await seabed.go_under(body, column):
        state.depth = min(state.depth, world.pose.position.cell.y)
    while (cell := await found()) is None and state.depth > world.terrain.min_y + _OVER_BEDROCK:
        stop = column._replace(y=state.depth - _LOOK_EVERY - dead_ends * _LOOK_EVERY)
        if world.game.blocks.is_water[world.terrain.state(*stop)] and not dead_ends:
            state.depth = stop.y
            continue
        with Catching(*NO_ROUTE) as dug:
            await body.travel([Goal.near(stop.centre, _SHAFT, 2.0, 1.0)])
            state.depth = stop.y
        dead_ends = dead_ends + 1 if dug.error else 0
        if dug.error and (dead_ends >= MOST_DEAD_ENDS or stop.y <= world.terrain.min_y):
            raise dug.error
    return cell


def _not_found(why: str) -> BodyError:
    return BodyError(why, reason=Reason.NOT_FOUND, hint="try again from somewhere else")

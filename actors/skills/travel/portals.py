"""Going through one portal, and lighting one."""

import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import trio

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Face, Vec3
from actors.gate.items import LIGHTERS
from actors.gate.portals import check_far_end
from actors.movement import Goal
from actors.runtime import ANSWER_SECONDS, BodyError, Reason
from actors.skills.items import creative, use
from actors.skills.travel.goto import come_in_sight_of
from actors.world import Change, Terrain, World
from actors.world.portals import NETHER, NETHER_PORTAL, Portal, sheet_at
from actors.world.sight import Hit

_WAIT_SECONDS, _GENERATING_SECONDS, _LOADING_SECONDS = 12.0, 300.0, 60.0
"""The game's own wait is 4. Then the server may have to generate the far side."""
_IN_A_PORTAL = 6
"""Seconds on the server's clock, before we believe that it leads nowhere."""
_COOLDOWN_SECONDS = 1.6
"""A portal takes nobody who has not been out of it for 10 ticks. Pumpkin needs 20 to forget where
the last one led."""
_WIDEST = 21


@asynccontextmanager
async def crossing(body: Body, cell: BlockPos) -> AsyncIterator[None]:
    """Round the step into the portal at `cell`. It ends once we stand in the next dimension."""
    world, motor, left = body.world, body.motor, body.world.dimension
    with world.portals.crossing(cell):
        yield
        since = world.pace.seconds_reported
        if not await world.until(lambda: world.dimension != left, _WAIT_SECONDS):
            await _wait_for_clock(world, since, _IN_A_PORTAL)
        if world.dimension == left:
            if not is_lit(world, cell) or _is_inside(world):
                await step_out(body)
                if any(each.far for each in world.portals.used.values()):  # So portals work here.
                    raise BodyError(f"the portal at {cell} did not take us", reason=Reason.CHANGED)
                raise BodyError(
                    f"the portal at {cell} took us nowhere: the server may have its other "
                    "dimensions turned off",
                    reason=Reason.NOT_ALLOWED,
                    hint="ask the server's owner",
                )
            raise BodyError(f"we were pushed out of the portal at {cell}", reason=Reason.CHANGED)
        if not await motor.until(lambda: motor.loaded and world.arrival.settled, _LOADING_SECONDS):
            raise BodyError(
                f"the server has not yet sent {world.dimension}", reason=Reason.NOT_SPAWNED
            )
        await world.until(lambda: world.slots.stated, ANSWER_SECONDS)


async def _wait_for_clock(world: World, since: int, seconds: int) -> None:
    """A server's game crawls while it generates land. Our questions keep the link alive."""
    left, pace = world.dimension, world.pace
    with trio.move_on_after(_GENERATING_SECONDS):
        await world.round_trip()
        while world.dimension == left and not pace.frozen:
            if not 0 < pace.seconds_reported < since + seconds:
                return
            await trio.sleep(1)
            await world.round_trip()


async def go_through(body: Body, portal: Portal) -> None:
    """Walk to a Nether portal, light it again if need be, and end beside its far end.

    Raises `BodyError`: with `GONE` if it is no more, and then it is forgotten.
    """
    world, left = body.world, body.world.dimension
    check_far_end(world, portal)
    await step_out(body)
    if world.pace.clock_stopped:  # It has not yet counted our time outside.
        await _wait_for_clock(world, world.pace.seconds_reported, math.ceil(_COOLDOWN_SECONDS))
    await come_in_sight_of(body, portal.cell)
    if not is_lit(world, portal.cell):
        await _relight(body, portal)
    sheet, known = sheet_at(world.terrain, portal.cell), world.portals.exit_of(portal)
    goals = [_standing_in(cell, 0.0) for cell in sheet if cell.y == sheet[0].y]
    async with crossing(body, portal.cell):
        await body.travel_until(lambda: world.dimension != left, goals, through=tuple(sheet))
        await world.until(
            lambda: world.dimension != left or not _is_inside(world), _WAIT_SECONDS / 2
        )
        # Pumpkin may send the next dimension's chunks before it says that we have left.
        if is_out(world, portal) and not await world.until(
            lambda: world.dimension != left, ANSWER_SECONDS
        ):
            raise BodyError(f"the portal at {portal.cell} went out", reason=Reason.CHANGED)
    far = next(iter(world.portals.sheet_around_us()), world.pose.position.cell)
    made = "" if far == known else ", which the server made unless it stood there already"
    body.progress.notes.append(
        f"the portal at {portal.cell} in {left} leads to one at {far} in {world.dimension}{made}"
    )
    await step_out(body)


async def step_out(body: Body) -> None:
    """Of a Nether portal, if we are in one. Where there is no floor beside it, we lay one."""
    world = body.world
    if not _is_inside(world):
        return
    sheet = world.portals.sheet_around_us()
    across = (side for side in SIDES if not any(cell.beside(side) in sheet for cell in sheet))
    beside = [cell.beside(side) for side in across for cell in sheet if cell.y == sheet[0].y]
    goals = [_standing_in(cell, 1.0) for cell in beside]
    if not await body.on_foot().try_travel(goals, through=tuple(sheet), max_cost=100.0):
        await body.travel(goals, through=tuple(sheet))
    await world.round_trip()
    await trio.sleep(world.pace.scaled(_COOLDOWN_SECONDS))


def lighter(world: World) -> str | None:
    carried = world.slots.materials()
    return next((name for name in LIGHTERS if carried[name] or world.vitals.creative), None)


def is_lit(world: World, cell: BlockPos) -> bool:
    return world.terrain.block(cell).name == NETHER_PORTAL


def is_out(world: World, portal: Portal) -> bool:
    """As far as we can see."""
    is_in_sight = portal.dimension == world.dimension and world.terrain.is_loaded(portal.cell)
    return is_in_sight and world.terrain.block(portal.cell).name != portal.block


def may_relight(world: World, portal: Portal) -> bool:
    """Its owner may have put it out. But one that we came into the Nether by is our way home."""
    is_way_home = portal.dimension == NETHER and portal.key in world.portals.used
    return (portal.ours or is_way_home) and _is_framed(world.terrain, portal.cell)


async def light(body: Body, corner: BlockPos) -> None:
    """The frame whose lowest inner corner that is."""
    world, sill = body.world, corner.beside(Face.DOWN)
    if (name := lighter(world)) is None:
        raise BodyError(
            f"the portal at {corner} is not lit, and we have no flint_and_steel or fire_charge",
            reason=Reason.NO_ITEM,
        )
    if world.terrain.block(corner).name == "fire":
        await body.travel([Goal.to_dig(corner)])
        await body.naming(corner).dig(corner)
    open_sides = (side for side in SIDES if not _is_sill(world.terrain, corner, side))
    fronts = [corner.beside(side) for side in open_sides]
    fronts = [at for at in fronts if world.terrain.block(at.beside(Face.UP)).replaceable] or fronts
    stances = [*fronts, *(at.offset(at.x - corner.x, 0, at.z - corner.z) for at in fronts)]
    await body.travel([_standing_in(cell, 1.0) for cell in stances])
    await use.take_in_hand(body, await creative.supplied(body, name))
    before = world.terrain.state(*corner)
    await body.naming(sill).use(sill, Hit(sill, Face.UP, Vec3(*corner).offset(0.5, 0.0, 0.5)))
    if not await world.until(lambda: is_lit(world, corner), ANSWER_SECONDS):
        if world.terrain.block(corner).name == "fire":
            await body.naming(corner).dig(corner)
        raise BodyError(
            f"the frame at {corner} did not light: the server may not allow portals here",
            reason=Reason.NOT_ALLOWED,
            hint="ask the server's owner",
        )
    body.progress.placed.append(Change(corner, NETHER_PORTAL, before, world.terrain.state(*corner)))
    body.progress.notes.append(f"we lit the portal at {corner} in {world.dimension}")


async def _relight(body: Body, portal: Portal) -> None:
    if not may_relight(body.world, portal):
        body.world.portals.forget(portal)
        raise BodyError(f"the portal at {portal.cell} is gone", reason=Reason.GONE)
    await light(body, portal.cell)


def _standing_in(cell: BlockPos, leeway: float) -> Goal:
    return Goal.near(Vec3(*cell).standing_point, 0.1, leeway + 0.01, leeway + 0.01)


def _is_inside(world: World) -> bool:
    return any(is_lit(world, cell) for cell in world.pose.box.cells())


def _is_sill(terrain: Terrain, corner: BlockPos, side: Face) -> bool:
    """Whether the frame runs that way: one of its posts is beside a corner, on that axis."""
    posts = (corner.beside(each).offset(0, 1, 0) for each in (side, side.opposite))
    return any(terrain.block(post).name == "obsidian" for post in posts)


def _is_framed(terrain: Terrain, corner: BlockPos) -> bool:
    """Whether obsidian shuts in an empty upright sheet from there."""

    def run(face: Face) -> Sequence[int]:
        cells = (corner.offset(*(n * part for part in face.normal)) for n in range(_WIDEST + 1))
        return range(next((n for n, cell in enumerate(cells) if not is_empty(cell)), 0))

    def is_empty(cell: BlockPos) -> bool:
        return terrain.block(cell).air or terrain.block(cell).name == "fire"

    for along in (Face.EAST, Face.SOUTH):
        (x, _, z), widths, heights = along.normal, run(along), run(Face.UP)
        inside = {corner.offset(u * x, v, u * z) for u in widths for v in heights}
        faces = along, along.opposite, Face.UP, Face.DOWN
        frame = {cell.beside(face) for cell in inside for face in faces} - inside
        is_whole = all(terrain.block(cell).name == "obsidian" for cell in frame)
        if len(widths) >= 2 and len(heights) >= 3 and is_whole and all(map(is_empty, inside)):
            return True
    return False

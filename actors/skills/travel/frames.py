"""Making a Nether portal: from carried obsidian, or cast in place from lava."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Face
from actors.gate.portals import check_far_end
from actors.hands import aim
from actors.hands.speed import can_get
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.runtime import ANSWER_SECONDS, BodyError, Catching, Reason
from actors.skills.blocks import mine
from actors.skills.items import creative, use
from actors.skills.items.spoil import fetch_spoil
from actors.skills.travel import casting, portals
from actors.skills.travel import frame_sites as sites
from actors.skills.travel.frame_sites import Frame, Spot
from actors.skills.travel.goto import come_in_sight_of
from actors.world import World
from actors.world.limits import Area
from actors.world.portals import NETHER, Portal

NEEDS: Mapping[str, int] = MappingProxyType(
    {"flint_and_steel": 1, "water_bucket": 1, "lava_bucket": 1}
)
"""To cast one, starting with nothing."""

_SITE_SECONDS, _PLACE_SECONDS, _CAST_SECONDS, _MINE_SECONDS = 20.0, 1.0, 7.0, 13.0
_BUCKET_SECONDS = 60.0
_PILLAR = 2
_SAME_SITE, _ABANDONED = 48.0, 256.0
_MOST_TRIES = 4
_DRAIN_SECONDS = 8.0


@attrs.frozen
class Work:
    needs: Mapping[str, int]
    seconds: float
    step: str


async def work_ahead(world: World) -> Work:
    """What is left of making one here, by the quicker way."""
    frame, carried = await _unfinished(world), world.slots.materials()
    missing = len(_missing(world, frame)) if frame else len(sites.OBSIDIAN)
    needs = {portals.lighter(world) or "flint_and_steel": 1}
    if await _is_cast(world, missing):
        is_poured = frame is not None and bool(casting.water_in(world, frame))
        has_lava = carried["lava_bucket"] or (
            carried["bucket"] > is_poured and await casting.pool(world)
        )
        needs |= {"pickaxe": 1, "bucket" if is_poured else "water_bucket": 1}
        if carried["lava_bucket"] or not has_lava:
            needs["lava_bucket"] = 1
        else:
            needs["bucket"] = 1 + is_poured
        blocks = len(_unfilled(world, frame, sites.WALL)) if frame else len(sites.WALL)
        blocks += _PILLAR * bool(blocks) + len(sites.GUTTER) * (frame is None)
        blocks *= bool(frame or has_lava)  # The search for lava is a tunnel, which yields them.
        seconds, step = missing * _CAST_SECONDS, "cast a portal's frame from lava, and light it"
    else:
        needs["obsidian"], blocks = missing, (len(sites.CORNERS) + _PILLAR) * bool(missing)
        seconds, step = missing * _PLACE_SECONDS, "build a portal's frame, and light it"
    if (short := blocks - sum(carried[name] for name in SCAFFOLDS)) > 0:
        is_stony = any(name.endswith("_pickaxe") for name in +carried) or "pickaxe" in needs
        rock = "netherrack" if world.dimension == NETHER else "cobblestone"
        name = rock if is_stony or world.dimension == NETHER else "dirt"
        needs[name] = carried[name] + short
    needs = {name: count for name, count in needs.items() if count and not world.vitals.creative}
    return Work(needs, _SITE_SECONDS + seconds, step)


async def build(body: Body) -> None:
    """Make and light one near us, or finish the one that we began.

    Raises `BodyError`: with `INCOMPLETE` if something has run out, which `work_ahead` then names.
    """
    world = body.world
    aim.check_may_build(world)
    frame = await _unfinished(world) or await _begin(world)
    await come_in_sight_of(body, frame.corner)
    await casting.take_water_back(body, frame)
    with Catching(Reason.OUT_OF_REACH, Reason.NOT_OURS, Reason.UNREACHABLE) as site:
        if _holds_too_few(world, len(_missing(world, frame))):
            await _cast(body, frame)
        elif _missing(world, frame):
            await _clear(body, frame, sites.room(cast=False))
            await _place(body, frame, sites.OBSIDIAN, sites.CORNERS)
    if site.error:
        if not casting.water_in(world, frame):  # The next try chooses another site.
            world.portals.forget(Portal(world.dimension, frame.corner))
            body.progress.notes.append(f"we gave up the portal that we began at {frame.corner}")
        raise site.error
    inside = frame.cells([*sites.OPENING, *sites.GUTTER])
    await world.until(
        lambda: not any(world.terrain.block(c).liquid for c in inside), _DRAIN_SECONDS
    )
    if not portals.is_lit(world, frame.corner):
        await _clear(body, frame, sites.OPENING)
        for spot in reversed(sites.GUTTER):
            if body.planner.scaffolds(body.rules) and _is_in_view(world, frame.at(spot)):
                await _place(body, frame, [spot])
        await portals.light(body, frame.corner)
    world.portals.note(Portal(world.dimension, frame.corner, ours=True))


async def is_begun(world: World) -> bool:
    return await _unfinished(world) is not None


async def _begin(world: World) -> Frame:
    near, cast = world.pose.position.cell, _holds_too_few(world, len(sites.OBSIDIAN))
    if cast and (pool := await casting.pool(world)):
        near = pool[0].beside(Face.UP)
    frame = await sites.choose(world, near, cast=cast)
    portal = Portal(world.dimension, frame.corner, ours=True, front=frame.front)
    check_far_end(world, portal)
    for given_up in [each for each in world.portals.used.values() if each.front]:
        world.portals.forget(given_up)
    world.portals.note(portal)
    return frame


async def _unfinished(world: World) -> Frame | None:
    """One that we began, unless starting again here is quicker than going back to it."""
    for portal in world.portals.used.values():
        if portal.front is not None and portal.dimension == world.dimension:
            distance, whole = math.dist(portal.cell, world.pose.position), len(sites.OBSIDIAN)
            if distance <= _SAME_SITE or (
                distance <= _ABANDONED
                and _holds_too_few(world, whole)
                and len(await casting.pool(world)) < whole
            ):
                return Frame(portal.cell, portal.front)
    return None


def _holds_too_few(world: World, missing: int) -> bool:
    return world.slots.materials()["obsidian"] < missing and not world.vitals.creative


async def _is_cast(world: World, missing: int) -> bool:
    """Mining is quicker only with the pickaxe for it, and obsidian in sight."""
    if world.dimension == NETHER or not _holds_too_few(world, missing):
        return False
    carried, obsidian = world.slots.materials(), world.game.blocks.named("obsidian")
    short = missing - carried["obsidian"]
    pails = sum(carried[name] for name in ("bucket", "water_bucket", "lava_bucket"))
    to_cast = missing * _CAST_SECONDS + _SITE_SECONDS + max(2 - pails, 0) * _BUCKET_SECONDS
    if not can_get(world, obsidian, "obsidian") or short * _MINE_SECONDS > to_cast:
        return True
    return len(await casting.exposed(world, "obsidian")) < short


def _missing(world: World, frame: Frame) -> list[BlockPos]:
    return [at for at in frame.cells(sites.OBSIDIAN) if world.terrain.block(at).name != "obsidian"]


def _unfilled(world: World, frame: Frame, spots: Sequence[Spot]) -> list[BlockPos]:
    terrain = world.terrain
    return [at for at in frame.cells(spots) if not terrain.blocks.is_cube[terrain.state(*at)]]


async def _clear(body: Body, frame: Frame, spots: Sequence[Spot]) -> None:
    """Then stand before the frame."""
    terrain, stance = body.world.terrain, frame.at(sites.STANCE)
    kept = set(frame.cells(sites.OBSIDIAN)) - set(_missing(body.world, frame))

    def left() -> list[BlockPos]:
        blocks = ((cell, terrain.block(cell)) for cell in frame.cells(spots) if cell not in kept)
        return [cell for cell, block in blocks if not (block.air or block.liquid)]

    await casting.stand_before(body, frame)
    if not left():
        return
    for _ in range(_MOST_TRIES):  # Gravel may come down.
        for cell in sorted(left(), key=lambda at: math.dist(at, stance.offset(0, 1, 0))):
            if cell in left():
                await body.travel([Goal.to_dig(cell)])
            if cell in left():
                await mine.dig_and_settle(body, cell)
    await fetch_spoil(body, Area.around(frame.cells(spots)).grown(1))
    await casting.stand_before(body, frame)


async def _place(
    body: Body, frame: Frame, spots: Sequence[Spot], props: Sequence[Spot] = ()
) -> None:
    """From before the frame, on a pillar if need be. `props` are only to place others against."""
    world, stance, pillar = body.world, frame.at(sites.STANCE), list[BlockPos]()
    obsidian = frame.cells(sites.OBSIDIAN)
    while cells := _unfilled(world, frame, spots):
        if cell := next(
            filter(partial(_is_in_view, world), cells + _unfilled(world, frame, props)), None
        ):
            if not world.terrain.block(cell).replaceable:
                await body.dig(cell)
            name = "obsidian" if cell in obsidian else _filler(world)
            await body.place(cell, await creative.supplied(body, name))
        elif len(pillar) < _PILLAR:
            item = await creative.supplied(body, _filler(world))
            await use.take_in_hand(body, item)
            pillar.append(stance.offset(0, len(pillar), 0))
            await body.pillar(pillar[-1], item)
            await body.motor.until(lambda: world.pose.on_ground, ANSWER_SECONDS)
        else:
            raise BodyError(f"we cannot reach {cells[0]}, for a portal", reason=Reason.OUT_OF_REACH)
    for cell in reversed(pillar):
        await body.dig(cell)
        await body.motor.until(partial(_has_landed, world, cell), ANSWER_SECONDS)


def _is_in_view(world: World, cell: BlockPos) -> bool:
    return bool(aim.best_aim(world, aim.placing_aims(world, cell, None), visible_only=True))


def _has_landed(world: World, cell: BlockPos) -> bool:
    return world.pose.on_ground and world.pose.position.y < cell.y + 0.5


def _filler(world: World) -> str:
    carried = world.slots.materials()
    if name := next((each for each in SCAFFOLDS if carried[each] or world.vitals.creative), None):
        return name
    raise casting.run_out("blocks to build with")


async def _cast(body: Body, frame: Frame) -> None:
    world = body.world
    if world.dimension == NETHER:
        raise casting.run_out("obsidian")
    for spot, wet in casting.CASTS:
        cell, water = frame.at(spot), frame.at(wet)
        if cell not in _missing(world, frame):
            continue
        if not world.slots.materials()["obsidian"]:
            await casting.fetch_lava(body)
        await _clear(body, frame, sites.room(cast=True))
        await _place(body, frame, sites.WALL)
        if world.slots.materials()["obsidian"]:
            await _place(body, frame, [spot])
            continue
        if not world.slots.materials()["water_bucket"]:
            raise casting.run_out("water_bucket")
        await casting.pour(body, frame, cell, water)

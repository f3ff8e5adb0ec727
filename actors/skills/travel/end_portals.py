"""The way into the End: count the eyes that a portal lacks, fill its frames, and step in."""

import math
from functools import partial
from weakref import WeakKeyDictionary

from actors.body.body import Body
from actors.game import BlockPos
from actors.movement import Goal
from actors.protocol.messages import Keys
from actors.runtime import ANSWER_SECONDS, NO_ROUTE, BodyError, Catching, Reason
from actors.skills.blocks import mine
from actors.skills.items import creative, use, windows
from actors.skills.travel import portals
from actors.skills.travel.eyes import EYE
from actors.skills.travel.goto import come_in_sight_of
from actors.skills.travel.structures import Finding, find_structure, known, steps_to
from actors.world import Change, Terrain, World
from actors.world.limits import Area
from actors.world.portals import END, OVERWORLD
from actors.world.search import find_blocks

FRAMES = 12
_FRAME, _PORTAL = "end_portal_frame", "end_portal"
_ACROSS, _IN_THE_ROOM = 4, 6
_BLOCKS_A_SECOND, _SEARCH_SECONDS = 4.0, 720.0
_SUNK, _STEP_SECONDS = 0.75, 2.0
_WORTH_A_TRY, TO_BE_SURE = 10, 13
"""One frame in ten has its eye, and one throw in five breaks one: 13 will do 99 times in 100."""
_searches: WeakKeyDictionary[Terrain, Finding] = WeakKeyDictionary()
"""For callers that keep none, so that a fight on the way does not cost more throws."""


def eyes_wanted(world: World) -> int:
    """How many to carry before setting out."""
    frame = known(world, "portal_room")
    if frame and (missing := eyes_missing(world, frame)) is not None:
        return missing
    if (frame and world.portals.between(OVERWORLD, END)) or world.slots.materials()[
        EYE
    ] >= _WORTH_A_TRY:
        return 0
    return FRAMES if frame else TO_BE_SURE


def work_ahead(world: World) -> tuple[dict[str, int], float, list[str]]:
    """What opening a portal needs, its seconds, and its steps."""
    eyes = eyes_wanted(world)
    needs, fill = {EYE: eyes} if eyes else {}, "fill its frames with eyes of ender, and go in"
    if frame := known(world, "portal_room"):
        seconds = math.dist(frame, world.pose.position) / _BLOCKS_A_SECOND
        return needs, seconds, [f"go to the portal room at {frame}", fill]
    return needs, _SEARCH_SECONDS, [*steps_to(world, "portal_room"), fill]


def eyes_missing(world: World, frame: BlockPos) -> int | None:
    """Of the portal that this frame is part of. None while it is not all loaded."""
    corners = (frame.offset(x, 0, z) for x in (-_ACROSS, _ACROSS) for z in (-_ACROSS, _ACROSS))
    if not all(map(world.terrain.is_loaded, corners)):
        return None
    return 0 if _near(world.terrain, frame, _PORTAL) else len(_empty(world.terrain, frame))


async def go_through(body: Body, near: BlockPos | None = None) -> None:
    """By the nearest portal room, which is searched for if none is known.

    Raises `BodyError`: with `NO_ITEM`, before any eye is used, if we carry too few.
    """
    world, left = body.world, body.world.dimension
    frame = await find_structure(
        body, "portal_room", _searches.setdefault(world.terrain, Finding())
    )
    await come_in_sight_of(body, frame)
    if not _near(world.terrain, frame, _PORTAL):
        await _open(body, frame)
    sheet = Area.around(_near(world.terrain, frame, _PORTAL))
    middle = sheet.low.offset(1, 0, 1)
    rim = (cell.centre._replace(y=cell.y + 1) for cell in _near(world.terrain, frame, _FRAME))
    await body.travel([Goal.near(point, 0.0, 0.3, 0.3) for point in rim])
    async with portals.crossing(body, middle):
        await body.look_at(middle.centre)
        with body.motor.driving(body.lease):
            body.motor.press(Keys(forward=True), body.lease)
            await body.motor.until(
                lambda: world.dimension != left or world.pose.position.y < middle.y + _SUNK,
                _STEP_SECONDS,
            )
    body.progress.notes.append(f"we went through the End portal at {middle} in {left}")


async def _open(body: Body, frame: BlockPos) -> None:
    world = body.world
    ring = Area.around(_near(world.terrain, frame, _FRAME) or [frame])
    # An eye lifts whoever stands on its frame, and under the ring there is lava.
    over = Area(ring.low.offset(0, -1, 0), ring.high.offset(0, 2, 0))
    _check_eyes(world, frame)
    await body.travel([Goal.near(frame.centre, _IN_THE_ROOM, 3.0, 2.0)], avoid=(over,))
    await _break_spawner(body, ring, over)
    while empty := _empty(world.terrain, frame):
        _check_eyes(world, frame)
        cell = min(empty, key=partial(math.dist, world.pose.position))
        await body.travel([Goal.to_place(cell)], avoid=(over,))
        await use.take_in_hand(body, await creative.supplied(body, EYE))
        before = world.terrain.state(*cell)
        await windows.right_click(body.naming(cell), cell)
        if (after := world.terrain.state(*cell)) == before:
            raise BodyError(f"the frame at {cell} took no eye", reason=Reason.SERVER_REFUSED)
        body.progress.placed.append(Change(cell, EYE, before, after))
    if not await world.until(lambda: _near(world.terrain, frame, _PORTAL), ANSWER_SECONDS):
        raise BodyError(
            f"every frame at {frame} holds an eye, but no portal has opened",
            reason=Reason.NOT_ALLOWED,
            hint="a frame may be missing or turned, or the server may have closed the End",
        )
    body.progress.notes.append(f"we opened the End portal at {frame}")


def _check_eyes(world: World, frame: BlockPos) -> None:
    missing, carried = len(_empty(world.terrain, frame)), world.slots.materials()[EYE]
    if carried < missing and not world.vitals.creative:
        raise BodyError(
            f"the End portal at {frame} lacks {missing} eyes, and we have {carried}",
            reason=Reason.NO_ITEM,
            hint=f"obtain {missing} {EYE}",
        )


async def _break_spawner(body: Body, ring: Area, over: Area) -> None:
    """It is on the stairs. Silverfish could knock us into the lava. Somebody's is left."""
    middle = ring.low.offset(2, 0, 2)
    for cell in _near(body.world.terrain, middle, "spawner"):
        if body.world.vision.hides(cell):
            top = Goal.near(middle.centre._replace(y=middle.y + 1), _ACROSS, 0.1, 0.1)
            await body.on_foot(avoid=(over,)).try_travel([top])
        if body.world.vision.hides(cell):
            continue
        with Catching(Reason.NOT_OURS, Reason.PROTECTED, Reason.NO_TOOL, *NO_ROUTE) as tried:
            await body.travel([Goal.to_dig(cell)])
            await mine.break_block(body, cell)
        if tried.error:
            body.progress.notes.append(f"we left the spawner: {tried.error.why}")


def _near(terrain: Terrain, frame: BlockPos, name: str) -> list[BlockPos]:
    return find_blocks(terrain, [name], frame, radius=_ACROSS, height=0, limit=FRAMES).positions


def _empty(terrain: Terrain, frame: BlockPos) -> list[BlockPos]:
    frames = _near(terrain, frame, _FRAME)
    return [at for at in frames if terrain.blocks.properties(terrain.state(*at))["eye"] == "false"]

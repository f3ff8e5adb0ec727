"""Getting to another dimension: which portal to take, or what making one needs."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from itertools import product

import attrs

from actors.body.body import Body
from actors.events import quoted
from actors.game import BlockPos
from actors.gate.portals import check_far_end
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason, off_loop
from actors.skills.travel import end_portals, frames, island, portals
from actors.world import World
from actors.world.portals import (
    DIMENSIONS,
    END,
    END_PORTAL,
    NETHER,
    NETHER_PORTAL,
    OVERWORLD,
    Portal,
    hops,
    scaled,
    sheet_at,
)
from actors.world.search import find_blocks

Leg = Callable[[Body, BlockPos | None], Awaitable[None]]

BLOCKS_A_SECOND, CROSSING_SECONDS = 4.0, 8.0
_NEW_END_BLOCKS = 100.0
"""We would sooner walk so much farther than have the server make another portal."""
_LOOK_RADIUS, _MOST_CELLS = 128, 2000
_NEAR_THE_CORNER = tuple(product(range(4), repeat=3))
_MOST_TRIED = 4


@attrs.frozen
class Route:
    is_known: bool
    """Portals that we know lead all the way."""
    seconds: float = 0.0
    """Roughly, once the `needs` are carried."""
    needs: Mapping[str, int] = attrs.Factory(dict)
    """What to carry, to make a Nether portal or to light one again."""
    steps: Sequence[str] = ()


def named(typed: str) -> str:
    """The dimension that "Nether" or "minecraft:the_end" means. Raises `BodyError`."""
    name = typed.strip().lower().removeprefix("minecraft:").replace(" ", "_").removeprefix("the_")
    if meant := next((each for each in DIMENSIONS if each.removeprefix("the_") == name), None):
        return meant
    raise BodyError(
        f"{quoted(typed, 40)} is no dimension; there are {', '.join(DIMENSIONS)}",
        reason=Reason.BAD_ARGUMENT,
    )


def check_joined(world: World, dimension: str) -> None:
    """Raises `BodyError` unless portals could lead there."""
    if dimension == world.dimension:
        return
    if world.dimension not in DIMENSIONS or dimension not in DIMENSIONS:
        why = f"no portal leads from {quoted(world.dimension, 64)} to {quoted(dimension, 64)}"
    elif world.dimensions and dimension not in world.dimensions:
        why = f"this server has {dimension} turned off"
    else:
        return
    raise BodyError(why, reason=Reason.NOT_ALLOWED, hint="ask the server's owner")


async def route(world: World, dimension: str, near: BlockPos | None = None) -> Route:
    """How `enter` would get there. It changes nothing. Raises `BodyError` as `check_joined`."""
    check_joined(world, dimension)
    if dimension == world.dimension:
        return Route(True)
    await look(world)
    at, is_known, seconds = world.pose.position.cell, True, 0.0
    needs, steps = dict[str, int](), list[str]()
    for start, goal in hops(world.dimension, dimension):
        seconds += CROSSING_SECONDS
        if portal := next(
            iter(choices(world, start, goal, at, near if goal == dimension else None)), None
        ):
            if portals.is_out(world, portal):
                needs |= {portals.lighter(world) or "flint_and_steel": 1}
                steps.append(f"light the portal at {portal.cell} again")
            steps.append(f"go through the portal at {portal.cell} to {goal}")
            seconds += math.dist(at, portal.cell) / BLOCKS_A_SECOND
            at = exit_of(world, portal)
        elif goal == END:
            is_known, (eyes, more, steps_there) = False, end_portals.work_ahead(world)
            needs, seconds, steps = needs | eyes, seconds + more, steps + steps_there
        elif start == END:
            is_known = False
            steps.append(f"find the portal to {goal}, and go through it")
        else:
            is_known, work = False, await frames.work_ahead(world)
            needs, seconds = {**needs, **work.needs}, seconds + work.seconds
            link = world.portals.exit_of(Portal(start, at))
            end = f"the portal at {link}" if link else "a portal that the server will find or make"
            steps += [work.step, f"go through it to {goal}, coming out of {end}"]
    return Route(is_known, seconds, needs, steps)


async def enter(
    body: Body, dimension: str, near: BlockPos | None = None, *, build: bool = False
) -> None:
    """Go there by the portals that bring us soonest to `near`, or to where we last left it.

    The skill goes on in that dimension. With `build`, a Nether portal that is lacking is made from
    what we carry; `INCOMPLETE` then says that `route` has more needs. Raises `BodyError`.
    """
    world = body.world
    check_joined(world, dimension)
    for start, goal in hops(world.dimension, dimension):
        await look(world)
        if build and END not in (start, goal) and not _choices_here(world, goal, None):
            await frames.build(body)
        await LEGS[start, goal](body, near if goal == dimension else None)
        if world.dimension != goal:
            raise BodyError(
                f"the portal took us to {quoted(world.dimension, 64)}, not {goal}",
                reason=Reason.NOT_ALLOWED,
                hint="this server links its worlds in its own way",
            )


async def look(world: World) -> None:
    """Bring `world.portals.seen` up to date, from the memory of places and what is in sight."""
    await world.vision.look()
    terrain, here, dimension = world.terrain.frozen(), world.pose.position.cell, world.dimension

    def loaded() -> list[Portal]:
        search = partial(find_blocks, radius=_LOOK_RADIUS, height=terrain.height, limit=_MOST_CELLS)
        cells = set(search(terrain, (NETHER_PORTAL, END_PORTAL), here).positions)
        found = []
        while cells:
            sheet = sheet_at(terrain, min(cells))
            cells.difference_update(sheet)
            found.append(Portal(dimension, sheet[0], terrain.block(sheet[0]).name))
        return found

    found = [*await world.portals.remembered(), *await off_loop(loaded)]
    world.portals.seen = [portal for portal in found if _has_shown(world, portal)]


def _has_shown(world: World, portal: Portal) -> bool:
    """Some part near its corner. The End's exit is where every player knows it to be."""
    if world.vision.xray or portal.dimension == END:
        return True
    seen = world.vision.seen_in(portal.dimension)
    return any(seen.at(portal.cell.offset(*by)) == portal.block for by in _NEAR_THE_CORNER)


def choices(
    world: World, start: str, goal: str, at: BlockPos, near: BlockPos | None
) -> list[Portal]:
    """The portals that we may take from `at`, the best first."""
    back = [each for each in world.portals.used.values() if each.dimension == goal]
    near = near or next((each.cell for each in reversed(back) if each.leads_to == start), None)

    def blocks(portal: Portal) -> float:
        onward = math.dist(exit_of(world, portal), near) if near else 0.0
        is_new = portal.block == NETHER_PORTAL and not world.portals.exit_of(portal)
        return math.dist(at, portal.cell) + onward + _NEW_END_BLOCKS * is_new

    def will_do(portal: Portal) -> bool:
        with Catching(Reason.PROTECTED):
            if portal.block == NETHER_PORTAL:
                check_far_end(world, portal)
            is_lit = not portals.is_out(world, portal) or portals.may_relight(world, portal)
            return is_lit and math.dist(at, portal.cell) <= world.limits.max_action_distance
        return False

    return sorted(filter(will_do, world.portals.between(start, goal)), key=blocks)


def _choices_here(world: World, goal: str, near: BlockPos | None) -> list[Portal]:
    return choices(world, world.dimension, goal, world.pose.position.cell, near)


def exit_of(world: World, portal: Portal) -> BlockPos:
    """At a guess, if we know no far end."""
    if portal.block != NETHER_PORTAL:
        return portal.far or portal.cell
    return world.portals.exit_of(portal) or scaled(portal.cell, portal.leads_to)


async def _by_nether_portal(goal: str, body: Body, near: BlockPos | None) -> None:
    world, start, errors = body.world, body.world.dimension, []
    for portal in _choices_here(world, goal, near)[:_MOST_TRIED]:
        with Catching(Reason.GONE, Reason.NO_ITEM, *NO_ROUTE) as tried:
            await portals.go_through(body, portal)
        if tried.error is None or world.dimension != start:
            return
        errors.append(tried.error)
    for portal in world.portals.between(start, goal) if not errors else ():
        check_far_end(world, portal)
        world.limits.check_distance(world.pose.position, portal.cell.centre)
    raise errors[0] if errors else _no_portal(start, goal)


def _no_portal(start: str, goal: str) -> BodyError:
    return BodyError(
        f"we know no lit portal from {start} to {goal}",
        reason=Reason.NOT_FOUND,
        hint="go to that dimension as a job, which makes one",
    )


LEGS: dict[tuple[str, str], Leg] = {
    (OVERWORLD, NETHER): partial(_by_nether_portal, NETHER),
    (NETHER, OVERWORLD): partial(_by_nether_portal, OVERWORLD),
    (END, OVERWORLD): island.leave,
    (OVERWORLD, END): end_portals.go_through,
}

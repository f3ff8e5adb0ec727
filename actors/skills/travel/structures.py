"""Finding a structure by sight, and remembering it."""

import math
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import TypeVar

import attrs
import numpy as np

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.game.structures import STRUCTURES, Structure, flags_of, matching
from actors.gate.structures import stands_at
from actors.movement import Goal
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason, off_loop
from actors.skills.travel import gateways, roaming, seabed
from actors.skills.travel.explore import MOST_DEAD_ENDS, Search, explore
from actors.skills.travel.eyes import Bearings, follow_eyes
from actors.skills.travel.goto import come_in_sight_of
from actors.skills.travel.interiors import Tour, walk_through
from actors.skills.travel.scout import Scouting, scout
from actors.world import Terrain, World
from actors.world.glimpses import blocks_in_sight
from actors.world.sifting import Sieve

Found = TypeVar("Found")

FARTHEST = 1536
"""The radius of a search, unless it is given one."""
SAME_WITHIN = 200
"""Blocks of one kind of structure that are nearer to each other are taken to be of the same."""
_MOST_RAYS, _NEAREST_RAYS, _MOST_JUDGED, _MARKS_KEPT = 600, 32, 4, 3
_CLOSE_BY = 24.0
_LEDGE = 12
"""A floor of fewer cells leads nowhere."""


@attrs.define
class Finding(Search):
    """What a search keeps, so that it can go on after a restart."""

    centre: BlockPos | None = None
    spent: list[BlockPos] = attrs.Factory(list)
    """A block of each one that is of no more use, so that another is looked for."""
    tour: Tour = attrs.Factory(Tour)
    bearings: Bearings = attrs.Factory(Bearings)
    scouting: Scouting = attrs.Factory(Scouting)
    trail: list[BlockPos] = attrs.Factory(list)
    """Where we have looked from, in the Nether."""


def known(world: World, name: str, but: Collection[BlockPos] = ()) -> BlockPos | None:
    """The nearest remembered block of one in this dimension, other than those of `but`."""
    structure, here = STRUCTURES[name], world.pose.position.cell
    if world.dimension_type != structure.dimension:
        return None
    marks = matching(world.game.blocks, structure.marks)
    seen = (each for chunk in world.vision.seen.chunks.values() for each in chunk.items())
    cells = (cell for cell, block in seen if block in marks and _is_another(cell, but))
    return min(cells, key=partial(math.dist, here), default=None)


def steps_to(world: World, name: str, radius: int | None = None) -> list[str]:
    """For a dry run."""
    if cell := known(world, name):
        return [f"go to the {name} at {cell}"]
    if name == "portal_room":
        return [*steps_to(world, "stronghold"), "walk through it until we see its portal"]
    if name == "stronghold":
        return [
            "throw eyes of ender until their lines cross",
            "walk there, and dig down to the stronghold",
        ]
    last = "go into it" if STRUCTURES[name].floors else "stop well short of it"
    return [f"search up to {radius or FARTHEST} blocks for a {name}", last]


async def sight(world: World, name: str, but: Collection[BlockPos] = ()) -> BlockPos | None:
    """A block of one that is in sight now. It is remembered."""
    structure, terrain = STRUCTURES[name], world.terrain
    if world.dimension_type != structure.dimension:
        return None
    look = partial(_marks_in_sight, terrain.frozen(), world.pose.eye, structure, world.vision.xray)
    cells = [cell for cell in await off_loop(look) if _is_another(cell, but)]
    cells = [cell for cell in cells if cell in world.border.inside and terrain is world.terrain]
    for index in range(0, len(cells), len(cells) // _MOST_JUDGED + 1):
        if stands_at(world, cells[index], structure):
            world.vision.remember(cells[index : index + _MARKS_KEPT])
            return cells[index]
    return None


async def find_structure(
    body: Body, name: str, state: Finding, radius: int | None = None
) -> BlockPos:
    """A block of one in this dimension: remembered, in sight, or searched for until it is.

    A stronghold takes eyes of ender, and a pickaxe. Raises `BodyError`.
    """
    world, structure = body.world, STRUCTURES[name]
    if world.dimension_type != structure.dimension:
        raise BodyError(
            f"a {name} is only found in {structure.dimension}",
            reason=Reason.ELSEWHERE,
            hint="go there first",
        )
    look = partial(sight, world, name, state.spent)
    if cell := await look() or known(world, name, state.spent):
        return cell
    if name == "stronghold":
        return await follow_eyes(body, look, state.bearings, radius or math.inf)
    if name == "end_city":
        await gateways.go_out(body)
    if name == "portal_room":
        return await _search_stronghold(body, look, state, radius)
    return await search_land(body, name, look, state, radius)


async def search_land(
    body: Body,
    name: str,
    look: Callable[[], Awaitable[Found | None]],
    state: Finding,
    radius: int | None = None,
) -> Found:
    """Go where one may stand, until a `look` gives something. Raises `BodyError`."""
    world, structure = body.world, STRUCTURES[name]
    radius = int(min(radius or FARTHEST, world.limits.max_action_distance))
    centre = state.centre = state.centre or world.pose.position.cell
    is_nether = structure.dimension == "the_nether"
    spacing, leash, seen = structure.spacing, world.leash.around(centre), None

    def allows(cell: BlockPos) -> bool:
        is_near = math.dist(cell[::2], centre[::2]) <= radius
        return is_near and leash.allows(cell) and cell in world.border.inside

    async def has_seen() -> bool:
        nonlocal seen
        return (seen := await look()) is not None

    if structure.biomes:
        await scout(body, structure.biomes, allows, has_seen, state.scouting, state)
    elif is_nether:
        dead_ends, goes_on = 0, True
        while goes_on and not await has_seen():
            with Catching(*NO_ROUTE) as walk:
                others = [*state.spent, *await _others(world, name)]
                goes_on = await roaming.roam(body, centre, radius, allows, state.trail, others)
            state.legs, dead_ends = len(state.trail), dead_ends + 1 if walk.error else 0
            if walk.error and dead_ends >= MOST_DEAD_ENDS:
                raise walk.error
    else:
        seen = await explore(body, centre, radius, look, state, spacing=spacing)
    if seen is not None:
        return seen
    state.legs, state.missed, state.scouting, state.trail = 0, 0, Scouting(), []
    if (structure.biomes or is_nether) and leash.length < radius:
        raise leash.stop(f"we saw no {name}")
    raise BodyError(
        f"we saw no {name} within {radius} blocks of {centre}",
        reason=Reason.NOT_FOUND,
        hint="explore a larger radius, or from somewhere else",
    )


async def _others(world: World, name: str) -> list[BlockPos]:
    """A block of each structure of another kind that we have seen, or see now."""
    cells: list[BlockPos] = []
    for other in sorted(STRUCTURES.keys() - {name}):
        await sight(world, other, _all_known(world, other))
        cells += _all_known(world, other)
    return cells


def _all_known(world: World, name: str) -> list[BlockPos]:
    cells: list[BlockPos] = []
    while cell := known(world, name, cells):
        cells.append(cell)
    return cells


async def search_structure(
    body: Body, name: str, found: Callable[[], Awaitable[Found | None]], state: Finding
) -> Found:
    """Find one and walk through it, and then through the next, until something is `found`.

    Raises `BodyError`.
    """
    while (result := await found()) is None:
        cell = await find_structure(body, name, state)
        if (result := await _tour(body, name, cell, found, state.tour)) is not None:
            break
        state.spent.append(cell)
        state.tour = Tour(outdoors_first=state.tour.outdoors_first)
    return result


async def _search_stronghold(
    body: Body, look: Callable[[], Awaitable[BlockPos | None]], state: Finding, radius: int | None
) -> BlockPos:
    """Eyes would only lead back to this one."""
    cell = await find_structure(body, "stronghold", state, radius)
    if frame := await _tour(body, "stronghold", cell, look, state.tour):
        return frame
    state.tour = Tour()
    raise BodyError(
        f"we went through the stronghold at {cell} and saw no portal room",
        reason=Reason.NOT_FOUND,
        hint="a cave may have cut it off: look for more of its bricks nearby",
    )


async def _tour(
    body: Body, name: str, cell: BlockPos, found: Callable[[], Awaitable[Found | None]], tour: Tour
) -> Found | None:
    with Catching(*NO_ROUTE) as walk:
        await (come_in_sight_of(body, cell) if tour.seen else go_into(body, name, cell))
    # From close by, its other walls may lead in.
    if walk.error and body.world.pose.position.distance(cell.centre) > _CLOSE_BY:
        raise walk.error
    return await walk_through(body, STRUCTURES[name], found, tour)


async def go_into(body: Body, name: str, cell: BlockPos) -> None:
    """Stand on its floor near `cell`."""
    await come_in_sight_of(body, cell)
    if not STRUCTURES[name].floors:
        return
    if name in ("stronghold", "portal_room"):
        await seabed.go_under(body, cell)
    floors = await off_loop(partial(_floors, body.world.terrain.frozen(), cell, STRUCTURES[name]))
    goals = [Goal.near(at.centre._replace(y=at.y), 0.0, 0.6, 0.6) for at in floors]
    await body.travel(goals or [Goal.near(cell.centre, 3.0, 3.0, 3.0)])


def _floors(terrain: Terrain, cell: BlockPos, structure: Structure) -> list[BlockPos]:
    """A few cells to stand in. What is seen first is often a pier, far under the floor."""
    blocks, low = terrain.blocks, cell.offset(-8, -8, -8)
    states = terrain.region(low, cell.offset(8, 48, 8))
    air = blocks.is_air[states]
    floor = flags_of(blocks, structure.floors)[states[:-2]] & air[1:-1] & air[2:]
    by_layer = floor.sum(axis=(1, 2))
    floor[by_layer < min(by_layer.max(), _LEDGE)] = False
    cells = [low.offset(x, y + 1, z) for y, z, x in np.argwhere(floor).tolist()]
    return sorted(cells, key=partial(math.dist, cell))[:64:8]


def _is_another(cell: BlockPos, spent: Collection[BlockPos]) -> bool:
    return all(math.dist(cell[::2], other[::2]) > SAME_WITHIN for other in spent)


def _marks_in_sight(
    terrain: Terrain, eye: Vec3, structure: Structure, xray: bool
) -> list[BlockPos]:
    """The nearest first. Sections whose palettes lack them cost next to nothing."""
    blocks = terrain.blocks
    states = np.flatnonzero(flags_of(blocks, structure.marks)).tolist()
    sieve = Sieve(terrain, states, eye.cell, structure.sight, structure.sight)
    if not sieve.total:
        return []
    if xray:
        return sieve.nearest(_MOST_RAYS)
    sieve.keep_beside(np.flatnonzero(blocks.is_air | blocks.is_water).tolist())
    cells = np.array([*sieve.nearest(_NEAREST_RAYS), *sieve.sample(_MOST_RAYS)]).reshape(-1, 3)
    cells = cells[np.linalg.norm(cells - np.array(eye), axis=1) <= structure.sight]
    return sorted(set(blocks_in_sight(terrain, eye, cells)), key=partial(math.dist, eye))

"""The chests that are ours to sort at a place, and where another one goes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from actors.body import Body
from actors.builder.hut import Hut
from actors.game import BlockPos, Face
from actors.game.categories import category_of, in_order
from actors.gate import whose_station
from actors.jobs.context import JobContext, JobView
from actors.movement import Goal
from actors.recall.places import MOST_LISTED
from actors.runtime import BodyError, Reason
from actors.skills.blocks.place import place_block
from actors.workshop import shelving, stations
from actors.workshop.shelving import CHEST_SLOTS, Chest, Chests, Thing, Things
from actors.world import World

_LEFT_ALONE = ("ender_chest", "trapped_chest", "shulker_box")
_SIDES = (Face.NORTH, Face.EAST, Face.SOUTH, Face.WEST)
_MOST_ADDED, _MOST_LISTED = 10, 8
_BESIDE = 2.5


async def chests_near(
    view: JobView, centre: BlockPos, radius: int, also: Sequence[BlockPos] = ()
) -> dict[BlockPos, Mapping[str, int] | None]:
    """One cell of each, nearest first, with what it was last seen to hold.

    One that a hopper empties is part of a machine, and a shulker box is packed for a purpose.
    """
    world, found = view.world, dict[BlockPos, Mapping[str, int] | None]()
    places = await view.recall.places("chest", limit=MOST_LISTED)
    within = min(radius, world.limits.max_action_distance)
    for place in sorted(places, key=lambda place: place.position.centre.distance(centre.centre)):
        at, halves = place.position, world.terrain.halves(place.position)
        is_near = at.centre.distance(centre.centre) <= within or any(c in also for c in halves)
        if not is_near or (place.block or "").endswith(_LEFT_ALONE):
            continue
        is_drained = any(world.terrain.block(c.beside(Face.DOWN)).name == "hopper" for c in halves)
        is_barred = any(world.is_off_limits(cell) or cell in found for cell in halves)
        if whose_station(world, at).is_free and not (is_drained or is_barred):
            found[at] = place.contents
    return found


def as_remembered(world: World, at: BlockPos, contents: Mapping[str, int] | None) -> Chest:
    items = world.game.items.by_name
    known = {name: count for name, count in (contents or {}).items() if name in items}
    things = Things({Thing(name, items[name].stack_size): n for name, n in known.items()})
    return Chest(CHEST_SLOTS * len(world.terrain.halves(at)), things)


def kinds_in(world: World, things: Things) -> list[str]:
    names = sorted((thing.name for thing in things), key=partial(in_order, world.game))
    return list(dict.fromkeys(category_of(world.game, name).value for name in names))


def listed(counts: Mapping[str, int]) -> str:
    parts = [f"{count} {name}" for name, count in counts.items()]
    more = f" and {len(parts) - _MOST_LISTED} more kinds" if parts[_MOST_LISTED:] else ""
    return ", ".join(parts[:_MOST_LISTED]) + more


async def to_add(view: JobView, centre: BlockPos, chests: Chests, spare: Things) -> tuple[int, int]:
    """How many more chests it takes for the room alone, and how many we will place."""
    world = view.world
    least, wanted = shelving.chests_lacking(world.game, chests, spare)
    if hut := await _hut_at(view, centre):
        apart, joining = _free_cells(world, hut)
        wanted = min(max(least, min(wanted, len(apart))), len(apart) + len(joining))
    return least, min(wanted, _MOST_ADDED)


async def place_chest(job: JobContext[Any], centre: BlockPos, others: list[BlockPos]) -> BlockPos:
    """Along a wall of our hut if that is there, else near the `others`, else near the `centre`."""
    hut, chest = await _hut_at(job, centre), job.world.game.items.named("chest")

    async def place(body: Body) -> BlockPos:
        if hut is None:
            near = others[0] if others else centre
            await body.travel([Goal.near(near.centre, _BESIDE, _BESIDE, _BESIDE)])
            return await stations.put_down(body, chest)
        await body.travel([Goal.near(hut.middle.centre, 0.5)])
        apart, joining = _free_cells(body.world, hut)
        if not (cells := apart + joining):
            raise BodyError("our hut has no room for another chest", reason=Reason.NO_ROOM)
        return (await place_block(body.naming(cells[0]), cells[0], chest)).position

    return await job.act(place)


async def _hut_at(view: JobView, centre: BlockPos) -> Hut | None:
    """None too if it has neither a chest nor room for one."""
    world, home = view.world, await view.recall.home()
    is_near = home and home.centre.distance(centre.centre) <= 2 * _BESIDE
    hut = Hut.round(world, home if home and is_near else centre)
    has_chest = hut and any(world.terrain.block(at).name == "chest" for at in hut.along_the_walls)
    return hut if hut and (has_chest or any(_free_cells(world, hut))) else None


def _free_cells(world: World, hut: Hut) -> tuple[list[BlockPos], list[BlockPos]]:
    """Those where chests would stay single, and those where they may join another."""
    terrain, apart, joining = world.terrain, list[BlockPos](), list[BlockPos]()
    for cell in hut.along_the_walls:
        if terrain.block(cell).replaceable or not terrain.is_loaded(cell):
            beside = [cell.beside(side) for side in _SIDES]
            joins = any(at in apart or terrain.block(at).name == "chest" for at in beside)
            (joining if joins else apart).append(cell)
    return apart, joining

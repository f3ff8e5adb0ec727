"""The searches of `explore` that go far: for a structure, and for a biome."""

import math
from collections.abc import Collection
from functools import partial
from typing import Any

from actors.body import Body
from actors.game import BlockPos
from actors.game.structures import STRUCTURES
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.crossing import reach, reaching_first
from actors.jobs.kinds.materials import gather, gathering_first, tools_to_dig
from actors.runtime import NO_ROUTE, Catching, Reason
from actors.skills.travel import gateways, scout, structures, void
from actors.skills.travel.eyes import EYE, is_located
from actors.skills.travel.ground import Destination, on_ground
from actors.skills.travel.structures import Finding
from actors.world import World
from actors.world.biomes import middle_of
from actors.world.slots import CARRIED

_BY_EYES = ("stronghold", "portal_room")
_EYES, _DIGGING = 3, 250
_NEAR_ENOUGH, _SILVERFISH_HEALTH = 48, 8.0


def needs_for(world: World, name: str, state: Finding) -> dict[str, int]:
    """Tools for the whole way before it begins; after that, only what has run out."""
    dimension, needs = STRUCTURES[name].dimension, dict[str, int]()
    if world.vitals.creative or structures.known(world, name):
        return needs
    if name in _BY_EYES and not (
        structures.known(world, "stronghold") or is_located(state.bearings)
    ):
        needs |= {} if world.slots.materials()[EYE] else {EYE: _EYES}
        needs |= {} if state.bearings.lines else tools_to_dig(world, "pickaxe", _DIGGING)
    if name in _BY_EYES and not (
        state.bearings.lines or state.tour.seen or _can_face_silverfish(world)
    ):
        needs["stone_axe"] = 1
    if dimension == "the_end" and not void.is_outer(world):
        needs[gateways.PEARL] = gateways.THERE_AND_BACK
    return needs | ({"pickaxe": 1} if name in _BY_EYES or dimension != "overworld" else {})


def _can_face_silverfish(world: World) -> bool:
    """One that lives through a blow calls others out of the walls."""
    blows = (stack.traits.attack_damage for _, stack in world.slots.stacks(CARRIED))
    return world.sky.is_peaceful or max(blows, default=0) >= _SILVERFISH_HEALTH


async def preview_structure(view: JobView, name: str, radius: int | None) -> Preview:
    world = view.world
    await structures.sight(world, name)
    steps = structures.steps_to(world, name, radius)
    whole = await reaching_first(view, STRUCTURES[name].dimension, Preview(steps))
    return await gathering_first(view, needs_for(world, name, Finding()), whole, abroad=True)


async def find_structure(
    job: JobContext[Any], name: str, state: Finding, radius: int | None
) -> BlockPos:
    """End inside it if there is a way in, and name that spot after it, if the name is free."""
    world, cell = job.world, None
    await structures.sight(world, name)
    while cell is None:
        await gather(job, needs_for(world, name, state), abroad=True)
        await reach(job, STRUCTURES[name].dimension)
        job.report(f"looking for a {name}", job.done, job.total)
        with Catching(Reason.NO_ITEM) as search:
            cell = await job.act(
                partial(structures.find_structure, name=name, state=state, radius=radius)
            )
        if search.error and EYE not in needs_for(world, name, state):
            raise search.error
    job.result["found"] = cell._asdict()
    with Catching(*NO_ROUTE) as walk:
        await job.act(partial(structures.go_into, name=name, cell=cell))
    if walk.error:
        job.result["notEntered"] = walk.error.why
        return cell
    with Catching(Reason.NO_TARGET) as taken:
        await job.recall.locate(name)
    if taken.error:
        await job.recall.name_place(name)
    return world.pose.position.cell if STRUCTURES[name].floors else cell


async def find_biome(
    body: Body,
    biomes: Collection[str],
    centre: BlockPos,
    radius: int,
    state: Finding,
) -> BlockPos | None:
    """Walk until one is close by. Raises `Leashed`, and `BodyError` if we get nowhere."""
    world, leash = body.world, body.world.leash.around(centre)

    def allows(cell: BlockPos) -> bool:
        return (
            math.dist(cell[::2], centre[::2]) <= radius
            and leash.allows(cell)
            and cell in world.border.inside
        )

    async def is_near() -> bool:
        return _biome_near(world, biomes) is not None

    if await scout.scout(body, biomes, allows, is_near, state.scouting, state):
        return _biome_near(world, biomes)
    if leash.length < radius:
        raise leash.stop("we found none")
    return None


def _biome_near(world: World, biomes: Collection[str]) -> BlockPos | None:
    """On the ground, or for a cave's biome at y 0."""
    terrain, here = world.terrain, world.pose.position.cell
    if terrain.biome_at(here) in biomes:
        return here
    middles = (
        middle_of(at)
        for at, names in terrain.biomes_seen.squares.items()
        if not {*names}.isdisjoint(biomes)
    )
    for cell in (at for at in middles if math.dist(at[::2], here[::2]) <= _NEAR_ENOUGH):
        ground = on_ground(world, Destination(cell.x, None, cell.z)).cell
        return (
            ground
            if terrain.biome_at(ground) in biomes or terrain.biome_at(cell) not in biomes
            else cell
        )
    return None

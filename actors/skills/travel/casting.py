"""The work with buckets that casts a portal's frame.

To cast a block we pour water beside its cell, then lava into it, and scoop the water up again. The
lava sets as it is poured, so it never flows, and the water is out for about a second.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import trio

from actors.body.body import Body
from actors.body.runner import JOB_CLEANUP_SECONDS
from actors.game import BlockPos, Face, Vec3
from actors.gate import Land
from actors.movement import Goal
from actors.runtime import BodyError, Reason, off_loop, trying_target
from actors.skills.items import buckets
from actors.skills.travel import frame_sites as sites
from actors.skills.travel.frame_sites import Frame, Spot
from actors.world import World
from actors.world.claims import Claim, Maker
from actors.world.portals import NETHER
from actors.world.search import find_blocks

_POOL_RADIUS, _POOL_HEIGHT, _MOST_SOURCES = 20, 8, 400
_MOST_TRIES, _SOURCES_A_TRY = 4, 12
_GAPS = 2.3, 1.1
"""From the lava. We go to its very edge only if a corner hides it."""
CASTS: Sequence[tuple[Spot, Spot]] = (
    ((1, 4, 0), (2, 4, 0)),
    ((2, 4, 0), (3, 4, 0)),
    *(((u, v, 0), (inner, v, 0)) for v in (3, 2, 1) for u, inner in ((0, 1), (3, 2))),
    *(((u, 0, 0), (u, 1, 0)) for u in (1, 2)),
)
"""Each block of the frame, and where its water goes."""


async def pour(body: Body, frame: Frame, cell: BlockPos, water: BlockPos) -> None:
    """One block. However that ends, we scoop up what is out, or say that it is."""
    world, item = body.world, body.world.game.items.named
    try:
        await buckets.use_on(body, water, item("water_bucket"))
        if water in water_in(world, frame):
            await buckets.use_on(body, cell, item("lava_bucket"))
            await world.until(partial(_has_set, world, cell), 0.5)
        await _scoop_up(body, frame, cell)
    except (BodyError, trio.Cancelled):
        left = f"we may have left water at {water}, or lava beside it"
        body.progress.notes.append(left)
        if not world.vitals.dead and world.dimension != NETHER:
            with trio.move_on_after(JOB_CLEANUP_SECONDS, shield=True), suppress(BodyError):
                await world.round_trip()  # Our last bucket may not have shown yet.
                await _scoop_up(body, frame, cell)
                body.progress.notes.remove(left)
        raise
    if not _has_set(world, cell):
        raise BodyError(f"no obsidian formed at {cell}", reason=Reason.CHANGED)


async def _scoop_up(body: Body, frame: Frame, cell: BlockPos) -> None:
    world = body.world
    if world.terrain.block(cell).name == "lava":
        await buckets.use_on(body, cell, world.game.items.named("bucket"))
    if _has_set(world, cell):
        world.claims.set_claims([(cell, Claim("obsidian", Maker.US))])
    await take_water_back(body, frame)


def _has_set(world: World, cell: BlockPos) -> bool:
    return world.terrain.block(cell).name == "obsidian"


def water_in(world: World, frame: Frame) -> list[BlockPos]:
    cells, source = frame.cells(water for _, water in CASTS), world.game.blocks.state("water")
    return [cell for cell in dict.fromkeys(cells) if world.terrain.state(*cell) == source]


async def take_water_back(body: Body, frame: Frame) -> None:
    world = body.world
    for cell in water_in(world, frame):
        if not world.slots.materials()["bucket"]:
            raise run_out("bucket")
        if not buckets.aim_at(world, cell, bucket := world.game.items.named("bucket")):
            await stand_before(body, frame)
        await buckets.use_on(body, cell, bucket)


async def fetch_lava(body: Body) -> None:
    """Unless we carry some. We stand above its surface, and may reach across it."""
    world, bucket, tried = body.world, body.world.game.items.named("bucket"), set[BlockPos]()
    for _ in range(_MOST_TRIES):
        if world.slots.materials()["lava_bucket"]:
            return
        sources = [cell for cell in await pool(world) if cell not in tried][:_SOURCES_A_TRY]
        if not (sources and world.slots.materials()["bucket"]):
            break

        def in_reach(cells: Sequence[BlockPos] = sources) -> BlockPos | None:
            return next((cell for cell in cells if buckets.aim_at(world, cell, bucket)), None)

        with trying_target():
            for gap in _GAPS:
                if not in_reach():
                    shores = [
                        Goal.near(c.centre.offset(0, 0.5, 0), gap, 0.01, 1.01) for c in sources
                    ]
                    tried.add((await body.travel(shores)).point.cell.beside(Face.DOWN))
            if cell := in_reach():
                await buckets.use_on(body, cell, bucket)
    if not world.slots.materials()["lava_bucket"]:
        raise run_out("lava in reach")


async def pool(world: World) -> list[BlockPos]:
    """The wild sources of lava near us that lie open, the nearest first."""
    terrain, source = world.terrain, world.game.blocks.state("lava")
    cells = await exposed(world, "lava")
    return [
        c for c in cells if terrain.state(*c) == source and terrain.block(c.beside(Face.UP)).air
    ]


async def exposed(world: World, name: str) -> list[BlockPos]:
    veil, land, here = await world.vision.look(), Land.of(world).frozen(), world.pose.position.cell
    terrain = veil.terrain.without([name], world.off_limits)

    def search() -> list[BlockPos]:
        find = partial(find_blocks, radius=_POOL_RADIUS, height=_POOL_HEIGHT, limit=_MOST_SOURCES)
        found = find(terrain, [name], here, exposed_only=True, among=veil.among([name]))
        return list(filter(land.may_take, found.positions))

    return await off_loop(search)


async def stand_before(body: Body, frame: Frame) -> None:
    await body.travel([Goal.near(Vec3(*frame.at(sites.STANCE)).standing_point, 0.1, 0.01, 0.01)])


def run_out(what: str) -> BodyError:
    return BodyError(f"the portal is unfinished: we have no {what}", reason=Reason.INCOMPLETE)

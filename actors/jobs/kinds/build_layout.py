"""Where a blueprint will stand, and what a dry run says of it there."""

import math
import zlib
from functools import partial
from typing import Any

import attrs

from actors.builder.blueprint import Blueprint
from actors.builder.findings import findings_of
from actors.builder.footing import base_of, foundation_block, on_the_ground, with_foundation
from actors.builder.report import summarise
from actors.builder.site import Bill, BuildSite
from actors.builder.sketch import sketch_of
from actors.builder.stored import to_bytes
from actors.game import BlockPos
from actors.gate import Land
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.build_request import BuildRequest
from actors.jobs.kinds.materials import gathering_first
from actors.jobs.kinds.site import Plot, Site, ground_range, level_plot
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.travel import goto
from actors.world import World
from actors.world.limits import Area

_MOST_PROPOSALS = 8
_CELLS_TRIED = 20_000
"""Sites are tried for a door that can be reached until their cells add up to this."""


@attrs.frozen
class Layout:
    blueprint: Blueprint
    origin: BlockPos

    @property
    def area(self) -> Area:
        corners = self.blueprint.low, self.blueprint.high
        return Area.around([self.origin.offset(*corner) for corner in corners])


async def check_request(view: JobView, request: BuildRequest, blueprint: Blueprint) -> None:
    """For `prepare`, so it chooses no site. Raises `BodyError`."""
    world = view.world
    if request.foundation:
        foundation_block(world.game, blueprint, request.foundation)
    if request.origin and request.site.is_given:
        raise BodyError("a build is at a point or near one, not both", reason=Reason.BAD_ARGUMENT)
    if request.corner:
        site = BuildSite(world, blueprint, request.corner, request.replace)
        site.check_distance()
        await off_loop(site.check_allowed)
    else:
        _named(request).check(world)


async def lay_out(view: JobView, request: BuildRequest, blueprint: Blueprint) -> Layout:
    """As the last dry run of this request showed it, or else as it would. Raises `BodyError`.

    While the place is not loaded it is a guess, which `settle` makes good.
    """
    key = await _key(view, request, blueprint)
    layout: Layout | None = view.proposals.get(key)
    if layout is None:
        return await _chosen(view, request, blueprint)
    if request.origin is None and not await _is_free(view.world, layout):
        del view.proposals[key]
        raise BodyError(
            f"the site at {layout.origin} that the dry run showed is no longer free",
            reason=Reason.NOT_OURS,
            hint="repeat the dry run to see another",
        )
    return layout


async def propose(view: JobView, request: BuildRequest, blueprint: Blueprint) -> Layout:
    """For a dry run. The job keeps to it, even if we fetch the materials in between."""
    layout, key = await _chosen(view, request, blueprint), await _key(view, request, blueprint)
    view.proposals.pop(key, None)
    if request.corner is None and view.world.terrain.has_all(layout.area):
        view.proposals[key] = layout
    if len(view.proposals) > _MOST_PROPOSALS:
        del view.proposals[next(iter(view.proposals))]
    return layout


async def settle(job: JobContext[Any], request: BuildRequest, blueprint: Blueprint) -> Layout:
    """A job asks once, before it changes a block, and keeps the answer. Raises `BodyError`."""
    layout = await lay_out(job, request, blueprint)
    if request.corner is None or request.foundation:
        for corner in (layout.area.low, layout.area.high):
            if not job.world.terrain.is_loaded(corner):
                await job.act(partial(goto.come_in_sight_of, cell=corner))
                layout = await lay_out(job, request, blueprint)
    job.proposals.pop(await _key(job, request, blueprint), None)
    return layout


async def _key(view: JobView, request: BuildRequest, blueprint: Blueprint) -> object:
    if request.corner:
        return None
    place = view.bot.whereabouts.key, view.world.dimension, request.origin, request.site
    return *place, request.foundation, await off_loop(lambda: zlib.crc32(to_bytes(blueprint)))


def _named(request: BuildRequest) -> Site:
    return Site(*request.origin) if request.origin else request.site


async def _is_free(world: World, layout: Layout) -> bool:
    area, size, land = layout.area, layout.blueprint.size, Land.of(world).frozen()
    if any(land.spares(cell) for cell, _ in world.claims.within(area)):
        return False
    floor = Plot(area.low, size.x, size.z).cells() if world.terrain.has_all(area) else ()
    return await off_loop(lambda: all(land.whose(cell).is_free for cell in floor))


async def _chosen(view: JobView, request: BuildRequest, blueprint: Blueprint) -> Layout:
    world, named = view.world, _named(request)
    if request.corner and not request.foundation:
        return Layout(blueprint, request.corner)
    cell = await named.locate(view) if named.is_given else world.pose.position.cell
    guess = Layout(blueprint, cell)
    if not world.terrain.has_all(guess.area if request.origin else Area(cell, cell)):
        return guess
    game, terrain, heights = world.game, world.terrain.frozen(), ground_range(world.terrain, cell)
    # What we have built is no ground, or the same call again would put another on top of it.
    air, ours = game.blocks.state("air"), world.claims.within(guess.area.grown(len(heights)))
    bare = terrain.frozen()
    bare.update([(at, air) for at, claim in ours if claim.ours and request.corner is None])
    base = await off_loop(partial(base_of, blueprint))
    sketch = await off_loop(partial(sketch_of, game.blocks, blueprint, BlockPos(0, 0, 0)))

    def grounded(at: BlockPos) -> tuple[BlockPos, bool]:
        there = sketch.moved_to(sketch.low.offset(at.x, 0, at.z))
        found = on_the_ground(game, bare, there, base, heights, founded=bool(request.foundation))
        if found is None:
            raise BodyError(
                f"there is no ground at {at.x},{at.z}", reason=Reason.NOT_FOUND, hint="give a y"
            )
        return at._replace(y=found[0]), found[1]

    def on_plot(plot: Plot) -> tuple[BlockPos, bool]:
        return grounded(plot.corner.offset(1 - blueprint.low.x, 0, 1 - blueprint.low.z))

    if request.origin:
        origin = request.corner or (await off_loop(partial(grounded, cell)))[0]
    else:
        size = blueprint.size
        plot = await level_plot(
            view,
            cell,
            size.x + 2,
            depth=size.z + 2,
            height=size.y,
            preferred=(lambda plot: on_plot(plot)[1], min(_CELLS_TRIED // math.prod(size), 32)),
        )
        origin, _ = await off_loop(partial(on_plot, plot))
    if request.foundation:
        block = foundation_block(game, blueprint, request.foundation)
        # One that we laid before, and its scaffolds, are not what it rests on.
        under = world.claims.within(Layout(blueprint, origin).area.grown(len(heights)))
        land = Land.of(world)
        terrain.update(
            (at, air)
            for at, claim in under
            if claim.ours and (claim.block == block.block.name or not land.spares(at))
        )
        blueprint = await off_loop(
            partial(with_foundation, game, terrain, blueprint, origin, block)
        )
    return Layout(blueprint, origin)


async def preview_of(view: JobView, request: BuildRequest, layout: Layout, bill: Bill) -> Preview:
    steps = [f"clear {bill.to_clear} cells"] if bill.to_clear else []
    if bill.spent:
        size = " x ".join(map(str, bill.size))
        steps.append(f"place {bill.spent.total()} blocks, {size} from {layout.origin}")
    work = Preview(steps, dict(bill.needed.most_common()), summarise(bill.skipped))
    work = attrs.evolve(work, notes=[f"not waterlogged: {why}" for why in summarise(bill.left_dry)])
    work = await _on_site(view.world, request, layout, bill, work)
    if request.gather and bill.missing:
        return await gathering_first(view, bill.needed, work)
    lacking = [f"{count} more {name}" for name, count in bill.missing.most_common()]
    return attrs.evolve(work, shortages=[*lacking, *work.shortages])


async def _on_site(
    world: World, request: BuildRequest, layout: Layout, bill: Bill, work: Preview
) -> Preview:
    """`work` with what the ground will make of it."""
    game, veil, area, origin = world.game, world.vision.veil, layout.area, layout.origin
    sketch = await off_loop(partial(sketch_of, game.blocks, layout.blueprint, origin, bill.skipped))
    work = attrs.evolve(work, sketch=sketch)
    if not veil.terrain.has_all(area):
        later = "" if request.corner else ", and where it stands is settled once we are there"
        note = f"the site is not all loaded, so its ground is unknown{later}"
        return attrs.evolve(work, notes=[*work.notes, note])

    def look() -> Preview:
        terrain, base = veil.over(area.low, area.high), base_of(layout.blueprint)
        found = findings_of(game, terrain, sketch, base, origin)
        notes = [] if request.corner else [f"its x,y,z will be {origin}"]
        notes += found.lines()
        if found.hanging and not request.foundation:
            notes.append('"foundation" fills in under it')
        site = {
            "origin": origin._asdict(),
            "cut": found.cut.total(),
            "buried": found.buried + found.covered.total(),
            "hanging": found.hanging,
            "doors": {str(cell): why is None for cell, why in found.doors.items()},
        }
        return attrs.evolve(work, notes=[*work.notes, *notes], site=site)

    return await off_loop(look)

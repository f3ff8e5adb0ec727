"""The `farm` job with an item: making a field, and keeping it."""

from collections import Counter
from functools import partial
from typing import Any

import attrs
import numpy as np

from actors.body import Body
from actors.farming import digging, lighting, tending
from actors.farming.field import Field
from actors.farming.ground import SEARCHED, Ground, around_water, bed_side, square
from actors.farming.plants import Form, Plant
from actors.game import BlockPos, Face
from actors.gate import Land
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.finding import remembered
from actors.jobs.kinds.materials import fetch_after_death, gather, gathering_first
from actors.jobs.kinds.site import Site, SiteState, level_plot
from actors.jobs.kinds.store import StoreJob
from actors.obtain import ObtainState, habitats
from actors.runtime import BodyError, Catching, Reason, off_loop, trying_target
from actors.skills.travel.ground import surface_height
from actors.world import World
from actors.world.light import light_at
from actors.world.search import find_blocks

_LOOK_EVERY = 45.0
_LIGHT_TO_GROW = 9
_MOST_COUNTED = 1500
_WORTH_A_TRIP = 64
_SURE_SHARE = 0.6
"""Of the seed that the plants in sight would give on average."""
_NOT_TO_BE_HAD = (Reason.UNOBTAINABLE, Reason.NOT_FOUND, Reason.NOT_OURS)


@attrs.define
class SowingState(SiteState):
    made: Field | None = None
    harvested: int = 0
    needs: dict[str, int] = attrs.Factory(dict)
    """What we are out gathering."""
    inventory: ObtainState = attrs.Factory(ObtainState)
    """For going back to what a death made us drop."""
    gathers: bool = True
    """Until a search for more seed has failed."""
    is_lit: bool = False
    unlit: str = ""
    """Why there were no torches to be had."""
    unstored: dict[str, int] = attrs.Factory(dict)
    """What did not fit into our chests at the last trip."""


@attrs.frozen
class Sowing:
    plant: Plant
    site: Site
    half: int
    count: int | None
    tend: bool
    dense: bool

    async def preview(self, view: JobView) -> Preview:
        world, plant, centre = view.world, self.plant, await self.site.locate(view)
        if not world.terrain.is_loaded(centre):
            unseen = Preview([f"go to {centre}, and lay out a field of {plant.item} there"])
            return await gathering_first(view, {plant.seed: 1}, unseen)
        with Catching(Reason.NOT_FOUND) as chosen:
            field = await self._choose(view, centre)
        if chosen.error:
            return Preview([], shortages=[chosen.error.why])
        needs, bare = await self._needs(view, field), len(field.bare(world))
        needs["torch"] = len(lighting.torch_cells(world, field))
        seeds = max(needs[plant.seed], plant.seeds_in(world.slots.materials()))
        steps = {
            f"level the ground at {field.plots[0]}": bare and field.soil,
            "pour water in its middle": field.lacks_water(world),
            f"sow {min(seeds, bare)} {plant.seed}": bare,
            f"put up {needs['torch']} torch": needs["torch"],
            f"find or grow the seed for {bare - seeds} more": seeds < bare and not self.count,
            f"harvest {self.count} {plant.item}, and sow again": self.count,
            "harvest and sow again until stopped": self.tend,
        }
        return await gathering_first(view, needs, Preview([s for s, due in steps.items() if due]))

    async def run(self, job: JobContext[Any]) -> str:
        state: SowingState = job.state
        await fetch_after_death(job, state.inventory)
        if state.made is None:
            state.made = await self._choose(job, await self.site.settle(job))
            await job.save()
        field = state.made
        if {*state.needs} == {"torch"}:
            await self._light(job, field)
        elif not (state.needs or job.world.terrain.is_loaded(field.plots[0])):
            await job.act(partial(tending.come_to, field=field))
        # Each pass may leave seed for the next, or wear a hoe out.
        while True:
            await self._supply(job, field)
            before = field.sown(job.world), state.harvested, len(field.failed)
            with Catching(Reason.NO_ITEM) as worked:
                await job.act(partial(self._work, job, field))
            if before == (field.sown(job.world), state.harvested, len(field.failed)):
                break
        if worked.error:
            raise BodyError(worked.error.why, reason=Reason.INCOMPLETE, hint=worked.error.hint)
        await self._light(job, field)
        if self._is_done(job, field):
            return self._summary(job, field)
        if not field.sown(job.world):
            raise BodyError(f"no {self.plant.seed} could be sown", reason=Reason.INCOMPLETE)
        field.note_wait(job.world, _LOOK_EVERY)
        if self.tend and state.harvested > job.result.get("harvested", 0):
            field.failed.clear()
        job.result["harvested"] = state.harvested
        if self.tend and not field.bare(job.world):
            await self._store(job)
        return await job.rest(_LOOK_EVERY, f"{self._summary(job, field)}; waiting for it to grow")

    async def _choose(self, view: JobView, centre: BlockPos) -> Field:
        world, plant, half = view.world, self.plant, self.half
        is_exact = self.site.x is not None or (self.site.place and world.claims.is_shared(centre))
        searched = int(min(SEARCHED, world.limits.max_action_distance))
        ground, full = Ground(world, centre), (2 * half + 1) ** 2
        old = await off_loop(partial(ground.standing, plant, half if is_exact else searched))
        fewest = full // (2 if plant.form is Form.CROP and plant.water and self.dense else 6)
        if old and len(old.plots) >= fewest and not (is_exact and plant.water):
            return old
        if not plant.water:
            radius = half + 1 if is_exact else min(searched, SEARCHED // 2)
            if field := await off_loop(partial(ground.spots, plant, full // 4, radius)):
                return field
            raise BodyError(
                f"we see no wild ground for {plant.item} within {radius} blocks of {centre}",
                reason=Reason.NOT_FOUND,
                hint="give another place",
            )
        if is_exact:
            if self.site.y is None:
                heights = (surface_height(world, at.x, at.z) for at in square(centre, half))
                centre = centre._replace(y=int(np.median([y or centre.y for y in heights])))
            field = around_water(world, plant, centre.beside(Face.DOWN), half, dense=self.dense)
            return attrs.evolve(field, named=True)
        if not any(world.slots.materials()[name] for name in ("bucket", "water_bucket")):
            along = half if plant.is_tilled else 2 * half
            shore = partial(ground.shore, plant, along, dense=self.dense, radius=searched)
            if field := await off_loop(shore):
                return field
        plot = await level_plot(view, centre, 2 * half + 1, soil=True)
        return around_water(world, plant, plot.middle.beside(Face.DOWN), half, dense=self.dense)

    async def _needs(self, view: JobView, field: Field, *, gathers: bool = True) -> Counter[str]:
        """Of seed, what is to be had nearby if it `gathers`. The rest is grown."""
        world, plant = view.world, self.plant
        bare, is_new = field.bare(world), not field.sown(world)
        seeds = plant.seeds_in(world.slots.materials())
        if gathers and seeds < len(bare):
            seeds += await self._seed_nearby(view, field)
        plots = bare[: max(seeds, is_new)]
        holders = [world.terrain.block(plot.beside(bed_side(plant))).name for plot in plots]
        needs = Counter({plant.seed: len(plots), "water_bucket": int(field.lacks_water(world))})
        needs["hoe"] = int(plant.is_tilled and any(name != "farmland" for name in holders))
        if plant.bed:
            needs[plant.bed] = sum(name != plant.bed for name in holders)
        if plots and plant.is_tilled and _is_dark(world, field):
            needs["torch"] = len(lighting.torch_cells(world, field))
        return needs

    async def _seed_nearby(self, view: JobView, field: Field) -> int:
        """In our chests, and on wild plants."""
        world, plant, at = view.world, self.plant, field.plots[0]
        terrain, land, found = world.terrain.frozen(), Land.of(world).frozen(), Counter[str]()
        for chest in await view.recall.places("chest"):
            if chest.position.centre.distance(at.centre) <= SEARCHED:
                found.update(chest.contents if chest.shared else chest.stored)
        wild, area = habitats.of_blocks(world.game), field.area.grown(1)
        drops = (y for n in {plant.seed, plant.item} for y in world.game.drops.from_blocks(n))
        yields = {y.source: y for y in drops if y.source in wild and not y.needs}

        def count() -> Counter[str]:
            near = find_blocks(terrain, yields, at, radius=SEARCHED, height=16, limit=_MOST_COUNTED)
            cells = (cell for cell in near.positions if cell not in area and land.may_take(cell))
            kinds = Counter(terrain.block(cell).name for cell in cells)
            for name, blocks in kinds.items():
                found[yields[name].item] += int(blocks * yields[name].average * _SURE_SHARE)
            return found

        return plant.seeds_in(await off_loop(count))

    async def _supply(self, job: JobContext[Any], field: Field) -> None:
        """What is asked for is kept, so that it does not drift."""
        state: SowingState = job.state
        if not state.needs and not (self.count and state.harvested >= self.count):
            state.needs = dict(await self._needs(job, field, gathers=state.gathers))
        with Catching(*_NOT_TO_BE_HAD) as gathered:
            await gather(job, state.needs)
        state.needs = {}
        if gathered.error and not (state.gathers and field.sown(job.world)):
            raise gathered.error
        if gathered.error:
            state.gathers = False
            job.forget("obtain")

    async def _work(self, job: JobContext[Any], field: Field, body: Body) -> None:
        world, plant, state = body.world, self.plant, job.state
        await tending.come_to(body, field)
        with job.measuring(partial(self._report, job, field)):
            if field.lacks_water(world):
                await tending.each_of(body, field, field.soil, partial(digging.level, body, field))
                await digging.pour(body, field)
            if field.bare(world) and _is_dark(world, field):
                await lighting.light(body, field)
            await tending.sow(body, field, len(field.plots))
            while not self._is_done(job, field):
                had, counted = world.slots.totals()[plant.item], state.harvested

                def enough(had: int = had, counted: int = counted) -> bool:
                    state.harvested = counted + max(world.slots.totals()[plant.item] - had, 0)
                    return bool(self.count and state.harvested >= self.count)

                try:
                    await tending.reap(body, field, enough)
                finally:
                    enough()
                if self._is_done(job, field):
                    break
                await tending.sow(body, field, len(field.plots))
                if self.tend or not await tending.feed(body, field, 1):
                    break

    async def _light(self, job: JobContext[Any], field: Field) -> None:
        state: SowingState = job.state
        if not state.is_lit and field.sown(job.world):
            state.needs = state.needs or {"torch": len(lighting.torch_cells(job.world, field))}
            with Catching(*_NOT_TO_BE_HAD) as gathered:
                await gather(job, state.needs)
            job.forget("obtain")
            state.needs, state.unlit = {}, gathered.error.why if gathered.error else ""
            await job.act(partial(_come_and_light, field=field))
            state.is_lit = True

    async def _store(self, job: JobContext[Any]) -> None:
        """The harvest and the spare seed, a stack at a time, if we have a chest."""
        state: SowingState = job.state
        for name in dict.fromkeys((self.plant.item, self.plant.seed)):
            gained = job.world.slots.owned()[name] - state.unstored.get(name, 0)
            if gained >= _WORTH_A_TRIP and await remembered(job, "chest", ours=True):
                job.forget("store")
                with trying_target(Reason.FULL, Reason.NOT_FOUND) as tried:
                    await job.child("store", StoreJob(name), "storing the harvest")
                state.unstored[name] = job.world.slots.owned()[name]
                job.result.update({"notStored": tried.error.why} if tried.error else {})

    def _is_done(self, job: JobContext[Any], field: Field) -> bool:
        if self.count:
            return bool(job.state.harvested >= self.count)
        return not self.tend and not field.bare(job.world)

    def _report(self, job: JobContext[Any], field: Field) -> None:
        if not job.bot.in_world:
            return
        if self.count or self.tend:
            job.report("farming", job.state.harvested, self.count or 0)
        else:
            job.report("sowing", len(field.sown(job.world)), len(field.plots))

    def _summary(self, job: JobContext[Any], field: Field) -> str:
        state: SowingState = job.state
        sown, plots, item = len(field.sown(job.world)), len(field.plots), self.plant.item
        job.result["field"] = str(field.area)
        parts = {
            f"harvested {state.harvested} {item}": state.harvested,
            f"{sown} of {plots} plots at {field.plots[0]} are sown with {self.plant.seed}": True,
            f"it has no torches, since {state.unlit}": state.unlit,
        }
        return "; ".join(part for part, applies in parts.items() if applies)


async def _come_and_light(body: Body, field: Field) -> None:
    await tending.come_to(body, field)
    await lighting.light(body, field)


def _is_dark(world: World, field: Field) -> bool:
    """Judged above any bank that is yet to be cut."""
    cells = (field.plots[0].offset(0, rise, 0) for rise in range(4))
    cell = next((cell for cell in cells if world.terrain.block(cell).replaceable), field.plots[0])
    light = light_at(world.game, world.terrain, cell)
    return max(light.sky, light.block) < _LIGHT_TO_GROW

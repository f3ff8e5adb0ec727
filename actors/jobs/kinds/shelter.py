"""Somewhere safe: a hut to keep, or a hole for one night."""

from functools import partial
from typing import Self

import attrs

from actors import obtain
from actors.body import Body
from actors.builder.hut import MATERIALS, SIDE, Hut
from actors.events import quoted
from actors.game import BlockPos, groups
from actors.gate.dangers import beds_work
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds import night
from actors.jobs.kinds.build import BuildJob
from actors.jobs.kinds.materials import fetch_after_death, gather, gathering_first
from actors.jobs.kinds.site import Site, level_plot
from actors.movement import Goal
from actors.recall.api import HOME
from actors.runtime import ANSWER_SECONDS, BodyError, Catching, Reason, trying_target
from actors.skills.survival import sleep
from actors.skills.travel import goto
from actors.world import World

_HUTS, NIGHTS = ("hut", "bed", "no_bed"), ("quick", "night")
_STAGES = ("gathering", "building", "fetching a bed", "going in")
_SEARCHED, _SEARCHED_AT_A_POINT = 64, 12
_WOOL_WITHIN = 128.0
"""How far we look for sheep, unless the bed was asked for."""
_NO_WOOL = (Reason.NOT_FOUND, Reason.NOT_OURS, Reason.UNOBTAINABLE)
_SCAFFOLDS = {"dirt": 4}
_CLOSE_BY = 12.0


@attrs.define
class State(night.State):
    hut: Hut | None = None
    no_bed: str | None = None
    """Why we go without."""
    inventory: obtain.ObtainState = attrs.Factory(obtain.ObtainState)
    """For going back to what a death made us drop."""


@attrs.frozen
class ShelterJob(JobKind[State]):
    name = "shelter"
    state_type = State

    site: Site = attrs.Factory(Site)
    mode: str = "hut"

    def __str__(self) -> str:
        what = {"quick": "dig in for the night", "night": "shelter for the night"}
        return what.get(self.mode, "build a shelter") + str(self.site)

    async def prepare(self, view: JobView) -> Self:
        self.site.check(view.world)
        mode = self.mode.lower().replace(" ", "_").replace("-", "_")
        if mode not in _HUTS + NIGHTS:
            raise BodyError(
                f'"mode" must be one of {", ".join(_HUTS + NIGHTS)}, not {quoted(self.mode, 40)}',
                reason=Reason.BAD_ARGUMENT,
            )
        return attrs.evolve(self, mode=mode)

    async def check(self, view: JobView) -> None:
        world = view.world
        if self.site.is_given or self.mode in _HUTS:
            await self.site.locate(view)
        if self.mode in (*NIGHTS, "bed") and not beds_work(world):
            why = "a bed may explode" if self.mode == "bed" else "there is no night"
            raise BodyError(
                f"{why} in {world.dimension}", reason=Reason.NOT_ALLOWED, hint='use mode "no_bed"'
            )

    async def preview(self, view: JobView) -> Preview:
        world = view.world
        try:
            await self.check(view)
            if self.mode in NIGHTS:
                return await night.preview(view, self.site, may_go_home=self.mode == "night")
            centre = await self.site.locate(view)
            hut, where = Hut.round(world, centre), f"near {centre}"
            needs = dict(hut.needs(world) if hut else {**MATERIALS, **_SCAFFOLDS})
            if not hut and world.terrain.is_loaded(centre):
                where = f"at about {(await self._choose(view, centre)).middle}"
        except BodyError as error:
            return Preview([], shortages=[error.why])
        steps = [f"build a lit hut of {SIDE} by {SIDE} with a door, {where}"]
        if hut:
            steps = [f"mend our hut at {hut.middle}"] if needs else []
        if self._wants_bed(world) and not (hut and _has_bed(world, hut)):
            if self.mode == "bed":
                needs["bed"] = 1
            steps.append("put a bed in it" + ", if wool can be had" * (self.mode != "bed"))
        if await view.recall.home() is None:
            steps.append("make it home")
        return await gathering_first(view, needs, Preview([*steps, "go in"], needs))

    async def run(self, job: JobContext[State]) -> str:
        if self.mode in NIGHTS:
            return await night.spend(job, self.site, may_go_home=self.mode == "night")
        state, world = job.state, job.world
        await fetch_after_death(job, state.inventory)
        hut = state.hut = state.hut or await self._find_site(job)
        await job.save()
        await job.act(partial(goto.come_in_sight_of, cell=hut.middle))
        if not world.vitals.creative:
            await gather(job, hut.needs(world))
        _report(job, "building")
        await job.child("hut", BuildJob(hut.corner, hut.blueprint(world)), "building")
        home = await job.recall.home() or (await job.recall.name_place(HOME, hut.middle)).position
        if self._wants_bed(world) and not state.no_bed and not _has_bed(world, hut):
            _report(job, "fetching a bed")
            await self._put_in_bed(job, hut)
        _report(job, "going in")
        await job.act(partial(night.go_in, hut=hut))
        if lacking := hut.needs(world):
            job.forget("hut")
            why = f"the hut at {hut.middle} has since lost {lacking.total()} blocks"
            raise BodyError(why, reason=Reason.CHANGED)
        job.report("done", len(_STAGES), len(_STAGES))
        has_bed = _has_bed(world, hut)
        job.result.update(at=hut.middle._asdict(), bed=has_bed, home=home == hut.middle)
        bed = "a bed" if has_bed else "no bed" + (f" ({state.no_bed})" if state.no_bed else "")
        whose = "it is home" if home == hut.middle else f"home is still at {home}"
        return f"we are in a lit hut at {hut.middle}, with a door and {bed}; {whose}"

    def _wants_bed(self, world: World) -> bool:
        return self.mode != "no_bed" and beds_work(world)

    async def _find_site(self, job: JobContext[State]) -> Hut:
        centre = await self.site.settle(job)
        if hut := Hut.round(job.world, centre):
            return hut  # Asking again mends it, rather than building a second beside it.
        if not job.record.meta.children:
            await self._choose(job, centre)  # Or we would fell a wood for nothing.
        _report(job, "gathering")
        if not job.world.vitals.creative:
            await gather(job, {**MATERIALS, **_SCAFFOLDS})
        job.report("going to the site", job.done, job.total)
        await self.site.settle(job)
        # Only now, since gathering digs holes and clears trees.
        hut = await self._choose(job, centre)
        job.state.hut = hut
        await job.act(lambda body: body.travel([Goal.near(hut.middle.centre, _CLOSE_BY, 3, 6)]))
        return hut

    async def _choose(self, view: JobView, centre: BlockPos) -> Hut:
        radius = _SEARCHED if self.site.x is None else _SEARCHED_AT_A_POINT
        plot = await level_plot(view, centre, SIDE + 2, radius=radius)
        return Hut.on(view.world, plot.corner.offset(1, 0, 1))

    async def _put_in_bed(self, job: JobContext[State], hut: Hut) -> None:
        world = job.world
        if self.mode == "bed" and not world.vitals.creative:
            await gather(job, {"bed": 1})
        elif not world.vitals.creative:
            with world.leash.shortened(_WOOL_WITHIN), Catching(*_NO_WOOL) as search:
                await gather(job, {"bed": 1})
            if search.error:
                job.forget("obtain")
                job.state.no_bed = "no wool could be had nearby"
                return
        await job.act(partial(night.go_in, hut=hut))
        if not _has_bed(world, hut):
            carried = obtain.carried(world)
            bed = max(groups.members(world.game, "bed"), key=carried.__getitem__)
            job.forget("bed")
            await job.child("bed", BuildJob(hut.corner, hut.bed_blueprint(bed)), "placing the bed")
        await job.act(partial(_touch_bed, bed=hut.bed))


def _report(job: JobContext[State], stage: str) -> None:
    job.report(stage, _STAGES.index(stage), len(_STAGES))


def _has_bed(world: World, hut: Hut) -> bool:
    return world.terrain.block(hut.bed).name.endswith("_bed")


async def _touch_bed(body: Body, bed: BlockPos) -> None:
    """Even by day, that makes it where we come back to life."""
    with trying_target(Reason.NOT_NIGHT, Reason.UNSAFE, Reason.UNCONFIRMED):
        await sleep.lie_down(body, bed)
        body.motor.leave_bed()
        await body.world.until(lambda: not body.motor.in_bed, ANSWER_SECONDS)

"""Building a part at a time, and fetching the materials for each."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import attrs

from actors.builder import parts
from actors.builder.billing import MOST_AT_ONCE
from actors.builder.blueprint import ORIGIN, Blueprint
from actors.builder.build import survey
from actors.builder.parts import Cells, Stage, Task
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.site import Bill, BuildSite
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds import build_stock
from actors.jobs.kinds.building import MOST_FAULTS, BuildState, PartsState, building, load_corners
from actors.jobs.kinds.materials import gather
from actors.runtime import Full, off_loop

LOAD = 36 * 64
_MOST_IDLE_PARTS = 3
_ROOMY = {"dirt": 8 * 64}
"""With less room than this takes, we put away what we have dug."""


async def with_stock(view: JobView, site: BuildSite, bill: Bill) -> Bill:
    """What our chests hold is not missing, and a large build may begin with one load."""
    if not bill.missing:
        return bill
    missing = bill.missing - await build_stock.stored_near(view, site)
    can_begin = (bill.needed - missing).total() >= LOAD and parts.is_large(site.blueprint)
    return attrs.evolve(bill, missing=Counter() if can_begin else missing)


async def foreseen(view: JobView, site: BuildSite, bill: Bill, work: Preview) -> Preview:
    """A dry run, with where the materials come from."""
    world, steps, notes = view.world, list(work.steps), list(work.notes)
    if site.blueprint.substituted:
        notes.append(f"substitutes: {', '.join(site.blueprint.substituted)}")
    short = Counter[str]() if world.vitals.creative else bill.needed - world.slots.totals()
    stored = short & await build_stock.stored_near(view, site)
    if stored:
        steps.insert(0, f"fetch {stored.total()} items from our chests")
    if parts.is_large(site.blueprint) or (short and not parts.room_for(world)(bill.needed)):
        notes.append("it is built a part at a time")
    if len(site.blueprint.cells) > MOST_AT_ONCE:
        notes.append("at this size the counts leave out liquids, and whose the blocks are")
    if (later := short - stored) and parts.is_large(site.blueprint) and not bill.missing:
        notes.append(f"{later.total()} items are not at hand, and will be needed on the way")
    return attrs.evolve(work, steps=steps, notes=notes)


async def stock_up(job: JobContext[Any], site: BuildSite, *, gathers: bool) -> bool:
    """Get a whole build's materials. False if it must be built `in_parts` instead."""
    world = job.world
    if job.state.parts or await off_loop(partial(parts.is_large, site.blueprint)):
        return False
    if world.vitals.creative:
        return True
    stored = await build_stock.stored_near(job, site)
    needed = (await survey(world, site, Scaffolds(), stored)).needed
    if short := needed - world.slots.totals():
        if not gathers and short - stored:
            return True  # Building says what is short, once it has taken its scaffolds down.
        if not parts.room_for(world)(needed):
            return False
        await build_stock.fetch(job, site, needed)
    if gathers:
        await gather(job, needed)
    return True


async def in_parts(
    job: JobContext[Any],
    site: BuildSite,
    tell: Callable[[BuildReport], None],
    *,
    replace: bool,
    gathers: bool,
) -> BuildReport:
    """Like `building`. It keeps its place, so that a restart need not walk the site again."""
    state: BuildState = job.state
    state.parts = state.parts or PartsState()
    counts = await off_loop(site.blueprint.cells.counts)
    total = sum(count for wanted, count in counts if parts.is_placed(wanted))
    work = _Work(job, state.parts, site, total, tell, replace, gathers)
    stages = parts.stages_of(site.blueprint)
    while state.parts.stage < len(stages):
        await work.carry_out(stages[state.parts.stage])
        state.parts.stage += 1
    tell(report := work.report())
    state.parts = None  # If it is incomplete, another try looks at all of it again.
    return report


@attrs.define
class _Work:
    job: JobContext[Any]
    state: PartsState
    site: BuildSite
    total: int
    tell: Callable[[BuildReport], None]
    replace: bool
    gathers: bool
    _idle: int = 0

    def report(self) -> BuildReport:
        """Of the whole, of which only the faults are listed."""
        state = self.state
        report = BuildReport(is_surveyed=True, requested=self.total + state.unemptied)
        report.skipped, report.failed = dict(state.skipped), dict(state.failed)
        report.inexact = dict(state.inexact)
        report.wrong = {*report.skipped, *report.failed}
        report.unlisted = report.requested - sum(state.placed.values()) - len(report.wrong)
        report.scaffolds_left = [BlockPos(*each[:3]) for each in self.job.state.scaffolds]
        return report

    async def carry_out(self, stage: Stage) -> None:
        job, site = self.job, self.site
        cells = site.blueprint.cells.within(stage.band.low, stage.band.high)
        matters = parts.is_placed if stage.task is Task.BUILD else bool
        if not await off_loop(lambda: cells.mask(matters).any()):
            return
        band = BuildSite(job.world, Blueprint(cells), site.origin, self.replace)
        tried, outcome = set[BlockPos](), BuildReport()
        while todo := await self._look(stage, band, tried):
            load = await self._load(todo)
            part = await self._build(stage, band, load)
            judged = part.failed.keys() | part.skipped.keys()
            # After too many failures in a row it leaves the rest untried.
            tried |= load.keys() - (part.wrong - judged if part.failed else set())
            outcome.failed |= part.failed
            outcome.skipped |= part.skipped
        if stage.task is Task.FINISH:
            await self._note_faults(band, outcome)

    async def _look(self, stage: Stage, band: BuildSite, tried: set[BlockPos]) -> Cells:
        """Count what is right in the band, and return what is due."""
        job, world = self.job, self.job.world
        low, high = band.low._replace(y=self.site.low.y), band.high._replace(y=self.site.low.y)
        await load_corners(job, low, high)
        veil = await world.vision.look()

        def look() -> tuple[int, Cells]:
            terrain = veil.over(band.low, band.high)
            right = (
                band.is_done(at, w, terrain.state(*at)) for at, w in band.where(parts.is_placed)
            )
            return sum(right), parts.due(band, terrain, stage.task, tried)

        self.state.placed[stage.number], todo = await off_loop(look)
        self.tell(self.report())
        return todo

    async def _load(self, todo: Cells) -> Cells:
        """As much as we can carry the materials for."""
        job, world, state = self.job, self.job.world, self.state
        if world.vitals.creative:
            return todo
        if state.dug and not parts.room_for(world)(world.slots.totals() + Counter(_ROOMY)):
            with job.working_on(None):
                await build_stock.put_away(job, self.site, Counter(state.dug))
            state.dug = {}
        terrain, fits = world.terrain.frozen(), parts.room_for(world)
        if load := await off_loop(partial(parts.load_of, self.site, terrain, todo, fits)):
            return load
        raise Full("we have no room for the materials", hint="store some things, then resume")

    async def _build(self, stage: Stage, band: BuildSite, load: Cells) -> BuildReport:
        job, world = self.job, self.job.world
        part = await off_loop(partial(parts.part_of, load, band, self.site.low.y))
        if not world.vitals.creative:
            stored = await build_stock.stored_near(job, self.site)
            site = BuildSite(world, part, ORIGIN, self.replace)
            bill = await survey(world, site, Scaffolds(), stored)
            with job.working_on(None):  # Or undoing the build would fill in our mines.
                await build_stock.fetch(job, self.site, bill.needed)
                if self.gathers:
                    await gather(job, bill.needed)
        refilled = {at for at in load if (w := self.site.wanted(at)) and parts.is_placed(w)}
        right_before = self.state.placed[stage.number]

        def tell(report: BuildReport) -> None:
            job.state.cleared -= len(refilled & report.to_empty - report.wrong)
            self.state.placed[stage.number] = right_before + report.placed
            self.tell(self.report())

        carried = world.slots.totals()
        try:
            report = await building(job, part, ORIGIN, tell, replace=self.replace)
        finally:
            self.state.dug = dict(Counter(self.state.dug) + (world.slots.totals() - carried))
        self._idle = self._idle + 1 if report.remaining and not report.right else 0
        if self._idle >= _MOST_IDLE_PARTS:
            report.check()
        return report

    async def _note_faults(self, band: BuildSite, outcome: BuildReport) -> None:
        state, terrain = self.state, self.job.world.terrain.frozen()
        wrong = await off_loop(partial(parts.due, band, terrain, Task.FINISH, ()))
        inexact = await off_loop(partial(band.inexact, terrain))
        state.unemptied += sum(not parts.is_placed(wanted) for wanted in wrong.values())
        for cell in wrong:
            if cell in outcome.skipped:
                state.skipped.append((cell, outcome.skipped[cell]))
            else:
                why = outcome.failed.get(cell, f"{terrain.block(cell).name} is there")
                state.failed.append((cell, why))
        state.inexact += inexact.items()
        for listed in (state.skipped, state.failed, state.inexact):
            del listed[MOST_FAULTS:]

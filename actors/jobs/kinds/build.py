"""Building a blueprint, in the place of whatever was built under its name before."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, Self

import attrs

from actors.builder import history
from actors.builder.blueprint import Blueprint
from actors.builder.build import survey
from actors.builder.parts import is_large
from actors.builder.report import BuildReport, Scaffolds, summarise
from actors.builder.restoration import Restoration
from actors.builder.site import Bill, BuildSite
from actors.builder.stored import from_bytes, to_bytes
from actors.events import one_line, quoted
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds import (
    build_commands,
    build_parts,
    build_stock,
    commanding,
    restoring,
    unrecorded,
)
from actors.jobs.kinds.build_layout import (
    Layout,
    check_request,
    lay_out,
    preview_of,
    propose,
    settle,
)
from actors.jobs.kinds.build_request import BuildRequest
from actors.jobs.kinds.building import building
from actors.jobs.kinds.materials import gather, gathering_first
from actors.jobs.kinds.restoring import RestoringState
from actors.jobs.kinds.site import Site
from actors.jobs.retry import Final
from actors.recall import works
from actors.recall.works import Change, Remembered
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.travel import goto
from actors.world import World
from actors.world.journal import Work

LayOut = Callable[[Any, BuildRequest, Blueprint], Awaitable[Layout]]

_CHOSEN_WITHIN = 64
"""Of the place that it was to be near."""


@attrs.frozen
class _Outlook:
    """What is to be done on a site, as it looks now."""

    restoration: Restoration
    bill: Bill
    """What the restoration gives back is not missing."""

    @property
    def to_carry(self) -> Counter[str]:
        """Before anything is taken down."""
        return self.bill.needed - self.restoration.returns

    def check(self) -> None:
        restoring.check_tools(self.restoration)
        bill = attrs.evolve(self.bill, needed=self.to_carry)
        bill.check('add "gather":true to fetch them first; or ')


@attrs.frozen
class BuildJob(BuildRequest, JobKind[RestoringState]):
    name = "build"
    state_type = RestoringState
    unit = "blocks"
    means = ("replace", "gather")
    is_one_work = False

    called: str | None = attrs.field(default=None, kw_only=True)
    """The build's name. Without one it is given a number."""
    mode: str | None = attrs.field(default=None, kw_only=True)
    """One of `commanding.MODES`. None is by hand."""

    @property
    def by_commands(self) -> bool:
        return self.mode == commanding.BY_COMMANDS

    def __str__(self) -> str:
        what = one_line(self.called, works.LONGEST_NAME) if self.called else self.title
        return f"{self.name} {what}{self.where}"

    async def prepare(self, view: JobView) -> Self:
        works.check_name(self.called)
        await commanding.check_mode(view, self.mode)
        await check_request(view, self, await self.blueprint(view.world))
        return self

    async def check(self, view: JobView) -> None:
        layout = await self._layout(view, earlier := await self._earlier(view), lay_out)
        self._site(view.world, layout).check_distance()
        if not self.gather:
            (await self._outlook(view, earlier, layout)).check()
        elif self.by_commands:
            await self._outlook(view, earlier, layout)

    async def preview(self, view: JobView) -> Preview:
        layout = await self._layout(view, earlier := await self._earlier(view), propose)
        self._site(view.world, layout).check_distance()
        outlook = await self._outlook(view, earlier, layout)
        bill = attrs.evolve(outlook.bill, missing=Counter()) if self.gather else outlook.bill
        work = await preview_of(view, self, layout, bill)
        work = await build_parts.foreseen(view, self._site(view.world, layout), outlook.bill, work)
        work = await restoring.restoring_first(view, outlook.restoration, work, gathers=self.gather)
        work = commanding.foreseen(work) if self.by_commands else work
        is_short = self.gather and outlook.bill.missing
        loads = {name: min(count, build_parts.LOAD) for name, count in outlook.to_carry.items()}
        return await gathering_first(view, loads, work) if is_short else work

    async def run(self, job: JobContext[RestoringState]) -> str:
        await commanding.check_mode(job, self.mode)
        if job.work:  # It is a part of another job, and is undone with that.
            layout = await self._layout(job, None, settle)
            return await self._build(job, layout, {}, await self._stock_up(job, layout))
        known = await job.recall.works.here()
        work = next((w for w in known if w.laid_by == job.key), None) or await self._lay(job, known)
        await unrecorded.catch_up(job, work)
        layout = await layout_of(job.world, work)
        rest = await self._restore(job, work, layout)
        at_once = await self._stock_up(job, layout)
        if not (work.is_surveyed or is_large(layout.blueprint)):
            await _survey(job, work, layout)
        told = {} if self.corner else {"at": str(layout.origin)}
        with job.working_on(Work(work.title, work.key)):
            summary = await self._build(job, layout, {**told, **rest.particulars()}, at_once)
        return summary + rest.remark

    async def _earlier(self, view: JobView) -> Remembered | None:
        """The build whose place this takes. Raises `BodyError`."""
        key = self.called and works.key_of(self.called)
        return next((each for each in await view.recall.works.here() if each.key == key), None)

    async def _layout(self, view: JobView, earlier: Remembered | None, lay: LayOut) -> Layout:
        """An edit stays where the build is, unless it is told exactly where it goes."""
        blueprint = await self.blueprint(view.world)
        if earlier is None or earlier.blueprint is None:
            return await lay(view, self, blueprint)
        old, request = await layout_of(view.world, earlier), self
        if self.origin is None or (self.corner is None and self.origin[::2] == old.origin[::2]):
            request = attrs.evolve(self, origin=old.origin, site=Site())
        layout = await lay(view, request, blueprint)
        near = await self.site.locate(view) if self.site.is_given else old.origin
        if old.area.shared_with(layout.area) is None or near not in old.area.grown(_CHOSEN_WITHIN):
            raise BodyError(
                f"a build called {quoted(earlier.name or '')} stands at {old.origin}",
                reason=Reason.BAD_ARGUMENT,
                hint="give this one another name, or move or undo that one",
            )
        return layout

    async def _outlook(
        self,
        view: JobView,
        earlier: Remembered | None,
        layout: Layout,
        spared: Mapping[BlockPos, str] | None = None,
    ) -> _Outlook:
        """Raises `BodyError` if we may not build there."""
        world, site, changes, frames = view.world, self._site(view.world, layout), {}, []
        if earlier:
            changes = await restoring.hand_over(view, earlier, site, layout.origin)
            frames = await restoring.frames_of(world, earlier, site)
        if self.by_commands:
            plan = await restoring.assess(
                world, changes, site, spared, frames=frames, by_commands=True
            )
            return _Outlook(plan, await build_commands.bill_for(view, site, plan.take))
        going = (await restoring.assess(world, changes, site, spared, frames=frames)).take
        ours = Scaffolds({cell: each.block.name for cell, each in going.items()})
        bill = await survey(world, site, ours, await build_stock.stored_near(view, site))
        bill = await build_parts.with_stock(view, site, bill)
        plan = await restoring.assess(world, changes, site, spared, bill.needed, frames=frames)
        return _Outlook(plan, attrs.evolve(bill, missing=bill.missing - plan.returns))

    async def _lay(self, job: JobContext[RestoringState], known: list[Remembered]) -> Remembered:
        """Make this the build's blueprint."""
        layout = await self._layout(job, earlier := await self._earlier(job), settle)
        data = await off_loop(partial(to_bytes, layout.blueprint))
        if earlier is None and self.called is None:
            same = (
                each for each in known if (each.origin, each.blueprint) == (layout.origin, data)
            )
            earlier = next(same, None)
        changes, site = {}, self._site(job.world, layout)
        if earlier:
            await self._get_ready(job, earlier, layout)
            await restoring.take_frames(job, earlier, site)
            changes = await restoring.hand_over(job, earlier, site, layout.origin)
        name = (earlier and earlier.name) or (self.called or "").strip() or works.next_name(known)
        title = self.title if self.name == BuildJob.name or not earlier else earlier.title
        place = job.world.dimension, title, name, layout.origin
        work = Remembered(works.key_of(name), *place, blueprint=data, laid_by=job.key)
        work = attrs.evolve(work, by_commands=self.by_commands)
        await job.recall.works.lay(work, changes)
        return work

    async def _get_ready(
        self, job: JobContext[RestoringState], earlier: Remembered, layout: Layout
    ) -> None:
        """Nothing is taken down while we lack what it takes to finish. Raises `BodyError`."""
        outlook = await self._outlook(job, earlier, layout)
        if self.by_commands or not (outlook.restoration.take or outlook.restoration.unloaded):
            return
        filled = await restoring.look_into(job, outlook.restoration.containers, on_foot=True)
        outlook = await self._outlook(job, earlier, layout, filled)
        if self.gather and not job.world.vitals.creative:
            await gather(job, outlook.to_carry)
        elif outlook.bill.missing and filled:
            why = f"we are short of {', '.join(outlook.bill.missing)}; {summarise(filled)[0]}"
            raise BodyError(why, reason=Reason.NO_ITEM, hint="empty it, or obtain another")
        else:
            outlook.check()

    async def _restore(
        self, job: JobContext[RestoringState], work: Remembered, layout: Layout
    ) -> Restoration:
        """What the blueprint before this one has left behind."""
        changes = await job.recall.works.changes(work.key)
        if not any(change.is_due for change in changes.values()):
            return Restoration()
        site = self._site(job.world, layout)
        needed = (await self._outlook(job, work, layout)).bill.needed
        rest = await restoring.restore(job, work, site, needed, gathers=self.gather)
        in_the_way = {cell: why for cell, why in rest.left.items() if site.wanted(cell)}
        if self.replace and in_the_way:  # Building would break it.
            why = "; ".join(summarise(in_the_way))
            raise Final(why, reason=Reason.OBSTRUCTED, hint="deal with that, then resume")
        return rest

    async def _stock_up(self, job: JobContext[RestoringState], layout: Layout) -> bool:
        site = self._site(job.world, layout)
        if not self.by_commands:
            return await build_parts.stock_up(job, site, gathers=self.gather)
        if self.gather and not job.world.vitals.creative:
            await gather(job, (await build_commands.bill_for(job, site, ())).needed)
        return True

    async def _build(
        self,
        job: JobContext[RestoringState],
        layout: Layout,
        besides: Mapping[str, object],
        at_once: bool,
    ) -> str:
        state, drops = job.state, job.world.drops
        restored = {"takenDown": state.taken, "putBack": state.put}
        besides = {key: count for key, count in restored.items() if count} | dict(besides)
        if substituted := layout.blueprint.substituted:
            besides["substituted"] = list(substituted)

        def tell(report: BuildReport) -> None:
            state.of_others = dict(drops.of_others)
            job.report("building", report.right, report.requested)
            cleared = {"cleared": state.cleared} if state.cleared else {}
            counts = {"skipped": len(report.skipped), "failed": len(report.failed)}
            job.result.clear()
            job.result.update({"placed": report.placed} | cleared | counts | report.particulars())
            job.result.update(besides)

        site, replace = self._site(job.world, layout), self.replace
        if self.by_commands:
            report = await build_commands.build(job, site, tell)
        elif at_once:
            report = await building(job, site.blueprint, site.origin, tell, replace=replace)
        else:
            report = await build_parts.in_parts(
                job, site, tell, replace=replace, gathers=self.gather
            )
        report.check()
        but = f", {len(report.inexact)} of them inexact" if report.inexact else ""
        return f"all {report.placed + state.cleared} cells read back as in the blueprint{but}"

    def _site(self, world: World, layout: Layout) -> BuildSite:
        return BuildSite(world, layout.blueprint, layout.origin, self.replace)


async def layout_of(world: World, build: Remembered) -> Layout:
    """Raises `BodyError` if it has been undone."""
    if build.blueprint is None or build.origin is None:
        why = f"{quoted(build.name or build.title)} has been undone"
        raise BodyError(why, reason=Reason.NOT_FOUND, hint="build it again")
    blueprint = await off_loop(partial(from_bytes, world.game.blocks, build.blueprint))
    return Layout(blueprint, build.origin)


async def _survey(job: JobContext[RestoringState], work: Remembered, layout: Layout) -> None:
    """Write down what stands on the site, if all of it can be seen at once."""
    world, area = job.world, layout.area
    middle = BlockPos(*((low + high) // 2 for low, high in zip(area.low, area.high, strict=True)))
    if not world.terrain.is_loaded(middle):
        await job.act(partial(goto.come_in_sight_of, cell=middle))
    veil, changes = await world.vision.look(), await job.recall.works.changes(work.key)

    def look() -> dict[BlockPos, Change] | None:
        terrain = veil.over(area.low, area.high)
        return history.found_on(terrain, layout.blueprint, layout.origin, changes)

    if (found := await off_loop(look)) is not None:
        await job.recall.works.lay(attrs.evolve(work, is_surveyed=True), found)

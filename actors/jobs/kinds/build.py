from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import attrs

from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.build import build, survey
from actors.builder.files import read_file
from actors.builder.report import BuildReport, Scaffolds, summarise
from actors.builder.site import Bill, BuildSite
from actors.builder.text import parse_text
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.materials import gather, gathering_first
from actors.jobs.kinds.site import SiteState
from actors.runtime import off_loop
from actors.world import World


@attrs.define
class State(SiteState):
    """Also a base for other jobs that are `building`."""

    scaffolds: list[tuple[int, int, int, str]] = attrs.Factory(list)
    trunks: list[BlockPos] = attrs.Factory(list)
    entrance: BlockPos | None = None
    cleared: int = 0


async def building(
    job: JobContext[Any],
    blueprint: Blueprint,
    origin: BlockPos,
    tell: Callable[[BuildReport], None] = lambda _: None,
    **options: bool,
) -> BuildReport:
    """Build, keeping what a restart must know in the job's `State`. `tell` reports progress."""
    state: State = job.state
    cells = {BlockPos(x, y, z): name for x, y, z, name in state.scaffolds}
    scaffolds = Scaffolds(cells, job.save, frozenset(state.trunks), state.entrance)
    report, cleared = BuildReport(), state.cleared

    def gauge() -> None:
        state.scaffolds = [(*cell, name) for cell, name in scaffolds.cells.items()]
        state.trunks, state.entrance = sorted(scaffolds.trunks), scaffolds.entrance
        if report.is_surveyed:
            state.cleared = cleared + report.cleared
            tell(report)

    with job.measuring(gauge):
        await job.act(lambda body: build(body, blueprint, origin, report, scaffolds, **options))
    return report


@attrs.frozen
class BuildJob(JobKind[State]):
    name = "build"
    state_type = State
    unit = "blocks"
    means = ("replace", "gather")

    origin: tuple[int, int, int]
    text: str | None = None
    path: str | None = None
    """Of a file, instead of the text. Whoever takes it from a model must confine it."""
    rotate: int = 0
    replace: bool = False
    gather: bool = False
    """Obtain what is short, instead of refusing."""

    def __str__(self) -> str:
        return f"build {Path(self.path).name if self.path else 'a blueprint'} at {self._corner}"

    @property
    def _corner(self) -> BlockPos:
        return BlockPos(*self.origin)

    async def prepare(self, view: JobView) -> Self:
        site = await self._site(view.world)
        site.check_distance()
        await off_loop(site.check_allowed)
        return self

    async def check(self, view: JobView) -> None:
        if not self.gather:
            (await self._bill(view.world)).check('add "gather":true to fetch them first; or ')

    async def preview(self, view: JobView) -> Preview:
        bill = await self._bill(view.world)
        steps = [f"clear {bill.to_clear} cells"] if bill.to_clear else []
        if bill.needed:
            size = " x ".join(map(str, bill.size))
            steps.append(f"place {bill.needed.total()} blocks, {size} from {self._corner}")
        work = Preview(steps, dict(bill.needed.most_common()), summarise(bill.skipped))
        if self.gather and bill.missing:
            return await gathering_first(view, bill.needed, work)
        lacking = [f"{count} more {name}" for name, count in bill.missing.most_common()]
        return attrs.evolve(work, shortages=[*lacking, *work.shortages])

    async def run(self, job: JobContext[State]) -> str:
        blueprint = await self._blueprint(job.world)

        def tell(report: BuildReport) -> None:
            job.report("building", report.right, report.requested)
            cleared = {"cleared": job.state.cleared} if job.state.cleared else {}
            counts = {"skipped": len(report.skipped), "failed": len(report.failed)}
            job.result.clear()
            job.result.update({"placed": report.placed} | cleared | counts | report.particulars())

        if self.gather and not job.world.vitals.creative:
            site = BuildSite(job.world, blueprint, self._corner, self.replace)
            await gather(job, (await survey(job.world, site, Scaffolds())).needed)
        report = await building(job, blueprint, self._corner, tell, replace=self.replace)
        report.check()
        but = f", {len(report.inexact)} of them inexact" if report.inexact else ""
        return f"all {report.placed + job.state.cleared} cells read back as in the blueprint{but}"

    async def _blueprint(self, world: World) -> Blueprint:
        def read() -> Blueprint:
            if (self.text is None) == (self.path is None):
                raise BadBlueprint("give either a blueprint's text or a file")
            if self.path is not None:
                return read_file(world.game.blocks, Path(self.path)).rotated(self.rotate)
            return parse_text(world.game.blocks, self.text or "").rotated(self.rotate)

        return await off_loop(read)

    async def _site(self, world: World) -> BuildSite:
        return BuildSite(world, await self._blueprint(world), self._corner, self.replace)

    async def _bill(self, world: World) -> Bill:
        return await survey(world, await self._site(world), Scaffolds())

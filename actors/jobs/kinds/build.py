from typing import Self

import attrs

from actors.builder.build import survey
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.site import Bill, BuildSite
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.build_layout import (
    Layout,
    check_request,
    lay_out,
    preview_of,
    propose,
    settle,
)
from actors.jobs.kinds.build_request import BuildRequest
from actors.jobs.kinds.building import BuildState, building
from actors.jobs.kinds.materials import gather


@attrs.frozen
class BuildJob(BuildRequest, JobKind[BuildState]):
    name = "build"
    state_type = BuildState
    unit = "blocks"
    means = ("replace", "gather")

    def __str__(self) -> str:
        return f"build {self.title}{self.where}"

    async def prepare(self, view: JobView) -> Self:
        await check_request(view, self, await self.blueprint(view.world))
        return self

    async def check(self, view: JobView) -> None:
        if not self.gather:
            bill = await self._bill(view, await self._layout(view))
            bill.check('add "gather":true to fetch them first; or ')

    async def preview(self, view: JobView) -> Preview:
        layout = await propose(view, self, await self.blueprint(view.world))
        return await preview_of(view, self, layout, await self._bill(view, layout))

    async def run(self, job: JobContext[BuildState]) -> str:
        layout = await settle(job, self, await self.blueprint(job.world))

        def tell(report: BuildReport) -> None:
            job.report("building", report.right, report.requested)
            cleared = {"cleared": job.state.cleared} if job.state.cleared else {}
            counts = {"skipped": len(report.skipped), "failed": len(report.failed)}
            job.result.clear()
            job.result.update({"placed": report.placed} | cleared | counts | report.particulars())

        if self.gather and not job.world.vitals.creative:
            await gather(job, (await self._bill(job, layout)).needed)
        report = await building(job, layout.blueprint, layout.origin, tell, replace=self.replace)
        report.check()
        but = f", {len(report.inexact)} of them inexact" if report.inexact else ""
        return f"all {report.placed + job.state.cleared} cells read back as in the blueprint{but}"

    async def _layout(self, view: JobView) -> Layout:
        return await lay_out(view, self, await self.blueprint(view.world))

    def _site(self, view: JobView, layout: Layout) -> BuildSite:
        return BuildSite(view.world, layout.blueprint, layout.origin, self.replace)

    async def _bill(self, view: JobView, layout: Layout) -> Bill:
        return await survey(view.world, self._site(view, layout), Scaffolds())

from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.blocks import crops
from actors.world import World

_FARTHEST = 64
_MOST_FAILURES = 3

Plot = tuple[int, int, int, str]
"""A cell and its crop."""


@attrs.define
class State:
    field: list[Plot] | None = None
    """Saved first, since a cell that we have harvested no longer shows its crop."""
    bare: list[Plot] = attrs.Factory(list)


@attrs.frozen
class FarmJob(JobKind[State]):
    name = "farm"
    state_type = State
    unit = "crops"

    radius: int = 16

    def __str__(self) -> str:
        return "farm"

    async def prepare(self, view: JobView) -> Self:
        check_range("radius", self.radius, _FARTHEST)
        return self

    async def preview(self, view: JobView) -> Preview:
        crops = Counter(crop for *_, crop in await self._field(view.world))
        return Preview([f"harvest and replant {count} {crop}" for crop, count in crops.items()])

    async def run(self, job: JobContext[State]) -> str:
        if job.state.field is None:
            job.state.field = await self._field(job.world)
            job.report("harvesting", 0, len(job.state.field))
            await job.save()
        if not job.total:
            return f"nothing is ripe within {self.radius} blocks, and {crops.HEIGHT} up or down"
        await job.act(partial(self._work, job))
        bare = len(job.state.bare)
        ending = f"; {bare} stay bare, for want of seed or soil" if bare else ""
        return f"harvested {job.done} crops and replanted {job.done - bare}{ending}"

    async def _field(self, world: World) -> list[Plot]:
        radius = int(min(self.radius, world.limits.max_action_distance))
        cells = await crops.ripe_crops(world, radius)
        return [(*cell, world.terrain.block(cell).name) for cell in cells]

    async def _work(self, job: JobContext[State], body: Body) -> None:
        """A plot that fails is put off, so that it blocks the job only once the rest is done."""
        field, pose, failures = job.state.field or [], body.world.pose, list[BodyError]()
        bare, left, failures_in_a_row = job.state.bare, list(field), 0

        def awkwardness(cell: BlockPos) -> tuple[int, float]:
            guesses = body.world.refusals.narrowing()
            doubts = sum(any(cell in area for area in areas) for areas in guesses)
            return doubts, cell.centre.distance(pose.position)

        while left and failures_in_a_row < _MOST_FAILURES:
            plot = min(left, key=lambda plot: awkwardness(BlockPos(*plot[:3])))
            left.remove(plot)
            with trying_target() as tried:
                sown = await crops.renew(body, BlockPos(*plot[:3]), plot[3])
            if tried.error:
                failures.append(tried.error)
                failures_in_a_row += tried.error.reason != Reason.SERVER_REFUSED
                continue
            field.remove(plot)
            bare += [] if sown else [plot]
            failures_in_a_row = 0
            job.report("harvesting", job.total - len(field), job.total)
        if failures:
            raise failures[0]
        for plot in list(bare):  # Later harvests may have brought seed.
            if await crops.renew(body, BlockPos(*plot[:3]), plot[3]):
                bare.remove(plot)

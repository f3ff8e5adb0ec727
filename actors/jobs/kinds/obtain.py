from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

import attrs

from actors import obtain
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.record import Outline
from actors.planning import ItemPlan
from actors.recall.places import MOST_DEATHS, MOST_LISTED, Place
from actors.runtime import BodyError, off_loop


@attrs.frozen
class ObtainJob(JobKind[dict[str, Any]]):
    name = "obtain"
    state_type = dict[str, Any]

    item: str
    count: int = 1
    """To carry in all."""

    def __str__(self) -> str:
        return f"obtain {self.count} {self.item}"

    def outline(self) -> Outline:
        return Outline("obtain_item", self.item, self.count, "items")

    async def prepare(self, view: JobView) -> Self:
        check_range("count", self.count)
        return attrs.evolve(self, item=view.world.game.items.named(self.item).name)

    async def check(self, view: JobView) -> None:
        """What cannot be planned is left to the job, which also looks in our chests."""
        plan = await self._plan(view)
        if not plan.shortages:
            view.world.limits.check_plan(len(plan.steps))

    async def preview(self, view: JobView) -> Preview:
        plan = await self._plan(view)
        shortages = [str(shortage) for shortage in plan.shortages]
        try:
            view.world.limits.check_plan(len(plan.steps))
        except BodyError as error:
            shortages.append(error.why)
        return Preview([str(step) for step in plan.steps], plan.materials, shortages)

    async def run(self, job: JobContext[dict[str, Any]]) -> str:
        memory = job.recall

        async def blocks_seen(names: Collection[str]) -> Sequence[BlockPos]:
            return [place.position for place in await memory.places(block=names)]

        async def chests() -> Mapping[BlockPos, Mapping[str, int]]:
            known = await memory.places("chest", limit=MOST_LISTED)
            return {
                place.position: (place.contents or {}) if place.shared else place.stored
                for place in known
                if place.shared or place.stored
            }

        async def last_death() -> Place | None:
            deaths = await memory.places("death", limit=MOST_DEATHS)
            return max(deaths, key=lambda death: death.seen_at, default=None)

        errand = obtain.ObtainRun(job.state, job.report, blocks_seen, chests, last_death)
        item = job.world.game.items.named(self.item)
        carried = await job.act(lambda body: obtain.obtain(body, item, self.count, errand))
        steps = max(job.total, 1)
        job.report("done", steps, steps)
        return f"we have {carried} {self.item}"

    async def _plan(self, view: JobView) -> ItemPlan:
        world = view.world
        item = world.game.items.named(self.item)
        return await off_loop(lambda: obtain.preview(world, item, self.count))

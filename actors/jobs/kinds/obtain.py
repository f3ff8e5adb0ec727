from typing import Self

import attrs

from actors import obtain
from actors.game.short_names import products_meant
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.record import Outline
from actors.planning import ItemPlan
from actors.runtime import BodyError, off_loop
from actors.world import World


@attrs.frozen
class ObtainJob(JobKind[obtain.ObtainState]):
    name = "obtain"
    state_type = obtain.ObtainState

    item: str
    count: int = 1
    """To carry in all."""

    def __str__(self) -> str:
        return f"obtain {self.count} {self.item}"

    def outline(self) -> Outline:
        return Outline("obtain_item", self.item, self.count, "items")

    async def prepare(self, view: JobView) -> Self:
        check_range("count", self.count)
        return attrs.evolve(self, item=await self._name(view.world))

    async def check(self, view: JobView) -> None:
        """What cannot be planned is left to the job, which also looks in our chests."""
        _, plan = await self._plan(view)
        if not plan.shortages:
            view.world.limits.check_plan(len(plan.steps))

    async def preview(self, view: JobView) -> Preview:
        unpacked, plan = await self._plan(view)
        steps = [f"take {count} {name} from our shulker box" for name, count in unpacked.items()]
        shortages = [str(shortage) for shortage in plan.shortages]
        try:
            view.world.limits.check_plan(len(plan.steps))
        except BodyError as error:
            shortages.append(error.why)
        return Preview([*steps, *map(str, plan.steps)], plan.materials, shortages)

    async def run(self, job: JobContext[obtain.ObtainState]) -> str:
        run = obtain.ObtainRun(job.recall, job.state, job.report)
        item = await self._name(job.world)
        carried = await job.act(lambda body: obtain.obtain(body, item, self.count, run))
        steps = max(job.total, 1)
        job.report("done", steps, steps)
        return f"we have {carried} {self.item}"

    async def _name(self, world: World) -> str:
        await world.recipes.caught_up()
        products = products_meant(world.game, self.item)
        return products[0] if products else world.game.items.named(self.item).name

    async def _plan(self, view: JobView) -> tuple[dict[str, int], ItemPlan]:
        world = view.world
        item = await self._name(world)
        return await off_loop(lambda: obtain.preview(world, item, self.count))

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Self

import attrs

from actors import obtain
from actors.game import BlockPos
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.planning import ItemPlan
from actors.recall.places import MOST_DEATHS, MOST_LISTED, Place
from actors.runtime import BodyError, off_loop


@attrs.frozen
class ObtainJob(JobKind):
    item: str
    count: int = 1
    """To carry in all."""

    def __str__(self) -> str:
        return f"obtain {self.count} {self.item}"

    def outline(self) -> Json:
        return {"type": "obtain_item", "item": self.item, "count": self.count, "unit": "items"}

    async def prepare(self, scene: Scene) -> Self:
        check_range("count", self.count)
        return attrs.evolve(self, item=scene.world.game.items.named(self.item).name)

    async def check(self, scene: Scene) -> None:
        """What cannot be planned is left to the job, which also looks in our chests."""
        plan = await self._plan(scene)
        if not plan.shortages:
            scene.world.limits.check_plan(len(plan.steps))

    async def preview(self, scene: Scene) -> Preview:
        plan = await self._plan(scene)
        shortages = [str(shortage) for shortage in plan.shortages]
        try:
            scene.world.limits.check_plan(len(plan.steps))
        except BodyError as error:
            shortages.append(error.why)
        return Preview([str(step) for step in plan.steps], plan.materials, shortages)

    async def run(self, shift: JobContext) -> str:
        carried = await self.procure(shift, shift.memo, shift.report)
        steps = max(shift.total, 1)
        shift.report("done", steps, steps)
        return f"we have {carried} {self.item}"

    async def procure(
        self, shift: JobContext, memo: Json, report: Callable[[str, int, int], None]
    ) -> int:
        memory = shift.scene.memory()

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

        errand = obtain.ObtainRun(memo, report, blocks_seen, chests, last_death)
        item = shift.world.game.items.named(self.item)
        return await shift.act(lambda body: obtain.obtain(body, item, self.count, errand))

    async def _plan(self, scene: Scene) -> ItemPlan:
        world = scene.world
        item = world.game.items.named(self.item)
        return await off_loop(lambda: obtain.preview(world, item, self.count))


GOAL = ObtainJob

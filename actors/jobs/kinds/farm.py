from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.scene import Scene
from actors.runtime import BodyError, Reason
from actors.skills.blocks import crops, mine
from actors.world import World

_FARTHEST = 64
_MOST_FAILURES = 3


@attrs.frozen
class FarmJob(JobKind):
    """The field is saved first, since a cell that we have harvested no longer shows its crop."""

    unit = "crops"

    radius: int = 16

    def __str__(self) -> str:
        return "farm"

    async def prepare(self, scene: Scene) -> Self:
        check_range("radius", self.radius, _FARTHEST)
        return self

    async def preview(self, scene: Scene) -> Preview:
        crops = Counter(crop for *_, crop in await self._field(scene.world))
        return Preview([f"harvest and replant {count} {crop}" for crop, count in crops.items()])

    async def run(self, shift: JobContext) -> str:
        if "field" not in shift.memo:
            shift.memo["field"] = await self._field(shift.world)
            shift.report("harvesting", 0, len(shift.memo["field"]))
            await shift.save()
        if not shift.total:
            return f"nothing is ripe within {self.radius} blocks, and {crops.HEIGHT} up or down"
        await shift.act(partial(self._work, shift))
        bare = len(shift.memo["bare"])
        ending = f"; {bare} stay bare, for want of seed or soil" if bare else ""
        return f"harvested {shift.done} crops and replanted {shift.done - bare}{ending}"

    async def _field(self, world: World) -> list[list[int | str]]:
        radius = int(min(self.radius, world.limits.max_action_distance))
        cells = await crops.ripe_crops(world, radius)
        return [[*cell, world.terrain.block(cell).name] for cell in cells]

    async def _work(self, shift: JobContext, body: Body) -> None:
        """A plot that fails is put off, so that it blocks the job only once the rest is done."""
        field, pose, failures = shift.memo["field"], body.world.pose, list[BodyError]()
        bare, left, failures_in_a_row = shift.memo.setdefault("bare", []), list(field), 0

        def awkwardness(cell: BlockPos) -> tuple[int, float]:
            guesses = body.world.refusals.narrowing()
            doubts = sum(any(cell in area for area in areas) for areas in guesses)
            return doubts, cell.centre.distance(pose.position)

        while left and failures_in_a_row < _MOST_FAILURES:
            plot = min(left, key=lambda plot: awkwardness(BlockPos(*plot[:3])))
            left.remove(plot)
            try:
                sown = await crops.renew(body, BlockPos(*plot[:3]), plot[3])
            except BodyError as error:
                if error.reason not in mine.PASSING_FAILURES:
                    raise
                failures.append(error)
                failures_in_a_row += error.reason != Reason.SERVER_REFUSED
                continue
            field.remove(plot)
            bare += [] if sown else [plot]
            failures_in_a_row = 0
            shift.report("harvesting", shift.total - len(field), shift.total)
        if failures:
            raise failures[0]
        for plot in list(bare):  # Later harvests may have brought seed.
            if await crops.renew(body, BlockPos(*plot[:3]), plot[3]):
                bare.remove(plot)


GOAL = FarmJob

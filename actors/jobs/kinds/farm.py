from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.farming.plants import plants_of
from actors.game import BlockPos
from actors.game.groups import name_meant
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.site import Site
from actors.jobs.kinds.sowing import Sowing, SowingState
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.blocks import crops
from actors.world import World

_USUAL, _FARTHEST = 16, 64
_USUAL_FIELD, _WIDEST_FIELD = 2, 4
"""One water wets the soil for 4 blocks."""
_MOST_FAILURES = 3
_ROWS = "rows"

Plot = tuple[int, int, int, str]
"""A cell and its crop."""


@attrs.define
class State(SowingState):
    field: list[Plot] | None = None
    """Saved first, since a cell that we have harvested no longer shows its crop."""
    bare: list[Plot] = attrs.Factory(list)


@attrs.frozen
class FarmJob(JobKind[State]):
    name = "farm"
    state_type = State
    unit = "crops"

    radius: int | None = None
    """Where to look for what is ripe, or with `item` how far the field reaches from its middle."""
    item: str | None = None
    site: Site = attrs.Factory(Site)
    count: int | None = None
    """To harvest. With none, it is done once the field is sown."""
    tend: bool = False
    mode: str | None = None

    def __str__(self) -> str:
        words = ("tend" if self.tend else "farm", self.count, self.item)
        return " ".join(str(word) for word in words if word) + str(self.site)

    def is_met_by(self, other: Self, *, under_way: bool) -> bool:
        if self.item or other.item:
            return self == other
        return (self.radius or _USUAL) == (other.radius or _USUAL)

    async def prepare(self, view: JobView) -> Self:
        if self.radius is not None:
            check_range("radius", self.radius, _WIDEST_FIELD if self.item else _FARTHEST)
        if self.item is None:
            if self.count or self.tend or self.site.is_given or self.mode:
                raise _bad('"item" is missing; only a harvest of what is ripe needs none')
            return self
        if self.mode not in (None, _ROWS):
            raise _bad(f'"mode" must be {_ROWS}, or left out')
        if self.count is not None:
            check_range("count", self.count)
            if self.tend:
                raise _bad('give "count" or "tend", not both')
        self.site.check(view.world)
        return attrs.evolve(self, item=self._sowing(view.world, self.item).plant.item)

    async def preview(self, view: JobView) -> Preview:
        if self.item:
            return await self._sowing(view.world, self.item).preview(view)
        crops = Counter(crop for *_, crop in await self._field(view.world))
        return Preview([f"harvest and replant {count} {crop}" for crop, count in crops.items()])

    async def run(self, job: JobContext[State]) -> str:
        if self.item:
            return await self._sowing(job.world, self.item).run(job)
        if job.state.field is None:
            job.state.field = await self._field(job.world)
            job.report("harvesting", 0, len(job.state.field))
            await job.save()
        if not job.total:
            job.result["ripe"] = 0
            radius = self.radius or _USUAL
            return f"nothing is ripe within {radius} blocks, and {crops.HEIGHT} up or down"
        await job.act(partial(self._work, job))
        bare = len(job.state.bare)
        ending = f"; {bare} stay bare, for want of seed or soil" if bare else ""
        return f"harvested {job.done} crops and replanted {job.done - bare}{ending}"

    def _sowing(self, world: World, typed: str) -> Sowing:
        plants = [plant for plant in plants_of(world.game).values() if plant.is_farmed]
        names = {name: each for each in plants for name in (each.block, each.seed, each.item)}
        name = typed if typed in names else name_meant(world.game, typed)
        if (plant := names.get("melon_slice" if name == "melon" else name)) is None:
            raise BodyError(
                f"{name} does not grow in a field; {', '.join(each.item for each in plants)} do",
                reason=Reason.BAD_ARGUMENT,
                hint="to obtain it grows trees and mushrooms too",
            )
        half, dense = self.radius or _USUAL_FIELD, self.mode != _ROWS
        return Sowing(plant, self.site, half, self.count, self.tend, dense)

    async def _field(self, world: World) -> list[Plot]:
        radius = int(min(self.radius or _USUAL, world.limits.max_action_distance))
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


def _bad(why: str) -> BodyError:
    return BodyError(why, reason=Reason.BAD_ARGUMENT)

from functools import partial
from typing import NoReturn, Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Stack
from actors.game.short_names import stack_of
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, check_range
from actors.jobs.record import Outline
from actors.runtime import BodyError, Reason
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop.furnace import FurnaceState, unload
from actors.world import World

_SPARE_SECONDS = 0.5
_THAW_SECONDS = 1.0


@attrs.define
class State:
    waited: bool = False
    had: tuple[int, int] | None = None
    """How many we carried and had counted, while the furnace is being emptied."""
    outage: bool = False
    """What we last took out may be uncounted."""


@attrs.frozen
class SmeltJob(JobKind[State]):
    """Wait for a furnace that is already loaded, leaving the body free, and fetch its output."""

    name = "smelt"
    state_type = State
    unit = "items"

    cell: tuple[int, int, int]
    item: str
    """The product."""
    count: int = attrs.field(default=1, eq=False)
    seconds: float = attrs.field(default=0.0, eq=False)
    """Until the first visit."""

    def __str__(self) -> str:
        return f"fetch {self.item} from the furnace at {BlockPos(*self.cell)}"

    def outline(self) -> Outline:
        return Outline("obtain_item", self.item, self.count, self.unit)

    async def prepare(self, view: JobView) -> Self:
        check_range("count", self.count)
        return attrs.evolve(self, item=view.world.game.items.named(self.item).name)

    async def run(self, job: JobContext[State]) -> str:
        if job.follows_outage and job.state.had:
            job.state.outage = True
        if self.seconds and not job.state.waited:
            job.state.waited = True
            await self._rest(job, self.seconds)
        if job.world.pace.frozen:
            await job.rest(_THAW_SECONDS, "the server is frozen")
        furnace = await job.act(partial(self._visit, job))
        if furnace.output and furnace.output.name == self.item and furnace.input is None:
            await self._rest(job, 0.0)  # The last one came out while we emptied it.
        if furnace.input is None or not self._is_ours(job.world, furnace.input):
            return f"took {job.done} of {job.total} {self.item}, and no more is cooking"
        if not furnace.fuelled:
            raise BodyError(
                f"the furnace at {furnace.at} has no fuel for its {furnace.input.count} "
                f"{furnace.input.name}",
                reason=Reason.NO_FUEL,
                hint="add fuel",
            )
        job.report("smelting", job.done, job.done + furnace.input.count)
        return await self._rest(job, furnace.seconds_left)

    def _is_ours(self, world: World, raw: Stack) -> bool:
        ways = world.game.recipes.cooking_of(raw.name)
        return any(stack_of(world.game, way.result).name == self.item for way in ways)

    async def _visit(self, job: JobContext[State], body: Body) -> FurnaceState:
        carried, before = body.world.slots.totals()[self.item], job.done
        if job.state.outage and job.state.had:
            had, counted = job.state.had
            before, job.state.outage = max(before, counted + carried - had), False

        def gauge() -> None:
            done = before + body.progress.gained[self.item]
            job.report("fetching", done, max(job.total, done))

        cell = BlockPos(*self.cell)
        await come_in_sight_of(body, cell)
        job.state.had = carried, before
        with job.measuring(gauge):
            furnace = await unload(body.naming(cell), cell, only=self.item)
        job.state.had = None
        return furnace

    async def _rest(self, job: JobContext[State], seconds: float) -> NoReturn:
        job.report("smelting", job.done, job.total)
        await job.rest(seconds + _SPARE_SECONDS, f"the furnace needed {seconds:.0f} s more")

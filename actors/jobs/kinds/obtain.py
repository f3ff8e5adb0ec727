from collections import Counter
from collections.abc import Mapping
from typing import Self

import attrs

from actors import obtain
from actors.events import one_line
from actors.game import groups
from actors.game.names import LONGEST_NAME
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.record import Outline
from actors.obtain import orders
from actors.obtain.preview import Forecast
from actors.runtime import BodyError, Catching, Reason
from actors.workshop import brewing
from actors.world import World

_MOST_KINDS = 36


@attrs.frozen
class ObtainJob(JobKind[obtain.ObtainState]):
    name = "obtain"
    state_type = obtain.ObtainState
    crosses = True

    item: str | None = None
    """An item, a group or a set, as in `game.groups`, or an order as in `obtain.orders`."""
    count: int = 1
    """To carry in all."""
    items: dict[str, int] = attrs.Factory(dict)
    """Several such names and their counts, instead."""
    stays: bool = False
    """It gathers only in the dimension where it begins."""

    @property
    def roams(self) -> bool:
        return not self.stays

    def __str__(self) -> str:
        return f"obtain {_listed(self._asked)}"

    @property
    def _asked(self) -> dict[str, int]:
        return self.items if self.item is None else {self.item: self.count}

    def outline(self) -> Outline:
        return Outline("obtain_item", ", ".join(self._asked), sum(self._asked.values()), "items")

    async def prepare(self, view: JobView) -> Self:
        if (self.item is None) != bool(self.items) or (self.items and self.count != 1):
            why = 'give either "item" and its "count", or "items"'
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        if len(self.items) > _MOST_KINDS:
            why = f'"items" has {len(self.items)} names, and we can carry {_MOST_KINDS} stacks'
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        for name, count in self._asked.items():
            check_range(one_line(name)[:LONGEST_NAME] if self.items else "count", count)
        wanted = await self._wanted(view.world)
        if self.items:
            return attrs.evolve(self, items=wanted)
        return attrs.evolve(self, item=next(iter(wanted)))

    async def check(self, view: JobView) -> None:
        """For the user's limit on steps. What cannot be planned is left to block the job."""
        await self._forecast(view)

    async def preview(self, view: JobView) -> Preview:
        with Catching(Reason.NOT_ALLOWED) as planning:
            forecast = await self._forecast(view)
        if planning.error:
            return Preview([str(self)], shortages=[planning.error.why])
        plan = forecast.plan
        return Preview(
            [*forecast.fetches, *map(str, plan.steps)],
            plan.materials,
            [str(shortage) for shortage in plan.shortages],
            [] if plan.shortages else await forecast.notes(),
        )

    async def run(self, job: JobContext[obtain.ObtainState]) -> str:
        run = obtain.ObtainRun(job.recall, job.state, job.report, self.stays)
        if not run.journey.home:  # Or this dimension would become its home.
            await job.go_back()
        wanted = await self._wanted(job.world)
        if waiting := await job.act(lambda body: obtain.obtain(body, wanted, run)):
            await job.rest(waiting.seconds, waiting.why)
        steps = max(job.total, 1)
        job.report("done", steps, steps)
        game, carried = job.world.game, obtain.carried(job.world)
        held = {item: carried[item] for name in wanted for item in groups.members(game, name)}
        held = {item: count for item, count in held.items() if not orders.is_order(item)}
        return f"we have {_listed(Counter(held) + orders.filled(job.world, wanted))}"

    async def _forecast(self, view: JobView) -> Forecast:
        wanted = await self._wanted(view.world)
        return await obtain.preview(view.parts, view.recall, wanted, stays=self.stays)

    async def _wanted(self, world: World) -> dict[str, int]:
        await world.recipes.caught_up()
        wanted = Counter[str]()
        for typed, count in self._asked.items():
            if potion := brewing.ordered(world.game, typed):
                wanted[str(potion)] += count
            elif orders.is_order(typed):
                wanted[orders.meant(world.game, typed).name] += count
            else:
                wanted[groups.name_meant(world.game, typed)] += count
        return dict(wanted)


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())

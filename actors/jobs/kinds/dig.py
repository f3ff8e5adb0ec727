from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, check_range
from actors.jobs.record import Json, Outline
from actors.movement import Goal
from actors.protocol import messages as m
from actors.skills.blocks import mine, yields

_FARTHEST = 64
_BACK_AT_WORK = 4.0


@attrs.define
class State:
    base: int | None = None
    """How many of the drops we carried that it did not dig."""
    have: int | None = None
    """Stored in place of `base` by the first release: how many we carried when last counted."""
    died: bool = False
    lost: int = 0
    """Of `base`, to a death."""
    site: BlockPos | None = None


@attrs.frozen
class DigJob(JobKind[State]):
    """Mine blocks of one kind until we have gained `count` drops."""

    name = "dig"
    state_type = State
    unit = "items"
    means = ("radius",)

    item: str
    count: int = 1
    radius: int = 16

    @classmethod
    def from_spec(cls, spec: Mapping[str, Any]) -> Self:
        stored = {"radius": spec["maxDistance"]} if "maxDistance" in spec else {}
        return super().from_spec(stored | dict(spec))

    def spec(self) -> Json:
        return {"item": self.item, "maxDistance": self.radius, "count": self.count}

    def __str__(self) -> str:
        return f"dig {self.count} {self.item}"

    def outline(self) -> Outline:
        return Outline("obtain_item", self.item, self.count, self.unit)

    def is_met_by(self, other: Self, *, under_way: bool) -> bool:
        """A caller may repeat the count, or ask for what it last heard was remaining."""
        fits = self.count <= other.count if under_way else self.count == other.count
        return self.item == other.item and fits

    async def prepare(self, view: JobView) -> Self:
        check_range("count", self.count)
        check_range("radius", self.radius, _FARTHEST)
        return attrs.evolve(self, item=view.world.game.blocks.named(self.item).name)

    async def run(self, job: JobContext[State]) -> str:
        world = job.world
        products = yields.products(world, world.game.blocks.named(self.item))

        def note_death(message: m.Message) -> None:
            if world.vitals.dead:
                job.state.died = True
            elif isinstance(message, m.ItemCollected) and message.collector_id == world.entity_id:
                drop = world.entities.get(message.item_id)
                is_counted = drop and drop.stack and drop.stack.name in products
                if drop and is_counted and world.drops.is_from_before_death(drop):
                    _restock(job.state, message.count)

        if job.follows_outage:
            job.state.died = True  # A crash may have put the server back to its last save.
        # Also within its call, since what is left then goes on as a job.
        with (
            world.listening(note_death),
            world.patience(lambda: job.turn.lease is not None and job.turn.lease.held),
        ):
            await job.act(partial(self._collect, job))
        return f"collected {job.done} from {self.item}"

    async def _collect(self, job: JobContext[State], body: Body) -> None:
        world, state, progress = body.world, job.state, body.progress
        block = world.game.blocks.named(self.item)
        slots, earlier, had = world.slots, job.done, yields.carried(world, block)
        base = (had if state.have is None else state.have) - earlier
        base = base if state.base is None else state.base
        # What a death took of our own stock does not have to be dug again.
        state.base, state.died = min(base, had) if state.died else base, False
        state.lost += base - state.base

        def net() -> int:
            if world.vitals.creative:
                return earlier + sum(change.block == block.name for change in progress.dug)
            return int(yields.carried(world, block) - (state.base or 0))

        def gauge() -> None:
            if dug := [change for change in progress.dug if change.block == block.name]:
                state.site = dug[-1].position
            if world.slots is slots:  # After a respawn it is empty until the server restates it.
                job.report("digging", max(net(), 0), self.count)

        with job.measuring(gauge):
            if net() < self.count:
                await self._return_to_site(body, state)
            while net() < self.count:
                radius = int(min(self.radius, world.limits.max_action_distance))
                await mine.collect(body, block, self.count - net(), radius)

    async def _return_to_site(self, body: Body, state: State) -> None:
        here = body.world.pose.position
        site = state.site = state.site or here.cell
        if site.centre.distance(here) > max(self.radius / 2, 2 * _BACK_AT_WORK):
            await body.try_travel([Goal.near(site.centre, _BACK_AT_WORK, 8.0, 8.0)])


def _restock(state: State, count: int) -> None:
    """Our own stock, found again after a death, is no gain."""
    if back := min(count, state.lost):
        state.lost, state.base = state.lost - back, (state.base or 0) + back

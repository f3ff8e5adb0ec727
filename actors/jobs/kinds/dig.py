from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, check_range
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.movement import Goal
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.skills.blocks import mine, yields

_FARTHEST = 64
_BACK_AT_WORK = 4.0


@attrs.frozen
class DigJob(JobKind):
    """Mine blocks of one kind until we have gained `count` drops."""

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

    def outline(self) -> Json:
        return super().outline() | {"type": "obtain_item", "item": self.item, "count": self.count}

    def is_met_by(self, other: Self, *, under_way: bool) -> bool:
        """A caller may repeat the count, or ask for what it last heard was remaining."""
        fits = self.count <= other.count if under_way else self.count == other.count
        return self.item == other.item and fits

    async def prepare(self, scene: Scene) -> Self:
        check_range("count", self.count)
        check_range("radius", self.radius, _FARTHEST)
        return attrs.evolve(self, item=scene.world.game.blocks.named(self.item).name)

    async def run(self, shift: JobContext) -> str:
        world = shift.world
        products = yields.products(world, world.game.blocks.named(self.item))

        def note_death(message: m.Message) -> None:
            if world.vitals.dead:
                shift.memo["died"] = True
            elif isinstance(message, m.ItemCollected) and message.collector_id == world.entity_id:
                drop = world.entities.get(message.item_id)
                is_counted = drop and drop.stack and drop.stack.name in products
                if drop and is_counted and world.drops.is_from_before_death(drop):
                    _restock(shift.memo, message.count)

        if shift.follows_outage:
            shift.memo["died"] = True  # A crash may have put the server back to its last save.
        # Also within its call, since what is left then goes on as a job.
        with (
            world.listening(note_death),
            world.patience(lambda: shift.lease is not None and shift.lease.held),
        ):
            await shift.act(partial(self._collect, shift))
        return f"collected {shift.done} from {self.item}"

    async def _collect(self, shift: JobContext, body: Body) -> None:
        world, memo, progress = body.world, shift.memo, body.progress
        block = world.game.blocks.named(self.item)
        slots, earlier, had = world.slots, shift.done, yields.carried(world, block)
        base = memo.get("base", memo.get("have", had) - earlier)
        # What a death took of our own stock does not have to be dug again.
        memo["base"] = min(base, had) if memo.pop("died", False) else base
        if lost := base - memo["base"]:
            memo["lost"] = memo.get("lost", 0) + lost

        def net() -> int:
            if world.vitals.creative:
                return earlier + sum(change.block == block.name for change in progress.dug)
            return int(yields.carried(world, block) - memo["base"])

        def gauge() -> None:
            if dug := [change for change in progress.dug if change.block == block.name]:
                memo["site"] = list(dug[-1].position)
            if world.slots is slots:  # After a respawn it is empty until the server restates it.
                shift.report("digging", max(net(), 0), self.count)

        with shift.measuring(gauge):
            if net() < self.count:
                await self._return_to_site(body, memo)
            while net() < self.count:
                radius = int(min(self.radius, world.limits.max_action_distance))
                await mine.collect(body, block, self.count - net(), radius)

    async def _return_to_site(self, body: Body, memo: Json) -> None:
        here = body.world.pose.position
        site = BlockPos(*memo.setdefault("site", list(here.cell)))
        if site.centre.distance(here) > max(self.radius / 2, 2 * _BACK_AT_WORK):
            try:
                await body.travel([Goal.near(site.centre, _BACK_AT_WORK, 8.0, 8.0)])
            except BodyError as error:
                if error.reason != Reason.UNREACHABLE:
                    raise


def _restock(memo: Json, count: int) -> None:
    """Our own stock, found again after a death, is no gain."""
    if back := min(count, memo.get("lost", 0)):
        memo["lost"] -= back
        memo["base"] += back


GOAL = DigJob

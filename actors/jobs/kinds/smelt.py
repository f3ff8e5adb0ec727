from functools import partial
from typing import NoReturn, Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Stack
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, check_range
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.runtime import BodyError, Reason
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import furnace as smelting
from actors.world import World

_SPARE_SECONDS = 0.5
_THAW_SECONDS = 1.0


@attrs.frozen
class SmeltJob(JobKind):
    """Wait for a furnace that is already loaded, leaving the body free, and fetch its output."""

    unit = "items"

    cell: tuple[int, int, int]
    item: str
    """The product."""
    count: int = attrs.field(default=1, eq=False)
    seconds: float = attrs.field(default=0.0, eq=False)
    """Until the first visit."""

    def __str__(self) -> str:
        return f"fetch {self.item} from the furnace at {BlockPos(*self.cell)}"

    def outline(self) -> Json:
        return super().outline() | {"type": "obtain_item", "item": self.item, "count": self.count}

    async def prepare(self, scene: Scene) -> Self:
        check_range("count", self.count)
        return attrs.evolve(self, item=scene.world.game.items.named(self.item).name)

    async def run(self, shift: JobContext) -> str:
        if shift.follows_outage and "had" in shift.memo:
            shift.memo["outage"] = True  # What we last took out may be uncounted.
        if self.seconds and not shift.memo.get("waited"):
            shift.memo["waited"] = True
            await self._rest(shift, self.seconds)
        if shift.world.pace.frozen:
            await shift.rest(_THAW_SECONDS, "the server is frozen")
        furnace = await shift.act(partial(self._visit, shift))
        if furnace.output and furnace.output.name == self.item and furnace.input is None:
            await self._rest(shift, 0.0)  # The last one came out while we emptied it.
        if furnace.input is None or not self._is_ours(shift.world, furnace.input):
            return f"took {shift.done} of {shift.total} {self.item}, and no more is cooking"
        if not furnace.fuelled:
            raise BodyError(
                f"the furnace at {furnace.at} has no fuel for its {furnace.input.count} "
                f"{furnace.input.name}",
                reason=Reason.NO_FUEL,
                hint="add fuel with mc_furnace",
            )
        shift.report("smelting", shift.done, shift.done + furnace.input.count)
        return await self._rest(shift, furnace.seconds_left)

    def _is_ours(self, world: World, raw: Stack) -> bool:
        ways = world.game.recipes.cooking_of(raw.name)
        return any(way.result == self.item for way in ways)

    async def _visit(self, shift: JobContext, body: Body) -> smelting.FurnaceState:
        carried, (had, counted) = (
            body.world.slots.totals()[self.item],
            shift.memo.get("had", (0, 0)),
        )
        before = shift.done
        if shift.memo.pop("outage", False):
            before = max(before, counted + carried - had)

        def gauge() -> None:
            done = before + body.progress.gained[self.item]
            shift.report("fetching", done, max(shift.total, done))

        cell = BlockPos(*self.cell)
        await come_in_sight_of(body, cell)
        shift.memo["had"] = [carried, before]
        with shift.measuring(gauge):
            furnace = await smelting.unload(body.naming(cell), cell, only=self.item)
        del shift.memo["had"]
        return furnace

    async def _rest(self, shift: JobContext, seconds: float) -> NoReturn:
        shift.report("smelting", shift.done, shift.total)
        await shift.rest(seconds + _SPARE_SECONDS, f"the furnace needed {seconds:.0f} s more")


GOAL = SmeltJob

from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.hands import aim
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.movement import Goal
from actors.runtime import TICK
from actors.skills.blocks import mine
from actors.skills.items.pickup import adopt_near, pick_up_near
from actors.skills.travel.goto import come_in_sight_of

_DROP_RADIUS = 3.0


@attrs.frozen
class MineJob(JobKind):
    """One block. Without `fetch`, it is broken from where we stand and its drop left."""

    unit = "blocks"

    cell: tuple[int, int, int]
    fetch: bool = True

    def __str__(self) -> str:
        return f"{'mining' if self.fetch else 'breaking'} {BlockPos(*self.cell)}"

    def outline(self) -> Json:
        return super().outline() | {"count": 1}

    async def prepare(self, scene: Scene) -> Self:
        world, cell = scene.world, BlockPos(*self.cell)
        world.limits.check_distance(world.pose.position, cell.centre)
        world.check_may_change(cell)
        return self

    async def run(self, shift: JobContext) -> str:
        await shift.act(partial(self._work, shift))
        cell, block = BlockPos(*self.cell), shift.memo["block"]
        return f"the {block} at {cell} is gone" if shift.done else f"{cell} was air already"

    async def _work(self, shift: JobContext, body: Body) -> None:
        world, cell = body.world, BlockPos(*self.cell)

        def gauge() -> None:
            if any(change.position == cell for change in body.progress.dug):
                shift.result["dug"] = shift.memo["block"]
                shift.report("fetching the drop", 1, 1)

        if "block" in shift.memo:
            await self._go_back(body, shift.memo["block"])
            if shift.done or world.terrain.block(cell).name != shift.memo["block"]:
                shift.report("fetching the drop", 1, 1)
                await self._fetch(body, shift.memo["block"])
                return
        shift.memo["block"] = aim.known_block(world, cell).name
        shift.report("digging", 0, 1)
        with shift.measuring(gauge):
            dug = await (mine.mine if self.fetch else mine.break_block)(body.naming(cell), cell)
        if dug:
            tool, ms = dug.tool and dug.tool.name, round(dug.ticks * TICK * 1000)
            shift.result.update(tool=tool, digMs=ms, harvested=dug.harvested)

    async def _go_back(self, body: Body, block: str) -> None:
        """Whatever interrupted us may have moved us."""
        cell = BlockPos(*self.cell)
        await come_in_sight_of(body, cell)
        if body.world.terrain.block(cell).name == block:
            await body.travel([Goal.to_dig(cell)])

    async def _fetch(self, body: Body, block: str) -> None:
        drops = body.world.game.blocks.named(block).drops if self.fetch else ()
        adopt_near(body.world, BlockPos(*self.cell).centre, _DROP_RADIUS, drops)
        await pick_up_near(body, BlockPos(*self.cell).centre, _DROP_RADIUS, drops)


GOAL = MineJob

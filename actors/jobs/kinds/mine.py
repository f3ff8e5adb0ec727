from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.hands import aim
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind
from actors.jobs.record import Outline
from actors.movement import Goal
from actors.runtime import TICK, BodyError, Reason
from actors.skills.blocks import mine
from actors.skills.items.pickup import adopt_near, pick_up_near
from actors.skills.travel.goto import come_in_sight_of

_DROP_RADIUS = 3.0


@attrs.define
class State:
    block: str = ""
    """What stood there when it began."""


@attrs.frozen
class MineJob(JobKind[State]):
    """One block. Without `fetch`, it is broken from where we stand and its drop left."""

    name = "mine"
    state_type = State
    unit = "blocks"

    cell: tuple[int, int, int]
    fetch: bool = True
    block: str | None = attrs.field(default=None, eq=False)
    """What must stand there when it begins."""

    def __str__(self) -> str:
        return f"{'mining' if self.fetch else 'breaking'} {BlockPos(*self.cell)}"

    def outline(self) -> Outline:
        return Outline(count=1, unit=self.unit)

    async def prepare(self, view: JobView) -> Self:
        world, cell = view.world, BlockPos(*self.cell)
        world.limits.check_distance(world.pose.position, cell.centre)
        world.check_may_change(cell)
        return attrs.evolve(self, block=self.block and world.game.blocks.named(self.block).name)

    async def run(self, job: JobContext[State]) -> str:
        await job.act(partial(self._work, job))
        cell, block = BlockPos(*self.cell), job.state.block
        return f"the {block} at {cell} is gone" if job.done else f"{cell} was air already"

    async def _work(self, job: JobContext[State], body: Body) -> None:
        world, cell = body.world, BlockPos(*self.cell)

        def gauge() -> None:
            if any(change.position == cell for change in body.progress.dug):
                job.result["dug"] = job.state.block
                job.report("fetching the drop", 1, 1)

        if job.state.block:
            await self._go_back(body, job.state.block)
            if job.done or world.terrain.block(cell).name != job.state.block:
                job.report("fetching the drop", 1, 1)
                await self._fetch(body, job.state.block)
                return
        there = aim.known_block(world, cell).name
        if self.block and (seen := world.vision.block(cell).name) != self.block:
            why, hint = f"{cell} holds {seen}, not {self.block}", 'leave out "name", or x, y and z'
            raise BodyError(why, reason=Reason.NO_TARGET, hint=hint)
        job.state.block = there
        job.report("digging", 0, 1)
        with job.measuring(gauge):
            dug = await (mine.mine if self.fetch else mine.break_block)(body.naming(cell), cell)
        if dug:
            tool, ms = dug.tool and dug.tool.name, round(dug.ticks * TICK * 1000)
            job.result.update(tool=tool, digMs=ms, harvested=dug.harvested)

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

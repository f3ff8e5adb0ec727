from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.builder.blueprint import Wanted, blueprint_of
from actors.builder.lighting import Lighting, plan_lighting, space_of
from actors.builder.walking import Ground, Stop, explore
from actors.game import BlockPos
from actors.gate import Land
from actors.hands import aim
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.areas import check_area, columns_of, come_to, find_area
from actors.jobs.kinds.building import BuildState, building
from actors.jobs.kinds.materials import fetch_after_death, gather, gathering_first
from actors.jobs.kinds.site import Site
from actors.jobs.retry import Final
from actors.movement.hazards import SCAFFOLDS
from actors.movement.steering import jump_height
from actors.obtain import ObtainState
from actors.runtime import BodyError, Reason, off_loop, trying_target
from actors.skills.blocks.place import place_block
from actors.skills.items.creative import supplied
from actors.world.limits import Area

_MOST_FAILURES, _SCAFFOLDS = 8, 12
_DETOUR = 4
"""How far outside the area a way into it may lead."""
_BESIDE = 2
"""Round a spot that failed, the others are given up too."""


@attrs.define
class State(BuildState):
    inventory: ObtainState = attrs.Factory(ObtainState)
    space: tuple[BlockPos, BlockPos] | None = None
    torches: int = 0
    failed: list[BlockPos] = attrs.Factory(list)


@attrs.frozen
class _Plan:
    lighting: Lighting
    aloft: list[BlockPos]
    """The torches that we cannot walk to."""
    spared: set[BlockPos]
    """The cells that stay dark because they are somebody's."""


@attrs.frozen
class LightJob(JobKind[State]):
    name = "light"
    state_type = State
    unit = "torches"

    site: Site = attrs.Factory(Site)
    radius: int = 16
    corner: tuple[int, int] | None = None

    def __str__(self) -> str:
        return f"light the area{self.site}"

    async def prepare(self, view: JobView) -> Self:
        check_area(view.world, self.site, self.radius, self.corner)
        return self

    async def check(self, view: JobView) -> None:
        aim.check_may_build(view.world)
        if view.world.dimension_type == "the_nether":
            raise BodyError(
                "torches do not stop the Nether's monsters",
                reason=Reason.BAD_ARGUMENT,
                hint="cover the floor with bottom slabs instead",
            )
        await find_area(view, self.site, self.radius, self.corner)

    async def preview(self, view: JobView) -> Preview:
        centre = await self.site.locate(view)
        columns = await find_area(view, self.site, self.radius, self.corner)
        if not all(map(view.world.terrain.is_loaded, (columns.low, columns.high))):
            return Preview([f"go to {centre}, and light the ground there"])
        if not all(map(view.world.terrain.is_loaded, (columns.low, columns.high))):
            return Preview([f"go to {centre}, and light what is dark there"])
        space = space_of(view.world.game, view.world.terrain, columns, centre)
        plan = await self._plan(view, centre, space, [])
        dark, torches = len(plan.lighting.dark), len(plan.lighting.torches)
        steps = [f"place {torches} torches, to light {dark} dark cells"] if torches else []
        unlit = len(plan.lighting.out_of_reach)
        notes = [f"{unlit} cells stay dark: we may put no torch near them"] if unlit else []
        work = Preview(steps, {"torch": torches} if torches else {}, notes=notes)
        return await gathering_first(view, _needs(view, plan), work)

    async def run(self, job: JobContext[State]) -> str:
        if job.state.centre is None:
            await self.check(job)
        await fetch_after_death(job, job.state.inventory)
        state, centre = job.state, await self.site.settle(job)
        columns = columns_of(job.world, centre, self.radius, self.corner)
        while True:
            await come_to(job, columns)
            if state.space is None:
                space = space_of(job.world.game, job.world.terrain, columns, centre)
                state.space = space.low, space.high
            if state.scaffolds:
                await self._build(job, BlockPos(*state.scaffolds[0][:3]), "air")
            plan = await self._plan(job, centre, Area(*state.space), state.failed)
            torches = plan.lighting.torches
            job.result.update(torches=state.torches, dark=len(plan.lighting.dark))
            if not torches or len(state.failed) >= _MOST_FAILURES:
                return self._verdict(job, plan)
            total = state.torches + len(torches)
            await gather(job, _needs(job, plan))
            for cell in torches:
                job.report("lighting", state.torches, total)
                if not await self._put_torch(job, cell, aloft=cell in plan.aloft):
                    state.failed.append(cell)
                    break
                state.torches += 1

    async def _put_torch(self, job: JobContext[State], cell: BlockPos, *, aloft: bool) -> bool:
        with trying_target(Reason.PROTECTED):
            if aloft:
                await self._build(job, cell, "torch")
            else:
                await job.act(partial(_walk_and_place, cell))
        return job.world.terrain.block(cell).name.endswith("torch")

    async def _build(self, job: JobContext[State], cell: BlockPos, name: str) -> None:
        """The builder climbs on scaffolds, and takes them away again."""
        plan = blueprint_of({BlockPos(0, 0, 0): Wanted(job.world.game.blocks.named(name))})
        report = await building(job, plan, cell)
        job.result.pop("scaffoldsLeft", None)
        if report.scaffolds_left:
            job.result["scaffoldsLeft"] = report.particulars()["scaffoldsLeft"]

    def _verdict(self, job: JobContext[State], plan: _Plan) -> str:
        placed, spared = f"placed {job.state.torches} torches", plan.spared
        job.report("done", job.state.torches, job.state.torches)
        if dark := [cell for cell in plan.lighting.dark if cell not in spared]:
            job.state.failed = []
            raise Final(
                f"{placed}, but could light no more; monsters can still spawn in {len(dark)} "
                f"cells, such as {dark[0]}",
                reason=Reason.INCOMPLETE,
                hint="open a way to them",
            )
        if spared:
            return (
                f"{placed}; {len(spared)} cells, such as {min(spared)}, stay dark since they are "
                "somebody's or protected. A site inside a building lights that too"
            )
        return f"{placed}; no monster can spawn there now"

    async def _plan(
        self, view: JobView, centre: BlockPos, space: Area, failed: list[BlockPos]
    ) -> _Plan:
        world = view.world
        terrain, land, claims = (
            world.terrain.frozen(),
            Land.of(world).frozen(),
            world.claims.frozen(),
        )
        ground = Ground(terrain, view.parts.planner.traits, set(), jump_height(world), 0.0)
        here, around = view.parts.planner.standing().cell, space.grown(_DETOUR)
        start = here if here in around else centre
        barred = list(world.off_limits)

        def plan() -> _Plan:
            is_invited = self.site.is_given and not land.whose(centre).is_free

            def may_use(cell: BlockPos) -> bool:
                is_free = is_invited or claims.is_shared(cell) or land.whose(cell).is_free
                return is_free and not any(cell in area for area in barred)

            def is_allowed(cell: BlockPos) -> bool:
                return may_use(cell) and all(
                    at.centre.distance(cell.centre) > _BESIDE for at in failed
                )

            stops = explore(
                Stop(start, ground.floor(*start) or start.y),
                lambda stop: (each for each in ground.moves(stop) if each.cell in around),
                lambda _: 0.0,
            )
            walkable = {stop.cell for stop in stops}
            lighting = plan_lighting(world.game, terrain, space, start, walkable, is_allowed)
            aloft = [cell for cell in lighting.torches if cell not in walkable]
            return _Plan(lighting, aloft, {at for at in lighting.out_of_reach if not may_use(at)})

        return await off_loop(plan)


async def _walk_and_place(cell: BlockPos, body: Body) -> None:
    torch = await supplied(body, "torch")
    on_foot = body.on_foot()
    with trying_target() as tried:
        await place_block(on_foot.naming(cell), cell, torch)
    if tried.error:  # We may be in a hole, or far off after fetching coal.
        await place_block(body.naming(cell), cell, torch)


def _needs(view: JobView, plan: _Plan) -> dict[str, int]:
    if view.world.vitals.creative:
        return {}
    carried = view.world.slots.materials()
    has_scaffolds = sum(carried[name] for name in SCAFFOLDS) >= _SCAFFOLDS // 2
    dirt = _SCAFFOLDS if plan.aloft and not has_scaffolds else 0
    return {"torch": len(plan.lighting.torches), "dirt": dirt}

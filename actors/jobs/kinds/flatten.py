from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Self

import attrs

from actors import obtain
from actors.builder.blueprint import Wanted, blueprint_of
from actors.builder.levelling import TOPSOIL, Earthworks, fillings, middle_level, survey_ground
from actors.builder.report import BuildReport, summarise
from actors.game import BlockPos
from actors.gate import Land
from actors.hands import aim
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.areas import check_area, columns_of, come_to, find_area
from actors.jobs.kinds.building import BuildState, building
from actors.jobs.kinds.materials import fetch_after_death, gather, gathering_first, tools_to_dig
from actors.jobs.kinds.site import Site
from actors.jobs.retry import Final
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.obtain import ObtainState
from actors.runtime import BodyError, Catching, Reason, off_loop
from actors.world import World
from actors.world.limits import Area

_ROUNDS = 3
_WORTH_A_TOOL = {"pickaxe": 1, "shovel": 64, "axe": 24}
_WITHIN_REACH, _SCAFFOLDS = 5, 12
_BORROWED_FROM = 16
"""How far outside the area we go to dig what is lacking, or we would dig up the area itself."""
_SOILS = (TOPSOIL, "grass_block")
_ORIGIN = BlockPos(0, 0, 0)


@attrs.define
class State(BuildState):
    inventory: ObtainState = attrs.Factory(ObtainState)
    level: int | None = None
    bared: list[BlockPos] = attrs.Factory(list)
    filled: int = 0


@attrs.frozen
class FlattenJob(JobKind[State]):
    name = "flatten"
    state_type = State
    unit = "blocks"

    site: Site = attrs.Factory(Site)
    radius: int = 4
    corner: tuple[int, int] | None = None

    def __str__(self) -> str:
        return f"flatten the area{self.site}"

    async def prepare(self, view: JobView) -> Self:
        check_area(view.world, self.site, self.radius, self.corner)
        return self

    async def check(self, view: JobView) -> None:
        aim.check_may_build(view.world)
        await find_area(view, self.site, self.radius, self.corner)

    async def preview(self, view: JobView) -> Preview:
        world, centre = view.world, await self.site.locate(view)
        columns = await find_area(view, self.site, self.radius, self.corner)
        if not all(map(world.terrain.is_loaded, (columns.low, columns.high))):
            return Preview([f"go to {centre}, and level the ground there"])
        y = self._level(world, columns)
        works = await self._survey(world, columns, y)
        steps = [f"cut {len(works.cut)} blocks, down to y={y}"] if works.cut else []
        dug = Counter(name for cell in works.cut for name in _sure_drops(world, cell))
        stock = world.slots.materials() + dug
        needed = Counter(fillings(works, y, stock).values())
        if (short := (needed - stock).total()) and not world.vitals.creative:
            steps.append(f"fetch {short} {TOPSOIL} from outside the area")
        steps += [f"fill {len(works.fill)} cells, up to y={y}"] if works.fill else []
        work = Preview(steps, dict(needed), notes=summarise(works.skipped))
        if len(works.skipped) == columns.volume:
            return Preview([], shortages=work.notes)
        return await gathering_first(view, _kit(world, works, y), work)

    async def run(self, job: JobContext[State]) -> str:
        if job.state.centre is None:
            await self.check(job)
        await fetch_after_death(job, job.state.inventory)
        state, centre = job.state, await self.site.settle(job)
        columns = columns_of(job.world, centre, self.radius, self.corner)
        await come_to(job, columns)
        y = state.level = self._level(job.world, columns) if state.level is None else state.level
        failures: dict[BlockPos, str] = {}
        for done in range(_ROUNDS + 1):
            works = await self._survey(job.world, columns, y)
            job.result.update(level=y, cut=state.cleared, filled=state.filled)
            if len(works.skipped) == columns.volume:
                why = f"we can level none of it; {'; '.join(summarise(works.skipped)[:3])}"
                raise Final(why, reason=Reason.OBSTRUCTED, hint="give another place or level")
            if not (works.cut or works.fill or state.scaffolds or state.entrance):
                return self._verdict(job, works, y)
            if done < _ROUNDS:
                failures = await self._cut(job, columns, y, works)
                failures |= await self._fill(job, columns, y)
        raise BodyError(
            f"{len(works.cut)} cells are still to cut and {len(works.fill)} to fill, and "
            f"{len(state.scaffolds)} scaffolds stand; {'; '.join(summarise(failures)[:3])}",
            reason=Reason.INCOMPLETE,
            hint="deal with those cells",
        )

    def _verdict(self, job: JobContext[State], works: Earthworks, y: int) -> str:
        state = job.state
        job.report("done", state.cleared + state.filled, state.cleared + state.filled)
        summary = f"cut {state.cleared} blocks and filled {state.filled}; it is level at y={y}"
        if not works.skipped:
            return summary
        job.result.update(skipped=len(works.skipped), skippedWhy=summarise(works.skipped))
        return f"{summary}, but for {len(works.skipped)} columns that we left as they are"

    async def _cut(
        self, job: JobContext[State], columns: Area, y: int, works: Earthworks
    ) -> dict[BlockPos, str]:
        state = job.state
        if await _borrow(job, columns, _kit(job.world, works, y)):
            works = await self._survey(job.world, columns, y)
        state.bared = sorted({*state.bared, *works.bared})
        # As scaffolds they are ours to dig, and stay with us.
        torches = [(*cell, job.world.terrain.block(cell).name) for cell in works.torches]
        state.scaffolds = list(dict.fromkeys((*state.scaffolds, *torches)))
        cells = [*works.cut, *(BlockPos(*each[:3]) for each in state.scaffolds)]
        return await _build(job, dict.fromkeys(cells, "air"), "cutting", len(works.fill))

    async def _fill(self, job: JobContext[State], columns: Area, y: int) -> dict[BlockPos, str]:
        works = await self._survey(job.world, columns, y)
        cells = fillings(works, y, job.world.slots.materials())
        if not job.world.vitals.creative and await _borrow(job, columns, Counter(cells.values())):
            works = await self._survey(job.world, columns, y)
            cells = fillings(works, y, job.world.slots.materials())
        terrain, spare = job.world.terrain, job.world.slots.materials() - Counter(cells.values())
        bared = [at for at in job.state.bared if terrain.block(at).name not in _SOILS]
        if spare[TOPSOIL] >= len(bared) or job.world.vitals.creative:
            cells |= dict.fromkeys(bared, TOPSOIL)
        with Catching(Reason.NO_ITEM):  # A route has used some up. The next round fetches more.
            return await _build(job, cells, "filling", 0)
        return {}

    def _level(self, world: World, columns: Area) -> int:
        if self.site.x is not None and self.site.y is None:
            return middle_level(world.game, world.terrain, columns)
        return columns.low.y

    async def _survey(self, world: World, columns: Area, y: int) -> Earthworks:
        """Raises `BodyError` if the level is outside the world."""
        level = Area(columns.low._replace(y=y), columns.high._replace(y=y))
        aim.check_height(world, level.low.offset(0, -1, 0))
        seen = world.terrain.frozen(), Land.of(world).frozen(), world.claims.frozen()
        survey = partial(survey_ground, world.game, *seen, level, list(world.off_limits))
        return await off_loop(partial(survey, is_named=self.site.is_given))


async def _build(
    job: JobContext[State], cells: Mapping[BlockPos, str], phase: str, later: int
) -> dict[BlockPos, str]:
    """Returns the cells that are still wrong, with the causes."""
    if not cells:
        return {}
    state, filled, blocks = job.state, job.state.filled, job.world.game.blocks
    kinds = {name: Wanted(blocks.named(name)) for name in set(cells.values())}
    plan = blueprint_of({cell: kinds[name] for cell, name in cells.items()})

    def tell(report: BuildReport) -> None:
        state.filled = filled + report.placed
        done = state.cleared + state.filled
        job.report(phase, done, done + len(report.wrong) + later)
        job.result.update(cut=state.cleared, filled=state.filled)

    report = await building(job, plan, _ORIGIN, tell, as_ground=True)
    return report.failed | report.skipped


async def _borrow(job: JobContext[State], columns: Area, needs: Mapping[str, int]) -> bool:
    """Gather what is lacking, away from the area, and come back. False if nothing is."""
    if not obtain.lacking(job.world, needs):
        await gather(job, needs)  # One that was cut off may have a table to take along.
        return False
    low, high = columns.low.centre, columns.high.centre
    middle = low._replace(x=(low.x + high.x) / 2, z=(low.z + high.z) / 2)
    away = Goal.away_from(middle, low.distance(high) / 2 + _BORROWED_FROM)
    await job.act(lambda body: body.try_travel([away]))
    await gather(job, needs)
    await come_to(job, columns)
    return True


def _kit(world: World, works: Earthworks, y: int) -> dict[str, int]:
    """Tools for the cut, and blocks to climb its trees on."""
    names, needs = Counter(world.terrain.block(cell).name for cell in works.cut), dict[str, int]()
    for tool, worth_it in _WORTH_A_TOOL.items():
        dug_with = world.game.block_tags[f"mineable/{tool}"]
        count = sum(n for name, n in names.items() if name in dug_with)
        needs |= tools_to_dig(world, tool, count) if count >= worth_it else {}
    carried = world.slots.materials()
    is_high = any(cell.y >= y + _WITHIN_REACH for cell in works.cut) and not world.vitals.creative
    if is_high and sum(carried[name] for name in SCAFFOLDS) < _SCAFFOLDS // 2:
        needs[TOPSOIL] = _SCAFFOLDS
    return needs


def _sure_drops(world: World, cell: BlockPos) -> tuple[str, ...]:
    block = world.vision.block(cell)
    return block.drops[:1] if block.sure_drop else ()

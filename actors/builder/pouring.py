"""Draining a site of the liquids that are in the way, and pouring those that are wanted."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from functools import partial

import attrs
import trio

from actors.builder import acts
from actors.builder.acts import Act, Verb
from actors.builder.blueprint import Wanted
from actors.builder.cells import CellWork
from actors.builder.choosing import NotYet
from actors.builder.liquids import Flood, Pool, has_source, liquid_in
from actors.builder.report import BuildReport
from actors.builder.site import BuildSite
from actors.builder.worker import LAVA_WOULD_FLOW, Worker
from actors.game import BlockPos
from actors.gate import Land
from actors.runtime import off_loop
from actors.world import World

_STEP_SECONDS = {"water": 0.4, "lava": 1.7}
"""A little longer than it takes to flow one block."""
_MOST_STEPS = 40


class Pourer:
    def __init__(
        self,
        world: World,
        site: BuildSite,
        report: BuildReport,
        worker: Worker,
        cells: CellWork,
        clear: Callable[[Iterable[BlockPos]], Awaitable[None]],
    ) -> None:
        self._world, self._site, self._report = world, site, report
        self._worker, self._cells, self._clear = worker, cells, clear
        self._floods: list[Flood] = []
        self._pools: list[Pool] = []
        self.left_dry: dict[BlockPos, str] = {}
        """Blocks that could not be waterlogged, with the cause."""

    async def survey(self) -> None:
        """Once the site is cleared, which may have let liquid in."""
        terrain, skipped = self._world.terrain.frozen(), set(self._report.skipped)
        floods = await off_loop(lambda: self._site.floods(terrain, skipped))
        self._floods = [flood for flood in floods if flood.leak is None]

        def turn(pool: Pool) -> tuple[bool, int]:
            """The first is the one that soonest gives water for the others."""
            count, has_spring = pool.buckets(terrain.state_at)
            return not has_spring, count

        refused = skipped | self.left_dry.keys()
        pools = await off_loop(lambda: sorted(self._site.pools(), key=turn))
        self._pools = [pool for pool in pools if refused.isdisjoint(pool.cells)]

    @property
    def has_work(self) -> bool:
        return bool(self._floods or self._pools)

    def is_flooded(self, cell: BlockPos) -> bool:
        return any(cell in flood.cells for flood in self._floods)

    async def drain(self) -> set[BlockPos]:
        """Wherever the walls now keep more from flowing in. Returns the cells that it freed."""
        freed, skipped = set[BlockPos](), self._report.skipped
        for flood in [each for each in self._floods if not any(map(self._liquid, each.rim))]:
            self._floods.remove(flood)
            for y in sorted({cell.y for cell in flood.cells}, reverse=True):
                layer = sorted(cell for cell in flood.cells if cell.y == y)
                await self._cells.work(layer, y, self._plugging)
                await self._settle(layer)
                banks = [cell for cell, why in skipped.items() if why == LAVA_WOULD_FLOW]
                for cell in banks:
                    del skipped[cell]
                is_dry = not any(map(self._liquid, layer))
                await self._clear([*layer, *banks])
                if not is_dry:
                    break
                freed.update(layer, banks)
        return freed

    def _plugging(self, cell: BlockPos) -> Act | None:
        terrain = self._world.terrain
        if not (terrain.block(cell).liquid and has_source(terrain.blocks, terrain.state(*cell))):
            return None
        if (name := next(iter(self._worker.spare()), None)) is None:
            raise NotYet("we have no dirt to drain it with")
        act = acts.placing(terrain, cell, Wanted(terrain.blocks.named(name)), ())
        if not act.patches:
            raise NotYet("there is nothing to place against, to drain it")
        return attrs.evolve(act, verb=Verb.PLUG)

    async def pour_covered(self, y: int) -> None:
        """Those that the layer above this one will shut in, if they are held already."""
        for pool in self._pools:
            if pool.is_covered and max(cell.y for cell in pool.cells) == y:
                await self._pour(pool)

    async def pour(self) -> None:
        for pool in self._pools:
            if why := await self._pour(pool):
                for cell, wanted in pool.cells.items():
                    if not wanted.block.liquid:
                        self.left_dry[cell] = why
                    elif cell in self._report.wrong:
                        self._report.skipped.setdefault(cell, why)

    async def _pour(self, pool: Pool) -> str | None:
        """Returns why it must not be poured."""
        world, terrain = self._world, self._world.terrain
        if not (dry := pool.unfilled(terrain.state_at)):
            return None
        at, land = terrain.frozen().state_at, Land.of(world).frozen()
        if why := await off_loop(lambda: self._site.objection_to_pouring(land, pool, at, at)):
            return why
        for cell in dry:
            if why := self._who_would_burn(pool):
                return why
            for choose in (self._scooping, self._pouring):
                if await self._cells.attempt(cell, partial(choose, pool), may_move=True):
                    await self._settle(pool.cells)
            if cell in self._report.failed:
                self.left_dry[cell] = self._report.failed[cell]
        return None

    def _who_would_burn(self, pool: Pool) -> str | None:
        for entity in self._world.entities if pool.liquid == "lava" else ():
            if entity.living and any(cell in pool.cells for cell in entity.box.cells()):
                return f"the lava would burn {self._world.entities.name_of(entity)}"
        return None

    def _pouring(self, pool: Pool, cell: BlockPos) -> Act | None:
        terrain = self._world.terrain
        is_due = cell not in self._report.failed and not pool.is_filled(terrain.state_at, cell)
        return acts.pouring(terrain, cell, pool) if is_due else None

    def _scooping(self, pool: Pool, cell: BlockPos) -> Act | None:
        """Even if we have full buckets, which may be meant for a pool that has no spring."""
        world, at = self._world, self._world.terrain.state_at
        can_scoop = world.slots.totals()["bucket"] and not world.vitals.creative
        if pool.liquid == "lava" or not can_scoop or self._pouring(pool, cell) is None:
            return None
        springs = [
            spring
            for each in self._pools
            if each is pool or not each.is_covered
            for spring in each.springs(at)
            if each.is_filled(at, spring) and not self._liquid(spring.offset(0, 1, 0))
        ]
        springs.sort(key=lambda spring: spring.centre.distance(cell.centre))
        return acts.scooping(springs[0]) if springs else None

    def _liquid(self, cell: BlockPos) -> str | None:
        return liquid_in(self._world.game.blocks, self._world.terrain.state(*cell))

    async def _settle(self, cells: Collection[BlockPos]) -> None:
        """Wait until nothing flows in these cells."""
        at = self._world.terrain.state_at
        for _ in range(_MOST_STEPS):
            before, liquids = list(map(at, cells)), set(filter(None, map(self._liquid, cells)))
            seconds = max((_STEP_SECONDS[each] for each in liquids), default=0.0)
            await trio.sleep(self._world.pace.scaled(seconds))
            if list(map(at, cells)) == before:
                return

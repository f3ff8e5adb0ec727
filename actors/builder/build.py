"""Building a blueprint: clear from the top down, build from the bottom up, tidy, read back."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Set
from functools import partial

from actors.body.body import Body
from actors.builder.acts import Act
from actors.builder.billing import bill_for
from actors.builder.blueprint import Blueprint, Wanted
from actors.builder.cells import LAYERS_AHEAD, CellWork, GivingUp
from actors.builder.fittings import along_tracks
from actors.builder.hollowing import hollow, is_buried
from actors.builder.pouring import Pourer
from actors.builder.reading import read_back
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.scaffolder import Scaffolder
from actors.builder.site import Bill, BuildSite
from actors.builder.worker import Worker
from actors.game import BlockPos
from actors.gate import Land
from actors.hands.evidence import trying_cell
from actors.runtime import Catching, Reason, off_loop
from actors.world import Terrain, World

_PASSES = 3
_FEW_SCAFFOLDS = 4


async def survey(
    world: World, site: BuildSite, scaffolds: Scaffolds, stored: Counter[str] | None = None
) -> Bill:
    """Raises `BodyError` if we may not build there. What is `stored` can be fetched."""
    veil, ours = await world.vision.look(), set(scaffolds.cells)
    carried = None if world.vitals.creative else world.slots.totals()
    await off_loop(site.check_allowed)
    land = Land.of(world).frozen()
    return await off_loop(
        lambda: bill_for(
            site, veil.over(site.low, site.high), land, carried, ours, scaffolds.trunks, stored
        )
    )


async def build(
    body: Body,
    blueprint: Blueprint,
    origin: BlockPos,
    report: BuildReport,
    scaffolds: Scaffolds,
    *,
    replace: bool | Container[BlockPos] = False,
    as_ground: bool = False,
) -> None:
    """Returning is not success: `report.check` says what the read-back found.

    Raises `BodyError` before placing anything if materials are short or the site is protected.
    After a cancel, call it again with the same `scaffolds`. What is placed `as_ground` does not
    count as a building of ours, so later work may dig it.
    """
    try:
        site = BuildSite(body.world, blueprint, origin, replace)
        await _Build(body, site, report, scaffolds, as_ground).run()
    finally:
        terrain = body.world.terrain
        report.scaffolds_left = [at for at in scaffolds.cells if not terrain.block(at).replaceable]


class _Build:
    def __init__(
        self,
        body: Body,
        site: BuildSite,
        report: BuildReport,
        scaffolds: Scaffolds,
        as_ground: bool,
    ) -> None:
        self._body = body
        self._world = body.world
        self._site = site
        self._report = report
        self._scaffolds = scaffolds
        self._worker = Worker(body, site, scaffolds, as_ground)
        self._scaffolder = Scaffolder(body, site, scaffolds, self._worker)
        self._cells = CellWork(body, site, report, scaffolds, self._worker, self._scaffolder)
        self._pourer = Pourer(body.world, site, report, self._worker, self._cells, self._clear)

    @property
    def _terrain(self) -> Terrain:
        return self._world.terrain

    async def run(self) -> None:
        try:
            await self._run()
        finally:
            self._worker.flier.come_down()

    async def _run(self) -> None:
        await self._worker.land()
        await self._take_stock()
        await self._worker.approach(self._site.low, self._site.high)
        passes = 0
        while passes < _PASSES:
            await self._take_stock()
            left, gave_up = len(self._report.wrong), False
            try:
                await self._make_a_pass()
            except GivingUp:  # If it got anywhere, another pass may get further from elsewhere.
                gave_up = True
            ran_out = self._scaffolds.cells and self._worker.spare().total() < _FEW_SCAFFOLDS
            await self._scaffolder.remove_all()
            await read_back(self._world, self._site, self._report, self._scaffolds)
            if len(self._report.wrong) in (left, len(self._report.skipped)):
                break
            await self._worker.fetch_drops()
            # With the scaffolds back in hand, the next pass is no second try.
            passes += not (ran_out and len(self._report.wrong) < left)
        await self._finish()
        if gave_up:
            return
        report = self._report
        for cell in sorted(report.wrong - report.skipped.keys() - report.failed.keys()):
            wanted = self._cells.wanted(cell)
            first = cell if wanted.other_half is None else cell.beside(wanted.other_half)
            cause = (
                self._cells.waiting.get(cell)
                or self._cells.waiting.get(first)
                or report.failed.get(first)
            )
            report.failed[cell] = cause or f"{self._terrain.block(cell).name} is there"

    async def _take_stock(self) -> None:
        await read_back(self._world, self._site, self._report, self._scaffolds)
        bill = await survey(self._world, self._site, self._scaffolds)
        self._scaffolds.trunks = bill.trunks
        if bill.missing:
            await self._scaffolder.remove_all()
            bill.check()
        self._worker.reserved = bill.spent
        self._worker.forget_avoided()
        self._report.skipped, self._pourer.left_dry = bill.skipped, bill.left_dry
        self._report.failed.clear()
        self._cells.begin_pass()

    async def _make_a_pass(self) -> None:
        site, terrain = self._site, self._terrain.frozen()
        wrong = self._report.wrong - self._report.skipped.keys()

        def is_taken(cell: BlockPos) -> bool:
            return site.is_in_the_way(self._cells.wanted(cell), terrain.state(*cell))

        await self._clear(await off_loop(lambda: list(filter(is_taken, wrong))))
        pourer, late = self._pourer, dict(site.where(_comes_late))
        await pourer.survey()
        wrong |= await pourer.drain()
        layers = await off_loop(lambda: _layers(wrong - late.keys()))
        for y in sorted(layers):
            if y == max(layers):
                await self._scaffolder.leave_pit()
            ahead = set() if pourer.has_work else self._ahead_of(y, layers)
            await self._lay((cell for cell in layers[y] if not pourer.is_flooded(cell)), ahead)
            await self._lay(at for at in await pourer.drain() if at.y <= y and at not in late)
            await pourer.pour_covered(y)
        await self._cells.prop_up_layer(site.high.y)
        rails = {cell: each for cell, each in late.items() if each.block.name.endswith("rail")}
        for cell in along_tracks(rails):
            await self._lay([cell])
        if late:
            await self._scaffolder.remove_all()
        await pourer.pour()
        await self._lay(wrong & (late.keys() - rails.keys()))

    def _ahead_of(self, y: int, layers: dict[int, list[BlockPos]]) -> set[BlockPos]:
        """What may go in along with a layer. Not the last one, which may be the lid of a pit."""
        ahead = set[BlockPos]()
        for level in range(y + 1, min(y + LAYERS_AHEAD + 1, max(layers))):
            layer = [cell for cell in layers.get(level, ()) if cell in self._report.wrong]
            if any(map(self._is_door, layer)):
                break
            ahead.update(layer)
        return ahead

    def _is_door(self, cell: BlockPos) -> bool:
        """Walls beside one can decide its hinge, so it goes in before them."""
        return "hinge" in self._cells.wanted(cell).properties

    async def _lay(self, cells: Iterable[BlockPos], ahead: Set[BlockPos] = frozenset()) -> None:
        for y, layer in sorted(_layers(cells).items()):
            await self._cells.work(filter(self._is_door, layer), y, self._cells.next_act)
            await self._cells.work(layer, y, self._cells.next_act, ahead)
            await self._cells.prop_up_layer(y)

    async def _clear(self, cells: Iterable[BlockPos]) -> None:
        self._cells.is_clearing = True
        await self._dig_away(_layers(cells))
        self._cells.is_clearing = False

    async def _dig_away(self, layers: dict[int, list[BlockPos]]) -> None:
        """From the top down for as long as that works, and then from whichever side is open."""
        worker, report = self._worker, self._report

        def act_for(cell: BlockPos) -> Act | None:
            return (
                None
                if cell in report.failed or cell in report.skipped
                else self._cells.clearing(cell)
            )

        def from_above(cell: BlockPos) -> Act | None:
            return None if is_buried(self._terrain, cell) else self._cells.clearing(cell)

        with Catching(Reason.NO_STANCE):
            for y in sorted(layers, reverse=True):
                await self._cells.work(layers[y], y, from_above)
                if any(map(act_for, layers[y])):
                    break
        if left := [cell for cells in layers.values() for cell in cells if act_for(cell)]:
            dig = partial(self._cells.attempt, act_for=act_for, may_move=True)
            for cell, error in (await hollow(self._body, worker, left, act_for, dig)).items():
                self._cells.fail(cell, error)
        if layers:
            await worker.fetch_drops()
        if self._scaffolds.entrance:
            await self._scaffolder.remove_all()
            with trying_cell():  # The end of the build tries again, and reports it.
                await worker.dig_out()

    async def _finish(self) -> None:
        report, site = self._report, self._site
        await self._worker.fetch_drops()
        with trying_cell() as tried:
            await self._worker.dig_out()
            await self._worker.leave()
        if tried.error:
            self._body.progress.notes.append(f"we are still on the site: {tried.error.why}")
        await read_back(self._world, self._site, self._report, self._scaffolds)
        terrain = self._terrain.frozen()
        report.inexact = await off_loop(lambda: site.inexact(terrain))
        for cell in report.inexact.keys() & self._pourer.left_dry.keys():
            report.inexact[cell] += f", as {self._pourer.left_dry[cell]}"


def _comes_late(wanted: Wanted) -> bool:
    """Rails go in along their tracks, frames once the walls stand, and canes after their water."""
    return (
        wanted.block.liquid
        or wanted.frame is not None
        or wanted.block.name.endswith(("rail", "sugar_cane"))
    )


def _layers(cells: Iterable[BlockPos]) -> dict[int, list[BlockPos]]:
    layers = defaultdict[int, list[BlockPos]](list)
    for cell in sorted(cells):
        layers[cell.y].append(cell)
    return layers

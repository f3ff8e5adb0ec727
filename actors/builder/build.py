"""Building a blueprint: clear from the top down, build from the bottom up, tidy, read back."""

import math
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import trio

from actors.body.body import Body
from actors.builder import acts
from actors.builder.acts import Act, Verb
from actors.builder.blueprint import Blueprint, Wanted
from actors.builder.choosing import NotYet, next_act
from actors.builder.hollowing import hollow, is_buried
from actors.builder.reading import read_back
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.scaffolder import Scaffolder, props_for, sides_to_prop
from actors.builder.site import Bill, BuildSite
from actors.builder.worker import NoStance, Worker
from actors.game import BlockPos, Face
from actors.gate import Land
from actors.hands.evidence import trying_cell
from actors.runtime import BodyError, Catching, Reason, off_loop
from actors.world import Terrain, World

_PASSES = 3
_FEW_SCAFFOLDS = 4
_MOST_ACTS_ON_A_CELL = 16
_MOST_FAILURES_IN_A_ROW = 5
_MOST_STANCE_SEARCHES = 3
_AROUND = sorted(
    ((dx, dz) for dx in range(-5, 6) for dz in range(-5, 6)), key=lambda step: math.hypot(*step)
)

Cells = OrderedDict[BlockPos, None]
"""An ordered set."""


class _GivingUp(Exception):
    """Too many failures in a row."""


async def survey(world: World, site: BuildSite, scaffolds: Scaffolds) -> Bill:
    """Raises `BodyError` if we may not build there."""
    veil, ours = await world.vision.look(), set(scaffolds.cells)
    carried = None if world.vitals.creative else world.slots.totals()
    await off_loop(site.check_allowed)
    land = Land.of(world).frozen()
    return await off_loop(
        lambda: site.bill(veil.over(site.low, site.high), land, carried, ours, scaffolds.trunks)
    )


async def build(
    body: Body,
    blueprint: Blueprint,
    origin: BlockPos,
    report: BuildReport,
    scaffolds: Scaffolds,
    *,
    replace: bool = False,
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
        self._waiting: dict[BlockPos, str] = {}
        self._without_stance: dict[BlockPos, tuple[tuple[int, ...], str]] = {}
        """Cells with no stance: the neighbours that they had then, and why."""
        self._stance_searches = Counter[BlockPos]()
        self._acts = Counter[BlockPos]()
        self._mistakes = Counter[BlockPos]()
        self._failures_in_a_row = 0
        self._is_clearing = False
        """A cell with no stance may then get one, as others are dug."""

    @property
    def _terrain(self) -> Terrain:
        return self._world.terrain

    async def run(self) -> None:
        await self._worker.land()
        await self._take_stock()
        await self._worker.approach(self._site.low, self._site.high)
        try:
            passes = 0
            while passes < _PASSES:
                await self._take_stock()
                left = len(self._report.wrong)
                await self._make_a_pass()
                ran_out = self._scaffolds.cells and self._worker.spare().total() < _FEW_SCAFFOLDS
                await self._scaffolder.remove_all()
                await read_back(self._world, self._site, self._report, self._scaffolds)
                if len(self._report.wrong) in (left, len(self._report.skipped)):
                    break
                await self._worker.fetch_drops()
                # With the scaffolds back in hand, the next pass is no second try.
                passes += not (ran_out and len(self._report.wrong) < left)
        except _GivingUp:
            await self._scaffolder.remove_all()
            await self._finish()
            return
        await self._finish()
        report = self._report
        for cell in sorted(report.wrong - report.skipped.keys() - report.failed.keys()):
            wanted = self._wanted(cell)
            first = cell if wanted.other_half is None else cell.beside(wanted.other_half)
            cause = self._waiting.get(cell) or self._waiting.get(first) or report.failed.get(first)
            report.failed[cell] = cause or f"{self._terrain.block(cell).name} is there"

    async def _take_stock(self) -> None:
        await read_back(self._world, self._site, self._report, self._scaffolds)
        bill = await survey(self._world, self._site, self._scaffolds)
        self._scaffolds.trunks = bill.trunks
        if bill.missing:
            await self._scaffolder.remove_all()
            bill.check()
        self._worker.reserved = bill.needed
        self._worker.forget_avoided()
        self._report.skipped = bill.skipped
        self._report.failed.clear()
        self._waiting.clear()
        self._without_stance.clear()
        self._stance_searches.clear()

    async def _make_a_pass(self) -> None:
        site, terrain = self._site, self._terrain.frozen()
        wrong = self._report.wrong - self._report.skipped.keys()

        def is_taken(cell: BlockPos) -> bool:
            return site.is_in_the_way(self._wanted(cell), terrain.state(*cell))

        taken, layers = await off_loop(lambda: (_layers(filter(is_taken, wrong)), _layers(wrong)))
        self._is_clearing = True
        await self._clear(taken)
        self._is_clearing = False
        for y in sorted(layers):
            # Walls beside a door can decide its hinge, so it goes in before them.
            doors = [cell for cell in layers[y] if "hinge" in self._wanted(cell).properties]
            if y == max(layers):
                await self._scaffolder.leave_pit()
            await self._work(doors, y, self._next_act)
            await self._work(layers[y], y, self._next_act)
            for cell in layers[y]:
                if cell in self._waiting:
                    await self._prop_up(cell)

    async def _clear(self, layers: dict[int, list[BlockPos]]) -> None:
        """From the top down for as long as that works, and then from whichever side is open."""
        worker, report = self._worker, self._report

        def act_for(cell: BlockPos) -> Act | None:
            return None if cell in report.failed or cell in report.skipped else self._clearing(cell)

        def from_above(cell: BlockPos) -> Act | None:
            return None if is_buried(self._terrain, cell) else self._clearing(cell)

        with Catching(Reason.NO_STANCE):
            for y in sorted(layers, reverse=True):
                await self._work(layers[y], y, from_above)
                if any(map(act_for, layers[y])):
                    break
        if left := [cell for cells in layers.values() for cell in cells if act_for(cell)]:
            dig = partial(self._attempt, act_for=act_for, may_move=True)
            for cell, error in (await hollow(self._body, worker, left, act_for, dig)).items():
                self._fail(cell, error)
        if layers:
            await worker.fetch_drops()
        if self._scaffolds.entrance:
            await self._scaffolder.remove_all()
            with trying_cell():  # The end of the build tries again, and reports it.
                await worker.dig_out()

    def _wanted(self, cell: BlockPos) -> Wanted:
        wanted = self._site.wanted(cell)
        assert wanted is not None
        return wanted

    def _clearing(self, cell: BlockPos) -> Act | None:
        """Scaffolds are removed in their own time, unless a block is to go there."""
        site, wanted, state = self._site, self._wanted(cell), self._terrain.state(*cell)
        ours = cell in self._scaffolds.cells
        if not site.is_in_the_way(wanted, state) or (ours and wanted.block.air):
            return None
        free = ours or cell in self._scaffolds.trunks
        why = site.objection(Land.of(self._world), cell, wanted, state, free=free)
        if why := why or self._worker.reason_not_to_dig(cell):
            self._report.skipped[cell] = why
            self._report.wrong.add(cell)
            return None
        return acts.digging(self._terrain, cell)

    def _next_act(self, cell: BlockPos) -> Act | None:
        """None if there is no more to do for it. Raises `NotYet`."""
        site, terrain = self._site, self._terrain
        wanted, state = self._wanted(cell), terrain.state(*cell)
        if site.is_right(wanted, state):
            self._report.wrong.discard(cell)
            return None
        if site.is_in_the_way(wanted, state):
            return self._clearing(cell)
        if cell in self._without_stance and self._without_stance[cell][0] == self._neighbours(cell):
            raise NotYet(self._without_stance[cell][1])
        return next_act(site, terrain, cell, self._scaffolds.cells)

    async def _work(
        self, cells: Iterable[BlockPos], y: int, choose: Callable[[BlockPos], Act | None]
    ) -> None:
        """A layer, or part of one: all that is in view from here, then on to the nearest."""
        todo = Cells.fromkeys(cells)

        def act_for(cell: BlockPos) -> Act | None:
            act = None
            if cell not in self._report.failed and cell not in self._report.skipped:
                try:
                    act = choose(cell)
                    self._waiting.pop(cell, None)
                except NotYet as waiting:
                    self._waiting[cell] = str(waiting)
            if act is None:
                todo.pop(cell, None)
            return act

        while todo:
            await trio.lowlevel.checkpoint()
            target = next(self._nearby(todo, y), None) or next(iter(todo))
            if not self._terrain.is_loaded(target):
                await self._worker.approach(target, target)
            if act_for(target) is None:
                continue
            await self._attempt(target, act_for, may_move=True)
            self._wake_neighbours(target, todo)
            # The farthest first, before nearer blocks hide them.
            for cell in reversed(list(self._nearby(todo, y))):
                if await self._attempt(cell, act_for, may_move=False):
                    self._wake_neighbours(cell, todo)
            await self._scaffolder.remove_those_inside()

    def _nearby(self, todo: Cells, y: int) -> Iterator[BlockPos]:
        x, _, z = self._world.pose.position.cell
        return (cell for dx, dz in _AROUND if (cell := BlockPos(x + dx, y, z + dz)) in todo)

    def _wake_neighbours(self, cell: BlockPos, todo: Cells) -> None:
        todo.update((at, None) for at in map(cell.beside, Face) if at in self._waiting)

    async def _attempt(
        self, cell: BlockPos, act_for: Callable[[BlockPos], Act | None], *, may_move: bool
    ) -> bool:
        """One act on a cell of the blueprint. Returns whether it was done."""
        with trying_cell() as tried:
            act = await self._worker.carry_out(lambda: act_for(cell), may_move=may_move)
        if error := tried.error:
            if isinstance(error, NoStance) and self._is_clearing:
                raise error
            if isinstance(error, NoStance) and self._may_show_a_face_later(cell):
                self._without_stance[cell] = self._neighbours(cell), error.why
                act_for(cell)
            else:
                self._fail(cell, error)
            return False
        if act is not None:
            self._failures_in_a_row = 0
            await self._check_result(act)
            act_for(cell)
            await self._worker.fetch_drops(only_if_stale=True)
        return act is not None

    def _may_show_a_face_later(self, cell: BlockPos) -> bool:
        """Whether another neighbour, or a prop, could give a block something else to go against."""
        wanted, terrain = self._wanted(cell), self._terrain
        self._stance_searches[cell] += 1
        if wanted.block.air or self._stance_searches[cell] > _MOST_STANCE_SEARCHES:
            return False
        sides = sides_to_prop(terrain, cell, wanted)
        open_sides = any(terrain.block(cell.beside(side)).replaceable for side in sides)
        return open_sides and terrain.block(cell).replaceable

    def _neighbours(self, cell: BlockPos) -> tuple[int, ...]:
        return tuple(self._terrain.state(*cell.beside(face)) for face in Face)

    def _fail(self, cell: BlockPos, error: BodyError) -> None:
        self._report.failed[cell] = error.why.replace(f" at {cell}", "")
        self._report.wrong.add(cell)
        # A flower that will not stand on stone says nothing about the next cell.
        placements = acts.placements_of(self._terrain, wanted := self._wanted(cell))
        self._failures_in_a_row += wanted.block.air or not placements[0].attached
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise _GivingUp

    async def _check_result(self, act: Act) -> None:
        """A block that came out wrong is dug up and placed once more."""
        cell, wanted, report = act.cell, self._wanted(act.cell), self._report
        self._acts[cell] += 1
        if self._acts[cell] > _MOST_ACTS_ON_A_CELL:
            report.failed[cell] = "it does not stay as we leave it"
        state = self._terrain.state(*cell)
        if self._site.is_right(wanted, state):
            report.wrong -= act.changes.keys()
        if act.verb is not Verb.PLACE or wanted.block.item is None:
            return
        report.used[wanted.block.item] += 1
        self._worker.reserved[wanted.block.item] -= 1
        if self._site.is_in_the_way(wanted, state):
            self._mistakes[cell] += 1
            came_out = Wanted(self._terrain.block(cell), self._terrain.blocks.properties(state))
            has_another = (
                self._world.vitals.creative
                or (self._world.slots.totals() - +self._worker.reserved)[wanted.block.item]
            )
            if self._mistakes[cell] == 1 and has_another:
                await self._scaffolds.add(cell, came_out.block.name)
            else:
                report.failed[cell] = f"it came out as {came_out}"

    async def _prop_up(self, cell: BlockPos) -> None:
        """Give a block something to be placed against, and take that away again."""
        worker, terrain, wanted = self._worker, self._terrain, self._wanted(cell)
        sides = sides_to_prop(terrain, cell, wanted)
        while sides and cell in self._waiting and cell not in self._report.failed:
            frozen, spare = terrain.frozen(), worker.spare().total()
            search = partial(props_for, frozen, cell, sides, worker.scaffold_rule(), spare)
            if (chain := await off_loop(search)) is None:
                if cell not in self._without_stance:
                    self._waiting[cell] += (
                        ", nor within reach of our scaffolding"
                        if spare
                        else ", and no dirt to scaffold with"
                    )
                return
            with trying_cell() as tried:
                async with self._scaffolder.propped(chain):
                    await self._work([cell], cell.y, self._next_act)
            if tried.error:
                self._fail(cell, tried.error)
            sides = {side for side in sides if cell.beside(side) != chain[-1]}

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


def _layers(cells: Iterable[BlockPos]) -> dict[int, list[BlockPos]]:
    layers = defaultdict[int, list[BlockPos]](list)
    for cell in sorted(cells):
        layers[cell.y].append(cell)
    return layers

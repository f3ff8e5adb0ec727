"""Bringing the cells of a layer to what a blueprint wants, and noting why one is not."""

import math
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import trio

from actors.body.body import Body
from actors.builder import acts
from actors.builder.acts import Act, Verb
from actors.builder.blueprint import Wanted
from actors.builder.choosing import NotYet, next_act
from actors.builder.fittings import TOOLS
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.scaffolder import Scaffolder, props_for, sides_to_prop
from actors.builder.site import BuildSite
from actors.builder.worker import NoStance, Worker
from actors.game import BlockPos, Face
from actors.gate import Land
from actors.hands.evidence import trying_cell
from actors.runtime import BodyError, off_loop
from actors.world import Terrain

_MOST_ACTS_ON_A_CELL = 32
_MOST_FAILURES_IN_A_ROW = 5
_MOST_STANCE_SEARCHES = 3
_AROUND = sorted(
    ((dx, dz) for dx in range(-5, 6) for dz in range(-5, 6)), key=lambda step: math.hypot(*step)
)

Cells = OrderedDict[BlockPos, None]
"""An ordered set."""


class GivingUp(Exception):
    """Too many failures in a row."""


class CellWork:
    def __init__(
        self,
        body: Body,
        site: BuildSite,
        report: BuildReport,
        scaffolds: Scaffolds,
        worker: Worker,
        scaffolder: Scaffolder,
    ) -> None:
        self._world = body.world
        self._site = site
        self._report = report
        self._scaffolds = scaffolds
        self._worker = worker
        self._scaffolder = scaffolder
        self.waiting: dict[BlockPos, str] = {}
        self._without_stance: dict[BlockPos, tuple[tuple[int, ...], str]] = {}
        """Cells with no stance: the neighbours that they had then, and why."""
        self._stance_searches = Counter[BlockPos]()
        self._acts = Counter[BlockPos]()
        self._mistakes = Counter[BlockPos]()
        self._failures_in_a_row = 0
        self.is_clearing = False
        """A cell with no stance may then get one, as others are dug."""

    @property
    def _terrain(self) -> Terrain:
        return self._world.terrain

    def begin_pass(self) -> None:
        self.waiting.clear()
        self._without_stance.clear()
        self._stance_searches.clear()
        self._failures_in_a_row, self.is_clearing = 0, False

    def wanted(self, cell: BlockPos) -> Wanted:
        wanted = self._site.wanted(cell)
        assert wanted is not None
        return wanted

    def clearing(self, cell: BlockPos) -> Act | None:
        """Scaffolds are removed in their own time, unless a block is to go there."""
        site, wanted, state = self._site, self.wanted(cell), self._terrain.state(*cell)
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

    def next_act(self, cell: BlockPos) -> Act | None:
        """None if there is no more to do for it. Raises `NotYet`."""
        site, terrain = self._site, self._terrain
        wanted, state = self.wanted(cell), terrain.state(*cell)
        if site.is_done(cell, wanted, state):
            self._report.wrong.discard(cell)
            return None
        if site.is_in_the_way(wanted, state):
            return self.clearing(cell)
        if cell in self._without_stance and self._without_stance[cell][0] == self._neighbours(cell):
            raise NotYet(self._without_stance[cell][1])
        return next_act(site, self._world, cell, self._scaffolds.cells)

    async def work(
        self, cells: Iterable[BlockPos], y: int, choose: Callable[[BlockPos], Act | None]
    ) -> None:
        """A layer, or part of one: all that is in view from here, then on to the nearest."""
        todo = Cells.fromkeys(cells)

        def act_for(cell: BlockPos) -> Act | None:
            act = None
            if cell not in self._report.failed and cell not in self._report.skipped:
                try:
                    act = choose(cell)
                    self.waiting.pop(cell, None)
                except NotYet as waiting:
                    self.waiting[cell] = str(waiting)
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
            await self.attempt(target, act_for, may_move=True)
            self._wake_neighbours(target, todo)
            # The farthest first, before nearer blocks hide them.
            for cell in reversed(list(self._nearby(todo, y))):
                if await self.attempt(cell, act_for, may_move=False):
                    self._wake_neighbours(cell, todo)
            await self._scaffolder.remove_those_inside()

    def _nearby(self, todo: Cells, y: int) -> Iterator[BlockPos]:
        x, _, z = self._world.pose.position.cell
        return (cell for dx, dz in _AROUND if (cell := BlockPos(x + dx, y, z + dz)) in todo)

    def _wake_neighbours(self, cell: BlockPos, todo: Cells) -> None:
        todo.update((at, None) for at in map(cell.beside, Face) if at in self.waiting)

    async def attempt(
        self, cell: BlockPos, act_for: Callable[[BlockPos], Act | None], *, may_move: bool
    ) -> bool:
        """One act on a cell of the blueprint. Returns whether it was done."""
        with trying_cell() as tried:
            act = await self._worker.carry_out(lambda: act_for(cell), may_move=may_move)
        if error := tried.error:
            if isinstance(error, NoStance) and self.is_clearing:
                raise error
            if isinstance(error, NoStance) and self._may_show_a_face_later(cell):
                self._without_stance[cell] = self._neighbours(cell), error.why
                act_for(cell)
            else:
                self.fail(cell, error)
            return False
        if act is not None:
            self._failures_in_a_row = 0
            await self._check_result(cell, act)
            act_for(cell)
            await self._worker.fetch_drops(only_if_stale=True)
        return act is not None

    def _may_show_a_face_later(self, cell: BlockPos) -> bool:
        """Whether another neighbour, or a prop, could give a block something else to go against."""
        wanted, terrain = self.wanted(cell), self._terrain
        self._stance_searches[cell] += 1
        is_block = not (wanted.block.air or wanted.block.liquid)
        if not is_block or self._stance_searches[cell] > _MOST_STANCE_SEARCHES:
            return False
        sides = sides_to_prop(terrain, cell, wanted)
        open_sides = any(terrain.block(cell.beside(side)).replaceable for side in sides)
        return open_sides and terrain.block(cell).replaceable

    def _neighbours(self, cell: BlockPos) -> tuple[int, ...]:
        return tuple(self._terrain.state(*cell.beside(face)) for face in Face)

    def fail(self, cell: BlockPos, error: BodyError) -> None:
        self._report.failed[cell] = error.why.replace(f" at {cell}", "")
        self._report.wrong.add(cell)
        # A flower that will not stand on stone says nothing about the next cell.
        placements = acts.placements_of(self._terrain, wanted := self.wanted(cell))
        self._failures_in_a_row += wanted.block.air or not placements[0].attached
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise GivingUp

    async def _check_result(self, cell: BlockPos, act: Act) -> None:
        """A block that came out wrong is dug up and placed once more."""
        wanted, report = self.wanted(cell), self._report
        self._acts[cell] += 1
        if self._acts[cell] > _MOST_ACTS_ON_A_CELL:
            report.failed[cell] = "it does not stay as we leave it"
        state = self._terrain.state(*cell)
        if self._site.is_done(cell, wanted, state):
            report.wrong -= (
                {cell, cell.beside(wanted.other_half)} if wanted.other_half is not None else {cell}
            )
        if act.item is None or act.item in (*TOOLS, "bucket") or act.verb is Verb.PLUG:
            return
        report.used[act.item] += 1
        self._worker.reserved[act.item] -= 1
        if act.verb is Verb.PLACE and self._site.is_in_the_way(wanted, state):
            self._mistakes[cell] += 1
            came_out = Wanted(self._terrain.block(cell), self._terrain.blocks.properties(state))
            has_another = (
                self._world.vitals.creative
                or (self._world.slots.totals() - +self._worker.reserved)[act.item]
            )
            if self._mistakes[cell] == 1 and has_another:
                await self._scaffolds.add(cell, came_out.block.name)
            else:
                report.failed[cell] = f"it came out as {came_out}"

    async def prop_up(self, cell: BlockPos) -> None:
        """Give a block something to be placed against, and take that away again."""
        worker, terrain, wanted = self._worker, self._terrain, self.wanted(cell)
        sides = sides_to_prop(terrain, cell, wanted)
        while sides and cell in self.waiting and cell not in self._report.failed:
            frozen, spare = terrain.frozen(), worker.spare().total()
            search = partial(props_for, frozen, cell, sides, worker.scaffold_rule(), spare)
            if (chain := await off_loop(search)) is None:
                if cell not in self._without_stance:
                    self.waiting[cell] += (
                        ", nor within reach of our scaffolding"
                        if spare
                        else ", and no dirt to scaffold with"
                    )
                return
            with trying_cell() as tried:
                async with self._scaffolder.propped(chain):
                    await self.work([cell], cell.y, self.next_act)
            if tried.error:
                self.fail(cell, tried.error)
            sides = {side for side in sides if cell.beside(side) != chain[-1]}

"""Bringing the cells of a layer to what a blueprint wants, and noting why one is not."""

import math
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import cache, partial
from itertools import islice, product

import trio

from actors.body.body import Body
from actors.builder import acts
from actors.builder.acts import Act, Acts, Verb
from actors.builder.blueprint import Wanted
from actors.builder.choosing import NotYet, next_act
from actors.builder.fittings import TOOLS
from actors.builder.liquids import connected
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.scaffolder import Scaffolder, props_for, sides_to_prop
from actors.builder.site import BuildSite
from actors.builder.stances import Misses
from actors.builder.worker import NoStance, Worker
from actors.game import BlockPos, Face
from actors.gate import Land
from actors.hands.evidence import trying_cell
from actors.runtime import BodyError, off_loop
from actors.world import Terrain

_MOST_ACTS_ON_A_CELL = 32
_MOST_FAILURES_IN_A_ROW = 5
_MOST_STANCE_SEARCHES = 3
_SHORT_PROP = 2
LAYERS_AHEAD = 2
_IN_REACH, _IN_SIGHT = 5, 12
_MOST_WEIGHED = 80
"""Blocks, in choosing where to stand next."""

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
        self._propped: set[BlockPos] = set()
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
        self._propped.clear()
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
        self,
        cells: Iterable[BlockPos],
        y: int,
        choose: Callable[[BlockPos], Act | None],
        ahead: Set[BlockPos] = frozenset(),
    ) -> None:
        """A layer, or part of one: all that is in view from here, then on to the nearest.

        Cells `ahead`, in the layers above, are done where that takes no walk of their own.
        """
        todo, misses = Cells.fromkeys(cells), Misses()

        def act_for(cell: BlockPos) -> Act | None:
            act = None
            if cell not in self._report.failed and cell not in self._report.skipped:
                try:
                    act = choose(cell)
                    self.waiting.pop(cell, None)
                except NotYet as waiting:
                    if cell not in ahead:
                        self.waiting[cell] = str(waiting)
            if act is None:
                todo.pop(cell, None)
            return act

        def due(radius: int) -> Iterator[BlockPos]:
            """The nearest first."""
            x, _, z = self._world.pose.position.cell
            for dx, dz in _around(radius):
                for level in range(y - LAYERS_AHEAD, y + LAYERS_AHEAD + 1):
                    cell = BlockPos(x + dx, level, z + dz)
                    if cell in todo or (cell in ahead and self._may_come_early(cell, y)):
                        yield cell

        while todo:
            await trio.lowlevel.checkpoint()
            target = next((cell for cell in due(_IN_SIGHT) if cell in todo), next(iter(todo)))
            if not self._terrain.is_loaded(target):
                await self._worker.approach(target, target)
            if (first := act_for(target)) is None:
                continue
            others = []
            if first.verb is Verb.PLACE and not self._worker.flier.is_able:
                ready = list(islice(filter(None, map(act_for, due(_IN_SIGHT))), _MOST_WEIGHED))
                own = [act for act in ready if act.cell in todo] or [first]
                nearest = partial(self._worker.stances(first).nearest, self._worker.here)
                target = (await off_loop(partial(nearest, own, misses))).cell
                others = [act for act in ready if act.cell != target]
            await self.attempt(target, act_for, others, may_move=True)
            self._wake_neighbours(target, todo)
            await self._do_all_in_view(partial(due, _IN_REACH), act_for, todo)
            await self._scaffolder.remove_those_inside()

    async def _do_all_in_view(
        self,
        due: Callable[[], Iterable[BlockPos]],
        act_for: Callable[[BlockPos], Act | None],
        todo: Cells,
    ) -> None:
        tried, world = set[BlockPos](), self._world
        while cells := [cell for cell in due() if cell not in tried]:
            # The farthest first, before nearer blocks hide them.
            for cell in sorted(cells, key=lambda cell: -cell.y)[::-1]:
                tried.add(cell)
                if world.pose.eye.distance(cell.centre) > world.vitals.reach + 1:
                    continue
                if await self.attempt(cell, act_for, may_move=False):
                    self._wake_neighbours(cell, todo)
                    tried.difference_update([cell, *map(cell.beside, Face)])

    def _may_come_early(self, cell: BlockPos, y: int) -> bool:
        """The build rises only in steps away from a gap, so that the gap stays within reach."""
        wrong = self._report.wrong
        return cell in wrong and not any(
            (cell.x + dx, cell.y - down, cell.z + dz) in wrong
            for down in range(1, cell.y - y + 1)
            for dx in range(-down, down + 1)
            for dz in range(-down, down + 1)
        )

    def _wake_neighbours(self, cell: BlockPos, todo: Cells) -> None:
        todo.update((at, None) for at in map(cell.beside, Face) if at in self.waiting)

    async def attempt(
        self,
        cell: BlockPos,
        act_for: Callable[[BlockPos], Act | None],
        others: Acts = (),
        *,
        may_move: bool,
    ) -> bool:
        """One act on a cell of the blueprint. Returns whether it was done."""
        with trying_cell() as tried:
            act = await self._worker.carry_out(lambda: act_for(cell), others, may_move=may_move)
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

    async def prop_up_layer(self, y: int) -> None:
        """Those that wait there or below, the nearest first.

        One that the layers above will join to the build gets no more than a short prop for now.
        """
        terrain, pose = self._terrain.frozen(), self._world.pose
        left = {cell for cell in self.waiting if cell.y <= y} - self._propped
        if not left:
            return
        wrong = self._report.wrong - self._report.skipped.keys() - self._report.failed.keys()

        def is_supported(cell: BlockPos) -> bool:
            return cell.y == y + 1 and not terrain.block(cell.beside(Face.DOWN)).replaceable

        def joined_later() -> set[BlockPos]:
            groups = connected(filter(self._site.is_reserved, wrong))
            return {cell for group in groups if any(map(is_supported, group)) for cell in group}

        later = await off_loop(joined_later)
        while left := left & self.waiting.keys():
            cell = min(left, key=lambda at: (at.y, pose.position.distance(at.centre), at))
            left.remove(cell)
            if cell not in later:
                self._propped.add(cell)
            await self._prop_up(cell, _SHORT_PROP if cell in later else None)

    async def _prop_up(self, cell: BlockPos, longest: int | None) -> None:
        """Give a block something to be placed against, and take that away again."""
        worker, terrain, wanted = self._worker, self._terrain, self.wanted(cell)
        sides = sides_to_prop(terrain, cell, wanted)
        while sides and cell in self.waiting and cell not in self._report.failed:
            frozen, spare = terrain.frozen(), worker.spare().total()
            most = min(spare, longest or spare)
            search = partial(props_for, frozen, cell, sides, worker.scaffold_rule(), most)
            if (chain := await off_loop(search)) is None:
                if cell not in self._without_stance and not longest:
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


@cache
def _around(radius: int) -> list[tuple[int, int]]:
    steps = range(-radius, radius + 1)
    return sorted(product(steps, steps), key=lambda step: math.hypot(*step))

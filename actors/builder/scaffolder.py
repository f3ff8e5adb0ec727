"""Putting up scaffolds to click on, and taking all scaffolds away."""

import math
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial

from actors.body.body import Body
from actors.builder import acts
from actors.builder.acts import Act
from actors.builder.blueprint import Wanted
from actors.builder.report import Scaffolds
from actors.builder.site import BuildSite
from actors.builder.worker import Worker
from actors.game import BlockPos, Face
from actors.hands.evidence import trying_cell
from actors.runtime import BodyError, Catching, Reason
from actors.world import Terrain

_LONGEST_WINDING = 5
_TALLEST = 32
_AROUND_US = 3.5
_MOST_EXTRA_SCAFFOLDS = 256
"""Put up in order to reach others."""


class Scaffolder:
    def __init__(self, body: Body, site: BuildSite, scaffolds: Scaffolds, worker: Worker) -> None:
        self._body = body
        self._world = body.world
        self._site = site
        self._scaffolds = scaffolds
        self._worker = worker
        self._kept: set[BlockPos] = set()
        """In use, or out of reach for now."""

    @asynccontextmanager
    async def propped(self, chain: Sequence[BlockPos]) -> AsyncIterator[None]:
        """Scaffolds stand in these cells for the block. After a failure they wait their turn."""
        self._kept.update(chain)
        try:
            for cell in chain:
                await self._place(cell)
            yield
        finally:
            self._kept.difference_update(chain)
        await self._remove(lambda cell: cell in chain and not self._worker.is_on_way_out(cell))

    async def remove_those_inside(self) -> None:
        """Before the build can shut them in, but for those that are our way down."""
        site, worker = self._site, self._worker
        tops = {cell[::2]: cell for cell in sorted(self._scaffolds.cells)}
        outdoors = {column for column, top in tops.items() if self._is_outdoors(top)}

        def is_due(cell: BlockPos) -> bool:
            is_inside = site.depth(cell) > 0 and cell[::2] not in outdoors
            return is_inside and not worker.is_on_way_out(cell)

        await self._remove(is_due)

    def _is_outdoors(self, cell: BlockPos) -> bool:
        """Whether there is, and will be, a straight way off the site along both x and z."""
        site, terrain = self._site, self._world.terrain

        def is_open(side: Face) -> bool:
            at = cell._replace(y=min(cell.y, site.high.y))
            while site.depth(at) > 0:
                if site.is_reserved(at := at.beside(side)):
                    return False
                if not terrain.block(at).replaceable and at not in self._scaffolds.cells:
                    return False
            return True

        axes = (Face.WEST, Face.EAST), (Face.NORTH, Face.SOUTH)
        return all(any(map(is_open, sides)) for sides in axes)

    async def leave_pit(self) -> None:
        with trying_cell() as tried:
            await self._worker.climb_out()
        if tried.error:
            self._body.progress.notes.append(f"we could not climb out: {tried.error.why}")
        await self.remove_those_inside()

    async def remove_all(self) -> None:
        self._kept.clear()
        await self.leave_pit()
        await self._remove(lambda cell: True)

    async def _place(self, cell: BlockPos) -> None:
        world, name = self._world, next(iter(self._worker.spare()), None)
        if name is None:
            raise _run_out()
        prop = Wanted(world.game.blocks.named(name))

        def plan() -> Act | None:
            free = world.terrain.block(cell).replaceable
            return acts.placing(world.terrain, cell, prop, ()) if free else None

        if plan() is not None:
            await self._scaffolds.add(cell, name)
            with Catching(Reason.NO_ITEM) as tried:
                await self._worker.carry_out(plan)
            if tried.error:  # Climbing to it took the last.
                raise _run_out()

    async def _remove(self, is_due: Callable[[BlockPos], bool]) -> None:
        """From the top, those around us together, so that one climb serves them all."""
        cells, world = self._scaffolds.cells, self._world

        def turn(cell: BlockPos) -> tuple[object, ...]:
            away = math.dist(cell.centre[::2], world.pose.position[::2])
            return max(away, _AROUND_US), -cell.y, -away, cell

        def plan(cell: BlockPos) -> Act | None:
            return acts.digging(world.terrain, cell) if cell in cells else None

        for _ in range(len(cells) + _MOST_EXTRA_SCAFFOLDS):
            self._scaffolds.forget_the_gone(world.terrain)
            due = [cell for cell in cells if is_due(cell) and cell not in self._kept]
            if not due:
                return
            cell = min(due, key=turn)
            with trying_cell() as tried:
                if not world.terrain.is_loaded(cell):
                    await self._worker.approach(cell, cell)
                await self._worker.carry_out(partial(plan, cell))
            if tried.error:
                self._kept.add(cell)


def _run_out() -> BodyError:
    return BodyError("we have run out of dirt to scaffold with", reason=Reason.NO_STANCE)


def props_for(
    terrain: Terrain,
    cell: BlockPos,
    sides: Iterable[Face],
    is_allowed: Callable[[BlockPos], bool],
    most: int,
) -> list[BlockPos] | None:
    """The fewest blocks that lead from something firm to one of the `sides` of `cell`, in order."""

    def is_free(at: BlockPos) -> bool:
        return at != cell and terrain.block(at).replaceable and is_allowed(at)

    def is_anchored(at: BlockPos) -> bool:
        return any(terrain.blocks.collision(terrain.state(*at.beside(face))) for face in Face)

    chains = deque([start] for side in sorted(sides) if is_free(start := cell.beside(side)))
    seen = {chain[0] for chain in chains}
    while chains and most:
        chain = chains.popleft()
        if is_anchored(chain[-1]):
            return chain[::-1]
        onward = tuple(Face) if len(chain) < _LONGEST_WINDING else (Face.DOWN,)
        for at in map(chain[-1].beside, onward):
            if at not in seen and is_free(at) and len(chain) < min(most, _TALLEST):
                seen.add(at)
                chains.append([*chain, at])
    return None


def sides_to_prop(terrain: Terrain, cell: BlockPos, wanted: Wanted) -> set[Face]:
    there = terrain.block(cell)
    is_placed = there is wanted.block or not there.replaceable
    if is_placed or wanted.block.air or wanted.other_half is not None:
        return set()
    placements = [each for each in acts.placements_of(terrain, wanted) if not each.attached]
    return {face.opposite for placement in placements for face in placement.faces}

"""Restoring a site by commands."""

from collections.abc import Mapping
from typing import Any

import attrs

from actors.builder.blueprint import Wanted
from actors.builder.liquids import has_source
from actors.builder.restoration import FILLED, Restoration
from actors.builder.site import BuildSite
from actors.game import BlockPos, Face
from actors.gate.effects import is_held_from
from actors.jobs.context import JobContext
from actors.jobs.kinds import commanding
from actors.jobs.kinds.emptiness import why_not_empty
from actors.world.limits import Area


@attrs.define
class CommandRounds:
    """It adds to the caller's `spared` and `failed`. `tried` are the containers that it went to."""

    _job: JobContext[Any]
    _new: BuildSite | None
    _spared: dict[BlockPos, str]
    _failed: dict[BlockPos, str]
    _tried: set[BlockPos]

    async def go_on(self, plan: Restoration) -> None:
        """Containers go first, while a floor leads to them, or last if they are shut in."""
        job, terrain = self._job, self._job.world.terrain
        outcome, containers = plan.outcome(job.world), sorted(plan.containers, key=lambda at: -at.y)
        cells = {cell: wanted for cell, wanted in outcome.items() if cell not in containers}
        untried = [cell for cell in containers if cell not in self._tried]
        self._tried.update(untried)
        for cell in untried if cells else containers:
            if why := await why_not_empty(job, cell):
                self._spared |= why if why[cell] == FILLED or not cells else {}
                continue
            held = (
                cell.beside(f) for f in Face if is_held_from(terrain, cell.beside(f), f.opposite)
            )
            with_it = (cell, *(at for at in held if at in cells))
            await self._set({at: outcome[at] for at in with_it}, plan)
        if not untried:  # Or else the way to them may have changed more.
            await self._set(self._drained() | cells if plan.take else cells, plan)

    def _drained(self) -> dict[BlockPos, Wanted]:
        """Our liquid on the new site would run out between one set of walls and the next."""
        new, world = self._new, self._job.world
        terrain, air = world.terrain, Wanted(world.game.blocks.named("air"))
        return {
            cell: air
            for cell, claim in (world.claims.within(Area(new.low, new.high)) if new else ())
            if claim.ours and new and new.wanted(cell) and not terrain.block(cell).has_entity
            if has_source(terrain.blocks, terrain.state(*cell))
        }

    async def _set(self, cells: Mapping[BlockPos, Wanted], plan: Restoration) -> None:
        job, state, terrain = self._job, self._job.state, self._job.world.terrain
        self._failed |= await commanding.set_blocks(job, cells, as_ground=True)
        done = {cell for cell, wanted in cells.items() if terrain.block(cell) is wanted.block}
        state.taken += len(done & plan.take.keys())
        state.put += len(done & plan.put.keys())
        job.report("restoring", so_far := state.taken + state.put, so_far + plan.size - len(done))
        job.result.update(takenDown=state.taken, putBack=state.put)

"""Water and lava: spreading, receding and meeting.

A fluid's amount is 8 in a source or a fall, and drops with each block that it runs sideways.
Nothing flows until something beside it changes.
"""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

import attrs

from actors.game import BlockPos, Face
from actors.sim.server.blocks import loot, neighbours, support
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import fluid_amount, fluid_level
from actors.sim.server.blocks.compass import SIDES
from actors.sim.server.entities import items

if TYPE_CHECKING:
    from actors.sim.server.level import Level

FULL = FALLING = 8
_DAMS = ("sugar_cane", "_pressure_plate", "_banner", "_portal", "_fence_gate", "structure_void")


@attrs.frozen
class _Fluid:
    name: str
    trait: int
    delay: int
    loss: int
    """For each block sideways."""
    looks_ahead: int
    """How far beyond the next cell it finds a way down."""


_WATER, _LAVA = _Fluid("water", t.WATER, 5, 1, 4), _Fluid("lava", t.LAVA, 30, 2, 2)
_HOT_LAVA = _Fluid("lava", t.LAVA, 10, 1, 4)
"""In the Nether, as in Pumpkin's `lava.rs`."""


class Fluids:
    def __init__(self, level: Level) -> None:
        self._level, self._world = level, level.world
        self._lava = _HOT_LAVA if level.rules.ultrawarm else _LAVA
        self._due: set[BlockPos] = set()

    def stir(self, cell: BlockPos) -> None:
        """This cell, or one beside it, has changed."""
        if (fluid := self._fluid_in(cell)) is None:
            return
        around = (cell.beside(side) for side in (Face.UP, *SIDES))
        if fluid is self._lava and _WATER in map(self._fluid_in, around):
            self._put(cell, "obsidian" if self._is_source(cell, fluid) else "cobblestone")
        elif cell not in self._due:
            self._due.add(cell)
            self._level.schedule(fluid.delay, lambda: self._flow(cell))

    def is_washed_away(self, cell: BlockPos) -> bool:
        """Air is, and whatever is too slight to hold a fluid back."""
        world = self._world
        block = world.blocks.of_state(state := world.get(cell))
        if not world.has(cell) or "waterlogged" in block.properties or block.name.endswith(_DAMS):
            return False
        if world.traits[state] & (t.WATER | t.LAVA | t.POWDER_SNOW):
            return False
        return not world.traits[state] & t.SOLID or block.name.endswith(("_carpet", "snow"))

    def _flow(self, cell: BlockPos) -> None:
        self._due.remove(cell)
        if (fluid := self._fluid_in(cell)) is None:
            return
        if old := fluid_level(self._world, self._world.get(cell)):
            if (level := self._level_due(cell, fluid)) is None:
                self._put(cell, "air")
                return
            if level != old:
                self._put(cell, fluid.name, level=str(level))
        if self._fluid_in(cell) is fluid:
            self._spread(cell, fluid)

    def _spread(self, cell: BlockPos, fluid: _Fluid) -> None:
        below = cell.beside(Face.DOWN)
        if fluid is self._lava and self._world.name(below) == "water":
            self._put(below, "stone")
        elif self._lets_out(cell, Face.DOWN) and self.is_washed_away(below):
            self._fill(below, fluid)
            if sum(self._is_source(cell.beside(side), fluid) for side in SIDES) >= 3:
                self._spread_sideways(cell, fluid)
        elif self._is_source(cell, fluid) or not self._is_over_a_hole(cell, fluid):
            self._spread_sideways(cell, fluid)

    def _spread_sideways(self, cell: BlockPos, fluid: _Fluid) -> None:
        """Only towards the nearest ways down, if there are any."""
        if fluid_amount(self._world, cell) <= fluid.loss:
            return
        ways = [cell.beside(side) for side in SIDES if self._lets_out(cell, side)]
        ways = [way for way in ways if self._is_passable(way, fluid)]
        if any(map(self.is_washed_away, ways)):
            runs = self._runs_to_a_hole(cell, ways, fluid)
            for way, run in runs.items():
                if run == min(runs.values()) and self.is_washed_away(way):
                    self._fill(way, fluid)

    def _runs_to_a_hole(
        self, origin: BlockPos, ways: list[BlockPos], fluid: _Fluid
    ) -> dict[BlockPos, float]:
        """The searches cover much the same cells, so each cell is looked at once."""
        is_over_a_hole = functools.cache(lambda cell: self._is_over_a_hole(cell, fluid))
        is_passable = functools.cache(lambda cell: self._is_passable(cell, fluid))
        around = functools.cache(lambda cell: [cell.beside(side) for side in SIDES])

        def run_from(first: BlockPos) -> float:
            seen, ring = {origin, first}, {first}
            for run in range(fluid.looks_ahead + 1):
                if run:
                    beyond = {there for cell in ring for there in around(cell)} - seen
                    seen |= beyond
                    ring = set(filter(is_passable, beyond))
                if any(map(is_over_a_hole, ring)):
                    return run
            return math.inf

        return {way: run_from(way) for way in ways}

    def _level_due(self, cell: BlockPos, fluid: _Fluid) -> int | None:
        """From what feeds the cell. None if nothing does."""
        world, below, above = self._world, cell.beside(Face.DOWN), cell.beside(Face.UP)
        feeders = [
            there
            for side in SIDES
            if self._fluid_in(there := cell.beside(side)) is fluid
            and self._lets_out(there, side.opposite)
        ]
        held_up = world.traits[world.get(below)] & t.SOLID or self._is_source(below, fluid)
        if fluid is _WATER and held_up and sum(self._is_source(f, fluid) for f in feeders) >= 2:
            return 0
        if self._fluid_in(above) is fluid and self._lets_out(above, Face.DOWN):
            return FALLING
        amount = max((fluid_amount(world, each) for each in feeders), default=0) - fluid.loss
        return FULL - amount if amount > 0 else None

    def _fill(self, cell: BlockPos, fluid: _Fluid) -> None:
        if (level := self._level_due(cell, fluid)) is not None:
            if fluid is _WATER:
                items.pop_from(self._level, cell, loot.drops(self._level, cell, None))
            self._put(cell, fluid.name, level=str(level))

    def _put(self, cell: BlockPos, name: str, **properties: str) -> None:
        self._world.set(cell, self._world.blocks.state(name, **properties))
        neighbours.changed(self._level, cell)

    def _fluid_in(self, cell: BlockPos) -> _Fluid | None:
        traits = self._world.traits[self._world.get(cell)]
        return _WATER if traits & t.WATER else self._lava if traits & t.LAVA else None

    def _is_source(self, cell: BlockPos, fluid: _Fluid) -> bool:
        return self._fluid_in(cell) is fluid and not fluid_level(self._world, self._world.get(cell))

    def _lets_out(self, cell: BlockPos, side: Face) -> bool:
        """A waterlogged block keeps its water in on the sides where it is whole."""
        return not support.is_full(self._world, cell, side)

    def _is_passable(self, cell: BlockPos, fluid: _Fluid) -> bool:
        block = self._world.block(cell)
        return not self._is_source(cell, fluid) if block.liquid else self.is_washed_away(cell)

    def _is_over_a_hole(self, cell: BlockPos, fluid: _Fluid) -> bool:
        below = cell.beside(Face.DOWN)
        return self._fluid_in(below) is fluid or self._is_passable(below, fluid)

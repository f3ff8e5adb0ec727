"""The light in a cell, worked out when somebody asks. None is stored, or sent to players.

As in Minestom's `LightCompute` and `SkyLight`: light loses a level with each step, or the opacity
of the block that it enters if that is more, and sunlight falls undimmed as far as the first block
that has any opacity.
"""

from __future__ import annotations

import functools
import heapq
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from actors.game import BlockPos, Face, GameData
from actors.game.optics import optics_of
from actors.sim.server.blocks.support import is_full
from actors.sim.server.blocks.world import Cell
from actors.sim.server.terrain.base import Chunk

if TYPE_CHECKING:
    from actors.sim.server.level import Level

FULL = 15
_MOST_CHUNKS = 512
_STEPS = tuple((face, face.opposite, *face.normal) for face in Face)


class _Optics:
    """Tables by state."""

    def __init__(self, game: GameData) -> None:
        optics, tags = optics_of(game), game.block_tags
        shaped = game.blocks.flags(tags["slabs"] | tags["stairs"] | {"farmland", "dirt_path"})
        self.emission, self.shades = optics.emission, shaped | (optics.opacity > 0)
        self.loss: list[int] = np.maximum(optics.opacity, 1).tolist()
        self.is_shaped: list[bool] = shaped.tolist()
        """It stops light only at the sides that it fills."""


_optics_of = functools.cache(_Optics)


class _Sources(NamedTuple):
    """Where the light of one chunk comes from."""

    sunlit: list[int]
    """For each column, by z and then x, the lowest cell that the sun reaches undimmed."""
    lowest_sunlit: int
    lamps: np.ndarray
    """Rows of x, y, z and emission."""


class Light:
    """Less than `at_least` is not searched for, and may be reported as that."""

    def __init__(self, level: Level) -> None:
        self._level, self._world = level, level.world
        self._sources: dict[Chunk, _Sources] = {}

    def at(self, pos: Cell, at_least: int = 0) -> int:
        """The brighter of the two, with the sky's dimmed by the night and the weather."""
        sky = self.sky(pos) - self._level.server.sky.darkness
        return sky if sky == FULL else max(sky, self.block(pos, at_least))

    def block(self, pos: Cell, at_least: int = 0) -> int:
        """From torches, lava and the like."""
        cell = BlockPos(*pos)
        lamps = np.concatenate([each.lamps for each in self._around(cell, at_least)])
        lamps = lamps[np.abs(lamps[:, :3] - cell).sum(axis=1) < lamps[:, 3] - at_least]
        if not len(lamps):
            return 0
        world, emission = self._world, _optics_of(self._world.game).emission
        return self._brightest(
            cell,
            lambda at: emission.item(world.get(at)),
            lambda at: int((lamps[:, 3] - np.abs(lamps[:, :3] - at).sum(axis=1)).max()),
            at_least,
        )

    def sky(self, pos: Cell, at_least: int = 0) -> int:
        """As at noon."""
        cell = BlockPos(*pos)
        if not self._level.is_overworld:
            return 0

        def sun(at: Cell) -> int:
            x, y, z = at
            return FULL * (y >= self._of((x >> 4, z >> 4)).sunlit[(z & 15) << 4 | x & 15])

        if sun(cell):
            return FULL
        lowest = min(each.lowest_sunlit for each in self._around(cell, at_least))
        return self._brightest(cell, sun, lambda at: FULL - max(lowest - at[1], 0), at_least)

    def block_changed(self, cell: BlockPos, old: int) -> None:
        if cell.chunk in self._sources:
            optics, new = _optics_of(self._world.game), self._world.get(cell)
            if any(table[old] != table[new] for table in (optics.emission, optics.shades)):
                del self._sources[cell.chunk]

    def _brightest(
        self,
        start: Cell,
        given: Callable[[Cell], int],
        at_most: Callable[[Cell], int],
        best: int,
    ) -> int:
        """Search outwards for sources, first where the light could be `at_most` the brightest."""
        world, optics = self._world, _optics_of(self._world.game)
        lost_to = {start: 0}
        frontier = [(-at_most(start), 0, start)]
        while frontier and -frontier[0][0] > best:
            x, y, z = cell = heapq.heappop(frontier)[2]
            best = max(best, given(cell) - lost_to[cell])
            state = world.get(cell)
            if (lost := lost_to[cell] + optics.loss[state]) >= FULL - best:
                continue
            for face, back, dx, dy, dz in _STEPS:
                beside = x + dx, y + dy, z + dz
                if lost >= lost_to.get(beside, FULL):
                    continue
                if not world.is_ready((beside[0] >> 4, beside[2] >> 4)):
                    continue
                if lost + optics.loss[world.get(beside)] >= FULL and not given(beside):
                    continue
                if not (self._shuts(cell, face) or self._shuts(beside, back)):
                    lost_to[beside] = lost
                    heapq.heappush(frontier, (lost - at_most(beside), -lost, beside))
        return best

    def _shuts(self, cell: Cell, face: Face) -> bool:
        world = self._world
        shaped = _optics_of(world.game).is_shaped[world.get(cell)]
        return shaped and is_full(world, BlockPos(*cell), face)

    def _around(self, cell: BlockPos, at_least: int) -> list[_Sources]:
        """Of the chunks that more could come from, without making any but the cell's own."""
        reach = max(FULL - 1 - at_least, 0)
        xs, zs = (range(at - reach >> 4, (at + reach >> 4) + 1) for at in (cell.x, cell.z))
        chunks = ((x, z) for x in xs for z in zs)
        return [self._of(at) for at in chunks if at == cell.chunk or self._world.is_ready(at)]

    def _of(self, chunk: Chunk) -> _Sources:
        if chunk not in self._sources:
            if len(self._sources) >= _MOST_CHUNKS:
                del self._sources[next(iter(self._sources))]
            self._sources[chunk] = self._find_sources(chunk)
        return self._sources[chunk]

    def _find_sources(self, chunk: Chunk) -> _Sources:
        world, optics = self._world, _optics_of(self._world.game)
        if (states := world.column(*chunk)) is None:
            return _Sources([world.max_y + 1] * 256, world.max_y + 1, np.empty((0, 4), int))
        layers = 1 + np.flatnonzero((states != world.air).any(axis=(1, 2))).max(initial=0)
        states, top = states[:layers], world.min_y + layers
        shaded = optics.shades.take(states)[::-1]
        sunlit = np.where(shaded.any(axis=0), top - shaded.argmax(axis=0), world.min_y)
        emission = optics.emission.take(states)
        y, z, x = np.unravel_index(np.flatnonzero(emission > 0), emission.shape)
        lamps = x + 16 * chunk[0], y + world.min_y, z + 16 * chunk[1], emission[y, z, x]
        return _Sources(sunlit.ravel().tolist(), int(sunlit.min()), np.column_stack(lamps))

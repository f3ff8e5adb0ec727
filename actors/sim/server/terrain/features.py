"""Everything that is added to the bare land.

As in the game, a feature starts in one chunk and may reach into the next. It is decided from the
seed and the relief alone, so chunks can be made in any order.
"""

import functools
from random import Random

import numpy as np
from attrs import frozen

from actors.game import GameData
from actors.sim.server.terrain.aquifers import flood
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import Chunk, Column
from actors.sim.server.terrain.caves import Caves
from actors.sim.server.terrain.cover import REACH, Cover, Planting, Seedlings
from actors.sim.server.terrain.landscape import Landscape, Relief
from actors.sim.server.terrain.mineshafts import Mineshafts
from actors.sim.server.terrain.noise import Dice
from actors.sim.server.terrain.stamps import Stamp, press, stamp_of
from actors.sim.server.terrain.underground import buried, line_caves
from actors.sim.server.terrain.villages import Villages

_REMEMBERED_CHUNKS = 256
_cover_of = functools.cache(Cover)


@frozen(eq=False)
class Started:
    """What starts in one chunk."""

    stamp: Stamp
    seedlings: Seedlings
    villager: tuple[int, int, int] | None = None


class Features:
    def __init__(self, game: GameData, seed: int, landscape: Landscape, caves: Caves) -> None:
        self._game, self._seed, self._landscape, self._caves = game, seed, landscape, caves
        self._cover, self._villages = _cover_of(game), Villages(seed, landscape)
        self._linings, self._aquifers = Dice(seed, "linings"), Dice(seed, "aquifers")
        self.mineshafts = Mineshafts(game, seed)
        self.started_in = functools.lru_cache(_REMEMBERED_CHUNKS)(self._start)

    def add(self, states: Column, relief: Relief) -> None:
        """To the states of `relief.area`."""
        area, cover = relief.area, self._cover
        xs, zs = (cells.tolist() for cells in area.grown(REACH).cells(16))
        near = [self.started_in((x, z)) for z in zs for x in xs]
        is_wild = not relief.in_wood.all()
        if is_wild:
            cover.lay_soil(states, relief)
            self.mineshafts.add(states, area)
            flood(self._game, self._aquifers, states, area)
            line_caves(self._game, self._linings, states, relief)
        if len(stamp := np.concatenate([each.stamp for each in near])):
            press(self._game, states, area, stamp)
        if len(seedlings := np.concatenate([each.seedlings for each in near])):
            cover.sow(states, area, seedlings)
        if is_wild:
            cover.freeze(states, relief)

    def _start(self, chunk: Chunk) -> Started:
        game, area = self._game, Area(16 * chunk[0], 16 * chunk[1], 16)
        relief, dice = self._landscape.relief(area.grown(REACH)), Random(f"{self._seed} {chunk}")
        if plot := self._villages.plot(chunk, relief.cropped(area), dice):
            return Started(stamp_of(game, plot[0]), np.empty((0, 4), np.int64), plot[1])
        stamps = [np.empty((0, 5), np.int64)]
        if not relief.in_wood.any():
            stamps += buried(game, self._caves, relief, area, dice)
        planting = Planting(game, relief, dice)
        return Started(np.concatenate(stamps + planting.stamps), planting.seedlings())

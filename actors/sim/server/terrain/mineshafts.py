"""Mineshafts: propped corridors that branch at right angles, with rails and cobwebs.

The game starts one in 0.4% of chunks (`structure_set/mineshafts`). The layout is our own.
"""

import functools
import math
from collections.abc import Iterator
from itertools import product
from random import Random

from actors.game import GameData
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import Cell, Column
from actors.sim.server.terrain.climate import WOOD
from actors.sim.server.terrain.stamps import Over, Stamp, press, stamp_of

_REGION, _REACH, _HEIGHTS = 256, 80, range(-50, 25)
_CORRIDORS, _BAY, _STAIRS, _WEBS, _RAILS = 70, 5, 0.2, 0.1, 0.3
_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


class Mineshafts:
    def __init__(self, game: GameData, seed: int) -> None:
        self._game, self._seed = game, seed
        self.start = functools.lru_cache(64)(self._start)
        self._stamp = functools.lru_cache(8)(self._build)

    def add(self, states: Column, area: Area) -> None:
        near = area.grown(_REACH + 2)
        for x, z in product(*(cells.tolist() for cells in near.cells(_REGION))):
            start = self.start(x, z)
            if start and 0 <= start[0] - near.x < near.size and 0 <= start[2] - near.z < near.size:
                press(self._game, states, area, self._stamp(start))

    def _start(self, *region: int) -> Cell | None:
        dice = Random(f"{self._seed} mineshaft {region}")
        x, z = (_REGION * at + dice.randrange(_REGION) for at in region)
        gap = math.hypot(*(max(abs(at) - _REACH - 2, 0) for at in (x, z)))
        return (x, dice.choice(_HEIGHTS), z) if gap > WOOD else None

    def _build(self, start: Cell) -> Stamp:
        dice, blocks = Random(f"{self._seed} mineshaft {start}"), dict[Cell, str]()
        floors: dict[Cell, None] = {}
        for (x, y, z), (east, south), has_props in _corridors(dice, start):
            for aside, up in product((-1, 0, 1), range(3)):
                cell, block = (x + aside * south, y + up, z + aside * east), "cave_air"
                if has_props and (aside or up == 2):
                    block = "oak_planks" if up == 2 else "oak_fence"
                elif aside and up == 2 and dice.random() < _WEBS:
                    block = "cobweb"
                elif not (aside or up) and dice.random() < _RAILS:
                    block = f"rail shape={'east_west' if east else 'north_south'}"
                if block == "cave_air" or cell not in blocks:
                    blocks[cell] = block
                floors[cell[0], y - 1, cell[2]] = None
        bridges = [(*cell, "oak_planks", Over.AIR) for cell in floors if cell not in blocks]
        rest = [(*cell, block, Over.GROUND) for cell, block in blocks.items()]
        return stamp_of(self._game, bridges + rest)


def _corridors(dice: Random, start: Cell) -> Iterator[tuple[Cell, tuple[int, int], bool]]:
    """The middle of each step of the floor, the heading, and whether props stand there."""
    ends = [(start, heading) for heading in range(4)]
    for _ in range(_CORRIDORS):
        if not ends:
            return
        (x, y, z), heading = ends.pop(dice.randrange(len(ends)))
        (east, south), length = _STEPS[heading], _BAY * dice.randint(2, 4)
        if max(abs(x + east * length - start[0]), abs(z + south * length - start[2])) > _REACH:
            continue
        rise = dice.choice((-1, 1)) * (dice.random() < _STAIRS and y in _HEIGHTS[3:-3])
        for n in range(length + 1):
            if rise and n in (4, 6, 9):
                yield (x + east * n, y, z + south * n), (east, south), False
                y += rise
            yield (x + east * n, y, z + south * n), (east, south), n % _BAY == 2
        end = x + east * length, y, z + south * length
        ends += [(end, (heading + turn) % 4) for turn in dice.sample((-1, 0, 1), 2)]

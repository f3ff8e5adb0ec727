"""Ocean monuments: a stepped hall between two wings, open at the front, with three elders.

Their spacing is the game's (`structure_set/ocean_monuments`), and their size is from memory.
The rooms are our own.
"""

import functools
from collections.abc import Callable
from itertools import product
from random import Random

import numpy as np

from actors.game import GameData, Vec3
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import MIN_Y, Cell, Chunk, Column
from actors.sim.server.terrain.stamps import state_of

WIDTH, BOTTOM, TOP = 58, 39, 61
_SPACING, _SEPARATION = 32, 5
_ELDERS = (Vec3(10.0, 2.0, 30.0), Vec3(48.0, 2.0, 30.0), Vec3(29.0, 13.0, 35.0))


class Monuments:
    def __init__(self, game: GameData, seed: int, is_deep: Callable[[int, int], bool]) -> None:
        self._game, self._seed, self._is_deep = game, seed, is_deep
        self.corner = functools.lru_cache(64)(self._corner)

    def add(self, states: Column, area: Area) -> None:
        for region in product(*(cells.tolist() for cells in area.cells(16 * _SPACING))):
            if corner := self.corner(*region):
                x, z = corner[0] - area.x, corner[1] - area.z
                there = (slice(max(at, 0), max(at + WIDTH, 0)) for at in (z, x))
                own = (slice(max(-at, 0), max(area.size - at, 0)) for at in (z, x))
                states[BOTTOM - MIN_Y : TOP + 1 - MIN_Y, *there] = _shape(self._game)[:, *own]

    def holds(self, cell: Cell) -> bool:
        x, y, z = cell
        corner = self._near(x, z) if BOTTOM <= y <= TOP else None
        return corner is not None and 0 <= x - corner[0] < WIDTH and 0 <= z - corner[1] < WIDTH

    def elders(self, chunk: Chunk) -> list[Vec3]:
        """The feet of those who start in that chunk."""
        corner = self._near(16 * chunk[0], 16 * chunk[1])
        places = [at.offset(corner[0], BOTTOM, corner[1]) for at in _ELDERS] if corner else []
        return [at for at in places if at.cell.chunk == chunk]

    def _near(self, x: int, z: int) -> tuple[int, int] | None:
        return self.corner(x // (16 * _SPACING), z // (16 * _SPACING))

    def _corner(self, *region: int) -> tuple[int, int] | None:
        """The lowest x and z of the one in that region."""
        dice, room = Random(f"{self._seed} monument {region}"), _SPACING - _SEPARATION
        x, z = (
            16 * (_SPACING * at + (dice.randrange(room) + dice.randrange(room)) // 2)
            for at in region
        )
        return (x, z) if self._is_deep(x + WIDTH // 2, z + WIDTH // 2) else None


@functools.cache
def _shape(game: GameData) -> Column:
    """Indexed [y, z, x]. The front is at z 0."""
    state = functools.partial(state_of, game)
    water, bricks = state("water"), state("prismarine_bricks")
    cells = np.full((TOP + 1 - BOTTOM, WIDTH, WIDTH), water, np.uint16)
    cells[0] = state("prismarine")
    # The lowest corner of each, its highest, and how many steps its roof has.
    halls = (
        (1, 4, 2, 8, 55, 18, 3),
        (1, 4, 39, 8, 55, 55, 3),
        (1, 18, 17, 11, 52, 40, 3),
        (12, 28, 22, 18, 42, 35, 4),
    )
    for y0, z0, x0, y1, z1, x1, steps in halls:
        cells[y0 : y1 + 1, z0 : z1 + 1, x0 : x1 + 1] = state("prismarine")
        cells[y1, z0 : z1 + 1, x0 : x1 + 1] = bricks
        for n in range(1, steps + 1):
            cells[y1 + n, z0 + n : z1 + 1 - n, x0 + n : x1 + 1 - n] = bricks
        cells[y1, z0 : z1 + 1 : 6, [x0, x1]] = state("sea_lantern")
        cells[y1 - 1, [z0, z1], x0 : x1 + 1] = state("dark_prismarine")
    for y0, z0, x0, y1, z1, x1, _ in halls:
        cells[y0 : y1 - 1, z0 + 1 : z1, x0 + 1 : x1] = water
    cells[1:5, 18, 26:32] = cells[1:4, 24:28, 16:42] = cells[9:13, 33:37, 27:31] = water
    return cells

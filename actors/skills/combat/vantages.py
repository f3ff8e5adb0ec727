"""Where to stare at an enderman from, so that it comes and does not get stuck on the way.

One that is far off teleports to somewhere near us. From there, as from nearer, it must walk.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from actors.game import Vec3
from actors.movement.hazards import HAZARDS
from actors.world import Terrain, glimpses

AROUND, WALKS, LEVEL, EYES = 32, 17.0, 2.0, 1.62
_UPRIGHT, _CLIMB, _DETOUR, _TALL = 14, 2.0, 16.0, 3
_STEEPEST_LOOK, _NEAREST_LOOK, _FARTHEST_LOOK = 0.2, 4.2, 60.0
"""A steeper look meets the roof. From nearer, a stare makes it teleport away."""
_FEWEST_CELLS, _FEWEST_ROUND_US, _HALF_WIDTH = 60, 5, 0.3
_LEAP, _SCATTER, _MOST_LEAPS = 16.0, 4, 4
"""Pumpkin's enderman.rs: 16 blocks towards its target, and up to 8 higher or lower."""
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))

_Cell = tuple[int, int, int]


class Vantages:
    """The ground round a point, in stretches that an enderman can walk all over."""

    def __init__(self, terrain: Terrain, here: Vec3) -> None:
        self._terrain, self._here = terrain, here
        blocks, low = terrain.blocks, here.cell.offset(-AROUND, -_UPRIGHT, -AROUND)
        states = terrain.region(low, here.cell.offset(AROUND, _UPRIGHT + _TALL, AROUND))
        harmless = ~blocks.flags(HAZARDS) & ~blocks.is_water
        is_open = np.array([not shape for shape in blocks.shapes])[blocks.collision_ids]
        room = (is_open & harmless)[states]
        stands = (blocks.is_cube & harmless)[states[:-4]] & room[1:-3] & room[2:-2] & room[3:-1]
        cells = np.argwhere(stands)[:, (2, 0, 1)] + np.add(low, (0, 1, 0))
        may_jump = dict(zip(map(tuple, cells.tolist()), room[4:][stands].tolist(), strict=True))
        self._stretches = _stretches(may_jump)

    def will_do(self, feet: Vec3, mob: Vec3) -> bool:
        """Not a treetop, a ledge or a bridge, nor cut off from one that is near."""
        if not (stretch := self._stretch_round(feet.offset(0.0, 0.1, 0.0).cell)):
            return False
        edges = (-_HALF_WIDTH, _HALF_WIDTH)
        under = (mob.offset(*by).cell for by in product(edges, (0.1, -0.9), edges))
        is_joined = any(self._stretches.get(at) is stretch for at in under)
        return is_joined or (feet.distance(mob) > WALKS and self._can_teleport(mob, feet))

    def beyond(self, mob: Vec3) -> list[Vec3]:
        """The places on our own ground that it would teleport to, the nearest first."""
        ours = self._stretches.get(self._here.offset(0.0, 0.1, 0.0).cell, ())
        places = (Vec3(*at).standing_point for at in ours if self._stretch_round(at))
        far = (at for at in places if at.distance(mob) > WALKS + 1)
        return sorted(far, key=self._here.distance)

    def _stretch_round(self, cell: _Cell) -> list[_Cell] | None:
        """If it is wide, and the cell is not on its edge."""
        (x, y, z), stretch = cell, self._stretches.get(cell, [])
        ring = product((x - 1, x, x + 1), (y - 1, y, y + 1), (z - 1, z, z + 1))
        round_us = sum(self._stretches.get(at) is stretch for at in ring)
        return stretch if len(stretch) >= _FEWEST_CELLS and round_us >= _FEWEST_ROUND_US else None

    def _can_teleport(self, start: Vec3, end: Vec3) -> bool:
        """Each leap ends on the ground under its mark, so none crosses a chasm or climbs out."""
        terrain = self._terrain
        for _ in range(_MOST_LEAPS):
            if (gap := start.distance(end)) <= WALKS:
                return start.y >= end.y - _SCATTER
            mark = Vec3(*(a + (b - a) * _LEAP / gap for a, b in zip(start, end, strict=True)))
            x, y, z = mark.cell
            heights = range(y + _SCATTER, y - _UPRIGHT, -1)
            floor = next(
                (h for h in heights if terrain.blocks.is_cube[terrain.state(x, h, z)]), None
            )
            if floor is None:
                return False
            start = mark._replace(y=floor + 1)
        return False

    def views(self, faces: Sequence[Vec3], roofed: bool) -> list[tuple[Vec3, int]]:
        """The places from which one of them shows, with its index, the nearest first."""
        wide = [at for at, stretch in self._stretches.items() if len(stretch) >= _FEWEST_CELLS]
        feet, here = np.reshape(wide, (-1, 3)) + np.array([0.5, 0.0, 0.5]), self._here
        eyes, views = feet + np.array([0.0, EYES, 0.0]), list[tuple[Vec3, int]]()
        for index, face in enumerate(faces):
            rows = np.flatnonzero(is_in_range(eyes, face, roofed))
            shown = feet[rows[glimpses.in_sight(self._terrain, face, eyes[rows])]]
            views += [(Vec3(*at), index) for at in shown.tolist()]
        ours = self._stretches.get(here.offset(0.0, 0.1, 0.0).cell)

        def way_to(view: tuple[Vec3, int]) -> float:
            is_cut_off = self._stretches[view[0].cell] is not ours
            return view[0].distance(here) + _CLIMB * abs(view[0].y - here.y) + _DETOUR * is_cut_off

        return sorted(views, key=way_to)


def is_in_range(eyes: NDArray[np.float64], face: Vec3, roofed: bool) -> NDArray[np.bool_]:
    x, rise, z = (np.array(face) - eyes).T
    apart = np.hypot(x, z)
    is_noticed = np.hypot(apart, rise) < _FARTHEST_LOOK
    clears_roof = (rise < _STEEPEST_LOOK * apart) | (not roofed)
    return np.asarray((apart > _NEAREST_LOOK) & is_noticed & clears_roof)


def _stretches(may_jump: dict[_Cell, bool]) -> dict[_Cell, list[_Cell]]:
    """For each cell, all that are joined to it by steps of a block at most."""
    stretches = dict[_Cell, list[_Cell]]()
    for first in may_jump:
        if first in stretches:
            continue
        stretch = stretches[first] = [first]
        for cell in stretch:
            x, y, z = cell
            for east, south in _SIDES:
                for up in (0, 1, -1):
                    step = x + east, y + up, z + south
                    is_new = step in may_jump and step not in stretches
                    if is_new and (not up or may_jump[cell if up > 0 else step]):
                        stretches[step] = stretch
                        stretch.append(step)
    return stretches

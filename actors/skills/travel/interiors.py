"""Walking through a structure: always to the nearest edge of the floor that has been in sight."""

import math
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.game.structures import Structure, flags_of
from actors.movement import Goal
from actors.runtime import NO_ROUTE, Catching, off_loop
from actors.skills.travel.explore import MOST_DEAD_ENDS
from actors.world import Terrain
from actors.world.glimpses import in_sight

Found = TypeVar("Found")
Mask = NDArray[np.bool_]
"""Indexed [y, z, x]."""

_AROUND, _UPRIGHT = 24, 10
_NOOK = 2
"""Floor so few steps round a corner is not worth a walk."""
_MOST_GOALS, _GOALS_APART = 8, 3


@attrs.define
class Tour:
    seen: dict[str, int] = attrs.Factory(dict)
    """The floor that has been in sight: for each layer of a chunk, a bit for each cell."""
    ahead: list[BlockPos] = attrs.Factory(list)
    """Where it goes on out of sight."""

    def has_seen(self, x: int, y: int, z: int) -> bool:
        return bool(self.seen.get(f"{x >> 4},{y},{z >> 4}", 0) >> (z & 15) * 16 + (x & 15) & 1)

    def note(self, cells: Iterable[BlockPos]) -> None:
        for x, y, z in cells:
            key = f"{x >> 4},{y},{z >> 4}"
            self.seen[key] = self.seen.get(key, 0) | 1 << (z & 15) * 16 + (x & 15)


async def walk_through(
    body: Body, structure: Structure, found: Callable[[], Awaitable[Found | None]], tour: Tour
) -> Found | None:
    """From where some of its floor is in sight, asking `found` as we go. None once all is seen.

    Raises `BodyError` if we get nowhere.
    """
    world, dead_ends = body.world, 0
    while (result := await found()) is None:
        look = partial(_look, world.terrain.frozen(), world.pose.eye, structure, tour)
        seen, edge = await off_loop(look)
        tour.note(seen)
        tour.ahead = sorted(cell for cell in {*tour.ahead, *edge} if not tour.has_seen(*cell))
        if not (cells := _nearest(tour.ahead, world.pose.position.cell)):
            return None
        goals = [Goal.near(cell.centre._replace(y=cell.y), 0.0, 0.6, 0.6) for cell in cells]
        with Catching(*NO_ROUTE) as walk:
            # A long way back leads over known floor, and is not broken off to look.
            if reached := await body.travel(goals):
                tour.note([cells[goals.index(reached)]])
        dead_ends = dead_ends + 1 if walk.error else 0
        if walk.error:
            if dead_ends >= MOST_DEAD_ENDS:
                raise walk.error
            tour.note(cell for cell in tour.ahead if math.dist(cell, cells[0]) < _GOALS_APART)
    return result


def _nearest(cells: Iterable[BlockPos], here: BlockPos) -> list[BlockPos]:
    chosen: list[BlockPos] = []
    for cell in sorted(cells, key=lambda at: math.dist(at, here) + 2 * abs(at.y - here.y)):
        if all(math.dist(cell, other) >= _GOALS_APART for other in chosen):
            chosen.append(cell)
            if len(chosen) == _MOST_GOALS:
                break
    return chosen


def _look(
    terrain: Terrain, eye: Vec3, structure: Structure, tour: Tour
) -> tuple[list[BlockPos], list[BlockPos]]:
    """The floor that is newly in sight, and the cells where it leads on."""
    blocks, low = terrain.blocks, eye.cell.offset(-_AROUND, -_UPRIGHT, -_AROUND)
    states = terrain.region(low.offset(0, -1, 0), eye.cell.offset(_AROUND, _UPRIGHT, _AROUND))
    doors = flags_of(blocks, "*_door")[states]
    empty = np.array([not shape for shape in blocks.shapes])[blocks.collision_ids] & ~blocks.is_lava
    room = empty[states] | doors
    floor = flags_of(blocks, structure.floors)[states[:-2]] & room[1:-1] & room[2:]
    doors = doors[1:-1] & floor

    def cells(mask: Mask) -> list[BlockPos]:
        return [low.offset(x, y, z) for y, z, x in np.argwhere(mask).tolist()]

    known, fresh = np.zeros_like(floor), np.zeros_like(floor)
    known[floor] = [tour.has_seen(*cell) for cell in cells(floor)]
    unseen = np.argwhere(floor & ~known)
    shown = in_sight(terrain, eye, unseen[:, (2, 0, 1)] + np.add(low, (0.5, 0.9, 0.5)))
    fresh[tuple(unseen[shown].T)] = True
    for _ in range(_NOOK):
        fresh |= _beside(fresh) & floor & ~doors & ~known
    # The outermost cells stay unseen, so that the floor leads on from there.
    rim = np.ones_like(floor)
    rim[1:-1, 1:-1, 1:-1] = False
    fresh &= ~rim
    known |= fresh
    return cells(fresh), cells(_beside(known) & floor & ~known)


def _beside(mask: Mask) -> Mask:
    """A step away: level, or one up or down."""
    tall = mask.copy()
    tall[1:] |= mask[:-1]
    tall[:-1] |= mask[1:]
    wide = np.zeros_like(mask)
    wide[:, 1:] |= tall[:, :-1]
    wide[:, :-1] |= tall[:, 1:]
    wide[:, :, 1:] |= tall[:, :, :-1]
    wide[:, :, :-1] |= tall[:, :, 1:]
    return wide

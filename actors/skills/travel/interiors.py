"""Walking through a structure: always to the nearest edge of the floor that has been in sight."""

import math
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Vec3
from actors.game.structures import Structure, flags_of
from actors.movement import Goal
from actors.runtime import NO_ROUTE, Catching, off_loop
from actors.skills.travel.explore import MOST_DEAD_ENDS
from actors.world import Terrain
from actors.world.glimpses import blocks_in_sight, in_sight

Found = TypeVar("Found")
Mask = NDArray[np.bool_]
"""Indexed [y, z, x]."""

_AROUND, _UPRIGHT, _ROOF = 24, 10, 4
_NOOK = 2
"""Floor so few steps round a corner is not worth a walk."""
_DEAREST, _MOST_WALLS, _TRIAL = 4000.0, 100, 7
_MOST_GOALS, _GOALS_APART = 8, 3


@attrs.define
class Tour:
    seen: dict[str, int] = attrs.Factory(dict)
    """The floor that has been in sight: for each layer of a chunk, a bit for each cell."""
    ahead: list[tuple[BlockPos, int]] = attrs.Factory(list)
    """Where it goes on out of sight, and about how many steps that is from where we came in."""
    steps: int = 0
    """Likewise, of where we are."""
    walls: dict[str, BlockPos | None] = attrs.Factory(dict)
    """For each cube of 16, a block that we have seen there; None once we have been there.

    Where the floor gives out, at a cave or on a roof, these lead on.
    """
    outdoors_first: bool = False
    """What we seek is never in its corridors."""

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
        seen, edge, walls = await off_loop(look)
        here = world.pose.position.cell
        if not tour.walls:  # We may have come into a cell or a hollow, so try each wall of it.
            tour.walls = {
                side.name: here.offset(*(_TRIAL * n for n in side.normal)) for side in SIDES
            }
        tour.note(seen)
        tour.walls = {_cube(cell): cell for cell in walls} | tour.walls | {_cube(here): None}
        ahead = {cell: tour.steps + round(math.dist(cell, here)) for cell in edge} | dict(
            tour.ahead
        )
        tour.ahead = [each for each in ahead.items() if not tour.has_seen(*each[0])]
        fewest = min((steps for _, steps in tour.ahead), default=0)
        most = structure.heart * max(fewest * 2 // structure.heart + 1, 2) / 2
        due = [cell for cell, steps in tour.ahead if steps < most]
        if tour.outdoors_first:
            due = [cell for cell in due if not _is_roofed(world.terrain, structure, cell)] or due
        if not (cells := _nearest(due, here)):
            if not (left := _nearest(filter(None, tour.walls.values()), here)):
                return None
            await body.try_travel([Goal.near(left[0].centre, 2.0, 3.0, 2.0)], max_cost=_DEAREST)
            tour.walls = {key: None if at == left[0] else at for key, at in tour.walls.items()}
            continue
        goals = [Goal.near(cell.centre._replace(y=cell.y), 0.0, 0.6, 0.6) for cell in cells]
        with Catching(*NO_ROUTE) as walk:
            # A long way back leads over known floor, and is not broken off to look.
            reached = cells[goals.index(await body.travel(goals))]
            tour.note([reached])
            tour.steps = ahead[reached]
        dead_ends = dead_ends + 1 if walk.error else 0
        if walk.error:
            if dead_ends >= MOST_DEAD_ENDS:
                raise walk.error
            tour.note(cell for cell in ahead if math.dist(cell, cells[0]) < _GOALS_APART)
    return result


def _is_roofed(terrain: Terrain, structure: Structure, cell: BlockPos) -> bool:
    return bool(flags_of(terrain.blocks, structure.marks)[terrain.state(*cell.offset(0, _ROOF, 0))])


def _cube(cell: BlockPos) -> str:
    return f"{cell.x >> 4},{cell.y >> 4},{cell.z >> 4}"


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
) -> tuple[list[BlockPos], ...]:
    """The floor that is newly in sight, the cells where it leads on, and some of the walls."""
    blocks, low = terrain.blocks, eye.cell.offset(-_AROUND, -_UPRIGHT, -_AROUND)
    states = terrain.region(low.offset(0, -1, 0), eye.cell.offset(_AROUND, _UPRIGHT, _AROUND))
    doors = flags_of(blocks, "*_door")[states]
    empty = np.array([not shape for shape in blocks.shapes])[blocks.collision_ids[states]]
    room = empty & ~blocks.is_lava[states] | doors
    floor = flags_of(blocks, structure.floors)[states[:-2]] & room[1:-1] & room[2:]
    doors = doors[1:-1] & floor

    def cells(mask: Mask) -> list[BlockPos]:
        return [low.offset(x, y, z) for y, z, x in np.argwhere(mask).tolist()]

    known, fresh = np.zeros_like(floor), np.zeros_like(floor)
    known[floor] = [tour.has_seen(*cell) for cell in cells(floor)]
    unseen = np.argwhere(floor & ~known)
    shown = in_sight(
        terrain, eye, unseen[:, (2, 0, 1)] + np.array(low.centre.offset(0.0, 0.4, 0.0), float)
    )
    fresh[tuple(unseen[shown].T)] = True
    for _ in range(_NOOK):
        fresh |= _beside(fresh) & floor & ~doors & ~known
    # The outermost cells stay unseen, so that the floor leads on from there.
    rim = np.ones_like(floor)
    rim[1:-1, 1:-1, 1:-1] = False
    fresh &= ~rim
    known |= fresh
    marks = np.argwhere(flags_of(blocks, structure.marks)[states[1:]])[:, (2, 0, 1)] + low
    walls = blocks_in_sight(terrain, eye, marks[:: len(marks) // _MOST_WALLS + 1])
    return cells(fresh), cells(_beside(known) & floor & ~known), walls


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

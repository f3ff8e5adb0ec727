"""A mob's search for a way: small, greedy, and content with getting as near as it can."""

import heapq
import math
from collections.abc import Iterator

from actors.game import Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.world import Cell, World

LONGEST_DROP = 3
WATER_COST = 8.0
GREED = 1.5
HIGHEST_JUMP = 1.125
_FLAT = 0.2  # Carpet and thin snow are walked through.
_MOST_REMEMBERED = 20_000
_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Routes:
    """For bodies of one height, in cells. Steps are remembered until the world changes."""

    def __init__(self, world: World, height: int) -> None:
        self._world, self._height = world, height
        self._revision = world.revision
        self._steps: dict[Cell, list[tuple[Cell, float]]] = {}

    def find(self, start: Vec3, goal: Vec3, most_cells: int) -> list[Vec3]:
        """Points to walk to, last first."""
        if self._revision != self._world.revision or len(self._steps) > _MOST_REMEMBERED:
            self._revision, self._steps = self._world.revision, {}
        first, last = self._cell_of(start), self._cell_of(goal)
        came_from: dict[Cell, Cell] = {}
        costs, frontier = {first: 0.0}, [(0.0, first)]
        best, best_gap = first, math.dist(first, last)
        for _ in range(most_cells):
            if not frontier or not best_gap:
                break
            _, here = heapq.heappop(frontier)
            for there, cost in self._steps_from(here):
                if there not in costs:
                    came_from[there], costs[there] = here, costs[here] + cost
                    gap = math.dist(there, last)
                    heapq.heappush(frontier, (costs[there] + GREED * gap, there))
                    if gap < best_gap:
                        best, best_gap = there, gap
        points = []
        while best != first:
            points.append(Vec3(best[0] + 0.5, self._floor(best), best[2] + 0.5))
            best = came_from[best]
        return points

    def is_shut_in(self, point: Vec3, most_cells: int) -> bool:
        """Whether fewer than so many cells can be walked to."""
        cells = [self._cell_of(point)]
        seen = set(cells)
        for here in cells:
            if len(cells) >= most_cells or not self._world.is_ready((here[0] >> 4, here[2] >> 4)):
                return False
            fresh = [there for there in self._neighbours(here) if there not in seen]
            seen.update(fresh)
            cells += fresh
        return True

    def can_stand(self, cell: Cell) -> bool:
        x, y, z = cell
        below = self._world.traits[self._world.get((x, y - 1, z))]
        if not self.has_room(cell) or below & t.HARMFUL:
            return False
        return self._is_wet(cell) or (not self._is_open((x, y - 1, z)) and self._floor(cell) <= y)

    def has_room(self, cell: Cell) -> bool:
        x, y, z = cell
        return all(self._is_open((x, y + up, z)) for up in range(self._height))

    def _cell_of(self, point: Vec3) -> Cell:
        """On a slab the feet are inside a block, and in a jump they are above the floor.

        A small mob that leans on a fence is inside the fence's cell, on the side that it came from.
        """
        x, y, z = point.cell
        side_x, side_z = x + (1 if point.x > x + 0.5 else -1), z + (1 if point.z > z + 0.5 else -1)
        sides = [(side_x, y, z), (x, y, side_z)]
        sides.sort(key=lambda cell: math.hypot(cell[0] + 0.5 - point.x, cell[2] + 0.5 - point.z))
        cells = [(x, y + up, z) for up in (0, 1, -1)]
        if self._world.name((x, y, z)).endswith(("_fence", "_fence_gate")):
            cells = [cells[0], *sides, (side_x, y, side_z), *cells[1:]]
        return next(filter(self.can_stand, cells), (x, y, z))

    def _steps_from(self, here: Cell) -> list[tuple[Cell, float]]:
        if here not in self._steps:
            self._steps[here] = [
                (there, math.dist(here, there) + WATER_COST * self._is_wet(there))
                for there in self._neighbours(here)
            ]
        return self._steps[here]

    def _neighbours(self, here: Cell) -> Iterator[Cell]:
        x, y, z = here
        sides = [self._landing(here, x + dx, z + dz) for dx, dz in _SIDES]
        yield from filter(None, sides)
        for a, b in zip(sides, sides[1:] + sides[:1], strict=True):
            if not (a and b) or max(a[1], b[1]) > y:
                continue
            if corner := self._landing(here, a[0] + b[0] - x, a[2] + b[2] - z):
                yield corner

    def _landing(self, here: Cell, x: int, z: int) -> Cell | None:
        y = here[1]
        if not self.has_room((x, y, z)):
            ledge = x, y + 1, z
            fits = self.can_stand(ledge) and self.has_room((here[0], y + 1, here[2]))
            return (
                ledge if fits and self._floor(ledge) - self._floor(here) <= HIGHEST_JUMP else None
            )
        for level in range(y, y - LONGEST_DROP - 1, -1):
            if self.can_stand((x, level, z)):
                return x, level, z
            if not self._is_open((x, level - 1, z)):
                break
        return None

    def _is_wet(self, cell: Cell) -> bool:
        return bool(self._world.traits[self._world.get(cell)] & t.WATER)

    def _is_open(self, cell: Cell) -> bool:
        world = self._world
        traits = world.traits[state := world.get(cell)]
        if traits & (t.CUBE | t.HARMFUL):
            return False
        if not traits & t.SOLID:
            return True
        if world.blocks.of_state(state).name.endswith("_door"):
            return world.blocks.properties(state)["open"] == "true"
        return self._top(state) < _FLAT

    def _floor(self, cell: Cell) -> float:
        x, y, z = cell
        return y - 1 + (self._top(self._world.get((x, y - 1, z))) or 1.0)

    def _top(self, state: int) -> float:
        return max((part.y1 for part in self._world.blocks.collision(state)), default=0.0)

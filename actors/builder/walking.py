"""Ways about a site, in a world that does not exist yet.

The path search cannot say where we could still walk once a block is placed, nor where a click comes
out right. This one can, for a few plain moves: a step, a jump, a drop, going up on a scaffold and
digging one away underfoot. The legs then do the walking.
"""

import enum
import heapq
import math
from collections.abc import Callable, Iterator, Mapping, Set
from itertools import count

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Face, Vec3
from actors.movement.search import layout
from actors.world import Terrain

_DEEPEST_DROP = 3
_SLACK = 1e-3
_MOST_NODES = 12_000
_WALK, _JUMP, _DESCEND = 1.0, 1.5, 3.0
PILLAR_COST = 6.0
"""In steps walked."""
_AVOIDED = layout.HAZARD | layout.UNLOADED

Profile = tuple[float, float, int, int]
"""Low, high, walls and flags, as in `layout.TRAIT`."""


class How(enum.Enum):
    WALK = enum.auto()
    PILLAR = enum.auto()
    DESCEND = enum.auto()


@attrs.frozen(eq=False)
class Stop:
    cell: BlockPos
    floor: float
    how: How = How.WALK
    previous: "Stop | None" = None
    cost: float = 0.0
    pillars: int = 0

    @property
    def feet(self) -> Vec3:
        return Vec3(self.cell.x + 0.5, self.floor, self.cell.z + 0.5)

    @property
    def dug(self) -> BlockPos | None:
        """The scaffold that is dug away underfoot to get here."""
        if self.previous is None or self.how is not How.DESCEND:
            return None
        return self.previous.cell.beside(Face.DOWN)

    def way(self) -> list["Stop"]:
        """From the start to here."""
        stops = [self]
        while stops[-1].previous:
            stops.append(stops[-1].previous)
        return stops[::-1]

    def then(self, cell: BlockPos, floor: float, how: How, cost: float) -> "Stop":
        return Stop(cell, floor, how, self, self.cost + cost, self.pillars + (how is How.PILLAR))


@attrs.frozen
class Ground:
    terrain: Terrain
    traits: NDArray[np.void]
    scaffolds: Set[BlockPos]
    jump: float
    """How high we can jump from an ordinary floor."""
    highest_pillar: float
    """How far above our feet the top of a scaffold may be, for the floor to stay in reach."""
    changes: Mapping[BlockPos, int] = attrs.Factory(dict)
    _profiles: dict[int, Profile] = attrs.Factory(dict)

    def after(self, stop: Stop, changes: Mapping[BlockPos, int]) -> "Ground":
        """Once we have come to `stop` and made the `changes`."""
        blocks, way = self.terrain.blocks, stop.way()
        built = {at.cell.beside(Face.DOWN) for at in way if at.how is How.PILLAR}
        dug = {at.dug for at in way if at.dug}
        states = dict.fromkeys(built, blocks.state("dirt")) | dict.fromkeys(
            dug, blocks.state("air")
        )
        scaffolds = {*self.scaffolds, *built} - dug - changes.keys()
        return attrs.evolve(self, scaffolds=scaffolds, changes={**states, **changes})

    def profile(self, x: int, y: int, z: int) -> Profile:
        state = self.changes.get(BlockPos(x, y, z)) if self.changes else None
        if state is None:
            state = self.terrain.state(x, y, z)
        if state not in self._profiles:
            trait = self.traits[state]
            low, high = float(trait["low"]), float(trait["high"])
            self._profiles[state] = low, high, int(trait["walls"]), int(trait["flags"])
        return self._profiles[state]

    def floor(self, x: int, y: int, z: int) -> float | None:
        """The height of feet that rest in this cell."""
        _, high, _, flags = self.profile(x, y, z)
        if high > 0:
            return y + high if flags & layout.FLOOR and high < 1 else None
        if flags & layout.WATER:
            return None if self.profile(x, y + 1, z)[3] & layout.FLUID else float(y)
        _, high, _, flags = self.profile(x, y - 1, z)
        return float(y) if flags & layout.FLOOR and high == 1 else None

    def is_clear(self, x: int, z: int, bottom: float, top: float, wall: int = 0) -> bool:
        """Whether a body fits between these heights, crossing the side with the bit `wall`."""
        ladders = 0
        for y in range(math.floor(bottom) - 1, math.ceil(top)):
            low, high, walls, flags = self.profile(x, y, z)
            if high > 0 and y + high > bottom + _SLACK and y + low < top - _SLACK:
                return False
            barred = flags & _AVOIDED or (walls & wall and not flags & layout.DOOR)
            if barred and y + 1 > bottom + _SLACK:
                return False
            if flags & layout.CLIMB:
                ladders |= walls
        # Ladders on opposite walls leave a gap that is hardly wider than we are.
        return not ladders & (ladders >> 2)

    def moves(self, stop: Stop) -> Iterator[Stop]:
        """Those that place nothing."""
        (x, y, z), head = stop.cell, stop.floor + layout.BODY_HEIGHT
        ledge = min(max(self._jump_from(stop), layout.STEP_HEIGHT), layout.JUMP_HEIGHT)
        for side, (dx, dz) in enumerate(layout.SIDES):
            for level in range(y + 1, y - _DEEPEST_DROP - 1, -1):
                floor = self.floor(x + dx, level, z + dz)
                if floor is None or not -_DEEPEST_DROP <= floor - stop.floor <= ledge:
                    continue
                top = max(head, floor + layout.BODY_HEIGHT)
                # Below our head is where we are, even if a scaffold still shows there.
                start = head if stop.how is How.DESCEND else stop.floor
                if self.is_clear(x + dx, z + dz, floor, top, 1 << (side ^ 2)) and (
                    start >= top or self.is_clear(x, z, start, top, 1 << side)
                ):
                    cost = _WALK if level == y else _JUMP
                    yield stop.then(BlockPos(x + dx, level, z + dz), floor, How.WALK, cost)
        below = BlockPos(x, y - 1, z)
        _, high, _, flags = self.profile(x, y - 2, z)
        if below in self.scaffolds and flags & layout.FLOOR:
            cell = below if high == 1 else below.beside(Face.DOWN)
            yield stop.then(cell, y - 2 + high, How.DESCEND, _DESCEND)

    def _jump_from(self, stop: Stop) -> float:
        x, _, z = stop.cell
        floors = (self.profile(x, math.floor(stop.floor - depth), z) for depth in (_SLACK, 0.5))
        sticky = any(floor[3] & layout.STICKY for floor in floors)
        return self.jump * (layout.STICKY_JUMP if sticky else 1.0)

    def pillar(self, stop: Stop, extra_cost: float) -> Stop | None:
        """Onto a scaffold in our cell or, if our floor takes that up, in the one above."""
        x, y, z = stop.cell
        y += stop.floor > y
        under = self.profile(x, y - 1, z)[3]
        firm = stop.how is How.PILLAR or (under & layout.FLOOR and not self._is_tilled(x, y - 1, z))
        flags = self.profile(x, y, z)[3]
        free = flags & layout.REPLACEABLE and not flags & layout.FLUID
        clears = y + 1 - stop.floor <= min(self._jump_from(stop), self.highest_pillar)
        head = y + 1 + layout.BODY_HEIGHT
        if firm and free and clears and self.is_clear(x, z, y, head, layout.ALL_WALLS):
            return stop.then(BlockPos(x, y + 1, z), y + 1.0, How.PILLAR, PILLAR_COST + extra_cost)
        return None

    def _is_tilled(self, x: int, y: int, z: int) -> bool:
        """A block on it would turn it to dirt."""
        return self.terrain.block(BlockPos(x, y, z)).name in ("farmland", "dirt_path")


def explore(
    start: Stop, moves: Callable[[Stop], Iterator[Stop]], estimate: Callable[[Stop], float]
) -> Iterator[Stop]:
    """Each place that can be reached, the most promising first."""
    order, seen = count(), set[BlockPos]()
    frontier = [(0.0, next(order), start)]
    while frontier and len(seen) < _MOST_NODES:
        stop = heapq.heappop(frontier)[2]
        if stop.cell in seen:
            continue
        seen.add(stop.cell)
        yield stop
        for onward in moves(stop):
            if onward.cell not in seen:
                heapq.heappush(frontier, (onward.cost + estimate(onward), next(order), onward))


def way_out(
    ground: Ground,
    start: Stop,
    depth: Callable[[BlockPos], int],
    shut_in: set[BlockPos],
    pillars: int = 0,
) -> Stop | None:
    """The nearest firm ground off the site, placing at most `pillars` scaffolds on the way.

    If there is none, `shut_in` gains all that we tried.
    """

    def moves(stop: Stop) -> Iterator[Stop]:
        yield from ground.moves(stop)
        if stop.pillars < pillars and (above := ground.pillar(stop, 0.0)):
            yield above

    tried = []
    for stop in explore(Stop(start.cell, start.floor), moves, lambda s: 2 * max(depth(s.cell), 0)):
        firm = stop.how is not How.PILLAR and stop.cell.beside(Face.DOWN) not in ground.scaffolds
        if firm and depth(stop.cell) <= 0:
            return stop
        tried.append(stop.cell)
    shut_in.update(tried)
    return None

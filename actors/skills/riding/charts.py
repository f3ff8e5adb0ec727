"""Where a boat or a horse has room, column by column, and the best course over that."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData, Vec3, per_game
from actors.movement.hazards import HAZARDS
from actors.world import Terrain
from actors.world.limits import Area

ON_FOOT = 4.0
"""Ticks a block, for a walk that has not been planned."""
RADIUS, _HILLS = 80, 32
_HARD_LANDING = 120.0
_GREED, _MOST_NODES = 1.1, 12_000
_STEPS = [(x, z, math.hypot(x, z)) for x in (-1, 0, 1) for z in (-1, 0, 1) if x or z]
_NO_FOOTING = (
    *("farmland", "cobweb", "tripwire", "_leaves", "_fence", "_gate", "_wall", "_pane", "_bars"),
    *("_pressure_plate", "ice", "slime_block", "honey_block", "bamboo", "scaffolding", "_door"),
)

Mask = NDArray[np.bool_]
Column = tuple[int, int]


@attrs.frozen
class _States:
    """For each state."""

    clear: Mask
    calm: Mask
    footing: Mask


@per_game
def _states(game: GameData) -> _States:
    blocks = game.blocks
    clear, calm, footing = (np.zeros(len(blocks.is_water), bool) for _ in range(3))
    for state in range(len(clear)):
        name, solid = blocks.of_state(state).name, bool(blocks.collision(state))
        if name in HAZARDS or name.endswith(_NO_FOOTING):
            continue
        if blocks.is_water[state]:
            calm[state] = not solid and blocks.properties(state).get("level", "0") == "0"
        else:
            clear[state], footing[state] = not solid, solid and name != "lily_pad"
    for table in (clear, calm, footing):
        table[[blocks.unloaded_state, blocks.outside_state]] = False
    return _States(clear, calm, footing)


@attrs.frozen(eq=False)
class Chart:
    """Its arrays are indexed [z, x] from `corner`, and their rims are never open."""

    corner: Column
    heights: NDArray[np.int_]
    open: Mask
    """With room on all sides, since both kinds are wider than a block."""
    landings: Mask
    """Where it is easy to get on and off."""
    frontier: Mask
    """Beside what is not known."""

    def is_open(self, x: float, z: float) -> bool:
        row, column = math.floor(z) - self.corner[1], math.floor(x) - self.corner[0]
        return 0 <= min(row, column) <= max(row, column) <= 2 * RADIUS and self.open[row, column]

    def is_clear(self, start: Vec3, end: Vec3) -> bool:
        dx, dz = end.x - start.x, end.z - start.z
        steps = math.ceil(2 * math.hypot(dx, dz))
        shares = (step / steps for step in range(2, steps))
        return all(self.is_open(start.x + dx * share, start.z + dz * share) for share in shares)

    def point(self, column: Column) -> Vec3:
        x, z = column
        return Vec3(self.corner[0] + x + 0.5, float(self.heights[z, x]), self.corner[1] + z + 0.5)

    def distances(self, point: Vec3) -> NDArray[np.float64]:
        z, x = np.indices(self.open.shape)
        west, north = self.corner
        gaps: NDArray[np.float64] = np.hypot(x + west + 0.5 - point.x, z + north + 0.5 - point.z)
        return gaps

    def around(self, point: Vec3, radius: float, *, landings: bool = False) -> dict[Column, float]:
        """How far it is to each open column within `radius`, and to all `landings`."""
        gaps = self.distances(point)
        near = (gaps <= radius) & (abs(self.heights - point.y) <= 2)
        found = np.argwhere(self.open & (near | (self.landings & landings))).tolist()
        return {(x, z): gaps[z, x] for z, x in found}

    def close(self, areas: Sequence[Area]) -> None:
        west, north = self.corner
        for low, high in ((area.low, area.high) for area in areas):
            rows = slice(max(low.z - 1 - north, 0), max(high.z + 2 - north, 0))
            columns = slice(max(low.x - 1 - west, 0), max(high.x + 2 - west, 0))
            heights = self.heights[rows, columns]
            self.open[rows, columns] &= (heights < low.y - 2) | (heights > high.y + 1)


def _shifted(values: NDArray[np.generic], reach: int) -> Iterator[NDArray[np.generic]]:
    padded, size = np.pad(values, reach), len(values)
    span = range(2 * reach + 1)
    return (padded[z : z + size, x : x + size] for z in span for x in span)


def _all_round(mask: Mask, reach: int = 1) -> Mask:
    found: Mask = np.logical_and.reduce(list(_shifted(mask, reach)))
    return found


def _region(terrain: Terrain, middle: BlockPos, down: int, up: int) -> NDArray[np.uint16]:
    low, high = middle.offset(-RADIUS, -down, -RADIUS), middle.offset(RADIUS, up, RADIUS)
    return terrain.region(low, high)


def of_water(game: GameData, terrain: Terrain, middle: BlockPos) -> Chart:
    """Still water whose top blocks are at the height of `middle`."""
    kinds, states = _states(game), _region(terrain, middle, 0, 2)
    headroom = kinds.clear[states[1]] & kinds.clear[states[2]]
    banks = ~kinds.calm[states[0]] & kinds.footing[states[0]] & headroom
    return Chart(
        (middle.x - RADIUS, middle.z - RADIUS),
        np.full(headroom.shape, middle.y + 1),
        _all_round(kinds.calm[states[0]] & headroom),
        _near(banks),
        ~_all_round(states[0] != game.blocks.unloaded_state, 2),
    )


def _near(mask: Mask) -> Mask:
    found: Mask = np.logical_or.reduce(list(_shifted(mask, 2)))
    return found


def of_land(game: GameData, terrain: Terrain, middle: BlockPos) -> Chart:
    """Firm ground under the open sky, with no step of more than a block."""
    kinds, states = _states(game), _region(terrain, middle, _HILLS, _HILLS)
    tops = len(states) - 1 - np.argmax(~kinds.clear[states[::-1]], axis=0)
    ground = np.take_along_axis(states, tops[None], axis=0)[0]
    smooth = np.logical_and.reduce([abs(tops - beside) <= 1 for beside in _shifted(tops, 1)])
    firm = _all_round(kinds.footing[ground] & (tops < len(states) - 3)) & smooth
    return Chart(
        (middle.x - RADIUS, middle.z - RADIUS),
        tops + middle.y - _HILLS + 1,
        firm,
        firm,
        ~_all_round(ground != game.blocks.unloaded_state, 2),
    )


@attrs.frozen
class Course:
    chart: Chart
    points: Sequence[Vec3]
    ticks: float
    """Of the ride, and of any trouble in getting off."""
    is_open_ended: bool


def find_course(
    chart: Chart, starts: Mapping[Column, float], goal: Vec3, pace: float
) -> Course | None:
    """From one of `starts`, each so far off on foot, to where it is best to walk on from.

    `pace` is in ticks a block.
    """
    if not starts:
        return None
    gaps = chart.distances(goal)
    nearest, easy = gaps[chart.open].min(), chart.landings | chart.frontier | (gaps < 2)
    # A slow mount that we are already on is still ridden to the end.
    on_foot = max(ON_FOOT, 1.5 * pace)
    hope = ((gaps - nearest) * pace * _GREED + nearest * on_foot).tolist()
    onward, is_open = (gaps * on_foot + _HARD_LANDING * ~easy).tolist(), chart.open.tolist()
    costs = {column: gap * on_foot for column, gap in starts.items()}
    queue = sorted((cost + hope[z][x], (x, z)) for (x, z), cost in costs.items())
    came_from: dict[Column, Column] = {}
    done: set[Column] = set()
    least, end = math.inf, queue[0][1]
    while queue and queue[0][0] < least and len(done) < _MOST_NODES:
        x, z = column = heapq.heappop(queue)[1]
        if column in done:
            continue
        done.add(column)
        least, end = min((least, end), (costs[column] + onward[z][x], column))
        for dx, dz, length in _STEPS:
            beside, cost = (x + dx, z + dz), costs[column] + length * pace
            fits = is_open[z + dz][x + dx] and is_open[z][x + dx] and is_open[z + dz][x]
            if fits and beside not in done and cost < costs.get(beside, math.inf):
                costs[beside], came_from[beside] = cost, column
                heapq.heappush(queue, (cost + hope[z + dz][x + dx], beside))
    columns = [end]
    while columns[-1] in came_from:
        columns.append(came_from[columns[-1]])
    ticks = costs[end] - costs[columns[-1]] + _HARD_LANDING * (not easy[end[::-1]])
    points = [chart.point(column) for column in reversed(columns)]
    return Course(chart, points, ticks, bool(chart.frontier[end[::-1]]))

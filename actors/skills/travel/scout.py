"""Looking for a biome, and then through it.

Biomes are hundreds of blocks wide, so a spiral would spend its time on land that it already knows
to be wrong. This goes to the nearest part of a right biome that it has not looked at. If it knows
of none, it heads for the edge of what it knows: into the open, to a likelier climate, and overland
unless it has a boat. In the Nether it curves round the portal, since the way back counts too.
"""

import functools
import math
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.body.body import Body
from actors.game import BlockPos
from actors.runtime import NO_ROUTE, Catching
from actors.skills.riding.choosing import carried_boat
from actors.skills.riding.rides import ride_towards
from actors.skills.travel.explore import MOST_DEAD_ENDS, Search, towards
from actors.world import World
from actors.world.biomes import SQUARE, Square, middle_of, square_of
from actors.world.portals import NETHER, OVERWORLD

LONGEST = 15_000
"""Blocks of walking, after which a search ends though nothing else limits it."""
_STRIDE, _LEG, _VOYAGE = 24, 64, 320
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_LOOKED_WITHIN = 40
"""Of where we stood. Targets are seen from 64, and a square has a width."""
# In blocks of walking: for known land all round, for the sea, and for a step of wrong climate.
_CROWDED, _SEA, _CLIMATE = 1500.0, 200.0, 1200.0
_REGION, _NEIGHBOURHOOD = 4, 200.0
"""In squares, what is pooled; in blocks, how far it tells of the land round it."""
_ZONE, _MOST_ZONES, _CLIMATE_WIDTH, _AHEAD = 8, 60, 1800.0, 700.0
"""Likewise for the climate, which changes far more slowly, and so is judged well ahead."""
_TEMPERATE, _SCATTER, _HOPE = 2.0, 0.08, 1.5
_WARMTHS = (
    ("snowy", "frozen", "ice", "peaks"),
    ("taiga", "cold", "windswept"),
    ("birch", "dark", "pale", "flower", "cherry", "ocean"),
    ("savanna", "jungle", "lukewarm", "mangrove"),
    ("desert", "badlands", "warm"),
)
"""Words in the names of biomes, from cold to hot. The game lays them out in this order."""
_BY_NAME = (0, 1, 3, 4, 2)
"""The order of trying them: "lukewarm_ocean" has words of three."""
_OPPOSITES = (("warped_forest", "soul_sand_valley"), ("crimson_forest", "basalt_deltas"))
"""The Nether's dampest and driest, and its hottest and coldest."""
_ROUGH, _ROUGH_GOING = ("crimson_forest", "basalt_deltas"), -0.15
"""For their hoglins, and their lava."""
_PROMISE, _PROMISE_WIDTH, _DOUBT = 900.0, 100.0, 4.0
"""In blocks of walking, in blocks, and in squares."""
WAY_BACK = 0.6
"""In blocks of walking, for each block from the portal."""


@attrs.define
class Scouting:
    walked: int = 0
    looked: list[Square] = attrs.Factory(list)
    """The squares of a right biome that we have looked at, and those that we could not reach."""


async def scout(
    body: Body,
    biomes: Collection[str],
    allows: Callable[[BlockPos], bool],
    found: Callable[[], Awaitable[bool]],
    scouting: Scouting,
    search: Search,
) -> bool:
    """Walk until something is `found`. False once `LONGEST` is walked or all that is allowed seen.

    Raises `BodyError` if we get nowhere.
    """
    world, dead_ends = body.world, 0
    while not await found():
        here = world.pose.position.cell
        known, looked = world.terrain.biomes_seen.squares, set(scouting.looked)
        right = {at for at, names in known.items() if any(name in biomes for name in names)}
        looked |= {at for at in right if _apart(middle_of(at), here) <= _LOOKED_WITHIN}
        costs = {at: _apart(middle_of(at), here) for at in right - looked}
        goal, may_row = _cheapest(costs, allows, here), False
        if goal is None:
            may_row = body.rules.ride and bool(carried_boat(world) or world.vehicle)
            beyond = edges(known, biomes, here, may_row=may_row, portal=way_out(world))
            goal = _cheapest({at: cost for at, cost in beyond if at not in looked}, allows, here)
        if goal is None or scouting.walked >= LONGEST:
            return False
        scouting.looked = sorted(looked)
        if may_row and (rowed := await _row(body, goal, allows)) > _STRIDE:
            _count(scouting, search, rowed)
            continue
        with Catching(*NO_ROUTE) as walk:
            arrived = await towards(body, goal)
        dead_ends = dead_ends + 1 if walk.error else 0
        if walk.error and dead_ends >= MOST_DEAD_ENDS:
            raise walk.error
        if walk.error or arrived:
            x, z = square_of(goal)
            scouting.looked += [(x + east, z + south) for east, south in ((0, 0), *_SIDES)]
        _count(scouting, search, _STRIDE)
    return True


def way_out(world: World) -> BlockPos | None:
    """The nearest portal that we know, if we are in the Nether."""
    portals = world.portals.between(NETHER, OVERWORLD) if world.dimension == NETHER else ()
    here = world.pose.position.cell
    return min((each.cell for each in portals), key=lambda at: _apart(at, here), default=None)


def _count(scouting: Scouting, search: Search, blocks: int) -> None:
    search.legs += (scouting.walked + blocks) // _LEG - scouting.walked // _LEG
    scouting.walked += blocks


async def _row(body: Body, goal: BlockPos, allows: Callable[[BlockPos], bool]) -> int:
    """Well past `goal`, if the sea lies that way. Returns how far we came."""
    world, here = body.world, body.world.pose.position.cell
    gap = max(_apart(goal, here), 1)
    east, south = (goal.x - here.x) / gap, (goal.z - here.z) / gap
    *ahead, end = (here.offset(round(east * n), 0, round(south * n)) for n in (16, 48, _VOYAGE))
    tops = (world.terrain.biomes_seen.squares.get(square_of(cell), ("",))[0] for cell in ahead)
    if world.vehicle or any("ocean" in top for top in tops):
        await ride_towards(body, (end if allows(end) else goal).centre)
    return round(_apart(world.pose.position.cell, here))


def _cheapest(
    costs: dict[Square, float], allows: Callable[[BlockPos], bool], here: BlockPos
) -> BlockPos | None:
    cells = (middle_of(at)._replace(y=here.y) for at in sorted(costs, key=lambda s: (costs[s], s)))
    return next(filter(allows, cells), None)


def edges(
    known: Mapping[Square, tuple[str, str]],
    biomes: Collection[str],
    here: BlockPos,
    *,
    may_row: bool = False,
    portal: BlockPos | None = None,
) -> Iterator[tuple[Square, float]]:
    """The unknown squares beside known ones, and what going there costs."""
    if not known:
        return iter(())
    beside = {
        (x + east, z + south): names for (x, z), names in known.items() for east, south in _SIDES
    }
    unknown = {at: names[0] for at, names in beside.items() if at not in known}
    cells, warmths = np.array(list(known)), np.array([_warmth(top) for top, _ in known.values()])
    regions, region = np.unique(cells // _REGION @ (1, 1j), return_inverse=True)
    points = (np.array(list(unknown)) + 0.5) @ (SQUARE, SQUARE * 1j)
    middles = (regions + 0.5 + 0.5j) * _REGION * SQUARE
    nearness = np.exp(-np.square(np.abs(points[:, None] - middles) / _NEIGHBOURHOOD))
    sizes = nearness @ np.bincount(region)
    start = complex(here.x, here.z)
    costs = np.abs(points - start)
    ahead = points + (points - start) / np.maximum(costs, 1) * _AHEAD
    costs += _CROWDED * sizes / (math.pi * (_NEIGHBOURHOOD / SQUARE) ** 2)
    if not (may_row or any("ocean" in name for name in biomes)):
        costs += _SEA * np.array(["ocean" in name for name in unknown.values()])
    wanted = [warmth for warmth in map(_warmth, biomes) if not math.isnan(warmth)]
    if 2 * len(wanted) > len(biomes):
        climate, doubt = _climate_at(ahead, cells, warmths, start)
        costs += _CLIMATE * (np.abs(climate[:, None] - wanted).min(axis=1) - _HOPE * doubt)
    if portal:
        costs += WAY_BACK * np.abs(points - complex(portal.x, portal.z))
    if signs := _signs_of(biomes):
        gaps = np.abs(points[:, None] - (cells + 0.5) @ (SQUARE, SQUARE * 1j))
        weights = np.exp(-np.square(gaps / _PROMISE_WIDTH))
        promise = weights @ [signs.get(top, 0) for top, _ in known.values()]
        costs -= _PROMISE * promise / (weights.sum(axis=1) + _DOUBT)
    return zip(unknown, costs.tolist(), strict=True)


def _signs_of(biomes: Collection[str]) -> dict[str, float]:
    """In the Nether, a patch of the right biome hints at more, and its opposite at none."""
    pairs = [pair for each in _OPPOSITES for pair in (each, each[::-1]) if pair[0] in biomes]
    signs = {wrong: -1.0 for _, wrong in pairs} | {right: 1.0 for right, _ in pairs}
    return dict.fromkeys(_ROUGH, _ROUGH_GOING) | signs if signs else {}


def _climate_at(
    points: NDArray[np.complex128],
    squares: NDArray[np.int_],
    warmths: NDArray[np.float64],
    here: complex,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The likeliest warmth at each, and the doubt of it from 0 to 1, by kriging.

    Unlike an average, that carries a trend on: after taiga and forest comes savanna.
    """
    _, zone = np.unique(squares // _ZONE @ (1, 1j), return_inverse=True)
    trust = np.where(np.isnan(warmths), 0.1, 1.0)
    weights = np.bincount(zone, trust)
    means = np.bincount(zone, trust * np.nan_to_num(warmths - _TEMPERATE)) / weights
    x, z = (np.bincount(zone, trust * (along + 0.5)) / weights for along in squares.T)
    middles = (x + z * 1j) * SQUARE
    near = np.argsort(np.abs(middles - here), kind="stable")[:_MOST_ZONES]

    def likeness(places: NDArray[np.complex128]) -> NDArray[np.float64]:
        gaps: NDArray[np.float64] = np.abs(places[:, None] - middles[near])
        return np.exp(-np.square(gaps / _CLIMATE_WIDTH))

    scatter = np.diag(_SCATTER * (1 + 2 * _ZONE / weights[near]))
    alike = likeness(points)
    shares = alike @ np.linalg.inv(likeness(middles[near]) + scatter)
    return _TEMPERATE + shares @ means[near], np.sqrt(1 - (shares * alike).sum(axis=1))


@functools.lru_cache(maxsize=256)
def _warmth(biome: str) -> float:
    """NaN for such as plains and rivers, which lie in several climates."""
    fitting = (n for n in _BY_NAME if any(word in biome for word in _WARMTHS[n]))
    return next(fitting, math.nan)


def _apart(a: BlockPos, b: BlockPos) -> float:
    return math.hypot(a.x - b.x, a.z - b.z)

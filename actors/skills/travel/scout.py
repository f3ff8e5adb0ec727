"""Looking for a biome, and then through it.

Biomes are hundreds of blocks wide, so a spiral would spend its time on land that it already knows
to be wrong. This goes to the nearest part of a right biome that it has not looked at. If it knows
of none, it heads for the edge of what it knows: into the open, overland, to a likelier climate.
"""

import functools
import math
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping

import attrs
import numpy as np

from actors.body.body import Body
from actors.game import BlockPos
from actors.runtime import NO_ROUTE, Catching
from actors.skills.travel.explore import MOST_DEAD_ENDS, Search, towards
from actors.world.biomes import SQUARE, Square, middle_of, square_of

LONGEST = 15_000
"""Blocks of walking, after which a search ends though nothing else limits it."""
_STRIDE, _LEG = 24, 64
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_LOOKED_WITHIN = 40
"""Of where we stood. Targets are seen from 64, and a square has a width."""
# In blocks of walking: for known land all round, for the sea, and for a step of wrong climate.
_CROWDED, _SEA, _CLIMATE = 1500.0, 100.0, 150.0
_REGION, _NEIGHBOURHOOD = 4, 200.0
"""In squares, what is pooled; in blocks, how far it tells of the land round it."""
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
        goal = _cheapest(costs, allows, here) or _cheapest(
            {at: cost for at, cost in edges(known, biomes, here) if at not in looked},
            allows,
            here,
        )
        if goal is None or scouting.walked >= LONGEST:
            return False
        scouting.looked = sorted(looked)
        with Catching(*NO_ROUTE) as walk:
            arrived = await towards(body, goal)
        dead_ends = dead_ends + 1 if walk.error else 0
        if walk.error and dead_ends >= MOST_DEAD_ENDS:
            raise walk.error
        if walk.error or arrived:
            x, z = square_of(goal)
            scouting.looked += [(x + east, z + south) for east, south in ((0, 0), *_SIDES)]
        search.legs += (scouting.walked + _STRIDE) // _LEG - scouting.walked // _LEG
        scouting.walked += _STRIDE
    return True


def _cheapest(
    costs: dict[Square, float], allows: Callable[[BlockPos], bool], here: BlockPos
) -> BlockPos | None:
    cells = (middle_of(at)._replace(y=here.y) for at in sorted(costs, key=lambda s: (costs[s], s)))
    return next(filter(allows, cells), None)


def edges(
    known: Mapping[Square, tuple[str, str]], biomes: Collection[str], here: BlockPos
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
    costs = np.abs(points - complex(here.x, here.z))
    costs += _CROWDED * sizes / (math.pi * (_NEIGHBOURHOOD / SQUARE) ** 2)
    if not any("ocean" in name for name in biomes):
        costs += _SEA * np.array(["ocean" in name for name in unknown.values()])
    wanted = np.array([_warmth(name) for name in biomes])
    if not np.isnan(wanted).any():
        trust = np.where(np.isnan(warmths), 0.1, 1.0)
        total = nearness @ np.bincount(region, trust * np.nan_to_num(warmths, nan=2))
        climate = total / (nearness @ np.bincount(region, trust))
        costs += _CLIMATE * np.abs(climate[:, None] - wanted).min(axis=1)
    return zip(unknown, costs.tolist(), strict=True)


@functools.lru_cache(maxsize=256)
def _warmth(biome: str) -> float:
    """NaN for such as plains and rivers, which lie in several climates."""
    fitting = (n for n in _BY_NAME if any(word in biome for word in _WARMTHS[n]))
    return next(fitting, math.nan)


def _apart(a: BlockPos, b: BlockPos) -> float:
    return math.hypot(a.x - b.x, a.z - b.z)

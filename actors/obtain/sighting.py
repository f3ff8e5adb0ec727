"""What there is to take: growing or lying wild, and visible without seeing through rock."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence

from actors.game import BlockPos, Vec3
from actors.game.secrets import is_ore, is_secret
from actors.gate import Land
from actors.gate.mobs import is_hostile
from actors.obtain.danger import guarded, perils, watched_by_piglins
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.runtime import BodyError, off_loop
from actors.skills.blocks.mine import touches
from actors.world import Terrain, World
from actors.world.limits import Area
from actors.world.search import find_blocks
from actors.world.sifting import nearest_kinds

Suits = Callable[[Terrain, BlockPos, Step], bool]

_SURVEY_RADIUS, _ROCK_RADIUS = 48, 6
_RADII = (6, 20, 64)
_ORE_RADII = (6, 64, 128)
_TALLEST_SEARCH = 140
_MOST_TARGETS, _MOST_EXAMINED = 8, 400
_MOST_PROBES = 4
_DEEPEST_DIVE = 14
"""There and back on one breath."""
# In seconds: to get one block nearer, and to put up with rock, each monster or water by a target.
_WALK, _TUNNEL, _SHAFT, _BURIED, _GUARDED, _WET = 0.25, 1.5, 1.3, 2.0, 20.0, 150.0
_THROUGH_A_BED = (
    *((0, rise, 0) for rise in (2, 3, 4)),
    *(
        (x, y, z)
        for far, y in ((1, 1), (2, 0))
        for x, z in ((far, 0), (-far, 0), (0, far), (0, -far))
    ),
)


async def nearest_blocks(world: World, ways: Sequence[Way]) -> dict[str, float]:
    """How far the nearest block is of each of their sources, loot and the game's ores aside."""
    ores = {way.source for way in ways if way.source and not way.habitat and is_secret(way.source)}
    veil = await world.vision.look() if ores else None
    names = {way.source for way in ways if way.source and not is_secret(way.source)}
    rock = names & {way.source for way in ways if way.habitat and way.habitat.depth is not None}
    terrain, here = world.terrain.frozen(), world.pose.position.cell
    top = min(max(here.y + 32, 112), here.y + _TALLEST_SEARCH) - here.y

    def look() -> dict[str, float]:
        near = nearest_kinds(terrain, rock, here, _ROCK_RADIUS, -_ROCK_RADIUS, _ROCK_RADIUS)
        for ore in ores:  # A mod's, which we would not know where to search for.
            seen, far = veil.among([ore]) if veil else None, _RADII[-1]
            found = find_blocks(terrain, [ore], here, radius=far, height=far, limit=1, among=seen)
            if found.positions:
                near[ore] = math.dist(found.positions[0], here)
        return near | nearest_kinds(terrain, names - rock, here, _SURVEY_RADIUS, -24, top)

    return await off_loop(look)


async def targets_for(world: World, run: ObtainRun, step: Step, suits: Suits) -> list[BlockPos]:
    """The few blocks that would be quickest to reach, clear of where the server refuses us.

    Until it has refused several in a row, our guess at where that is may give way.
    """
    await world.vision.look()
    for refused in world.refusals.narrowing():
        sight = _Sight(world, run, step, suits, refused)
        targets = await off_loop(sight.best)
        if sight.spared and not targets:
            run.state.spared.setdefault(step.item, sight.spared.why)
        if targets or run.state.refused >= _MOST_PROBES:
            break
    return targets


class _Sight:
    def __init__(
        self, world: World, run: ObtainRun, step: Step, suits: Suits, refused: list[Area]
    ) -> None:
        self._terrain, self._here = world.terrain.frozen(), world.pose.position
        self._step, self._suits, self._shunned = step, suits, frozenset(run.state.shunned)
        self._monsters = [mob.position for mob in world.entities if is_hostile(mob)]
        self._areas = (*world.off_limits, *refused, *perils(run))
        if is_ore(step.sources[0]):
            self._areas += tuple(guarded(world))
        if not world.game.tagged("guarded_by_piglins").isdisjoint(step.sources):
            self._areas += tuple(watched_by_piglins(world))
        self._allowed = functools.partial(run.allows, world)
        self._land, self._claims = Land.of(world).frozen(), world.claims.frozen()
        self.spared: BodyError | None = None
        """Names one that would do, but is somebody's or our own building."""
        self._ore = is_ore(step.sources[0])
        self._seen = world.vision.veil.among(step.sources)

    def best(self) -> list[BlockPos]:
        found: list[tuple[float, BlockPos]] = []
        allowed = self._terrain.without(self._step.sources, self._areas)
        for radius in _ORE_RADII if self._ore else _RADII:
            usable = functools.partial(self._usable, radius=radius)
            cells, spared = self._land.sift(allowed, usable, _MOST_TARGETS)
            self.spared = self.spared or (spared and self._land.refusal(spared))
            found = [(self._seconds(cell), cell) for cell in cells]
            if found and found[0][0] < _WET:
                break
        return [cell for seconds, cell in found if seconds <= 1.5 * found[0][0] + 10]

    def _usable(self, terrain: Terrain, radius: int) -> Iterator[BlockPos]:
        cells: dict[BlockPos, None] = {}
        for exposed_only in (True, False) if self._seen is None else (True,):
            found = find_blocks(
                terrain,
                self._step.sources,
                self._here.cell,
                radius=radius,
                height=radius if radius < _RADII[-1] else _TALLEST_SEARCH,
                limit=_MOST_EXAMINED // (1 if exposed_only else 4),
                exposed_only=exposed_only,
                among=self._seen,
            )
            cells |= dict.fromkeys(found.positions)
        ranked = sorted((self._seconds(c), c) for c in cells if c not in self._shunned)
        return (cell for _, cell in ranked if self._will_do(cell))

    def _seconds(self, cell: BlockPos) -> float:
        terrain, here, blocks = self._terrain, self._here, self._terrain.blocks
        level, rise = _level_distance(here, cell), cell.y - here.y
        # What hangs within reach overhead costs no climb.
        seconds = level * (_TUNNEL if self._ore else _WALK) + max(-rise, rise - 4, 0) * _SHAFT
        is_buried, is_wet = (
            not touches(terrain, cell, blocks.is_air),
            touches(terrain, cell, blocks.is_water),
        )
        seconds += _BURIED * is_buried
        seconds += _GUARDED * sum(cell.centre.distance(at) < 10 for at in self._monsters)
        if is_buried and not is_wet and _is_behind_a_bed(terrain, cell):
            return seconds + 2 * _WET  # No route opens water, so what covers it must go first.
        return seconds + _WET * is_wet

    def _will_do(self, cell: BlockPos) -> bool:
        terrain, is_lava = self._terrain, self._terrain.blocks.is_lava
        # Digging it would let lava in, unless it is the lava that we want.
        if not is_lava[terrain.state(*cell)] and touches(terrain, cell, is_lava):
            return False
        if is_under_water(terrain, cell, _DEEPEST_DIVE + 1):
            return False
        if self._claims.is_ours(cell):  # We planted it, and it is to go on growing.
            return False
        return self._allowed(cell) and self._suits(terrain, cell, self._step)


def is_under_water(terrain: Terrain, cell: BlockPos, depth: int) -> bool:
    """By that many blocks or more."""
    is_water, (x, y, z) = terrain.blocks.is_water, cell
    return all(is_water[terrain.state(x, y + rise, z)] for rise in range(depth, 0, -1))


def _is_behind_a_bed(terrain: Terrain, cell: BlockPos) -> bool:
    """Whether only a thin layer keeps it from a river, a lake or the sea."""
    is_water = terrain.blocks.is_water
    return any(is_water[terrain.state(*cell.offset(*step))] for step in _THROUGH_A_BED)


def _level_distance(here: Vec3, cell: BlockPos) -> float:
    return math.hypot(cell.x + 0.5 - here.x, cell.z + 0.5 - here.z)

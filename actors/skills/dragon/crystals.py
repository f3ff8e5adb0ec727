"""The crystals on the ten pillars: which are left, and where to shoot each from.

A cage has no floor at its corners. An arrow from below, on a diagonal, goes up through one.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator

from actors.game import ZERO, BlockPos, Vec3
from actors.game.geometry import angles_towards, direction_of
from actors.gate.shots import BELOW_EYES, flight
from actors.movement.steering import level_distance
from actors.protocol import messages as m
from actors.skills.combat.archery import SPEEDS, launch
from actors.skills.travel.ground import surface_height
from actors.world import Entity, Posture, World, dragons
from actors.world.sight import distance_into

PILLARS = tuple(
    Vec3(x + 0.5, 0.0, z + 0.5)
    for x, z in (
        *((42, 0), (33, 24), (12, 39), (-13, 39), (-34, 24)),
        *((-42, -1), (-34, -25), (-13, -40), (12, -40), (33, -25)),
    )
)
"""They stand in the same places in every world."""
SURE_WITHIN, _SURE_TICKS = 28.0, 30
"""Some servers show a crystal only from 32 blocks, and a moment after its chunk."""
_DIAGONALS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_GAP, _RANGES, _BEARINGS = 1.72, (20, 28, 36), 12
_BLAST, _FARTHEST_OUT = 13.0, 62.0
_LOWEST_TOP = 76
_SCATTER_DEGREES = 0.45
_BLOCKS_A_MISS, _MOST_MISSES = 15.0, 3


class Crystals:
    """`cleared` lists the pillars that are known to be bare, and is kept up to date."""

    def __init__(self, world: World, cleared: list[int]) -> None:
        self._world, self.cleared = world, cleared
        self._bare_ticks, self._looked_on = Counter[int](), world.entities.ticks
        self.misses = Counter[tuple[int, BlockPos]]()
        """Shots at each crystal from each cell."""
        self.shown: dict[int, Entity] = {}

    def hear(self, message: m.Message) -> None:
        """One that only goes out of sight makes no blast."""
        if isinstance(message, m.Explosion):
            for number, crystal in list(self.shown.items()):
                if crystal.position.distance(message.centre) < 1:
                    self.cleared.append(number)
                    del self.shown[number]

    def look(self) -> None:
        """One with no base was put there by a player, and is not ours to break."""
        world, now = self._world, self._world.entities.ticks
        crystals = [each for each in world.entities if each.type.name == dragons.CRYSTAL]
        self.shown = {
            number: crystal
            for crystal, (number, pillar) in itertools.product(crystals, enumerate(PILLARS))
            if level_distance(crystal.position, pillar) < 1
            and crystal.data.get("show_bottom") is not False
        }
        self.cleared[:] = (number for number in self.cleared if number not in self.shown)
        for number in self.left:
            is_near = level_distance(world.pose.position, PILLARS[number]) < SURE_WITHIN
            is_bare = number not in self.shown and world.terrain.is_loaded(PILLARS[number].cell)
            self._bare_ticks[number] += min(now - self._looked_on, 2)
            self._bare_ticks[number] *= is_near and is_bare
            if self._bare_ticks[number] >= _SURE_TICKS:
                self.cleared.append(number)
        self._looked_on = now

    @property
    def left(self) -> list[int]:
        """The nearest first."""
        here = self._world.pose.position
        left = (number for number in range(len(PILLARS)) if number not in self.cleared)
        return sorted(left, key=lambda number: level_distance(here, PILLARS[number]))

    def stance(self, crystal: Entity, is_harmful: Callable[[Vec3], bool]) -> Vec3 | None:
        """The feet's place, by the walk to it and the arrows that would miss from it."""
        here, best, least = self._world.pose.position, None, math.inf
        for feet in sorted([here, *self._places(crystal)], key=here.distance):
            if here.distance(feet) >= least:
                break
            is_spent = self.misses[crystal.id, feet.cell] >= _MOST_MISSES
            if not (is_spent or is_harmful(feet)) and (shot := self.shot(crystal, feet)):
                cost = here.distance(feet) + _BLOCKS_A_MISS * shot[1]
                best, least = (feet, cost) if cost < least else (best, least)
        return best

    def shot(self, crystal: Entity, feet: Vec3) -> tuple[Vec3, int] | None:
        """What to aim at, and how many of four arrows that stray a little would miss."""
        at = crystal.position
        if feet.distance(at) < _BLAST:
            return None
        aims = [at.offset(0.0, up, 0.0) for up in (1.0, 1.5)]
        if is_caged(self._world, crystal):
            x, z = (math.copysign(_GAP, feet[axis] - at[axis]) for axis in (0, 2))
            aims = [at.offset(x, -1.0, z)]
        start = feet.offset(0.0, Posture.STANDING.eye_height - BELOW_EYES, 0.0)
        shots = []
        for aim in aims:
            if thrown := launch(aim.offset(*(-along for along in start)), ZERO, SPEEDS["bow"]):
                hits = (self._hits(crystal, start, way, thrown[1]) for way in _strays(thrown[0]))
                shots += [(aim, sum(not hit for hit in hits))] if next(hits) else []
        return min(shots, key=lambda shot: shot[1], default=None)

    def _hits(self, crystal: Entity, start: Vec3, velocity: Vec3, ticks: float) -> bool:
        path = flight(self._world, velocity, start, int(ticks) + 4)
        box = crystal.box.grown(0.1, 0.1, 0.1)
        return any(distance_into(box, a, b) is not None for a, b in itertools.pairwise(path[-7:]))

    def _places(self, crystal: Entity) -> Iterator[Vec3]:
        ways = [dragons.heading(360 * n / _BEARINGS) for n in range(_BEARINGS)]
        steps = [(round(way.x * far), round(way.z * far)) for way in ways for far in _RANGES]
        if is_caged(self._world, crystal):
            steps = [(x * far, z * far) for x, z in _DIAGONALS for far in range(4, 12)]
        for x, z in steps:
            cell = crystal.position.cell.offset(x, 0, z)
            y = surface_height(self._world, cell.x, cell.z)
            if y is not None and y < _LOWEST_TOP and math.hypot(cell.x, cell.z) < _FARTHEST_OUT:
                yield Vec3(cell.x + 0.5, y, cell.z + 0.5)


def is_caged(world: World, crystal: Entity) -> bool:
    corners = (crystal.position.cell.offset(2 * x, 0, 2 * z) for x, z in _DIAGONALS)
    return any(world.terrain.block(cell).name == "iron_bars" for cell in corners)


def _strays(velocity: Vec3) -> Iterator[Vec3]:
    """First the true one."""
    (yaw, pitch), speed = angles_towards(ZERO, velocity), math.hypot(*velocity)
    wide = _SCATTER_DEGREES / max(math.cos(math.radians(pitch)), 0.05)
    for turn, tilt in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)):
        way = direction_of(yaw + turn * wide, pitch + tilt * _SCATTER_DEGREES)
        yield Vec3(*(along * speed for along in way))

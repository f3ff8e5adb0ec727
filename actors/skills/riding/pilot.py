"""Steering a glider, tick by tick.

Looking level, it sinks 3 blocks a second at any speed, which never hurts, and it brakes hard by
looking back. So it lands by hovering over a spot, and it stays within a glide of one.
"""

import math
from collections.abc import Iterator

from actors.game import ZERO, Vec3
from actors.game.geometry import angles_towards
from actors.movement.wings import seconds_left
from actors.skills.riding.relief import chunks_around, relief_of
from actors.skills.riding.steering import across
from actors.world import World
from actors.world.slots import CHEST

STRAIGHT_UP = -88.0
SPARE_SECONDS = 40
"""Of the elytra's life, to land in."""
_CLIMB, _SHALLOW_CLIMB, _DIVE = -40.0, -5.0, 35.0
"""The dive is the steepest that builds up no fall."""
_CLEARANCE, _HIGH_ENOUGH, _SPARE_HEIGHT = 14.0, 30.0, 6.0
_LOOK_AHEAD, _ROOM_TO_CLIMB, _CLOSE = 64.0, 28.0, 24.0
_BRAKING, _TOP_SPEED = 0.08, 1.7
"""The speed for each block that is free ahead, and the most."""
_FARTHEST_REFUGE, _MOST_SITES = 320.0, 12
_THINKS_EVERY, _LONGEST_WAIT = 4, 400


def sink(blocks: float) -> float:
    """The most height that a level glide from rest loses."""
    return 1.7 * math.sqrt(blocks) + blocks / 15


class Pilot:
    """With no `goal` it lands as soon as it can."""

    def __init__(self, world: World, goal: Vec3 | None) -> None:
        self._world, self._relief = world, relief_of(world)
        self._goal = goal
        self._refuge: Vec3 | None = None
        """Somewhere to land that we can glide to."""
        self._site: Vec3 | None = None
        """Where we mean to land, once that is settled."""
        self._ticks = self._waited = 0
        self._free = self._spare = self._floor = 0.0
        self.wants_rocket = False
        self.gave_up: str | None = None

    def give_up(self, why: str) -> None:
        if self._goal:
            self._goal, self._site, self.gave_up = None, None, why

    def attitude(self, *, is_boosted: bool, has_rockets: bool) -> tuple[float, float]:
        """The yaw and the pitch for the next tick."""
        pose = self._world.pose
        if self._ticks % _THINKS_EVERY == 0:
            self._think(can_climb=is_boosted or has_rockets)
        self._ticks += 1
        here, target = pose.position, self._target
        gap, yaw = across(here, target), pose.angles_to(target)[0]
        if is_boosted:
            if min(self._free, gap) < _ROOM_TO_CLIMB:
                return yaw, STRAIGHT_UP
            return yaw, _CLIMB if here.y < self._floor + _HIGH_ENOUGH else _SHALLOW_CLIMB
        speed = min(_BRAKING * min(self._free, gap), _TOP_SPEED)
        if speed < _TOP_SPEED:
            share = speed / max(gap, 1e-6)
            x, z = ((target[axis] - here[axis]) * share - pose.velocity[axis] for axis in (0, 2))
            yaw = angles_towards(ZERO, Vec3(x, 0.0, z))[0]
        return yaw, _DIVE if self._site and self._spare > _SPARE_HEIGHT else 0.0

    @property
    def _target(self) -> Vec3:
        return self._site or self._goal or self._world.pose.position

    def _think(self, *, can_climb: bool) -> None:
        world, here = self._world, self._world.pose.position
        self._find_refuge()
        self._check_means()
        if self._goal and not self._site and across(here, self._goal) < _LOOK_AHEAD:
            sites = self._relief.sites(world, chunks_around(self._goal, 2), self._goal)
            if sites and world.terrain.is_loaded(self._goal.cell):
                self._site = sites[0]
            elif across(here, self._goal) < _CLOSE:
                self.give_up("there is nowhere to land there")
        if not (self._goal or (self._site and self._slack(self._site) >= -1)):
            self._site = self._refuge
        self._look_ahead()
        if self._site:
            self._spare = self._slack(self._site)
            below = self._relief.sites(world, [here.cell.chunk], here)
            is_over_a_site = bool(below) and across(below[0], here) < 2
            is_there = is_over_a_site and across(here, self._site) < _CLOSE
            self.wants_rocket = self._spare < -1 and not is_there
        else:
            is_cut_off = not self._refuge or self._slack(self._refuge) < _SPARE_HEIGHT
            self.wants_rocket = here.y < self._floor or is_cut_off
        if self.wants_rocket and not can_climb:
            self.give_up("we have no more rockets")

    def _check_means(self) -> None:
        here, refuge = self._world.pose.position, self._refuge
        if seconds_left(self._world.slots[CHEST]) <= SPARE_SECONDS:
            self.give_up("the elytra are nearly worn out")
        elif refuge and across(here, refuge) > _FARTHEST_REFUGE:
            self.give_up("we saw nowhere to land farther on")
        elif self._waited > _LONGEST_WAIT:
            self.give_up("the way ahead did not open")

    def _find_refuge(self) -> None:
        """The last one serves until we see a better."""
        here = self._world.pose.position
        sites = self._relief.sites(self._world, chunks_around(here, 2), here)[:_MOST_SITES]
        within_reach = (site for site in sites if self._slack(site) >= 0)
        self._refuge = next(within_reach, self._refuge or next(iter(sites), None))

    def _look_ahead(self) -> None:
        """How far the way is free and loaded, also the way that we drift, and how high it is."""
        pose, target = self._world.pose, self._target
        here, (x, _, z) = pose.position, pose.velocity
        self._free, self._floor = math.inf, -math.inf
        for end in (target, here.offset(12 * x, 0.0, 12 * z)):
            for blocks, top in self._profile(end, _LOOK_AHEAD):
                if top is None or top + 1 > here.y - blocks / 6:
                    self._free = min(self._free, max(blocks - 6, 0.0))
                if top is not None:
                    self._floor = max(self._floor, top + _CLEARANCE)
        self._waited = self._waited + _THINKS_EVERY if self._free < _CLOSE else 0

    def _slack(self, site: Vec3) -> float:
        """The height to spare on a glide there."""
        here = self._world.pose.position
        tops = [*self._profile(site, _FARTHEST_REFUGE), (across(here, site), site.y)]
        return min(here.y - sink(blocks) - top for blocks, top in tops if top is not None)

    def _profile(self, end: Vec3, farthest: float) -> Iterator[tuple[float, float | None]]:
        """Distances short of `end`, each with the top of what is there or just beside it."""
        world, here = self._world, self._world.pose.position
        gap = across(here, end)
        east, south = ((end[axis] - here[axis]) / max(gap, 1e-6) for axis in (0, 2))
        for blocks in range(1, int(min(gap, farthest))):
            x, z = here.x + east * blocks, here.z + south * blocks
            tops = [self._relief.top(world, x + south * n, z - east * n) for n in (-0.5, 0.5)]
            yield blocks, None if None in tops else max(top or 0 for top in tops)

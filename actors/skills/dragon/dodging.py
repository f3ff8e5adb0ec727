"""Where the dragon, its fireballs and its breath are about to do harm, and getting out of it."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from weakref import WeakKeyDictionary

import attrs

from actors.body.body import Body
from actors.game import ZERO, Box, Vec3
from actors.movement import Goal
from actors.movement.dash import dash
from actors.movement.steering import level_distance
from actors.runtime import NO_ROUTE, Catching
from actors.skills.dragon.crystals import PILLARS
from actors.skills.dragon.perch import area_of, harmful_areas
from actors.skills.travel.ground import surface_height
from actors.world import Entity, World, dragons
from actors.world.limits import Area
from actors.world.sight import cast

WINGSPAN = 13.0
"""From its middle to the farthest corner of what a wing pushes."""
_LANDS_WITHIN, _NEAR_MISS = 4.0, 3.0
_SETTLES_WITHIN, _FIREBALL_RANGE = 5.5, 100.0
_CLOUD_MARGIN, _CLOUD_HEIGHT = 1.3, 4.0
_LOOKS_AHEAD_TICKS, _WINGS_HANG, _OVERSHOOT = 25, 5.0, 15.0
_WAYS, _STRIDES = 16, (1.5, 4.0, 8.0, 13.0)
_INLAND, _BEHIND, _HIDDEN_WITHIN = 66.0, 1.18, 2.0
_COVER = ((1.0, 0.5), (0.87, 0.87), (0.5, 1.0))
_DETOUR_TICKS, _TICKS_A_BLOCK = 300.0, 6.0


@attrs.frozen
class Zone:
    """All that is within `radius` of a line on the map."""

    start: Vec3
    end: Vec3
    radius: float

    def depth(self, point: Vec3) -> float:
        """How far inside it that is, or less than 0."""
        x, z = self.end.x - self.start.x, self.end.z - self.start.z
        along = (point.x - self.start.x) * x + (point.z - self.start.z) * z
        share = min(max(along / (x * x + z * z or 1.0), 0.0), 1.0)
        nearest = self.start.offset(x * share, 0.0, z * share)
        return self.radius - level_distance(nearest, point)


def clouds(world: World) -> list[Zone]:
    """Near our own height."""
    found, height = [], world.pose.position.y
    for cloud in world.entities:
        if (
            cloud.type.name == "area_effect_cloud"
            and abs(cloud.position.y - height) < _CLOUD_HEIGHT
        ):
            told = cloud.data.get("radius")
            radius = told if isinstance(told, float) and 0 < told < WINGSPAN else 3.0
            found.append(Zone(cloud.position, cloud.position, radius + _CLOUD_MARGIN))
    return found


def cloud_around(world: World) -> Zone | None:
    return next((each for each in clouds(world) if each.depth(world.pose.position) > 0), None)


def the_dragon(world: World) -> Entity | None:
    return next((mob for mob in world.entities.mobs if mob.type.name == dragons.DRAGON), None)


class Dodger:
    def __init__(self, body: Body) -> None:
        self._body, self._world = body, body.world
        self._fireballs = WeakKeyDictionary[Entity, Zone]()
        self._charged_at: Vec3 | None = None
        self._last: tuple[int, Vec3] = (0, ZERO)
        self._drift = ZERO
        self.hides = False
        """From the perched dragon, since we are not going up to it."""
        self._zones: tuple[int, list[Zone]] = (-1, [])
        self._areas: tuple[int, tuple[Area, ...]] = (-1, ())

    @property
    def zones(self) -> list[Zone]:
        world, now = self._world, self._body.motor.ticks
        if self._zones[0] != now:
            self._zones = now, [*clouds(world), *self._under_fire(), *self._swept()]
        return self._zones[1]

    def _under_fire(self) -> Iterator[Zone]:
        """A fireball's cloud settles under whoever is near where it bursts."""
        world = self._world
        for ball in world.entities:
            if ball.type.name != "dragon_fireball" or ball.launch is None:
                continue
            if ball not in self._fireballs:
                start, velocity = ball.launch.position, ball.launch.velocity
                passes = end = world.pose.position
                if speed := math.hypot(*velocity):
                    passes, end = (
                        start.offset(*(along / speed * far for along in velocity))
                        for far in (start.distance(passes), _FIREBALL_RANGE)
                    )
                    hit = cast(world.terrain, start, end, solid_only=True)
                    end = hit.point if hit else end
                self._fireballs[ball] = Zone(passes, end, _SETTLES_WITHIN)
            yield self._fireballs[ball]

    def is_harmful(self, point: Vec3) -> bool:
        """To stand at, or to walk to."""
        is_shunned = any(point.cell in area for area in self._shunned())
        return is_shunned or any(zone.depth(point) > 0 for zone in self.zones)

    def is_pressed(self) -> bool:
        return any(zone.depth(self._world.pose.position) > 0 for zone in self.zones)

    def is_run_down(self) -> bool:
        """By the dragon in flight, and not by a near miss."""
        here = self._world.pose.position
        return any(zone.depth(here) > _NEAR_MISS for zone in self._swept())

    def is_hunted(self) -> bool:
        return self._phase() in (dragons.STRAFING, dragons.CHARGING)

    def must_hide(self) -> bool:
        """It charges at one whom it sees far from its perch, and can throw us off the island."""
        return self.hides and self._phase() in (dragons.LANDING, dragons.SCANNING)

    def _phase(self) -> object:
        dragon = the_dragon(self._world)
        return dragon and dragon.data.get("phase")

    async def hide(self, enough: Callable[[], object]) -> None:
        """Behind the nearest pillar."""
        here = self._world.pose.position
        pillar = min(PILLARS, key=partial(level_distance, here))
        x, z = (pillar[axis] * _BEHIND for axis in (0, 2))
        spot = Vec3(x, surface_height(self._world, math.floor(x), math.floor(z)) or here.y, z)
        if level_distance(here, spot) > _HIDDEN_WITHIN:
            goal = Goal.near(spot, 1.0, 4.0, 4.0)
            await self.walk(goal, lambda: enough() or not self.must_hide(), builds=False)

    async def walk(self, goal: Goal, enough: Callable[[], object], *, builds: bool) -> bool:
        """Round what lies still. False if there is no way.

        Unless it `builds`, it keeps to the ground: the breath would knock us off a tower.
        """
        areas, here = self._shunned(), self._world.pose.position.cell
        longest = _DETOUR_TICKS + _TICKS_A_BLOCK * level_distance(here.centre, goal.point)
        with Catching(*NO_ROUTE) as walked:
            place = builds and self._body.rules.place
            await self._body.travel_until(
                enough, [goal], avoid=areas, place=place, max_cost=longest
            )
        return walked.error is None

    def _shunned(self) -> tuple[Area, ...]:
        if self._areas[0] != (now := self._body.motor.ticks):
            self._areas = now, self._covered()
        return self._areas[1]

    def _covered(self) -> tuple[Area, ...]:
        """Three boxes cover a round zone."""
        still = [(Box(*z.start, *z.start), z.radius) for z in self.zones if z.start == z.end]
        boxes = (at.grown(x * r, WINGSPAN, z * r) for at, r in still for x, z in _COVER)
        return (*map(area_of, boxes), *harmful_areas(self._world, the_dragon(self._world)))

    async def escape(self) -> None:
        """For a tick, or along a route where we cannot run straight. Never towards the edge."""
        body, here, zones = self._body, self._world.pose.position, self.zones

        def harm(way: Vec3) -> float:
            spots = [here.offset(way.x * far, 0.0, way.z * far) for far in _STRIDES]
            outward = max(level_distance(spots[-1], ZERO) - _INLAND, 0.0)
            return sum(max(zone.depth(spot), 0) for zone in zones for spot in spots) + 2 * outward

        ways = sorted((dragons.heading(360 * n / _WAYS) for n in range(_WAYS)), key=harm)
        spots = (here.offset(3 * way.x, 0.0, 3 * way.z) for way in ways[: _WAYS // 2])
        if not any(dash(body.world, body.motor, body.planner, at, body.lease) for at in spots):
            body.motor.release(body.lease)
            zone = max(zones, key=lambda each: each.depth(here))
            with Catching(*NO_ROUTE):
                goal = Goal.away_from(zone.start, zone.radius + 1)
                await body.travel_until(lambda: not self.is_pressed(), [goal], max_cost=200.0)
        await body.motor.tick()

    def _swept(self) -> list[Zone]:
        """By the dragon itself."""
        dragon, here = the_dragon(self._world), self._world.pose.position
        phase = dragon.data.get("phase") if dragon else None
        self._charged_at = (self._charged_at or here) if phase == dragons.CHARGING else None
        if dragon is None or dragon.health == 0:
            return []
        if phase in dragons.PERCHED:
            chest, jaws = (
                here.offset(0, 1, 0).cell,
                self._world.entities.parts_of(dragon)[dragons.HEAD],
            )
            is_caught = any(chest in area for area in harmful_areas(self._world, dragon))
            return [Zone(dragon.position, jaws.position, WINGSPAN + 2)] * is_caught
        at, (then, was) = dragon.position, self._last
        if dragon.moved_on != then:
            steps = (b - a for a, b in zip(was, at, strict=True))
            self._drift = Vec3(*(step / (dragon.moved_on - then) for step in steps))
            self._last = dragon.moved_on, at
        if prey := self._charged_at:
            share = _OVERSHOOT / (level_distance(at, prey) or 1.0)
            beyond = prey.offset((prey.x - at.x) * share, 0.0, (prey.z - at.z) * share)
            return [Zone(at, beyond, WINGSPAN)]
        if phase in (dragons.LANDING, dragons.DYING):
            middle = ZERO._replace(y=here.y)
            return [Zone(middle, middle, WINGSPAN + _LANDS_WITHIN)]
        ahead = at.offset(*(along * _LOOKS_AHEAD_TICKS for along in self._drift))
        is_low = min(at.y, ahead.y) - _WINGS_HANG < here.y < at.y + _WINGS_HANG
        return [Zone(at, ahead, WINGSPAN)] if is_low else []

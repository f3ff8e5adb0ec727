"""Where a camera could stand, and how it would be aimed from there."""

import itertools
import math
from collections.abc import Iterator

import attrs
import numpy as np

from actors.game import BlockPos, Face, Vec3
from actors.game.geometry import angles_towards, wrap_degrees
from actors.render.atmosphere import under_water
from actors.render.scene import FARTHEST, Camera, Figure, Scene
from actors.world import Terrain
from actors.world.sight import cast

_BEARINGS = range(0, 360, 15)
_PORTRAIT_STEPS, _PORTRAIT_RISES = (1.9, 2.8, 4.2), (0, 14, 32)
"""In the subject's heights, and in degrees above the level."""
_VIEW_STEPS, _VIEW_RISES = (0.3, 0.6, 1.0), (4, 16, 32)
"""In shares of the radius."""
_CLOSEST, _CLEARANCE = 1.1, 0.3
_FOV, _WIDEST_FOV = 55.0, 90.0
_FILLED = 0.8
"""The subjects stay within this share of the picture, each way."""
_DEEPEST_TARGET = 48


@attrs.frozen
class Subjects:
    """At least one of the two."""

    person: Figure | None = None
    target: Vec3 | None = None

    @property
    def stature(self) -> float:
        return max(self.person.appearance.height * self.person.scale, 0.3) if self.person else 0.0

    @property
    def focus(self) -> Vec3:
        """What the camera circles: the person's face, else the target."""
        if self.person:
            return self.up_the_body(0.88)
        assert self.target is not None
        return self.target

    def up_the_body(self, share: float) -> Vec3:
        assert self.person is not None
        return self.person.position.offset(0, self.stature * share, 0)


def unearthed(terrain: Terrain, target: Vec3) -> Vec3:
    """A guess at a mountain's height is often inside it. This is the first open block above."""
    cubes = terrain.blocks.is_cube
    for rise in range(_DEEPEST_TARGET):
        cell = target.cell.offset(0, rise, 0)
        if not all(cubes[terrain.state(*near)] for near in (cell, *map(cell.beside, Face))):
            return target.offset(0, rise, 0)
    return target


def viewpoints(scene: Scene, subjects: Subjects, radius: float) -> list[Vec3]:
    """Free spots within `radius` of the focus. A wall in the way gives a spot just short of it."""
    focus, terrain = subjects.focus, scene.terrain
    diving = under_water(scene, focus)
    spots: dict[tuple[int, ...], Vec3] = {}
    for spot in _rings(subjects, radius):
        for place in (spot, _short_of_wall(terrain, focus, spot)):
            if place and is_free(terrain, place, diving=diving):
                spots.setdefault(tuple(round(4 * along) for along in place), place)
    return list(spots.values())


def is_free(terrain: Terrain, spot: Vec3, *, diving: bool = False) -> bool:
    """Air all round. Only a camera that is `diving` after its subject may be in water."""
    blocks = terrain.blocks
    corners = itertools.product((-_CLEARANCE / 2, _CLEARANCE / 2), repeat=3)
    states = {terrain.state(*spot.offset(*corner).cell) for corner in corners}
    return all(
        blocks.is_air[state]
        or (state == blocks.outside_state and spot.y > terrain.min_y + 1)
        or (diving and blocks.of_state(state).name == "water")
        for state in states
    )


def aimed(eye: Vec3, subjects: Subjects, width: int, height: int) -> Camera:
    """Wide enough for both subjects, if any lens is. One alone stands off the middle."""
    person, target = subjects.person, subjects.target
    points = [subjects.up_the_body(share) for share in (-0.05, 1.1)] if person else []
    points += [target] if target else []
    ahead = angles_towards(eye, subjects.focus)[0]
    angles = [angles_towards(eye, point) for point in points]
    turns, dips = [wrap_degrees(yaw - ahead) for yaw, _ in angles], [dip for _, dip in angles]
    yaw, pitch = ahead + (min(turns) + max(turns)) / 2, (min(dips) + max(dips)) / 2
    pitch -= min(max(pitch, 0) * 0.45 + 3, 5 if person and target else 10)  # For the horizon.
    if person and not target:
        # On a third, looking into the picture.
        third = math.degrees(math.atan(math.tan(math.radians(_FOV / 2)) * width / height / 4))
        yaw -= math.copysign(third, wrap_degrees(person.yaw - ahead - 180))
    camera = Camera(eye, wrap_degrees(yaw), max(pitch, -90), width, height, _FOV)
    needed = math.tan(math.radians(_FOV / 2)) * max(spread(camera, points) / _FILLED, 1)
    return attrs.evolve(camera, fov=min(2 * math.degrees(math.atan(needed)), _WIDEST_FOV))


def spread(camera: Camera, points: list[Vec3]) -> float:
    """How far the outermost point is from the picture's middle: 1 at its edge."""
    projected, sides = camera.project(points), np.array([camera.width, camera.height])
    if (projected[:, 2] <= 0).any():
        return math.inf
    return float(np.abs((2 * projected[:, :2] + 1) / sides - 1).max())


class Edge:
    """Of the loaded world around a place."""

    def __init__(self, terrain: Terrain, middle: BlockPos, reach: float) -> None:
        span = math.ceil(reach / 16) + 1
        around = itertools.product(*(range(at - span, at + span + 1) for at in middle.chunk))
        missing = [(x, z) for x, z in around if terrain.column((x, z)) is None]
        self._centres = np.array(missing, float).reshape(-1, 2) * 16 + 8

    def ahead_of(self, camera: Camera) -> float:
        """How far the camera can look before an unloaded chunk enters its picture."""
        offsets = self._centres - (camera.eye.x, camera.eye.z)
        gaps = np.hypot(*np.maximum(np.abs(offsets) - 8, 0).T)
        tall, dip = camera.pixel * camera.height / 2, math.radians(abs(camera.pitch))
        half = math.atan2(camera.pixel * camera.width / 2, math.cos(dip) - tall * math.sin(dip))
        bearings = np.arctan2(-offsets[:, 0], offsets[:, 1]) - math.radians(camera.yaw)
        breadths = np.arcsin(np.minimum(8 * math.sqrt(2) / (np.hypot(*offsets.T) + 1e-9), 1))
        in_view = np.arccos(np.cos(bearings)) <= half + breadths
        return float(gaps[in_view | (gaps < 4)].min(initial=FARTHEST))


def _rings(subjects: Subjects, radius: float) -> Iterator[Vec3]:
    if subjects.person:
        steps = [min(step * max(subjects.stature, 1.2), radius) for step in _PORTRAIT_STEPS]
    else:
        steps = [max(step * radius, _CLOSEST) for step in _VIEW_STEPS]
    rises = _PORTRAIT_RISES if subjects.person else _VIEW_RISES
    for step, rise, bearing in itertools.product(steps, rises, _BEARINGS):
        up, around = math.radians(rise), math.radians(bearing)
        level = step * math.cos(up)
        yield subjects.focus.offset(
            level * math.sin(around), step * math.sin(up), level * math.cos(around)
        )


def _short_of_wall(terrain: Terrain, focus: Vec3, spot: Vec3) -> Vec3 | None:
    hit = cast(terrain, focus, spot, solid_only=True)
    if hit is None or (gap := focus.distance(hit.point) - 2 * _CLEARANCE) < _CLOSEST:
        return None
    share = gap / focus.distance(spot)
    return Vec3(*(a + (b - a) * share for a, b in zip(focus, spot, strict=True)))

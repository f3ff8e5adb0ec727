"""Looking at a box from outside: which camera shows all of it, and from the side that is meant."""

import itertools
from collections.abc import Mapping

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.eyes.photo.buildings import Building
from actors.eyes.photo.unseen import Witness
from actors.eyes.photo.viewpoints import Edge, is_free
from actors.game import Face, Vec3
from actors.game.geometry import SIDES, wrap_degrees
from actors.game.secrets import secrets_of
from actors.render.scene import FARTHEST, Camera
from actors.world import Terrain
from actors.world.glimpses import in_sight

Liking = Mapping[float, float]
"""From 0 to 1, for each of some angles in degrees."""

RISES: Liking = {12: 1.0, 20: 0.95, 30: 0.8, 42: 0.55}
"""Above the level. From higher up, a house is mostly roof."""
_LENSES: Liking = {40: 1.0, 65: 0.9}
_YAWS = {Face.NORTH: 0, Face.EAST: 90, Face.SOUTH: 180, Face.WEST: -90}
"""Of a camera that stands on that side."""
_FILLED = 0.82
_FARTHEST_BACK, _WIDEST = 72, 100
_USUAL_DISTANCE, _CLEAR_OF_FOG = 64, 0.6
_DOORS_SHARE = 0.25


@attrs.frozen
class Angle:
    camera: Camera
    shown: float
    """The share of the walls on its side that nothing hides."""
    spots: int
    """How many were tried."""


def yaw_from(side: Face) -> float:
    return _YAWS[side]


def fitted(
    subject: Building, yaw: float, pitch: float, size: tuple[int, int], fov: float = 40
) -> Camera:
    """As far back as shows all of it. If that is too far, the lens is wider."""
    camera = Camera(subject.middle, wrap_degrees(yaw), pitch, *size, fov)
    corners = _corners(subject) - subject.middle
    along = corners @ camera.axes.T
    slopes = np.multiply(size, camera.pixel * _FILLED / 2)
    # How far back the right and top edges need it, and the left and bottom ones.
    first, second = ((sign * along[:, :2] / slopes - along[:, 2:]).max(axis=0) for sign in (1, -1))
    back, aside = float((first + second).max() / 2), slopes * (first - second) / 2
    if back > _FARTHEST_BACK and fov < _WIDEST:
        return fitted(subject, yaw, pitch, size, min(fov + 15, _WIDEST))
    eye = Vec3(
        *(subject.middle + np.append(aside, -min(back, _FARTHEST_BACK)) @ camera.axes).tolist()
    )
    return reaching(attrs.evolve(camera, eye=eye), subject)


def reaching(camera: Camera, subject: Building, least: float = 1) -> Camera:
    """With its fog beyond the subject, and no nearer than `least`."""
    farthest = float(np.linalg.norm(_corners(subject) - camera.eye, axis=1).max())
    return attrs.evolve(camera, distance=min(max(farthest / _CLEAR_OF_FOG, least), FARTHEST))


def with_backdrop(terrain: Terrain, camera: Camera, subject: Building) -> Camera:
    """Fog closes in short of unloaded chunks, unless it would take the subject too."""
    loaded = Edge(terrain, camera.eye.cell, _USUAL_DISTANCE).ahead_of(camera)
    return reaching(camera, subject, min(loaded, _USUAL_DISTANCE))


def best_angle(
    witness: Witness,
    terrain: Terrain,
    subject: Building,
    yaws: Liking,
    rises: Liking,
    size: tuple[int, int],
) -> Angle | None:
    """None if no camera has room."""
    tried = itertools.product(yaws, rises, _LENSES)
    likings = {each: yaws[each[0]] * rises[each[1]] * _LENSES[each[2]] for each in tried}
    best, best_score = None, 0.0
    for (yaw, rise, fov), liking in sorted(likings.items(), key=lambda each: -each[1]):
        if liking <= best_score:
            break
        camera = fitted(subject, yaw, rise, size, fov)
        if is_free(terrain, camera.eye):
            shown = _shown(terrain, subject, camera.eye)
            score = liking * shown**2
            if score > best_score and witness.knows(terrain, camera.eye.cell):
                best, best_score = Angle(camera, shown, len(likings)), score
    return best


def _corners(subject: Building) -> NDArray[np.float64]:
    ends = zip(subject.area.low, subject.area.high.offset(1, 1, 1), strict=True)
    return np.array(list(itertools.product(*ends)), np.float64)


def _shown(terrain: Terrain, subject: Building, eye: Vec3) -> float:
    """By lines to the sides of its box that face the camera, and to its door."""
    low, high = np.subtract(subject.area.low, 0.1), np.add(subject.area.high, 1.1)
    facing = [side for side in SIDES if np.dot(np.subtract(eye, subject.middle), side.normal) > 1]
    shares = np.array(list(itertools.product((0.1, 0.37, 0.63, 0.9), (0.15, 0.4, 0.7))))
    walls = [np.insert(shares, 2, side is Face.SOUTH, axis=1) for side in facing if side.normal[2]]
    walls += [
        np.insert(shares[:, ::-1], 0, side is Face.EAST, axis=1)
        for side in facing
        if side.normal[0]
    ]
    points = low + (high - low) * np.concatenate(walls or [np.insert(shares, 1, 1, axis=1)])
    # What is sunk into the ground shows from nowhere, so it counts for little.
    opaque = secrets_of(terrain.blocks).opaque
    sunk = sum(bool(opaque[terrain.state(*Vec3(*point).cell)]) for point in points.tolist())
    shown = len(in_sight(terrain, eye, points)) / (len(points) - 0.7 * sunk)
    if subject.door and subject.front in facing:
        before = np.add(subject.door.centre, np.multiply(subject.front.normal, 0.7))
        door = len(in_sight(terrain, eye, before + np.array([(0, 0.2, 0), (0, 0.9, 0)]))) / 2
        shown += _DOORS_SHARE * (door - shown)
    return shown

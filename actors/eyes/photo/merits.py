"""What makes one camera spot better than another. Every merit runs from 0 to 1."""

import math
from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from actors.eyes.photo.viewpoints import Subjects, spread
from actors.game import Vec3
from actors.game.geometry import angles_towards
from actors.render.atmosphere import sun_angle
from actors.render.frame import Frame, Shown
from actors.render.scene import Camera, Scene
from actors.world.sight import cast

Merits = Mapping[str, float]

WEIGHTS = MappingProxyType(
    {
        "person": 4.0,
        "target": 4.0,
        "framing": 2.5,
        "face": 1.5,
        "foreground": 2.0,
        "loaded": 1.2,
        "backdrop": 1.6,
        "sun": 0.5,
    }
)
_FLOOR = 0.03
_SUN_SOUTHWARDS = 0.34
_GOOD_REACH = 64
_BODY = (0.93, 0.86, 0.8, 0.68, 0.55, 0.4, 0.2)
"""Heights at which a person is looked for; the face counts most."""


def score(merits: Merits) -> float:
    """A weighted geometric mean, so that nothing makes up for a hidden subject."""
    logs = sum(WEIGHTS[name] * math.log(max(value, _FLOOR)) for name, value in merits.items())
    return math.exp(logs / sum(WEIGHTS[name] for name in merits))


def guessed(
    scene: Scene, subjects: Subjects, camera: Camera, radius: float, reach: float
) -> Merits:
    """From angles and one ray. `reach` is how far the world is loaded ahead."""
    eye, person = camera.eye, subjects.person
    hit = cast(scene.terrain, eye, subjects.focus, solid_only=True)
    slack = 0.3 if person else _slack(eye, subjects.focus)
    merits = {
        "person" if person else "target": float(
            hit is None or hit.point.distance(subjects.focus) < slack
        ),
        "framing": _framing(subjects, camera, radius),
        "loaded": min(reach / _GOOD_REACH, 1.0),
    }
    if person:
        turn = math.radians(angles_towards(subjects.focus, eye)[0] - person.yaw)
        merits["face"] = min(0.12 + 0.24 * (1 + math.cos(turn)) ** 2, 1.0)
    if scene.has_sky and scene.weather == "clear":
        merits["sun"] = _sun_behind(scene, camera)
    return merits


def previewed(subjects: Subjects, frame: Frame, guess: Merits) -> Merits:
    """With what a thumbnail shows."""
    merits, eye = dict(guess), frame.camera.eye
    if subjects.person:
        merits["person"] = _person_shown(subjects, frame)
    if subjects.target:
        merits["target"] = _target_shown(subjects.target, frame)
    if not frame.light[0]:
        merits.pop("sun", None)
    gap = eye.distance(subjects.focus)
    # The ground is always near at the bottom of a picture.
    upper = slice(frame.camera.height * 3 // 4)
    near = frame.depth < min(gap * 0.8, 7)
    near &= frame.shown != Shown.WATER
    clutter = 2.5 * near[upper].mean() + 3 * (frame.depth < min(gap * 0.45, 3)).mean()
    merits["foreground"] = 0.2 + 0.8 * math.exp(-clutter)  # A tunnel is all foreground.
    merits["loaded"] *= math.exp(-10 * (frame.shown == Shown.UNLOADED).mean())
    merits["backdrop"] = _backdrop(frame, gap)
    return {name: float(value) for name, value in merits.items()}


def _framing(subjects: Subjects, camera: Camera, radius: float) -> float:
    gap = camera.eye.distance(subjects.focus)
    steep = math.exp(-((max(abs(camera.pitch) - 12, 0) / 35) ** 2))
    if not subjects.person:
        return math.sqrt(gap / radius) * steep
    body = [subjects.up_the_body(0), subjects.up_the_body(1)]
    tall = subjects.stature / (gap * camera.pixel * camera.height)
    merit = steep * math.exp(-(math.log(tall / 0.45) ** 2)) * min(70 / camera.fov, 1)
    merit *= min(gap / (1.5 * subjects.stature), 1)  # A close lens distorts.
    merit /= max(spread(camera, body), 1) ** 2
    if subjects.target:
        if spread(camera, [subjects.focus, subjects.target]) > 1:
            return 0.0
        person, target = camera.project([subjects.up_the_body(0.6), subjects.target])
        apart = math.dist(person[:2], target[:2]) / max(camera.width, camera.height)
        merit *= 0.25 + 0.75 * math.exp(-(((apart - 0.33) / 0.25) ** 2))
    return merit


def _sun_behind(scene: Scene, camera: Camera) -> float:
    """Or the moon, by night. The higher it stands, the less it matters."""
    angle = sun_angle(scene.time_of_day)
    eastwards = -math.sin(angle) * math.copysign(1, math.cos(angle))
    forward = camera.axes[2]
    return float(np.clip(0.65 - forward[0] * eastwards - forward[2] * _SUN_SOUTHWARDS, 0.15, 1))


def _person_shown(subjects: Subjects, frame: Frame) -> float:
    assert subjects.person is not None
    if subjects.person.id not in frame.entity_pixels() and not _behind_water(subjects.focus, frame):
        return 0.0
    slack = subjects.person.appearance.width * subjects.person.scale * 0.75 + 0.1
    return sum(_shown(subjects.up_the_body(at), frame, slack) for at in _BODY) / len(_BODY)


def _target_shown(target: Vec3, frame: Frame) -> float:
    right, up, _ = frame.camera.axes * max(frame.camera.eye.distance(target) * 0.04, 0.3)
    points = [target.offset(*step) for step in (0 * up, 0 * up, up, right, -right)]
    slack = _slack(frame.camera.eye, target)
    return sum(_shown(point, frame, slack) for point in points) / len(points)


def _slack(eye: Vec3, target: Vec3) -> float:
    """A point names a thing, whose near side hides the point. Far things are large."""
    return max(eye.distance(target) * 0.15, 1.5)


def _shown(point: Vec3, frame: Frame, slack: float) -> float:
    if (pixel := _pixel(point, frame.camera)) is None:
        return 0.0
    if frame.depth[pixel] >= frame.camera.eye.distance(point) - slack:
        return 1.0
    return 0.5 * _behind_water(point, frame)


def _behind_water(point: Vec3, frame: Frame) -> bool:
    """A thumbnail's depth tells only of the first surface, however clear."""
    if (pixel := _pixel(point, frame.camera)) is None:
        return False
    terrain, eye = frame.scene.terrain, frame.camera.eye
    if frame.shown[pixel] == Shown.WATER:
        hit = cast(terrain, eye, point, solid_only=True)
        return hit is None or hit.position == point.cell
    return False


def _pixel(point: Vec3, camera: Camera) -> tuple[int, int] | None:
    column, row, ahead = camera.project(point).tolist()
    inside = 0 <= round(column) < camera.width and 0 <= round(row) < camera.height
    return (round(row), round(column)) if inside and ahead > 0 else None


def _backdrop(frame: Frame, gap: float) -> float:
    """Depth behind the subject, some sky but not only sky, and a variety of colours."""
    empty = frame.shown == Shown.NOTHING
    scenery = ~empty & (frame.shown != Shown.UNLOADED)
    deep = min(float((scenery & (frame.depth > gap + 5)).mean()) / 0.35, 1)
    sky = math.exp(-(((float(empty.mean()) - 0.3) / 0.25) ** 2))
    shares = np.bincount(((frame.rgb >> 5) @ np.array([64, 8, 1])).ravel()) / empty.size
    shares = shares[shares > 0]
    variety = min(float(-(shares * np.log2(shares)).sum()) / 4.5, 1)
    return 0.1 + 0.9 * (deep + sky + variety) / 3

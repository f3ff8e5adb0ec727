"""Choosing the spot from which to take a photograph."""

import statistics
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import attrs

from actors.eyes.photo.exposure import metered
from actors.eyes.photo.merits import WEIGHTS, Merits, guessed, previewed, score
from actors.eyes.photo.viewpoints import Edge, Subjects, aimed, unearthed, viewpoints
from actors.render.frame import Frame
from actors.render.scene import FARTHEST, FINE, Camera, Quality, Scene
from actors.runtime import BodyError, Reason, off_loop

Draw = Callable[[Scene, Camera], Awaitable[Frame]]

RADIUS, RADII = 16, (2, 48)
FARTHEST_TARGET = 110
"""From the person. Beyond it there is only fog."""
PREVIEWS = 48

_THUMBNAIL = 96
_USUAL_DISTANCE, _PREVIEW_DISTANCE, _LEAST_DISTANCE = 96, 56, 20
_SEEN = 0.3
_PRAISE = {
    "person": "a clear view of the subject",
    "target": "a clear line to the target's spot",
    "framing": "good framing",
    "face": "the face rather than the back",
    "foreground": "a clear foreground",
    "loaded": "little unloaded space",
    "backdrop": "depth and colour behind",
    "sun": "the light behind the camera",
}
_FLAWS = {
    "person": (0.7, "the subject is partly hidden"),
    "target": (_SEEN, "the target is hidden or outside the picture"),
    "face": (0.3, "the subject faces away"),
    "loaded": (0.25, "the loaded world ends close by"),
}


@attrs.frozen
class Shot:
    camera: Camera
    merits: Merits
    quality: Quality = FINE
    """Metered from its thumbnail."""

    @property
    def score(self) -> float:
        return score(self.merits)


@attrs.frozen
class Framing:
    subjects: Subjects
    """A buried target has been lifted to the surface."""
    shots: Sequence[Shot]
    """Those that were previewed, best first."""
    spots: int
    """How many were scored."""

    @property
    def best(self) -> Shot:
        return self.shots[0]

    @property
    def reasons(self) -> list[str]:
        """The merits in which the winner is strong, those where it leads the rest by most first."""
        merits = self.best.merits

        def lead(name: str) -> float:
            usual = statistics.fmean(shot.merits.get(name, 1.0) for shot in self.shots)
            return WEIGHTS[name] * (merits[name] - usual)

        strong = sorted((name for name in merits if merits[name] >= 0.7), key=lead, reverse=True)
        return [_PRAISE[name] for name in strong[:3]] or ["the fewest faults"]

    @property
    def flaws(self) -> list[str]:
        merits = self.best.merits
        return [words for name, (least, words) in _FLAWS.items() if merits.get(name, 1) < least]


async def frame_photo(
    draw: Draw,
    scene: Scene,
    subjects: Subjects,
    radius: float = RADIUS,
    width: int = 1280,
    height: int = 720,
) -> Framing:
    """Score the free spots within `radius`, and `draw` thumbnails from the most promising.

    Raises `BodyError` if the subjects are not loaded, too far apart, or seen from nowhere.
    """
    _check(scene, subjects, radius)
    if subjects.target:
        subjects = attrs.evolve(subjects, target=unearthed(scene.terrain, subjects.target))
    guesses = await off_loop(partial(_guesses, scene, subjects, radius, width, height))
    thumbnails = [_thumbnail(guess.camera, subjects) for guess in guesses[:PREVIEWS]]
    shots = []
    if thumbnails:
        # Light the terrain once, for all of them.
        span = max(each.distance + each.eye.distance(subjects.focus) for each in thumbnails)
        await draw(scene, Camera(subjects.focus, 0, 0, 1, 1, distance=min(span, FARTHEST)))
    for guess, thumbnail in zip(guesses, thumbnails, strict=False):
        frame = await draw(scene, thumbnail)
        shots.append(Shot(guess.camera, previewed(subjects, frame, guess.merits), metered(frame)))
    main = "person" if subjects.person else "target"
    shots.sort(key=lambda shot: (shot.merits[main] >= _SEEN, shot.score), reverse=True)
    if not shots or shots[0].merits[main] < _SEEN:
        raise BodyError(
            f"no free spot within {radius:g} blocks has a view of {subjects.focus.cell}",
            reason=Reason.NO_VIEW,
            hint="choose a more open place, or a larger radius",
        )
    return Framing(subjects, shots, len(guesses))


def _check(scene: Scene, subjects: Subjects, radius: float) -> None:
    person, target = subjects.person, subjects.target
    if not RADII[0] <= radius <= RADII[1] or not (person or target):
        raise BodyError(
            f"a photo needs a subject, and a radius from {RADII[0]} to {RADII[1]}",
            reason=Reason.BAD_ARGUMENT,
        )
    if target and (gap := target.distance(subjects.focus)) > FARTHEST_TARGET:
        raise BodyError(
            f"the target is {gap:.0f} blocks from the subject; a photo spans {FARTHEST_TARGET}",
            reason=Reason.TOO_FAR,
            hint="go closer, or give a nearer point in the same direction",
        )
    for point in filter(None, (subjects.focus, target)):
        if not scene.terrain.is_loaded(point.cell):
            raise BodyError(
                f"{point.cell} is not loaded", reason=Reason.UNLOADED, hint="move closer"
            )


def _guesses(
    scene: Scene, subjects: Subjects, radius: float, width: int, height: int
) -> list[Shot]:
    """Best first."""
    edge = Edge(scene.terrain, subjects.focus.cell, FARTHEST + radius)
    shots = []
    for eye in viewpoints(scene, subjects, radius):
        camera = aimed(eye, subjects, width, height)
        reach, needed = edge.ahead_of(camera), _farthest(camera, subjects)
        # Fog closes in short of unloaded chunks, unless it would take a subject too.
        distance = min(max(_USUAL_DISTANCE, needed * 1.6), reach)
        distance = min(max(distance, needed * 1.2, _LEAST_DISTANCE), FARTHEST)
        merits = guessed(scene, subjects, camera, radius, reach)
        shots.append(Shot(attrs.evolve(camera, distance=distance), merits))
    return sorted(shots, key=lambda shot: shot.score, reverse=True)


def _farthest(camera: Camera, subjects: Subjects) -> float:
    return max(map(camera.eye.distance, filter(None, (subjects.focus, subjects.target))))


def _thumbnail(camera: Camera, subjects: Subjects) -> Camera:
    scale = _THUMBNAIL / max(camera.width, camera.height)
    width, height = (max(round(side * scale), 8) for side in (camera.width, camera.height))
    distance = min(camera.distance, max(_PREVIEW_DISTANCE, _farthest(camera, subjects) + 4))
    return attrs.evolve(camera, width=width, height=height, distance=distance)

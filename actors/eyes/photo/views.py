"""Photographs that are not left to chance: of a building, from a side or a point, or cut open."""

import math
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.builder.sketch import Sketch
from actors.eyes.photo import angles
from actors.eyes.photo.angles import RISES, Liking, best_angle, fitted, yaw_from
from actors.eyes.photo.buildings import Building, building_at, building_of
from actors.eyes.photo.exposure import metered
from actors.eyes.photo.framing import FARTHEST_TARGET, Draw
from actors.eyes.photo.scenery import cut_out, in_daylight, without_trees
from actors.eyes.photo.unseen import Witness
from actors.eyes.photo.viewpoints import Subjects, unearthed
from actors.game import Face, Vec3
from actors.gate.materials import Material, materials_of
from actors.render.scene import Camera, Quality, Scene
from actors.runtime import BodyError, Reason
from actors.world.limits import Area

_TURNS = {"front": 0, "right": -90, "back": 180, "left": 90}
"""Of the camera. Left and right are those of one who faces the front."""
VIEW_SIDES = (*_TURNS, "north", "east", "south", "west", "above")
_COMPASS = (
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
)
_THREE_QUARTERS: Liking = {35: 1.0, 48: 0.9, 24: 0.85}
_STRAIGHT_ON: Liking = {0: 1.0, 12: 0.8, -12: 0.8}
_FROM_BEHIND = 0.3
_CUTAWAY_RISE = 50
_CLEAR, _HIDDEN = 0.92, 0.3
"""Shares of the subject that show."""
_PLACE, _GROUND_KEPT = 8, 1
_SIGHT_UNDER_GROUND = 32


@attrs.frozen(kw_only=True)
class Viewing:
    """What is asked of a photograph. Raises `BodyError` for wishes that exclude each other."""

    width: int = 1280
    height: int = 720
    radius: float | None = None
    """How far the camera may stand back, unless it is given a place."""
    eye: Vec3 | None = None
    side: str | None = None
    """One of `VIEW_SIDES`."""
    sheet: bool = False
    cutaway: bool = False
    layer: int | None = None
    """The highest y that a cutaway keeps."""

    def __attrs_post_init__(self) -> None:
        if self.side not in (None, *VIEW_SIDES):
            raise BodyError(f"a side is one of {', '.join(VIEW_SIDES)}", reason=Reason.BAD_ARGUMENT)
        if bool(self.eye) + bool(self.side) + self.sheet > 1:
            raise BodyError(
                "give only one of a camera's position, a side and a sheet",
                reason=Reason.BAD_ARGUMENT,
            )

    @property
    def is_chosen(self) -> bool:
        return bool(self.eye or self.side or self.sheet or self.cutaway)

    @property
    def size(self) -> tuple[int, int]:
        """Of each view."""
        return (self.width // 2, self.height // 2) if self.sheet else (self.width, self.height)


@attrs.frozen
class View:
    scene: Scene
    camera: Camera
    subject: Building
    change: str | None = None
    """How the scene differs from the world."""
    shown: float = 1.0
    """How much of the subject shows. At 0 it is drawn by itself."""
    spots: int = 1

    @property
    def label(self) -> str:
        """Such as "from the south-east, with the front"."""
        yaw, front = self.camera.yaw, self.subject.front
        if self.camera.pitch > 80:
            return "from above"
        has_front = front is not None and math.cos(math.radians(yaw - yaw_from(front))) > 0.3
        return f"from the {_COMPASS[round(yaw / 45) % 8]}{', with the front' * has_front}"

    async def quality(self, draw: Draw) -> Quality:
        """`FINE`, metered from a thumbnail."""
        return metered(await draw(self.scene, attrs.evolve(self.camera, width=48, height=27)))


def views_of(witness: Witness, scene: Scene, subjects: Subjects, viewing: Viewing) -> list[View]:
    """One, or four for a sheet. None if it is `frame_photo` that should choose.

    It blocks. Raises `BodyError`.
    """
    terrain, person, target = scene.terrain, subjects.person, subjects.target
    if person and not viewing.is_chosen:
        return []
    for point in filter(None, (subjects.focus, target, None if viewing.cutaway else viewing.eye)):
        if not terrain.is_loaded(point.cell):
            raise BodyError(
                f"{point.cell} is not loaded", reason=Reason.UNLOADED, hint="move closer"
            )
    if person and target:
        raise BodyError(
            "a chosen view has one subject: give who, or a point", reason=Reason.BAD_ARGUMENT
        )
    cell, building = subjects.focus.cell, None
    if viewing.cutaway or not (person or viewing.eye):
        building = building_at(witness, terrain, cell)
    if building is None and not viewing.is_chosen:
        return []
    if building and not viewing.is_chosen and _is_close_up(scene, subjects, building, viewing):
        return []
    if viewing.cutaway:
        subject = building or Building(Area(cell, cell).grown(_PLACE))
        usual = (subject.door or subject.area.low.offset(0, 1, 0)).y + 1 if building else cell.y
        return _cutaways(witness, scene, subject, viewing, usual)
    if viewing.eye:
        return [_from_point(witness, scene, subjects.focus, viewing.eye, viewing)]
    subject = building or _box_round(witness, scene, subjects)
    rises = {90.0: 1.0} if viewing.side == "above" else RISES
    return [
        _from_outside(witness, scene, subject, yaws, rises, viewing.size)
        for yaws in _yaws(subject, viewing)
    ]


def view_of_sketch(witness: Witness, scene: Scene, sketch: Sketch, size: tuple[int, int]) -> View:
    """A build that does not stand yet, on its site and by day. It blocks."""
    area, solid = Area(sketch.low, sketch.high), ~scene.game.blocks.is_air[sketch.states]
    terrain = sketch.laid_over(witness.concealed(scene.terrain, area.grown(1)))
    part = sketch.drawn & solid
    subject = (
        building_of(scene.game, sketch.low, sketch.states, part) if part.any() else Building(area)
    )
    [yaws] = _yaws(subject, Viewing())
    built = attrs.evolve(scene, terrain=terrain, figures=())
    if terrain.has_all(area):
        view = _from_outside(witness, built, subject, yaws, RISES, size)
    else:
        view = _by_itself(witness, built, subject, yaws, min(RISES), size)
    terrain = view.scene.terrain.frozen()
    if not view.shown:
        terrain.paste(sketch.low, np.full_like(sketch.states, scene.game.blocks.state("air")))
    # Whatever has been concealed, the design itself is no secret.
    scene = attrs.evolve(view.scene, terrain=sketch.laid_over(terrain))
    return attrs.evolve(view, scene=in_daylight(scene, view.camera))


def _is_close_up(scene: Scene, subjects: Subjects, building: Building, viewing: Viewing) -> bool:
    """The point is a piece of furniture, or the radius is too short for the whole building."""
    state = scene.terrain.state(*subjects.focus.cell)
    is_door = scene.game.blocks.of_state(state).name.endswith("_door")
    if materials_of(scene.game)[state] == Material.FURNITURE and not is_door:
        return True
    back = fitted(building, 35, max(RISES), viewing.size).eye.distance(subjects.focus)
    return viewing.radius is not None and viewing.radius < back


def _box_round(witness: Witness, scene: Scene, subjects: Subjects) -> Building:
    if person := subjects.person:
        feet, head = person.position.cell, subjects.up_the_body(1).cell
        front = (Face.SOUTH, Face.WEST, Face.NORTH, Face.EAST)[round(person.yaw / 90) % 4]
        return Building(Area(feet, head.offset(0, 1, 0)), front)
    around = Area(subjects.focus.cell, subjects.focus.cell).grown(_SIGHT_UNDER_GROUND)
    cell = unearthed(witness.concealed(scene.terrain, around), subjects.focus).cell
    half = _PLACE // 2
    return Building(Area(cell.offset(-half, 0, -half), cell.offset(half, half, half)))


def _yaws(subject: Building, viewing: Viewing) -> list[Liking]:
    """For each view, the ways that its camera may face. What has no door faces south."""
    ahead, side = yaw_from(subject.front or Face.SOUTH), viewing.side
    if side == "above":
        return [{180: 1.0}]
    if side:
        ahead = ahead + _TURNS[side] if side in _TURNS else yaw_from(Face[side.upper()])
        return [{ahead + turn: liking for turn, liking in _STRAIGHT_ON.items()}]
    corners = [
        {ahead + start + sign * turn: liking for turn, liking in _THREE_QUARTERS.items()}
        for start, sign in ((0, 1), (0, -1), (180, -1), (180, 1))
    ]
    if viewing.sheet:
        return list(corners)
    behind = _FROM_BEHIND if subject.front else 1.0
    back = {yaw: liking * behind for yaw, liking in (corners[2] | corners[3]).items()}
    return [corners[1] | corners[0] | back]


def _from_outside(
    witness: Witness,
    scene: Scene,
    subject: Building,
    yaws: Liking,
    rises: Liking,
    size: tuple[int, int],
) -> View:
    """As it is if that shows it well; else without the trees in the way; else by itself."""
    terrain, change = scene.terrain, None

    def merit(angle: angles.Angle | None) -> float:
        if angle is None:
            return 0.0
        yaw = max(yaws, key=lambda yaw: math.cos(math.radians(yaw - angle.camera.yaw)))
        return angle.shown * math.sqrt(yaws[yaw] * rises[angle.camera.pitch])

    angle = best_angle(witness, terrain, subject, yaws, rises, size)
    if merit(angle) < _CLEAR:
        felled = without_trees(scene.game, terrain, subject, None)
        other = best_angle(witness, felled, subject, yaws, rises, size)
        if other and merit(other) * _CLEAR > merit(angle):
            angle, change = other, "the trees in the way are left out"
            terrain = without_trees(scene.game, terrain, subject, other.camera.eye)
    if angle is None or angle.shown < _HIDDEN:
        return _by_itself(witness, scene, subject, yaws, min(rises), size)
    camera = angles.with_backdrop(terrain, angle.camera, subject)
    view = View(
        attrs.evolve(scene, terrain=terrain), camera, subject, change, angle.shown, angle.spots
    )
    return _sealed(witness, view)


def _by_itself(
    witness: Witness,
    scene: Scene,
    subject: Building,
    yaws: Liking,
    rise: float,
    size: tuple[int, int],
) -> View:
    camera = fitted(subject, max(yaws, key=yaws.__getitem__), rise, size)
    alone = in_daylight(cut_out(witness, scene, subject.area), camera)
    return View(alone, camera, subject, "its surroundings are left out", shown=0.0)


def _from_point(witness: Witness, scene: Scene, focus: Vec3, eye: Vec3, viewing: Viewing) -> View:
    # One answer for rock and for a cave, or the refusal would tell which it is.
    if not witness.knows(scene.terrain, eye.cell):
        raise BodyError(
            f"a camera at {eye.cell} is inside a block, or under ground that we have not seen into",
            reason=Reason.NO_VIEW,
            hint="put it in the open, or ask for a cutaway",
        )
    subject = Building(Area(focus.cell, focus.cell))
    camera = angles.with_backdrop(scene.terrain, _aimed(eye, focus, viewing), subject)
    return _sealed(witness, View(scene, camera, subject))


def _aimed(eye: Vec3, focus: Vec3, viewing: Viewing) -> Camera:
    if not 0.5 <= (gap := eye.distance(focus)) <= FARTHEST_TARGET:
        raise BodyError(
            f"the camera is {gap:.1f} blocks from its subject, not from 0.5 to {FARTHEST_TARGET}",
            reason=Reason.BAD_ARGUMENT,
        )
    return Camera(eye, 0, 0, *viewing.size, fov=60).aimed_at(focus)


def _sealed(witness: Witness, view: View) -> View:
    """A camera in a cave could see round corners that the bot cannot."""
    terrain, cell = view.scene.terrain, view.camera.eye.cell
    if not (witness.eye and terrain.has_sky and witness.is_under_ground(terrain, cell)):
        return view
    terrain = witness.concealed(terrain, Area(cell, cell).grown(_SIGHT_UNDER_GROUND))
    camera = attrs.evolve(view.camera, distance=_SIGHT_UNDER_GROUND)
    scene, change = attrs.evolve(view.scene, terrain=terrain), "unseen caves are drawn as rock"
    return attrs.evolve(view, scene=scene, camera=camera, change=change)


def _cutaways(
    witness: Witness, scene: Scene, subject: Building, viewing: Viewing, usual: int
) -> list[View]:
    layer = usual if viewing.layer is None else viewing.layer
    kept = subject.area.grown(_GROUND_KEPT)
    low, high = kept.low._replace(y=min(kept.low.y, layer - _GROUND_KEPT)), kept.high
    area = Area(low, high._replace(y=min(layer, high.y)))
    subject, scene = attrs.evolve(subject, area=area), cut_out(witness, scene, area)
    rise = 90 if viewing.side == "above" else _CUTAWAY_RISE
    cameras = [
        angles.reaching(_aimed(viewing.eye, subject.middle, viewing), subject)
        if viewing.eye
        else fitted(subject, max(yaws, key=yaws.__getitem__), rise, viewing.size)
        for yaws in _yaws(subject, viewing)
    ]
    change = f"it is cut open above y {area.high.y}, and unseen ground is drawn as plain rock"
    return [View(in_daylight(scene, camera), camera, subject, change) for camera in cameras]


def sheet_of(pictures: Sequence[NDArray[np.uint8]], views: Sequence[View]) -> NDArray[np.uint8]:
    """Four in one, each with its label. It blocks."""
    from PIL import Image, ImageDraw, ImageFont

    sheet = Image.fromarray(np.vstack([np.hstack(pictures[:2]), np.hstack(pictures[2:])]))
    (height, width, _), pen = pictures[0].shape, ImageDraw.Draw(sheet)
    font = ImageFont.load_default(max(height // 20, 8))
    for index, view in enumerate(views):
        x, y = width * (index % 2), height * (index // 2)
        pen.rectangle((x, y, x + width - 1, y + height - 1), outline="white")
        pen.text((x + 8, y + 6), view.label, "white", font, stroke_width=2, stroke_fill="black")
    return np.asarray(sheet)

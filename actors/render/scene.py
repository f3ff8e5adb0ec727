"""What is photographed, from where, and how finely."""

import math
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from actors.game import GameData, Vec3
from actors.game.dyes import COLOURS
from actors.game.geometry import angles_towards
from actors.render.models import Appearance
from actors.runtime import BodyError, Reason
from actors.world import Entity, Terrain, World
from actors.world.veil import Veil

LONGEST_SIDE = 1920
FARTHEST = 128
NOON = 6000

_EDGE_OF_THE_WORLD = 3.1e7
_INVISIBLE = 0x20
_SHEARED = 0x10
_NEVER_DRAWN = frozenset({"interaction", "area_effect_cloud"})


@attrs.frozen
class Figure:
    """An entity at one moment."""

    id: int
    appearance: Appearance
    position: Vec3
    yaw: float = 0.0
    pitch: float = 0.0
    scale: float = 1.0


@attrs.frozen(eq=False)
class Scene:
    game: GameData
    terrain: Terrain
    """Frozen, or otherwise left alone while it is rendered."""
    time_of_day: int = NOON
    weather: str = "clear"
    """Or "rain", or "thunder"."""
    dimension: str = "overworld"
    figures: Sequence[Figure] = ()
    seen_from: tuple[Vec3, Veil] | None = None
    """Our eyes, and what is kept from a camera anywhere else."""

    @property
    def has_sky(self) -> bool:
        return self.dimension not in ("the_nether", "the_end")


@attrs.frozen
class Quality:
    samples: int = attrs.field(default=1, validator=attrs.validators.in_(range(1, 6)))
    """Rays a pixel."""
    occlusion: float = 0.45
    """How much corners are darkened, 0 to 1."""
    shadows: bool = False
    reflections: bool = False
    exposure: float = 1.0
    """Below 1, what the sky lights is dimmed."""


NORMAL = Quality()
FINE = Quality(samples=4, occlusion=0.7, shadows=True, reflections=True)


@attrs.frozen
class Camera:
    """Angles are the game's, in degrees; `fov` is vertical. Raises `BodyError` past a limit."""

    eye: Vec3
    yaw: float
    pitch: float
    width: int = 854
    height: int = 480
    fov: float = 70.0
    distance: float = 96.0

    def __attrs_post_init__(self) -> None:
        for name, value, low, high in (
            ("width", self.width, 1, LONGEST_SIDE),
            ("height", self.height, 1, LONGEST_SIDE),
            ("fov", self.fov, 1, 170),
            ("distance", self.distance, 1, FARTHEST),
            ("pitch", self.pitch, -90, 90),
            ("yaw", self.yaw, -1e12, 1e12),
            *(("position", along, -_EDGE_OF_THE_WORLD, _EDGE_OF_THE_WORLD) for along in self.eye),
        ):
            if not low <= value <= high:
                raise BodyError(
                    f"the camera's {name} must be from {low:g} to {high:g}, not {value}",
                    reason=Reason.BAD_ARGUMENT,
                    hint="correct it and call again",
                )

    def aimed_at(self, target: Vec3) -> "Camera":
        yaw, pitch = angles_towards(self.eye, target)
        return attrs.evolve(self, yaw=yaw, pitch=pitch)

    @property
    def pixel(self) -> float:
        """The side of a pixel, one block ahead."""
        return 2 * math.tan(math.radians(self.fov / 2)) / self.height

    @property
    def axes(self) -> NDArray[np.float64]:
        """Unit vectors, a row each: right, up and forward."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        sin, cos, dip, level = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
        return np.array(
            [(-cos, 0, -sin), (-sin * dip, level, cos * dip), (-sin * level, -dip, cos * level)]
        )

    def directions(self, columns: ArrayLike, rows: ArrayLike) -> NDArray[np.float64]:
        """Unit vectors through the centres of these pixels."""
        across = (np.add(columns, 0.5) - self.width / 2) * self.pixel
        rise = (self.height / 2 - np.add(rows, 0.5)) * self.pixel
        rays = np.stack(np.broadcast_arrays(across, rise, 1.0), axis=-1) @ self.axes
        unit: NDArray[np.float64] = rays / np.linalg.norm(rays, axis=-1, keepdims=True)
        return unit

    def project(self, points: ArrayLike) -> NDArray[np.float64]:
        """Column and row, whole at a pixel's centre, and blocks ahead: negative if behind."""
        across, rise, ahead = np.moveaxis(np.subtract(points, self.eye) @ self.axes.T, -1, 0)
        scale = 1 / (np.maximum(np.abs(ahead), 1e-9) * self.pixel)
        middle_x, middle_y = (self.width - 1) / 2, (self.height - 1) / 2
        return np.stack([middle_x + across * scale, middle_y - rise * scale, ahead], axis=-1)


def scene_of(world: World, figures: Sequence[Figure] = ()) -> Scene:
    """This moment, safe to read from a thread."""
    sky, veil = world.sky, world.vision.veil
    conditions = sky.time_of_day, sky.weather, world.dimension
    return Scene(world.game, veil.terrain, *conditions, figures, (world.pose.eye, veil))


def is_drawn(entity: Entity) -> bool:
    flags = entity.data.get("shared_flags")
    invisible = isinstance(flags, int) and flags & _INVISIBLE
    return not (
        invisible or entity.dead or entity.is_decoration or entity.type.name in _NEVER_DRAWN
    )


def figure_of(entity: Entity) -> Figure:
    kind, stack, wool = entity.type, entity.stack, entity.data.get("wool", 0)
    variant = None
    if kind.name == "sheep" and isinstance(wool, int):
        variant = "sheared" if wool & _SHEARED else COLOURS[wool & 15]
    appearance = Appearance(
        kind.name, kind.width, kind.height, stack.name if stack else None, variant
    )
    scale = entity.scale
    if kind.name in ("slime", "magma_cube") and isinstance(size := entity.data.get("size"), int):
        scale = min(max(size, 1), 127)
    yaw, pitch = (angle if math.isfinite(angle) else 0.0 for angle in (entity.yaw, entity.pitch))
    return Figure(entity.id, appearance, entity.position, yaw, pitch, scale)

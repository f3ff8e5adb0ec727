"""Where our body is. Only `movement` changes it."""

import enum
import math

import attrs

from actors.game import ZERO, Box, Vec3
from actors.game.floats import f32
from actors.game.geometry import angles_towards

HALF_WIDTH = f32(0.6) / 2
"""In single precision as on the server, which would find a box of 0.6 exactly inside walls."""


class Posture(enum.Enum):
    """The height of the box, and of the eyes."""

    STANDING = f32(1.8), f32(1.62)
    CROUCHING = 1.5, f32(1.27)
    PRONE = f32(0.6), f32(0.4)

    def __init__(self, height: float, eye_height: float) -> None:
        self.height = height
        self.eye_height = eye_height


def body_box(feet: Vec3, posture: Posture = Posture.STANDING) -> Box:
    x, y, z = feet
    return Box(
        x - HALF_WIDTH, y, z - HALF_WIDTH, x + HALF_WIDTH, y + posture.height, z + HALF_WIDTH
    )


@attrs.define
class Pose:
    position: Vec3 = ZERO
    velocity: Vec3 = ZERO
    yaw: float = 0.0
    pitch: float = 0.0
    posture: Posture = Posture.STANDING
    on_ground: bool = False
    against_wall: bool = False
    sprinting: bool = False
    sneaking: bool = False
    swimming: bool = False
    flying: bool = False
    gliding: bool = False
    """On elytra. We begin it, and the server ends it."""
    climbing: bool = False
    in_water: bool = False
    in_lava: bool = False
    submerged: bool = False
    """The eyes are under water."""
    using_item: bool = False
    """Eating, drinking, drawing a bow or holding up a shield."""

    @property
    def eye(self) -> Vec3:
        return self.position.offset(0.0, self.posture.eye_height, 0.0)

    def angles_to(self, point: Vec3) -> tuple[float, float]:
        """The yaw and pitch that look at it. Straight up or down, we keep our yaw."""
        eye = self.eye
        yaw, pitch = angles_towards(eye, point)
        return self.yaw if math.hypot(point.x - eye.x, point.z - eye.z) < 1e-3 else yaw, pitch

    @property
    def box(self) -> Box:
        return body_box(self.position, self.posture)

    @property
    def supported(self) -> bool:
        """Not falling freely."""
        return self.on_ground or self.in_water or self.in_lava or self.climbing or self.flying

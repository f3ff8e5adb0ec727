"""What the rules of physics share: the pose, and what the game keeps besides."""

import math

import attrs

from actors.game import ZERO, BlockPos, Box, Feature, Vec3
from actors.game.floats import f32, sin_cos
from actors.movement.physics.collision import Collider
from actors.movement.physics.nearby import Nearby, Patch
from actors.movement.physics.traits import Traits
from actors.protocol.messages import Keys
from actors.world import Posture, World
from actors.world.pose import HALF_WIDTH

FRICTION_DEPTH = f32(0.500001)
"""How far under the feet is the block that sets our grip, pace and jump."""
FLOOR_DEPTH = f32(0.2)
"""How far under the feet is the block that we land and tread on."""
_TALLEST = Posture.STANDING.height


@attrs.define
class Carried:
    """What one tick leaves for the next, beyond the pose."""

    jump_delay: int = 0
    fall_distance: float = 0.0
    support: BlockPos | None = None
    """The block that we stand on."""
    stuck: Vec3 | None = None
    """What a web or the like multiplies the next move by."""
    in_snow: bool = False
    glancing: bool = False
    """The wall was met at too fine an angle to end a sprint."""


class PhysicsBody:
    def __init__(self, world: World) -> None:
        self.world = world
        self.pose = world.pose
        self.has = world.game.version.has
        self.traits = Traits(world)
        self.half_width, self.is_player = HALF_WIDTH, True
        self.carried = Carried()
        self.nearby = Nearby(world)
        self.collider = Collider(world, self.nearby, lambda: self.carried.fall_distance)
        # The rest are set anew each tick.
        self.keys = Keys()
        self.here = Patch()
        self.stride = (0.0, 0.0)
        """How hard the keys push to the left and forwards."""
        self.water_depth = self.lava_depth = 0.0
        self.moved_from = self.wanted = ZERO
        """Where this tick's move began, and what it would have been with nothing in the way."""

    def look_around(self, since: Vec3) -> None:
        """Have `here` cover the way from `since` to where we are, in any posture."""
        (x0, y0, z0), (x1, y1, z1) = since, self.pose.position
        x0, x1 = (x0, x1) if x0 < x1 else (x1, x0)
        y0, y1 = (y0, y1) if y0 < y1 else (y1, y0)
        z0, z1 = (z0, z1) if z0 < z1 else (z1, z0)
        half = self.half_width
        way = Box(x0 - half, y0, z0 - half, x1 + half, y1 + _TALLEST, z1 + half)
        self.here = self.nearby.patch(way)

    def accelerate(self, x: float, y: float, z: float) -> None:
        self.pose.velocity = self.pose.velocity.offset(x, y, z)

    def sin_cos(self, degrees: float) -> tuple[float, float]:
        return sin_cos(degrees, double_index=self.has(Feature.DOUBLE_SINE_INDEX))

    def turned(self, left: float, ahead: float) -> tuple[float, float]:
        """As x and z."""
        sine, cosine = self.sin_cos(self.pose.yaw)
        return left * cosine - ahead * sine, ahead * cosine + left * sine

    def under(self, depth: float) -> BlockPos:
        """The block `depth` below the feet, in the column of the one that carries us."""
        feet, support = self.pose.position, self.carried.support
        if support is None:
            return feet.offset(0.0, -depth, 0.0).cell
        y = math.floor(feet.y - depth)
        if y == support.y:
            return support
        name = self.world.terrain.block(support).name
        if name.endswith(("_wall", "_fence_gate")) or (depth <= 0.5 and name.endswith("_fence")):
            return support
        return BlockPos(support.x, y, support.z)

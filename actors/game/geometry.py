"""Points, cells, faces and boxes. Angles are the game's: degrees, yaw 0 south, pitch down."""

import enum
import math
from collections.abc import Iterator
from typing import NamedTuple

_made = tuple.__new__
"""Twice as quick as a named tuple's own constructor, for what is made many times a tick."""


class Vec3(NamedTuple):
    x: float
    y: float
    z: float

    def offset(self, x: float, y: float, z: float) -> "Vec3":
        return _made(Vec3, (self.x + x, self.y + y, self.z + z))

    def distance(self, other: "Vec3") -> float:
        return math.dist(self, other)

    @property
    def cell(self) -> "BlockPos":
        return _made(BlockPos, (math.floor(self.x), math.floor(self.y), math.floor(self.z)))

    @property
    def centred(self) -> "Vec3":
        """Whole numbers name a block, so they mean its middle."""
        return Vec3(*(value + 0.5 if value == math.floor(value) else value for value in self))

    @property
    def standing_point(self) -> "Vec3":
        """`centred`, but for the feet, which stay at their height."""
        return self.centred._replace(y=self.y)


ZERO = Vec3(0.0, 0.0, 0.0)


class Face(enum.IntEnum):
    """A side of a block, numbered as on the wire."""

    DOWN = 0
    UP = 1
    NORTH = 2
    SOUTH = 3
    WEST = 4
    EAST = 5

    @property
    def normal(self) -> tuple[int, int, int]:
        return _NORMALS[self]

    @property
    def opposite(self) -> "Face":
        return Face(self ^ 1)


SIDES = (Face.NORTH, Face.SOUTH, Face.WEST, Face.EAST)
_NORMALS = ((0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0))


class BlockPos(NamedTuple):
    x: int
    y: int
    z: int

    def offset(self, x: int, y: int, z: int) -> "BlockPos":
        return _made(BlockPos, (self.x + x, self.y + y, self.z + z))

    def beside(self, face: Face) -> "BlockPos":
        return self.offset(*face.normal)

    @property
    def centre(self) -> Vec3:
        return _made(Vec3, (self.x + 0.5, self.y + 0.5, self.z + 0.5))

    @property
    def chunk(self) -> tuple[int, int]:
        return self.x >> 4, self.z >> 4

    def __str__(self) -> str:
        return f"{self.x},{self.y},{self.z}"


class Box(NamedTuple):
    """An axis-aligned box; `box[axis]` is its low side and `box[axis + 3]` its high side."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float

    def moved(self, x: float, y: float, z: float) -> "Box":
        x0, y0, z0, x1, y1, z1 = self
        return _made(Box, (x0 + x, y0 + y, z0 + z, x1 + x, y1 + y, z1 + z))

    def grown(self, x: float, y: float, z: float) -> "Box":
        x0, y0, z0, x1, y1, z1 = self
        return _made(Box, (x0 - x, y0 - y, z0 - z, x1 + x, y1 + y, z1 + z))

    def intersects(self, other: "Box") -> bool:
        return (
            self.x0 < other.x1
            and self.x1 > other.x0
            and self.y0 < other.y1
            and self.y1 > other.y0
            and self.z0 < other.z1
            and self.z1 > other.z0
        )

    def cells(self) -> Iterator[BlockPos]:
        """Every cell that the box reaches into."""
        for y in range(math.floor(self.y0), math.ceil(self.y1)):
            for z in range(math.floor(self.z0), math.ceil(self.z1)):
                for x in range(math.floor(self.x0), math.ceil(self.x1)):
                    yield _made(BlockPos, (x, y, z))


FULL_CUBE = Box(0.0, 0.0, 0.0, 1.0, 1.0, 1.0)


def wrap_degrees(angle: float) -> float:
    return (angle + 180.0) % 360.0 - 180.0


def direction_of(yaw: float, pitch: float) -> Vec3:
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    return Vec3(-math.sin(yaw) * math.cos(pitch), -math.sin(pitch), math.cos(yaw) * math.cos(pitch))


def angles_towards(eye: Vec3, target: Vec3) -> tuple[float, float]:
    """The yaw and pitch that look from `eye` at `target`."""
    dx, dy, dz = target.x - eye.x, target.y - eye.y, target.z - eye.z
    return math.degrees(math.atan2(-dx, dz)), math.degrees(math.atan2(-dy, math.hypot(dx, dz)))

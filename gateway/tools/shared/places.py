"""Coordinates as arguments, and positions and angles as results."""

import math
import re

import attrs

from actors import Vec3
from gateway.calls.tool import Result
from gateway.common.arguments import BadArgument, argument

WORLD = (-30_000_000, 30_000_000)
Destination = tuple[float, float | None, float]
_COORDINATE = re.compile(r"[+-]?[0-9]{1,8}(\.[0-9]{1,20})?")


@attrs.frozen(kw_only=True)
class Located:
    """A base for arguments that may name a place."""

    x: float | None = argument(within=WORLD)
    y: float | None = argument(within=WORLD)
    z: float | None = argument(within=WORLD)

    def __attrs_post_init__(self) -> None:
        absent = [f'"{axis}"' for axis in "xyz" if getattr(self, axis) is None]
        if 0 < len(absent) < 3:
            verb = "is" if len(absent) == 1 else "are"
            raise BadArgument(f"{' and '.join(absent)} {verb} missing; give all of x, y and z")

    @property
    def point(self) -> Vec3 | None:
        if self.x is None or self.y is None or self.z is None:
            return None
        return Vec3(self.x, self.y, self.z)

    def needed_point(self, purpose: str) -> Vec3:
        if self.x is not None and self.y is None:
            raise BadArgument(f'"y" is missing; {purpose} needs it')
        if self.point is None:
            raise BadArgument(f'"x", "y" and "z" are missing; {purpose} needs them')
        return self.point


@attrs.frozen(kw_only=True)
class OnGround(Located):
    """A base for arguments whose place needs no y."""

    def __attrs_post_init__(self) -> None:
        if (self.x is None) != (self.z is None) or (self.x is None and self.y is not None):
            absent = " and ".join(f'"{axis}"' for axis in "xz" if getattr(self, axis) is None)
            verb = "are" if self.x is None and self.z is None else "is"
            raise BadArgument(f"{absent} {verb} missing; give x and z, with or without y")

    def destination(self, purpose: str) -> Destination:
        if self.x is None or self.z is None:
            raise BadArgument(f'"x" and "z" are missing; {purpose} needs them')
        return self.x, self.y, self.z


@attrs.frozen(kw_only=True)
class Place:
    """A base for arguments that must name one, with or without y."""

    x: float = argument(required=True, within=WORLD)
    y: float | None = argument(within=WORLD)
    z: float = argument(required=True, within=WORLD)

    @property
    def destination(self) -> Destination:
        return self.x, self.y, self.z


def coordinates_in(text: str) -> Destination | None:
    """Of "x,y,z" or "x,z". None for anything else."""
    parts = re.split(r"\s*[,，]\s*|\s+", text.strip("()[] "))
    if len(parts) not in (2, 3) or not all(map(_COORDINATE.fullmatch, parts)):
        return None
    x, *y, z = map(float, parts)
    return x, y[0] if y else None, z


def distance_to(target: Vec3, feet: Vec3) -> float:
    return round(feet.distance(target.standing_point), 1)


def cell_of(point: Vec3) -> Result:
    return point.cell._asdict()


def exact(point: Vec3) -> Result:
    return {axis: round(value, 2) for axis, value in point._asdict().items()}


def radians(yaw: float, pitch: float) -> Result:
    """From the game's degrees. Here yaw 0 is north and grows westwards, and pitch grows upwards."""
    return {
        "yaw": round(math.radians((180 - yaw) % 360), 3),
        "pitch": round(math.radians(0 - pitch), 3),
    }

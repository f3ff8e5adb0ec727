"""Vector arithmetic in the game's order of operations."""

import math

from actors.game import ZERO, Vec3


def squared(vector: Vec3) -> float:
    x, y, z = vector
    return x * x + y * y + z * z


def scaled(vector: Vec3, factor: float) -> Vec3:
    return Vec3(vector.x * factor, vector.y * factor, vector.z * factor)


def unit(vector: Vec3) -> Vec3:
    length = math.sqrt(squared(vector))
    return ZERO if length < 1e-5 else Vec3(vector.x / length, vector.y / length, vector.z / length)

"""The game's single-precision arithmetic, which positions must reproduce to the last bit."""

import functools
import math
import struct

_SINGLE = struct.Struct("f")
_TABLE_STEPS = 65536
_STEPS_PER_RADIAN = _TABLE_STEPS / math.tau


def f32(value: float) -> float:
    """`value` rounded as a Java float."""
    rounded: float = _SINGLE.unpack(_SINGLE.pack(value))[0]
    return rounded


_RADIANS_PER_DEGREE = f32(math.pi / 180)


@functools.lru_cache(maxsize=256)
def sin_cos(degrees: float, *, double_index: bool) -> tuple[float, float]:
    """What the game reads from its sine table; `double_index` is how newer versions index it."""
    radians = f32(degrees * _RADIANS_PER_DEGREE)
    if double_index:
        sine = radians * _STEPS_PER_RADIAN
        cosine = sine + _TABLE_STEPS // 4
    else:
        sine = f32(radians * f32(_STEPS_PER_RADIAN))
        cosine = f32(sine + _TABLE_STEPS // 4)
    return _table(sine), _table(cosine)


def _table(index: float) -> float:
    return f32(math.sin(int(index) % _TABLE_STEPS * math.tau / _TABLE_STEPS))

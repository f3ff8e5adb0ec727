"""Codecs for the packed forms in which entities' motion travels."""

import math
import struct

from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.codec.scalars import Fields, Scope, finite


class PackedVector:
    """A velocity since 1.21.9: three 15-bit fractions of a whole-number scale."""

    _STEPS = 32766
    _LARGEST = float(2**34 - 1)
    _SHIFTS = (("x", 3), ("y", 18), ("z", 33))
    _LAYOUT = struct.Struct(">BBI")  # the low byte, the next byte, then the high 32 bits
    _WIDE_SCALE = 4

    def read(self, cursor: Cursor, scope: Scope) -> Fields:
        first = cursor.take(1)
        if first == b"\0":
            return {"x": 0.0, "y": 0.0, "z": 0.0}
        low, middle, high = self._LAYOUT.unpack(first + cursor.take(5))
        packed = high << 16 | middle << 8 | low
        scale = low & 3
        if low & self._WIDE_SCALE:
            scale |= (cursor.varint() & 0xFFFFFFFF) << 2
        return {
            axis: (min(packed >> shift & 0x7FFF, self._STEPS) * 2 / self._STEPS - 1) * scale
            for axis, shift in self._SHIFTS
        }

    def write(self, out: bytearray, value: Fields, scope: Scope) -> None:
        parts = {
            axis: max(-self._LARGEST, min(finite(value[axis]), self._LARGEST)) for axis in "xyz"
        }
        largest = max(map(abs, parts.values()))
        if largest < 1 / self._STEPS:
            out.append(0)
            return
        scale = math.ceil(largest)
        packed = scale if scale < 4 else scale & 3 | self._WIDE_SCALE
        for axis, shift in self._SHIFTS:
            packed |= math.floor((parts[axis] / scale * 0.5 + 0.5) * self._STEPS + 0.5) << shift
        out += self._LAYOUT.pack(packed & 0xFF, packed >> 8 & 0xFF, packed >> 16)
        if scale >= 4:
            out += varint_bytes(scale >> 2)


class SteppedDelta:
    """An entity's move since 26.3. It is read as the sum of its steps, and written as one."""

    _AXES = ("dX", "dY", "dZ")
    _STEP = struct.Struct(">hhh")

    def read(self, cursor: Cursor, scope: Scope) -> Fields:
        timed_steps, on_ground = divmod(cursor.varint(), 2)
        steps = []
        for _ in range(cursor.expect(timed_steps) or 1):
            if timed_steps:
                cursor.varint()
            steps.append(self._STEP.unpack(cursor.take(self._STEP.size)))
        total = map(sum, zip(*steps, strict=True))
        return {"onGround": bool(on_ground), **dict(zip(self._AXES, total, strict=True))}

    def write(self, out: bytearray, value: Fields, scope: Scope) -> None:
        out.append(bool(value["onGround"]))
        out += self._STEP.pack(*(value[axis] for axis in self._AXES))

"""How schematics pack their blocks' numbers. A slice at a time, since each step takes memory."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from actors.builder.grid import MOST_KINDS, Indices

_SLICE = 1 << 15
_LONGEST_VARINT = 3


def from_varints(array: Any, count: int) -> Indices:
    """Raises ValueError."""
    data = np.frombuffer(array.tobytes(), np.uint8)
    if (held := np.count_nonzero(data < 0x80)) != count:
        raise ValueError(f"it holds {held} blocks, and its size takes {count}")
    numbers, at, done = np.empty(count, np.uint16), 0, 0
    while done < count:
        part = data[at : at + _SLICE].astype(np.uint32)
        ends = np.flatnonzero(part < 0x80)
        lengths = np.diff(ends, prepend=-1)
        if not len(ends) or lengths.max() > _LONGEST_VARINT:
            raise ValueError("a block's number is too long")
        values = part[ends]
        for back in range(1, _LONGEST_VARINT):
            values = np.where(
                lengths > back, values << 7 | part.take(ends - back, mode="clip") & 0x7F, values
            )
        if values.max() > MOST_KINDS:
            raise ValueError(f"block number {values.max()} is not in its palette")
        numbers[done : done + len(ends)] = values
        at, done = at + int(ends[-1]) + 1, done + len(ends)
    return numbers


def to_varints(numbers: Indices) -> bytes:
    pieces = []
    for at in range(0, len(numbers), _SLICE):
        left = numbers[at : at + _SLICE, None] >> 7 * np.arange(_LONGEST_VARINT)
        digits = left & 0x7F | (left > 0x7F) << 7
        pieces.append(digits[(left > 0) | (np.arange(_LONGEST_VARINT) == 0)].astype("u1").tobytes())
    return b"".join(pieces)


def from_longs(longs: Any, kinds: int, count: int) -> Indices:
    """Unlike in a chunk, a value may straddle two longs. Raises ValueError."""
    bits = _bits(kinds)
    if kinds > MOST_KINDS or len(longs) < math.ceil(count * bits / 64):
        raise ValueError(f"it holds fewer blocks than the {count} of its size")
    numbers = np.empty(count, np.uint16)
    for at in range(0, count, _SLICE):
        part, out = longs[at * bits // 64 :][: _SLICE * bits // 64], numbers[at : at + _SLICE]
        stream = np.unpackbits(part.astype("<i8").view(np.uint8), bitorder="little")
        out[:] = stream[: len(out) * bits].reshape(-1, bits) @ (1 << np.arange(bits, dtype="u2"))
    return numbers


def to_longs(numbers: Indices, kinds: int) -> NDArray[np.int64]:
    places = np.arange(_bits(kinds), dtype=np.uint16)
    data = b"".join(
        np.packbits(numbers[at : at + _SLICE, None] >> places & 1, bitorder="little").tobytes()
        for at in range(0, len(numbers), _SLICE)
    )
    return np.frombuffer(data + bytes(-len(data) % 8), "<i8")


def _bits(kinds: int) -> int:
    return max(2, (kinds - 1).bit_length())

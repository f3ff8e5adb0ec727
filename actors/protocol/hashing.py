"""The checksum that the game computes over structured values: CRC32C of each, nested."""

import struct
from collections.abc import Mapping
from typing import Any

from actors.protocol.nbt import Tag, tag_of

_CASTAGNOLI = 0x82F63B78
_BOOLEAN, _STRING = b"\x0d", b"\x0c"
_MAP, _LIST = (b"\x02", b"\x03"), (b"\x04", b"\x05")
_NUMBERS = {  # the marker, and the layout of what follows
    Tag.BYTE: (6, "b"),
    Tag.SHORT: (7, "h"),
    Tag.INT: (8, "i"),
    Tag.LONG: (9, "q"),
    Tag.FLOAT: (10, "f"),
    Tag.DOUBLE: (11, "d"),
}
_ARRAYS = {Tag.BYTE_ARRAY: (14, "b"), Tag.INT_ARRAY: (16, "i"), Tag.LONG_ARRAY: (18, "q")}


def _remainder(value: int) -> int:
    for _ in range(8):
        value = value >> 1 ^ (_CASTAGNOLI if value & 1 else 0)
    return value


_TABLE = tuple(map(_remainder, range(256)))


def crc32c(data: bytes) -> int:
    crc = 0xFFFFFFFF
    for byte in data:
        crc = _TABLE[(crc ^ byte) & 0xFF] ^ crc >> 8
    return crc ^ 0xFFFFFFFF


def hash_value(value: Any) -> int:
    """`value` is typed as for NBT, except that a bool is not a byte."""
    return crc32c(_serialised(value))


def _serialised(value: Any) -> bytes:
    if isinstance(value, bool):
        return _BOOLEAN + bytes([value])
    if isinstance(value, str):
        units = value.encode("utf-16-le", "surrogatepass")
        return _STRING + struct.pack("<I", len(units) // 2) + units
    if isinstance(value, Mapping):
        pairs = sorted((hash_value(key), hash_value(item)) for key, item in value.items())
        return b"".join(struct.pack("<II", *pair) for pair in pairs).join(_MAP)
    tag = tag_of(value)
    if tag in _NUMBERS:
        marker, code = _NUMBERS[tag]
        return struct.pack(f"<B{code}", marker, value)
    if tag in _ARRAYS:
        marker, code = _ARRAYS[tag]
        return struct.pack(f"<B{len(value)}{code}B", marker, *value, marker + 1)
    return b"".join(struct.pack("<I", hash_value(item)) for item in value).join(_LIST)

"""NBT as plain Python values.

Compounds are dicts, lists are lists, and `int`, `float` and `str` are the int, double and string
tags. The other tags are thin subclasses, so values compare and print as JSON like the plain ones
and are still written back as the same bytes. Writing also takes bools, bytes, tuples and numpy
arrays, and lists of mixed types.
"""

import struct
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from mutf8 import decode_modified_utf8, encode_modified_utf8

from actors.protocol.errors import DecodeError, LimitExceeded, ProtocolError
from actors.protocol.limits import MAX_NBT_BYTES, MAX_NBT_DEPTH, MAX_NBT_TAGS, bad_count


class Tag(IntEnum):
    END = 0
    BYTE = 1
    SHORT = 2
    INT = 3
    LONG = 4
    FLOAT = 5
    DOUBLE = 6
    BYTE_ARRAY = 7
    STRING = 8
    LIST = 9
    COMPOUND = 10
    INT_ARRAY = 11
    LONG_ARRAY = 12


class Byte(int):
    __slots__ = ()


class Short(int):
    __slots__ = ()


class Long(int):
    __slots__ = ()


class Float(float):
    __slots__ = ()


class ByteArray(list[int]):
    __slots__ = ()


class IntArray(list[int]):
    __slots__ = ()


class LongArray(list[int]):
    __slots__ = ()


class EmptyList(list[Any]):
    """An empty list that names an element type all the same."""

    def __init__(self, element: int) -> None:
        super().__init__()
        self.element = element


_NUMBERS: Mapping[int, tuple[struct.Struct, type]] = {
    Tag.BYTE: (struct.Struct(">b"), Byte),
    Tag.SHORT: (struct.Struct(">h"), Short),
    Tag.INT: (struct.Struct(">i"), int),
    Tag.LONG: (struct.Struct(">q"), Long),
    Tag.FLOAT: (struct.Struct(">f"), Float),
    Tag.DOUBLE: (struct.Struct(">d"), float),
}
_ARRAYS: Mapping[int, tuple[np.dtype[Any], type]] = {
    Tag.BYTE_ARRAY: (np.dtype("i1"), ByteArray),
    Tag.INT_ARRAY: (np.dtype(">i4"), IntArray),
    Tag.LONG_ARRAY: (np.dtype(">i8"), LongArray),
}
_TAG_OF_CLASS: Mapping[type, Tag] = {
    **{kind: Tag(tag) for tag, (_, kind) in (*_NUMBERS.items(), *_ARRAYS.items())},
    bool: Tag.BYTE,
    bytes: Tag.BYTE_ARRAY,
    str: Tag.STRING,
    list: Tag.LIST,
    tuple: Tag.LIST,
    dict: Tag.COMPOUND,
}
_TAG_OF_WIDTH = {1: Tag.BYTE_ARRAY, 4: Tag.INT_ARRAY, 8: Tag.LONG_ARRAY}
# Plain numbers, because a member of an enum is slow to look up and these are, for every tag read.
_STRING, _LIST, _COMPOUND = int(Tag.STRING), int(Tag.LIST), int(Tag.COMPOUND)
_LENGTH = struct.Struct(">H")
_COUNT = struct.Struct(">i")


def read_file(data: bytes) -> dict[str, Any]:
    """The root compound of an NBT file that is already decompressed. Raises `ProtocolError`."""
    root = Reader(data, max_tags=len(data), max_bytes=len(data)).root(named=True)
    if not isinstance(root, dict):
        raise DecodeError("an NBT file must start with a compound")
    return root


def write(value: Any, *, named: bool = False) -> bytes:
    """One value, or the end tag for None. The root is `named` in files, and before 1.20.2.

    Raises `ProtocolError` for a value that NBT cannot hold.
    """
    if value is None:
        return b"\0"
    tag = tag_of(value)
    out = bytearray([tag, 0, 0] if named else [tag])
    try:
        _write(out, tag, value, 0)
    except (struct.error, OverflowError) as error:
        raise ProtocolError(f"a value is too large for its NBT tag: {error}") from error
    return bytes(out)


def tag_of(value: Any) -> Tag:
    """The tag that `value` is written as."""
    for kind in type(value).__mro__:
        if kind in _TAG_OF_CLASS:
            too_wide = kind is int and not -(2**31) <= value < 2**31
            return Tag.LONG if too_wide else _TAG_OF_CLASS[kind]
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.itemsize != 2:
        return _TAG_OF_WIDTH[value.itemsize]
    if isinstance(value, Mapping):
        return Tag.COMPOUND
    raise ProtocolError(f"NBT cannot hold a {type(value).__name__}")


class Reader:
    """Reads one value; afterwards `at` is where it ended and `tags` is how many it held."""

    def __init__(
        self,
        data: bytes,
        at: int = 0,
        max_tags: int = MAX_NBT_TAGS,
        max_bytes: int = MAX_NBT_BYTES,
        *,
        array_views: bool = False,
    ) -> None:
        """With `array_views`, arrays are numpy views of `data`, which take no memory."""
        self._array_views = array_views
        self.at = at
        self.tags = 0
        self._data = data
        self._start = at
        self._max_tags = max_tags
        self._max_bytes = max_bytes

    def root(self, named: bool) -> Any:
        try:
            tag = self._byte()
            if tag == Tag.END:
                return None
            if named:
                self._string()
            value = self._value(tag, 0)
        except (IndexError, struct.error):
            raise DecodeError("NBT ends too early") from None
        self._check_size(self.at)
        return value

    def _check_size(self, end: int) -> None:
        if end - self._start > self._max_bytes:
            raise LimitExceeded(f"NBT is larger than {self._max_bytes} bytes")

    def _value(self, tag: int, depth: int) -> Any:
        # Lists and compounds are read in place: at one Python frame a level, the deepest
        # legal value stays inside the interpreter's recursion limit.
        self.tags += 1
        if self.tags > self._max_tags:
            raise LimitExceeded(f"NBT has more than {self._max_tags} tags")
        if tag == _STRING:
            return self._string()
        if tag not in (_COMPOUND, _LIST):
            return self._numeric(tag)
        if depth >= MAX_NBT_DEPTH:
            raise LimitExceeded(f"NBT is nested deeper than {MAX_NBT_DEPTH}")
        if tag == _COMPOUND:
            compound = {}
            while child := self._byte():
                name = self._string()
                compound[name] = self._value(child, depth + 1)
            return compound
        element = self._byte()
        items = []
        for _ in range(self._count(1)):
            items.append(self._value(element, depth + 1))
        return EmptyList(element) if element and not items else items

    def _numeric(self, tag: int) -> Any:
        if tag in _NUMBERS:
            layout, kind = _NUMBERS[tag]
            return kind(self._unpack(layout))
        if tag in _ARRAYS:
            dtype, kind = _ARRAYS[tag]
            array = np.frombuffer(self._data, dtype, self._count(dtype.itemsize), self.at)
            self.at += array.nbytes
            return array if self._array_views else kind(array.tolist())
        raise DecodeError(f"unknown NBT tag {tag}")

    def _byte(self) -> int:
        self.at += 1
        return self._data[self.at - 1]

    def _unpack(self, layout: struct.Struct) -> Any:
        (value,) = layout.unpack_from(self._data, self.at)
        self.at += layout.size
        return value

    def _count(self, width: int) -> int:
        count: int = self._unpack(_COUNT)
        remaining = len(self._data) - self.at
        if not 0 <= count * width <= remaining:
            raise bad_count(count, remaining)
        self._check_size(self.at + count * width)
        return count

    def _string(self) -> str:
        data, start = self._data, self.at + 2
        self.at = end = start + (data[start - 2] << 8 | data[start - 1])
        raw = data[start:end]
        if end > len(data):
            raise DecodeError("NBT ends too early")
        try:
            return raw.decode()  # the two encodings differ only in NUL and characters past U+FFFF
        except UnicodeDecodeError:
            return _decode_modified(raw)


def _decode_modified(raw: bytes) -> str:
    try:
        return str(decode_modified_utf8(raw))
    except (ValueError, RuntimeError) as error:
        raise DecodeError(f"an NBT string is not modified UTF-8: {error}") from None


def _write(out: bytearray, tag: Tag, value: Any, depth: int) -> None:
    if tag in _NUMBERS:
        out += _NUMBERS[tag][0].pack(value)
    elif tag in _ARRAYS:
        out += _array_bytes(value, _ARRAYS[tag][0])
    elif tag == Tag.STRING:
        out += _string_bytes(value)
    elif depth >= MAX_NBT_DEPTH:
        raise LimitExceeded(f"NBT is nested deeper than {MAX_NBT_DEPTH}")
    elif tag == Tag.COMPOUND:
        for name, child in value.items():
            child_tag = tag_of(child)
            out.append(child_tag)
            out += _string_bytes(name)
            _write(out, child_tag, child, depth + 1)
        out.append(Tag.END)
    else:
        element, items = _of_one_type(value)
        out.append(element)
        out += _COUNT.pack(len(items))
        for item in items:
            _write(out, Tag(element), item, depth + 1)


def _of_one_type(items: Sequence[Any]) -> tuple[int, Sequence[Any]]:
    """A list has one element type, so the game wraps mixed elements as `{"": element}`."""
    tags = {tag_of(item) for item in items}
    if not tags:
        return getattr(items, "element", Tag.END), items
    if len(tags) == 1:
        return tags.pop(), items
    if tags == {Tag.INT, Tag.LONG}:
        return Tag.LONG, items
    if tags == {Tag.INT, Tag.DOUBLE}:  # JSON does not tell 1 from 1.0
        return Tag.DOUBLE, items
    return Tag.COMPOUND, [item if isinstance(item, Mapping) else {"": item} for item in items]


def _array_bytes(values: Any, dtype: np.dtype[Any]) -> bytes:
    if isinstance(values, bytes):
        return _COUNT.pack(len(values)) + values
    array = values.astype(dtype) if isinstance(values, np.ndarray) else np.array(values, dtype)
    return _COUNT.pack(array.size) + array.tobytes()


def _string_bytes(text: str) -> bytes:
    plain = text.isascii() and "\0" not in text
    raw: bytes = text.encode() if plain else encode_modified_utf8(text)
    return _LENGTH.pack(len(raw)) + raw

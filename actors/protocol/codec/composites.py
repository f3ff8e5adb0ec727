"""Codecs built from other codecs."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.codec.scalars import Codec, Fields, Scope
from actors.protocol.errors import DecodeError, ImpossibleCount, UnknownType
from actors.protocol.limits import MAX_NESTING

_ANY, _AND, _OR, _NOT = -1, -2, -3, -4


class Named(int):
    """A number from an enumeration; `name` is None when the description does not list it."""

    name: str | None = None


def _named(number: int, name: str) -> Named:
    value = Named(number)
    value.name = name
    return value


class Mapper:
    """Reads a `Named` number; writes a number or a name."""

    def __init__(self, number: Codec, names: Mapping[int, str]) -> None:
        self._number = number
        self._values = {number: _named(number, name) for number, name in names.items()}
        self._numbers = {name: number for number, name in names.items()}

    def read(self, cursor: Cursor, scope: Scope) -> Named:
        number = self._number.read(cursor, scope)
        return self._values[number] if number in self._values else Named(number)

    def write(self, out: bytearray, value: int | str, scope: Scope) -> None:
        self._number.write(out, self._numbers[value] if isinstance(value, str) else value, scope)


class Flags:
    """Named bits, lowest first. Writing leaves out the names that this version lacks."""

    def __init__(self, number: Codec, names: Sequence[str]) -> None:
        self._number = number
        self._masks = {name: 1 << bit for bit, name in enumerate(names)}

    def read(self, cursor: Cursor, scope: Scope) -> dict[str, bool]:
        bits = self._number.read(cursor, scope)
        return {name: bool(bits & mask) for name, mask in self._masks.items()}

    def write(self, out: bytearray, value: Mapping[str, bool], scope: Scope) -> None:
        bits = sum(mask for name, mask in self._masks.items() if value.get(name))
        self._number.write(out, bits, scope)


class Reference:
    """A path such as `../action/add_player` to a field of an enclosing container."""

    def __init__(self, path: str) -> None:
        self._field, *self._rest = path.replace("../", "").split("/")

    def find(self, scope: Scope) -> Any:
        while scope is not None:
            fields, scope = scope
            if self._field in fields:
                value = fields[self._field]
                for step in self._rest:
                    value = value.get(step)
                return value
        raise KeyError(self._field)


class Option:
    def __init__(self, inner: Codec) -> None:
        self._inner = inner

    def read(self, cursor: Cursor, scope: Scope) -> Any:
        return self._inner.read(cursor, scope) if cursor.byte() else None

    def write(self, out: bytearray, value: Any, scope: Scope) -> None:
        out.append(value is not None)
        if value is not None:
            self._inner.write(out, value, scope)


class Switch:
    def __init__(self, on: Reference, arms: Mapping[Any, Codec], default: Codec) -> None:
        self._on = on
        self._arms = arms
        self._default = default

    def _arm(self, scope: Scope) -> Codec:
        key = self._on.find(scope)
        if isinstance(key, Named):
            if key.name is None:
                raise UnknownType(f"type {key} is unknown, so the size of its data is too")
            key = key.name
        return self._arms.get(key, self._default)

    def read(self, cursor: Cursor, scope: Scope) -> Any:
        return self._arm(scope).read(cursor, scope)

    def write(self, out: bytearray, value: Any, scope: Scope) -> None:
        self._arm(scope).write(out, value, scope)


class Container:
    """Named fields in order. The fields of a nameless member join the container's own.

    Writing ignores extra keys, so one dict can serve every version of a packet.
    """

    def __init__(self, members: Sequence[tuple[str | None, Codec]]) -> None:
        self._members = members
        self._omissible = {name for name, codec in members if isinstance(codec, Option | Switch)}

    def read(self, cursor: Cursor, scope: Scope) -> Fields:
        fields: Fields = {}
        scope = (fields, scope)
        for name, codec in self._members:
            if name is None:
                fields.update(codec.read(cursor, scope) or ())
            else:
                fields[name] = codec.read(cursor, scope)
        return fields

    def write(self, out: bytearray, value: Fields, scope: Scope) -> None:
        scope = (value, scope)
        for name, codec in self._members:
            if name is None:
                codec.write(out, value, scope)
            else:
                codec.write(out, value.get(name) if name in self._omissible else value[name], scope)


class Array:
    """Elements preceded by their count, or counted by an earlier field."""

    def __init__(self, element: Codec, count: Reference | None = None) -> None:
        self._element = element
        self._count = count

    def read(self, cursor: Cursor, scope: Scope) -> list[Any]:
        count = cursor.expect(self._count.find(scope) if self._count else cursor.varint())
        read = self._element.read
        return [read(cursor, scope) for _ in range(count)]

    def write(self, out: bytearray, value: Sequence[Any], scope: Scope) -> None:
        if self._count is None:
            out += varint_bytes(len(value))
        for element in value:
            self._element.write(out, element, scope)


class Holder:
    """A registry id as an int, or else the entry itself as `{"inline": entry}`."""

    def __init__(self, inline: Codec) -> None:
        self._inline = inline

    def read(self, cursor: Cursor, scope: Scope) -> int | Fields:
        marker = cursor.varint()
        return marker - 1 if marker else {"inline": self._inline.read(cursor, scope)}

    def write(self, out: bytearray, value: int | Fields, scope: Scope) -> None:
        if isinstance(value, int):
            out += varint_bytes(value + 1)
        else:
            out.append(0)
            self._inline.write(out, value["inline"], scope)


class HolderSet:
    """The name of a tag as a str, or else a list of registry ids."""

    def __init__(self, tag: Codec) -> None:
        self._tag = tag
        self._part = Recursive(lambda: self)

    def read(self, cursor: Cursor, scope: Scope) -> Any:
        marker = cursor.varint()
        if not marker:
            return self._tag.read(cursor, scope)
        return cursor.varints(marker - 1) if marker > 0 else self._custom(marker, cursor, scope)

    def _custom(self, kind: int, cursor: Cursor, scope: Scope) -> list[int]:
        """NeoForge's "any", "and", "or" and "not". Only an "or" gives ids: those that it lists."""
        if kind not in (_ANY, _AND, _OR, _NOT):
            raise UnknownType(f"set type {kind} is unknown, so the size of its data is too")
        count = 0 if kind == _ANY else 1 if kind == _NOT else cursor.expect(cursor.varint())
        parts = [self._part.read(cursor, scope) for _ in range(count)]
        return [n for part in parts if kind == _OR and isinstance(part, list) for n in part]

    def write(self, out: bytearray, value: str | Sequence[int], scope: Scope) -> None:
        if isinstance(value, str):
            out.append(0)
            self._tag.write(out, value, scope)
        else:
            out += b"".join(map(varint_bytes, (len(value) + 1, *value)))


class Sized:
    """A value preceded by its size in bytes."""

    def __init__(self, inner: Codec) -> None:
        self._inner = inner

    def read(self, cursor: Cursor, scope: Scope) -> Any:
        size = cursor.varint()
        start = cursor.at
        value = self._inner.read(cursor, scope)
        if cursor.at - start != size:
            raise DecodeError(f"a value of {cursor.at - start} bytes was announced as {size}")
        return value

    def write(self, out: bytearray, value: Any, scope: Scope) -> None:
        inner = bytearray()
        self._inner.write(inner, value, scope)
        out += varint_bytes(len(inner))
        out += inner


class Metadata:
    """Entity metadata. Entries carry no size, so an unreadable one hides all that follow it."""

    _END = b"\xff"

    def __init__(self, entry: Codec) -> None:
        self._entry = entry

    def read(self, cursor: Cursor, scope: Scope) -> list[Fields]:
        entries: list[Fields] = []
        cursor.keeps_part = True
        try:
            while not cursor.data.startswith(self._END, cursor.at):
                cursor.spend(1)
                entries.append(self._entry.read(cursor, scope))
            cursor.at += 1
        except (DecodeError, ImpossibleCount) as error:
            cursor.gave_up = cursor.gave_up or f"metadata entry {len(entries)}: {error}"
            cursor.at = len(cursor.data)
        return entries

    def write(self, out: bytearray, value: Sequence[Fields], scope: Scope) -> None:
        for entry in value:
            self._entry.write(out, entry, scope)
        out += self._END


class Equipment:
    """One entry or more; the top bit of an entry's slot says that another follows."""

    _MORE = 0x80

    def __init__(self, item: Codec) -> None:
        self._item = item

    def read(self, cursor: Cursor, scope: Scope) -> list[Fields]:
        entries = []
        slot = self._MORE
        while slot & self._MORE:
            cursor.spend(1)
            slot = cursor.byte()
            entries.append({"slot": slot & ~self._MORE, "item": self._item.read(cursor, scope)})
        return entries

    def write(self, out: bytearray, value: Sequence[Fields], scope: Scope) -> None:
        if not value:
            raise ValueError("equipment needs at least one slot")
        for position, entry in enumerate(value, 1):
            out.append(entry["slot"] | (self._MORE if position < len(value) else 0))
            self._item.write(out, entry["item"], scope)


class Recursive:
    """A type where it occurs inside itself, with a bound on how deep that may go."""

    def __init__(self, resolve: Callable[[], Codec]) -> None:
        self._resolve = resolve

    @cached_property
    def _inner(self) -> Codec:
        return self._resolve()

    def read(self, cursor: Cursor, scope: Scope) -> Any:
        if cursor.depth >= MAX_NESTING:
            raise DecodeError(f"values are nested deeper than {MAX_NESTING}")
        cursor.depth += 1
        value = self._inner.read(cursor, scope)
        cursor.depth -= 1
        return value

    def write(self, out: bytearray, value: Any, scope: Scope) -> None:
        self._inner.write(out, value, scope)


class Unreliable:
    """A type that mods and new releases change. Nonsense in it is more likely our misreading
    than the peer's malice, so an absurd length costs the packet and not the connection."""

    def __init__(self, inner: Codec) -> None:
        self._inner = inner

    def read(self, cursor: Cursor, scope: Scope) -> Any:
        try:
            return self._inner.read(cursor, scope)
        except ImpossibleCount as error:
            raise DecodeError(str(error)) from None

    def write(self, out: bytearray, value: Any, scope: Scope) -> None:
        self._inner.write(out, value, scope)


class PartialStack:
    """With `Cursor.keeps_part`, a stack is kept up to an unknown component, and marked "unread".

    The stacks that follow it in the packet are then empty dicts.
    """

    def __init__(self, inner: Codec, component: Callable[[], Codec]) -> None:
        self._inner, self._component = inner, component

    def read(self, cursor: Cursor, scope: Scope) -> Any:
        if not cursor.keeps_part:
            return self._inner.read(cursor, scope)
        if cursor.gave_up:
            return {}
        start, depth, cursor.keeps_part = cursor.at, cursor.depth, False
        try:
            return self._inner.read(cursor, scope)
        except UnknownType as error:
            cursor.at, cursor.depth, cursor.gave_up = start, depth, str(error)
            return self._start(cursor)
        finally:
            cursor.keeps_part = True

    def _start(self, cursor: Cursor) -> Fields:
        count, item, added, _ = cursor.varints(4)
        components = []
        with suppress(UnknownType):
            for _ in range(added):
                components.append(self._component().read(cursor, None))
        cursor.at = len(cursor.data)
        kept = {"itemCount": count, "itemId": item, "components": components}
        return kept | {"removeComponents": [], "unread": True}

    def write(self, out: bytearray, value: Any, scope: Scope) -> None:
        self._inner.write(out, value, scope)

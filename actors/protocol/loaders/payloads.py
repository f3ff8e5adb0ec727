"""What the loaders' payloads have in common."""

import re
from collections.abc import Iterable

from actors.game import Version
from actors.game.names import without_namespace
from actors.protocol.codec.compiler import Compiler
from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.codec.description import Type, array, container
from actors.protocol.codec.scalars import Fields
from actors.protocol.errors import DecodeError, LimitExceeded
from actors.protocol.schema import Packet, schema_for
from actors.protocol.states import Side, State

LARGEST_JOINED = 2**26
"""Bytes in a packet that was sent in parts."""

Numbers = dict[str, dict[str, int]]
"""Registry ("item") to name ("stone", "gems:ruby") to the number that this server uses."""

_ID = re.compile(r"[a-z0-9_.-]{1,64}:[a-z0-9_./-]{1,190}")
_FIRST, _LAST = b"\1", b"\2"


class Payload:
    """A layout. Bytes after its last field are left unread."""

    def __init__(self, **fields: Type) -> None:
        self._codec = Compiler({"payload": container(**fields)}).named("payload")

    def read(self, data: bytes) -> Fields:
        try:
            fields: Fields = self._codec.read(Cursor(data), None)
        except (LimitExceeded, RecursionError) as error:
            raise DecodeError(str(error)) from None
        return fields

    def write(self, **fields: object) -> bytes:
        out = bytearray()
        self._codec.write(out, fields, None)
        return bytes(out)


class Parts:
    """Gathers something that was too large for one payload."""

    def __init__(self) -> None:
        self._data = bytearray()

    def __len__(self) -> int:
        return len(self._data)

    def add(self, part: bytes) -> None:
        if len(self._data) + len(part) > LARGEST_JOINED:
            self._data.clear()
            raise DecodeError(f"its parts come to more than {LARGEST_JOINED} bytes")
        self._data += part

    def take(self) -> bytes:
        whole, self._data = bytes(self._data), bytearray()
        return whole

    def add_marked(self, part: bytes) -> bytes | None:
        """The whole, once it is. Forge and NeoForge begin each part with a byte for its place."""
        if part.startswith(_FIRST):
            self._data.clear()
        elif not self._data:
            raise DecodeError("a part came without the first")
        self.add(part[1:])
        return self.take() if part.startswith(_LAST) else None


def list_of(**fields: Type) -> Type:
    return array(container(**fields))


def is_id(name: str) -> bool:
    """Whether the game would take it for a name, which makes it safe to show."""
    return bool(_ID.fullmatch(name))


def numbered(registry: str, entries: Iterable[tuple[str, int]]) -> Numbers:
    """One registry, without the entries that the game would refuse."""
    if not is_id(registry):
        raise DecodeError("a registry's name is not an id")
    table = {without_namespace(name): n for name, n in entries if n >= 0 and is_id(name)}
    return {without_namespace(registry): table}


def vanilla_packet(version: Version, name: str) -> Packet:
    packet = schema_for(version).find(Side.SERVER, State.PLAY, name)
    assert packet is not None
    return packet


def open_window(version: Version, window: int, menu: int, rest: bytes) -> bytes:
    """Vanilla's packet for a menu. `rest` is the title, and then the mod's own data."""
    packet = vanilla_packet(version, "open_window")
    cursor = Cursor(varint_bytes(window) + varint_bytes(menu) + rest)
    try:
        packet.read(cursor)
    except LimitExceeded as error:
        raise DecodeError(str(error)) from None
    return varint_bytes(packet.id) + cursor.data[: cursor.at]

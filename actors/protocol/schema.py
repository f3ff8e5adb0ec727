"""Every packet of one version: its id, and its body as a dict."""

import functools
import struct

import attrs

from actors.game import GameData, Version, per_game
from actors.protocol.codec.compiler import Compiler
from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.codec.description import Description, packet_path
from actors.protocol.codec.scalars import Codec, Fields
from actors.protocol.errors import DecodeError, ProtocolError
from actors.protocol.overlays import describe
from actors.protocol.states import Side, State

# What Python raises when a value does not have the shape or range that its place demands.
MISSHAPEN = (
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
    struct.error,
)


@attrs.frozen(eq=False)
class Packet:
    id: int
    name: str
    _path: str
    _compiler: Compiler

    def read(self, cursor: Cursor, last_field: str | None = None) -> Fields:
        """The body at `cursor`, or only its fields up to `last_field`."""
        if last_field:
            codec = self._compiler.start_of(self._path, last_field)
        else:
            codec = self._compiler.named(self._path)
        try:
            fields: Fields = codec.read(cursor, None)
        except RecursionError:
            raise DecodeError("values are nested too deeply") from None
        return fields

    def write(self, fields: Fields) -> bytes:
        """The id and the body."""
        out = bytearray(varint_bytes(self.id))
        try:
            self._compiler.named(self._path).write(out, fields, None)
        except MISSHAPEN as error:
            raise ProtocolError(f"cannot write {self.name}: {error!r}") from error
        return bytes(out)


class Schema:
    def __init__(self, description: Description) -> None:
        compiler = self._compiler = Compiler(description.types)
        self._packets: dict[tuple[Side, State, int | str], Packet] = {}
        self._names: set[tuple[Side, str]] = set()
        for sender in Side:
            for state in State:
                for number, name in description.packet_names(sender, state).items():
                    packet = Packet(number, name, packet_path(sender, state, name), compiler)
                    self._packets[sender, state, number] = packet
                    self._packets[sender, state, name] = packet
                    self._names.add((sender, name))

    def find(self, sender: Side, state: State, id_or_name: int | str) -> Packet | None:
        return self._packets.get((sender, state, id_or_name))

    def codec(self, name: str) -> Codec:
        """Of a type that packets are made from."""
        return self._compiler.named(name)

    def has(self, sender: Side, name: str) -> bool:
        """Whether the packet exists in any state."""
        return (sender, name) in self._names


@functools.cache
def schema_for(version: Version) -> Schema:
    return Schema(describe(version))


@per_game
def schema_of(game: GameData) -> Schema:
    """As a modded server numbers components and the like."""
    if not game.numbering:
        return schema_for(game.version)
    return Schema(describe(game.version, game.numbering))

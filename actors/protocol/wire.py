"""One end of a connection: bytes in, messages out, and the reverse.

Each direction has a state of its own, which changes when the message in `_TRANSITIONS` passes
in that direction. So a packet that was already on its way is still read in its sender's state.
Only the handshake, and the end of login where there is no configuration, move both at once.
"""

import functools
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import starmap
from typing import Protocol

from actors.game import Feature, GameData, Stack, game_data
from actors.game.numbering import Numbering
from actors.protocol import adapters
from actors.protocol import messages as m
from actors.protocol.adapters.base import Reading
from actors.protocol.adapters.context import Context
from actors.protocol.adapters.stacks import matches
from actors.protocol.codec.cursor import Cursor
from actors.protocol.codec.scalars import Fields
from actors.protocol.errors import DecodeError, LimitExceeded, ProtocolError
from actors.protocol.framing import Framer
from actors.protocol.salvage import INVENTORY_PACKETS, salvaged
from actors.protocol.schema import MISSHAPEN, Packet, schema_of
from actors.protocol.states import Side, State

_TRANSITIONS: Mapping[type[m.Message], State] = {
    m.LoginSuccess: State.CONFIGURATION,
    m.LoginAcknowledged: State.CONFIGURATION,
    m.FinishConfiguration: State.PLAY,
    m.StartConfiguration: State.CONFIGURATION,
    m.ConfigurationAcknowledged: State.CONFIGURATION,
}
_OBSERVED = frozenset({m.Handshake, m.SetCompression, m.Registries, m.JoinGame, *_TRANSITIONS})

_MOTIONS = ("rel_entity_move", "entity_move_look", "entity_look", "sync_entity_position")
_AMONG_MOTIONS = ("entity_head_rotation",)
"""Of no use to us, and servers send one after nearly every turn."""
_PLAIN_METADATA = frozenset({"byte", "int", "float", "boolean", "pose"})
_REPEATED = (m.MoveEntity, m.PlaceEntity, m.TickEnd, m.Swing)
_REMEMBERED, _LONGEST_REMEMBERED = 1024, 128
_DATA_PACK = frozenset({"registry_data", "tags"})
_LONGEST_DATA_PACK = 2**16


class Tap(Protocol):
    """Is shown all that passes on a wire, in order. It may not raise."""

    def received(self, state: State, packet: bytes) -> None: ...

    def sent(self, message: m.Message) -> None: ...


class Wire:
    """With `thorough`, packets that would be skipped are read too, each to its last byte."""

    def __init__(self, game: GameData, side: Side, *, thorough: bool = False) -> None:
        self.side, self._peer = side, side.peer
        self.thorough = thorough
        self.incoming = State.HANDSHAKE
        self.outgoing = State.HANDSHAKE
        self.compression_level = 6
        self.last_packet = ""
        self.tap: Tap | None = None
        self._framer = Framer()
        self.game = game

    @property
    def game(self) -> GameData:
        """Settable, because a server learns the version from the handshake."""
        return self._context.game

    @game.setter
    def game(self, game: GameData) -> None:
        self._schema = schema_of(game)
        self._bundle = game_data(game.version)
        """For the caches of what mods cannot change."""
        self._context = Context(game)
        self._motion_ids, self._ignored_ids = self._ids(*_MOTIONS), self._ids(*_AMONG_MOTIONS)
        self._metadata_ids = self._ids("entity_metadata")

    def renumber(self, numbering: Numbering) -> None:
        """Use a modded server's numbers, both ways, from the next packet on."""
        game = self.game.renumbered(numbering)
        self._schema = schema_of(game)
        self._context.game = game

    def _ids(self, *names: str) -> frozenset[int]:
        """Of the incoming packets whose id is one byte."""
        found = (self._schema.find(self._peer, State.PLAY, name) for name in names)
        return frozenset(packet.id for packet in found if packet and packet.id < 0x80)

    def enable_encryption(self, secret: bytes) -> None:
        """Applies to all that is sent from now on, and to all that has not been read yet."""
        self._framer.enable_encryption(secret)

    def feed(self, data: bytes) -> None:
        self._framer.feed(data)

    @property
    def is_drained(self) -> bool:
        """All that was fed has been read."""
        return self._framer.is_drained

    def next_message(self) -> m.Message | None:
        """The next message, or None until more bytes have been fed.

        An unreadable packet comes back as `Undecoded`. A bad frame raises `LimitExceeded` or
        `FramingError`, after which the connection must be closed.
        """
        while (packet := self._framer.next_packet()) is not None:
            if (message := self.read_packet(packet)) is not None:
                return message
        return None

    def read_packet(self, packet: bytes) -> m.Message | None:
        """Likewise for an id and a body that are at hand. None if nobody wants it."""
        if self.tap:
            self.tap.received(self.incoming, packet)
        try:
            short = 0 < len(packet) <= _LONGEST_REMEMBERED and self.incoming is State.PLAY
            if short and packet[0] in self._metadata_ids:
                self.last_packet = "entity_metadata"
                if plain := _plain_metadata_in(packet, self._bundle, self.thorough):
                    return plain
            message = self._read(Cursor(packet))
        except (DecodeError, LimitExceeded) as error:
            return self._undecoded(packet, error)
        if message is not None:
            self._observe(message, sent=False)
        return message

    def next_motions(self) -> m.Motions | None:
        """The entities' moves that come next, many times quicker than by `next_message`."""
        if self.incoming is not State.PLAY:
            return None
        read = _motion_reader(self._bundle, self.thorough)
        passed = functools.partial(self.tap.received, State.PLAY) if self.tap else None
        run = self._framer.next_run(
            self._motion_ids, read, () if self.thorough else self._ignored_ids, passed
        )
        if not run:
            return None
        self.last_packet = "an entity's move"
        return m.Motions(run)

    def send(self, message: m.Message, packets: tuple[bytes, ...] | None = None) -> bytes:
        """The bytes to write, which are none if this version has no packet for the message.

        `packets` saves writing it again, if `configuration_packets` already has.
        Raises `ProtocolError`, and changes nothing, if the message is not ours to send in this
        state or holds a value that the packet cannot.
        """
        if self.tap:
            self.tap.sent(message)
        if self.outgoing is State.PLAY and type(message) in _REPEATED:
            packets = _packets_of(message, self._bundle, self.side)
            return self._framer.frames(packets, self.compression_level)
        data = self._framer.frames(packets or self._packets(message), self.compression_level)
        if data:
            self._observe(message, sent=True)
        return data

    def matches(self, claimed: Stack | m.HashedStack | None, actual: Stack | None) -> bool:
        """Whether what a `Click` says that a slot holds is what it does hold."""
        return matches(claimed, actual, self._context)

    def _undecoded(self, packet: bytes, error: ProtocolError) -> m.Undecoded:
        name, from_server = self.last_packet, self.side is Side.CLIENT
        # From a modded server, an absurd size is more likely our misreading than its malice.
        if isinstance(error, LimitExceeded) and not from_server:
            raise error
        in_play = from_server and self.incoming is State.PLAY
        kept = salvaged(packet, self._schema, self._context) if in_play else None
        return m.Undecoded(name, str(error), name in INVENTORY_PACKETS, kept)

    def _read(self, cursor: Cursor) -> m.Message | None:
        packet = self._identify(cursor)
        if packet.name in _DATA_PACK and len(cursor.data) <= _LONGEST_DATA_PACK:
            return _data_pack_in(cursor.data, self.incoming, self._bundle, self.thorough)
        return self._read_body(packet, cursor)

    def _read_body(self, packet: Packet, cursor: Cursor) -> m.Message | None:
        reading = adapters.reading_for(self._peer, self.incoming, packet.name)
        if reading and reading.raw:
            fields = {"packet": packet, "body": cursor.data[cursor.at :]}
            if self.thorough:
                _read_whole(packet, cursor)
        elif self.thorough or packet.name in INVENTORY_PACKETS:
            fields = _read_whole(packet, cursor)
        elif reading is not None:
            fields = _read_wanted(packet, cursor, reading)
        if reading is None:
            return None
        self._context.state = self.incoming
        try:
            return reading.convert(
                fields | {"gave_up": True} if cursor.gave_up else fields, self._context
            )
        except MISSHAPEN as error:
            raise DecodeError(f"a field makes no sense: {error!r}") from error

    def _identify(self, cursor: Cursor) -> Packet:
        self.last_packet = "unknown"
        number = cursor.varint()
        packet = self._schema.find(self._peer, self.incoming, number)
        if packet is None:
            self.last_packet = f"{number:#04x}"
            raise DecodeError(f"no packet has this id in the {self.incoming.value} state")
        self.last_packet = packet.name
        return packet

    def _packets(self, message: m.Message) -> tuple[bytes, ...]:
        kind = type(message)
        writing = adapters.writing_for(self.side, kind)
        if writing is None:
            raise ProtocolError(f"a {self.side.value} does not send {kind.__name__}")
        self._context.state = self.outgoing
        try:
            adapted = list(writing.convert(message, self._context))
        except MISSHAPEN as error:
            raise ProtocolError(f"cannot send {kind.__name__}: {error!r}") from error
        return tuple(filter(None, starmap(self._write, adapted)))

    def _write(self, name: str, fields: Fields) -> bytes:
        if packet := self._schema.find(self.side, self.outgoing, name):
            return packet.write(fields)
        if self._schema.has(self.side, name):
            raise ProtocolError(f"{name} cannot be sent in the {self.outgoing.value} state")
        return b""

    def _observe(self, message: m.Message, sent: bool) -> None:
        if type(message) not in _OBSERVED:
            return
        match message:
            case m.Handshake(intent=intent):
                status = intent == m.Intent.STATUS
                self.incoming = self.outgoing = State.STATUS if status else State.LOGIN
            case m.LoginSuccess() if not self.game.version.has(Feature.CONFIGURATION):
                self.incoming = self.outgoing = State.PLAY
            case m.SetCompression(threshold=threshold):
                self._framer.threshold = threshold
            case m.Registries(registries=registries) | m.JoinGame(registries=registries):
                self._context.learn(registries)
            case _ if sent:
                self.outgoing = _TRANSITIONS.get(type(message), self.outgoing)
            case _:
                self.incoming = _TRANSITIONS.get(type(message), self.incoming)


def configuration_packets(message: m.Registries | m.Tags, game: GameData) -> tuple[bytes, ...]:
    """For a server to keep, and give to `Wire.send` at each login."""
    wire = Wire(game, Side.SERVER)
    wire.outgoing = State.CONFIGURATION
    return wire._packets(message)


def play_packets(message: m.Message, game: GameData) -> tuple[bytes, ...]:
    """Likewise, for a large message of the play state."""
    wire = Wire(game, Side.SERVER)
    wire.outgoing = State.PLAY
    return wire._packets(message)


@functools.cache
def _in_play(game: GameData, side: Side, thorough: bool) -> Wire:
    """For the packets whose form depends on nothing but the version."""
    wire = Wire(game, side, thorough=thorough)
    wire.incoming = wire.outgoing = State.PLAY
    return wire


@functools.cache
def _motion_reader(game: GameData, thorough: bool) -> Callable[[bytes], m.Motion | None]:
    """Every bot near an entity gets the same bytes, so only the first reads them."""

    @functools.lru_cache(_REMEMBERED)
    def read(packet: bytes) -> m.Motion | None:
        try:
            message = _in_play(game, Side.CLIENT, thorough)._read(Cursor(packet))
        except (DecodeError, LimitExceeded):
            return None  # `next_message` will say why
        return message if isinstance(message, m.Motion) else None

    return read


@functools.lru_cache(_REMEMBERED)
def _plain_metadata_in(packet: bytes, game: GameData, thorough: bool) -> m.Message | None:
    """Likewise. None if the meaning may depend on the server's registries."""
    cursor = Cursor(packet)
    try:
        message = _in_play(game, Side.CLIENT, thorough)._read(cursor)
    except DecodeError:
        return None  # Reading it with the server's own numbers may work, or will say why.
    if cursor.gave_up:
        return None
    entries = message.entries.values() if isinstance(message, m.EntityData) else ()
    return message if all(kind in _PLAIN_METADATA for kind, _ in entries) else None


@functools.lru_cache(32)
def _data_pack_in(packet: bytes, state: State, game: GameData, thorough: bool) -> m.Message | None:
    """These are most of the cost of a login, and every bot on a server gets the same."""
    wire, cursor = Wire(game, Side.CLIENT, thorough=thorough), Cursor(packet)
    wire.incoming = state
    return wire._read_body(wire._identify(cursor), cursor)


@functools.lru_cache(_REMEMBERED)
def _packets_of(message: m.Message, game: GameData, side: Side) -> tuple[bytes, ...]:
    return _in_play(game, side, False)._packets(message)


def _read_wanted(packet: Packet, cursor: Cursor, reading: Reading) -> Fields:
    start, fields = cursor.at, packet.read(cursor, reading.last_field)
    if reading.further and cursor.data.find(reading.further[0], cursor.at) >= 0:
        cursor.at = start
        with suppress(DecodeError, LimitExceeded):  # A mod's block entity must not cost the chunk.
            return packet.read(cursor, reading.further[1])
    return fields


def _read_whole(packet: Packet, cursor: Cursor) -> Fields:
    fields = packet.read(cursor)
    if cursor.gave_up:
        raise DecodeError(cursor.gave_up)
    if cursor.remaining:
        raise DecodeError(f"{cursor.remaining} bytes are left over")
    return fields

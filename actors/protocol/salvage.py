"""What can still be learnt from a server's packet that could not be read to its end."""

import attrs

from actors.protocol import adapters
from actors.protocol import messages as m
from actors.protocol.adapters.context import Context
from actors.protocol.codec.cursor import Cursor
from actors.protocol.errors import DecodeError, LimitExceeded
from actors.protocol.schema import MISSHAPEN, Schema
from actors.protocol.states import Side, State

INVENTORY_PACKETS = frozenset(
    {"window_items", "set_slot", "set_cursor_item", "set_player_inventory"}
)

_SAID_TO_ALL, _SAID_TO_ONE = ("me", "say", "teammsg", "tm"), ("msg", "tell", "w")
_CHAT_COMMANDS = m.Commands(
    (
        m.CommandNode(None, None, tuple(range(4, 4 + len(_SAID_TO_ALL + _SAID_TO_ONE)))),
        m.CommandNode("action", "minecraft:message"),
        m.CommandNode("message", "minecraft:message"),
        m.CommandNode("targets", "minecraft:entity", (2,)),
        *(m.CommandNode(name, None, (1 if name == "me" else 2,)) for name in _SAID_TO_ALL),
        *(m.CommandNode(name, None, (3,)) for name in _SAID_TO_ONE),
    ),
    0,
)
"""The game's own commands that must be signed. A server rejects them unsigned."""


def salvaged(data: bytes, schema: Schema, context: Context) -> m.Message | None:
    """A message to apply in place of this packet of play, or None if nothing is sure."""
    try:
        return _salvaged(Cursor(data), schema, context)
    except (DecodeError, LimitExceeded, *MISSHAPEN):
        return None  # The caller reports the first failure.


def _salvaged(cursor: Cursor, schema: Schema, context: Context) -> m.Message | None:
    packet = schema.find(Side.SERVER, State.PLAY, cursor.varint())
    reading = packet and adapters.reading_for(Side.SERVER, State.PLAY, packet.name)
    if not (packet and reading):
        return None
    if packet.name == "declare_commands":
        return _CHAT_COMMANDS
    if packet.name == "map_chunk":
        fields = packet.read(cursor, "z")
        return m.ChunkData(fields["x"], fields["z"], b"")  # What we held there is out of date.
    if packet.name not in INVENTORY_PACKETS:
        return None
    cursor.keeps_part = True
    fields = packet.read(cursor)
    if not cursor.gave_up:
        return None
    message = reading.convert(fields, context)
    if isinstance(message, m.WindowItems) and not fields["carriedItem"]:
        return attrs.evolve(message, read=sum(map(bool, fields["items"])))
    return message

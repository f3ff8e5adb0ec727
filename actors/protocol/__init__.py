"""The Minecraft protocol with no I/O: bytes in, typed messages out, for every version."""

from actors.protocol import messages, nbt
from actors.protocol.chunks import Section, decode_sections, encode_sections
from actors.protocol.errors import DecodeError, FramingError, LimitExceeded, ProtocolError
from actors.protocol.messages import Message
from actors.protocol.states import Side, State
from actors.protocol.text import render
from actors.protocol.wire import Wire

__all__ = [
    "DecodeError",
    "FramingError",
    "LimitExceeded",
    "Message",
    "ProtocolError",
    "Section",
    "Side",
    "State",
    "Wire",
    "decode_sections",
    "encode_sections",
    "messages",
    "nbt",
    "render",
]

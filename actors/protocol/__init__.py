"""The Minecraft protocol with no I/O: bytes in, typed messages out, for every version."""

from actors.protocol.chunks import Section as Section
from actors.protocol.chunks import decode_sections as decode_sections
from actors.protocol.chunks import encode_sections as encode_sections
from actors.protocol.errors import DecodeError as DecodeError
from actors.protocol.errors import FramingError as FramingError
from actors.protocol.errors import LimitExceeded as LimitExceeded
from actors.protocol.errors import ProtocolError as ProtocolError
from actors.protocol.states import Side as Side
from actors.protocol.states import State as State
from actors.protocol.text import render as render
from actors.protocol.wire import Wire as Wire

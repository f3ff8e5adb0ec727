"""How adapters are declared, and conversions that many of them share.

A reading turns one packet into a message, or into None to skip it. A writing yields the packets
for a message; it may give fields that only some versions have, since the others ignore them.
"""

from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, TypeAlias

import attrs

from actors.game import BlockPos, Vec3
from actors.protocol.adapters.context import Context
from actors.protocol.codec.scalars import Fields
from actors.protocol.messages import Message
from actors.protocol.states import Side

CLIENT, SERVER = Side.CLIENT, Side.SERVER

Packets: TypeAlias = Iterator[tuple[str, Fields]]
Read: TypeAlias = Callable[[Fields, Context], Message | None]
Write: TypeAlias = Callable[[Any, Context], Packets]


@attrs.frozen
class Reading:
    sender: Side
    packets: tuple[str, ...]
    """Names, or "state.name" where states use one name for different things."""
    convert: Read
    last_field: str | None = None
    """What follows it in the packet is not wanted, and is left unread."""
    further: tuple[bytes, str] | None = None
    """Unless it has these bytes: then it is read up to this field, if it can be."""
    raw: bool = False
    """Its only fields are the `packet` and its `body`, for it to read in its own time."""


@attrs.frozen
class Writing:
    sender: Side
    message: type[Message]
    convert: Write


def reads(
    sender: Side, *packets: str, until: str | None = None, further: tuple[bytes, str] | None = None
) -> Callable[[Read], Reading]:
    return lambda convert: Reading(sender, packets, convert, until, further)


def writes(sender: Side, message: type[Message]) -> Callable[[Write], Writing]:
    return lambda convert: Writing(sender, message, convert)


def plain(
    sender: Side, kind: type[Message], packet: str, /, **field_of: str
) -> tuple[Reading, Writing]:
    """Both adapters for a message whose attributes are a packet's fields under other names."""

    def read(fields: Fields, context: Context) -> Message:
        return kind(**{attribute: fields[field] for attribute, field in field_of.items()})

    def write(message: Message, context: Context) -> Packets:
        fields = {field: getattr(message, attribute) for attribute, field in field_of.items()}
        yield packet.rpartition(".")[2], fields

    return Reading(sender, (packet,), read), Writing(sender, kind, write)


def declared_in(*modules: ModuleType) -> tuple[Reading | Writing, ...]:
    """The decorated functions of these modules, and the pairs in their `PLAIN` tables."""
    found: list[Reading | Writing] = []
    for module in modules:
        found += (value for value in vars(module).values() if isinstance(value, Reading | Writing))
        found += (adapter for pair in getattr(module, "PLAIN", ()) for adapter in pair)
    return tuple(found)


def vec(fields: Fields, prefix: str = "") -> Vec3:
    return Vec3(fields[prefix + "x"], fields[prefix + "y"], fields[prefix + "z"])


def cell(fields: Fields) -> BlockPos:
    return BlockPos(fields["x"], fields["y"], fields["z"])


def xyz(point: Iterable[float], prefix: str = "") -> Fields:
    x, y, z = point
    return {prefix + "x": x, prefix + "y": y, prefix + "z": z}

"""Each version's packets, as dicts, turned into the one set of messages and back."""

import functools

from actors.protocol.adapters import (
    actions,
    chat,
    conditions,
    displays,
    entities,
    offers,
    player,
    recipes,
    session,
    signs,
    vehicles,
    windows,
    world,
)
from actors.protocol.adapters.base import Reading, Writing, declared_in
from actors.protocol.messages import Message
from actors.protocol.states import Side, State

_ADAPTERS = declared_in(
    actions,
    chat,
    conditions,
    displays,
    signs,
    entities,
    offers,
    player,
    recipes,
    session,
    vehicles,
    windows,
    world,
)
_READINGS = {
    (adapter.sender, packet): adapter
    for adapter in _ADAPTERS
    if isinstance(adapter, Reading)
    for packet in adapter.packets
}
_WRITINGS = {
    (adapter.sender, adapter.message): adapter
    for adapter in _ADAPTERS
    if isinstance(adapter, Writing)
}


@functools.cache
def reading_for(sender: Side, state: State, packet: str) -> Reading | None:
    """None for a packet that nobody wants."""
    return _READINGS.get((sender, f"{state}.{packet}")) or _READINGS.get((sender, packet))


def writing_for(sender: Side, message: type[Message]) -> Writing | None:
    return _WRITINGS.get((sender, message))

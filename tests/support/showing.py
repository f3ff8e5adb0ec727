"""Holograms and NPCs as plugins make them: packets for entities that the server does not have."""

import itertools
from uuid import UUID

from actors.game import Vec3
from actors.protocol import messages as m

_KINDS = {
    "custom_name": "optional_component",
    "custom_name_visible": "boolean",
    "shared_flags": "byte",
    "client_flags": "byte",
    "text": "component",
    "width": "float",
    "height": "float",
}


class Plugin:
    def __init__(self, game, send):
        self._game, self.send, self._ids = game, send, itertools.count(9000)

    def spawn(self, name, position, uuid=None, **data):
        kind, number = self._game.entities.named(name), next(self._ids)
        self.send(
            m.SpawnEntity(number, uuid or UUID(int=number), kind, Vec3(*map(float, position)))
        )
        if data:
            entries = {
                kind.metadata.index(key): (_KINDS[key], value) for key, value in data.items()
            }
            self.send(m.EntityData(number, entries))
        return number

    def hologram(self, position, *lines):
        """Marker armour stands, the last line's at `position`, spawned from the bottom up."""
        x, y, z = position
        flags = {"shared_flags": 0x20, "client_flags": 0x10, "custom_name_visible": True}
        for row, line in enumerate(reversed(lines)):
            self.spawn("armor_stand", (x, y + 0.3 * row, z), custom_name=line, **flags)

    def player(self, name, position, *, version=2, listed=True):
        """An NPC, unless it is listed and its UUID is of another version."""
        uuid = UUID(int=next(self._ids), version=version)
        self.send(m.PlayerInfo((m.PlayerEntry(uuid, name, listed=listed),)))
        return self.spawn("player", position, uuid), uuid

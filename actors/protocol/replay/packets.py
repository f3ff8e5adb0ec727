"""Reading a server's packets, and framing them for spectators.

A spectator's link is not encrypted, so a packet is compressed once and its frame serves them all.
"""

import math
from uuid import UUID

from actors.game import GameData
from actors.protocol import adapters
from actors.protocol import messages as m
from actors.protocol.adapters.context import Context
from actors.protocol.codec.cursor import Cursor, signed
from actors.protocol.codec.scalars import Fields
from actors.protocol.framing import Framer
from actors.protocol.schema import Packet, schema_for
from actors.protocol.states import Side, State

THRESHOLD = 256
"""From this size a packet is compressed."""
SPECTATOR = m.LoginSuccess(UUID("5bec7a70-0000-3000-8000-6d63626f6479"), "_spectator")
"""Who every spectator is, since the user's own account may be the bot's."""

_QUICKEST = 1
_SWING, _SWING_OFF_HAND = 0, 3  # Minestom's EntityAnimationPacket
_WHACK = {"type": 1, "duration": 6}  # Minestom's SwingAnimation.DEFAULT


class Packets:
    """Those that a server sends in one state."""

    def __init__(self, game: GameData, state: State) -> None:
        self._schema, self._state = schema_for(game.version), state
        self._context = Context(game)
        self._framer = Framer()
        self._framer.threshold = THRESHOLD

    def find(self, id_or_name: int | str) -> Packet | None:
        return self._schema.find(Side.SERVER, self._state, id_or_name)

    def name_of(self, packet: bytes) -> str:
        found = self.find(Cursor(packet).varint())
        return found.name if found else ""

    def read(self, packet: bytes, last_field: str | None = None) -> Fields:
        cursor = Cursor(packet)
        return self._known(cursor.varint()).read(cursor, last_field)

    def message(self, name: str, fields: Fields) -> m.Message | None:
        reading = adapters.reading_for(Side.SERVER, self._state, name)
        return reading.convert(fields, self._context) if reading else None

    def frame(self, packet: bytes) -> bytes:
        return self._framer.frames((packet,), _QUICKEST)

    def write(self, name: str, fields: Fields) -> bytes:
        """As a frame."""
        return self.frame(self._known(name).write(fields))

    def tags(self, packet: bytes) -> bytes:
        """Without those of dialogs, by which a server puts its own buttons in the pause menu."""
        if b"dialog" not in packet:
            return self.frame(packet)
        groups = self.read(packet)["tags"]
        for group in groups:
            if group["tagType"].rpartition(":")[2] == "dialog":
                group["tags"] = [tag | {"entries": []} for tag in group["tags"]]
        return self.write("tags", {"tags": groups})

    def camera(self, entity_id: int) -> bytes:
        return self.write("camera", {"cameraId": entity_id})

    def head(self, entity_id: int, yaw: float) -> bytes:
        return self.write("entity_head_rotation", {"entityId": entity_id, "headYaw": angle(yaw)})

    def swing(self, entity_id: int, *, off_hand: bool) -> bytes:
        if self.find("swing_animation"):
            return self.write("swing_animation", {"entityId": entity_id, "hand": off_hand} | _WHACK)
        animation = _SWING_OFF_HAND if off_hand else _SWING
        return self.write("animation", {"entityId": entity_id, "animation": animation})

    def _known(self, id_or_name: int | str) -> Packet:
        if (packet := self.find(id_or_name)) is None:
            raise KeyError(id_or_name)
        return packet


def angle(degrees: float) -> int:
    """In 256ths of a turn."""
    return signed(math.floor(degrees * 256 / 360), 8)

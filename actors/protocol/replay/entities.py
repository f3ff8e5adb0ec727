"""The entities and the player list that a client would hold."""

from collections.abc import Iterator
from uuid import UUID

import attrs

from actors.game import Vec3
from actors.protocol import messages as m
from actors.protocol.adapters.base import vec, xyz
from actors.protocol.codec.scalars import Fields
from actors.protocol.replay.kept import Kept
from actors.protocol.replay.packets import SPECTATOR, Packets, angle

MOST_ENTITIES = 20_000
_MOST_BYTES = 16 * 2**20
_SPAWNS = frozenset({"spawn_entity", "named_entity_spawn", "spawn_entity_experience_orb"})
_MOVES = frozenset(
    {"rel_entity_move", "entity_move_look", "entity_look", "entity_teleport"}
    | {"sync_entity_position", "move_minecart"}
)
_LINKS = frozenset({"set_passengers", "attach_entity"})
_VALUES = {
    "entity_metadata": "metadata",
    "entity_equipment": "equipments",
    "entity_update_attributes": "properties",
    "entity_head_rotation": "",
}
"""The packets that set some of an entity's values, and the field that lists them."""
_AXES = (m.Relative.X, m.Relative.Y, m.Relative.Z)


@attrs.define
class _Spawn:
    packet: str
    fields: Fields
    """Brought up to date as it moves."""

    @property
    def uuid(self) -> UUID | None:
        return self.fields.get("objectUUID", self.fields.get("playerUUID"))


class Entities:
    """The bot is one of them, but the server never spawns or moves it."""

    PACKETS = _SPAWNS | _MOVES | _LINKS | {*_VALUES, "entity_destroy"}

    def __init__(self, packets: Packets, players: "Players", bot_id: int) -> None:
        self._packets, self._listed, self._bot_id = packets, players.kept, bot_id
        self._profiles = Kept[int](_MOST_BYTES)
        """Of players as they were spawned. A plugin lists its NPCs only for that moment."""
        self._spawns: dict[int, _Spawn] = {}
        self.values = Kept[int](_MOST_BYTES)
        self.links = Kept[int](_MOST_BYTES)
        """Riders and leads, which a client forgets unless it knows both ends."""

    def replay(self) -> Iterator[bytes]:
        """All but the bot and the links."""
        for entity_id, spawn in self._spawns.items():
            if spawn.uuid not in self._listed:
                yield from self._profiles.of(entity_id)
            yield self._packets.write(spawn.packet, spawn.fields)
            yield from self.values.of(entity_id)

    def take(self, name: str, packet: bytes) -> bytes | None:
        fields = self._packets.read(packet)
        if name == "entity_destroy":
            gone = [each for each in fields["entityIds"] if each != self._bot_id]
            for each in gone:
                self.forget(each)
            return self._packets.write(name, {"entityIds": gone})
        entity_id, frame = fields["entityId"], self._packets.frame(packet)
        spawn, is_bot = self._spawns.get(entity_id), entity_id == self._bot_id
        if name in _SPAWNS and not is_bot:
            self.forget(entity_id)
            if len(self._spawns) < MOST_ENTITIES:
                spawn = self._spawns[entity_id] = _Spawn(name, fields)
                for number, entry in enumerate(self._listed.of(spawn.uuid)):
                    self._profiles.put(entity_id, number, entry)
        elif name in _MOVES and spawn:
            spawn.fields |= self._moved(name, fields, vec(spawn.fields))
        elif name in _LINKS and (spawn or is_bot):
            self.links.put(entity_id, name, frame)
        elif name in _VALUES and (spawn or is_bot):
            # Each entry's first field says which value it is.
            which = tuple(next(iter(entry.values())) for entry in fields.get(_VALUES[name], ()))
            self.values.put(entity_id, (name, hash(which)), frame)
        else:
            return None
        return frame

    def forget(self, entity_id: int) -> None:
        self._spawns.pop(entity_id, None)
        for kept in (self.values, self.links, self._profiles):
            kept.drop(entity_id)

    def _moved(self, name: str, fields: Fields, at: Vec3) -> Fields:
        turn = {}
        match motion := self._packets.message(name, fields):
            case m.MoveEntity():
                at = at.offset(*motion.delta)
            case m.PlaceEntity():
                parts = zip(at, motion.position, _AXES, strict=True)
                at = Vec3(*(new + old * (axis in motion.relative) for old, new, axis in parts))
            case _ if fields["steps"]:
                at = vec(fields["steps"][-1]["position"])
        if isinstance(motion, m.Motion) and motion.yaw is not None and motion.pitch is not None:
            turn = {"yaw": angle(motion.yaw), "pitch": angle(motion.pitch)}
        if not all(abs(along) < 1e9 for along in at):
            raise ValueError("an entity is outside any world")
        return xyz(at) | turn | {"velocity": xyz((0, 0, 0))}


class Players:
    """The player list, without the keys that sign chat."""

    PACKETS = frozenset({"player_info", "player_remove"})

    def __init__(self, packets: Packets) -> None:
        self._packets = packets
        self.kept = Kept[UUID | None](_MOST_BYTES)

    def take(self, name: str, packet: bytes) -> bytes:
        fields = self._packets.read(packet)
        if name == "player_info":
            return b"".join(self._enter(fields["action"], entry) for entry in fields["data"])
        gone = [uuid for uuid in fields["players"] if uuid != SPECTATOR.uuid]
        for uuid in gone:
            self.kept.drop(uuid)
        return self._packets.write(name, {"players": gone})

    def _enter(self, action: dict[str, bool], entry: Fields) -> bytes:
        uuid, is_new = entry["uuid"], entry["uuid"] not in self.kept
        if uuid == SPECTATOR.uuid or (is_new and not action["add_player"]):
            return b""
        action = action | {"add_player": is_new, "initialize_chat": False, "update_latency": False}
        if not any(action.values()):
            return b""
        frame = self._packets.write("player_info", {"action": action, "data": [entry]})
        self.kept.put(uuid, tuple(action.values()), frame)
        return frame

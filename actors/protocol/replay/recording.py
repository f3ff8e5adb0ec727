"""What a server has shown since one login, for spectators who come at any time.

Only the packets named here, in `Chunks`, `Entities` and `Players` reach a spectator. So chat,
titles, maps, windows, books, dialogs, links, cookies, transfers, resource packs and plugins'
messages never do, nor whatever a later release adds.
"""

import secrets
from collections.abc import Callable, Iterator, Sequence

from actors.game import Feature, GameData
from actors.protocol import messages as m
from actors.protocol.codec.scalars import Fields
from actors.protocol.replay.chunks import Chunk, Chunks
from actors.protocol.replay.entities import Entities, Players
from actors.protocol.replay.kept import Kept
from actors.protocol.replay.packets import Packets
from actors.protocol.states import State

_PASSING = frozenset(
    {"animation", "swing_animation", "hurt_animation", "damage_event", "entity_status", "collect"}
    | {"entity_velocity", "set_projectile_power", "step_tick", "world_event"}
    | {"block_break_animation", "block_action", "add_transient_block"}
    | {"sound_effect", "entity_sound_effect", "stop_sound"}
)
"""Of no use to one who comes later."""
_OF_THE_SERVER = frozenset(
    {"tags", "feature_flags", "difficulty", "set_ticking_state"}
    | {"update_view_distance", "simulation_distance"}
)
_OF_THE_DIMENSION = frozenset(
    {"update_time", "game_state_change", "update_view_position", "initialize_world_border"}
    | {"world_border_center", "world_border_size", "world_border_lerp_size"}
)
_WEATHER = (
    *(m.GameEventKind.START_RAIN, m.GameEventKind.STOP_RAIN),
    *(m.GameEventKind.RAIN_LEVEL, m.GameEventKind.THUNDER_LEVEL),
)
_AS_SPECTATOR: Fields = dict.fromkeys(("gamemode", "gameMode"), m.GameMode.SPECTATOR) | {
    "death": None,
    "copyMetadata": 0,
}
_NO_KNOCKBACK: Fields = {"playerKnockback": None} | {f"playerMotion{axis}": 0.0 for axis in "XYZ"}
_MOST_BYTES = 8 * 2**20
_MOST_PARTICLES = 4096
"""In one packet. A client makes them all, however many."""
_BEYOND_THE_VIEW = 3
"""The game's client keeps so many more chunks each way than the view distance."""


class Recording:
    """Everything here is given as frames, compressed from `THRESHOLD`."""

    def __init__(
        self, game: GameData, bot: m.LoginSuccess, configuration: Sequence[bytes], login: bytes
    ) -> None:
        self.game, self.bot, self.configuration = game, bot, configuration
        self.packets = Packets(game, State.PLAY)
        self.listeners: list[Callable[[bytes], None]] = []
        """Each is given what follows a `replay`."""
        self.respawns = 0
        fields = self.packets.read(login)
        self.bot_id: int = fields["entityId"]
        self.spectator_id = 2**30 + secrets.randbelow(2**29)
        """The server cannot aim a packet at an id that it does not know."""
        self._login = _as_spectator(fields) | {
            "entityId": self.spectator_id,
            "isHardcore": False,
            "reducedDebugInfo": False,
            "onlineMode": False,
            "enforcesSecureChat": True,  # Or the client covers a corner with a warning.
        }
        self._view_distance: int = fields["viewDistance"]
        self._server = Kept[None](_MOST_BYTES)
        self._players = Players(self.packets)
        self._enter_dimension()

    def has_chunk(self, chunk: Chunk) -> bool:
        return chunk in self._chunks

    @property
    def lists_bot(self) -> bool:
        return self.bot.uuid in self._players.kept

    def join(self, *, again: bool) -> Iterator[bytes]:
        """Puts a client in the bot's dimension. Players are listed before any is spawned."""
        yield self.packets.write("login", self._login)
        if again and not self.game.version.has(Feature.CONFIGURATION):
            # Only a respawn moves the client's player to the new world, so Velocity sends both.
            place = {"dimension": self._login["worldType"], "previousGamemode": 0xFF}
            yield self.packets.write("respawn", self._login | place)
        yield from self._server.all()
        yield from self._players.kept.all()

    def replay(self, centre: Chunk) -> Iterator[bytes]:
        """The dimension as it is now, but for the bot."""
        yield from self._dimension.all()
        yield from self._chunks.replay(centre)
        yield from self._entities.replay()

    def about_bot(self) -> Iterator[bytes]:
        """To follow its spawning."""
        yield from self._entities.values.of(self.bot_id)
        yield from self._entities.links.all()

    def unlist_players(self) -> bytes:
        return self.packets.write("player_remove", {"players": self._players.kept.subjects})

    def swing(self, *, off_hand: bool) -> None:
        if self.listeners:
            self._tell(self.packets.swing(self.bot_id, off_hand=off_hand))

    def take(self, name: str, packet: bytes) -> None:
        """Raises `ProtocolError`, or one of `MISSHAPEN`."""
        if frame := self._taken(name, packet):
            self._tell(frame)

    def _tell(self, frame: bytes) -> None:
        for listener in self.listeners:
            listener(frame)

    def _taken(self, name: str, packet: bytes) -> bytes | None:
        for part in (self._entities, self._chunks, self._players):
            if name in part.PACKETS:
                return part.take(name, packet)
        if name in _OF_THE_SERVER:
            return self._take_setting(name, packet)
        if name in _OF_THE_DIMENSION:
            return self._take_condition(name, packet)
        if name == "respawn":
            return self._respawn(_as_spectator(self.packets.read(packet)))
        if name == "explosion":
            return self._explode(self.packets.read(packet))
        if self.listeners and (name in _PASSING or self._are_few_particles(name, packet)):
            return self.packets.frame(packet)
        return None

    def _take_setting(self, name: str, packet: bytes) -> bytes:
        frame = self.packets.tags(packet) if name == "tags" else self.packets.frame(packet)
        if name == "update_view_distance":
            self._view_distance = self.packets.read(packet)["viewDistance"]
        self._server.put(None, name, frame)
        return frame

    def _take_condition(self, name: str, packet: bytes) -> bytes | None:
        fields, frame = self.packets.read(packet), self.packets.frame(packet)
        if name == "game_state_change" and fields["reason"] not in _WEATHER:
            return None
        if name == "update_view_position":
            radius = max(self._view_distance, 2) + _BEYOND_THE_VIEW
            self._chunks.drop_beyond((fields["chunkX"], fields["chunkZ"]), radius)
        clocks = tuple(clock["id"] for clock in fields.get("clockUpdates", ()))
        self._dimension.put(None, (name, fields.get("reason"), hash(clocks)), frame)
        return frame

    def _respawn(self, fields: Fields) -> bytes | None:
        """Within a dimension the client keeps its world, and only the bot is new."""
        self.respawns += 1
        self._entities.forget(self.bot_id)
        if _dimension_in(fields) == _dimension_in(self._login):
            return None
        self._login |= fields | {"worldType": fields.get("dimension")}
        self._enter_dimension()
        return self.packets.write("respawn", fields)

    def _enter_dimension(self) -> None:
        self._dimension = Kept[None](_MOST_BYTES)
        self._chunks = Chunks(self.packets)
        self._entities = Entities(self.packets, self._players, self.bot_id)

    def _explode(self, fields: Fields) -> bytes:
        if isinstance(explosion := self.packets.message("explosion", fields), m.Explosion):
            for cell in explosion.destroyed:
                self._chunks.set_block(cell, self.game.blocks.state("air"))
        return self.packets.write("explosion", fields | _NO_KNOCKBACK)

    def _are_few_particles(self, name: str, packet: bytes) -> bool:
        if name != "world_particles":
            return False
        fields = self.packets.read(packet)
        return bool(fields["amount" if "amount" in fields else "particles"] <= _MOST_PARTICLES)


def _as_spectator(fields: Fields) -> Fields:
    """Of a login or a respawn."""
    place = {"worldState": fields["worldState"] | _AS_SPECTATOR} if "worldState" in fields else {}
    return fields | _AS_SPECTATOR | place


def _dimension_in(fields: Fields) -> str:
    return str(fields["worldState"]["name"] if "worldState" in fields else fields["worldName"])

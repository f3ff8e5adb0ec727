"""What the server says about our own player, and the list of players."""

import itertools
import math

from actors.game import ZERO, Vec3
from actors.game.names import with_namespace, without_namespace
from actors.protocol import messages as m
from actors.protocol.adapters import registries
from actors.protocol.adapters.base import SERVER, Packets, plain, reads, vec, writes, xyz
from actors.protocol.adapters.context import Context
from actors.protocol.adapters.displays import shown
from actors.protocol.codec.scalars import Fields, finite
from actors.protocol.releases import V1_20_5, V1_21_2

_KEEP_ATTRIBUTES = 0x01
_SEA_LEVEL = 63
_AXES = m.Relative.X | m.Relative.Y | m.Relative.Z
_POSE = _AXES | m.Relative.YAW | m.Relative.PITCH
_AXIS_TO_VELOCITY = m.Relative.VELOCITY_X // m.Relative.X
_ABILITIES = ("invulnerable", "flying", "may_fly", "instant_break")  # lowest bit first

_MINED = 0

PLAIN = (
    plain(SERVER, m.PlayersLeft, "player_remove", uuids="players"),
    plain(
        SERVER, m.Health, "update_health", health="health", food="food", saturation="foodSaturation"
    ),
    plain(
        SERVER,
        m.Experience,
        "experience",
        level="level",
        progress="experienceBar",
        total="totalExperience",
    ),
)


@reads(SERVER, "set_cooldown")
def read_cooldown(fields: Fields, context: Context) -> m.Cooldown:
    group = fields.get("cooldownGroup")
    item = context.game.items.of_id(fields["itemID"]).name if group is None else group
    return m.Cooldown(without_namespace(item), fields["cooldownTicks"])


@writes(SERVER, m.Cooldown)
def write_cooldown(message: m.Cooldown, context: Context) -> Packets:
    item = context.game.items.named(message.item)
    names = {"itemID": item.id, "cooldownGroup": with_namespace(item.name)}
    yield "set_cooldown", {**names, "cooldownTicks": message.ticks}


def _game_mode(number: int) -> m.GameMode:
    """As in the game, a mode that does not exist is survival."""
    return m.GameMode(number if 0 <= number < len(m.GameMode) else 0)


def _read_place(fields: Fields, context: Context) -> m.Respawn:
    keep = bool(fields.get("copyMetadata", 0) & _KEEP_ATTRIBUTES)
    if place := fields.get("worldState"):
        kind = context.name_of("dimension_type", place["dimension"])
        name = without_namespace(place["name"])
        return m.Respawn(name, kind, _game_mode(place["gamemode"]), keep, place["hashedSeed"])
    joining = "worldType" in fields
    kind, mode = ("worldType", "gameMode") if joining else ("dimension", "gamemode")
    return m.Respawn(
        without_namespace(fields["worldName"]),
        without_namespace(fields[kind]),
        _game_mode(fields[mode]),
        keep,
        fields["hashedSeed"],
    )


def _place(place: m.Respawn, context: Context) -> Fields:
    name, kind = with_namespace(place.dimension), with_namespace(place.dimension_type)
    fields = {
        **dict.fromkeys(("name", "worldName"), name),
        **dict.fromkeys(("dimension", "worldType"), kind),
        **dict.fromkeys(("gamemode", "gameMode"), place.game_mode),
        "previousGamemode": 0xFF,
        "previousGameMode": -1,
        "previousModeOrZero": 0,
        "hashedSeed": place.hashed_seed,
        "isDebug": False,
        "isFlat": False,
        "portalCooldown": 0,
        "seaLevel": _SEA_LEVEL,
    }
    if context.protocol < V1_20_5:
        return fields
    dimension = context.id_of("dimension_type", place.dimension_type)
    return {"worldState": fields | {"dimension": dimension}}


@reads(SERVER, "login")
def read_join(fields: Fields, context: Context) -> m.JoinGame:
    return m.JoinGame(
        fields["entityId"],
        _read_place(fields, context),
        fields["viewDistance"],
        fields.get("enforcesSecureChat", False),
        registries.from_codec(fields.get("dimensionCodec", {})),
        fields["isHardcore"],
        tuple(name.removeprefix("minecraft:") for name in fields["worldNames"]),
    )


@writes(SERVER, m.JoinGame)
def write_join(message: m.JoinGame, context: Context) -> Packets:
    fields = {
        "entityId": message.entity_id,
        "isHardcore": message.hardcore,
        "worldNames": list(map(with_namespace, message.dimensions or [message.place.dimension])),
        "dimensionCodec": registries.to_codec(message.registries),
        "maxPlayers": 20,
        "viewDistance": message.view_distance,
        "simulationDistance": message.view_distance,
        "reducedDebugInfo": False,
        "enableRespawnScreen": True,
        "doLimitedCrafting": False,
        "onlineMode": message.enforces_secure_chat,
        "enforcesSecureChat": message.enforces_secure_chat,
    }
    yield "login", fields | _place(message.place, context)


read_respawn = reads(SERVER, "respawn")(_read_place)


@writes(SERVER, m.Respawn)
def write_respawn(message: m.Respawn, context: Context) -> Packets:
    keep = _KEEP_ATTRIBUTES if message.keep_attributes else 0
    yield "respawn", _place(message, context) | {"copyMetadata": keep}


@reads(SERVER, "position")
def read_teleport(fields: Fields, context: Context) -> m.Teleport:
    if "dx" in fields:
        # flying-squid sends NaN here, and skipping the teleport would mean never spawning.
        velocity = Vec3(*(part if math.isfinite(part) else 0.0 for part in vec(fields, "d")))
        relative = fields["flags"] & ~m.Relative.NONE
    else:
        velocity, relative = ZERO, fields["flags"] & _POSE
        relative |= (relative & _AXES) * _AXIS_TO_VELOCITY
    rotation = fields["yaw"], fields["pitch"]
    return m.Teleport(fields["teleportId"], vec(fields), *rotation, velocity, m.Relative(relative))


@writes(SERVER, m.Teleport)
def write_teleport(message: m.Teleport, context: Context) -> Packets:
    relative = message.relative if context.protocol >= V1_21_2 else message.relative & _POSE
    fields = {"teleportId": message.id, "yaw": message.yaw, "pitch": message.pitch}
    motion = xyz(message.position) | xyz(map(finite, message.velocity), "d")
    yield "position", fields | motion | {"flags": relative}


@reads(SERVER, "player_rotation")
def read_rotate(fields: Fields, context: Context) -> m.Rotate:
    yaw = m.Relative.YAW if fields.get("relativeYaw") else m.Relative.NONE
    pitch = m.Relative.PITCH if fields.get("relativePitch") else m.Relative.NONE
    return m.Rotate(fields["yaw"], fields["pitch"], yaw | pitch)


@writes(SERVER, m.Rotate)
def write_rotate(message: m.Rotate, context: Context) -> Packets:
    fields = {
        "yaw": message.yaw,
        "pitch": message.pitch,
        "relativeYaw": m.Relative.YAW in message.relative,
        "relativePitch": m.Relative.PITCH in message.relative,
    }
    yield "player_rotation", fields


@reads(SERVER, "abilities")
def read_abilities(fields: Fields, context: Context) -> m.Abilities:
    granted = {name: bool(fields["flags"] >> bit & 1) for bit, name in enumerate(_ABILITIES)}
    flying, walking = finite(fields["flyingSpeed"]), finite(fields["walkingSpeed"])
    return m.Abilities(**granted, flying_speed=flying, walking_speed=walking)


@writes(SERVER, m.Abilities)
def write_abilities(message: m.Abilities, context: Context) -> Packets:
    fields = {
        "flags": sum(getattr(message, name) << bit for bit, name in enumerate(_ABILITIES)),
        "flyingSpeed": message.flying_speed,
        "walkingSpeed": message.walking_speed,
    }
    yield "abilities", fields


@reads(SERVER, "death_combat_event")
def read_death(fields: Fields, context: Context) -> m.Death:
    return m.Death(fields["playerId"], context.text_of(fields["message"]))


@writes(SERVER, m.Death)
def write_death(message: m.Death, context: Context) -> Packets:
    text = context.component(message.message)
    yield "death_combat_event", {"playerId": message.entity_id, "message": text}


@reads(SERVER, "statistics")
def read_statistics(fields: Fields, context: Context) -> m.Statistics:
    entries = fields["entries"]
    return m.Statistics(tuple(e["statisticId"] for e in entries if e["categoryId"] == _MINED))


@writes(SERVER, m.Statistics)
def write_statistics(message: m.Statistics, context: Context) -> Packets:
    entries = [{"categoryId": _MINED, "statisticId": n, "value": 1} for n in message.mined]
    yield "statistics", {"entries": entries}


@reads(SERVER, "player_info")
def read_player_info(fields: Fields, context: Context) -> m.PlayerInfo:
    unnamed = "" if fields["action"]["update_display_name"] else None
    return m.PlayerInfo(tuple(_read_entry(entry, unnamed, context) for entry in fields["data"]))


def _read_entry(entry: Fields, unnamed: str | None, context: Context) -> m.PlayerEntry:
    properties = entry["player"]["properties"] if entry["player"] else ()
    return m.PlayerEntry(
        entry["uuid"],
        entry["player"] and entry["player"]["name"],
        None if entry["gamemode"] is None else _game_mode(entry["gamemode"]),
        None if entry["listed"] is None else bool(entry["listed"]),
        next((each["value"] for each in properties if each["name"] == "textures"), None),
        shown(entry["displayName"], context) or unnamed,
    )


@writes(SERVER, m.PlayerInfo)
def write_player_info(message: m.PlayerInfo, context: Context) -> Packets:
    """The entries of one packet must all mention the same things."""
    for actions, entries in itertools.groupby(message.entries, _mentioned):
        data: list[Fields] = [
            {
                "uuid": entry.uuid,
                "player": {"name": entry.name, "properties": _properties(entry)},
                "gamemode": entry.game_mode,
                "listed": entry.listed,
                "displayName": context.component(entry.display_name)
                if entry.display_name
                else None,
            }
            for entry in entries
        ]
        yield "player_info", {"action": actions, "data": data}


def _properties(entry: m.PlayerEntry) -> list[Fields]:
    textures: Fields = {"name": "textures", "value": entry.textures, "signature": None}
    return [textures] if entry.textures else []


def _mentioned(entry: m.PlayerEntry) -> dict[str, bool]:
    return {
        "add_player": entry.name is not None,
        "update_game_mode": entry.game_mode is not None,
        "update_listed": entry.listed is not None,
        "update_display_name": entry.display_name is not None,
    }

"""Chunks, blocks, time, weather, the border and explosions."""

import collections

from actors.game import ZERO, BlockPos, Vec3
from actors.protocol import messages as m
from actors.protocol.adapters.base import SERVER, Packets, cell, plain, reads, vec, writes, xyz
from actors.protocol.adapters.context import Context
from actors.protocol.adapters.signs import SIGN_MARK, block_entity, signs_in
from actors.protocol.codec.scalars import Fields, finite
from actors.protocol.releases import V1_20_3, V1_21_2, V1_21_5, V1_21_11, V26_1

_NO_LIGHT: Fields = dict.fromkeys(
    (
        *("skyLightMask", "blockLightMask", "emptySkyLightMask", "emptyBlockLightMask"),
        *("skyLight", "blockLight"),
    ),
    b"",
)
_WANTED_EVENTS = frozenset(m.GameEventKind)
_DESTROY, _DESTROY_WITH_DECAY = 1, 2  # the other kinds of explosion leave the listed blocks
_EXPLOSION_PARTICLE_1_20_3 = 23
_EXPLOSION_SOUND = {"soundName": "minecraft:entity.generic.explode"}
_TNT_RADIUS = 4.0
_BORDER_EXTRAS = {"portalTeleportBoundary": 29_999_984, "warningBlocks": 5, "warningTime": 15}
_KNOCKBACK = ("playerMotionX", "playerMotionY", "playerMotionZ")

PLAIN = (
    plain(SERVER, m.UnloadChunk, "unload_chunk", x="chunkX", z="chunkZ"),
    plain(SERVER, m.ViewCentre, "update_view_position", x="chunkX", z="chunkZ"),
    plain(SERVER, m.ChunkBatchStart, "chunk_batch_start"),
    plain(SERVER, m.ChunkBatchFinished, "chunk_batch_finished", size="batchSize"),
    plain(SERVER, m.BlockAck, "acknowledge_player_digging", sequence="sequenceId"),
    plain(SERVER, m.Difficulty, "difficulty", level="difficulty", locked="difficultyLocked"),
    plain(SERVER, m.TickStep, "step_tick", ticks="tick_steps"),
    plain(SERVER, m.BorderCentre, "world_border_center", x="x", z="z"),
)


@reads(SERVER, "map_chunk", until="chunkData", further=(SIGN_MARK, "blockEntities"))
def read_chunk(fields: Fields, context: Context) -> m.ChunkData:
    return m.ChunkData(fields["x"], fields["z"], fields["chunkData"], signs_in(fields, context))


@writes(SERVER, m.ChunkData)
def write_chunk(message: m.ChunkData, context: Context) -> Packets:
    fields = {
        "x": message.x,
        "z": message.z,
        "heightmaps": [] if context.protocol >= V1_21_5 else {},
        "chunkData": message.sections,
        "blockEntities": [block_entity(sign, context) for sign in message.signs],
    }
    yield "map_chunk", fields | _NO_LIGHT


@reads(SERVER, "block_change")
def read_block_change(fields: Fields, context: Context) -> m.BlockChanges:
    return _changes([(cell(fields["location"]), fields["type"])], context)


@reads(SERVER, "multi_block_change")
def read_section_changes(fields: Fields, context: Context) -> m.BlockChanges:
    return _changes(section_changes(fields), context)


def section_changes(fields: Fields) -> list[tuple[BlockPos, int]]:
    """With the states as the server numbers them."""
    corner = BlockPos(*(16 * along for along in cell(fields["chunkCoordinates"])))
    return [
        (corner.offset(record >> 8 & 15, record & 15, record >> 4 & 15), record >> 12)
        for record in fields["records"]
    ]


def _changes(sent: list[tuple[BlockPos, int]], context: Context) -> m.BlockChanges:
    blocks = context.game.blocks
    changes = tuple((at, blocks.known(number)) for at, number in sent)
    first = len(blocks.from_wire) - 1
    return m.BlockChanges(changes, {at: number for at, number in sent if number >= first})


@writes(SERVER, m.BlockChanges)
def write_block_changes(message: m.BlockChanges, context: Context) -> Packets:
    by_section = collections.defaultdict(list)
    for (x, y, z), state in message.changes:
        by_section[x >> 4, y >> 4, z >> 4].append((x, y, z, int(state)))
    for section, changes in by_section.items():
        if len(changes) == 1:
            *position, state = changes[0]
            yield "block_change", {"location": xyz(position), "type": state}
        else:
            records = [s << 12 | (x & 15) << 8 | (z & 15) << 4 | y & 15 for x, y, z, s in changes]
            yield "multi_block_change", {"chunkCoordinates": xyz(section), "records": records}


@reads(SERVER, "spawn_position")
def read_spawn_position(fields: Fields, context: Context) -> m.SpawnPosition:
    return m.SpawnPosition(cell(fields.get("globalPos", fields)["location"]))


@writes(SERVER, m.SpawnPosition)
def write_spawn_position(message: m.SpawnPosition, context: Context) -> Packets:
    place = {"dimensionName": "minecraft:overworld", "location": xyz(message.position)}
    yield "spawn_position", place | {"globalPos": place, "angle": 0.0, "yaw": 0.0, "pitch": 0.0}


def _overworld_clock(context: Context) -> int:
    clocks = context.names("world_clock")
    return clocks.index("overworld") if "overworld" in clocks else 0


@reads(SERVER, "update_time")
def read_time(fields: Fields, context: Context) -> m.Time:
    age = fields["age"]
    if "tickDayTime" in fields:
        return m.Time(age, fields["time"], fields["tickDayTime"])
    if "time" in fields:  # negative when the day stands still
        return m.Time(age, abs(fields["time"]), fields["time"] >= 0)
    for clock in fields["clockUpdates"]:
        if clock["id"] == _overworld_clock(context):
            return m.Time(age, clock["totalTicks"], clock["rate"] != 0)
    return m.Time(age, None)


@writes(SERVER, m.Time)
def write_time(message: m.Time, context: Context) -> Packets:
    age, time, advancing = message.age, message.time_of_day, message.advancing
    if context.protocol >= V26_1:
        clock = {"totalTicks": time, "partialTick": 0.0, "rate": float(advancing)}
        clocks = [] if time is None else [clock | {"id": _overworld_clock(context)}]
        yield "update_time", {"age": age, "clockUpdates": clocks}
    elif time is not None:
        if not advancing and context.protocol < V1_21_2:
            time = -time or -1
        yield "update_time", {"age": age, "time": time, "tickDayTime": advancing}


@reads(SERVER, "set_ticking_state")
def read_tick_rate(fields: Fields, context: Context) -> m.TickRate:
    # The game raises any rate under one to one.
    return m.TickRate(max(finite(fields["tick_rate"]), 1.0), fields["is_frozen"])


@writes(SERVER, m.TickRate)
def write_tick_rate(message: m.TickRate, context: Context) -> Packets:
    yield "set_ticking_state", {"tick_rate": message.rate, "is_frozen": message.frozen}


def _border_units(context: Context) -> int:
    """In a second: a moving border was timed in milliseconds, and is now in ticks (ViaVersion)."""
    return 20 if context.protocol >= V1_21_11 else 1000


def _read_lerp(fields: Fields, context: Context) -> tuple[float, float, float]:
    seconds = max(fields["speed"], 0) / _border_units(context)
    return finite(fields["oldDiameter"]), finite(fields["newDiameter"]), seconds


def _lerp(message: m.WorldBorder | m.BorderLerp, context: Context) -> Fields:
    duration = round(message.seconds * _border_units(context))
    return {"oldDiameter": message.size, "newDiameter": message.target, "speed": duration}


@reads(SERVER, "initialize_world_border")
def read_border(fields: Fields, context: Context) -> m.WorldBorder:
    return m.WorldBorder(fields["x"], fields["z"], *_read_lerp(fields, context))


@writes(SERVER, m.WorldBorder)
def write_border(message: m.WorldBorder, context: Context) -> Packets:
    centre = {"x": message.x, "z": message.z}
    yield "initialize_world_border", centre | _lerp(message, context) | _BORDER_EXTRAS


@reads(SERVER, "world_border_size")
def read_border_size(fields: Fields, context: Context) -> m.BorderSize:
    return m.BorderSize(finite(fields["diameter"]))


@writes(SERVER, m.BorderSize)
def write_border_size(message: m.BorderSize, context: Context) -> Packets:
    yield "world_border_size", {"diameter": message.size}


@reads(SERVER, "world_border_lerp_size")
def read_border_lerp(fields: Fields, context: Context) -> m.BorderLerp:
    return m.BorderLerp(*_read_lerp(fields, context))


@writes(SERVER, m.BorderLerp)
def write_border_lerp(message: m.BorderLerp, context: Context) -> Packets:
    yield "world_border_lerp_size", _lerp(message, context)


@reads(SERVER, "game_state_change")
def read_game_event(fields: Fields, context: Context) -> m.GameEvent | None:
    if fields["reason"] not in _WANTED_EVENTS:
        return None
    return m.GameEvent(m.GameEventKind(fields["reason"]), finite(fields["gameMode"]))


@writes(SERVER, m.GameEvent)
def write_game_event(message: m.GameEvent, context: Context) -> Packets:
    if message.kind is not m.GameEventKind.WAIT_FOR_CHUNKS or context.protocol >= V1_20_3:
        yield "game_state_change", {"reason": message.kind, "gameMode": message.value}


@reads(SERVER, "explosion")
def read_explosion(fields: Fields, context: Context) -> m.Explosion:
    centre = vec(fields.get("center", fields))
    if "playerKnockback" in fields:
        knockback = fields["playerKnockback"]
        return m.Explosion(centre, vec(knockback) if knockback else ZERO)
    destroys = fields.get("block_interaction_type", _DESTROY) in (_DESTROY, _DESTROY_WITH_DECAY)
    offsets = fields["affectedBlockOffsets"] if destroys else ()
    destroyed = tuple(centre.cell.offset(*cell(offset)) for offset in offsets)
    return m.Explosion(centre, Vec3(*(fields[axis] for axis in _KNOCKBACK)), destroyed)


@writes(SERVER, m.Explosion)
def write_explosion(message: m.Explosion, context: Context) -> Packets:
    x, y, z = message.centre.cell
    oldest = context.protocol == V1_20_3
    particle = {"type": _EXPLOSION_PARTICLE_1_20_3 if oldest else "explosion"}
    fields = {
        "center": xyz(message.centre),
        "radius": _TNT_RADIUS,
        "blockCount": len(message.destroyed),
        "affectedBlockOffsets": [xyz(block.offset(-x, -y, -z)) for block in message.destroyed],
        "block_interaction_type": _DESTROY,
        "playerKnockback": None if message.knockback == ZERO else xyz(message.knockback),
        **dict(zip(_KNOCKBACK, message.knockback, strict=True)),
        "explosionParticle": particle,
        "small_explosion_particle": particle,
        "large_explosion_particle": particle,
        "sound": _EXPLOSION_SOUND if oldest else {"inline": _EXPLOSION_SOUND},
        "playSound": True,
        "blockParticles": [],
    }
    yield "explosion", fields | xyz(message.centre)

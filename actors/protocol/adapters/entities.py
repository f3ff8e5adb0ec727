"""Entities: appearing, moving, and what is known about each."""

import math
import uuid
from typing import Any

from actors.game import ZERO, Vec3
from actors.protocol import messages as m
from actors.protocol.adapters.base import SERVER, Packets, cell, plain, reads, vec, writes, xyz
from actors.protocol.adapters.context import Context
from actors.protocol.adapters.stacks import read_stack, slot
from actors.protocol.codec.cursor import signed
from actors.protocol.codec.scalars import Fields, finite
from actors.protocol.releases import V1_20_2, V1_21_2, V1_21_5, V1_21_9

_STEPS_PER_BLOCK = 4096
_STEPS_PER_TURN = 256
_VELOCITY_STEPS = 8000  # before 1.21.9, as is the limit
_FASTEST = 3.9
_TEXTS = ("component", "optional_component")
_CELLS = ("block_pos", "optional_block_pos")

PLAIN = (
    plain(SERVER, m.RemoveEntities, "entity_destroy", ids="entityIds"),
    plain(SERVER, m.Passengers, "set_passengers", vehicle_id="entityId", ids="passengers"),
    plain(SERVER, m.Leash, "attach_entity", id="entityId", holder_id="vehicleId"),
    plain(SERVER, m.EntityStatus, "entity_status", id="entityId", status="entityStatus"),
    plain(
        SERVER,
        m.ItemCollected,
        "collect",
        item_id="collectedEntityId",
        collector_id="collectorEntityId",
        count="pickupItemCount",
    ),
)


def _read_rotation(fields: Fields) -> tuple[float, float]:
    return fields["yaw"] * 360 / _STEPS_PER_TURN, fields["pitch"] * 360 / _STEPS_PER_TURN


def _rotation(yaw: float, pitch: float) -> Fields:
    return {
        name: signed(math.floor(finite(angle) * _STEPS_PER_TURN / 360), 8)
        for name, angle in (("yaw", yaw), ("pitch", pitch))
    }


def _read_velocity(fields: Fields, context: Context) -> Vec3:
    velocity = vec(fields["velocity"])
    if context.protocol >= V1_21_9:
        return velocity
    return Vec3(*(along / _VELOCITY_STEPS for along in velocity))


def _velocity(velocity: Vec3, context: Context) -> Fields:
    if context.protocol >= V1_21_9:
        return xyz(velocity)
    limited = (max(-_FASTEST, min(finite(along), _FASTEST)) for along in velocity)
    return xyz(int(along * _VELOCITY_STEPS) for along in limited)


@reads(SERVER, "spawn_entity")
def read_spawn(fields: Fields, context: Context) -> m.SpawnEntity:
    kind = context.game.entities.of_id(fields["type"])
    pose = vec(fields), *_read_rotation(fields)
    velocity = _read_velocity(fields, context)
    identity = fields["entityId"], fields["objectUUID"], kind
    return m.SpawnEntity(*identity, *pose, velocity, fields["objectData"])


@reads(SERVER, "named_entity_spawn")
def read_player_spawn(fields: Fields, context: Context) -> m.SpawnEntity:
    kind = context.game.entities.named("player")
    pose = vec(fields), *_read_rotation(fields)
    return m.SpawnEntity(fields["entityId"], fields["playerUUID"], kind, *pose)


@reads(SERVER, "spawn_entity_experience_orb")
def read_orb_spawn(fields: Fields, context: Context) -> m.SpawnEntity:
    kind = context.game.entities.named("experience_orb")
    made_up = uuid.UUID(int=abs(fields["entityId"]))
    return m.SpawnEntity(fields["entityId"], made_up, kind, vec(fields))


@writes(SERVER, m.SpawnEntity)
def write_spawn(message: m.SpawnEntity, context: Context) -> Packets:
    fields = (
        {"entityId": message.id} | xyz(message.position) | _rotation(message.yaw, message.pitch)
    )
    if message.type.name == "player" and context.protocol < V1_20_2:
        yield "named_entity_spawn", fields | {"playerUUID": message.uuid}
    elif message.type.name == "experience_orb" and context.protocol < V1_21_5:
        yield "spawn_entity_experience_orb", fields | {"count": 1}
    else:
        identity = {"objectUUID": message.uuid, "type": message.type.id, "objectData": message.data}
        motion = {"headPitch": fields["yaw"], "velocity": _velocity(message.velocity, context)}
        yield "spawn_entity", fields | identity | motion


@reads(SERVER, "rel_entity_move", "entity_move_look", "entity_look")
def read_move(fields: Fields, context: Context) -> m.MoveEntity:
    delta = Vec3(*(fields.get(axis, 0) / _STEPS_PER_BLOCK for axis in ("dX", "dY", "dZ")))
    yaw, pitch = _read_rotation(fields) if "yaw" in fields else (None, None)
    return m.MoveEntity(fields["entityId"], delta, yaw, pitch, fields["onGround"])


@writes(SERVER, m.MoveEntity)
def write_move(message: m.MoveEntity, context: Context) -> Packets:
    steps = (round(along * _STEPS_PER_BLOCK) for along in message.delta)
    fields: Fields = dict(zip(("dX", "dY", "dZ"), steps, strict=True))
    fields |= {"entityId": message.id, "onGround": message.on_ground}
    if message.yaw is None and message.pitch is None:
        yield "rel_entity_move", fields
    else:
        name = "entity_look" if message.delta == ZERO else "entity_move_look"
        yield name, fields | _rotation(message.yaw or 0.0, message.pitch or 0.0)


@reads(SERVER, "entity_teleport", "sync_entity_position")
def read_place(fields: Fields, context: Context) -> m.PlaceEntity:
    exact = context.protocol >= V1_21_2
    yaw, pitch = (fields["yaw"], fields["pitch"]) if exact else _read_rotation(fields)
    relative = m.Relative(fields.get("flags", 0) & ~m.Relative.NONE)
    position = vec(fields["steps"][-1]["position"] if "steps" in fields else fields)
    return m.PlaceEntity(fields["entityId"], position, yaw, pitch, fields["onGround"], relative)


@writes(SERVER, m.PlaceEntity)
def write_place(message: m.PlaceEntity, context: Context) -> Packets:
    fields = {"entityId": message.id, "onGround": message.on_ground} | xyz(message.position)
    if context.protocol >= V1_21_2:
        fields |= xyz(ZERO, "d") | {"yaw": message.yaw, "pitch": message.pitch}
        name = "entity_teleport" if message.relative else "sync_entity_position"
        yield name, fields | {"flags": message.relative, "pathType": "linear"}
    elif message.relative:
        raise ValueError("this version places entities only absolutely")
    else:
        yield "entity_teleport", fields | _rotation(message.yaw, message.pitch)


@reads(SERVER, "entity_velocity")
def read_velocity(fields: Fields, context: Context) -> m.EntityVelocity:
    return m.EntityVelocity(fields["entityId"], _read_velocity(fields, context))


@writes(SERVER, m.EntityVelocity)
def write_velocity(message: m.EntityVelocity, context: Context) -> Packets:
    velocity = _velocity(message.velocity, context)
    yield "entity_velocity", {"entityId": message.id, "velocity": velocity}


@reads(SERVER, "entity_equipment")
def read_equipment(fields: Fields, context: Context) -> m.Equipment:
    stacks = {entry["slot"]: read_stack(entry["item"], context) for entry in fields["equipments"]}
    return m.Equipment(fields["entityId"], stacks)


@writes(SERVER, m.Equipment)
def write_equipment(message: m.Equipment, context: Context) -> Packets:
    entries = [{"slot": at, "item": slot(stack, context)} for at, stack in message.stacks.items()]
    yield "entity_equipment", {"entityId": message.id, "equipments": entries}


@reads(SERVER, "entity_metadata")
def read_data(fields: Fields, context: Context) -> m.EntityData:
    entries = {
        entry["key"]: (entry["type"].name, _read_value(entry["type"].name, entry["value"], context))
        for entry in fields["metadata"]
    }
    return m.EntityData(fields["entityId"], entries, "gave_up" in fields)


def _read_value(kind: str, value: Any, context: Context) -> Any:
    if kind == "item_stack":
        return read_stack(value, context)
    if kind in _TEXTS and value is not None:
        return context.text_of(value)
    return cell(value) if kind in _CELLS and value is not None else value


@writes(SERVER, m.EntityData)
def write_data(message: m.EntityData, context: Context) -> Packets:
    entries = [
        {"key": index, "type": kind, "value": _value(kind, value, context)}
        for index, (kind, value) in message.entries.items()
    ]
    yield "entity_metadata", {"entityId": message.id, "metadata": entries}


def _value(kind: str, value: Any, context: Context) -> Any:
    if kind == "item_stack":
        return slot(value, context)
    if kind == "byte":  # often a bit set, which callers think of as unsigned
        return signed(value, 8)
    if kind in _TEXTS and value is not None:
        return context.component(value)
    return xyz(value) if kind in _CELLS and value is not None else value

"""Forge's payloads on 1.20.1: the FML3 handshake, and its own spawns and menus."""

import enum
from typing import NamedTuple

from actors.game import Feature, Version
from actors.protocol.codec.description import array, container, option
from actors.protocol.loaders import payloads
from actors.protocol.loaders.payloads import Numbers, Payload, list_of

HOST_MARK = "\0FML3\0"
WRAPPER = "fml:loginwrapper"
HANDSHAKE = "fml:handshake"
PLAY = "fml:play"
SPLIT = "forge:split"


class Step(bytes, enum.Enum):
    """The first byte of a message of the handshake."""

    MOD_LIST = b"\1"
    MOD_LIST_REPLY = b"\2"
    REGISTRY = b"\3"
    MOD_DATA = b"\5"
    MISMATCH = b"\6"
    ACKNOWLEDGE = b"\x63"


class Wrapped(NamedTuple):
    channel: str
    step: bytes
    body: bytes


_SPAWN_ENTITY, _OPEN_CONTAINER = b"\0", b"\1"
_CHANNELS = list_of(name="string", version="string")
_WRAPPED = Payload(channel="string", message=array("u8"))
_MOD_LIST = Payload(mods=array("string"), channels=_CHANNELS)
_MISMATCH = Payload(channels=_CHANNELS)
_REGISTRY = Payload(name="string", ids=option(list_of(name="string", number="varint")))
_CONTAINER = Payload(menu="varint", window="varint", rest="restBuffer")
_SPAWN = Payload(
    type="varint",
    entityId="i32",
    objectUUID="UUID",
    **dict.fromkeys(("x", "y", "z"), "f64"),
    **dict.fromkeys(("pitch", "yaw", "headPitch"), "i8"),
    velocity=container(x="i16", y="i16", z="i16"),
)


def is_spoken(version: Version) -> bool:
    """From 1.20.2 Forge has another handshake."""
    return not version.has(Feature.CONFIGURATION)


def unwrap(data: bytes) -> Wrapped:
    fields = _WRAPPED.read(data)
    return Wrapped(fields["channel"], fields["message"][:1], fields["message"][1:])


def wrap(message: bytes) -> bytes:
    return _WRAPPED.write(channel=HANDSHAKE, message=message)


def mod_list_reply(body: bytes) -> bytes:
    """The server's own mods and channels, and no hashes of registries."""
    return Step.MOD_LIST_REPLY + _MOD_LIST.write(**_MOD_LIST.read(body)) + b"\0"


def read_registry(body: bytes) -> Numbers:
    fields = _REGISTRY.read(body)
    if fields["ids"] is None:
        return {}
    return payloads.numbered(fields["name"], ((e["name"], e["number"]) for e in fields["ids"]))


def read_mismatch(body: bytes) -> list[str]:
    return [channel["name"] for channel in _MISMATCH.read(body)["channels"]]


def as_vanilla(version: Version, data: bytes) -> bytes | None:
    """The packet that a payload of `PLAY` stands for."""
    kind, body = data[:1], data[1:]
    if kind == _SPAWN_ENTITY:
        packet = payloads.vanilla_packet(version, "spawn_entity")
        return packet.write(_SPAWN.read(body) | {"objectData": 0})
    if kind == _OPEN_CONTAINER:
        fields = _CONTAINER.read(body)
        return payloads.open_window(version, fields["window"], fields["menu"], fields["rest"])
    return None

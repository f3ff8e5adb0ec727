"""NeoForge's payloads from 1.21: the negotiation of channels, its tasks, and its own menus."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from actors.game import Version
from actors.protocol import text
from actors.protocol.codec.description import array, option
from actors.protocol.loaders import payloads
from actors.protocol.loaders.payloads import Numbers, Payload, list_of
from actors.protocol.releases import V1_21

QUERY = "neoforge:register"
REFUSAL = "neoforge:modded_network_setup_failed"
REGISTRY = "neoforge:frozen_registry"
DATA_MAPS = "neoforge:known_registry_data_maps"
DATA_MAPS_REPLY = "neoforge:known_registry_data_maps_reply"
OPEN_SCREEN = "neoforge:advanced_open_screen"
SPLIT = "neoforge:split"
SYNC_COMPLETED = "neoforge:frozen_registry_sync_completed"
ACKNOWLEDGEMENTS = {
    "neoforge:extensible_enum_data": "neoforge:extensible_enum_ack",
    "neoforge:feature_flags": "neoforge:feature_flags_ack",
}
"""The tasks that end with an empty payload, and its channel."""
LONGEST_VERSION = 256

Flow = Literal["SERVERBOUND", "CLIENTBOUND"]
_FLOWS: tuple[Flow, ...] = ("SERVERBOUND", "CLIENTBOUND")
_PHASES = (1, 4)  # play and configuration
_FAILURE = "neoforge.network.negotiation.failure."


@attrs.frozen
class Channel:
    """Both ends must declare the same."""

    version: str = attrs.field(default="1", validator=attrs.validators.max_len(LONGEST_VERSION))
    flow: Flow | None = None
    """None is both ways."""


# The server throws if it sends on a channel that we lack, so the list has some that we ignore.
# It lacks those for the time and for a menu's numbers, for which it then sends vanilla's packets.
OWN_CHANNELS: Mapping[str, Channel] = {
    **dict.fromkeys(
        (
            *(REGISTRY, DATA_MAPS, OPEN_SCREEN, "neoforge:frozen_registry_sync_start"),
            *("neoforge:extensible_enum_data", "neoforge:feature_flags", "neoforge:config_file"),
            *("neoforge:advanced_add_entity", "neoforge:auxiliary_light_data"),
            *("neoforge:registry_data_map_sync", "neoforge:recipe_content"),
            "neoforge:sync_attachments",
        ),
        Channel(flow="CLIENTBOUND"),
    ),
    **dict.fromkeys((DATA_MAPS_REPLY, *ACKNOWLEDGEMENTS.values()), Channel(flow="SERVERBOUND")),
    **dict.fromkeys((SYNC_COMPLETED, SPLIT), Channel()),
}

_OFFERED = list_of(name="string", version="string", flow=option("varint"), optional="bool")
_QUERY = Payload(phases=list_of(phase="varint", channels=_OFFERED))
_REFUSAL = Payload(reasons=list_of(channel="string", why="anonymousNbt"))
_REGISTRY = Payload(name="string", ids=list_of(number="varint", name="string"))
_DATA_MAPS = Payload(registries=list_of(name="string", maps=list_of(id="string", needed="bool")))
_DATA_MAPS_REPLY = Payload(registries=list_of(name="string", maps=list_of(id="string")))
_SCREEN = Payload(window="varint", menu="varint", rest="restBuffer")
_PART = Payload(part=array("u8"))


def is_spoken(version: Version) -> bool:
    return version.protocol >= V1_21


def query(channels: Mapping[str, Channel]) -> bytes:
    """Each as optional and in both phases, since the server drops those that it lacks."""
    offered = [
        {"name": name, "version": each.version, "optional": True}
        | {"flow": each.flow and _FLOWS.index(each.flow)}
        for name, each in channels.items()
    ]
    return _QUERY.write(phases=[{"phase": phase, "channels": offered} for phase in _PHASES])


def read_refusal(data: bytes, offered: Mapping[str, Channel]) -> dict[str, Channel | None]:
    """Each channel at fault, with what to offer next; None if the server does not say."""
    return {
        reason["channel"]: _corrected(offered.get(reason["channel"]), reason["why"])
        for reason in _REFUSAL.read(data)["reasons"]
        if payloads.is_id(reason["channel"])
    }


def _corrected(ours: Channel | None, why: Any) -> Channel | None:
    if ours is None:
        return Channel()
    if text.translation_key(why) == f"{_FAILURE}mod":
        arguments = why.get("with")
        why = arguments[-1] if isinstance(arguments, list) and arguments else None
    key, stated = text.translation_key(why) or "", text.translation_arguments(why, {})
    # The texts mix up the client and the server, so the server's value is the one that is not ours.
    if key.startswith(f"{_FAILURE}flow."):
        flow = next((flow for flow in _FLOWS if flow in stated and flow != ours.flow), None)
        return attrs.evolve(ours, flow=flow) if flow != ours.flow else None
    version = next((version for version in stated if version != ours.version), None)
    if key.startswith(f"{_FAILURE}version.") and version and len(version) <= LONGEST_VERSION:
        return attrs.evolve(ours, version=version)
    return None


def read_registry(data: bytes) -> Numbers:
    fields = _REGISTRY.read(data)
    return payloads.numbered(fields["name"], ((e["name"], e["number"]) for e in fields["ids"]))


def data_maps_reply(data: bytes) -> bytes:
    """Claims to know every data map that the server has."""
    return _DATA_MAPS_REPLY.write(**_DATA_MAPS.read(data))


def open_window(version: Version, data: bytes) -> bytes:
    return payloads.open_window(version, **_SCREEN.read(data))


def read_part(data: bytes) -> bytes:
    return bytes(_PART.read(data)["part"])

"""The registries, tags and loot tables that a vanilla server has built in."""

import functools
from collections.abc import Mapping
from typing import Any

import attrs

from actors.game import GameData
from actors.game.bundle import read_table
from actors.protocol.messages import Message, Registries, Registry, Tags
from actors.protocol.wire import configuration_packets

_FLUID_TAGS = (("water", (2, 1)), ("lava", (4, 3)))


@attrs.frozen(eq=False, repr=False)
class DataPack:
    registries: Mapping[str, Registry]
    tags: Tags
    loot: Mapping[str, Any]
    entity_loot: Mapping[str, Any]


@functools.cache
def data_pack(game: GameData) -> DataPack:
    # The bundle has only the names of some entries, but a client without the pack needs a value.
    registries = {
        registry: {name: value or {} for name, value in entries.items()}
        for registry, entries in read_table(game.version, "registries").items()
    }
    tags: dict[str, Mapping[str, tuple[int, ...]]] = {
        "block": _numbered(game.block_tags, game.blocks.by_name),
        "item": _numbered(game.item_tags, game.items.by_name),
        "fluid": dict(_FLUID_TAGS),
    }
    loot, entity_loot = (read_table(game.version, name) for name in ("loot", "entity_loot"))
    return DataPack(registries, Tags(tags), loot, entity_loot)


@functools.cache
def found_loot(game: GameData) -> Mapping[str, Any]:
    """The tables of chests and of fishing, read when one is first rolled."""
    tables: Mapping[str, Any] = read_table(game.version, "found_loot")
    return tables


@functools.cache
def configuration(
    game: GameData, client_has_pack: bool
) -> tuple[tuple[Message, tuple[bytes, ...]], ...]:
    """The registries and the tags, each with its packets."""
    pack = data_pack(game)
    registries = pack.registries
    if client_has_pack:
        registries = {name: dict.fromkeys(entries) for name, entries in registries.items()}
    messages = Registries(registries), pack.tags
    return tuple((message, configuration_packets(message, game)) for message in messages)


def _numbered(
    tags: Mapping[str, frozenset[str]], known: Mapping[str, Any]
) -> dict[str, tuple[int, ...]]:
    return {
        tag: tuple(sorted(known[name].id for name in names if name in known))
        for tag, names in tags.items()
    }

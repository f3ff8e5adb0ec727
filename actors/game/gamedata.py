"""Everything we know about one version before a server tells us anything."""

import functools
from collections.abc import Mapping

import attrs

from actors.game.blocks import Blocks
from actors.game.bundle import read_table
from actors.game.entities import EntityTypes
from actors.game.items import Items
from actors.game.versions import Version, version_named


@attrs.frozen(eq=False, repr=False)
class GameData:
    """Read-only, and shared by every bot in the process. No name here has a namespace."""

    version: Version
    blocks: Blocks
    items: Items
    entities: EntityTypes
    attributes: tuple[str, ...]
    """By id, without the old "generic." and "player." prefixes; empty where names are sent."""
    effects: Mapping[int, str]
    enchantments: tuple[str, ...]
    """By id, until the server's own registry replaces it."""
    block_tags: Mapping[str, frozenset[str]]
    item_tags: Mapping[str, frozenset[str]]
    language: Mapping[str, str]
    """English for the translation keys that servers put in chat and kicks."""


def game_data(version: Version | str) -> GameData:
    """Raises `UnsupportedVersion` for a name that we lack."""
    return _load(version_named(version) if isinstance(version, str) else version)


@functools.cache
def _load(version: Version) -> GameData:
    table = read_table(version, "game")
    return GameData(
        version=version,
        blocks=Blocks(table),
        items=Items(table["items"]),
        entities=EntityTypes(table["entities"]),
        attributes=tuple(table["attributes"]),
        effects={number: name for name, number in table["effects"].items()},
        enchantments=tuple(table["enchantments"]),
        block_tags={tag: frozenset(names) for tag, names in table["block_tags"].items()},
        item_tags={tag: frozenset(names) for tag, names in table["item_tags"].items()},
        language=table["language"],
    )

"""Reading the data bundle that scripts/bundle writes."""

import json
import lzma
from importlib import resources
from typing import Any, Literal

from actors.game.versions import Version

Table = Literal[
    "game",
    "protocol",
    "loot",
    "registries",
    "recipes",
    "drops",
    "entity_loot",
    "optics",
    "found_loot",
    "finds",
]


def read_table(version: Version, table: Table) -> Any:
    """One table, freshly parsed.

    - game: what `GameData` is made from.
    - protocol: minecraft-data's packet descriptions, for the versions that it has.
    - loot: block name to loot table, in data-pack format.
    - registries: registry name to {entry name: value or None}, in id order, as a server sends them.
    - recipes, drops, optics: what `Recipes`, `Drops` and `Optics` are made from.
    - entity_loot: entity type (or "sheep/white") to loot table, in data-pack format. It also
      holds "gameplay/fishing/fish", which the guardians' tables refer to.
    - found_loot: "chests/igloo_chest" or "gameplay/fishing" to loot table, in data-pack format.
    - finds: what those give on average.
    """
    packed = resources.files("actors.game") / "data" / version.name / f"{table}.json.xz"
    return json.loads(lzma.decompress(packed.read_bytes()))


def read_legacy_blocks() -> dict[str, str]:
    """From "53:2", an id and its data before 1.13, to "oak_stairs[half=bottom,facing=south]"."""
    packed = resources.files("actors.game") / "data" / "legacy_blocks.json.xz"
    table: dict[str, str] = json.loads(lzma.decompress(packed.read_bytes()))
    return table

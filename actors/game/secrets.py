"""The blocks and entities that a fair player knows of only by seeing them."""

import functools

import numpy as np
from numpy.typing import NDArray

from actors.game.blocks import Blocks

SECRET_ENTITIES = frozenset({"chest_minecart", "spawner_minecart"})
_IN_ROCK = frozenset({"raw_iron_block", "raw_copper_block", "raw_gold_block", "gilded_blackstone"})
_LOOT = ("chest", "barrel", "shulker_box", "spawner", "vault", "decorated_pot", "cobweb")
_ROCKS = frozenset(
    {
        *("stone", "deepslate", "granite", "diorite", "andesite", "tuff", "calcite", "dirt"),
        *("gravel", "sand", "sandstone", "terracotta", "netherrack", "basalt", "blackstone"),
    }
)
_PORTALS = ("nether_portal", "end_portal")
_CLEAR = ("glass", "glass_pane", "_bars", "barrier", "ladder", "_fence", "_gate", "carpet", "chain")
Flags = NDArray[np.bool_]


def is_ore(name: str) -> bool:
    return name.endswith(("_ore", "ancient_debris"))


def is_secret(name: str) -> bool:
    """Ore, loot, a spawner, a portal, or a cobweb, which would give a mineshaft away."""
    return _is_embedded(name) or name.endswith(_LOOT) or name in _PORTALS


def _is_embedded(name: str) -> bool:
    return is_ore(name) or name in _IN_ROCK or name.startswith("suspicious_")


def _host_of(name: str) -> str:
    if not _is_embedded(name):
        return "air"
    if name.startswith("suspicious_"):
        return name.removeprefix("suspicious_")
    if name.startswith(("nether_", "ancient_", "gilded_")):
        return "netherrack"
    return "deepslate" if name.startswith(("deepslate_", "raw_iron")) else "stone"


class Secrets:
    """The arrays are indexed by state."""

    def __init__(self, blocks: Blocks) -> None:
        names = {block.name for block in blocks.by_name.values() if is_secret(block.name)}
        self.secret: Flags = blocks.flags(names)
        self.states = frozenset(np.flatnonzero(self.secret).tolist())
        self.embedded: Flags = blocks.flags(set(filter(_is_embedded, names)))
        """It lies in rock, as ore does, and does not stand in a room."""
        self.rock: Flags = blocks.flags(_ROCKS)
        self.host: NDArray[np.uint16] = np.arange(len(self.secret), dtype=np.uint16)
        """What is usually there in its place."""
        for name in names:
            self.host[blocks.by_name[name].states] = blocks.state(_host_of(name))
        clear = {"ice", "lantern", *(each.name for each in blocks if each.name.endswith(_CLEAR))}
        solid = np.array(list(map(bool, blocks.shapes)))[blocks.collision_ids]
        murky = blocks.flags({"lava", "powder_snow"})
        self.opaque: Flags = solid & ~blocks.flags(clear) | murky
        """A slab or a door hides as much as a cube, so that we never see more than a player."""


secrets_of = functools.lru_cache(32)(Secrets)

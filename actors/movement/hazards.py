"""The one list of blocks that hurt, and which blocks count as somebody's work."""

from collections.abc import Mapping

from actors.game import Block, GameData

HAZARDS = frozenset(
    {
        "lava",
        "lava_cauldron",
        "fire",
        "soul_fire",
        "magma_block",
        "campfire",
        "soul_campfire",
        "cactus",
        "sweet_berry_bush",
        "wither_rose",
        "powder_snow",
        "pointed_dripstone",
        "sulfur_spike",
        "bubble_column",
        "nether_portal",
        "end_portal",
        "end_gateway",
    }
)
"""Routes neither enter nor stand on these. Portals and whirlpools carry us off."""

_NATURAL_TAGS = (
    "base_stone_overworld",
    "base_stone_nether",
    "dirt",
    "sand",
    "leaves",
    "nylium",
    "wart_blocks",
    "coral_blocks",
    "badlands_terracotta",
)
_NATURAL = frozenset(
    {
        *("grass_block", "podzol", "mycelium", "gravel", "clay", "mud", "moss_block"),
        *("moss_carpet", "snow", "snow_block", "ice", "packed_ice", "sandstone", "red_sandstone"),
        *("terracotta", "calcite", "dripstone_block", "smooth_basalt", "soul_sand", "soul_soil"),
        *("end_stone", "bamboo", "azalea", "flowering_azalea", "mangrove_roots", "cocoa"),
        *("mushroom_stem", "brown_mushroom_block", "red_mushroom_block", "big_dripleaf"),
    }
)

SCAFFOLDS = (
    *("dirt", "cobblestone", "cobbled_deepslate", "netherrack", "andesite", "diorite"),
    *("granite", "tuff", "blackstone", "coarse_dirt"),
)
"""Cheap full blocks, in the order that we use them up."""


def natural_blocks(blocks: list[Block], tags: Mapping[str, frozenset[str]]) -> frozenset[str]:
    """What the world generator makes and builders rarely use. Logs and cobblestone are not."""
    ores = {block.name for block in blocks if block.name.endswith("_ore")}
    return _NATURAL.union(ores, *(tags.get(tag, ()) for tag in _NATURAL_TAGS))


def built_blocks(game: GameData) -> frozenset[str]:
    """Sure signs of a building."""
    tags = ("planks", "stairs", "slabs", "doors", "trapdoors", "fences", "walls", "wool", "beds")
    parts = ("glass", "bricks", "concrete", "torch", "lantern", "ladder", "_sign")
    named = {block.name for block in game.blocks if any(part in block.name for part in parts)}
    return frozenset(named - {"torchflower"}).union(*(game.block_tags[tag] for tag in tags))

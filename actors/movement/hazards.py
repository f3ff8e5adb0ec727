"""The one list of blocks that hurt, and that of blocks to scaffold with."""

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
"""Routes enter none of these, and only sneak over magma. Portals and whirlpools carry us off."""

SCAFFOLDS = (
    *("dirt", "cobblestone", "cobbled_deepslate", "netherrack", "andesite", "diorite"),
    *("granite", "tuff", "blackstone", "basalt", "coarse_dirt", "end_stone"),
)
"""Cheap full blocks, in the order that we use them up."""

GHAST_PROOF = ("cobblestone", "cobbled_deepslate", "blackstone", "andesite", "diorite", "granite")
"""Those that a fireball does not break, which go first in the Nether."""

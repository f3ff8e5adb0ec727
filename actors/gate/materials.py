"""What a block's kind alone says about how it got there."""

import enum

import numpy as np
from numpy.typing import NDArray

from actors.game import Block, GameData, per_game


class Material(enum.IntEnum):
    """From `SOIL` to `ORE` is the earth, and from `MASONRY` on what is made."""

    OPEN = 0
    """Air, and grass or snow that gives way to a block."""
    CAVE_AIR = enum.auto()
    """Mineshafts and dungeons are filled with it."""
    FLUID = enum.auto()
    INERT = enum.auto()
    """Says nothing, whatever its shape: bedrock, dripstone, coral, and what we cannot see."""
    SOIL = enum.auto()
    ROCK = enum.auto()
    NETHERRACK = enum.auto()
    ORE = enum.auto()
    SPIRE = enum.auto()
    """Nature makes pillars and sheets of it, though no walls."""
    LOG = enum.auto()
    CROWN = enum.auto()
    """Leaves that grew there."""
    PLANT = enum.auto()
    """Grows wild, and is also planted."""
    RELIC = enum.auto()
    """Only found in what nobody owns."""
    MASONRY = enum.auto()
    """Made, but ruins and mineshafts are of it too."""
    TORCH = enum.auto()
    FURNITURE = enum.auto()
    FIELD = enum.auto()
    MADE = enum.auto()


_SOIL = frozenset(
    {
        *("dirt", "coarse_dirt", "rooted_dirt", "grass_block", "podzol", "mycelium", "mud", "clay"),
        *("moss_block", "pale_moss_block", "sand", "red_sand", "gravel", "soul_sand", "soul_soil"),
        *("suspicious_sand", "snow_block", "crimson_nylium", "warped_nylium"),
    }
)
_ROCK = frozenset(
    {
        *("stone", "granite", "diorite", "andesite", "tuff", "deepslate", "blackstone", "calcite"),
        *("sandstone", "red_sandstone", "terracotta", "end_stone", "smooth_basalt"),
        *(f"{dye}_terracotta" for dye in ("white", "yellow", "orange", "red", "brown")),
        "light_gray_terracotta",
    }
)
_SPIRES = frozenset({"ice", "packed_ice", "basalt", "dripstone_block"})
_UNDERGROWTH = frozenset(
    {
        *("snow", "moss_carpet", "bamboo", "azalea", "flowering_azalea", "cocoa", "big_dripleaf"),
        *("mushroom_stem", "brown_mushroom_block", "red_mushroom_block", "muddy_mangrove_roots"),
        *("mangrove_roots", "chorus_plant", "chorus_flower"),
    }
)
_INERT = frozenset(
    {
        *("bedrock", "barrier", "magma_block", "glowstone", "shroomlight", "blue_ice"),
        *("powder_snow", "frosted_ice", "suspicious_gravel", "bone_block", "bee_nest", "lily_pad"),
        *("kelp", "kelp_plant", "sea_pickle", "turtle_egg", "frogspawn", "creaking_heart"),
        *("pointed_dripstone", "spore_blossom", "pink_petals", "wildflowers", "firefly_bush"),
        *("pale_moss_carpet", "pale_hanging_moss", "mangrove_propagule", "cactus_flower"),
        *("sulfur", "potent_sulfur", "sulfur_spike", "cinnabar", "dried_ghast", "bamboo_sapling"),
        *("raw_iron_block", "raw_copper_block", "infested_stone", "infested_deepslate"),
        *("end_portal", "end_gateway", "moving_piston"),
    }
)
_INERT_PARTS = ("amethyst", "coral", "sculk", "_vines", "dripleaf", "_fungus")
_PLANTS = frozenset(
    {
        *("sugar_cane", "cactus", "pumpkin", "melon", "sweet_berry_bush", "sunflower", "lilac"),
        *("rose_bush", "peony", "brown_mushroom", "red_mushroom", "bamboo"),
    }
)
_RELICS = frozenset({"cobweb", "spawner", "trial_spawner", "vault", "reinforced_deepslate"})
_MASONRY = frozenset(
    {
        *(f"{wood}_{part}" for wood in ("oak", "dark_oak") for part in ("planks", "fence")),
        *("rail", "chain", "iron_chain", "iron_bars", "cobblestone", "mossy_cobblestone"),
        *("crying_obsidian", "gold_block", "stone_slab", "polished_basalt", "infested_cobblestone"),
    }
)
_MASONRY_PARTS = ("stone_brick", "nether_brick", "blackstone", "deepslate", "tuff")
_FURNITURE = (
    *("_door", "_bed", "chest", "barrel", "shulker_box", "furnace", "smoker", "_table", "anvil"),
    *("brewing_stand", "bookshelf"),
)


@per_game
def materials_of(game: GameData) -> NDArray[np.uint8]:
    """A `Material` for each state."""
    blocks = game.blocks
    table = np.full(len(blocks.block_ids), Material.INERT, np.uint8)
    for block in blocks:
        table[block.states.start : block.states.stop] = _material(game, block)
        if "persistent" in block.properties:
            placed = [s for s in block.states if blocks.properties(s)["persistent"] == "true"]
            table[placed] = Material.MADE
    table[blocks.outside_state] = Material.OPEN
    return table


@per_game
def natural_blocks(game: GameData) -> frozenset[str]:
    """The kinds that ground and undergrowth are of, which is all that a route digs of the wild."""
    kinds = Material.SOIL, Material.ROCK, Material.NETHERRACK, Material.ORE, Material.CROWN
    ground = {block.name for block in game.blocks if _material(game, block) in kinds}
    return _SPIRES.union(ground - {"ancient_debris"}, _UNDERGROWTH, game.block_tags["coral_blocks"])


def _material(game: GameData, block: Block) -> Material:
    name, tags = block.name, game.block_tags
    tests = (
        (Material.CAVE_AIR, name == "cave_air"),
        (Material.FLUID, block.liquid or name in ("seagrass", "tall_seagrass", "bubble_column")),
        (Material.OPEN, block.air or block.replaceable),
        (Material.SOIL, name in _SOIL),
        (Material.ROCK, name in _ROCK),
        (Material.NETHERRACK, name == "netherrack"),
        (Material.ORE, name.endswith(("_ore", "ancient_debris"))),
        (Material.CROWN, name in tags["leaves"] or name in tags["wart_blocks"]),
        (Material.FIELD, name in tags["crops"] or name in ("farmland", "dirt_path")),
        (Material.MADE, name.startswith(("stripped_", "potted_"))),
        (Material.LOG, name in tags["logs"] and name.endswith(("_log", "_stem"))),
        (Material.PLANT, name in _PLANTS or name in tags["small_flowers"]),
        (Material.SPIRE, name in _SPIRES or name == "obsidian"),
        (Material.INERT, name in _INERT or name in _UNDERGROWTH),
        (Material.INERT, any(part in name for part in _INERT_PARTS)),
        (Material.RELIC, name in _RELICS),
        (Material.MASONRY, name in _MASONRY or any(part in name for part in _MASONRY_PARTS)),
        (Material.TORCH, name.endswith("torch")),
        (Material.FURNITURE, name.endswith(_FURNITURE)),
    )
    return next((material for material, fits in tests if fits), Material.MADE)

"""Which blocks and mobs the world generator makes, where, and how long they take to find.

No package has this, so it is our own table. The times only rank one source against another.
"""

import fnmatch
from collections.abc import Mapping

import attrs

from actors.game import GameData, per_game
from actors.planning import Habitat
from actors.planning.way import OVERWORLD

NETHER, END = "the_nether", "the_end"
EVERYWHERE, COMMON, SCATTERED, RARE = 10.0, 60.0, 300.0, 1500.0

END_CITY = Habitat(END, RARE, structure="end_city", is_outer=True)

POOLS: Mapping[str, Habitat] = {
    "water": Habitat(OVERWORLD, COMMON),
    "lava": Habitat(OVERWORLD, SCATTERED, -53),
    "powder_snow": Habitat(OVERWORLD, RARE),
}
"""What is scooped, not dug."""

_Table = tuple[tuple[Habitat, str], ...]
"""Names or patterns, and the first row that matches counts."""

_BLOCKS: _Table = (
    (Habitat(OVERWORLD, COMMON, 44), "coal_ore deepslate_coal_ore"),
    (Habitat(OVERWORLD, COMMON, 44), "copper_ore deepslate_copper_ore"),
    (Habitat(OVERWORLD, 2 * COMMON, 14), "iron_ore deepslate_iron_ore"),
    (Habitat(OVERWORLD, SCATTERED, 0), "lapis_ore deepslate_lapis_ore"),
    (Habitat(OVERWORLD, SCATTERED, -16), "gold_ore deepslate_gold_ore"),
    # Deeper is a little richer still, but lava fills every hollow below -54.
    (Habitat(OVERWORLD, SCATTERED, -53), "redstone_ore deepslate_redstone_ore"),
    (Habitat(OVERWORLD, 2 * SCATTERED, -53), "diamond_ore deepslate_diamond_ore"),
    (Habitat(OVERWORLD, RARE, -53), "obsidian"),
    (Habitat(OVERWORLD, RARE, 56), "emerald_ore deepslate_emerald_ore"),
    (Habitat(OVERWORLD, RARE, -16), "cobweb"),
    (Habitat(OVERWORLD, EVERYWHERE, 50), "stone"),
    (Habitat(OVERWORLD, COMMON, 30), "granite diorite andesite"),
    (Habitat(OVERWORLD, SCATTERED, -8), "deepslate tuff"),
    (
        Habitat(OVERWORLD, RARE, 0),
        "amethyst_block amethyst_cluster calcite smooth_basalt dripstone_block pointed_dripstone "
        "moss_block moss_carpet cave_vines cave_vines_plant spore_blossom big_dripleaf "
        "small_dripleaf hanging_roots glow_lichen azalea flowering_azalea sulfur cinnabar",
    ),
    (Habitat(OVERWORLD, EVERYWHERE), "dirt grass_block grass short_grass oak_log oak_leaves"),
    (Habitat(OVERWORLD, COMMON), "sand gravel birch_log birch_leaves spruce_log spruce_leaves"),
    (Habitat(OVERWORLD, COMMON), "dandelion poppy tall_grass"),
    (
        Habitat(OVERWORLD, SCATTERED),
        "clay sugar_cane pumpkin kelp kelp_plant seagrass snow snow_block fern large_fern vine "
        "brown_mushroom red_mushroom *_tulip azure_bluet oxeye_daisy cornflower allium lilac "
        "lily_of_the_valley rose_bush peony leaf_litter bush wildflowers firefly_bush",
    ),
    (
        Habitat(OVERWORLD, RARE),
        "*_log *_leaves sandstone red_sand red_sandstone terracotta white_terracotta "
        "orange_terracotta yellow_terracotta brown_terracotta red_terracotta light_gray_terracotta "
        "cactus cactus_flower dead_bush *_dry_grass bamboo melon cocoa sweet_berry_bush lily_pad "
        "blue_orchid sunflower pink_petals *_eyeblossom pale_moss_* pale_hanging_moss mud podzol "
        "mycelium coarse_dirt rooted_dirt *mangrove_roots *_mushroom_block sea_pickle "
        "tube_coral_block brain_coral_block bubble_coral_block fire_coral_block horn_coral_block "
        "ice packed_ice blue_ice",
    ),
    (Habitat(NETHER, EVERYWHERE), "netherrack"),
    (Habitat(NETHER, RARE, 15), "ancient_debris"),
    (Habitat(NETHER, COMMON), "nether_quartz_ore nether_gold_ore glowstone"),
    (
        Habitat(NETHER, SCATTERED),
        "soul_sand soul_soil basalt blackstone magma_block crimson_stem warped_stem *_nylium "
        "*_wart_block shroomlight crimson_fungus warped_fungus crimson_roots warped_roots "
        "nether_sprouts weeping_vines* twisting_vines*",
    ),
    (Habitat(NETHER, RARE, structure="fortress"), "nether_wart"),
    (Habitat(END, EVERYWHERE), "end_stone"),
    (Habitat(END, SCATTERED, is_outer=True), "chorus_plant chorus_flower"),
    (END_CITY, "end_rod"),
)

# Pets, villagers, golems and bosses are left out on purpose.
_MOBS: _Table = (
    (Habitat(OVERWORLD, COMMON), "cow pig sheep chicken"),
    (Habitat(OVERWORLD, SCATTERED), "squid zombie skeleton spider creeper"),
    (
        Habitat(OVERWORLD, RARE),
        "cod salmon rabbit tropical_fish pufferfish enderman slime witch phantom",
    ),
    (Habitat(OVERWORLD, RARE, -16), "glow_squid"),
    (Habitat(OVERWORLD, RARE, structure="monument"), "guardian"),
    (Habitat(NETHER, RARE, structure="fortress"), "blaze wither_skeleton"),
    (Habitat(NETHER, SCATTERED), "piglin hoglin magma_cube"),
    (Habitat(NETHER, RARE), "ghast"),
    (END_CITY, "shulker"),
)

_PLAINS, _JUNGLES = "plains sunflower_plains", "jungle sparse_jungle bamboo_jungle"
_TAIGAS = "taiga snowy_taiga old_growth_pine_taiga old_growth_spruce_taiga"
_BADLANDS, _RIVERS = "badlands eroded_badlands wooded_badlands", "river swamp"
_SNOW = "snowy_plains snowy_taiga snowy_slopes snowy_beach grove ice_spikes"
_WOODS = "forest flower_forest birch_forest old_growth_birch_forest dark_forest"
_SEAS = " ".join(
    f"{deep}{kind}ocean" for deep in ("", "deep_") for kind in ("", "cold_", "lukewarm_")
)
_ICY_SEAS = "frozen_ocean deep_frozen_ocean"
_MOUNTAINS = (
    "meadow cherry_grove grove snowy_slopes jagged_peaks frozen_peaks stony_peaks "
    "windswept_hills windswept_gravelly_hills windswept_forest"
)
_BIOMES = (
    ("spruce_*", f"{_TAIGAS} grove"),
    ("acacia_*", "savanna savanna_plateau windswept_savanna"),
    ("jungle_* cocoa", _JUNGLES),
    ("melon bamboo", "jungle bamboo_jungle"),
    ("vine", f"{_JUNGLES} swamp mangrove_swamp"),
    ("dark_oak_*", "dark_forest"),
    ("*_mushroom_block", "dark_forest mushroom_fields"),
    ("pale_* *_eyeblossom", "pale_garden"),
    ("cherry_* pink_petals", "cherry_grove"),
    ("*mangrove_* mud", "mangrove_swamp"),
    ("blue_orchid", "swamp"),
    ("lily_pad slime", "swamp mangrove_swamp"),
    ("cactus* dead_bush *_dry_grass", f"desert {_BADLANDS}"),
    ("sandstone", "desert beach"),
    ("red_sand* *terracotta", _BADLANDS),
    ("*fern sweet_berry_bush", _TAIGAS),
    ("podzol", "old_growth_pine_taiga old_growth_spruce_taiga"),
    ("*_mushroom", f"{_TAIGAS} swamp mushroom_fields"),
    ("mycelium", "mushroom_fields"),
    ("sunflower", "sunflower_plains"),
    ("allium", "flower_forest meadow"),
    ("*_tulip", f"flower_forest {_PLAINS}"),
    ("azure_bluet oxeye_daisy cornflower", f"flower_forest meadow {_PLAINS}"),
    ("lilac rose_bush peony lily_of_the_valley", _WOODS),
    ("bee_nest", f"{_WOODS} {_PLAINS} meadow cherry_grove"),
    ("pumpkin", f"{_WOODS} {_PLAINS} {_TAIGAS} {_JUNGLES} savanna swamp"),
    ("sugar_cane", f"{_RIVERS} beach desert"),
    ("clay", _RIVERS),
    ("snow", _SNOW),
    ("snow_block powder_snow", "snowy_slopes grove ice_spikes jagged_peaks frozen_peaks"),
    ("ice", f"frozen_river {_ICY_SEAS}"),
    ("packed_ice", f"ice_spikes frozen_peaks {_ICY_SEAS}"),
    ("blue_ice", _ICY_SEAS),
    ("kelp*", _SEAS),
    ("seagrass squid", f"{_RIVERS} {_SEAS}"),
    ("sea_pickle *_coral_block", "warm_ocean"),
    ("piglin", "nether_wastes crimson_forest"),
    ("hoglin", "crimson_forest"),
    ("magma_cube", "basalt_deltas"),
    ("ghast", "nether_wastes soul_sand_valley"),
    ("rabbit", f"desert {_SNOW}"),
    ("*emerald_ore", _MOUNTAINS),
    ("*dripstone*", "dripstone_caves"),
    ("moss_* cave_vines* spore_blossom *_dripleaf hanging_roots *azalea", "lush_caves"),
    ("crimson_* weeping_vines* nether_wart_block", "crimson_forest"),
    ("warped_* twisting_vines* nether_sprouts", "warped_forest"),
    ("shroomlight", "crimson_forest warped_forest"),
    ("soul_sand soul_soil", "soul_sand_valley"),
    ("basalt", "basalt_deltas soul_sand_valley"),
    ("blackstone magma_block", "basalt_deltas"),
)
"""Patterns of blocks and mobs, and the biomes in which they are worth looking for."""


def biomes_of(name: str) -> tuple[str, ...]:
    for patterns, biomes in _BIOMES:
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns.split()):
            return tuple(biomes.split())
    return ()


@per_game
def of_blocks(game: GameData) -> Mapping[str, Habitat]:
    made = ("stripped_", "potted_")
    return _matching([name for name in game.blocks.by_name if not name.startswith(made)], _BLOCKS)


@per_game
def of_mobs(game: GameData) -> Mapping[str, Habitat]:
    return _matching(list(game.entities.by_name), _MOBS)


def _matching(names: list[str], table: _Table) -> Mapping[str, Habitat]:
    found: dict[str, Habitat] = {}
    for habitat, patterns in table:
        for pattern in patterns.split():
            for name in fnmatch.filter(names, pattern):
                found.setdefault(name, attrs.evolve(habitat, biomes=biomes_of(name)))
    return found

"""The kinds that chests are sorted by, and all that a loose word such as "iron" takes in."""

import enum
import re

from actors.game import groups
from actors.game.gamedata import GameData, per_game
from actors.game.names import american, canonical
from actors.game.short_names import forms_of


class Category(enum.StrEnum):
    ORES = "ores and metals"
    WOOD = "wood"
    STONE = "stone and earth"
    FOOD = "food and crops"
    GEAR = "tools and armour"
    DROPS = "mob drops"
    PLANTS = "plants"
    COLOURS = "wool and dyes"
    REDSTONE = "redstone"
    OTHER = "other things"


_MINERALS = "coal|copper|iron|gold|lapis|redstone|diamond|emerald|netherite|quartz|amethyst"
_TREES = "oak|spruce|birch|jungle|acacia|mangrove|cherry|poplar|bamboo|crimson|warped"
_NAMES = {
    Category.GEAR: r"(.*_)?(arrow|bucket|armor|harness|compass|smithing_template)|clock|spyglass"
    r"|saddle|lead|name_tag|totem_of_undying|enchanted_book|firework_rocket",
    Category.ORES: rf"({_MINERALS})|(?!quartz)({_MINERALS})_block|raw_.*|.*_(ore|ingot|nugget)"
    r"|charcoal|lapis_lazuli|amethyst_shard|netherite_scrap|ancient_debris",
    Category.DROPS: r"rotten_flesh|bone|string|(fermented_)?spider_eye|gunpowder|ender_pearl"
    r"|feather|leather|rabbit_(hide|foot)|slime_ball|(blaze|breeze)_rod|blaze_powder|ghast_tear"
    r"|magma_cream|phantom_membrane|(.*_)?(ink_sac|scute|shell|skull|head)|nether_star"
    r"|prismarine_(shard|crystals)|honeycomb",
    Category.FOOD: r".*_seeds|wheat|hay_block|sugar(_cane)?|(brown_|blue_)?egg|pumpkin|melon|cake"
    r"|cocoa_beans|nether_wart|(red|brown)_mushroom|bone_meal|bowl",
    Category.REDSTONE: r"redstone_.*|(.*_)?(piston|rail|minecart|sensor)|repeater|comparator|lever"
    r"|observer|hopper|dropper|dispenser|crafter|target|tnt|tripwire_hook|daylight_detector"
    r"|note_block|(slime|honey)_block",
    Category.PLANTS: r"(.*_)?(leaves|vines?|roots|fungus|fern|bush|grass|coral|fan|dripleaf|azalea"
    r"|petals|tulip|eyeblossom)|cactus(_flower)?|bamboo|kelp|seagrass|lily_.*|moss_.*|leaf_litter"
    r"|dandelion|poppy|blue_orchid|allium|azure_bluet|oxeye_daisy|cornflower|sunflower|lilac"
    r"|peony|wildflowers|sea_pickle|glow_lichen",
    Category.COLOURS: r".*_(wool|dye|carpet|bed|banner)",
    Category.WOOD: rf"(.*_)?({_TREES})_.*|stick",
    Category.OTHER: r"(.*_)?(chest|furnace|anvil|shulker_box|lantern|table|stand|spawn_egg)"
    r"|smoker|stonecutter|grindstone|cauldron|bell",
    Category.STONE: r"flint|clay_ball|snowball|(nether_)?brick|(.*_)?glass(_pane)?",
}
"""The first that matches counts. Of the rest, food is food, and what is quarried is stone."""
_ORDER = {category: index for index, category in enumerate(Category)}


@per_game
def _by_item(game: GameData) -> dict[str, Category]:
    patterns = [(category, re.compile(pattern)) for category, pattern in _NAMES.items()]
    quarried = {*game.tagged("mineable/pickaxe"), *game.tagged("mineable/shovel")}
    found = {}
    for item in game.items:
        named = (category for category, pattern in patterns if pattern.fullmatch(item.name))
        usual = Category.STONE if item.block in quarried else Category.OTHER
        usual = Category.FOOD if item.is_food else usual
        found[item.name] = Category.GEAR if item.is_gear else next(named, usual)
    return found


def category_of(game: GameData, item: str) -> Category:
    return _by_item(game).get(item, Category.OTHER)


def in_order(game: GameData, item: str) -> tuple[int, int]:
    """A key to sort by: the category, then the game's own order."""
    known = game.items.by_name.get(item)
    return _ORDER[category_of(game, item)], known.id if known else -1


def of_category(game: GameData, typed: str) -> tuple[str, ...]:
    """The items of the category with this whole name, or none."""
    said = american(canonical(typed))
    meant = [each for each in Category if american(canonical(each)) == said]
    return tuple(item for item, category in _by_item(game).items() if category in meant)


def loosely_meant(game: GameData, typed: str) -> tuple[str, ...]:
    """A mineral in all its forms, else an item, a group or a category. Raises `UnknownName`."""
    word = next((f for f in forms_of(canonical(typed)) if re.fullmatch(_MINERALS, f)), None)
    if word:
        ores = of_category(game, Category.ORES)
        return tuple(item for item in ores if word in item.split("_"))
    if items := of_category(game, typed):
        return items
    items = groups.items_meant(game, typed)
    if len(items) == 1 and items[0].endswith("_ore"):
        return tuple(name for name in (items[0], f"deepslate_{items[0]}") if name in game.items)
    return items

"""Which item a player means by "wood", "iron ore" or "stone pickaxes"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from types import MappingProxyType

import attrs

from actors import UnknownName
from actors.game import GameData
from actors.game.chinese import CHINESE_NAMES
from actors.game.groups import members, name_meant
from actors.runtime.text import shortened
from gateway.agent.numbers import Amount
from gateway.agent.orders import Order, Verb
from gateway.agent.parsing import LONGEST_QUOTE, parse
from gateway.agent.phrases import COMMA, Declined, Phrase, Words

_PLENTY, _FEW = 16, 4
_BULK = re.compile(r".*(?:_log|_planks|stone|deepslate|dirt|sand|gravel|torch|stick|arrow|glass)")
_SINGLE = re.compile(
    r".*(?:table|furnace|chest|bucket|door|gate|anvil|compass|clock|campfire|bowl)"
)
"""One is meant, unless they say otherwise."""
_TIERS = {"木": "wooden", "石": "stone", "铁": "iron", "金": "golden", "钻石": "diamond"}
_SETS = {f"{tier}工具": f"{name}_tools" for tier, name in _TIERS.items()} | {
    f"{tier}甲": f"{name}_armor" for tier, name in (*_TIERS.items(), ("皮革", "leather"))
}
_GROUPS = (
    {"木头": "logs", "木板": "planks", "床": "bed", "船": "boat", "羊毛": "wool", "食物": "food"}
    | {
        "镐": "pickaxe",
        "斧": "axe",
        "剑": "sword",
        "铲": "shovel",
        "锄": "hoe",
        "门": "wooden_doors",
    }
    | {"栅栏": "wooden_fences", "树苗": "sapling", "盔甲": "armor", "工具": "tools"}
    | {"头盔": "helmet", "胸甲": "chestplate", "护腿": "leggings", "靴子": "boots"}
    | _SETS
)
_EVERYDAY = MappingProxyType(
    _GROUPS
    | dict.fromkeys(("wood", "log", "tree", "trees", "木材", "原木", "树"), "logs")
    | dict.fromkeys(("cobble", "rock", "rocks", "鹅卵石"), "cobblestone")
    | dict.fromkeys(("workbench", "合成台"), "crafting_table")
    | dict.fromkeys(("something to eat", "snack", "meal", "吃的", "吃的东西", "东西吃"), "food")
    | dict.fromkeys(("seed", "seeds", "种子"), "wheat_seeds")
    | {"steak": "cooked_beef", "steaks": "cooked_beef", "milk": "milk_bucket", "weapon": "sword"}
    | {"berries": "sweet_berries", "sugarcane": "sugar_cane", "water": "water_bucket"}
    | {"煤": "coal", "铁": "iron", "金": "gold", "金子": "gold", "铜": "copper", "橡木": "oak_log"}
    | {"土": "dirt", "土豆": "potato", "萝卜": "carrot", "麦子": "wheat", "甜菜": "beetroot"}
    | {"盾": "shield", "铁桶": "bucket", "牛奶": "milk_bucket", "武器": "sword", "牛肉": "beef"}
)
_IN_CHINESE = MappingProxyType(
    {name: chinese for chinese, name in reversed([*CHINESE_NAMES.items(), *_GROUPS.items()])}
)
_RESPELLINGS = (
    (r"(?<=.)(?:盔甲|护甲|装备|套装?)$", "甲"),
    (r"\bpicks?$", "pickaxe"),
    (r"^wood ", "wooden "),
    (r"^wood(?:en)? (?=planks?$|logs?$)", ""),
    (r"^gold ", "golden "),
    (r"^(block|bucket)s? of (.+)", r"\2 \1"),
    (r" blocks?$", ""),
    (r"ves$", "f"),
    (r"(?<=[镐斧铲锄])[子头]$", ""),
    (r"^(木|石|铁)[头制]", r"\1"),
)
_MINED = MappingProxyType(
    {"stone": "cobblestone", "deepslate": "cobbled_deepslate", "lapis_ore": "lapis_lazuli"}
)


def understand(game: GameData, words: str, own_name: str) -> list[Order]:
    """The orders in a line, with the game's name for each item or group. Raises `Declined`."""
    orders = []
    for order in parse(words, own_name):
        gathered = order.verb is Verb.COLLECT
        goods = [attrs.evolve(x, item=_name(game, x.item, gathered=gathered)) for x in order.goods]
        orders.append(attrs.evolve(order, goods=tuple(goods)))
    return orders


def usual_count(game: GameData, wanted: Amount, *, made: bool) -> int:
    """For an order that gave no number."""
    first = game.items.named(members(game, wanted.item)[0])
    is_one = not wanted.several and (made or _SINGLE.fullmatch(first.name))
    if is_one or first.stack_size == 1:
        return 1
    return _PLENTY if is_bulk(game, wanted.item) else _FEW


def is_bulk(game: GameData, name: str) -> bool:
    return _BULK.fullmatch(members(game, name)[0]) is not None


def likeliest(game: GameData, name: str, at_hand: Sequence[str]) -> str:
    """Of a group with one item for each tree, that of the first wood at hand. Else `name`."""
    names = members(game, name)
    if not any(each.startswith("birch_") for each in names):
        return name
    woods = [each.removesuffix("log") for each in at_hand if each.endswith("_log")]
    ranked = [each for each in at_hand if each in names]
    ranked += [each for wood in woods for each in names if each.startswith(wood)]
    return ranked[0] if ranked else name


def forms(game: GameData, name: str) -> tuple[str, ...]:
    """All that answer "where is it?". Iron is also raw iron, and a block of it."""
    metal = name.removesuffix("_ingot")
    others = (f"raw_{metal}", f"{metal}_ore", f"{metal}_block", f"{metal}_nugget")
    return (*members(game, name), *(each for each in others if each in game.items))


def label(name: str) -> Words:
    """In Chinese too, if we have its name."""
    english = name.replace("_", " ")
    return Words(english, _IN_CHINESE.get(name, english))


def _name(game: GameData, said: str, *, gathered: bool) -> str:
    """If it is to be `gathered`, a block stands for what it drops."""
    try:
        name = _meaning(game, said)
    except UnknownName as error:
        declined = Declined(Phrase.NO_SUCH_ITEM, part=shortened(said, LONGEST_QUOTE))
        if error.near:
            near = COMMA.joining([label(each) for each in error.near[:3]])
            guess = Phrase.NEAR_ITEMS.words(near=near)
            declined.words = Words("", "").joining([declined.words, guess])
        raise declined from None
    if not gathered or name not in game.items:
        return name
    mineral = name.removeprefix("deepslate_").removesuffix("_ore")
    drops = (f"raw_{mineral}", mineral) if name.endswith("_ore") else ()
    tree = name.removesuffix("_wood") + "_log"
    return next(x for x in (_MINED.get(name, ""), *drops, tree, name) if x in game.items)


def _meaning(game: GameData, said: str) -> str:
    spellings = [re.sub(r"^(?:(?:full|whole|complete|sets? of|suits? of) )+|^全套| set$", "", said)]
    for pattern, replacement in _RESPELLINGS:
        spellings.append(re.sub(pattern, replacement, spellings[-1]))
    for spelling in dict.fromkeys(spellings):
        with suppress(UnknownName):
            name = name_meant(game, _EVERYDAY.get(spelling, spelling))
            if members(game, name)[0] in game.items:
                return name
    return game.items.named(said).name  # Raises, with what is near to the words as they were said.

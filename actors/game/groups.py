"""Names for several items: any of a group ("logs"), or all of a set ("iron_armor")."""

import re
from collections import Counter
from collections.abc import Mapping

from actors.game.errors import UnknownName
from actors.game.gamedata import GameData, per_game
from actors.game.names import SAID_FOR_LOGS, american, canonical
from actors.game.short_names import USUAL, forms_of, meanings, products_meant

_PIECES = {
    "armor": ("chestplate", "leggings", "helmet", "boots"),
    "tools": ("pickaxe", "sword", "axe", "shovel", "hoe"),
}
_SET = re.compile(r"(?:full_)?(?:set_of_)?(?:([a-z]+)_)?(armor|tool)s?(?:_?set)?")
_MADE_OF = {"wood": "wooden", "gold": "golden", "chain": "chainmail"}
_NO_MEAL = re.compile(
    r"rotten_flesh|spider_eye|poisonous_potato|pufferfish|tropical_fish|chorus_fruit"
    r"|suspicious_stew|.*golden_apple|.*_bucket"
)


def name_meant(game: GameData, typed: str) -> str:
    """The item, data pack's item, group or set that `typed` means. Raises `UnknownName`."""
    return next(iter(products_meant(game, typed)), None) or _plain_name(game, typed)


def items_meant(game: GameData, typed: str) -> tuple[str, ...]:
    """All that count as `typed`, data packs' items aside. Raises `UnknownName`."""
    return members(game, _plain_name(game, typed))


def is_several(game: GameData, name: str) -> bool:
    """Whether a `name_meant` is that of a group or a set."""
    return members(game, name) != (name,)


def _plain_name(game: GameData, typed: str) -> str:
    try:
        return game.items.named(typed).name
    except UnknownName:
        name = american(canonical(typed).removeprefix("#").removeprefix("minecraft:"))
        if pieces(game, name):
            return name
        if not (found := _group(game, name)):
            raise
    return found[0] if len(found) == 1 else name


def members(game: GameData, name: str) -> tuple[str, ...]:
    """The items that count as a `name_meant`, in the game's order."""
    if name in game.items or name in game.recipes.products:
        return (name,)
    if whole := pieces(game, name):
        return tuple(item for piece in whole for item in members(game, piece))
    return _group(game, name) or (name,)


def pieces(game: GameData, name: str) -> tuple[str, ...]:
    """Of a set, or none. With no material named, each piece is a group."""
    if name in game.items or not (said := _SET.fullmatch(name)):
        return ()
    whole = _PIECES["armor" if said[2] == "armor" else "tools"]
    if said[1]:
        whole = tuple(f"{_MADE_OF.get(said[1], said[1])}_{piece}" for piece in whole)
    return whole if not said[1] or all(piece in game.items for piece in whole) else ()


def unpacked(game: GameData, wanted: Mapping[str, int]) -> Counter[str]:
    """With each set's pieces in its place."""
    counts = Counter[str]()
    for name, count in wanted.items():
        counts.update(dict.fromkeys(pieces(game, name) or [name], count))
    return counts


def allotted(
    game: GameData, wanted: Mapping[str, int], have: Mapping[str, int]
) -> dict[str, Counter[str]]:
    """What of `have` counts towards each item or group. Nothing counts twice."""
    left, shares = Counter(have), {name: Counter[str]() for name in wanted}
    choices = {name: members(game, name) for name in wanted}
    for name in sorted(wanted, key=lambda name: len(choices[name])):
        for item in sorted(filter(left.__getitem__, choices[name]), key=lambda item: -left[item]):
            shares[name] += {item: min(left[item], wanted[name] - shares[name].total())}
        left -= shares[name]
    return shares


def lacking(game: GameData, wanted: Mapping[str, int], have: Mapping[str, int]) -> Counter[str]:
    shares = allotted(game, wanted, have)
    return +Counter({name: count - shares[name].total() for name, count in wanted.items()})


@per_game
def meals(game: GameData) -> tuple[str, ...]:
    """Food that is ready to eat, does no harm, and is not too precious."""
    food = [item.name for item in game.items if item.is_food and not _NO_MEAL.fullmatch(item.name)]
    raw = {name for c in game.recipes.cooking if c.result in food for name in c.ingredient}
    return tuple(name for name in food if name not in raw)


def _group(game: GameData, name: str) -> tuple[str, ...]:
    forms, tags = forms_of(USUAL.get(name, name)), game.item_tags
    if exact := next((form for form in forms if form in game.items), None):
        return (exact,)
    if "food" in forms:
        return meals(game)
    forms = ("logs",) if name.removesuffix("s") in SAID_FOR_LOGS else forms
    if tag := next((tags[form] for form in forms if tags.get(form)), None):
        return tuple(item.name for item in game.items if item.name in tag)
    return meanings(game.items, name, strict=False)

"""What a brewing stand makes of what, and the names that players have for potions.

No package has the recipes, so this is our own table. A test holds it to the game's.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from actors.game.components import POTIONS
from actors.game.gamedata import GameData, per_game
from actors.game.items import Stack

FUEL = "blaze_powder"
FORMS = ("potion", "splash_potion", "lingering_potion")
_NEXT_FORM = ("gunpowder", "dragon_breath")

_FROM_AWKWARD = {
    "golden_carrot": "night_vision",
    "magma_cream": "fire_resistance",
    "rabbit_foot": "leaping",
    "turtle_helmet": "turtle_master",
    "sugar": "swiftness",
    "pufferfish": "water_breathing",
    "glistering_melon_slice": "healing",
    "spider_eye": "poison",
    "ghast_tear": "regeneration",
    "blaze_powder": "strength",
    "phantom_membrane": "slow_falling",
}
_WITH_THE_BREEZE = {
    "breeze_rod": "wind_charged",
    "slime_block": "oozing",
    "stone": "infested",
    "cobweb": "weaving",
}
_SPOIL_NO_WATER = ("golden_carrot", "turtle_helmet", "pufferfish", "phantom_membrane")
_FROM_WATER = {
    "nether_wart": "awkward",
    "glowstone_dust": "thick",
    "redstone": "mundane",
    "fermented_spider_eye": "weakness",
}
_FERMENTED = {
    "night_vision": "invisibility",
    "long_night_vision": "long_invisibility",
    **dict.fromkeys(("leaping", "swiftness"), "slowness"),
    **dict.fromkeys(("long_leaping", "long_swiftness"), "long_slowness"),
    **dict.fromkeys(("healing", "poison", "long_poison"), "harming"),
    **dict.fromkeys(("strong_healing", "strong_poison"), "strong_harming"),
}
_GRADES = {"long": "redstone", "strong": "glowstone_dust"}

_FILLERS = frozenset({"potion", "potions", "of", "the", "a", "bottle", "bottles", "instant"})
_SAID_FOR = {
    **dict.fromkeys(("extended", "longer"), "long"),
    **dict.fromkeys(("ii", "2", "stronger"), "strong"),
    "speed": "swiftness",
    "health": "healing",
    "damage": "harming",
    "regen": "regeneration",
    "jump": "leaping",
    "boost": "leaping",
    "res": "resistance",
    "resist": "resistance",
    "charging": "charged",
    "infestation": "infested",
}


class Potion(NamedTuple):
    form: str
    brew: str

    @classmethod
    def of(cls, stack: Stack) -> "Potion | None":
        return cls(stack.name, stack.potion) if stack.name in FORMS and stack.potion else None

    def __str__(self) -> str:
        """As in a plan."""
        return f"{self.form}[{self.brew}]"


WATER = Potion("potion", "water")


class Chain(NamedTuple):
    """The `ingredients`, one after another, turn the first of the `stages` into the last."""

    stages: tuple[Potion, ...]
    ingredients: tuple[str, ...] = ()


@per_game
def mixes(game: GameData) -> Mapping[Potion, Mapping[str, Potion]]:
    """For each potion, what each ingredient makes of it."""
    effects = _FROM_AWKWARD | (_WITH_THE_BREEZE if "breeze_rod" in game.items else {})
    brews: dict[str, dict[str, str]] = {brew: {} for brew in POTIONS}
    brews["awkward"] = effects
    brews["water"] = _FROM_WATER | {n: "mundane" for n in effects if n not in _SPOIL_NO_WATER}
    for brew, made in brews.items():
        made |= {"fermented_spider_eye": _FERMENTED[brew]} if brew in _FERMENTED else {}
        made |= {item: f"{g}_{brew}" for g, item in _GRADES.items() if f"{g}_{brew}" in POTIONS}
    table = {
        Potion(form, brew): {item: Potion(form, result) for item, result in made.items()}
        for form in FORMS
        for brew, made in brews.items()
    }
    for form, item, result in zip(FORMS, _NEXT_FORM, FORMS[1:], strict=False):
        for brew in POTIONS:
            table[Potion(form, brew)][item] = Potion(result, brew)
    return table


def chains_from(game: GameData, base: Potion) -> Iterator[Chain]:
    """To all that it can become, the shortest first. The same ingredients come in one order."""
    waiting, known = [Chain((base,))], set[object]()
    for stages, ingredients in waiting:
        for item, result in mixes(game).get(stages[-1], {}).items():
            chain = Chain((*stages, result), (*ingredients, item))
            if (key := (result, *sorted(chain.ingredients))) not in known:
                known.add(key)
                waiting.append(chain)
                yield chain


def potion_meant(typed: str) -> Potion | None:
    """Such as "long splash potion of fire resistance". The game may have no such grade of it."""
    text = typed.casefold().replace("minecraft:", "")
    words = "".join(letter if letter.isalnum() else " " for letter in text).split()
    said = {_SAID_FOR.get(word, word) for word in words} - _FILLERS
    form = next((f"{each}_potion" for each in ("lingering", "splash") if each in said), FORMS[0])
    grades, said = sorted(said & _GRADES.keys()), said - {"splash", "lingering", *_GRADES}
    brew = next((brew for brew in POTIONS if set(brew.split("_")) == said), None)
    if brew is None or words == ["water"]:
        return None
    return Potion(form, "_".join((*grades, brew)))

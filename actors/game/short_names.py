"""Short names for items: "planks" is any wood's, and "sticks" is stick."""

import re

import attrs

from actors.game.gamedata import GameData
from actors.game.items import Items, Stack
from actors.game.names import american, canonical

USUAL = {
    "table": "crafting_table",
    "lapis": "lapis_lazuli",
    "iron": "iron_ingot",
    "gold": "gold_ingot",
    "copper": "copper_ingot",
}
"""Words whose ending alone would mislead."""
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))


def forms_of(name: str) -> tuple[str, ...]:
    """The name, then its singulars and plurals."""
    singulars = (re.sub(f"{many}$", one, name) for many, one in _PLURALS)
    return tuple(dict.fromkeys((name, *singulars, f"{name}s", f"{name}es")))


def meanings(items: Items, typed: str, *, strict: bool = True) -> tuple[str, ...]:
    """The items that `typed` may mean, in the game's order.

    With none, it raises `UnknownName` if `strict`.
    """
    name = american(canonical(typed))
    forms = forms_of(USUAL.get(name, name))
    if exact := next((form for form in forms if form in items), None):
        return (exact,)
    endings = tuple(f"_{form}" for form in forms if form)
    family = tuple(item.name for item in items if item.name.endswith(endings))
    return family if family or not strict else (items.named(typed).name,)


def products_meant(game: GameData, typed: str) -> tuple[str, ...]:
    """The data pack's items that show this name, unless it is the id of a plain one."""
    return () if canonical(typed) in game.items else game.recipes.products_called(typed)


def stack_of(game: GameData, name: str, count: int = 1) -> Stack:
    """What a recipe with this result makes."""
    return attrs.evolve(
        game.recipes.products.get(name) or Stack(game.items.named(name)), count=count
    )

"""What the JSON files of a server's mods say."""

from collections.abc import Mapping

import attrs

from actors.game.drops import Yield

Choices = frozenset[str]
"""Items, and "#tag"s."""


@attrs.frozen
class ModRecipe:
    kind: str
    """As in the file, such as "crafting_shaped" or "smelting"."""
    result: str
    count: int
    ingredients: tuple[Choices | None, ...]
    width: int = 0
    ticks: int = 0


@attrs.frozen(eq=False, repr=False)
class Mods:
    recipes: tuple[ModRecipe, ...] = ()
    item_tags: Mapping[str, Choices] = attrs.Factory(dict)
    language: Mapping[str, str] = attrs.Factory(dict)
    drops: tuple[Yield, ...] = ()
    fewest_states: Mapping[str, int] = attrs.Factory(dict)
    """By block. Its models show only the properties that change how it looks."""
    problems: tuple[str, ...] = ()
    """Each jar that was left out, and why."""


NO_MODS = Mods()

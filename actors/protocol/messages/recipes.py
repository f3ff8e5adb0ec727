"""What a server says of its recipes."""

from collections.abc import Callable, Mapping

import attrs

from actors.game.recipes import StatedRecipe
from actors.protocol.messages.base import Message


@attrs.frozen(eq=False)
class RecipeList(Message):
    """Without `Feature.RECIPE_DISPLAYS`: every recipe, at login and after each reload."""

    recipes: tuple[StatedRecipe, ...]
    whole: bool = True
    """False if some could not be read."""


@attrs.frozen
class RecipesUnlocked(Message):
    """With `Feature.RECIPE_DISPLAYS`: recipes for the player's book, by numbers of the server's."""

    recipes: Mapping[int, StatedRecipe]
    replace: bool = False
    whole: bool = True


@attrs.frozen
class RecipesLocked(Message):
    numbers: tuple[int, ...]


@attrs.frozen
class RecipeInputs(Message):
    """With `Feature.RECIPE_DISPLAYS`: all that each kind of furnace takes, unlocked or not."""

    by_station: Mapping[str, frozenset[str]]
    stonecutting: tuple[StatedRecipe, ...] = ()
    """Every recipe of the stonecutter."""


@attrs.frozen
class UnreadRecipes(Message):
    """How a client receives each of the above, since they can be slow to read."""

    size: int
    read: Callable[[], Message] = attrs.field(eq=False, repr=False)
    """Safe in any thread. Gives `Undecoded` rather than raise."""

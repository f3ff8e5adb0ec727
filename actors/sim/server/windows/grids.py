"""Matching what lies on a crafting grid against the recipes."""

from collections.abc import Mapping, Sequence

from actors.game import GameData, per_game
from actors.game.recipes import Recipe

Cells = Sequence[str | None]


def recipe_on(game: GameData, cells: Cells, side: int) -> Recipe | None:
    """`cells` are the items' names, row by row."""
    filled = [divmod(index, side) for index, name in enumerate(cells) if name]
    if not filled:
        return None
    rows, columns = (range(min(along), max(along) + 1) for along in zip(*filled, strict=True))
    shape = [cells[row * side + column] for row in rows for column in columns]
    mirrored = [cells[row * side + column] for row in rows for column in reversed(columns)]
    names = [name for name in cells if name]
    for recipe in _candidates(game).get((names[0], len(names)), ()):
        if not recipe.width:
            if _can_pair(names, [each for each in recipe.ingredients if each]):
                return recipe
        elif recipe.width == len(columns) and (_fits(shape, recipe) or _fits(mirrored, recipe)):
            return recipe
    return None


@per_game
def _candidates(game: GameData) -> Mapping[tuple[str, int], list[Recipe]]:
    """By an item that they take, and how many cells they fill."""
    found: dict[tuple[str, int], list[Recipe]] = {}
    for recipe in game.recipes.crafting:
        needed = [each for each in recipe.ingredients if each]
        for name in frozenset[str]().union(*needed):
            found.setdefault((name, len(needed)), []).append(recipe)
    return found


def _fits(shape: Cells, recipe: Recipe) -> bool:
    return len(shape) == len(recipe.ingredients) and all(
        name in allowed if allowed else name is None
        for name, allowed in zip(shape, recipe.ingredients, strict=True)
    )


def _can_pair(names: list[str], needed: list[frozenset[str]]) -> bool:
    if not names:
        return True
    for allowed in set(needed):
        if names[0] in allowed:
            rest = list(needed)
            rest.remove(allowed)
            if _can_pair(names[1:], rest):
                return True
    return False

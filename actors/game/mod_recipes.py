"""The recipes in a mods folder, for what a server's own do not make."""

import attrs

from actors.game.gamedata import GameData
from actors.game.items import Stack
from actors.game.mods import Choices
from actors.game.recipes import KINDS, Recipes, StatedRecipe
from actors.game.server_recipes import with_stated


def with_mods(game: GameData, recipes: Recipes) -> Recipes:
    """Only for a mod's items that this server has."""
    made = {each.result for each in recipes.crafting} | {each.result for each in recipes.cooking}
    made |= {each.result for each in recipes.smithing}
    stated = [
        StatedRecipe(
            KINDS[each.kind],
            Stack(item, each.count),
            tuple(cell and _members(game, cell) for cell in each.ingredients),
            each.width,
            each.ticks,
        )
        for each in game.mods.recipes
        if each.result not in made and (item := game.items.by_name.get(each.result)) and item.modded
    ]
    if not stated:
        return recipes
    # Tags have been worked into `recipes`, and no mod's recipe displaces the server's.
    theirs = with_stated(game, attrs.evolve(recipes, crafting=(), cooking=(), smithing=()), stated)
    return attrs.evolve(
        recipes,
        crafting=recipes.crafting + theirs.crafting,
        cooking=recipes.cooking + theirs.cooking,
        smithing=recipes.smithing + theirs.smithing,
    )


def _members(game: GameData, cell: Choices) -> Choices:
    """A tag means what the server says, and failing that what the jars do."""
    found, todo = set[str](), list(cell)
    while todo:
        if (name := todo.pop()) not in found:
            found.add(name)
            if name.startswith("#"):
                todo += game.item_tags.get(name[1:]) or game.mods.item_tags.get(name[1:], ())
    return frozenset(name for name in found if not name.startswith("#"))

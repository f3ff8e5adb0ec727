"""A data pack's recipes and tags: what the server judges by, and what it tells the players.

Packets come in the order of vanilla's PlayerList (`placeNewPlayer`, `reloadResources`).
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import attrs

from actors.game import Feature, GameData, Stack, game_data, per_game
from actors.game.recipes import (
    SHAPED,
    SHAPELESS,
    SMITHING,
    STONECUTTING,
    AnyRecipe,
    Cooking,
    Cutting,
    Ingredient,
    Recipe,
    Smithing,
    StatedRecipe,
)
from actors.protocol import messages as m
from actors.protocol.wire import play_packets
from actors.sim.server.datapack import data_pack

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player
    from actors.sim.server.server import Server

_WOOD_TICKS = 300
_SPECIAL = {"_shulker_box": "shulkerboxcoloring", "suspicious_stew": "suspiciousstew"}
"""Up to 1.21.1 these are written in code, and the list only names them."""


class RecipePack:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._added: dict[AnyRecipe, StatedRecipe] = {}
        self._unlocked_for_all = False
        self._books: dict[str, list[AnyRecipe]] = {}

    def load(
        self,
        add: Sequence[StatedRecipe] = (),
        remove: Collection[str] = (),
        *,
        item_tags: Mapping[str, Iterable[str]] | None = None,
        block_tags: Mapping[str, Iterable[str]] | None = None,
        unlocked: bool = True,
    ) -> None:
        """As `/reload` with this pack alone. `remove` names the results of vanilla's recipes.

        A tag is replaced whole. Unless they are `unlocked`, the added recipes reach a player's
        book as vanilla's do: when they craft one.
        """
        server, vanilla = self._server, game_data(self._server.game.version)
        game = vanilla.overridden(item_tags=_sets(item_tags), block_tags=_sets(block_tags))
        was, now, usual = vanilla.item_tags, game.item_tags, vanilla.recipes
        moved = {was[tag]: now[tag] for tag in item_tags or () if len(was.get(tag, ())) > 1}
        products = {
            f"{each.result.name}#{n}": each.result
            for n, each in enumerate(add)
            if each.result and _has_components(each.result)
        }
        cuts = [
            Cutting(cell, each.result.name, each.result.count)
            for each in add
            if each.kind == STONECUTTING and each.result and (cell := each.ingredients[0])
        ]
        self._added = {
            _judged(each, n, game): each for n, each in enumerate(add) if each.kind != STONECUTTING
        }
        self._unlocked_for_all = unlocked
        crafting = [
            attrs.evolve(each, ingredients=tuple(c and moved.get(c, c) for c in each.ingredients))
            for each in usual.crafting
        ]
        cooking = [
            attrs.evolve(each, ingredient=moved.get(each.ingredient, each.ingredient))
            for each in usual.cooking
        ]
        kept: list[AnyRecipe] = [*crafting, *cooking, *usual.smithing]
        every = [*self._added, *(each for each in kept if each.result not in remove)]
        wood = (now["planks"] | now["logs"]) - now["non_flammable_wood"]
        fuels = {n: t for n, t in usual.fuel_ticks.items() if n not in was["planks"] | was["logs"]}
        recipes = attrs.evolve(
            usual,
            crafting=tuple(each for each in every if isinstance(each, Recipe)),
            cooking=tuple(each for each in every if isinstance(each, Cooking)),
            smithing=tuple(each for each in every if isinstance(each, Smithing)),
            fuel_ticks=dict.fromkeys(wood, _WOOD_TICKS) | fuels,
            products=products,
            stonecutting=(*cuts, *(c for c in usual.stonecutting if c.result not in remove)),
        )
        server.game = game.overridden(recipes=recipes)
        server.pack = data_pack(server.game)
        for level in server.levels.values():
            level.game = server.game
        for player in server.players.values():
            player.send(server.pack.tags)
            self.send_to(player)

    def send_to(self, player: Player) -> None:
        game = self._server.game
        player.connection.send(*_declared(game))
        if game.version.has(Feature.RECIPE_DISPLAYS):
            book = self._books.setdefault(player.name, [])
            given = self._added if self._unlocked_for_all else ()
            book[:] = [each for each in dict.fromkeys((*book, *given)) if each in _numbers(game)]
            player.send(m.RecipesUnlocked(self._displays(book), replace=True))

    def unlock(self, player: Player, recipe: Recipe) -> None:
        book = self._books.get(player.name)
        if book is not None and recipe not in book:
            book.append(recipe)
            player.send(m.RecipesUnlocked(self._displays([recipe])))

    def _displays(self, recipes: Iterable[AnyRecipe]) -> dict[int, StatedRecipe]:
        game = self._server.game
        return {_numbers(game)[r]: self._added.get(r) or _stated(r, game) for r in recipes}


def result_of(game: GameData, name: str, count: int = 1) -> Stack:
    made = game.recipes.products.get(name) or Stack(game.items.named(name))
    return attrs.evolve(made, count=count)


def _has_components(stack: Stack) -> bool:
    return stack != Stack(stack.item, stack.count)


def _sets(tags: Mapping[str, Iterable[str]] | None) -> dict[str, frozenset[str]]:
    return {tag: frozenset(names) for tag, names in (tags or {}).items()}


def _judged(stated: StatedRecipe, number: int, game: GameData) -> AnyRecipe:
    def members(cell: Ingredient) -> Ingredient:
        return frozenset[str]().union(
            *(game.item_tags[n[1:]] if n[0] == "#" else [n] for n in cell)
        )

    assert stated.result is not None
    name = stated.result.name + (f"#{number}" if _has_components(stated.result) else "")
    cells = tuple(cell and members(cell) for cell in stated.ingredients)
    if stated.kind in (SHAPED, SHAPELESS):
        return Recipe(name, stated.result.count, cells, stated.width)
    parts = [cell for cell in cells if cell]
    if stated.kind == SMITHING:
        return Smithing(parts[0], parts[1], parts[2], name)
    return Cooking(stated.kind, parts[0], name, stated.ticks, stated.experience)


def _stated(recipe: AnyRecipe, game: GameData) -> StatedRecipe:
    made = result_of(game, recipe.result, recipe.count if isinstance(recipe, Recipe) else 1)
    if isinstance(recipe, Recipe):
        kind = SHAPED if recipe.width else SHAPELESS
        return StatedRecipe(kind, made, recipe.ingredients, recipe.width)
    if isinstance(recipe, Smithing):
        return StatedRecipe(SMITHING, made, (recipe.template, recipe.base, recipe.addition))
    return StatedRecipe(
        recipe.station, made, (recipe.ingredient,), 0, recipe.ticks, recipe.experience
    )


@per_game
def _numbers(game: GameData) -> dict[AnyRecipe, int]:
    recipes = game.recipes
    every: list[AnyRecipe] = [
        *recipes.crafting,
        *recipes.cooking,
        *recipes.smithing,
    ]
    return {recipe: number for number, recipe in enumerate(every)}


@per_game
def _declared(game: GameData) -> tuple[m.Message, tuple[bytes, ...]]:
    message: m.Message
    cuts = tuple(
        StatedRecipe(STONECUTTING, result_of(game, each.result, each.count), (each.ingredient,))
        for each in game.recipes.stonecutting
    )
    if game.version.has(Feature.RECIPE_DISPLAYS):
        inputs: dict[str, frozenset[str]] = {}
        for each in game.recipes.cooking:
            inputs[each.station] = inputs.get(each.station, frozenset()) | each.ingredient
        message = m.RecipeInputs(inputs, cuts)
    else:
        listed = (
            _stated(r, game) for r in _numbers(game) if not r.result.endswith(tuple(_SPECIAL))
        )
        special = (StatedRecipe(f"crafting_special_{name}", None) for name in _SPECIAL.values())
        message = m.RecipeList((*listed, *cuts, *special))
    return message, play_packets(message, game)

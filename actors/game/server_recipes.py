"""A server's recipes and item tags, laid over the bundled recipes."""

import json
import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import attrs

from actors.game.gamedata import GameData, Tags, game_data
from actors.game.items import Stack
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
    Recipes,
    Smithing,
    StatedRecipe,
    grouped,
)

_Kind = TypeVar("_Kind", bound=AnyRecipe)

_LONGEST_NAME = 48
_FUEL_TAGS = {
    1200: "boats",
    800: "hanging_signs",
    300: """logs bamboo_blocks planks wooden_stairs wooden_trapdoors wooden_pressure_plates
        wooden_shelves wooden_fences fence_gates banners""",
    200: "signs wooden_doors",
    150: "wooden_slabs",
    100: "saplings wooden_buttons wool",
    67: "wool_carpets",
}
"""The tags that the game's code burns, by their ticks."""
_IN_CODE = {
    "crafting_special_shulkerboxcoloring": "_shulker_box",
    "crafting_special_suspiciousstew": "suspicious_stew",
}
"""Recipes that a list only names, by how the results end that the bundle has for them."""


def with_stated(
    game: GameData,
    base: Recipes,
    stated: Sequence[StatedRecipe],
    *,
    whole: bool = False,
    inputs: Mapping[str, Ingredient] | None = None,
) -> Recipes:
    """`base` as a server with the tags of `game` has it. What agrees keeps its place.

    A `whole` list replaces it, unless it has fewer than half of its results: a lobby, or a
    server that is not Mojang's, may list few and still craft. Any other adds to it, and
    displaces only the recipes that it contradicts. `inputs` are all that each station cooks.
    """
    base, products = _retagged(base, game), dict[str, Stack]()
    others = (each for each in stated if each.kind != STONECUTTING)
    theirs = [found for each in others if (found := _resolved(each, game, products))]
    results = {recipe.result for recipe in base.crafting}
    whole = whole and 2 * len(results & {recipe.result for recipe in theirs}) >= len(results)
    if whole:
        in_code = tuple(_IN_CODE[each.kind] for each in stated if each.kind in _IN_CODE)
        theirs += [recipe for recipe in base.crafting if recipe.result.endswith(in_code)]
    crafting = _merged(base.crafting, [r for r in theirs if isinstance(r, Recipe)], whole)
    cooking = _only_of(base.cooking, inputs or {})
    return attrs.evolve(
        base,
        crafting=crafting + _in_place_of_plain(crafting, products, game),
        cooking=_merged(cooking, [r for r in theirs if isinstance(r, Cooking)], whole),
        smithing=_merged(base.smithing, [r for r in theirs if isinstance(r, Smithing)], whole),
        products=products,
        stonecutting=_stonecutting(base.stonecutting, stated, game),
    )


def _stonecutting(
    ours: tuple[Cutting, ...], stated: Sequence[StatedRecipe], game: GameData
) -> tuple[Cutting, ...]:
    """A server lists all of its own. A list that lacks most of ours is taken to be unfinished."""
    theirs = tuple(
        Cutting(cell, made.name, made.count)
        for each in stated
        if each.kind == STONECUTTING and (made := each.result) and not made.is_precious
        if made.name in game.items and (cell := _members(each.ingredients[0] or frozenset(), game))
    )
    if 2 * len(set(theirs).intersection(ours)) < len(ours):
        return tuple(dict.fromkeys((*ours, *theirs)))
    return ours if set(theirs) == set(ours) else theirs


def _resolved(stated: StatedRecipe, game: GameData, products: dict[str, Stack]) -> AnyRecipe | None:
    """None for one that we could not follow. A result with components joins `products`."""
    made, items = stated.result, game.items
    # What becomes of a map depends on the map that goes in.
    if made is None or made.name not in items or made.name == "filled_map":
        return None
    cells = [cell and _members(cell, game) for cell in stated.ingredients]
    filled = [cell for cell in cells if cell]
    gaps = cells.count(None) if stated.kind == SHAPED else 0
    if not 0 < len(filled) == len(cells) - gaps or len(cells) > 9:
        return None
    if stated.kind == SHAPED:
        shape = _trimmed(cells, stated.width)
        return shape and Recipe(_name_for(made, products), made.count, *shape)
    name = _name_for(made, products)
    if stated.kind == SHAPELESS:
        # Dyeing shows every shulker box, but refuses the one that it would make.
        return Recipe(name, made.count, tuple(cell - {name} or cell for cell in filled), 0)
    if stated.kind == SMITHING:
        return Smithing(filled[0], filled[1], filled[2], name)
    experience = round(stated.experience, 4) if math.isfinite(stated.experience) else 0.0
    return Cooking(stated.kind, filled[0], name, max(stated.ticks, 1), experience)


def _members(cell: Ingredient, game: GameData) -> Ingredient:
    tagged = (game.item_tags.get(name[1:], ()) for name in cell if name.startswith("#"))
    return frozenset(name for name in cell.union(*tagged) if name in game.items)


def _trimmed(
    cells: Sequence[Ingredient | None], width: int
) -> tuple[tuple[Ingredient | None, ...], int] | None:
    """The shape without its empty edges, and its width. None if no grid holds it."""
    if width < 1 or len(cells) % width:
        return None
    filled = [divmod(index, width) for index, cell in enumerate(cells) if cell]
    rows, columns = (range(min(along), max(along) + 1) for along in zip(*filled, strict=True))
    shape = tuple(cells[row * width + column] for row in rows for column in columns)
    return (shape, len(columns)) if max(len(rows), len(columns)) <= 3 else None


def _name_for(made: Stack, products: dict[str, Stack]) -> str:
    """The item's own, or one that quotes what the server calls it."""
    if not made.is_precious:
        return made.name
    made = attrs.evolve(made, count=1)
    shown = "".join(filter(str.isprintable, (made.shown_name or "")[:_LONGEST_NAME]))
    quoted = json.dumps(shown, ensure_ascii=False)
    name = first = f"{made.name} named {quoted}" if shown else f"custom {made.name}"
    if products.get(name, made) != made:
        name = f"{first} {len(products) + 1}"
    products[name] = made
    return name


def _in_place_of_plain(
    crafting: Sequence[Recipe], products: Mapping[str, Stack], game: GameData
) -> tuple[Recipe, ...]:
    """Where every pickaxe of a kind is made with components, that one is the pickaxe."""
    plain = {recipe.result for recipe in crafting}
    return tuple(
        attrs.evolve(recipe, result=made.name)
        for recipe in crafting
        if (made := products.get(recipe.result))
        and made.name not in plain
        and game.items.named(made.name).max_damage
    )


def _merged(ours: tuple[_Kind, ...], theirs: Sequence[_Kind], whole: bool) -> tuple[_Kind, ...]:
    if not theirs and not whole:
        return ours
    stated: dict[Hashable, _Kind] = {_key(each): each for each in theirs}
    known: dict[Hashable, _Kind] = {_key(each): each for each in ours}
    new: list[_Kind] = [each for key, each in stated.items() if key not in known]
    rivals = grouped(() if whole else new, _beginnings)

    def stands(recipe: _Kind) -> bool:
        alike = {rival for key in _beginnings(recipe) for rival in rivals.get(key, ())}
        return not whole and not any(_displaces(rival, recipe) for rival in alike)

    return (*new, *(each for key, each in known.items() if key in stated or stands(each)))


def _cells(recipe: AnyRecipe) -> Sequence[Ingredient | None]:
    if isinstance(recipe, Recipe):
        in_order = sorted(recipe.filled, key=sorted)
        return recipe.ingredients if recipe.shaped else in_order
    if isinstance(recipe, Cooking):
        return [recipe.ingredient]
    return recipe.template, recipe.base, recipe.addition


def _key(recipe: AnyRecipe) -> Hashable:
    if isinstance(recipe, Recipe) and not recipe.shaped:
        return recipe.result, recipe.count, frozenset(Counter(recipe.ingredients).items())
    return recipe


def _beginnings(recipe: AnyRecipe) -> list[str]:
    """Its layout with each item that its first cell takes. Recipes that clash share one."""
    cells = _cells(recipe)
    layout = recipe.station if isinstance(recipe, Cooking) else [bool(cell) for cell in cells]
    start = f"{recipe.width if isinstance(recipe, Recipe) else ''} {layout}"
    return [f"{start} {name}" for name in next(filter(None, cells))]


def _displaces(stated: AnyRecipe, bundled: AnyRecipe) -> bool:
    """Of two with one layout: all that made ours now makes theirs, or theirs is ours changed."""
    pairs = [(a, b) for a, b in zip(_cells(stated), _cells(bundled), strict=True) if a and b]
    if stated.result == bundled.result:
        return all(theirs & ours for theirs, ours in pairs)
    return all(theirs >= ours for theirs, ours in pairs)


def _only_of(cooking: tuple[Cooking, ...], inputs: Mapping[str, Ingredient]) -> tuple[Cooking, ...]:
    """A list that lacks most of a station's inputs is taken to be unfinished."""
    for station, listed in inputs.items():
        usual = frozenset[str]().union(*(c.ingredient for c in cooking if c.station == station))
        if usual - listed and 2 * len(usual & listed) >= len(usual):
            cooking = tuple(
                attrs.evolve(each, ingredient=left) if each.station == station else each
                for each in cooking
                if (left := each.ingredient & listed) or each.station != station
            )
    return cooking


def _retagged(base: Recipes, game: GameData) -> Recipes:
    """The bundle has tags spelled out, so an ingredient that is exactly a tag follows it."""
    before = game_data(game.version).item_tags
    # An empty tag is a server that has none to send.
    after = {**before, **{tag: names for tag, names in game.item_tags.items() if names}}
    if all(after[tag] == names for tag, names in before.items()):
        return base
    changed: dict[Ingredient, Ingredient] = {}
    for tag, names in before.items():
        if len(names) > 1:  # Of equal tags we cannot tell which is meant, so all must agree.
            changed[names] = changed.get(names, after[tag]) & after[tag]

    def now(cell: Ingredient) -> Ingredient:
        return changed.get(cell) or cell

    return attrs.evolve(
        base,
        crafting=tuple(
            attrs.evolve(each, ingredients=tuple(cell and now(cell) for cell in each.ingredients))
            for each in base.crafting
        ),
        cooking=tuple(attrs.evolve(each, ingredient=now(each.ingredient)) for each in base.cooking),
        fuel_ticks=_fuels(base.fuel_ticks, before, after),
        repair_materials={item: now(cell) for item, cell in base.repair_materials.items()},
    )


def _fuels(ticks: Mapping[str, int], before: Tags, after: Tags) -> dict[str, int]:
    def by_tag(tags: Tags) -> dict[str, int]:
        return {
            name: each
            for each, names in _FUEL_TAGS.items()
            for tag in names.split()
            for name in tags.get(tag, ())
        }

    was, fireproof = by_tag(before), after.get("non_flammable_wood", frozenset())
    fuels = by_tag(after) | {name: each for name, each in ticks.items() if name not in was}
    return {name: each for name, each in fuels.items() if name not in fireproof}

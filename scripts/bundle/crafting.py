"""Crafting recipes with their full ingredients.

minecraft-data says which recipes a version has, but lists one item for each cell. A recipe that the
1.20.1 capture also has takes its ingredients from there, and a newer one from `_ALTERNATIVES`.
"""

from collections.abc import Iterable, Iterator

import attrs

from actors.game.dyes import COLOURS
from actors.game.recipes import Ingredient, Recipe, grouped
from scripts.bundle.capture import Capture
from scripts.bundle.release import Release
from scripts.bundle.rows import Row
from scripts.bundle.sources import Prismarine

# For a result, the items that may stand in for one another.
_ALTERNATIVES = {
    "bolt_armor_trim_smithing_template": ("copper_block", "waxed_copper_block"),
    "cake": ("#eggs",),
    "copper_torch": ("#coals",),
    "name_tag": ("#metal_nuggets",),
    "pale_oak_planks": ("#pale_oak_logs",),
    "pumpkin_pie": ("#eggs",),
    "stone_spear": ("#stone_tool_materials",),
    "wooden_spear": ("#planks",),
    **{
        f"{colour}_harness": tuple(f"{other}_harness" for other in COLOURS if other != colour)
        for colour in COLOURS
    },
}
_EXPERIMENTS_OF_1_21_3 = ("pale_",)
# minecraft-data gives 1.21.4 the recipes of 1.21.3, which lack those with these words.
_NEW_IN_1_21_4 = ("resin", "eyeblossom")
_STONES_LIKE_TUFF = ("sulfur", "cinnabar")


def crafting(release: Release) -> list[Recipe]:
    found = list(dict.fromkeys(_widened(release)))
    found += _written_in_code(release)
    if release.since("26.2"):
        found += _new_stones(found)
    return found + list(_of_derived_items(release, found))


def _widened(release: Release) -> Iterator[Recipe]:
    by_result = grouped(Capture(release).crafting(), lambda recipe: [recipe.result])
    for listed in _listed(release):
        covering = (old for old in by_result.get(listed.result, ()) if _covers(old, listed))
        recipe = next(covering, listed)
        alternatives = release.items(*_ALTERNATIVES.get(recipe.result, ()))
        cells = (alternatives if c and c <= alternatives else c for c in recipe.ingredients)
        yield attrs.evolve(recipe, ingredients=tuple(cells))


def _covers(wide: Recipe, narrow: Recipe) -> bool:
    sizes = {(recipe.count, recipe.width, len(recipe.ingredients)) for recipe in (wide, narrow)}
    return len(sizes) == 1 and all(
        one <= many if one and many else one == many
        for one, many in zip(narrow.ingredients, wide.ingredients, strict=True)
    )


def _listed(release: Release) -> Iterator[Recipe]:
    source = release.sources.prismarine
    experiments = _EXPERIMENTS_OF_1_21_3 if source.name == "1.21.3" else ()
    yield from (recipe for recipe in _variants(source) if not _mentions(recipe, experiments))
    if source.name == "1.21.4":
        later = _variants(attrs.evolve(source, name="1.21.5"))
        yield from (recipe for recipe in later if _mentions(recipe, _NEW_IN_1_21_4))


def _mentions(recipe: Recipe, words: tuple[str, ...]) -> bool:
    names = {recipe.result}.union(*filter(None, recipe.ingredients))
    return any(word in name for word in words for name in names)


def _variants(source: Prismarine) -> Iterator[Recipe]:
    names = {row["id"]: row["name"] for row in source.table("items")}
    for variants in source.table("recipes").values():
        for row in variants:
            ids, width = _cells(row)
            cells = tuple(frozenset({names[item]}) if item else None for item in ids)
            # Zooming out a map is listed, with a result of air or an empty map.
            if frozenset({"filled_map"}) not in cells:
                yield Recipe(names[row["result"]["id"]], row["result"]["count"], cells, width)


def _cells(row: Row) -> tuple[list[int | None], int]:
    """The game trims a shape's empty columns; minecraft-data does not."""
    if "ingredients" in row:
        return row["ingredients"], 0
    used = [index for index, column in enumerate(zip(*row["inShape"], strict=True)) if any(column)]
    first, end = used[0], used[-1] + 1
    return [cell for line in row["inShape"] for cell in line[first:end]], end - first


def _shapeless(result: str, *ingredients: Ingredient) -> Recipe:
    return Recipe(result, 1, ingredients, 0)


def _written_in_code(release: Release) -> Iterator[Recipe]:
    """Recipes that keep or add data, which neither source lists."""
    for kind in ("shulker_box", "bundle"):
        dyed = [f"{colour}_{kind}" for colour in COLOURS]
        for colour, result in zip(COLOURS, dyed, strict=True):
            if result in release.game.items:
                others = release.items(kind, *dyed) - {result}
                yield _shapeless(result, others, release.items(f"{colour}_dye"))
    if not release.since("1.21.3"):
        parts = ("bowl", "brown_mushroom", "red_mushroom", "#small_flowers")
        yield _shapeless("suspicious_stew", *map(release.items, parts))


def _renamed(recipe: Recipe, old: str, new: str) -> Recipe:
    """Ingredients with a choice are tags, which hold the new family already."""
    cells = (
        frozenset(name.replace(old, new) for name in cell)
        if cell and all(old in name for name in cell)
        else cell
        for cell in recipe.ingredients
    )
    return Recipe(recipe.result.replace(old, new), recipe.count, tuple(cells), recipe.width)


def _new_stones(known: Iterable[Recipe]) -> list[Recipe]:
    of_tuff = [r for r in known if "tuff" in r.result and r.result != "chiseled_tuff_bricks"]
    return [
        *(_renamed(recipe, "tuff", stone) for stone in _STONES_LIKE_TUFF for recipe in of_tuff),
        Recipe("sulfur", 1, (frozenset({"sulfur_spike"}),) * 4, 2),
        _shapeless("potent_sulfur", *[frozenset({"sulfur"})] * 9),
    ]


def _of_derived_items(release: Release, known: list[Recipe]) -> Iterator[Recipe]:
    """A new wood is crafted like its model, and so are new stairs and slabs."""
    for new in release.new_items:
        material, _, cut = new.name.rpartition("_")
        family = ("andesite", material) if cut in ("stairs", "slab") else None
        if family := new.family or family:
            yield from (_renamed(recipe, *family) for recipe in known if recipe.result == new.like)

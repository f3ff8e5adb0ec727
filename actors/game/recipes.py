"""What is made from what: crafting, cooking, smithing, fuel and repairs."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import attrs

Ingredient = frozenset[str]
"""Any one of these items."""

_Row = TypeVar("_Row")


@attrs.frozen
class Recipe:
    """Crafting. The game also accepts a shape mirrored, and anywhere on the grid."""

    result: str
    count: int
    ingredients: tuple[Ingredient | None, ...]
    """One item for each; row by row, with None for the gaps of a shape."""
    width: int
    """0 when shapeless."""

    @property
    def shaped(self) -> bool:
        return self.width > 0

    @property
    def height(self) -> int:
        """0 when shapeless."""
        return len(self.ingredients) // self.width if self.shaped else 0

    @property
    def needs_table(self) -> bool:
        return not self._fits(2)

    def grid(self, size: int) -> tuple[Ingredient | None, ...]:
        """The cells of a square grid, filled from its top left. Raises ValueError if too small."""
        if not self._fits(size):
            raise ValueError(f"{self.result} does not fit a {size}x{size} grid")
        cells: list[Ingredient | None] = [None] * size**2
        for index, ingredient in enumerate(self.ingredients):
            row, column = divmod(index, self.width or size)
            cells[row * size + column] = ingredient
        return tuple(cells)

    def _fits(self, size: int) -> bool:
        return max(self.width, self.height) <= size and len(self.ingredients) <= size**2


@attrs.frozen
class Cooking:
    """One item in, one out."""

    station: str
    """furnace, blast_furnace, smoker or campfire."""
    ingredient: Ingredient
    result: str
    ticks: int
    experience: float


@attrs.frozen
class Smithing:
    """An upgrade. Trims are not listed, because their result is the base itself: any item tagged
    `trimmable_armor` takes one tagged `trim_materials` and any `*_armor_trim_smithing_template`.
    """

    template: Ingredient
    base: Ingredient
    addition: Ingredient
    result: str


def grouped(
    rows: Iterable[_Row], keys: Callable[[_Row], Iterable[str]]
) -> Mapping[str, tuple[_Row, ...]]:
    groups: dict[str, tuple[_Row, ...]] = {}
    for row in rows:
        for key in keys(row):
            groups[key] = (*groups.get(key, ()), row)
    return groups


@attrs.frozen(repr=False, cache_hash=True)
class Recipes:
    """Every recipe of one game that has fixed ingredients and a fixed result."""

    crafting: tuple[Recipe, ...]
    cooking: tuple[Cooking, ...]
    smithing: tuple[Smithing, ...]
    fuel_ticks: Mapping[str, int] = attrs.field(hash=False)
    """How long one burns in a furnace; half as long in a blast furnace or smoker."""
    remainders: Mapping[str, str] = attrs.field(hash=False)
    """What an ingredient or fuel leaves in its slot."""
    _repairs: Mapping[str, Ingredient] = attrs.field(hash=False)

    @classmethod
    def of_table(cls, table: dict[str, Any]) -> "Recipes":
        sets: list[Ingredient] = [frozenset(names) for names in table["ingredients"]]
        crafting = tuple(
            Recipe(result, count, tuple(None if i is None else sets[i] for i in cells), width)
            for result, count, cells, width in table["crafting"]
        )
        cooking = tuple(
            Cooking(station, sets[index], result, ticks, experience)
            for station, index, result, ticks, experience in table["cooking"]
        )
        smithing = tuple(
            Smithing(sets[template], sets[base], sets[addition], result)
            for template, base, addition, result in table["smithing"]
        )
        repairs = {item: sets[index] for item, index in table["repairs"].items()}
        return cls(crafting, cooking, smithing, table["fuel_ticks"], table["remainders"], repairs)

    @functools.cached_property
    def _making(self) -> Mapping[str, tuple[Recipe, ...]]:
        return grouped(self.crafting, lambda recipe: [recipe.result])

    @functools.cached_property
    def _cooking_into(self) -> Mapping[str, tuple[Cooking, ...]]:
        return grouped(self.cooking, lambda recipe: [recipe.result])

    @functools.cached_property
    def _cooking_of(self) -> Mapping[str, tuple[Cooking, ...]]:
        return grouped(self.cooking, lambda recipe: recipe.ingredient)

    def making(self, item: str) -> tuple[Recipe, ...]:
        return self._making.get(item, ())

    def cooking_into(self, item: str) -> tuple[Cooking, ...]:
        return self._cooking_into.get(item, ())

    def cooking_of(self, item: str) -> tuple[Cooking, ...]:
        return self._cooking_of.get(item, ())

    def repairs(self, item: str) -> frozenset[str]:
        """The materials that mend `item` on an anvil, other than a second one of it."""
        return self._repairs.get(item, frozenset())

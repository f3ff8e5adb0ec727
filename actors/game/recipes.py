"""What is made from what: crafting, cooking, smithing, stonecutting, fuel and repairs."""

import functools
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import attrs

from actors.game.items import Stack
from actors.game.names import canonical

Ingredient = frozenset[str]
"""Any one of these items."""

SHAPED, SHAPELESS, SMITHING = "shaped", "shapeless", "smithing"
STONECUTTING = "stonecutting"
KINDS = {
    "crafting_shaped": SHAPED,
    "crafting_shapeless": SHAPELESS,
    "smelting": "furnace",
    "blasting": "blast_furnace",
    "smoking": "smoker",
    "campfire_cooking": "campfire",
    "smithing_transform": SMITHING,
}
"""Of the recipes that we follow, by their type in a data pack."""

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
    def filled(self) -> list[Ingredient]:
        return [cell for cell in self.ingredients if cell]

    @property
    def signature(self) -> str:
        """The same in every process."""
        cells = repr([sorted(cell or ()) for cell in self.ingredients])
        return f"{self.count} {self.result} {self.width} {zlib.crc32(cells.encode()):08x}"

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

    @property
    def signature(self) -> str:
        return f"{self.station} {self.result} {min(self.ingredient)}"


@attrs.frozen
class Smithing:
    """An upgrade. Trims are not listed, because their result is the base itself: any item tagged
    `trimmable_armor` takes one tagged `trim_materials` and any `*_armor_trim_smithing_template`.
    """

    template: Ingredient
    base: Ingredient
    addition: Ingredient
    result: str


@attrs.frozen
class Cutting:
    """One item into a stonecutter."""

    ingredient: Ingredient
    result: str
    count: int

    @property
    def signature(self) -> str:
        return f"stonecutter {self.count} {self.result} {min(self.ingredient)}"


AnyRecipe = Recipe | Cooking | Smithing


@attrs.frozen
class StatedRecipe:
    """A recipe as a server words it. An ingredient may hold "#tag"s, and items that we lack."""

    kind: str
    """`SHAPED`, `SHAPELESS`, `SMITHING`, a station that cooks, or the game's name for another."""
    result: Stack | None
    ingredients: tuple[Ingredient | None, ...] = ()
    """For smithing: the template, the base and the addition."""
    width: int = 0
    ticks: int = 0
    experience: float = 0.0


def grouped(
    rows: Iterable[_Row], keys: Callable[[_Row], Iterable[str]]
) -> Mapping[str, tuple[_Row, ...]]:
    groups: dict[str, list[_Row]] = {}
    for row in rows:
        for key in keys(row):
            groups.setdefault(key, []).append(row)
    return {key: tuple(group) for key, group in groups.items()}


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
    repair_materials: Mapping[str, Ingredient] = attrs.field(hash=False)
    products: Mapping[str, Stack] = attrs.field(factory=dict, hash=False)
    """Results that are more than an id, by a name that no item has: stick named "Magic Wand"."""
    stonecutting: tuple[Cutting, ...] = ()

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
        cuts = tuple(Cutting(sets[index], made, n) for index, made, n in table["stonecutting"])
        fuels, remainders = table["fuel_ticks"], table["remainders"]
        return cls(crafting, cooking, smithing, fuels, remainders, repairs, stonecutting=cuts)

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
        return self.repair_materials.get(item, frozenset())

    def product_of(self, stack: Stack) -> str | None:
        """Its name among `products`. A plain one that was renamed at an anvil is none of them."""
        alike = [
            name
            for name, made in self.products.items()
            if (made.name, made.shown_name, made.custom, made.potion)
            == (stack.name, stack.shown_name, stack.custom, stack.potion)
            and made.enchantments.items() <= stack.enchantments.items()
            and made.stored_enchantments == stack.stored_enchantments
        ]
        # Wear changes the components, and plugins number what they name.
        loosely = alike[0] if alike and (stack.damage or stack.shown_name) else None
        return next((name for name in alike if self.products[name].stacks_with(stack)), loosely)

    def products_called(self, typed: str) -> tuple[str, ...]:
        """By the name that they show, or by their whole name here."""
        wanted = canonical(typed)
        return tuple(
            name
            for name, made in self.products.items()
            if wanted and wanted in (canonical(name), canonical(made.shown_name or ""))
        )

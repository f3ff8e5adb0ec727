"""The recipes of the 1.20.1 capture, carried over to a later version."""

from collections.abc import Iterator

from actors.game import game_data
from actors.game.names import without_namespace
from actors.game.recipes import Cooking, Ingredient, Recipe
from scripts.bundle.release import Release
from scripts.bundle.rows import Row
from scripts.bundle.sources import captured_recipes

_STATIONS = {
    "smelting": "furnace",
    "blasting": "blast_furnace",
    "smoking": "smoker",
    "campfire_cooking": "campfire",
}


class Capture:
    """An ingredient that is exactly a tag of 1.20.1 becomes that tag in `release`."""

    def __init__(self, release: Release) -> None:
        self._release = release
        self._then = game_data("1.20.1")
        self._tags = {members: tag for tag, members in self._then.item_tags.items()}
        self._rows = [
            (without_namespace(row["type"]), row["data"])
            for row in captured_recipes(release.sources.cache)
        ]

    def crafting(self) -> Iterator[Recipe]:
        for kind, row in self._rows:
            if kind in ("crafting_shaped", "crafting_shapeless"):
                width = row.get("width", 0)
                cells = [c for part in row["ingredients"] for c in (part if width else [part])]
                ingredients = tuple(self._ingredient(cell) or None for cell in cells)
                yield Recipe(self._result(row), row["result"]["itemCount"], ingredients, width)

    def cooking(self) -> Iterator[Cooking]:
        for kind, row in self._rows:
            if station := _STATIONS.get(kind):
                ingredient, experience = self._ingredient(row["ingredient"]), row["experience"]
                result = self._result(row)
                yield Cooking(station, ingredient, result, row["cookTime"], round(experience, 4))

    def stonecutting(self) -> Iterator[tuple[str, str, int]]:
        for kind, row in self._rows:
            for block in self._ingredient(row["ingredient"]) if kind == "stonecutting" else ():
                yield block, self._result(row), row["result"]["itemCount"]

    def _ingredient(self, stacks: list[Row]) -> Ingredient:
        names = frozenset(self._then.items.of_id(stack["itemId"]).name for stack in stacks)
        if len(names) > 1 and names in self._tags:
            return self._release.items(f"#{self._tags[names]}", *names)
        return self._release.items(*names)

    def _result(self, row: Row) -> str:
        (name,) = self._ingredient([row["result"]])
        return name

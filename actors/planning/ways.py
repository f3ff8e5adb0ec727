"""Every way that the body has of coming by an item."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import attrs

from actors.game import Block, GameData, per_game
from actors.game.drops import Yield
from actors.game.recipes import Cooking, Ingredient, Recipe
from actors.game.tools import harvests
from actors.planning import habitats
from actors.planning.habitats import Habitat
from actors.planning.steps import FURNACE, TABLE

_SLIMMEST_CHANCE = 0.004
"""An apple from leaves is 1 in 200."""


@attrs.frozen
class Toolkit:
    weakest: str
    any_of: frozenset[str]


@attrs.frozen
class Source:
    found: Yield
    habitat: Habitat
    is_mob: bool
    tools: Toolkit | None = None


Way = Recipe | Cooking | Source


class Ways:
    def __init__(self, game: GameData) -> None:
        self.game = game
        self.recipes = game.recipes
        self.blocks = habitats.of_blocks(game.blocks.by_name)
        self.mobs = habitats.of_mobs(game.entities.by_name)
        self.planks = game.item_tags["planks"].intersection(self.recipes.fuel_ticks)
        self._drops = game.drops
        self._tools = [item for item in game.items if item.tool and item.max_damage]
        self._known: dict[str, tuple[Way, ...]] = {}

    def to(self, item: str) -> tuple[Way, ...]:
        if item not in self._known:
            cooked = [c for c in self.recipes.cooking_into(item) if self._is_sensible(c)]
            self._known[item] = (*self.recipes.making(item), *cooked, *self._sources(item))
        return self._known[item]

    def behind(self, items: Iterable[str]) -> list[str]:
        """These, and all that could play a part in making them."""
        found = dict.fromkeys((*items, TABLE, FURNACE, "coal"))
        waiting = list(found)
        while waiting:
            for way in self.to(waiting.pop()):
                for ingredient in ingredients_of(way):
                    fresh = sorted(ingredient.difference(found))
                    found |= dict.fromkeys(fresh)
                    waiting += fresh
        return list(found)

    def sources_behind(self, items: Iterable[str]) -> list[Source]:
        return [way for i in self.behind(items) for way in self.to(i) if isinstance(way, Source)]

    def why_unobtainable(self, item: str) -> str:
        elsewhere = {way.habitat.dimension for way in self.to(item) if isinstance(way, Source)}
        if elsewhere:
            return f"found only in {' or '.join(sorted(elsewhere))}"
        crops = self.game.block_tags["crops"]
        if any(found.source in crops for found in self._drops.from_blocks(item)):
            return "grows only on farms, which are somebody's; the farm goal harvests one"
        if any(upgrade.result == item for upgrade in self.recipes.smithing):
            return "made at a smithing table, from a template that only structures hold"
        if any(found.needs == "silk_touch" for found in self._drops.from_blocks(item)):
            return "needs silk touch"
        if self.to(item):
            return "made only from itself"
        return "no recipe makes it, and nothing that we mine or hunt drops it"

    def _is_sensible(self, cooking: Cooking) -> bool:
        """Melting gear down for a nugget is not."""
        items = self.game.items.by_name
        return cooking.station == FURNACE and all(
            items[name].stack_size > 1 for name in cooking.ingredient
        )

    def _sources(self, item: str) -> Iterator[Source]:
        for found in self._drops.from_blocks(item):
            habitat = self.blocks.get(found.source)
            if habitat and found.average >= _SLIMMEST_CHANCE and found.needs in (None, "shears"):
                block = self.game.blocks.by_name[found.source]
                shears = Toolkit("shears", frozenset({"shears"}))
                yield Source(found, habitat, False, shears if found.needs else self.toolkit(block))
        for found in self._drops.from_mobs(item):
            # A zombie's odd iron ingot is no way to get iron, nor a pink sheep to get pink wool.
            usual = found.needs is None and found.state.get("color", "white") == "white"
            if found.source in self.mobs and usual and found.average >= 0.1:
                yield Source(found, self.mobs[found.source], True)

    def toolkit(self, block: Block) -> Toolkit | None:
        able = [tool for tool in self._tools if harvests(self.game, tool, block)]
        if not block.needs_tool or not able:
            return None
        # Durability rises with the tier, except for gold.
        weakest = min(able, key=lambda tool: (tool.name.startswith("golden"), tool.max_damage))
        return Toolkit(weakest.name, frozenset(tool.name for tool in able))


def ingredients_of(way: Way) -> Mapping[Ingredient, int]:
    """For one batch. A source's is the tool that it takes."""
    if isinstance(way, Recipe):
        return Counter(filter(None, way.ingredients))
    if isinstance(way, Cooking):
        return {way.ingredient: 1}
    return {frozenset({way.tools.weakest}): 1} if way.tools else {}


ways_for = per_game(Ways)

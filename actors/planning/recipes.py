"""Crafting recipes as ways, and plans that use nothing else."""

from collections import Counter
from collections.abc import Iterator, Mapping

from actors.game import GameData, per_game
from actors.planning.costs import Surroundings
from actors.planning.plan import ItemPlan
from actors.planning.solver import make_plan
from actors.planning.way import TABLE, Way, WayIndex

CRAFT = "craft"
_SECONDS = 0.2
_RAW = (
    "oak_log cobblestone cobbled_deepslate sand coal dandelion poppy granite diorite leather "
    "white_wool bone string ink_sac vine bamboo sugar_cane red_sandstone sulfur "
    "raw_copper raw_iron raw_gold slime_ball cocoa_beans"
)
"""The commonest first. A shortage names these, and what is smelted, before anything rarer."""
_RAW_SECONDS, _SMELTED_SECONDS = 10.0, 30.0


def plan_crafting(
    game: GameData, item: str, count: int, have: Mapping[str, int], *, table: bool = True
) -> ItemPlan:
    """By crafting alone. With `table`, one is taken to be at hand."""
    around = Surroundings(stations=frozenset({TABLE} if table else ()), may_place=False)
    return make_plan(_index(game), {item: count}, have, around)


def crafting_ways(game: GameData) -> Iterator[Way]:
    remainders = game.recipes.remainders
    for recipe in game.recipes.crafting:
        cells = list(filter(None, recipe.ingredients))
        left = (remainders[min(cell)] for cell in cells if cell <= remainders.keys())
        yield Way(
            CRAFT,
            recipe.result,
            _SECONDS,
            yields=recipe.count,
            consumes=Counter(cells),
            returns=Counter(left),
            station=TABLE if recipe.needs_table else None,
            detail=recipe,
        )


@per_game
def _index(game: GameData) -> WayIndex:
    prices = {cooking.result: _SMELTED_SECONDS for cooking in game.recipes.cooking}
    prices |= {name: _RAW_SECONDS + rank for rank, name in enumerate(_RAW.split())}
    return WayIndex(game, crafting_ways(game), lambda *_: "", prices)

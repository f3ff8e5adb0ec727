"""The drop table: what each loot table yields, in each situation that it tells apart."""

import functools
import itertools
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from actors.game import Block
from actors.game.bundle import read_table
from actors.game.drops import Yield
from actors.game.dyes import COLOURS
from actors.game.names import without_namespace
from scripts.bundle.odds import Loot, Odds, Reckoner
from scripts.bundle.release import Release
from scripts.bundle.rows import Row

State = dict[str, str]

_FISH = "fishing/fish"
_DROPPED_IN_CODE = {"wither": "nether_star"}
# Digging either half of a door, bed or tall plant breaks the one that holds the loot.
_HALF_WITH_LOOT = {"half": "lower", "part": "head"}
_MOB_STATES: dict[str, Mapping[str, Sequence[str]]] = {
    "sheep": {"color": COLOURS},
    "slime": {"size": ("1", "2", "4")},
    "magma_cube": {"size": ("1", "2", "4")},
}
# A condition on a kill is known by a word in it, as its layout changes often. The first match wins.
_NEEDS = {
    "is_on_fire": "fire",
    "smelts_loot": "fire",
    "is_lightning": "lightning",
    "is_captain": "captain",
    "fireball": "own_fireball",
    "skeletons": "killed_by_skeleton",
    "warm": "killed_by_warm_frog",
    "cold": "killed_by_cold_frog",
    "temperate": "killed_by_temperate_frog",
    "frog": "killed_by_frog",
    "chicken": "riding_chicken",
    "zombie_horse": "riding_zombie_horse",
    "camel_husk": "riding_camel_husk",
}


def entity_loot_table(release: Release) -> Row:
    """With the one other table that they refer to."""
    own = release.sources.own
    tables = sorted(own.table("loot_tables/entity_loot_tables").items())
    known = {
        name: table for name, table in tables if name.split("/")[0] in release.game.entities.by_name
    }
    return known | {f"gameplay/{_FISH}": own.table("loot_tables/gameplay_loot_tables")[_FISH]}


def drop_table(release: Release) -> Row:
    version = release.game.version
    loot, entity_loot = read_table(version, "loot"), read_table(version, "entity_loot")
    cooking = release.game.recipes.cooking
    smelted = {item: recipe.result for recipe in cooking for item in recipe.ingredient}
    blocks = (y for b in release.game.blocks for y in _of_block(b, loot.get(b.name, {})))
    mobs = (
        found
        for name in entity_loot
        if "/" not in name
        for found in _of_mob(name, entity_loot, release.game.item_tags, smelted)
    )
    in_code = (Yield(mob, item, 1.0, True, None, {}) for mob, item in _DROPPED_IN_CODE.items())
    return {
        kind: [
            attrs.astuple(attrs.evolve(found, item=item))
            for found in yields
            for item in release.items(found.item)
        ]
        for kind, yields in (("blocks", blocks), ("mobs", (*mobs, *in_code)))
    }


def _words(node: Row) -> set[str]:
    return set(re.findall(r"\w+", json.dumps(node)))


def _of_block(block: Block, table: Row) -> Iterator[Yield]:
    words = _words(table)
    asked = words - set(_HALF_WITH_LOOT) if "block_state_property" in words else set()
    properties = {name: values for name, values in block.properties.items() if name in asked}

    def dig(tool: str | None, state: State) -> Loot:
        return Reckoner(functools.partial(_holds_for_dig, tool, state)).loot(table)

    tools = [tool for tool in ("shears", "silk_touch") if tool in words]
    return _yields(block.name, tools, properties, dig)


def _holds_for_dig(tool: str | None, state: State, condition: Row) -> bool:
    match without_namespace(condition["condition"]):
        case "block_state_property":
            return bool(condition["properties"].items() <= (state | _HALF_WITH_LOOT).items())
        case "match_tool":
            # Any pickaxe harvests an amethyst cluster in full.
            return bool({tool, "cluster_max_harvestables"} & _words(condition))
        case "location_check" | "entity_properties":
            return True  # the plant's other half is there, and a player digs
        case kind:
            raise ValueError(f"unknown condition on a block: {kind}")


def _of_mob(
    name: str, tables: Row, tags: Mapping[str, frozenset[str]], smelted: Mapping[str, str]
) -> Iterator[Yield]:
    words = _words(tables[name])

    def kill(needs: str | None, state: State) -> Loot:
        # A sheep's table now refers to that of its colour; it used to be the other way round.
        by_colour = "color" in state and "color" not in words
        table = tables[f"{name}/{state['color']}" if by_colour else name]
        holds = functools.partial(_holds_for_kill, needs, state)
        return Reckoner(holds, tables, tags, smelted).loot(table)

    conditions = list(dict.fromkeys(needs for word, needs in _NEEDS.items() if word in words))
    return _yields(name, conditions, _MOB_STATES.get(name, {}), kill)


def _holds_for_kill(needs: str | None, state: State, condition: Row) -> bool:
    words = _words(condition)
    if "killed_by_player" in words:
        return not (needs or "").startswith("killed_by")
    if "color" in words:
        return state["color"] in words
    if "size" in words:
        size: Any = next(iter(condition["predicate"].values()))["size"]
        return bool(
            int(state["size"]) >= size["min"] if "min" in words else state["size"] == str(size)
        )
    wanted = next((name for word, name in _NEEDS.items() if word in words), None)
    if wanted is None:
        raise ValueError(f"unknown condition on a kill: {condition}")
    return wanted == needs or (wanted == "killed_by_frog" and (needs or "").endswith("frog"))


def _yields(
    source: str,
    special: Sequence[str],
    properties: Mapping[str, Sequence[str]],
    reckon: Callable[[str | None, State], Loot],
) -> Iterator[Yield]:
    """The ordinary yields, then each special one that differs from them."""
    states = [
        dict(zip(properties, v, strict=True)) for v in itertools.product(*properties.values())
    ]
    ordinary = [reckon(None, state) for state in states]
    for needs in (None, *special):
        loots = [reckon(needs, state) for state in states] if needs else ordinary
        for item in dict.fromkeys(item for loot in loots for item in loot):
            figures = [_rounded(loot.get(item)) for loot in loots]
            if needs and figures == [_rounded(loot.get(item)) for loot in ordinary]:
                continue
            cases = (
                [({}, figures[0])] if len(set(figures)) == 1 else zip(states, figures, strict=True)
            )
            for state, (average, sure) in cases:
                if average:
                    yield Yield(source, item, average, sure, needs, state)


def _rounded(odds: Odds | None) -> tuple[float, bool]:
    return (round(odds.average, 6), odds.of_any > 1 - 1e-9) if odds else (0.0, False)

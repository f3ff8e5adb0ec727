"""Recipes, tags, names, drops and counts of states, from the files of data and resource packs."""

import math
import re
from collections import defaultdict
from typing import Any

from actors.game.drops import Yield
from actors.game.mods import Choices, ModRecipe, Mods
from actors.game.names import without_namespace
from actors.game.numbering import is_name

WANTED = re.compile(
    r"(?:data|assets)/([^/]+)/"
    r"(recipes?|tags/items?|loot_tables?/blocks|blockstates|lang(?=/en_us\.json))/(.+)\.json"
)
_COOKED = {"smelting": 200, "blasting": 100, "smoking": 100, "campfire_cooking": 100}
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
_LONGEST_TEXT = 200
_MOST_STATES = 2**16


class Contents:
    def __init__(self) -> None:
        self._recipes: dict[str, ModRecipe] = {}
        self._tags = defaultdict[str, set[str]](set)
        self._language: dict[str, str] = {}
        self._drops: dict[str, Yield] = {}
        self._states: dict[str, int] = {}

    def take(self, path: str, value: Any) -> None:
        """One file that is `WANTED`. A form that we do not know, as many mods add, is skipped."""
        found = WANTED.fullmatch(path)
        assert found
        try:
            self._take(found[2].partition("/")[0].removesuffix("s"), found[1], found[3], value)
        except _MISSHAPEN:
            return

    def _take(self, kind: str, namespace: str, path: str, value: Any) -> None:
        name = without_namespace(f"{namespace}:{path}")
        if kind == "recipe":
            self._recipes[name] = _recipe(value)
        elif kind == "tag":
            ids = (each["id"] if isinstance(each, dict) else each for each in value["values"])
            self._tags[name].update(list(map(_id, ids)))
        elif kind == "lang":
            texts = ((key, text) for key, text in value.items() if isinstance(text, str))
            self._language.update((key, text[:_LONGEST_TEXT]) for key, text in texts)
        elif kind == "loot_table":
            self._drops[name] = _drop(name, value)
        else:
            self._states[name] = _fewest_states(value)

    def add(self, other: "Contents") -> None:
        self._recipes |= other._recipes
        self._language |= other._language
        self._drops |= other._drops
        self._states |= other._states
        for tag, members in other._tags.items():
            self._tags[tag] |= members

    def mods(self, problems: tuple[str, ...]) -> Mods:
        tags = {tag: frozenset(members) for tag, members in self._tags.items()}
        recipes, drops = tuple(self._recipes.values()), tuple(self._drops.values())
        return Mods(recipes, tags, self._language, drops, self._states, problems)


def _id(text: str) -> str:
    mark, name = "#" * text.startswith("#"), without_namespace(text.removeprefix("#"))
    if not is_name(name):
        raise ValueError("not an id")
    return mark + name


def _choices(value: Any) -> Choices:
    """Strings from 1.21.2, objects before. A loader's own kinds of ingredient are not followed."""
    if isinstance(value, list):
        return frozenset[str]().union(*map(_choices, value))
    if isinstance(value, str):
        return frozenset({_id(value)})
    if value.keys() & {"type", "fabric:type", "neoforge:ingredient_type"}:
        raise ValueError("a custom ingredient")
    return frozenset({_id(value["item"] if "item" in value else "#" + value["tag"])})


def _recipe(value: Any) -> ModRecipe:
    kind, made = without_namespace(value["type"]), value["result"]
    made = {"id": made} if isinstance(made, str) else made
    result, count = _id(made.get("id") or made["item"]), int(made.get("count", 1))
    if not 1 <= count <= 99:
        raise ValueError("no stack")
    if kind == "crafting_shaped":
        rows, key = value["pattern"], value["key"]
        if len(rows) > 3 or {len(row) for row in rows} not in ({1}, {2}, {3}):
            raise ValueError("no shape")
        cells = tuple(None if each == " " else _choices(key[each]) for each in "".join(rows))
        return ModRecipe(kind, result, count, cells, len(rows[0]))
    if kind == "crafting_shapeless":
        return ModRecipe(kind, result, count, tuple(map(_choices, value["ingredients"][:10])))
    if kind == "smithing_transform":
        parts = (value[part] for part in ("template", "base", "addition"))
        return ModRecipe(kind, result, count, tuple(map(_choices, parts)))
    ticks = int(value.get("cookingtime", _COOKED[kind]))
    return ModRecipe(kind, result, count, (_choices(value["ingredient"]),), ticks=ticks)


def _drop(block: str, table: Any) -> Yield:
    """The first pool's item that asks for no tool and no luck."""
    pool = table["pools"][0]
    (entry,) = pool["entries"]
    entry = entry["children"][-1] if "children" in entry else entry
    asked = [*pool.get("conditions", ()), *entry.get("conditions", ())]
    conditions = {without_namespace(each["condition"]) for each in asked}
    if without_namespace(entry["type"]) != "item" or conditions - {"survives_explosion"}:
        raise ValueError("no sure drop")
    return Yield(_id(block), _id(entry["name"]), 1.0, False, None, {})


def _fewest_states(value: Any) -> int:
    values = defaultdict[str, set[str]](set)
    for variant in value["variants"]:
        for key, each in (pair.split("=") for pair in variant.split(",") if pair):
            values[key].add(each)
    return min(math.prod(map(len, values.values())), _MOST_STATES)

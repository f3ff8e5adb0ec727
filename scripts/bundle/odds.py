"""The exact odds of a loot table, with no fortune, looting or explosion.

An unknown condition, entry or number raises, so a new release cannot be misread in silence.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import attrs

from actors.game.names import without_namespace
from scripts.bundle.rows import Row

Counts = dict[int, float]
"""The chance of each count."""


@attrs.frozen
class Odds:
    average: float = 0.0
    of_any: float = 0.0


Loot = dict[str, Odds]


def _either(cases: Iterable[tuple[float, Loot]]) -> Loot:
    """At most one of the cases happens."""
    total: Loot = defaultdict(Odds)
    for chance, loot in cases:
        for item, odds in loot.items():
            old = total[item]
            total[item] = Odds(
                old.average + chance * odds.average, old.of_any + chance * odds.of_any
            )
    return {item: odds for item, odds in total.items() if odds.average > 0}


def _all(parts: Iterable[Loot]) -> Loot:
    total: Loot = defaultdict(Odds)
    for loot in parts:
        for item, odds in loot.items():
            old = total[item]
            total[item] = Odds(old.average + odds.average, 1 - (1 - old.of_any) * (1 - odds.of_any))
    return dict(total)


def _binomial(trials: int, chance: float) -> Counts:
    return {
        hits: math.comb(trials, hits) * chance**hits * (1 - chance) ** (trials - hits)
        for hits in range(trials + 1)
    }


def _number(value: float | Row) -> Counts:
    if not isinstance(value, dict):
        return {round(value): 1.0}
    if without_namespace(value["type"]) == "binomial":
        return _binomial(round(value["n"]), value["p"])
    counts = range(round(value["min"]), round(value["max"]) + 1)
    return dict.fromkeys(counts, 1 / len(counts))


def _after(function: Row, count: int) -> Counts:
    kind = without_namespace(function["function"])
    if kind == "limit_count":
        limit = function["limit"]
        return {round(min(max(count, limit.get("min", count)), limit.get("max", math.inf))): 1.0}
    if kind == "set_count":
        base, added = count if function.get("add") else 0, _number(function["count"])
    elif kind == "apply_bonus" and "extra" in (parameters := function.get("parameters", {})):
        base, added = count, _binomial(parameters["extra"], parameters["probability"])
    else:
        return {count: 1.0}
    return {base + more: chance for more, chance in added.items()}


@attrs.frozen
class Reckoner:
    holds: Callable[[Row], bool]
    """Judges a condition that does not depend on chance."""
    tables: Mapping[str, Row] = attrs.Factory(dict)
    item_tags: Mapping[str, frozenset[str]] = attrs.Factory(dict)
    smelted: Mapping[str, str] = attrs.Factory(dict)

    def loot(self, table: Row) -> Loot:
        return _all(self._pool(pool, table.get("functions", [])) for pool in table.get("pools", []))

    def _pool(self, pool: Row, outer: list[Row]) -> Loot:
        functions = pool.get("functions", []) + outer
        entries = [each for entry in pool["entries"] for each in self._expanded(entry)]
        cases = []
        for draw in itertools.product(*map(self._candidates, entries)):
            chance = math.prod(share for share, _ in draw)
            present = [entry for _, entry in draw if entry]
            weights = sum(entry.get("weight", 1) for entry in present)
            for entry in present:
                share = entry.get("weight", 1) / weights
                cases.append((chance * share, self._entry(entry, functions)))
        roll, runs = _either(cases), self._chance(pool)
        return _either((runs * p, _all([roll] * n)) for n, p in _number(pool["rolls"]).items())

    def _expanded(self, entry: Row) -> list[Row]:
        if without_namespace(entry["type"]) != "tag" or not entry["expand"]:
            return [entry]
        names = sorted(self.item_tags[without_namespace(entry["name"])])
        return [entry | {"type": "item", "name": name} for name in names]

    def _candidates(self, entry: Row) -> list[tuple[float, Row | None]]:
        """What the entry may put into the draw, or None, each with its chance."""
        left, found = self._chance(entry), []
        if without_namespace(entry["type"]) != "alternatives":
            found.append((left, entry))
        for child in entry.get("children", []):
            taken = [(left * p, leaf) for p, leaf in self._candidates(child) if leaf]
            found += taken
            left -= sum(p for p, _ in taken)
        absent = (1 - sum(p for p, _ in found), None)
        return [case for case in (*found, absent) if case[0] > 1e-12]

    def _entry(self, entry: Row, outer: list[Row]) -> Loot:
        kind, functions = without_namespace(entry["type"]), entry.get("functions", []) + outer
        if kind in ("empty", "dynamic"):
            return {}
        name = without_namespace(entry.get("name") or entry["value"])
        if kind == "loot_table":
            inner = self.tables[name.removeprefix("entities/")]
            return self.loot(inner | {"functions": inner.get("functions", []) + functions})
        if kind != "item":
            raise ValueError(f"unknown loot entry {kind}")
        counts: Counts = {1: 1.0}
        for function in functions:
            applies = self._chance(function)
            if applies and without_namespace(function["function"]) == "furnace_smelt":
                name = self.smelted.get(name, name)
            before, counts = counts, defaultdict(float)
            for count, chance in before.items():
                counts[count] += chance * (1 - applies)
                for new, share in _after(function, count).items():
                    counts[max(new, 0)] += chance * applies * share
        return _either((chance, {name: Odds(count, count > 0)}) for count, chance in counts.items())

    def _chance(self, node: Row) -> float:
        return math.prod(map(self._condition, node.get("conditions", [])))

    def _condition(self, condition: Row) -> float:
        match without_namespace(condition["condition"]):
            case "inverted":
                return 1 - self._condition(condition["term"])
            case "any_of":
                return 1 - math.prod(1 - self._condition(term) for term in condition["terms"])
            case "random_chance" | "random_chance_with_looting":
                return float(condition["chance"])
            case "random_chance_with_enchanted_bonus":
                return float(condition["unenchanted_chance"])
            case "table_bonus":
                return float(condition["chances"][0])
            case "survives_explosion":
                return 1.0
            case _:
                return float(self.holds(condition))

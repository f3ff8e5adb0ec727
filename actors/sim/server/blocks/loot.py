"""What a block drops: an interpreter for as much of the loot table format as blocks use."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from actors.game import BlockPos, Stack
from actors.game.names import without_namespace as bare
from actors.sim.server.player.enchantments import enchantment_level

if TYPE_CHECKING:
    from actors.sim.server.level import Level

Node = Mapping[str, Any]


def drops(level: Level, cell: BlockPos, tool: Stack | None) -> list[Stack]:
    """Ask before removing the block: some tables look at it and at its other half."""
    block = level.world.block(cell)
    tables = level.server.pack.loot
    # Wall torches, signs and the like share the table of their standing form.
    table = tables.get(block.name) or tables.get(block.item or "", {})
    stacks = Roll(level, cell, tool).table(table)
    if block.name.endswith("shulker_box"):
        return [level.containers.packed(cell, stack) for stack in stacks]
    return stacks


def _names(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


class Roll:
    def __init__(self, level: Level, cell: BlockPos, tool: Stack | None) -> None:
        self._level, self._cell, self._tool = level, cell, tool
        self._random = level.random

    def table(self, table: Node) -> list[Stack]:
        return [stack for pool in table.get("pools", ()) for stack in self._pool(pool, table)]

    def _pool(self, pool: Node, table: Node) -> Iterator[Stack]:
        if not self._passes(pool):
            return
        for _ in range(self._number(pool["rolls"])):
            entries = [leaf for entry in pool["entries"] for leaf in self._expand(entry)]
            if entries:
                yield from self._stacks(self._random.choice(entries), pool, table)

    def _expand(self, entry: Node) -> list[Node]:
        if not self._passes(entry):
            return []
        if bare(entry["type"]) == "alternatives":
            return next(filter(None, map(self._expand, entry["children"])), [])
        return [entry]

    def _stacks(self, entry: Node, *enclosing: Node) -> Iterator[Stack]:
        items, name = self._level.game.items, bare(entry.get("name", ""))
        if bare(entry["type"]) != "item" or name not in items:
            return  # The contents of a container, which it cannot have here.
        count = 1
        for node in (entry, *enclosing):
            for function in filter(self._passes, node.get("functions", ())):
                count = self._apply(function, count)
        item = items.named(name)
        for given in range(0, count, item.stack_size):
            yield Stack(item, min(count - given, item.stack_size))

    def _apply(self, function: Node, count: int) -> int:
        match bare(function["function"]):
            case "set_count":
                return self._number(function["count"]) + (count if function.get("add") else 0)
            case "limit_count":
                limit = function["limit"]
                return int(max(limit.get("min", 0), min(count, limit.get("max", count))))
            case "apply_bonus":
                return self._with_bonus(function, count)
        return count  # The rest concern explosions and the data of block entities.

    def _with_bonus(self, function: Node, count: int) -> int:
        level, numbers = self._enchanted(function["enchantment"]), function.get("parameters", {})
        match bare(function["formula"]):
            case "ore_drops":
                return count * max(self._random.randrange(level + 2), 1)
            case "uniform_bonus_count":
                return count + self._random.randint(0, numbers["bonusMultiplier"] * level)
            case "binomial_with_bonus_count":
                return count + self._successes(level + numbers["extra"], numbers["probability"])
        raise ValueError(f"unknown loot formula {function['formula']}")

    def _number(self, provider: float | Node) -> int:
        if not isinstance(provider, Mapping):
            return round(provider)
        if "n" in provider:
            return self._successes(round(provider["n"]), provider["p"])
        return self._random.randint(round(provider["min"]), round(provider["max"]))

    def _successes(self, tries: int, chance: float) -> int:
        return sum(self._random.random() < chance for _ in range(tries))

    def _enchanted(self, enchantment: str) -> int:
        return enchantment_level(self._tool, bare(enchantment))

    def _passes(self, node: Node) -> bool:
        return all(map(self._holds, node.get("conditions", ())))

    def _holds(self, condition: Node) -> bool:
        match bare(condition["condition"]):
            case "survives_explosion" | "entity_properties":
                return True
            case "inverted":
                return not self._holds(condition["term"])
            case "any_of":
                return any(map(self._holds, condition["terms"]))
            case "all_of":
                return all(map(self._holds, condition["terms"]))
            case "random_chance":
                return bool(self._successes(1, condition["chance"]))
            case "table_bonus":
                chances = condition["chances"]
                level = min(self._enchanted(condition["enchantment"]), len(chances) - 1)
                return bool(self._successes(1, chances[level]))
            case "match_tool":
                return self._is_tool(condition["predicate"])
            case "block_state_property":
                return self._has_state(self._cell, condition.get("properties", {}))
            case "location_check":
                cell = self._cell.offset(0, condition.get("offsetY", 0), 0)
                block = condition["predicate"]["block"]
                named = self._level.world.name(cell) in map(bare, _names(block["blocks"]))
                return named and self._has_state(cell, block.get("state", {}))
        raise ValueError(f"unknown loot condition {condition['condition']}")

    def _has_state(self, cell: BlockPos, wanted: Node) -> bool:
        world = self._level.world
        actual = world.properties(cell)
        return all(actual.get(key) == str(value).lower() for key, value in wanted.items())

    def _is_tool(self, predicate: Node) -> bool:
        kinds = [f"#{predicate['tag']}"] if "tag" in predicate else predicate.get("items")
        if kinds and not any(map(self._is_kind, _names(kinds))):
            return False
        nested = predicate.get("predicates", {}).get("minecraft:enchantments", ())
        return all(
            self._enchanted(wanted.get("enchantment") or wanted["enchantments"])
            >= wanted["levels"]["min"]
            for wanted in predicate.get("enchantments", nested)
        )

    def _is_kind(self, kind: str) -> bool:
        tags = self._level.game.item_tags
        names = tags.get(bare(kind[1:]), ()) if kind.startswith("#") else (bare(kind),)
        return self._tool is not None and self._tool.name in names

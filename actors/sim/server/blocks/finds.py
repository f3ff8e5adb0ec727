"""What a generated chest holds and what a rod brings up, by their loot tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs

from actors.game import BlockPos, Stack
from actors.game.names import without_namespace as bare
from actors.sim.server.blocks.loot import Node, Roll
from actors.sim.server.datapack import found_loot
from actors.sim.server.player.enchantments import ENCHANTMENTS
from actors.sim.server.windows import enchanting

if TYPE_CHECKING:
    from actors.sim.server.level import Level


def roll(
    level: Level, cell: BlockPos, name: str, *, luck: int = 0, open_water: bool = False
) -> list[Stack]:
    """`name` is such as "chests/simple_dungeon". One that the game lacks gives nothing."""
    return _FindRoll(level, cell, luck, open_water).table(found_loot(level.game).get(name, {}))


class _FindRoll(Roll):
    def __init__(self, level: Level, cell: BlockPos, luck: int, open_water: bool) -> None:
        super().__init__(level, cell, None)
        self._luck, self._open_water = luck, open_water

    def _pool(self, pool: Node, table: Node) -> Iterator[Stack]:
        for _ in range(self._number(pool["rolls"]) if self._passes(pool) else 0):
            entries = list(filter(self._passes, pool["entries"]))
            weights = [
                max(e.get("weight", 1) + e.get("quality", 0) * self._luck, 0) for e in entries
            ]
            if any(weights):
                yield from self._stacks(self._random.choices(entries, weights)[0], pool, table)

    def _stacks(self, entry: Node, *enclosing: Node) -> Iterator[Stack]:
        if bare(entry["type"]) == "loot_table":
            name = bare(entry.get("value") or entry["name"])
            yield from self.table(found_loot(self._level.game).get(name, {}))
        for stack in super()._stacks(entry, *enclosing):
            finished = stack
            for function in entry.get("functions", ()):
                finished = self._finish(finished, function)
            yield finished

    def _finish(self, stack: Stack, function: Node) -> Stack:
        game, dice = self._level.game, self._random
        match bare(function["function"]):
            case "set_damage":
                left = dice.uniform(function["damage"]["min"], function["damage"]["max"])
                return attrs.evolve(stack, damage=int((1 - left) * stack.item.max_damage))
            case "set_potion":
                return attrs.evolve(stack, potion=bare(function["id"]))
            case "enchant_with_levels":
                power = self._number(function["levels"])
                chosen = enchanting.choose(dice, stack.item, power, game.enchantments)
            case "enchant_randomly":
                is_book = stack.name == "book"
                fit = [n for n in game.enchantments if is_book or ENCHANTMENTS[n].fits(stack.item)]
                names = dice.sample(fit, min(len(fit), 1))
                chosen = {name: dice.randint(1, ENCHANTMENTS[name].max_level) for name in names}
            case _:
                return stack
        if stack.name == "book":
            return Stack(game.items.named("enchanted_book"), stored_enchantments=chosen)
        return attrs.evolve(stack, enchantments=chosen)

    def _holds(self, condition: Node) -> bool:
        """These tables ask about an entity only for open water, and a place only for its biome."""
        match bare(condition["condition"]):
            case "entity_properties":
                return self._open_water
            case "location_check":
                return False
            case "any_of" | "alternative":
                return any(map(self._holds, condition["terms"]))
        return super()._holds(condition)

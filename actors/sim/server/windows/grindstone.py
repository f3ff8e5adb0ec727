"""The grindstone: it joins two worn items, and turns all but curses into experience."""

from collections.abc import Mapping

import attrs

from actors.game import BlockPos, Stack
from actors.sim.server.entities import orbs
from actors.sim.server.player import components
from actors.sim.server.player.enchantments import ENCHANTMENTS
from actors.sim.server.player.player import Player
from actors.sim.server.windows.window import BlockWindow, Destinations

TOP, BOTTOM, RESULT = range(3)
BONUS_PERCENT = 5


class Grindstone(BlockWindow):
    menu, title = "grindstone", "container.grindstone_title"
    result, loose = RESULT, (TOP, BOTTOM)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None] * 3)

    def limit(self, slot: int, stack: Stack) -> int:
        return super().limit(slot, stack) * bool(components.durability(stack) or _levels(stack))

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        return [self.across(slot) if self[TOP] and self[BOTTOM] else self.loose]

    def settle(self) -> None:
        laid = list(filter(None, self.stacks[:RESULT]))
        self[RESULT] = None
        if not laid or any(stack.count > 1 for stack in laid):
            return
        first, last, most = laid[0], laid[-1], components.durability(laid[0])
        if len(laid) == 1 and _levels(first):
            self[RESULT] = self._stripped(first, _levels(first))
        elif len(laid) == 2 and most and first.item == last.item:
            damage = max(first.damage - (most - last.damage) - most * BONUS_PERCENT // 100, 0)
            both = {**_levels(last), **_levels(first)}
            self[RESULT] = self._stripped(attrs.evolve(first, damage=damage), both)

    def taken(self, slot: int) -> None:
        """Half to all of the least power that each enchantment takes at a table."""
        if slot != RESULT:
            return
        power = sum(
            kind.least_power[0] + (level - 1) * kind.least_power[1]
            for stack in filter(None, self.stacks[:RESULT])
            for name, level in _levels(stack).items()
            if (kind := ENCHANTMENTS.get(name)) and not name.endswith("_curse")
        )
        if half := (power + 1) // 2:
            orbs.award(self.level, self.cells[0].centre.offset(0, 0.5, 0), half, 2 * half - 1)
        self[TOP] = self[BOTTOM] = None

    def _stripped(self, stack: Stack, levels: Mapping[str, int]) -> Stack:
        curses = {name: level for name, level in levels.items() if name.endswith("_curse")}
        stack = attrs.evolve(stack, repair_cost=2 ** len(curses) - 1)
        if stack.name != "enchanted_book":
            return attrs.evolve(stack, enchantments=curses)
        item = stack.item if curses else self.server.game.items.named("book")
        return attrs.evolve(stack, item=item, stored_enchantments=curses)


def _levels(stack: Stack) -> Mapping[str, int]:
    return stack.enchantments or stack.stored_enchantments

"""The smithing table's upgrades. An item keeps its wear, name and enchantments."""

import attrs

from actors.game import BlockPos, Stack
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player
from actors.sim.server.windows.recipe_packs import result_of
from actors.sim.server.windows.window import BlockWindow, Destinations

TEMPLATE, BASE, ADDITION, RESULT = range(4)


class SmithingTable(BlockWindow):
    menu, title = "smithing", "container.upgrade"
    result, loose = RESULT, (TEMPLATE, BASE, ADDITION)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None] * 4)
        self._upgrades = {
            (each.template, each.base, each.addition): each.result
            for each in self.server.game.recipes.smithing
        }

    def limit(self, slot: int, stack: Stack) -> int:
        if slot in self.loose and not any(stack.name in parts[slot] for parts in self._upgrades):
            return 0
        return super().limit(slot, stack)

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        wanted = any(self[each] is None and self.limit(each, stack) for each in self.loose)
        return [self.loose if wanted else self.across(slot)]

    def settle(self) -> None:
        names, base = [stack and stack.name for stack in self.stacks[:RESULT]], self[BASE]
        self[RESULT] = None
        for parts, result in self._upgrades.items():
            if base and all(name in part for name, part in zip(names, parts, strict=True)):
                made = result_of(self.server.game, result)
                upgraded = attrs.evolve(base, item=made.item, count=1)
                self[RESULT] = made if made.is_precious else upgraded

    def taken(self, slot: int) -> None:
        if slot == RESULT:
            for each in self.loose:
                self[each] = (stack := self[each]) and fewer(stack, 1)
            self.settle()

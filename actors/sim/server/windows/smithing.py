"""The smithing table's upgrades and trims. An item keeps its wear, name and enchantments."""

import attrs

from actors.game import BlockPos, Stack
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player
from actors.sim.server.windows.recipe_packs import result_of
from actors.sim.server.windows.window import BlockWindow, Destinations

TEMPLATE, BASE, ADDITION, RESULT = range(4)
_TRIM_TEMPLATE = "_armor_trim_smithing_template"


class SmithingTable(BlockWindow):
    menu, title = "smithing", "container.upgrade"
    result, loose = RESULT, (TEMPLATE, BASE, ADDITION)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None] * 4)
        self._upgrades = {
            (each.template, each.base, each.addition): each.result
            for each in self.server.game.recipes.smithing
        }
        game = self.server.game
        patterns = frozenset(name for name in game.items.by_name if name.endswith(_TRIM_TEMPLATE))
        self._trims = patterns, game.item_tags["trimmable_armor"], game.item_tags["trim_materials"]

    def limit(self, slot: int, stack: Stack) -> int:
        recipes = (*self._upgrades, self._trims)
        if slot in self.loose and not any(stack.name in parts[slot] for parts in recipes):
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
        if base and all(name in part for name, part in zip(names, self._trims, strict=True)):
            # A material is the first word of its item's name.
            trim = str(names[ADDITION]).partition("_")[0], str(names[TEMPLATE]).partition("_")[0]
            if trim != base.trim:
                self[RESULT] = attrs.evolve(base, count=1, trim=trim, extra=None)

    def taken(self, slot: int) -> None:
        if slot == RESULT:
            for each in self.loose:
                self[each] = (stack := self[each]) and fewer(stack, 1)
            self.settle()

"""The two windows with a crafting grid: the player's own, and a table's."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import BlockPos, Stack
from actors.game.recipes import Recipe
from actors.sim.server.entities import items
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import ARMOUR, GRID, MAIN, RESULT, Slots, fewer, worn_slot
from actors.sim.server.windows.grids import recipe_on
from actors.sim.server.windows.recipe_packs import result_of
from actors.sim.server.windows.window import BlockWindow, Destinations, Window, places_in

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class _Crafting(Window):
    result = RESULT
    _grid_seen: Slots
    _recipe: Recipe | None = None

    def settle(self) -> None:
        """Vanilla sends the result, and so a new state id, whenever the grid changes."""
        grid = self.places[RESULT][0][1 : len(self.loose) + 1]
        if grid == self._grid_seen:
            return
        self._grid_seen, game = grid, self.player.server.game
        names = [stack.name if stack else None for stack in grid]
        recipe = recipe_on(game, names, math.isqrt(len(grid)))
        self[RESULT] = result_of(game, recipe.result, recipe.count) if recipe else None
        self._recipe = recipe
        self.send_slot(RESULT)

    def taken(self, slot: int) -> None:
        if slot != RESULT:
            return
        game = self.player.server.game
        if self._recipe:
            self.player.server.recipes.unlock(self.player, self._recipe)
        remainders = game.recipes.remainders
        for cell in self.loose:
            if (stack := self[cell]) is None:
                continue
            self[cell] = fewer(stack, 1)
            if name := remainders.get(stack.name):
                left = Stack(game.items.named(name))
                if self[cell] is None:
                    self[cell] = left
                else:
                    items.stow(self.player, left)
        self.settle()


class OwnWindow(_Crafting):
    """Window 0, which counts as open whenever no other is."""

    loose = GRID

    def __init__(self, player: Player) -> None:
        super().__init__(player, places_in(player.slots), MAIN.start)
        self._grid_seen = [None] * len(GRID)

    @property
    def stacks(self) -> Slots:
        return self.player.slots

    def limit(self, slot: int, stack: Stack) -> int:
        return int(worn_slot(stack) == slot) if slot in ARMOUR else super().limit(slot, stack)

    def may_take(self, slot: int) -> bool:
        cursed = slot in ARMOUR and enchantment_level(self[slot], "binding_curse") > 0
        return not cursed or self.player.creative

    def destinations(self, slot: int, stack: Stack) -> Destinations:
        if slot == RESULT:
            return [self.carried[::-1]]
        worn = worn_slot(stack)
        if slot >= MAIN.start and worn is not None and self[worn] is None:
            return [[worn]]
        return [self.across(slot) if slot in self.carried else self.carried]


class CraftingTable(_Crafting, BlockWindow):
    menu, title = "crafting", "container.crafting"
    loose = range(1, 10)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None] * 10)
        self._grid_seen = [None] * 9

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        return [self.loose, self.across(slot)]

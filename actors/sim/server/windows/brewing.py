"""A brewing stand's window, as in Paper's BrewingStandMenu."""

from collections.abc import Sequence

from actors.game import BlockPos, Stack
from actors.sim.server.blocks.brewing import BOTTLES, FUEL, INGREDIENT
from actors.sim.server.player.player import Player
from actors.sim.server.windows.window import BlockWindow, Destinations

_GLASSWARE = ("potion", "splash_potion", "lingering_potion", "glass_bottle")


class BrewingWindow(BlockWindow):
    menu, title = "brewing_stand", "container.brewing"

    def __init__(self, player: Player, cell: BlockPos) -> None:
        self.stand = player.level.containers.stand(cell)
        super().__init__(player, [cell], self.stand.slots)

    @property
    def properties(self) -> Sequence[int]:
        return self.stand.ticks_left, self.stand.charges

    def limit(self, slot: int, stack: Stack) -> int:
        if slot in BOTTLES:
            return int(stack.name in _GLASSWARE)
        is_refused = slot == FUEL and stack.name != "blaze_powder"
        is_refused |= slot == INGREDIENT and not self.stand.is_ingredient(stack)
        return 0 if is_refused else super().limit(slot, stack)

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        if stack.name == "blaze_powder":
            return [[FUEL], [INGREDIENT]]
        if self.stand.is_ingredient(stack):
            return [[INGREDIENT]]
        return [BOTTLES if stack.name in _GLASSWARE else self.across(slot)]

    def empties_backwards(self, slot: int) -> bool:
        return True

    def settle(self) -> None:
        if not self.block_gone:
            self.stand.wake()

"""The windows of blocks that keep their items: chests, barrels, boxes and furnaces."""

from collections.abc import Sequence

from actors.game import BlockPos, Stack
from actors.sim.server.blocks.furnaces import FUEL, INPUT, OUTPUT
from actors.sim.server.player import components
from actors.sim.server.player.player import Player
from actors.sim.server.windows.window import BlockWindow, Destinations


class Chest(BlockWindow):
    def __init__(self, player: Player, *cells: BlockPos) -> None:
        super().__init__(player, cells, *map(player.level.containers.slots, cells))
        self.menu = f"generic_9x{len(self.own) // 9}"
        self.title = "container.chest" if len(cells) == 1 else "container.chestDouble"

    def empties_backwards(self, slot: int) -> bool:
        return True


class ShulkerBox(Chest):
    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, cell)
        self.menu, self.title = "shulker_box", "container.shulkerBox"

    def limit(self, slot: int, stack: Stack) -> int:
        nested = slot in self.own and stack.name.endswith("shulker_box")
        return 0 if nested else super().limit(slot, stack)


class Barrel(Chest):
    """Its lid is up while anyone looks in."""

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, cell)
        self.title = "container.barrel"
        self.level.world.alter(cell, open="true")

    def close(self) -> None:
        super().close()
        (cell,) = self.cells
        if not (self.block_gone or self.level.containers.windows_on(cell)):
            self.level.world.alter(cell, open="false")


class FurnaceWindow(BlockWindow):
    def __init__(self, player: Player, cell: BlockPos) -> None:
        self.furnace = player.level.containers.furnace(cell)
        super().__init__(player, [cell], self.furnace.slots)
        self.menu, self.title = self.furnace.kind, f"container.{self.furnace.kind}"

    @property
    def properties(self) -> Sequence[int]:
        furnace = self.furnace
        return furnace.burn_left, furnace.burn_ticks, furnace.cooked, furnace.cook_ticks

    def limit(self, slot: int, stack: Stack) -> int:
        if slot == FUEL and not self.furnace.burn_time(stack):
            return int(stack.name == "bucket")
        return 0 if slot == OUTPUT else components.stack_limit(stack)

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        if self.furnace.recipe_for(stack):
            return [[INPUT]]
        return [[FUEL] if self.furnace.burn_time(stack) else self.across(slot)]

    def empties_backwards(self, slot: int) -> bool:
        return slot == OUTPUT

    def taken(self, slot: int) -> None:
        if slot == OUTPUT:
            self.player.experience.add_points(self.furnace.collect_experience())

    def settle(self) -> None:
        if not self.block_gone:
            self.furnace.wake()

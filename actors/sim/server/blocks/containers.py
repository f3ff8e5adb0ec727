"""The items that blocks hold. A block gets its slots when they are first wanted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Stack
from actors.sim.server.blocks import brewing, chests, finds, furnaces
from actors.sim.server.blocks.brewing import BrewingStand
from actors.sim.server.blocks.furnaces import Furnace
from actors.sim.server.entities import items
from actors.sim.server.player.inventory import Slots
from actors.sim.server.terrain import HasLoot, Terrain
from actors.sim.server.windows.window import BlockWindow

if TYPE_CHECKING:
    from actors.sim.server.level import Level

CHEST_SLOTS, FURNACE_SLOTS = 27, 3


class Containers:
    def __init__(self, level: Level, terrain: Terrain) -> None:
        self.by_cell: dict[BlockPos, Slots] = {}
        self.busy: dict[BlockPos, Furnace | BrewingStand] = {}
        self._furnaces: dict[BlockPos, Furnace] = {}
        self._stands: dict[BlockPos, BrewingStand] = {}
        self._box_names: dict[BlockPos, str | None] = {}
        self._loot: dict[BlockPos, str | None] = {}
        """Tables that were set, and None where the terrain's has been used."""
        self._terrain = terrain if isinstance(terrain, HasLoot) else None
        self._level = level

    def set_loot(self, cell: BlockPos, table: str) -> None:
        """The chest there is filled from "chests/`table`" when it is first opened or broken."""
        self.by_cell.pop(cell, None)
        self._loot[cell] = f"chests/{table}"

    def _generated(self, cell: BlockPos) -> Slots:
        """Once only. Unlike vanilla, it scatters the stacks without splitting them."""
        if cell not in self._loot and self._terrain:
            self._loot[cell] = self._terrain.loot_table(cell)
        slots: Slots = [None] * CHEST_SLOTS
        if table := self._loot.get(cell):
            self._loot[cell], stacks = None, finds.roll(self._level, cell, table)[:CHEST_SLOTS]
            slots[: len(stacks)] = stacks
            self._level.random.shuffle(slots)
        return slots

    def slots(self, cell: BlockPos) -> Slots:
        """Raises ValueError for a block that holds nothing."""
        if cell not in self.by_cell:
            name = self._level.world.name(cell)
            keeps = name in furnaces.KINDS or name.endswith(("barrel", "shulker_box", "_stand"))
            if not (keeps or chests.is_chest(name)):
                raise ValueError(f"the {name} at {cell} is not a container")
            if name in furnaces.KINDS:
                self.by_cell[cell] = [None] * FURNACE_SLOTS
                self._furnaces[cell] = Furnace(self._level, cell, self.by_cell[cell])
            elif name == "brewing_stand":
                self.by_cell[cell] = [None] * brewing.SLOTS
                self._stands[cell] = BrewingStand(self._level, cell, self.by_cell[cell])
            else:
                self.by_cell[cell] = self._generated(cell)
        return self.by_cell[cell]

    def furnace(self, cell: BlockPos) -> Furnace:
        self.slots(cell)
        return self._furnaces[cell]

    def stand(self, cell: BlockPos) -> BrewingStand:
        self.slots(cell)
        return self._stands[cell]

    def put(self, cell: BlockPos, stacks: Slots) -> None:
        slots = self.slots(cell)
        if len(stacks) > len(slots):
            raise ValueError(f"{len(stacks)} stacks do not fit in {len(slots)} slots at {cell}")
        slots[:] = stacks + [None] * (len(slots) - len(stacks))
        if worker := self._furnaces.get(cell) or self._stands.get(cell):
            worker.wake()

    def unpack(self, cell: BlockPos, box: Stack) -> None:
        """A shulker box has been placed."""
        self.put(cell, list(box.contents))
        self._box_names[cell] = box.custom_name

    def packed(self, cell: BlockPos, box: Stack) -> Stack:
        """Its loot table copies the contents and the name to the item, and nothing else."""
        inside = list(self.slots(cell))
        while inside and inside[-1] is None:
            inside.pop()
        return Stack(box.item, custom_name=self._box_names.get(cell), contents=tuple(inside))

    def windows_on(self, cell: BlockPos) -> list[BlockWindow]:
        windows = (player.window for player in self._level.players)
        return [each for each in windows if isinstance(each, BlockWindow) and cell in each.cells]

    def tick(self) -> None:
        for cell, worker in list(self.busy.items()):
            if self._level.is_ticked(cell) and not worker.step():
                del self.busy[cell]

    def block_replaced(self, cell: BlockPos, old_state: int) -> None:
        """By another kind of block. What it held falls out."""
        level = self._level
        name = level.game.blocks.of_state(old_state).name
        if name.endswith("anvil") and level.world.name(cell).endswith("anvil"):
            return
        for window in self.windows_on(cell):
            window.block_gone = True
        if cell not in self.by_cell and (name == "barrel" or chests.is_chest(name)):
            self.by_cell[cell] = self._generated(cell)
        if slots := self.by_cell.pop(cell, None):
            if not name.endswith("shulker_box"):
                items.pop_from(level, cell, filter(None, slots))
            self._box_names.pop(cell, None)
            slots[:] = [None] * len(slots)
            self._furnaces.pop(cell, None)
            self._stands.pop(cell, None)
            self.busy.pop(cell, None)
        if chests.is_chest(name):
            chests.part(level.world, cell, old_state)

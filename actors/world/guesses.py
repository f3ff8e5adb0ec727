"""Correcting our guesses about a mod's items by what the server shows of them."""

from typing import TYPE_CHECKING

import attrs

from actors.game import Item, Stack
from actors.game.items import LARGEST_STACK
from actors.protocol import messages as m
from actors.world.part import WorldPart

if TYPE_CHECKING:
    from actors.world.mirror import World

_MOST_KINDS = 4096


class Guesses(WorldPart):
    """Gives the stacks in `World.slots` the corrected items."""

    handles = (m.WindowItems, m.SetSlot, m.SetInventorySlot, m.SetCursor)

    def __init__(self, world: "World") -> None:
        self._world = world
        self._shown: dict[str, Item] = {}

    def corrected(self, item: Item) -> Item:
        return self._shown.get(item.name, item)

    def correct(self, stack: Stack) -> Stack:
        item = self.corrected(stack.item)
        return stack if item is stack.item else attrs.evolve(stack, item=item)

    def note_meal(self, item: Item, nutrition: int) -> None:
        """Eating it did no harm, and filled this much of the food bar."""
        if nutrition > self.corrected(item).nutrition:
            self._keep(attrs.evolve(self.corrected(item), nutrition=nutrition))
            self._correct_slots()

    def apply(self, message: m.Message) -> None:
        # Only our own slots count: a mod's drawer may hold more than a stack.
        for stack in self._world.slots.own.slots:
            if stack and stack.item.modded:
                item, size = self.corrected(stack.item), min(stack.count, LARGEST_STACK)
                if size > item.stack_size:
                    self._keep(attrs.evolve(item, stack_size=size))
        if self._shown:
            self._correct_slots()

    def _keep(self, item: Item) -> None:
        if item.name in self._shown or len(self._shown) < _MOST_KINDS:
            self._shown[item.name] = item

    def _correct_slots(self) -> None:
        slots = self._world.slots
        for window in (slots.own, slots.top):
            window.slots[:] = [stack and self.correct(stack) for stack in window.slots]
        slots.cursor = slots.cursor and self.correct(slots.cursor)

"""A player's slots, and keeping the client's copy of them right."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Stack
from actors.protocol import messages as m

if TYPE_CHECKING:
    from actors.sim.server.player import Player

WINDOW = 0
RESULT = 0
GRID = range(1, 5)
HEAD, CHEST, LEGS, FEET = ARMOUR = range(5, 9)
MAIN = range(9, 36)
HOTBAR = range(36, 45)
OFF_HAND = 45
SIZE = 46
WORN_SLOTS = (
    ("head", HEAD),
    ("chest", CHEST),
    ("legs", LEGS),
    ("feet", FEET),
    ("offhand", OFF_HAND),
)
_STATE_IDS = 0x8000


def worn_slot(stack: Stack) -> int | None:
    return next((slot for place, slot in WORN_SLOTS if place == stack.item.worn_on), None)


def fewer(stack: Stack, by: int) -> Stack | None:
    return stack.with_count(stack.count - by)


class Inventory:
    """Window 0. The client is sent only the slots in which it is believed to be wrong."""

    def __init__(self, player: Player) -> None:
        self.slots: list[Stack | None] = [None] * SIZE
        self.cursor: Stack | None = None
        self.hotbar_index = 0
        self.state_id = 0
        self.drag: tuple[int, list[int]] | None = None
        """The kind of the drag in progress, and the slots that it has crossed."""
        self.believed: list[Stack | m.HashedStack | None] = [None] * SIZE
        self.believed_cursor: Stack | m.HashedStack | None = None
        self._player = player

    @property
    def held_slot(self) -> int:
        return HOTBAR[self.hotbar_index]

    @property
    def in_step(self) -> bool:
        """Whether the client has been told everything."""
        return self.believed == self.slots and self.believed_cursor == self.cursor

    def add(self, stack: Stack) -> int:
        """Top up stacks, hands first, then fill empty slots. Returns how many did not fit."""
        left, limit = stack.count, stack.item.stack_size
        for slot in (self.held_slot, OFF_HAND, *HOTBAR, *MAIN):
            there = self.slots[slot]
            if left and there and there.count < limit and there.stacks_with(stack):
                moved = min(left, limit - there.count)
                self.slots[slot], left = there.with_count(there.count + moved), left - moved
        for slot in (*HOTBAR, *MAIN):
            if left and self.slots[slot] is None:
                moved = min(left, limit)
                self.slots[slot], left = stack.with_count(moved), left - moved
        return left

    def take_loose(self) -> list[Stack]:
        """Empty the cursor and the crafting grid."""
        stacks = [self.cursor, *(self.slots[slot] for slot in GRID)]
        self.cursor = self.drag = None
        self.slots[GRID.start : GRID.stop] = [None] * len(GRID)
        return [stack for stack in stacks if stack]

    def take_all(self) -> list[Stack]:
        stacks = self.take_loose() + [stack for stack in self.slots if stack]
        self.slots[:] = [None] * SIZE
        return stacks

    def send_all(self) -> None:
        self.believed, self.believed_cursor = list(self.slots), self.cursor
        self._player.send(m.WindowItems(WINDOW, self._next_id(), tuple(self.slots), self.cursor))

    def send_changes(self) -> list[str]:
        """Returns the names of the places that had to be sent."""
        if self.in_step:
            return []
        player, sent = self._player, []
        matches = player.connection.wire.matches
        for slot, (believed, stack) in enumerate(zip(self.believed, self.slots, strict=True)):
            if believed is not stack and not matches(believed, stack):
                player.send(m.SetSlot(WINDOW, self._next_id(), slot, stack))
                sent.append(f"slot {slot}")
        if not matches(self.believed_cursor, self.cursor):
            player.send(m.SetCursor(self.cursor))
            sent.append("the cursor")
        self.believed, self.believed_cursor = list(self.slots), self.cursor
        return sent

    def _next_id(self) -> int:
        self.state_id = (self.state_id + 1) % _STATE_IDS
        return self.state_id

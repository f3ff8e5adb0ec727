"""A player's slots, numbered as in window 0."""

from collections import Counter
from collections.abc import Iterable

from actors.game import Stack
from actors.sim.server.player import components

Slots = list[Stack | None]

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


def worn_slot(stack: Stack) -> int | None:
    return next((slot for place, slot in WORN_SLOTS if place == components.worn_on(stack)), None)


def fewer(stack: Stack, by: int) -> Stack | None:
    return stack.with_count(stack.count - by)


def totals(stacks: Iterable[Stack | None]) -> Counter[str]:
    counts = Counter[str]()
    for stack in filter(None, stacks):
        counts[stack.name] += stack.count
    return counts


class Inventory:
    def __init__(self) -> None:
        self.slots: Slots = [None] * SIZE
        self.cursor: Stack | None = None
        self.hotbar_index = 0

    @property
    def held_slot(self) -> int:
        return HOTBAR[self.hotbar_index]

    def add(self, stack: Stack) -> int:
        """Top up stacks, hands first, then fill empty slots. Returns how many did not fit."""
        left, limit = stack.count, components.stack_limit(stack)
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

    def take_all(self) -> list[Stack]:
        stacks = [stack for stack in self.slots[RESULT + 1 :] if stack]
        self.slots[:] = [None] * SIZE
        return stacks

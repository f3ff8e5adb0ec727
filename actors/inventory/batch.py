"""Clicks that are sent together, and cost one round trip between them."""

from collections.abc import Iterable, Sequence

from actors.game import Stack
from actors.protocol import messages as m
from actors.world.slots import Window

_STATE_IDS = 1 << 15
_LEFT, _RIGHT = 0, 1


def stale_click(
    window: Window, slot: int, button: int, mode: m.ClickMode, cursor: Stack | None = None
) -> m.Click:
    return m.Click(window.id, (window.state_id - 1) % _STATE_IDS, slot, button, mode, {}, cursor)


def room_in(there: Stack | None, kind: Stack) -> int:
    """How many of `kind` a slot takes on top of what is `there`."""
    if there is None:
        return kind.traits.stack_size
    same = there.name == kind.name and there.stacks_with(kind)
    return max(kind.traits.stack_size - there.count, 0) if same else 0


def all_fit(stacks: Iterable[Stack], slots: Sequence[Stack | None]) -> bool:
    """Whether `slots` have room for all of `stacks`, which are of different kinds."""
    needed = 0
    for stack in stacks:
        left = stack.count - sum(room_in(there, stack) for there in slots if there)
        needed += max(-(-left // stack.traits.stack_size), 0)
    return needed <= slots.count(None)


class Batch:
    """Each move starts and ends with an empty cursor, and none clicks outside the window.

    So whichever clicks a server refuses, nothing is dropped.
    """

    def __init__(self, window: Window) -> None:
        self.window = window
        self.messages: list[m.Message] = []
        self.draft = list(window.slots)
        """The slots if every `move` works. It chooses the next click, and is no evidence."""

    def quick_move(self, slot: int) -> None:
        """The server chooses where it goes, so `draft` does not follow."""
        self._click(slot, _LEFT, m.ClickMode.QUICK_MOVE)

    def shift(self, source: int, targets: Iterable[int], *, by_cursor: bool = False) -> int:
        """`quick_move`, returning how many fit. `draft` gets the room right, but not the slots.

        `by_cursor` is for when the server has ignored that.
        """
        stack, clicked = self.draft[source], len(self.messages)
        count = self.spread(source, targets, stack.count) if stack else 0
        if count and not by_cursor:
            del self.messages[clicked:]
            self.quick_move(source)
        return count

    def take_result(self, source: int, targets: Iterable[int], times: int = 1) -> None:
        """By the cursor, from a slot that refills. Each time needs room in one of `targets`."""
        result, ordered = self.draft[source], sorted(targets, key=lambda s: self.draft[s] is None)
        for _ in range(times if result else 0):
            assert result is not None
            roomy = (slot for slot in ordered if room_in(self.draft[slot], result) >= result.count)
            if (target := next(roomy, None)) is None:
                return
            there = self.draft[target]
            self._click(source, _LEFT)
            self._click(target, _LEFT)
            self.draft[target] = result.with_count(result.count + (there.count if there else 0))

    def put_cursor(self, slot: int) -> None:
        self._click(slot, _LEFT)

    def press(self, button: int) -> None:
        self.messages.append(m.ClickButton(self.window.id, button))

    def type_name(self, name: str) -> None:
        self.messages.append(m.RenameItem(name))

    def move(self, source: int, target: int, most: int) -> int:
        """Move up to `most`, as far as `target` has room, and return how many that is."""
        stack, there = self.draft[source], self.draft[target]
        if stack is None:
            return 0
        count = min(most, stack.count, room_in(there, stack))
        if count > 0:
            self._pour(source, target, stack.count, count)
            self.draft[source] = stack.with_count(stack.count - count)
            self.draft[target] = stack.with_count(count + (there.count if there else 0))
        return count

    def exchange(self, first: int, second: int) -> bool:
        """Swap two stacks, unless they would merge or a bundle would swallow one."""
        one, other = self.draft[first], self.draft[second]
        if not (one and other) or one.stacks_with(other):
            return False
        if one.name.endswith("bundle") or other.name.endswith("bundle"):
            return False
        for slot in (first, second, first):
            self._click(slot, _LEFT)
        self.draft[first], self.draft[second] = other, one
        return True

    def gather(self, sources: Iterable[int], target: int, most: int) -> int:
        """`move` from each of `sources` in turn, until `most` have gone."""
        left = most
        for source in sources:
            left -= self.move(source, target, left)
        return most - left

    def spread(self, source: int, targets: Iterable[int], most: int) -> int:
        """`move` to `targets`, topping stacks up before starting new ones."""
        left = most
        for target in sorted(targets, key=lambda slot: self.draft[slot] is None):
            if not left:
                break
            left -= self.move(source, target, left)
        return most - left

    def holding(
        self, name: str, slots: Iterable[int] | None = None, *, precious: bool = False
    ) -> list[int]:
        """Those of `slots`, or of ours, with this item: small stacks first, any `precious` last."""
        found = [
            (stack.is_precious, stack.count, slot)
            for slot in (self.window.carried if slots is None else slots)
            if (stack := self.draft[slot])
            and stack.name == name
            and (precious or not stack.is_precious)
        ]
        return [slot for *_, slot in sorted(found)]

    def holding_like(self, kind: Stack) -> list[int]:
        slots = self.holding(kind.name, precious=True)
        return [slot for slot in slots if (stack := self.draft[slot]) and stack.stacks_with(kind)]

    def _pour(self, source: int, target: int, there: int, count: int) -> None:
        """A left click lifts or puts everything. A right click lifts half, or puts one."""
        while count:
            button, lifted = (_LEFT, there) if count == there else (_RIGHT, (there + 1) // 2)
            self._click(source, button)
            put = min(count, lifted)
            spare = lifted - put
            # Count out whichever share is smaller, and put the rest down at once.
            singly, times, rest = (source, spare, target) if spare < put else (target, put, source)
            for _ in range(times):
                self._click(singly, _RIGHT)
            self._click(rest, _LEFT)
            there, count = there - put, count - put

    def _click(self, slot: int, button: int, mode: m.ClickMode = m.ClickMode.PICKUP) -> None:
        self.messages.append(stale_click(self.window, slot, button, mode))

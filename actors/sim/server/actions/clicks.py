"""Clicks in a window. The server plays each click itself, and then corrects the client's guess."""

from collections.abc import Iterable

from actors.game import Stack
from actors.protocol import messages as m
from actors.sim.server.entities import items
from actors.sim.server.player import components
from actors.sim.server.player.inventory import HOTBAR, OFF_HAND, fewer
from actors.sim.server.player.player import Player
from actors.sim.server.records import Rule
from actors.sim.server.windows.window import Window

_LEFT, _RIGHT = 0, 1
_OFF_HAND_KEY = 40
_ON_THE_FRAME = -1
_DRAG_START, _DRAG_OVER, _DRAG_END = range(3)
_EVENLY, _ONE_EACH, _FULL_STACKS = range(3)


def window_named(player: Player, window_id: int) -> Window | None:
    """None unless it is open and usable. The client may not yet know that we have shut it."""
    window = player.window
    if window_id == window.id:
        return window if window.usable else None
    if window_id != player.shut_window_id:
        player.violate(Rule.CLICK, f"window {window_id} is not open", m.CloseWindow)
    return None


def handle(player: Player, click: m.Click) -> None:
    if (window := window_named(player, click.window)) is None:
        return
    slots = range(len(window.places))
    if click.slot not in slots and click.slot not in (_ON_THE_FRAME, m.OUTSIDE_WINDOW):
        player.violate(Rule.CLICK, f"the window has no slot {click.slot}")
        return
    if player.spectator or not player.alive or player.server.faults.refuse_clicks:
        window.send_all()
        return
    if window.cancels(click):
        return
    window.settle()
    could_know, stale = window.in_step, click.state_id != window.state_id
    if click.mode is m.ClickMode.SWAP and player.server.faults.no_occupied_swaps:
        could_know = False
    _Clicker(window).play(click)
    window.settle()
    if stale:
        window.send_all()
        return
    for slot, claim in click.changed.items():
        if slot in slots:
            window.believed[slot] = _unless_empty(claim)
    window.believed_cursor = _unless_empty(click.cursor)
    # Only the server knows the recipes, so no client can tell what comes of a result.
    wrong = [slot for slot in window.send_changes() if slot is None or slot != window.result]
    if wrong and could_know and click.slot != window.result:
        places = ", ".join("the cursor" if slot is None else f"slot {slot}" for slot in wrong)
        detail = f"{click.mode.name} on slot {click.slot} mispredicted {places}"
        player.violate(Rule.CLICK, detail, m.Click, m.PlayerAction, m.CreativeSlot, m.CloseWindow)


def press(player: Player, message: m.ClickButton) -> None:
    if (window := window_named(player, message.window)) and not player.spectator:
        window.press(message)
        window.settle()
        window.send_changes()


def rename(player: Player, message: m.RenameItem) -> None:
    if (window := player.window).usable:
        window.rename(message)
        window.settle()
        window.send_changes()


def _unless_empty(claim: Stack | m.HashedStack | None) -> Stack | m.HashedStack | None:
    """Some clients spell an empty slot as a stack of no air, which vanilla finds equal."""
    return claim if claim and claim.count else None


class _Clicker:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._player = window.player
        self._inventory = window.player.inventory

    def play(self, click: m.Click) -> None:
        slot, button, mode = click.slot, click.button, click.mode
        if mode is m.ClickMode.DRAG:
            self._drag(slot, stage=button & 3, kind=button >> 2 & 3)
        elif self._window.drag:
            self._window.drag = None  # Any other click only ends the drag.
        elif mode in (m.ClickMode.PICKUP, m.ClickMode.QUICK_MOVE):
            if button in (_LEFT, _RIGHT):
                self._mouse(slot, button, shifted=mode is m.ClickMode.QUICK_MOVE)
        elif slot >= 0:
            {
                m.ClickMode.SWAP: self._swap,
                m.ClickMode.CLONE: self._clone,
                m.ClickMode.THROW: self._throw,
                m.ClickMode.PICKUP_ALL: self._gather,
            }[mode](slot, button)

    def _room(self, slot: int, stack: Stack) -> int:
        there, limit = self._window[slot], self._window.limit(slot, stack)
        if there is None:
            return limit
        return max(limit - there.count, 0) if there.stacks_with(stack) else 0

    def _put(self, slot: int, stack: Stack, most: int) -> Stack | None:
        """Put up to `most` of the stack in the slot, and return the rest."""
        moved, there = min(most, stack.count, self._room(slot, stack)), self._window[slot]
        if not moved:
            return stack
        self._window[slot] = stack.with_count(moved + (there.count if there else 0))
        return fewer(stack, moved)

    def _take(self, slot: int, most: int) -> Stack | None:
        """A result comes whole, however little is asked for."""
        window, there = self._window, self._window[slot]
        if there is None or not most or not window.may_take(slot):
            return None
        count = there.count if slot == window.result else min(most, there.count)
        window[slot] = fewer(there, count)
        window.taken(slot)
        return there.with_count(count)

    def _add_to(self, cursor: Stack, slot: int) -> Stack:
        """From a slot that would not take the rest back, it is all or nothing."""
        there, room = self._window[slot], components.stack_limit(cursor) - cursor.count
        if there is None or not there.stacks_with(cursor):
            return cursor
        if there.count > room and not self._window.limit(slot, there):
            return cursor
        taken = self._take(slot, max(room, 0))
        return (taken and cursor.with_count(cursor.count + taken.count)) or cursor

    def _toss(self, stack: Stack | None) -> None:
        items.toss_all(self._player, filter(None, [stack]))

    def _mouse(self, slot: int, button: int, shifted: bool) -> None:
        cursor = self._inventory.cursor
        if slot == m.OUTSIDE_WINDOW and cursor:
            count = cursor.count if button == _LEFT else 1
            self._inventory.cursor = fewer(cursor, count)
            self._toss(cursor.with_count(count))
        elif slot >= 0 and self._window.may_take(slot):
            if shifted:
                self._quick_move(slot)
            else:
                self._inventory.cursor = self._pick_up(slot, button, cursor)

    def _pick_up(self, slot: int, button: int, cursor: Stack | None) -> Stack | None:
        there = self._window[slot]
        if cursor is None:
            count = there.count if there else 0
            return self._take(slot, count if button == _LEFT else (count + 1) // 2)
        if not (limit := self._window.limit(slot, cursor)):
            return self._add_to(cursor, slot)
        if there is None or there.stacks_with(cursor):
            return self._put(slot, cursor, cursor.count if button == _LEFT else 1)
        if cursor.count <= limit:
            self._window[slot] = cursor
            return there
        return cursor

    def _quick_move(self, slot: int) -> None:
        """Repeats while it gets anywhere with one kind of item, which is how a grid is used up."""
        window, first = self._window, self._window[slot]
        while first and (stack := window[slot]) and stack.item == first.item:
            tries = (self._spread(stack, group) for group in window.destinations(slot, stack))
            rest = next((left for left in tries if left is not stack), stack)
            if rest is stack:
                return
            if slot == window.result:  # What does not fit was made all the same.
                self._toss(rest)
                rest = None
            window[slot] = rest
            window.taken(slot)

    def _spread(self, stack: Stack, slots: Iterable[int]) -> Stack | None:
        rest: Stack | None = stack
        for slot in sorted(slots, key=lambda slot: self._window[slot] is None):
            if rest:
                rest = self._put(slot, rest, rest.count)
        return rest

    def _swap(self, slot: int, button: int) -> None:
        window, own = self._window, self._player.slots
        if not (0 <= button < len(HOTBAR) or button == _OFF_HAND_KEY) or not window.may_take(slot):
            return
        key_slot = OFF_HAND if button == _OFF_HAND_KEY else HOTBAR[button]
        incoming, outgoing = own[key_slot], window[slot]
        if incoming and outgoing and self._player.server.faults.no_occupied_swaps:
            return
        if incoming is None or incoming.count <= window.limit(slot, incoming):
            window[slot], own[key_slot] = incoming, outgoing
            if outgoing:
                window.taken(slot)
        elif limit := window.limit(slot, incoming):
            window[slot], own[key_slot] = incoming.with_count(limit), fewer(incoming, limit)
            if outgoing:
                items.stow(self._player, outgoing)

    def _clone(self, slot: int, _: int) -> None:
        there = self._window[slot]
        if there and self._player.creative and self._inventory.cursor is None:
            self._inventory.cursor = there.with_count(components.stack_limit(there))

    def _throw(self, slot: int, button: int) -> None:
        there = self._window[slot]
        if there and self._inventory.cursor is None:
            self._toss(self._take(slot, 1 if button == _LEFT else there.count))

    def _gather(self, slot: int, button: int) -> None:
        """A double click: part stacks are taken before full ones."""
        window, cursor = self._window, self._inventory.cursor
        if cursor is None or (window[slot] and window.may_take(slot)):
            return
        order = list(enumerate(window.stacks))[:: 1 if button == _LEFT else -1]
        found = [(at, stack) for at, stack in order if stack and at != window.result]
        for at, _ in sorted(
            found, key=lambda each: each[1].count == components.stack_limit(each[1])
        ):
            cursor = self._add_to(cursor, at)
        self._inventory.cursor = cursor

    def _drag(self, slot: int, stage: int, kind: int) -> None:
        window, cursor = self._window, self._inventory.cursor
        drag, window.drag = window.drag, None
        if cursor is None:
            return
        if drag is None:
            allowed = kind in (_EVENLY, _ONE_EACH) or (
                kind == _FULL_STACKS and self._player.creative
            )
            if stage == _DRAG_START and allowed:
                window.drag = kind, []
        elif stage == _DRAG_OVER:
            kind, crossed = window.drag = drag
            enough = kind == _FULL_STACKS or cursor.count > len(crossed)
            if slot >= 0 and slot not in crossed and enough and self._may_drag_over(slot, cursor):
                crossed.append(slot)
        elif stage == _DRAG_END:
            self._share_out(cursor, *drag)

    def _may_drag_over(self, slot: int, cursor: Stack) -> bool:
        there = self._window[slot]
        return self._window.limit(slot, cursor) > 0 and (there is None or there.stacks_with(cursor))

    def _share_out(self, cursor: Stack, kind: int, slots: list[int]) -> None:
        if len(slots) == 1:
            if kind != _FULL_STACKS:
                self._mouse(slots[0], kind, shifted=False)
            return
        left = cursor.count
        for slot in slots:
            share = (cursor.count // len(slots), 1, components.stack_limit(cursor))[kind]
            if portion := cursor.with_count(min(share, self._room(slot, cursor))):
                self._put(slot, portion, portion.count)
                left -= portion.count
        self._inventory.cursor = cursor.with_count(left)

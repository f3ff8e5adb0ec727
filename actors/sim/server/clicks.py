"""Clicks in window 0. The server plays each click itself, and then corrects the client's guess."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from actors.game import Stack
from actors.protocol import messages as m
from actors.sim.server import items
from actors.sim.server.conditions import enchantment_level
from actors.sim.server.inventory import (
    ARMOUR,
    HOTBAR,
    MAIN,
    OFF_HAND,
    RESULT,
    SIZE,
    WINDOW,
    fewer,
    worn_slot,
)
from actors.sim.server.records import Rule

if TYPE_CHECKING:
    from actors.sim.server.player import Player

_LEFT, _RIGHT = 0, 1
_OFF_HAND_KEY = 40
_ON_THE_FRAME = -1
_DRAG_START, _DRAG_OVER, _DRAG_END = range(3)
_EVENLY, _ONE_EACH, _FULL_STACKS = range(3)


def handle(player: Player, click: m.Click) -> None:
    inventory = player.inventory
    if click.window != WINDOW:
        player.violate(Rule.CLICK, f"window {click.window} is not open")
        return
    if not (0 <= click.slot < SIZE or click.slot in (_ON_THE_FRAME, m.OUTSIDE_WINDOW)):
        player.violate(Rule.CLICK, f"the window has no slot {click.slot}")
        return
    if player.spectator or not player.alive or player.server.faults.refuse_clicks:
        inventory.send_all()
        return
    could_know = inventory.in_step
    _Clicker(player).play(click)
    if click.state_id != inventory.state_id:
        inventory.send_all()
        return
    for slot, claim in click.changed.items():
        if 0 <= slot < SIZE:
            inventory.believed[slot] = _unless_empty(claim)
    inventory.believed_cursor = _unless_empty(click.cursor)
    if (wrong := inventory.send_changes()) and could_know:
        detail = f"{click.mode.name} on slot {click.slot} mispredicted {', '.join(wrong)}"
        player.violate(Rule.CLICK, detail, m.Click, m.PlayerAction, m.CreativeSlot, m.CloseWindow)


def _unless_empty(claim: Stack | m.HashedStack | None) -> Stack | m.HashedStack | None:
    """Some clients spell an empty slot as a stack of no air, which vanilla finds equal."""
    return claim if claim and claim.count else None


def close(player: Player, _: m.CloseWindow) -> None:
    """What is on the cursor and in the grid goes back, or on the ground."""
    for stack in player.inventory.take_loose():
        items.toss_all(player, filter(None, [stack.with_count(player.inventory.add(stack))]))


class _Clicker:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._inventory = player.inventory
        self._slots = player.slots

    def play(self, click: m.Click) -> None:
        slot, button, mode = click.slot, click.button, click.mode
        if mode is m.ClickMode.DRAG:
            self._drag(slot, stage=button & 3, kind=button >> 2 & 3)
        elif self._inventory.drag:
            self._inventory.drag = None  # Any other click only ends the drag.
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

    def _limit(self, slot: int, stack: Stack) -> int:
        """How many of this the slot holds; 0 if it does not take them."""
        if slot in ARMOUR:
            return int(worn_slot(stack) == slot)
        return 0 if slot == RESULT else stack.item.stack_size

    def _room(self, slot: int, stack: Stack) -> int:
        there = self._slots[slot]
        if there is None:
            return self._limit(slot, stack)
        return max(self._limit(slot, stack) - there.count, 0) if there.stacks_with(stack) else 0

    def _is_bound(self, slot: int) -> bool:
        cursed = enchantment_level(self._slots[slot], "binding_curse") > 0
        return slot in ARMOUR and cursed and not self._player.creative

    def _put(self, slot: int, stack: Stack, most: int) -> Stack | None:
        """Put up to `most` of the stack in the slot, and return the rest."""
        moved, there = min(most, stack.count, self._room(slot, stack)), self._slots[slot]
        if moved:
            self._slots[slot] = stack.with_count(moved + (there.count if there else 0))
        return fewer(stack, moved)

    def _take(self, slot: int, most: int) -> Stack | None:
        there = self._slots[slot]
        if there is None or self._is_bound(slot):
            return None
        self._slots[slot] = fewer(there, most)
        return there.with_count(min(most, there.count))

    def _toss(self, stack: Stack | None) -> None:
        items.toss_all(self._player, filter(None, [stack]))

    def _mouse(self, slot: int, button: int, shifted: bool) -> None:
        cursor = self._inventory.cursor
        if slot == m.OUTSIDE_WINDOW and cursor:
            count = cursor.count if button == _LEFT else 1
            self._inventory.cursor = fewer(cursor, count)
            self._toss(cursor.with_count(count))
        elif slot >= 0 and not self._is_bound(slot):
            if shifted:
                self._quick_move(slot)
            else:
                self._inventory.cursor = self._pick_up(slot, button, cursor)

    def _pick_up(self, slot: int, button: int, cursor: Stack | None) -> Stack | None:
        there = self._slots[slot]
        if cursor is None:
            count = there.count if there else 0
            return self._take(slot, count if button == _LEFT else (count + 1) // 2)
        if there is None or there.stacks_with(cursor):
            return self._put(slot, cursor, cursor.count if button == _LEFT else 1)
        if cursor.count <= self._limit(slot, cursor):
            self._slots[slot] = cursor
            return there
        return cursor

    def _quick_move(self, slot: int) -> None:
        """Repeats while it gets anywhere: one pumpkin goes on the head, the rest to the hotbar."""
        while stack := self._slots[slot]:
            self._slots[slot] = rest = self._spread(stack, self._destinations(slot, stack))
            if rest == stack:
                return

    def _destinations(self, slot: int, stack: Stack) -> range:
        worn = worn_slot(stack)
        if slot >= MAIN.start and worn is not None and self._slots[worn] is None:
            return range(worn, worn + 1)
        if slot in MAIN:
            return HOTBAR
        return MAIN if slot in HOTBAR else range(MAIN.start, HOTBAR.stop)

    def _spread(self, stack: Stack, slots: Iterable[int]) -> Stack | None:
        rest: Stack | None = stack
        for slot in sorted(slots, key=lambda slot: self._slots[slot] is None):
            if rest:
                rest = self._put(slot, rest, rest.count)
        return rest

    def _swap(self, slot: int, button: int) -> None:
        if not (0 <= button < len(HOTBAR) or button == _OFF_HAND_KEY) or self._is_bound(slot):
            return
        key_slot = OFF_HAND if button == _OFF_HAND_KEY else HOTBAR[button]
        incoming, outgoing = self._slots[key_slot], self._slots[slot]
        if incoming is None or incoming.count <= self._limit(slot, incoming):
            self._slots[slot], self._slots[key_slot] = incoming, outgoing
        elif limit := self._limit(slot, incoming):
            self._slots[slot] = incoming.with_count(limit)
            self._slots[key_slot] = fewer(incoming, limit)
            if outgoing:
                self._toss(outgoing.with_count(self._inventory.add(outgoing)))

    def _clone(self, slot: int, _: int) -> None:
        there = self._slots[slot]
        if there and self._player.creative and self._inventory.cursor is None:
            self._inventory.cursor = there.with_count(there.item.stack_size)

    def _throw(self, slot: int, button: int) -> None:
        there = self._slots[slot]
        if there and self._inventory.cursor is None:
            self._toss(self._take(slot, 1 if button == _LEFT else there.count))

    def _gather(self, slot: int, button: int) -> None:
        """A double click: part stacks are taken before full ones."""
        cursor = self._inventory.cursor
        if cursor is None or (self._slots[slot] and not self._is_bound(slot)):
            return
        limit, count = cursor.item.stack_size, cursor.count
        order = range(RESULT + 1, SIZE)[:: 1 if button == _LEFT else -1]
        alike = [(at, s.count) for at in order if (s := self._slots[at]) and s.stacks_with(cursor)]
        for at, _ in sorted(alike, key=lambda found: found[1] == limit):
            if taken := self._take(at, max(limit - count, 0)):
                count += taken.count
        self._inventory.cursor = cursor.with_count(count)

    def _drag(self, slot: int, stage: int, kind: int) -> None:
        inventory = self._inventory
        drag, inventory.drag = inventory.drag, None
        cursor = inventory.cursor
        if cursor is None:
            return
        if drag is None:
            allowed = kind in (_EVENLY, _ONE_EACH) or (
                kind == _FULL_STACKS and self._player.creative
            )
            if stage == _DRAG_START and allowed:
                inventory.drag = kind, []
        elif stage == _DRAG_OVER:
            kind, crossed = inventory.drag = drag
            enough = kind == _FULL_STACKS or cursor.count > len(crossed)
            if slot >= 0 and slot not in crossed and enough and self._may_drag_over(slot, cursor):
                crossed.append(slot)
        elif stage == _DRAG_END:
            self._share_out(cursor, *drag)

    def _may_drag_over(self, slot: int, cursor: Stack) -> bool:
        there = self._slots[slot]
        return self._limit(slot, cursor) > 0 and (there is None or there.stacks_with(cursor))

    def _share_out(self, cursor: Stack, kind: int, slots: list[int]) -> None:
        if len(slots) == 1:
            if kind != _FULL_STACKS:
                self._mouse(slots[0], kind, shifted=False)
            return
        left = cursor.count
        for slot in slots:
            share = (cursor.count // len(slots), 1, cursor.item.stack_size)[kind]
            if portion := cursor.with_count(min(share, self._room(slot, cursor))):
                self._put(slot, portion, portion.count)
                left -= portion.count
        self._inventory.cursor = cursor.with_count(left)

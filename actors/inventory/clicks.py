"""Clicking so that the server has to say what happened.

A server stays silent about a click that predicted its result, which would leave us with no
evidence. Ours predict nothing and carry an old state id, as a lagging client's do. Vanilla then
restates the whole window in one packet; servers that ignore state ids report each changed slot.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NoReturn

import trio

from actors.game import Stack
from actors.inventory.batch import Batch, stale_click
from actors.inventory.rereading import NO_SLOT, Rereader, unreadable
from actors.protocol import messages as m
from actors.runtime import BodyError, Disconnected, Reason, Signal, Unconfirmed
from actors.world import World
from actors.world.slots import HOTBAR, OFF_HAND, Window

_OFF_HAND_BUTTON = 40
_LEFT, _RIGHT = 0, 1
_LATE_SECONDS = 0.25
_AT_REST_SECONDS, _SLOW_ANSWER_SECONDS = 0.1, 0.5
_SLOT_MESSAGES = (m.WindowItems, m.SetSlot, m.SetInventorySlot, m.SetCursor)


class Clicker:
    def __init__(self, world: World, send: Callable[[m.Message], None]) -> None:
        self._world = world
        self._send = send
        self._unanswered = False
        self._window_due = False
        self._catching_up = trio.Lock()
        self._unrestated = 0
        """Clicks sent since we last waited."""
        self._swaps_work = True
        self._rereader = Rereader(world, send)
        self.shut = False
        """We are leaving the game."""

    def close_window(self, purpose: str = "other work") -> None:
        close_window(self._world, self._send, purpose)

    def leave(self, purpose: str) -> bool:
        """Close the top window, the inventory included. True if answers are still to come.

        The server then hands back what is on the cursor and in a grid, without asking us.
        """
        slots = self._world.slots
        self._window_due |= slots.opening is not None
        self._unanswered |= self._window_due or slots.has_loose_items
        if slots.open is None and self._unanswered and not self._window_due:
            self._send(m.CloseWindow(slots.own.id))
        self.close_window(purpose)
        return self._unanswered

    async def close_late_window(self) -> None:
        """A window that we asked for, and did not wait for, must not pass for the next one."""
        async with self._catching_up:
            if self._window_due:
                # Through a stall too: until then, the server may take no click in our own window.
                while not await self._world.round_trip() and self._world.pace.stalled:
                    await self._world.until(lambda: not self._world.pace.stalled)
                self.close_window()
                self._world.slots.opening, self._window_due = None, False

    def select(self, index: int) -> None:
        if index != self._world.slots.selected:
            self._world.apply(m.SelectHotbar(index))  # The motor hears it, and tells the server.

    async def settle(self) -> None:
        """Catch up if a cancelled click is still on its way, or an update was unreadable."""
        if self._window_due:
            await self.close_late_window()
        if self._rereader.is_busy:
            await self._rereader.reread()
        if self._unanswered or self._world.slots.uncertain:
            await self.resend()
        if self._world.slots.cursor is not None:
            await self._put_cursor_down()

    async def keep_readable(self) -> NoReturn:
        """Ask for the slots that a window hid, unless a click's answer will."""
        world, hidden = self._world, Signal()

        def hear(message: m.Message) -> None:
            if isinstance(message, m.WindowItems) and message.read is not None:
                hidden.fire()

        with world.listening(hear):
            while True:
                if not (self._unanswered or self.shut):
                    await self._rereader.reread()
                await hidden.wait()

    async def resend(self) -> bool:
        """Ask for the whole window by a click on nothing. False if the server is silent."""
        self.send(NO_SLOT, 0, m.ClickMode.PICKUP)
        return await self._answered(None)

    async def catch_up(self) -> bool:
        """`World.round_trip`, which a restated window cuts short if it is slow."""
        world = self._world

        async def restated() -> None:
            await trio.sleep(world.pace.scaled(_SLOW_ANSWER_SECONDS))
            self.send(NO_SLOT, 0, m.ClickMode.PICKUP)
            await self._shown(None)

        return await self._round_trip_or(restated)

    async def _answered(self, done: Callable[[], object] | None) -> bool:
        return await self._round_trip_or(partial(self._shown, done))

    async def _round_trip_or(self, other_proof: Callable[[], Awaitable[None]]) -> bool:
        answered = True
        async with trio.open_nursery() as nursery:

            async def round_trip() -> None:
                nonlocal answered
                answered = await self._world.round_trip()
                nursery.cancel_scope.cancel()

            nursery.start_soon(round_trip)
            await other_proof()
            nursery.cancel_scope.cancel()
        self._unanswered = False
        self._unrestated = 0
        await self._rereader.reread()
        return answered

    async def _shown(self, done: Callable[[], object] | None) -> None:
        """Until the slots are `done` and at rest, and restated for each click if for any."""
        world, reports, restated = self._world, 0, 0

        def hear(message: m.Message) -> None:
            nonlocal reports, restated
            reports += isinstance(message, _SLOT_MESSAGES)
            restated += isinstance(message, m.WindowItems) and message.window == world.slots.top.id

        def is_reported() -> bool:
            return reports > 0

        with world.listening(hear):
            while True:
                await world.until(is_reported)
                reports = 0
                # On most servers the round trip ends meanwhile.
                await trio.sleep(world.pace.scaled(_AT_REST_SECONDS))
                whole = restated >= max(self._unrestated, 1)
                if not reports and ((whole or not restated) and done() if done else whole):
                    return

    def send(self, slot: int, button: int, mode: m.ClickMode) -> None:
        """Click without waiting; a later `click` or `resend` covers it."""
        slots = self._world.slots
        self._check_open(slots.top)
        if slot in slots.top.unread or (slot != NO_SLOT and slots.cursor_unread):
            raise unreadable()
        self._unanswered = True
        self._unrestated += 1
        self._send(stale_click(slots.top, slot, button, mode, slots.cursor))

    async def play(self, batch: Batch, done: Callable[[], object]) -> bool:
        """Send it whole, and return whether the server's answer leaves it `done`."""
        world = self._world
        believed = [*batch.window.slots, world.slots.cursor]
        await self._rereader.reread()
        self._check_open(batch.window)
        if world.slots.top_is_uncertain or believed != [*batch.window.slots, world.slots.cursor]:
            raise unreadable()
        self._unanswered = True
        for message in batch.messages:
            self._unrestated += isinstance(message, m.Click)
            self._send(message)
        answered = await self._answered(done)
        worked = await world.until(done, _LATE_SECONDS)
        if world.slots.top_is_uncertain:
            raise Unconfirmed("the server sent an item that we cannot read")
        if not worked:
            self._check_open(batch.window)
            if not answered:
                self._unanswered = True
                raise Unconfirmed("the server did not answer our clicks")
        return worked

    async def swap(self, slot: int, hand_slot: int) -> None:
        """Exchange any slot with a hotbar slot or the off hand: by its key, else by the cursor."""
        slots = self._world.slots
        first, second = slots[slot], slots[hand_slot]
        if first == second:
            return
        button = _OFF_HAND_BUTTON if hand_slot == OFF_HAND else HOTBAR.index(hand_slot)
        moved = first or second
        what = f"move {moved.name if moved else 'it'}"

        def done() -> bool:
            return slots[slot] != first and slots[hand_slot] != second and slots.cursor is None

        if self._swaps_work and await self._tried(slot, button, m.ClickMode.SWAP, done, what):
            return
        if (slots[slot], slots[hand_slot]) != (first, second):
            raise refused(what)
        lifted, other = (hand_slot, slot) if second else (slot, hand_slot)
        clicks = (lifted, other, lifted) if first and second else (lifted, other)
        self._swaps_work = True  # Unless this way does better.
        await self._by_cursor([(each, _LEFT) for each in clicks], done, what)
        self._swaps_work = False

    async def put_away(self, slot: int, free: int, what: str) -> None:
        """Empty `slot` by a shift-click, else by the cursor into `free`."""
        slots = self._world.slots

        def done() -> bool:
            return slots[slot] is None and slots.cursor is None

        if not await self._tried(slot, _LEFT, m.ClickMode.QUICK_MOVE, done, what):
            await self._by_cursor([(slot, _LEFT), (free, _LEFT)], done, what)

    async def throw(self, slot: int, stack: Stack, count: int) -> None:
        """By the drop key, else by the cursor outside the window."""
        slots, what, whole = self._world.slots, f"drop {stack.name}", count == stack.count

        def left() -> int:
            now = slots[slot]
            return count - (stack.count - (now.count if now else 0))

        def done() -> bool:
            return left() <= 0 and slots.cursor is None

        for _ in range(0 if whole else count - 1):
            self.send(slot, 0, m.ClickMode.THROW)
        if not await self._tried(slot, int(whole), m.ClickMode.THROW, done, what):
            singly = [*[(m.OUTSIDE_WINDOW, _RIGHT)] * left(), (slot, _LEFT)]
            clicks = [(slot, _LEFT), *([(m.OUTSIDE_WINDOW, _LEFT)] if whole else singly)]
            await self._by_cursor(clicks, done, what)

    async def _tried(
        self, slot: int, button: int, mode: m.ClickMode, done: Callable[[], object], what: str
    ) -> bool:
        """Click in the top window. False if the server went on to other things with it not `done`.

        Raises `Unconfirmed` naming `what` if it may yet deal with the click.
        """
        self.send(slot, button, mode)
        answered = await self._answered(done)
        # Some servers report slots only at the end of their tick.
        if await self._world.until(done, _LATE_SECONDS):
            return True
        if not (answered or await self.resend()):
            raise Unconfirmed(f"the server did not answer when we tried to {what}")
        return bool(done())

    async def _by_cursor(
        self, clicks: Sequence[tuple[int, int]], done: Callable[[], object], what: str
    ) -> None:
        """They are sent together, so cancelling cannot leave anything on the cursor."""
        for slot, button in clicks[:-1]:
            self.send(slot, button, m.ClickMode.PICKUP)
        if not await self._tried(*clicks[-1], m.ClickMode.PICKUP, done, what):
            await self._put_cursor_down()
            if not done():
                raise refused(what)

    async def _put_cursor_down(self) -> None:
        slots = self._world.slots
        if slots.cursor is not None and (free := slots.empty_slot()) is not None:
            what = f"put the {slots.cursor.name} down"
            await self._tried(free, _LEFT, m.ClickMode.PICKUP, lambda: slots.cursor is None, what)

    def _check_open(self, window: Window) -> None:
        if self.shut:
            raise Disconnected("we are leaving the game")
        if window is not self._world.slots.top:
            raise BodyError(
                "the server closed the window, or opened another",
                reason=Reason.CHANGED,
                hint="check the inventory, then repeat the call",
            )


def close_window(world: World, send: Callable[[m.Message], None], purpose: str) -> None:
    if (window := world.slots.open) is not None:
        window.closed_for = purpose
        send(m.CloseWindow(window.id))
        world.apply(m.CloseWindow(window.id))


def refused(what: str) -> BodyError:
    return BodyError(
        f"the server did not let us {what}",
        reason=Reason.SERVER_REFUSED,
        hint="check the inventory",
    )

"""Clicking so that the server has to say what happened.

A server stays silent about slots that a click predicted correctly, which would leave us with no
evidence. Our clicks predict no change, so it reports every slot that did change.
"""

from collections.abc import Callable

from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, BodyError, Unconfirmed
from actors.world import World
from actors.world.slots import HOTBAR, OFF_HAND, Window

_OFF_HAND_BUTTON = 40
_NO_SLOT = -1
_STATE_IDS = 1 << 15
_RESEND_SECONDS = 1.5


class Clicker:
    def __init__(self, world: World, send: Callable[[m.Message], None]) -> None:
        self._world = world
        self._send = send
        self._unanswered = False

    def close_window(self) -> None:
        window = self._world.slots.open
        if window is not None:
            self._send(m.CloseWindow(window.id))
            self._world.apply(m.CloseWindow(window.id))

    def select(self, index: int) -> None:
        if index != self._world.slots.selected:
            self._send(m.SelectHotbar(index))
            self._world.apply(m.SelectHotbar(index))

    async def settle(self) -> None:
        """Catch up if a cancelled click is still on its way, or an update was unreadable."""
        if self._unanswered or self._world.slots.uncertain:
            await self.resend()

    async def resend(self) -> bool:
        """Have the server restate the window, after all we have sent. False if it does not.

        It does so for any click with an old state id, and this one touches nothing.
        """
        window = self._top_window()
        before, stale = window.resends, (window.state_id - 1) % _STATE_IDS
        cursor = self._world.slots.cursor
        self._send(m.Click(window.id, stale, _NO_SLOT, 0, m.ClickMode.PICKUP, {}, cursor))
        answered = await self._world.until(lambda: window.resends > before, _RESEND_SECONDS)
        self._unanswered = False
        return answered

    async def click(
        self, slot: int, button: int, mode: m.ClickMode, done: Callable[[], object], what: str
    ) -> None:
        """Click in the top window and wait for `done`. Raises `BodyError` naming `what`."""
        window = self._top_window()
        cursor = self._world.slots.cursor
        self._unanswered = True
        self._send(m.Click(window.id, window.state_id, slot, button, mode, {}, cursor))
        if await self._world.until(done, ANSWER_SECONDS / 2):
            self._unanswered = False
            return
        answered = await self.resend()
        if done():
            return
        if not answered:
            raise Unconfirmed(f"the server did not answer when we tried to {what}")
        raise BodyError(
            f"the server did not let us {what}", reason="server-refused", hint="see mc_inventory"
        )

    async def swap(self, slot: int, hand_slot: int) -> None:
        """Exchange any slot with a hotbar slot or the off hand. It never uses the cursor."""
        slots = self._world.slots
        first, second = slots[slot], slots[hand_slot]
        if first == second:
            return
        button = _OFF_HAND_BUTTON if hand_slot == OFF_HAND else HOTBAR.index(hand_slot)
        moved = first or second
        await self.click(
            slot,
            button,
            m.ClickMode.SWAP,
            lambda: slots[slot] != first and slots[hand_slot] != second,
            f"move {moved.name if moved else 'it'}",
        )

    def _top_window(self) -> Window:
        return self._world.slots.open or self._world.slots.own

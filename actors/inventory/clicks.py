"""Clicking so that the server has to say what happened.

A server stays silent about a click that predicted its result, which would leave us with no
evidence. Ours predict nothing and carry an old state id, as a lagging client's do. Vanilla then
restates the whole window in one packet; servers that ignore state ids report each changed slot.
"""

from collections.abc import Callable

from actors.protocol import messages as m
from actors.runtime import BodyError, Unconfirmed
from actors.world import World
from actors.world.slots import HOTBAR, OFF_HAND, Window

_OFF_HAND_BUTTON = 40
_NO_SLOT = -1
_STATE_IDS = 1 << 15
_LATE_SECONDS = 0.25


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
        """Ask for the whole window by a click on nothing. False if the server is silent."""
        self.send(_NO_SLOT, 0, m.ClickMode.PICKUP)
        return await self._answered()

    async def _answered(self) -> bool:
        answered = await self._world.round_trip()
        self._unanswered = False
        return answered

    def send(self, slot: int, button: int, mode: m.ClickMode) -> None:
        """Click without waiting; a later `click` or `resend` covers it."""
        window = self._top_window()
        stale = (window.state_id - 1) % _STATE_IDS
        self._unanswered = True
        self._send(m.Click(window.id, stale, slot, button, mode, {}, self._world.slots.cursor))

    async def click(
        self, slot: int, button: int, mode: m.ClickMode, done: Callable[[], object], what: str
    ) -> None:
        """Click in the top window and wait for `done`. Raises `BodyError` naming `what`."""
        self.send(slot, button, mode)
        answered = await self._answered()
        # Some servers report slots only at the end of their tick.
        if await self._world.until(done, _LATE_SECONDS):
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

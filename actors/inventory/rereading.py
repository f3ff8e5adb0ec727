"""Learning what is in the slots that an unreadable item hides.

A window comes in one packet, which cannot be read past a mod's component. But a server corrects
a click's wrong claims slot by slot, if the click has the current state id. So we click on nothing,
and claim something absurd of each such slot.
"""

from collections.abc import Callable

import trio

from actors.game import Stack
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.world import World

NO_SLOT = -1
_MOST_CLAIMS = 128
"""The game's limit for one click."""
_TRIES = 2
_LATE_SECONDS = 0.25


class Rereader:
    def __init__(self, world: World, send: Callable[[m.Message], None]) -> None:
        self._world, self._send = world, send
        self._asking = trio.Lock()

    @property
    def is_busy(self) -> bool:
        return self._asking.locked()

    async def reread(self) -> None:
        """Have the server state singly what we could not read of the top window."""
        if self._world.slots.top_is_uncertain:
            async with self._asking:
                for _ in range(_TRIES):
                    if self._world.slots.top_is_uncertain:
                        await self._ask()

    async def _ask(self) -> None:
        world, slots = self._world, self._world.slots
        window, absurd = slots.top, Stack(world.game.items.named("structure_void"), 63)
        claims = dict.fromkeys(sorted(window.unread)[:_MOST_CLAIMS], absurd)
        cursor = absurd if slots.cursor_unread else slots.cursor
        self._send(
            m.Click(window.id, window.state_id, NO_SLOT, 0, m.ClickMode.PICKUP, claims, cursor)
        )
        await world.round_trip()
        await world.until(lambda: not slots.top_is_uncertain, _LATE_SECONDS)


def unreadable() -> BodyError:
    return BodyError(
        "the server sent an item that we cannot read, so we do not know what that slot holds",
        reason=Reason.CHANGED,
        hint="check the inventory, then repeat the call",
    )

"""The one way out during play, in the order and at the moments that the game's client sends.

A tick of the game's client is: replies to what has come (pongs, teleports), a choice of hotbar
slot, at most one thing done with the hands, the movement, and the tick's end. Windows and chat
are screens, used between ticks with no movement key held. Anti-cheats check all of this.
"""

from collections import deque
from collections.abc import Callable, Sequence

import attrs
import trio

from actors.protocol import messages as m

Decide = Callable[[], Sequence[m.Message]]

_IN_A_TICK = (m.SelectHotbar, m.PlayerAction, m.LeaveBed)
_FROM_A_SCREEN = (
    *(m.Click, m.ClickButton, m.RenameItem, m.SelectOffer, m.CreativeSlot, m.CloseWindow),
    *(m.ChatMessage, m.ChatCommand, m.UpdateSign, m.EditBook),
)
_NOT_IN_ONE_TICK = {m.ClickMode.PICKUP, m.ClickMode.QUICK_MOVE}
"""They differ by whether shift is down."""


@attrs.define(eq=False)
class _Action:
    decide: Decide
    done: trio.Event = attrs.Factory(trio.Event)
    failure: Exception | None = None


class Outbox:
    """A queue: nothing overtakes what was sent before it, so a round trip covers all of that."""

    def __init__(self, write: Callable[[m.Message], None]) -> None:
        self._write: Callable[[m.Message], None] | None = write
        self._queue: deque[m.Message | _Action] = deque()
        self._hands_free = self._aimed = False
        self._moving = False
        self._click_modes: set[m.ClickMode] = set()
        self._hotbar: m.SelectHotbar | None = None

    @property
    def awaits_standstill(self) -> bool:
        """What is next needs the movement keys up."""
        return bool(self._queue) and isinstance(self._queue[0], _FROM_A_SCREEN)

    def write(self, message: m.Message) -> None:
        """At once. For the tick's movement, and replies that must keep the server's order."""
        if self._write is not None:
            self._write(message)

    def send(self, message: m.Message) -> None:
        """As soon as its turn comes. This never waits."""
        if self._write is not None:
            self._queue.append(message)
            self._flush()

    async def act(self, decide: Decide) -> None:
        """Take a tick's one action, and return after that tick. Raises what `decide` does.

        `decide` runs inside the tick, so it sees all that the server knows us to have seen.
        If we are cancelled first, it does not run.
        """
        self._queue.append(action := _Action(decide))
        try:
            await action.done.wait()
        finally:
            if not action.done.is_set() and action in self._queue:
                self._queue.remove(action)
                self._flush()
        if action.failure is not None:
            raise action.failure

    def begin_tick(self) -> bool:
        """Whether the hands did something that the server will hold against where we look."""
        self._hands_free, self._aimed = True, False
        self._flush()
        self._hands_free = False
        return self._aimed

    def end_tick(self, *, moving: bool) -> None:
        self.write(m.TickEnd())
        self._moving = moving
        self._click_modes.clear()
        self._flush()

    def close(self) -> None:
        """Let out the chat that is waiting, which is numbered. After this nothing gets out."""
        for entry in self._queue:
            if isinstance(entry, (m.ChatMessage, m.ChatCommand, m.ChatAck)):
                self.write(entry)
        self._queue.clear()
        self._write = None

    def _flush(self) -> None:
        while self._queue and self._is_due(self._queue[0]):
            match entry := self._queue.popleft():
                case _Action():
                    self._take(entry)
                case m.PlayerAction() | m.LeaveBed():
                    self._hands_free = False
                    self.write(entry)
                case m.SelectHotbar():
                    if entry != self._hotbar:
                        self._hotbar = entry
                        self.write(entry)
                case m.Click():
                    self._click_modes.add(entry.mode)
                    self.write(entry)
                case _:
                    self.write(entry)

    def _is_due(self, entry: m.Message | _Action) -> bool:
        if isinstance(entry, (_Action, *_IN_A_TICK)):
            return self._hands_free
        if isinstance(entry, m.Click) and self._click_modes | {entry.mode} >= _NOT_IN_ONE_TICK:
            return False
        return not (self._moving and isinstance(entry, _FROM_A_SCREEN))

    def _take(self, action: _Action) -> None:
        try:
            messages = action.decide()
        except Exception as error:  # noqa: BLE001 (raised in the actor's own task)
            action.failure, messages = error, ()
        self._hands_free = not messages
        self._aimed = any(not isinstance(message, m.Swing) for message in messages)
        for message in messages:
            self.write(message)
        action.done.set()

"""The line above the hotbar, where a server says why it refused us, among other things."""

import math

import trio

from actors.protocol import messages as m
from actors.world.part import WorldPart

SPAWN_PROTECTION = "build.spawn_protection"
_LONGEST_DIG_SECONDS = 10.0
_SHOWN_SECONDS = 3.0
_NOTHING = m.SystemChat("", overlay=True)


class ActionBar(WorldPart):
    handles = (m.SystemChat,)

    def __init__(self) -> None:
        self._line, self._shown_at = _NOTHING, -math.inf

    @property
    def text(self) -> str:
        """Until it fades."""
        return self.shown_since(trio.current_time() - _SHOWN_SECONDS).text

    def shown_since(self, since: float) -> m.SystemChat:
        return self._line if self._shown_at >= since and self._line.text.strip() else _NOTHING

    def apply(self, message: m.Message) -> None:
        """The game's own word on building is not displaced by a plugin's running display."""
        if isinstance(message, m.SystemChat) and message.overlay:
            now = trio.current_time()
            if message.key or self.shown_since(now - _LONGEST_DIG_SECONDS).key != SPAWN_PROTECTION:
                self._line, self._shown_at = message, now

"""The time of day, the weather and the difficulty."""

import attrs
import trio

from actors.game.daytime import DAY_TICKS, NIGHT
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.world.part import WorldPart


@attrs.define
class Sky(WorldPart):
    handles = (m.Time, m.GameEvent, m.Difficulty)

    rain: float = 0.0
    thunder: float = 0.0
    is_peaceful: bool = False
    is_advancing: bool = False
    """Whether the time of day moves on."""
    _ticks: int = 0
    _told_at: float = 0.0

    @property
    def time_of_day(self) -> int:
        """Servers may mention it only when it jumps, so we count."""
        passed = int((trio.current_time() - self._told_at) / TICK) if self.is_advancing else 0
        return (self._ticks + passed) % DAY_TICKS

    @property
    def night(self) -> bool:
        return self.time_of_day in NIGHT

    @property
    def weather(self) -> str:
        if self.rain <= 0.2:
            return "clear"
        return "thunder" if self.thunder * self.rain > 0.9 else "rain"

    def apply(self, message: m.Message) -> None:
        match message:
            case m.Time(time_of_day=int(ticks)):
                self._ticks, self.is_advancing = ticks, message.advancing
                self._told_at = trio.current_time()
            case m.Difficulty():
                self.is_peaceful = message.level == 0
            case m.GameEvent(kind=m.GameEventKind.START_RAIN):
                self.rain = 1.0
            case m.GameEvent(kind=m.GameEventKind.STOP_RAIN):
                self.rain = 0.0
            case m.GameEvent(kind=m.GameEventKind.RAIN_LEVEL):
                self.rain = message.value
            case m.GameEvent(kind=m.GameEventKind.THUNDER_LEVEL):
                self.thunder = message.value

"""The time of day, which all levels share, and the overworld's weather."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

from actors.protocol import messages as m

if TYPE_CHECKING:
    from actors.sim.server.server import Server

Weather = Literal["clear", "rain", "thunder"]
DAY_TICKS = 24000
_TIME_EVERY = 20
_CLEAR_TICKS, _RAIN_TICKS = (12_000, 180_000), (12_000, 24_000)
_FULL = 100  # Rain and thunder come and go by a hundredth a tick.
_SHOWS_AS_RAIN = 20


class Sky:
    def __init__(self, server: Server) -> None:
        self.day_time = 0
        self._server = server
        self._rain = self._thunder = 0
        self.set_weather("clear")

    @property
    def time(self) -> m.Time:
        return m.Time(self._server.age, self.day_time)

    def set_time(self, day_time: int) -> None:
        self.day_time = day_time
        self._server.broadcast(self.time)

    def set_weather(self, weather: Weather, ticks: int | None = None) -> None:
        usual = _CLEAR_TICKS if weather == "clear" else _RAIN_TICKS
        self.weather: Weather = weather
        self._changes_on = self._server.age + (ticks or self._server.random.randint(*usual))

    @property
    def darkness(self) -> int:
        """How much is taken off the sky's light of 15: from 0 by day to 11 at night."""
        share = (self.day_time / DAY_TICKS - 0.25) % 1
        angle = (2 * share + 0.5 - math.cos(share * math.pi) / 2) / 3 * math.tau
        sun = 0.5 + 2 * max(-0.25, min(math.cos(angle), 0.25))
        for cloud in (self._rain, self._thunder):
            sun *= 1 - cloud / _FULL * 5 / 16
        return int((1 - sun) * 11)

    @property
    def is_day(self) -> bool:
        return self.darkness < 4

    @property
    def is_raining(self) -> bool:
        return self._rain > _SHOWS_AS_RAIN

    def weather_events(self) -> list[m.GameEvent]:
        """For a player who has just arrived."""
        if not self.is_raining:
            return []
        return [m.GameEvent(m.GameEventKind.START_RAIN), *self._strengths()]

    def report(self) -> None:
        if self._server.tick % _TIME_EVERY == 0:
            self._server.broadcast(self.time)

    def tick(self) -> None:
        self.day_time += 1
        if self._server.age >= self._changes_on:
            self.set_weather("rain" if self.weather == "clear" else "clear")
        if self._rain or self.weather != "clear":
            self._fade()

    def _fade(self) -> None:
        rain, thunder = self._rain, self._thunder
        self._rain = _towards(rain, self.weather != "clear")
        self._thunder = _towards(thunder, self.weather == "thunder")
        if (rain > _SHOWS_AS_RAIN) != (self._rain > _SHOWS_AS_RAIN):
            kind = m.GameEventKind.START_RAIN if self._rain > rain else m.GameEventKind.STOP_RAIN
            self._server.overworld.broadcast(m.GameEvent(kind))
        if (rain, thunder) != (self._rain, self._thunder):
            for event in self._strengths():
                self._server.overworld.broadcast(event)

    def _strengths(self) -> list[m.GameEvent]:
        return [
            m.GameEvent(m.GameEventKind.RAIN_LEVEL, self._rain / _FULL),
            m.GameEvent(m.GameEventKind.THUNDER_LEVEL, self._thunder / _FULL),
        ]


def _towards(level: int, rising: bool) -> int:
    return min(level + 1, _FULL) if rising else max(level - 1, 0)

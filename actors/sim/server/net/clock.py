"""How fast the server ticks: the rate that it announces, freezes, and being overloaded."""

from __future__ import annotations

from typing import TYPE_CHECKING

import trio

from actors.protocol import messages as m
from actors.runtime import TICK, sleep_until
from actors.sim.server.config import Behaviour

if TYPE_CHECKING:
    from actors.sim.server.server import Server

SLOWEST_RATE, FASTEST_RATE = 1.0, 10_000.0  # Paper's CraftServerTickManager
CATCH_UP_SECONDS = 2.0


class Clock:
    """A freeze stops the world and its age. Players and connections are ticked all the same."""

    def __init__(self, server: Server) -> None:
        self.rate = 1 / TICK
        self.frozen = False
        self.steps = 0
        """Ticks that a frozen world has yet to run."""
        self.player_ticks = 0.0
        """What digs are timed by."""
        self._server = server
        self._due = 0.0

    @property
    def period(self) -> float:
        """Seconds from one tick to the next."""
        return 1 / min(self.rate, self._server.faults.tps or self.rate)

    @property
    def running(self) -> bool:
        return not self.frozen or self.steps > 0

    @property
    def client_period(self) -> float:
        """A client follows a slower rate that it is told of, but not a faster one or a freeze."""
        return max(1 / self.rate, TICK) if self.running else TICK

    @property
    def client_ticks(self) -> float:
        """In one of the server's."""
        return self.period / self.client_period

    @property
    def overdue(self) -> float:
        """Seconds by which the next tick is late."""
        return max(trio.current_time() - self._due - self.period, 0.0)

    def start(self) -> None:
        self._due = trio.current_time()

    async def wait(self) -> None:
        """Until the next tick."""
        period = self.period
        await sleep_until(due := self._due + period)
        self._due = max(due, trio.current_time() - CATCH_UP_SECONDS)
        by_wall = self._server.config.profile.has(Behaviour.LAG_COMPENSATION)
        self.player_ticks += period / TICK if by_wall else 1

    def advance(self) -> bool:
        """Whether the world runs in the tick that begins."""
        running, self.steps = self.running, max(self.steps - 1, 0)
        return running

    def set_rate(self, rate: float) -> None:
        if not SLOWEST_RATE <= rate <= FASTEST_RATE:
            raise ValueError(f"the tick rate must be from 1 to 10000, not {rate}")
        self.rate = float(rate)
        self._server.broadcast(m.TickRate(self.rate, self.frozen))

    def freeze(self, frozen: bool) -> None:
        if self.steps:
            self.step(0)
        self.frozen = frozen
        self._server.broadcast(m.TickRate(self.rate, frozen))

    def step(self, ticks: int) -> None:
        """Raises ValueError unless frozen."""
        if not self.frozen:
            raise ValueError("only a frozen game can be stepped")
        self.steps = ticks
        self._server.broadcast(m.TickStep(ticks))

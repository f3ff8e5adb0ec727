"""The pace of a client's ticks, and how often it says where it is."""

from actors.protocol import messages as m
from actors.runtime import TICK
from actors.sim.server.anticheat.client import (
    LEAST_MOVE,
    Checks,
    ClientState,
    Sent,
    Teleported,
    Tick,
    on,
)

DRIFT, SLOW_DRIFT = 0.12, 1.2
MOST_CREDIT = 1.0
"""Seconds of missed ticks that it may make up."""
REMINDER_TICKS = 19
LONGEST_SILENCE = 2.0
_ROUNDING = 1e-6


class Timer(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._spent = self._clock = client.pings.clock
        """The time that its ticks add up to, and its own time at the first pong after a tick."""
        self._spent_moving = 0.0
        self._ticked = self._slowed = self._teleported = self._placed = False
        self._moves = self._idle_moves = self._idle_ticks = 0
        self._counted_from: tuple[float, float] | None = None

    @on(Sent(m.TickRate))
    def rate(self, message: m.TickRate) -> None:
        """Grim knows no tick rate, and flags the game itself at a low one. That we leave out."""
        self._slowed = message.rate < 1 / TICK

    @on(m.Pong)
    def pong(self, _: m.Pong) -> None:
        now, clock = self.client.now, self.client.pings.clock
        if self._ticked:
            self._ticked, self._clock = False, clock
        since = self._counted_from
        if since is None or min(now - since[0], clock - since[1]) > LONGEST_SILENCE:
            player = self.client.player
            excused = self._slowed or player.spectator or not player.alive or player.loading_ticks
            if since and not (self._placed or excused):
                self.flag("BadPacketsR", f"no position in {LONGEST_SILENCE} s of pongs")
            self._counted_from, self._placed = (now, clock), bool(excused)

    @on(Tick)
    def pace(self, tick: Tick) -> None:
        now, self._ticked = self.client.now, True
        self._spent += TICK
        if self._spent > now + _ROUNDING:
            self.flag("Timer", f"its ticks are {self._spent - now:.3f} s ahead of time")
            self._spent -= TICK
        self._spent = max(self._spent, max(self._clock, now - MOST_CREDIT) - DRIFT)
        self._spent_moving += TICK
        if self._slowed or not (tick.move and tick.move.position and self.client.ticks_reliably):
            self._spent_moving = now + SLOW_DRIFT
        elif self._spent_moving < self._clock - SLOW_DRIFT:
            self.flag("NegativeTimer", f"its ticks are {now - self._spent_moving:.2f} s behind")
            self._spent_moving += TICK

    @on(Tick)
    def reminders(self, tick: Tick) -> None:
        client, move = self.client, tick.move
        if client.riding:
            self._idle_moves, self._placed, self._teleported = 0, True, True
            return
        if move and move.position:
            early = self._idle_ticks < REMINDER_TICKS and not self._teleported
            still = move.position.distance(client.position) <= LEAST_MOVE
            if early and still and not client.skips_ticks:
                self.flag("BadPacketsV", f"the same position after {self._idle_ticks + 1} ticks")
            self._idle_moves = self._idle_ticks = 0
            self._placed, self._teleported = True, False
            return
        self._idle_ticks += 1
        self._idle_moves += move is not None
        if move and self._idle_moves > REMINDER_TICKS:
            self.flag("BadPacketsE", f"{self._idle_moves} moves with no position")

    @on(Teleported)
    def teleported(self, _: Teleported) -> None:
        self._placed = self._teleported = True
        self._idle_moves, self._spent_moving = 0, self.client.now + SLOW_DRIFT

    @on(m.Move)
    def move(self, _: m.Move) -> None:
        client = self.client
        if client.is_duplicate:
            self._placed, self._idle_moves = True, 0
        elif not (client.skips_ticks or client.is_reply):
            self._moves += 1
            if self._moves > 1:
                self.flag("TickTimer", f"{self._moves} moves in one tick")

    @on(m.TickEnd)
    def end(self, _: m.TickEnd) -> None:
        self._moves = 0

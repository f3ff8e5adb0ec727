"""The course of a dig: its time, the pause after it, and which block its end names."""

import math

from actors.game import BlockPos, Face
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.sim.server.actions import tools
from actors.sim.server.anticheat.client import DIGS, Checks, ClientState, on

PAUSE, SLACK = 0.3, 0.025
MOST_GAINED = 1.0
"""Seconds that haste may add up to. Each dig that is on time forgives a tenth of them."""
FORGIVEN = 0.9
_ROUNDING = 1e-6


def _rate(client: ClientState, cell: BlockPos) -> float:
    block = client.blocks.block(cell)
    return math.inf if client.player.creative else tools.progress_per_tick(client.player, block)


def is_instant(client: ClientState, cell: BlockPos) -> bool:
    return _rate(client, cell) >= 1


class Breaking(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._target: BlockPos | None = None
        self._started: BlockPos | None = None
        self._aborted: BlockPos | None = None
        self._next_face: Face | None = None
        self._best_rate = 0.0
        self._started_at = self._finished_at = -math.inf
        self._gained = {"pause": 0.0, "dig": 0.0}
        self._was_instant = False

    @on(*DIGS)
    def face(self, dig: m.PlayerAction) -> None:
        """An abort has a face only when the game goes straight on to another block."""
        if dig.action is m.Action.START_DIG and dig.face is self._next_face:
            self._next_face = None
        if self._next_face is not None:
            self.flag("PositionBreakB", f"no start followed an abort at {self._next_face.name}")
        if dig.action is m.Action.ABORT_DIG:
            self._next_face = None if dig.face is Face.DOWN else dig.face

    @on(m.Action.START_DIG)
    def start(self, dig: m.PlayerAction) -> None:
        now = self.client.now
        self._started_at = now - TICK * (self._target is None)
        self._target = self._started = dig.position
        self._aborted, self._best_rate = None, _rate(self.client, dig.position)
        self._was_instant = self._best_rate >= 1
        self._time("pause", PAUSE - (now - self._finished_at))
        if self._was_instant:
            self._predict(dig)

    @on(m.Swing)
    def swing(self, _: m.Swing) -> None:
        if self._target:
            self._best_rate = max(self._best_rate, _rate(self.client, self._target))

    @on(m.Action.ABORT_DIG)
    def abort(self, dig: m.PlayerAction) -> None:
        if dig.position == self._aborted and not self._was_instant:
            self.flag("WrongBreak", f"aborted {dig.position} twice")
        self._started, self._aborted = None, dig.position

    @on(m.Action.FINISH_DIG)
    def finish(self, dig: m.PlayerAction) -> None:
        if dig.position not in (self._started, self._aborted) and not self._was_instant:
            self.flag("WrongBreak", f"finished {dig.position} after starting {self._started}")
        # One who has yet to hear of its death still holds a tool that the server has taken.
        if self._target and self.client.player.alive:
            now, rate = self.client.now, self._best_rate
            needed = math.ceil(1 / rate - _ROUNDING) * TICK if rate else math.inf
            self._time("dig", needed - (now - self._started_at))
            self._started_at = self._finished_at = now
        self._predict(dig)

    def _time(self, part: str, early: float) -> None:
        gained = self._gained[part]
        gained = gained + early if early > SLACK else gained * FORGIVEN
        if gained > MOST_GAINED + _ROUNDING:
            self.flag("FastBreak", f"the {part} was {early:.3f} s short, and others before it")
        self._gained[part] = min(gained, MOST_GAINED)

    def _predict(self, dig: m.PlayerAction) -> None:
        if not self.client.cancelled:
            self.client.blocks.predict_dug(dig.position, dig.sequence)

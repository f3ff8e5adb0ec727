"""Sustained speed. Vanilla lets a player cover ten blocks a tick; this holds them to their legs.

Each move earns distance and spends what it covers, and each of a client's ticks earns one move.
Both accounts hold some slack, for momentum and for packets that arrive in a bunch.
"""

import math

import attrs

STRIDE = 0.3
"""Just over the fastest steady sprint on any floor, or in the air: 0.026 / (1 - 0.91)."""
JUMP_BONUS = 0.2 / (1 - 0.91)
"""All the distance that a sprint jump's push can ever give."""
DRIFT = 0.014 / (1 - 0.9)
"""What a current adds to a swim."""
SLACK_BLOCKS = 4.0
FLIGHT_MOMENTUM = 15.0
SLACK_MOVES = 100.0


@attrs.define
class Pace:
    _blocks: float = SLACK_BLOCKS
    _moves: float = SLACK_MOVES
    _last_move: float = -math.inf

    def push(self, blocks: float) -> None:
        """Allow for momentum that did not come from the player's legs."""
        self._blocks = max(self._blocks, blocks)

    def knock(self, speed: float) -> None:
        """Allow for all the distance that a blow can give, on top of the usual slack."""
        self.push(max(self._blocks, SLACK_BLOCKS) + speed / (1 - 0.91))

    def allows_move_at(self, sent_at: float, period: float) -> bool:
        self._moves = min(self._moves + (sent_at - self._last_move) / period, SLACK_MOVES)
        self._last_move = sent_at
        if self._moves < 1:
            return False
        self._moves -= 1
        return True

    def allows_distance(
        self, distance: float, boost: float, took_off: bool, in_current: bool
    ) -> bool:
        stride = STRIDE * boost + JUMP_BONUS * took_off + DRIFT * in_current
        earned = min(self._blocks + stride, SLACK_BLOCKS * boost)
        self._blocks = max(self._blocks, earned)
        if distance > self._blocks:
            return False
        self._blocks -= distance
        return True

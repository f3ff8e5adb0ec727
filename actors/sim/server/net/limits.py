"""Paper's limits on how fast a client may send, at the defaults of its GlobalConfiguration."""

from __future__ import annotations

import math
from collections import deque
from typing import TYPE_CHECKING

import trio

from actors.protocol import messages as m
from actors.sim.server.records import Rule

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

PACKETS, PACKET_SECONDS = 3500, 7.0
USES, USE_SECONDS = 9, 0.3
DROPS_A_TICK = 20


class Limits:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._arrivals: deque[float] = deque()
        self._uses, self._uses_since = 0, -math.inf
        self._drops, self._dropped_on = 0, -1

    def admit(self, message: m.Message) -> bool:
        """False if the message is ignored, or has had the player kicked."""
        sent_at = trio.current_time() - self._player.connection.link.delay
        if not self._admit_packet(sent_at):
            return False
        match message:
            case m.UseItemOn() | m.UseItem():
                return self._admit_use(sent_at)
            case m.PlayerAction(action=m.Action.DROP_ONE):
                return self._admit_drop()
        return True

    def _admit_packet(self, sent_at: float) -> bool:
        self._arrivals.append(sent_at)
        while self._arrivals[0] <= sent_at - PACKET_SECONDS:
            self._arrivals.popleft()
        if len(self._arrivals) > PACKETS:
            self._player.violate(Rule.SPAM, f"over {PACKETS} packets in {PACKET_SECONDS:g} s")
            self._player.connection.kick_for("disconnect.exceeded_packet_rate")
        return len(self._arrivals) <= PACKETS

    def _admit_use(self, sent_at: float) -> bool:
        """One too many is not even acknowledged."""
        if sent_at - self._uses_since >= USE_SECONDS:
            self._uses, self._uses_since = 0, sent_at
        self._uses += 1
        if self._uses > USES:
            self._player.violate(Rule.SPAM, f"over {USES} right clicks in {USE_SECONDS} s")
        return self._uses <= USES

    def _admit_drop(self) -> bool:
        player = self._player
        if self._dropped_on != player.server.tick:
            self._drops, self._dropped_on = 0, player.server.tick
        self._drops += 1
        if self._drops > DROPS_A_TICK:
            player.violate(Rule.SPAM, f"over {DROPS_A_TICK} drops in a tick")
            player.kick("You dropped your items too quickly (Hacking?)")
        return self._drops <= DROPS_A_TICK

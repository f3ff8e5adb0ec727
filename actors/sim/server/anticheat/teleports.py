"""Teleports and setbacks. An answer counts only between the pongs of the pings around it."""

from collections import deque

from actors.game import Vec3
from actors.game.floats import f32
from actors.protocol import messages as m
from actors.sim.server.anticheat.client import Checks, ClientState, Rotation, Sent, on

_KEEP_ROTATION = m.Relative.YAW | m.Relative.PITCH
_FIRST_SETBACK = -(1 << 31)


class Teleports(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self.last_was_setback = False
        self._pending: deque[tuple[int, m.Teleport]] = deque()
        self._setbacks = 0

    @on(Sent(m.Teleport))
    def sent(self, teleport: m.Teleport) -> None:
        self._pending.append((self.client.pings.bracket(), teleport))
        self.client.blocked = True

    def set_back(self) -> None:
        """To where the server has the player. The server hears nothing of it."""
        if not self._pending:
            self._setbacks += 1
            player, number = self.client.player, _FIRST_SETBACK + self._setbacks
            player.send(m.Teleport(number, player.position, relative=_KEEP_ROTATION))

    def answered_by(self, position: Vec3, rotation: Rotation) -> bool:
        client = self.client
        while self._pending:
            ping, teleport = self._pending[0]
            if client.pings.answered == ping and _is_at(teleport, position, rotation):
                self._pending.popleft()
                self.last_was_setback, client.blocked = teleport.id < 0, bool(self._pending)
                return True
            if client.pings.answered <= ping:
                break
            self._pending.popleft()
            self.flag("BadPacketsN", f"teleport {teleport.id} was not answered between its pings")
            self.set_back()
        return False


def _is_at(teleport: m.Teleport, position: Vec3, rotation: Rotation) -> bool:
    told = f32(teleport.yaw), f32(teleport.pitch)
    return position == teleport.position and (bool(teleport.relative) or rotation == told)

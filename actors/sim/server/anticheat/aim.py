"""Turns that a mouse does not make."""

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.anticheat.client import Aimed, Checks, ClientState, Rotation, Tick, Turn, on

WRAPPED, GENTLE = 320.0, 30.0
NOTABLE, SAME = 2.0, 1e-4


class Aim(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._last_yaw_step = self._placed_after = 0.0
        self._turned = self._may_repeat = False
        self._uses: list[Rotation] = []

    @on(Turn)
    def turn(self, turn: Turn) -> None:
        client, (yaw, pitch) = self.client, turn.new
        step = abs(yaw - turn.old[0])
        if not client.is_reply:
            if abs(yaw) < 360 and step > WRAPPED and self._last_yaw_step < GENTLE:
                self.flag("AimModulo360", f"the yaw went from {turn.old[0]:.1f} to {yaw:.1f}")
            if abs(pitch) > 90:
                self.flag("BadPacketsD", f"pitch {pitch}")
        excused = client.is_reply or client.is_duplicate or client.riding is not None
        if turn.old == turn.new and not (excused or self._may_repeat):
            self.flag("AimDuplicateLook", f"the rotation {turn.new} again")
        self._last_yaw_step, self._turned, self._may_repeat = step, True, excused

    @on(Aimed)
    def place(self, aimed: Aimed) -> None:
        if self._turned and isinstance(aimed.click, m.UseItemOn):
            step = self._last_yaw_step
            if step > NOTABLE and abs(step - self._placed_after) < SAME:
                self.flag("DuplicateRotPlace", f"two placements, each after turning {step:.4f}")
            self._placed_after, self._turned = step, False

    @on(m.UseItem)
    def use(self, message: m.UseItem) -> None:
        if self.client.has(Feature.USE_ROTATION):
            self._uses.append((message.yaw, message.pitch))

    @on(Tick)
    def tick(self, tick: Tick) -> None:
        client = self.client
        unseen_tick = client.skips_ticks and tick.move and tick.move.rotation
        while self._uses:
            used = self._uses.pop()
            if used != client.rotation and not (unseen_tick and used == client.last_rotation):
                self.flag("BadPacketsJ", f"used at {used} in a tick at {client.rotation}")

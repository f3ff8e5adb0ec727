"""Whether each step of a glide through open air follows from the last.

The rules are from Grim's PredictionEngineElytra and PacketEntityAction. Grim allows a rocket any
push within a box; this allows only the push of Pumpkin's firework_rocket.rs.
"""

import math

from actors.game import Feature, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions.gliding import Rocket, has_wings
from actors.sim.server.actions.moving import shown
from actors.sim.server.anticheat.client import Checks, ClientState, Sent, Step, Teleported, on
from actors.sim.server.anticheat.simulation import GRAVITY, LEAST_SPEED, SET_BACK_FROM, TOLERANCE
from actors.sim.server.blocks.collision import between, swept
from actors.sim.server.blocks.rays import look_vector
from actors.sim.server.player.player import GLIDING
from actors.sim.server.player.posture import Pose


class Gliding(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._is_gliding = False
        self._unheard = 0
        """How many changes of its flag, and pushes, are on their way to the client."""
        self._last: tuple[Vec3, Vec3] | None = None
        """Its last step and its look then, if that step shows its velocity."""
        self._rockets: set[int] = set()
        self._spent: set[int] = set()

    @on(m.StartGliding)
    def start(self, _: m.StartGliding) -> None:
        client = self.client
        if client.on_ground or not has_wings(client.player):
            self.flag("Elytra", "began to glide on the ground, or without elytra")
        else:
            self._is_gliding = client.may_be_gliding = True

    @on(Sent(m.EntityData))
    def told(self, message: m.EntityData) -> None:
        client = self.client
        if message.id == client.player.id and 0 in message.entries:
            is_gliding = bool(message.entries[0][1] & GLIDING)
            if is_gliding or client.may_be_gliding:
                client.may_be_gliding = True
                self._doubt(is_gliding)
        elif isinstance(client.player.level.entities.by_id.get(message.id), Rocket):
            self._rockets.add(message.id)

    @on(Sent(m.RemoveEntities))
    def removed(self, message: m.RemoveEntities) -> None:
        if spent := self._rockets.intersection(message.ids):
            self.client.pings.once_heard(lambda: self._spent.update(spent))

    @on(Sent(m.EntityVelocity), Sent(m.Explosion))
    def knocked(self, message: m.EntityVelocity | m.Explosion) -> None:
        is_ours = isinstance(message, m.Explosion) or message.id == self.client.player.id
        if is_ours and self._is_gliding:
            self._doubt(None)

    @on(Sent(m.Respawn))
    def respawned(self, _: m.Respawn) -> None:
        if self._is_gliding:
            self._doubt(False)

    @on(Teleported)
    def teleported(self, _: Teleported) -> None:
        self._last = None

    def _doubt(self, is_gliding: bool | None) -> None:
        def heard() -> None:
            self._unheard, self._last = self._unheard - 1, None
            self._is_gliding = self._is_gliding if is_gliding is None else is_gliding

        self._unheard += 1
        self.client.pings.once_heard(heard)

    @on(Step)
    def step(self, step: Step) -> None:
        client, last, self._last = self.client, self._last, None
        client.may_be_gliding = self._is_gliding or self._unheard > 0
        moved = between(step.start, step.end)
        if self._is_gliding and not self._unheard and self._is_in_the_open(step.start, moved):
            look = look_vector(*client.rotation)
            self._last = moved, look
            if last:
                self._judge(step, moved, *last, look)
        self._rockets -= self._spent
        self._spent.clear()

    def _is_in_the_open(self, start: Vec3, moved: Vec3) -> bool:
        client, world = self.client, self.client.player.level.world
        cells = swept(Pose.STANDING.box_at(start), moved).grown(0.1, 0.6, 0.1).cells()
        is_clear = all(world.get(cell) in (world.air, world.blocks.outside_state) for cell in cells)
        return is_clear and client.effects.isdisjoint({"slow_falling", "levitation"})

    def _judge(self, step: Step, moved: Vec3, velocity: Vec3, looked: Vec3, look: Vec3) -> None:
        guesses = []
        for _ in range(len(self._rockets) + 1):
            guesses.append(_glided(self._stilled(velocity), look))
            velocity = Vec3(*(v / 2 + 0.85 * way for v, way in zip(velocity, looked, strict=True)))
        nearest = min(guesses, key=moved.distance)
        if (offset := moved.distance(nearest)) > TOLERANCE:
            detail = f"glided from {shown(step.start)} by {shown(moved)}, not {shown(nearest)}"
            self.flag("Simulation", detail)
            if offset >= SET_BACK_FROM:
                self.client.set_back()

    def _stilled(self, velocity: Vec3) -> Vec3:
        x, y, z = (along * (abs(along) >= LEAST_SPEED) for along in velocity)
        if self.client.has(Feature.SQUARE_INPUT) and math.hypot(*velocity[::2]) >= LEAST_SPEED:
            return velocity._replace(y=y)
        return Vec3(x, y, z)


def _glided(velocity: Vec3, look: Vec3) -> Vec3:
    level, speed = math.hypot(look.x, look.z), math.hypot(velocity.x, velocity.z)
    lift, ahead = level * level, 0.0
    rise = velocity.y + GRAVITY * (0.75 * lift - 1)
    if rise < 0:
        ahead = -0.1 * rise * lift
        rise += ahead
    if look.y > 0:
        ahead, rise = ahead - 0.04 * speed * look.y, rise + 3.2 * 0.04 * speed * look.y
    x, z = (
        0.9 * velocity[axis] + look[axis] / (level or 1.0) * (0.9 * ahead + 0.1 * speed)
        for axis in (0, 2)
    )
    return Vec3(0.99 * x, 0.98 * rise, 0.99 * z)

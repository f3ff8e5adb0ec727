"""Whatever flies until it hits. The figures are from Pumpkin's projectile/mod.rs and arrow.rs."""

from __future__ import annotations

import abc
import math

from actors.game import ZERO, Vec3
from actors.game.geometry import angles_towards
from actors.sim.server.blocks.collision import is_in_water, swept
from actors.sim.server.blocks.rays import enters, first_block
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import Living, living_within

SCATTER = 0.0172275
"""For each point of inaccuracy."""
HIT_MARGIN = 0.3
LIFETIME_TICKS = 1200


class Projectile(Entity, abc.ABC):
    """It leaves from `start`, or from just under the shooter's eyes."""

    gravity, drag, water_drag = 0.05, 0.99, 0.6
    thrust = 0.0
    """What it gains along its way in each tick, before the drag."""
    report_every = 20

    def __init__(
        self,
        kind: str,
        shooter: Living,
        way: Vec3,
        speed: float,
        inaccuracy: float,
        start: Vec3 | None = None,
    ) -> None:
        level, length, scatter = shooter.level, math.hypot(*way) or 1.0, inaccuracy * SCATTER
        aim = (along / length + level.random.triangular(-scatter, scatter) for along in way)
        start = start or shooter.eyes.offset(0.0, -0.1, 0.0)
        super().__init__(level, kind, start, Vec3(*(along * speed for along in aim)))
        yaw, pitch = angles_towards(ZERO, self.velocity)
        self.yaw, self.pitch = -yaw, -pitch  # Projectiles count their angles the other way.
        self.shooter = shooter
        level.schedule(LIFETIME_TICKS, lambda: level.entities.remove(self))

    @abc.abstractmethod
    def hit(self, victim: Living | None) -> None:
        """None for a block. It is then at the point of the hit, and still has its velocity."""

    def passes(self, body: Living) -> bool:
        return body is self.shooter

    def step(self) -> bool:
        if self.on_ground:
            return False
        world, start, velocity = self.level.world, self.position, self.velocity
        wall = first_block(world, start, start.offset(*velocity))
        end = start.offset(*(along * (1.0 if wall is None else wall) for along in velocity))
        victim, self.position = self._victim(start, end), end
        if victim or wall is not None:
            self.hit(victim)
            return self.velocity is not velocity and not self.on_ground  # It bounced.
        drag = self.water_drag if is_in_water(world, end) else self.drag
        drag *= 1 + self.thrust / (math.hypot(*velocity) or 1.0)
        self.velocity = Vec3(velocity.x * drag, velocity.y * drag - self.gravity, velocity.z * drag)
        return True

    def _victim(self, start: Vec3, end: Vec3) -> Living | None:
        hits = {}
        for body in living_within(self.level, swept(self.box, self.velocity).grown(1, 1, 1)):
            share = enters(body.box.grown(HIT_MARGIN, HIT_MARGIN, HIT_MARGIN), start, end)
            if share is not None and not self.passes(body):
                hits[share] = body
        return hits[min(hits)] if hits else None


class Thrown(Projectile, abc.ABC):
    """What is thrown by hand."""

    gravity, water_drag = 0.03, 0.8
    report_every = 10


class Propelled(Projectile, abc.ABC):
    """A fireball: it flies straight, and speeds up to 1.9 blocks a tick."""

    gravity, drag, water_drag, thrust = 0.0, 0.95, 0.8, 0.1
    report_every = 10

    def __init__(self, kind: str, shooter: Living, way: Vec3, start: Vec3 | None = None) -> None:
        super().__init__(kind, shooter, way, self.thrust, 0, start)

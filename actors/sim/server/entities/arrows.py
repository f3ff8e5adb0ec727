"""A skeleton's arrow."""

import math

from actors.game import ZERO, Vec3
from actors.game.geometry import angles_towards
from actors.protocol import messages as m
from actors.sim.server.blocks.collision import is_in_water, swept
from actors.sim.server.blocks.rays import enters, first_block
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import Living, living_within

SPEED, LOFT = 1.6, 0.2
SCATTER = 6 * 0.0172275  # on normal difficulty, as is the damage
DAMAGE, DAMAGE_SPREAD = 2.22, 0.57425
"""For each block a tick of its speed."""
DRAG, WATER_DRAG = 0.99, 0.6
HIT_MARGIN = 0.3
LIFETIME_TICKS = 1200


class Arrow(Entity):
    gravity = 0.05
    report_every = 20

    def __init__(self, shooter: Living, target: Living) -> None:
        level, start = shooter.level, shooter.eyes.offset(0.0, -0.1, 0.0)
        box, spread = target.box, level.random.triangular
        x, z = target.position.x - start.x, target.position.z - start.z
        y = box.y0 + (box.y1 - box.y0) / 3 - start.y + LOFT * math.hypot(x, z)
        length = math.hypot(x, y, z) or 1.0
        aim = (along / length + spread(-SCATTER, SCATTER) for along in (x, y, z))
        super().__init__(level, "arrow", start, Vec3(*(along * SPEED for along in aim)))
        yaw, pitch = angles_towards(ZERO, self.velocity)
        self.yaw, self.pitch = -yaw, -pitch  # Projectiles count their angles the other way.
        self._shooter = shooter
        self._damage = DAMAGE + spread(-DAMAGE_SPREAD, DAMAGE_SPREAD)
        level.schedule(LIFETIME_TICKS, lambda: level.entities.remove(self))

    def step(self) -> bool:
        if self.on_ground:
            return False
        world, start, velocity = self.level.world, self.position, self.velocity
        wall = first_block(world, start, start.offset(*velocity))
        end = start.offset(*(along * (1.0 if wall is None else wall) for along in velocity))
        if victim := self._victim(start, end):
            behind = victim.position.offset(-velocity.x, 0.0, -velocity.z)
            amount = math.ceil(math.hypot(*velocity) * self._damage)
            victim.hurt(amount, "arrow", self._shooter, origin=behind)
            self.level.entities.remove(self)
            return False
        self.position = end
        if wall is not None:
            self.velocity, self.on_ground = ZERO, True
            self.tell_watchers(m.EntityVelocity(self.id, ZERO))
            return False
        drag = WATER_DRAG if is_in_water(world, end) else DRAG
        self.velocity = Vec3(velocity.x * drag, velocity.y * drag - self.gravity, velocity.z * drag)
        return True

    def _victim(self, start: Vec3, end: Vec3) -> Living | None:
        hits = {}
        for body in living_within(self.level, swept(self.box, self.velocity).grown(1, 1, 1)):
            share = enters(body.box.grown(HIT_MARGIN, HIT_MARGIN, HIT_MARGIN), start, end)
            if share is not None and body is not self._shooter:
                hits[share] = body
        return hits[min(hits)] if hits else None

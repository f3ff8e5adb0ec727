"""Arrows, and what else is thrown. The figures of a player's arrow are from Pumpkin's arrow.rs."""

from __future__ import annotations

import abc
import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Stack, Vec3
from actors.game.geometry import angles_towards
from actors.protocol import messages as m
from actors.sim.server.blocks.collision import is_in_water, swept
from actors.sim.server.blocks.rays import enters, first_block
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import Living, living_within

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

SCATTER, DAMAGE = 0.0172275, 2.0
"""For each point of inaccuracy, and for each block a tick of its speed."""
MOB_SPEED, LOFT = 1.6, 0.2
MOB_INACCURACY, MOB_DAMAGE, MOB_DAMAGE_SPREAD = 6, 2.22, 0.57425  # on normal difficulty
DRAG, WATER_DRAG = 0.99, 0.6
HIT_MARGIN = 0.3
LIFETIME_TICKS = 1200


def lofted(shooter: Living, target: Living) -> Vec3:
    """The way that a monster aims."""
    start, box = shooter.eyes.offset(0.0, -0.1, 0.0), target.box
    x, z = target.position.x - start.x, target.position.z - start.z
    return Vec3(x, box.y0 + (box.y1 - box.y0) / 3 - start.y + LOFT * math.hypot(x, z), z)


class Projectile(Entity, abc.ABC):
    gravity, water_drag = 0.05, WATER_DRAG
    report_every = 20

    def __init__(
        self, kind: str, shooter: Living, way: Vec3, speed: float, inaccuracy: float
    ) -> None:
        level, length, scatter = shooter.level, math.hypot(*way) or 1.0, inaccuracy * SCATTER
        aim = (along / length + level.random.triangular(-scatter, scatter) for along in way)
        start, velocity = shooter.eyes.offset(0.0, -0.1, 0.0), Vec3(*(a * speed for a in aim))
        super().__init__(level, kind, start, velocity)
        yaw, pitch = angles_towards(ZERO, self.velocity)
        self.yaw, self.pitch = -yaw, -pitch  # Projectiles count their angles the other way.
        self.shooter = shooter
        level.schedule(LIFETIME_TICKS, lambda: level.entities.remove(self))

    @abc.abstractmethod
    def hit(self, victim: Living | None) -> None:
        """None for a block."""

    def step(self) -> bool:
        if self.on_ground:
            return False
        world, start, velocity = self.level.world, self.position, self.velocity
        wall = first_block(world, start, start.offset(*velocity))
        end = start.offset(*(along * (1.0 if wall is None else wall) for along in velocity))
        victim, self.position = self._victim(start, end), end
        if victim or wall is not None:
            self.hit(victim)
            return False
        drag = self.water_drag if is_in_water(world, end) else DRAG
        self.velocity = Vec3(velocity.x * drag, velocity.y * drag - self.gravity, velocity.z * drag)
        return True

    def _victim(self, start: Vec3, end: Vec3) -> Living | None:
        hits = {}
        for body in living_within(self.level, swept(self.box, self.velocity).grown(1, 1, 1)):
            share = enters(body.box.grown(HIT_MARGIN, HIT_MARGIN, HIT_MARGIN), start, end)
            if share is not None and body is not self.shooter:
                hits[share] = body
        return hits[min(hits)] if hits else None


class Arrow(Projectile):
    KIND = "arrow"
    """Of entity, and of damage."""

    def __init__(self, shooter: Living, way: Vec3, speed: float, inaccuracy: float) -> None:
        super().__init__(self.KIND, shooter, way, speed, inaccuracy)
        self.damage, self.critical = DAMAGE, False
        self.stack: Stack | None = None
        """What it gives whoever picks it up."""

    @classmethod
    def at(cls, shooter: Living, target: Living) -> Arrow:
        """A skeleton's."""
        arrow = cls(shooter, lofted(shooter, target), MOB_SPEED, MOB_INACCURACY)
        spread = shooter.level.random.triangular(-MOB_DAMAGE_SPREAD, MOB_DAMAGE_SPREAD)
        arrow.damage = MOB_DAMAGE + spread
        return arrow

    def offer_to(self, player: Player) -> None:
        if self.on_ground and self.stack and not player.inventory.add(self.stack):
            self.tell_watchers(m.ItemCollected(self.id, player.id, 1))
            self.level.entities.remove(self)

    def harm(self) -> int:
        amount = math.ceil(math.hypot(*self.velocity) * self.damage)
        return amount + (self.level.random.randrange(amount // 2 + 2) if self.critical else 0)

    def hit(self, victim: Living | None) -> None:
        if victim:
            behind = victim.position.offset(-self.velocity.x, 0.0, -self.velocity.z)
            victim.hurt(self.harm(), self.KIND, self.shooter, origin=behind)
            self.level.entities.remove(self)
        else:
            self.velocity, self.on_ground = ZERO, True
            self.tell_watchers(m.EntityVelocity(self.id, ZERO))

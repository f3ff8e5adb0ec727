"""The dragon's breath: clouds, as in Paper's patch to AreaEffectCloud, and its fireballs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Box, Vec3
from actors.sim.server.entities.entities import Entity, Metadata
from actors.sim.server.entities.living import Living, living_within
from actors.sim.server.entities.projectiles import Propelled

if TYPE_CHECKING:
    from actors.sim.server.end.dragon import Dragon

WAIT_TICKS, ACTS_EVERY, HARMS_EVERY = 10, 5, 20
_SETTLES_WITHIN = 4.0


class Cloud(Entity):
    """It grows from the first of its `radii` to the second while it lasts."""

    def __init__(
        self, dragon: Dragon, position: Vec3, radii: tuple[float, float], ticks: int, harm: float
    ) -> None:
        super().__init__(dragon.level, "area_effect_cloud", position)
        self._dragon, self._harm, self._ticks, self._age = dragon, harm, ticks, 0
        self.radius, self._growth = radii[0], (radii[1] - radii[0]) / ticks
        self._harmed_on: dict[int, int] = {}

    @property
    def box(self) -> Box:
        x, y, z = self.position
        return Box(x, y, z, x, y + self.type.height, z).grown(self.radius, 0.0, self.radius)

    def metadata(self) -> Metadata:
        waiting = self._age < WAIT_TICKS
        return self.indexed(radius=("float", self.radius), waiting=("boolean", waiting))

    def step(self) -> bool:
        self._age += 1
        if self._age >= WAIT_TICKS + self._ticks:
            self.level.entities.remove(self)
        elif self._age >= WAIT_TICKS and self._age % ACTS_EVERY == 0:
            self.radius += ACTS_EVERY * self._growth
            for body in living_within(self.level, self.box):
                inside = math.dist(body.position[::2], self.position[::2]) <= self.radius
                if inside and self._age >= self._harmed_on.get(body.id, -HARMS_EVERY) + HARMS_EVERY:
                    self._harmed_on[body.id] = self._age
                    body.hurt(self._harm, "indirect_magic", self._dragon, origin=self.position)
        return True


class DragonFireball(Propelled):
    """It does no harm itself. Its cloud settles under whoever is near."""

    def __init__(self, dragon: Dragon, start: Vec3, target: Vec3) -> None:
        way = target.offset(*(-along for along in start))
        super().__init__("dragon_fireball", dragon, way, start)
        self._dragon = dragon

    def passes(self, body: Living) -> bool:
        return body.type is self._dragon.type

    def hit(self, victim: Living | None) -> None:
        around = living_within(self.level, self.box.grown(_SETTLES_WITHIN, 2.0, _SETTLES_WITHIN))
        near = (body.position for body in around if not self.passes(body))
        at = next((p for p in near if p.distance(self.position) < _SETTLES_WITHIN), self.position)
        self.level.entities.add(Cloud(self._dragon, at, (3.0, 7.0), 600, harm=6))
        self.level.entities.remove(self)

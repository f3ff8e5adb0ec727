"""What players and mobs share: health, being hurt, and being knocked back."""

from __future__ import annotations

import abc
import math
from typing import TYPE_CHECKING

from actors.game import Box, Vec3
from actors.protocol import messages as m
from actors.sim.server.entities.damage import DamageType, damage_type_named
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.surroundings import FULL_AIR, Contact
from actors.sim.server.records import Injury

if TYPE_CHECKING:
    from actors.sim.server.level import Level

SAFE_TICKS = 10
"""After a hit, only a harder one counts for this long, and only by how much harder it is."""
KNOCKBACK = 0.4
DIED = 3  # an entity status
ON_FIRE = 0x01  # a shared flag


class Living(Entity, abc.ABC):
    name: str
    max_health = 20.0
    fireproof_ticks = 1
    """How long it can stand in a fire before it catches."""
    sneaking = False
    takes_criticals = True

    def revive(self) -> None:
        self.health = self.max_health
        self.air = FULL_AIR
        self.fire_ticks = -self.fireproof_ticks
        self.frozen_ticks = 0
        self.fall_distance = 0.0
        self.contact = Contact()
        self.hurt_on = -SAFE_TICKS
        self._last_hit = 0.0

    @property
    def alive(self) -> bool:
        return self.health > 0

    @property
    def burning(self) -> bool:
        return self.fire_ticks > 0

    @property
    def invulnerable(self) -> bool:
        return False

    @property
    def turns_arrows(self) -> bool:
        return False

    @property
    def title(self) -> str:
        """Its name in a death message."""
        return self.name

    @property
    @abc.abstractmethod
    def eyes(self) -> Vec3: ...

    def hurt(
        self,
        amount: float,
        damage_type: str = "generic",
        attacker: Living | None = None,
        *,
        origin: Vec3 | None = None,
    ) -> bool:
        """Whether it got through. It comes from `origin`, or else from the attacker.

        Raises ValueError for a damage type that is not simulated.
        """
        kind = damage_type_named(damage_type)
        origin = origin or (attacker.position if attacker else None)
        if amount <= 0 or not self.alive or self._is_immune_to(kind):
            return False
        blocked = bool(kind.is_blow and origin and self.shield_stops(amount, origin))
        amount = 0.0 if blocked else amount
        fresh = self.server.tick - self.hurt_on >= SAFE_TICKS
        excess = amount if fresh else amount - self._last_hit
        if fresh:
            self.hurt_on = self.server.tick
        if fresh or excess > 0:
            self._last_hit = amount
        if excess <= 0:
            return False
        self._lose(self.lessened(excess, kind), kind, attacker)
        self.hurt_by(attacker)
        if fresh:
            self._flinch(kind, attacker, origin)
        if not self.alive:
            self.die(kind, attacker)
        return True

    def heal(self, amount: float) -> None:
        if self.alive:
            self.health = min(self.health + amount, self.max_health)

    def ignite(self, ticks: int) -> None:
        self.fire_ticks = max(self.fire_ticks, ticks)

    def knock_back(self, strength: float, x: float, z: float) -> None:
        """Along (x, z), whose length does not matter."""
        if (length := math.hypot(x, z)) < 1e-4:
            angle = self.server.random.uniform(0, math.tau)
            x, z, length = math.cos(angle), math.sin(angle), 1.0
        old, scale = self.velocity, strength / length
        rise = min(KNOCKBACK, old.y / 2 + strength) if self.on_ground else old.y
        self.velocity = Vec3(old.x / 2 + x * scale, rise, old.z / 2 + z * scale)
        self.mark_velocity_changed()

    def effect_level(self, name: str) -> int:
        return 0

    def hurt_by(self, attacker: Living | None) -> None:
        """A mob reacts."""

    def shield_stops(self, amount: float, origin: Vec3) -> bool:
        """Of a blow from there. If it does, it takes the wear."""
        return False

    @abc.abstractmethod
    def lessened(self, amount: float, kind: DamageType) -> float:
        """What is left of it for the health. The armour takes its wear."""

    @abc.abstractmethod
    def mark_velocity_changed(self) -> None:
        """Its velocity is to be sent."""

    @abc.abstractmethod
    def die(self, kind: DamageType, attacker: Living | None) -> None: ...

    def _is_immune_to(self, kind: DamageType) -> bool:
        fireproof = kind.is_fire and self.effect_level("fire_resistance") > 0
        return (self.invulnerable or fireproof) and not kind.unstoppable

    def _lose(self, amount: float, kind: DamageType, attacker: Living | None) -> None:
        self.health = max(self.health - amount, 0.0)
        culprit = attacker.name if attacker else None
        self.server.damage_log.append(
            Injury(self.server.tick, self.name, amount, kind.name, culprit)
        )

    def _flinch(self, kind: DamageType, attacker: Living | None, origin: Vec3 | None) -> None:
        known = kind.name in self.server.pack.registries["damage_type"]
        told = kind.name if known else "in_fire"  # Campfires once had no type of their own.
        named = attacker.id if attacker and not self.server.faults.no_attacker_ids else None
        self.tell_watchers(m.Damage(self.id, told, named))
        if kind.name != "drown":
            self.mark_velocity_changed()
        if kind.knocks_back and origin:
            self.knock_back(KNOCKBACK, self.position.x - origin.x, self.position.z - origin.z)


def living_within(level: Level, region: Box, *, parts: bool = True) -> list[Living]:
    """With `parts`, those of the dragon too."""
    players = [each for each in level.players if not each.spectator]
    unfiled = (*level.entities.parts.values(), *players) if parts else players
    near = [*level.entities.touching(region), *(e for e in unfiled if e.box.intersects(region))]
    return [each for each in near if isinstance(each, Living) and each.alive]

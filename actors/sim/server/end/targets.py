"""What arrows, blows and blasts can hit, though it is neither a mob nor a player."""

from __future__ import annotations

import abc

from actors.game import Vec3
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.living import Living


class Target(Living):
    takes_criticals = False

    @abc.abstractmethod
    def struck(self, amount: float, kind: str, attacker: Living | None) -> bool:
        """Whether it got through."""

    def hurt(
        self,
        amount: float,
        damage_type: str = "generic",
        attacker: Living | None = None,
        *,
        origin: Vec3 | None = None,
    ) -> bool:
        return self.struck(amount, damage_type, attacker)

    @property
    def eyes(self) -> Vec3:
        return self.position.offset(0.0, 0.85 * self.type.height, 0.0)

    def lessened(self, amount: float, kind: DamageType) -> float:
        return amount

    def mark_velocity_changed(self) -> None:
        """Clients go by its position."""

    def die(self, kind: DamageType, attacker: Living | None) -> None:
        """Only the dragon loses health."""

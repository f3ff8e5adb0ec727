"""The drowned. The figures are from memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Stack
from actors.sim.server.blocks import traits as t
from actors.sim.server.entities import items, surroundings
from actors.sim.server.entities.arrows import MOB_INACCURACY, MOB_SPEED, Arrow, lofted
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Thrower, Zombie

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Trident(Arrow):
    KIND, DAMAGE = "trident", 8
    water_drag = 0.99

    def harm(self) -> int:
        return self.DAMAGE


def _is_in_water(body: Living) -> bool:
    return bool(surroundings.sense(body).traits & t.WATER)


class Drowned(Thrower, Zombie):
    """By day it minds only those who are in the water."""

    THROWS_EVERY, TRIDENTS, DROPS_TRIDENT = 40, 0.0625, 0.085
    SWIM_PACE = 0.5

    throws = False

    def vary(self) -> None:
        super().vary()
        self.throws = self.mob.chance(self.TRIDENTS)

    def take_trident(self) -> None:
        self.throws = True
        for watcher in self.mob.watchers.values():
            self.shown_to(watcher)

    @property
    def weapon(self) -> str | None:
        return "trident" if self.throws else None

    @property
    def dives(self) -> bool:
        """At night it comes up to look round."""
        mob = self.mob
        return _is_in_water(mob.target) if mob.target else mob.server.sky.is_day

    def think(self, ticks: int, may_stroll: bool) -> None:
        super().think(ticks, may_stroll and not _is_in_water(self.mob))
        if self.mob.contact.submerged and not self.dives:
            self.mob.wake()

    def chase(self, target: Player, gap: float) -> None:
        if self.dives and _is_in_water(self.mob):
            self._goal = None
            self.mob.navigation.glide_to(target.position, self.SWIM_PACE)
        else:
            super().chase(target, gap)

    def throw(self, target: Player) -> None:
        mob = self.mob
        mob.level.entities.add(Trident(mob, lofted(mob, target), MOB_SPEED, MOB_INACCURACY))

    def died(self, killer: Living | None) -> None:
        mob = self.mob
        if self.throws and killer in mob.level.players and mob.chance(self.DROPS_TRIDENT):
            items.spawn(mob.level, self._trident(), mob.position)

    def metadata(self) -> Entries:
        """A trident stays raised for as long as it has a target."""
        raised = self.throws and self.mob.target is not None
        return super().metadata() | {"living_entity_flags": ("byte", int(raised))}

    def _may_target(self, player: Player) -> bool:
        minded = not self.mob.server.sky.is_day or _is_in_water(player)
        return minded and super()._may_target(player)

    def _trident(self) -> Stack:
        return Stack(self.mob.server.game.items.named("trident"))

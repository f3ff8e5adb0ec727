"""Horses. The flags are Minestom's `AbstractHorseMeta`; the odds of taming are from memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Feature, Stack
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.animals import Animal
from actors.sim.server.entities.vehicles import riding

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

TAME, SADDLED = 0x02, 0x04
BUCKED, TAMED = 6, 7  # entity statuses
DECIDES_ONE_IN, MOST_TEMPER, TEMPER_A_TRY = 50, 100, 5
SADDLE_SLOT = 7
GALLOP = 0.98 / (1 - 0.6 * 0.91)
"""Blocks a tick for each point of speed: a held key, against the drag of ordinary ground."""
_REELS_TICKS = 20


class Horse(Animal):
    tame = saddled = False
    temper = 0

    @property
    def driver(self) -> Player | None:
        return self.mob.riders[0] if self.saddled and self.mob.riders else None

    @property
    def top_speed(self) -> float:
        reels = self.mob.server.tick - self.mob.hurt_on < _REELS_TICKS
        return self.mob.species.speed * GALLOP + reels

    def think(self, ticks: int, may_stroll: bool) -> None:
        if not self.mob.riders:
            super().think(ticks, may_stroll)

    def tick(self) -> bool:
        mob = self.mob
        if not mob.riders:
            return super().tick()
        mob.navigation.route = []
        if not self.tame and mob.chance(1 / DECIDES_ONE_IN):
            self.tame = mob.chance(self.temper / MOST_TEMPER)
            if not self.tame:
                self.temper += TEMPER_A_TRY
                riding.put_down(mob.riders[0])
            mob.tell_watchers(m.EntityStatus(mob.id, TAMED if self.tame else BUCKED))
        return not self.tame

    def interact(self, player: Player, slot: int) -> None:
        """A wild one takes only an empty hand."""
        mob, stack = self.mob, player.slots[slot]
        if mob.riders or (stack and not self.tame):
            return
        mob.natural = False
        if stack and stack.name == "saddle" and not self.saddled:
            self.saddled = True
            if not player.creative:
                holding.use_up(player, slot, stack, None)
            for watcher in mob.watchers.values():
                self.shown_to(watcher)
        else:
            riding.mount(player, mob)

    def metadata(self) -> Entries:
        flagged = self.saddled and not self.mob.level.game.version.has(Feature.SADDLE_SLOT)
        return {"flags": ("byte", TAME * self.tame | SADDLED * flagged)}

    def shown_to(self, player: Player) -> None:
        mob, game = self.mob, self.mob.level.game
        player.send(m.Attributes(mob.id, {"movement_speed": m.Attribute(mob.species.speed)}))
        if self.saddled and game.version.has(Feature.SADDLE_SLOT):
            player.send(m.Equipment(mob.id, {SADDLE_SLOT: Stack(game.items.named("saddle"))}))

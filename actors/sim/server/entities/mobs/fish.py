"""Fish, which drift as squid do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Stack
from actors.sim.server.entities.mobs.animals import Squid

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Fish(Squid):
    def interact(self, player: Player, slot: int) -> None:
        """A bucket of water takes it alive, as in Paper's Bucketable."""
        if (stack := player.slots[slot]) and stack.name == "water_bucket":
            player.slots[slot] = Stack(player.server.game.items.named(f"{self.mob.name}_bucket"))
            self.mob.vanish()

"""Silverfish and the blocks that they hide in. The waking is as in Paper's patch to Silverfish."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from actors.game import BlockPos
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.monsters import Brawler

if TYPE_CHECKING:
    from actors.sim.server.level import Level

INFESTED = "infested_"


class Silverfish(Brawler):
    """Once out, it never hides again."""

    DAMAGE, CALLS_OTHERS = 1, True
    WAKES_AFTER, WAKES_WITHIN, WAKES_UPRIGHT, WAKES_ANOTHER = 20, 10, 5, 0.5
    _is_waking = False

    def provoke(self, attacker: Living | None) -> None:
        super().provoke(attacker)
        if attacker and not self._is_waking:
            self._is_waking = True
            self.mob.level.schedule(self.WAKES_AFTER, self._wake_others)

    def _wake_others(self) -> None:
        mob, level, self._is_waking = self.mob, self.mob.level, False
        level_steps = sorted(range(-self.WAKES_WITHIN, self.WAKES_WITHIN + 1), key=abs)
        rises = [step for step in level_steps if abs(step) <= self.WAKES_UPRIGHT]
        for y, x, z in product(rises if mob.alive else (), level_steps, level_steps):
            if level.world.name(cell := mob.position.cell.offset(x, y, z)).startswith(INFESTED):
                level.set_block(cell, "air")
                level.update(cell)
                release(level, cell)
                if not mob.chance(self.WAKES_ANOTHER):
                    return


def release(level: Level, cell: BlockPos) -> None:
    """From an infested block that has been broken."""
    if not level.server.peaceful:
        level.summon("silverfish", cell.centre._replace(y=cell.y)).natural = True

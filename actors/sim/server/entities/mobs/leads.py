"""Leads, and the knots that tie them to fences.

The distances and the pull are Pumpkin's; the snap is at 12 blocks in Paper's `Leashable` too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

FOLLOWS_FROM, PULLS_FROM, SNAPS_AT, PULL = 3.0, 6.0, 12.0, 0.11
_PLANS_EVERY, _ROUTE_CELLS, _KNOT_HEIGHT = 10, 128, 0.375


class Knot(Entity):
    def __init__(self, level: Level, cell: BlockPos) -> None:
        super().__init__(
            level, "leash_knot", Vec3(cell.x + 0.5, cell.y + _KNOT_HEIGHT, cell.z + 0.5)
        )

    def step(self) -> bool:
        tied = _held_by(self)
        if not (tied and self.level.world.name(self.position.cell).endswith("_fence")):
            self.level.entities.remove(self)
        return False

    def interact(self, player: Player, slot: int) -> None:
        """It takes the leads that the player holds, or else lets its own go."""
        if not tie(player, self.position.cell, slot):
            self.level.entities.remove(self)


def click(mob: Mob, player: Player, slot: int) -> bool:
    """Whether a right click put a lead on it, or took one off."""
    stack = player.slots[slot]
    if mob.holder is player:
        release(mob, drops=not player.creative)
    elif stack and stack.name == "lead" and mob.holder is None and not mob.species.hostile:
        _attach(mob, player)
        if not player.creative:
            holding.use_up(player, slot, stack, None)
    else:
        return False
    return True


def tie(player: Player, cell: BlockPos, slot: int) -> bool:
    """A right click on a fence. False if the player leads nothing."""
    level, led = player.level, _held_by(player)
    if led:
        knots = (each for each in level.entities.by_id.values() if isinstance(each, Knot))
        if (knot := next((each for each in knots if each.position.cell == cell), None)) is None:
            level.entities.add(knot := Knot(level, cell))
        for mob in led:
            _attach(mob, knot)
    return bool(led)


def pull(mob: Mob, holder: Entity) -> None:
    """One tick on a lead."""
    gap = mob.position.distance(holder.position)
    is_there = mob.level.entities.by_id.get(holder.id) is holder and getattr(holder, "alive", True)
    if gap > SNAPS_AT or not is_there:
        release(mob)
        return
    if gap > PULLS_FROM:
        share = (gap - PULLS_FROM) * PULL / gap
        ends = zip(mob.position, holder.position, strict=True)
        mob.velocity = mob.velocity.offset(*((to - at) * share for at, to in ends))
        mob.fall_distance = min(mob.fall_distance, 1.0)
    if gap > FOLLOWS_FROM and mob.server.tick % _PLANS_EVERY == 0:
        mob.navigation.go_to(holder.position, 1.0, _ROUTE_CELLS)


def release(mob: Mob, *, drops: bool = True) -> None:
    holder, mob.holder = mob.holder, None
    mob.tell_watchers(m.Leash(mob.id, 0))
    if drops:
        items.spawn(mob.level, Stack(mob.level.game.items.named("lead")), mob.position)
    if isinstance(holder, Knot):
        mob.level.entities.wake_near(holder.position.cell)


def _attach(mob: Mob, holder: Entity) -> None:
    mob.holder, mob.natural = holder, False
    mob.tell_watchers(m.Leash(mob.id, holder.id))


def _held_by(holder: Entity) -> list[Mob]:
    return [mob for mob in holder.level.mobs if mob.holder is holder]

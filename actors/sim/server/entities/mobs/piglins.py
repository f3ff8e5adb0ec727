"""Piglins, brutes and the zombified.

What angers them and what they pick up is from Paper's patches to PiglinAi and ZombifiedPiglin, and
the game's tags. The times, the odds and the crossbow are from memory.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks import finds
from actors.sim.server.blocks.rays import is_clear
from actors.sim.server.entities import items
from actors.sim.server.entities.arrows import Arrow
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Brawler, Thrower, Zombie
from actors.sim.server.player.inventory import ARMOUR, fewer

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

CURRENCY = "gold_ingot"
ANGER_TICKS, ANGERED_WITHIN = 600, 16.0


def anger_near(player: Player, block: str, *, only_if_seen: bool) -> None:
    """The player has broken or opened that block."""
    level = player.level
    if block not in level.game.tagged("guarded_by_piglins"):
        return
    near = player.box.grown(ANGERED_WITHIN, ANGERED_WITHIN, ANGERED_WITHIN)
    for mob in level.mobs:
        if not isinstance(mob.ai, Piglin) or mob.target or not mob.box.intersects(near):
            continue
        if not only_if_seen or is_clear(level.world, mob.eyes, player.eyes):
            mob.ai.anger(player)


class Piglin(Thrower, Brawler):
    """It attacks whoever wears no gold. The young do not fight, and give nothing for gold."""

    DAMAGE, WEAPON = 5 + 3, "golden_sword"
    REVENGE_TICKS = ANGER_TICKS
    RANGE, THROWS_EVERY, LOADS_TICKS = 8.0, 45, 25
    BABIES, CROSSBOWS = 0.2, 0.5
    ADMIRES_TICKS, SULKS_TICKS = 119, 400
    FETCHES_FROM, ROUTE_CELLS = 9.0, 200

    throws = False
    admired: str | None = None
    _done_on = _sulks_until = _calm_on = 0

    def vary(self) -> None:
        self.mob.baby = self.mob.chance(self.BABIES)
        self.throws = not self.mob.baby and self.mob.chance(self.CROSSBOWS)

    @property
    def weapon(self) -> str | None:
        return None if self.mob.baby else "crossbow" if self.throws else self.WEAPON

    def shown_to(self, player: Player) -> None:
        super().shown_to(player)
        if self.admired:
            player.send(self.equipment(1, self.admired))

    def think(self, ticks: int, may_stroll: bool) -> None:
        if not (self.admired or (may_stroll and not self.mob.target and self._fetch())):
            super().think(ticks, may_stroll)

    def tick(self) -> bool:
        if not self.admired:
            return super().tick()
        if self.mob.server.tick >= self._done_on:
            pays = self.admired == CURRENCY and not self.mob.baby
            self._admire(None)
            if pays:
                self._pay()
        return True

    def hunt(self, player: Player, memory: int) -> None:
        if memory == self.REVENGE_TICKS:
            self._calm_on = self.mob.server.tick + memory
        if not self.mob.baby:
            super().hunt(player, memory)

    def anger(self, player: Player) -> None:
        self.hunt(player, self.REVENGE_TICKS)

    def provoke(self, attacker: Living | None) -> None:
        if self.admired:
            self._admire(None)
        if player := next((each for each in self.mob.level.players if each is attacker), None):
            self._sulks_until = self.mob.server.tick + self.SULKS_TICKS
            self.anger(player)
            self.call_others(player)

    def fight(self, target: Player, gap: float) -> None:
        if self.throws:
            self._strikes_on = self.mob.server.tick + 1
        super().fight(target, gap)

    def throw(self, target: Player) -> None:
        self.mob.level.entities.add(Arrow.at(self.mob, target))

    def interact(self, player: Player, slot: int) -> None:
        stack = player.slots[slot]
        if stack and stack.name == CURRENCY and not self.mob.baby and self._would_admire():
            player.slots[slot] = stack if player.creative else fewer(stack, 1)
            self._admire(CURRENCY)

    def metadata(self) -> Entries:
        loading = bool(self.throws and self.mob.target and self._waited_ticks < self.LOADS_TICKS)
        entries = {"baby": self.mob.baby, "is_charging_crossbow": loading}
        return super().metadata() | {name: ("boolean", on) for name, on in entries.items()}

    def _may_target(self, player: Player) -> bool:
        worn = (stack.name for slot in ARMOUR if (stack := player.slots[slot]))
        is_angry = self.mob.server.tick < self._calm_on
        is_friend = not is_angry and any(name.startswith("golden_") for name in worn)
        return not is_friend and super()._may_target(player)

    def _would_admire(self) -> bool:
        return not self.admired and self.mob.server.tick >= self._sulks_until

    def _admire(self, name: str | None) -> None:
        mob, self.admired = self.mob, name
        self._done_on, mob.navigation.route = mob.server.tick + self.ADMIRES_TICKS, []
        mob.tell_watchers(self.equipment(1, name))
        mob.wake()

    def _fetch(self) -> bool:
        """Whether it is after gold that lies about."""
        mob, loved = self.mob, self.mob.level.game.item_tags["piglin_loved"]
        near = mob.box.grown(self.FETCHES_FROM, self.FETCHES_FROM / 2, self.FETCHES_FROM)
        for item in mob.level.entities.touching(near) if self._would_admire() else ():
            if not isinstance(item, items.ItemEntity) or mob.server.age < item.collectable_from:
                continue
            if (
                not (is_nuggets := item.stack.name == "gold_nugget")
                and item.stack.name not in loved
            ):
                continue
            if item.box.intersects(mob.box.grown(1.0, 0.0, 1.0)):
                taken = item.stack.count if is_nuggets else 1
                item.tell_watchers(m.ItemCollected(item.id, mob.id, taken))
                self._admire(None if is_nuggets else item.stack.name)
                item.resize(item.stack.count - taken)
            else:
                mob.navigation.go_to(item.position, 1.0, self.ROUTE_CELLS)
            return True
        return False

    def _pay(self) -> None:
        """It throws its goods towards the nearest player."""
        mob, start = self.mob, self.mob.eyes.offset(0.0, -0.3, 0.0)
        places = (player.position.offset(0.0, 1.0, 0.0) for player in mob.level.players)
        aim = min(places, key=start.distance, default=start)
        share = 0.3 / (math.dist(aim, mob.position) or 1.0)
        toss = Vec3(*((to - at) * share for at, to in zip(mob.position, aim, strict=True)))
        for stack in finds.roll(mob.level, mob.position.cell, "gameplay/piglin_bartering"):
            items.spawn(mob.level, stack, start, toss)


class PiglinBrute(Brawler):
    """Gold means nothing to it."""

    DAMAGE, WEAPON, CALLS_OTHERS = 7 + 6, "golden_axe", True
    MEMORY_TICKS = REVENGE_TICKS = ANGER_TICKS
    DISABLES_TICKS = 100

    def strike(self, target: Player) -> bool:
        """Its axe disables a shield: Paper's patch to Player."""
        was_blocking, has_struck = target.blocking, super().strike(target)
        if has_struck and was_blocking:
            target.using, target.next_shield_on = None, target.server.tick + self.DISABLES_TICKS
            target.send(m.Cooldown("shield", self.DISABLES_TICKS))
        return has_struck


class ZombifiedPiglin(Zombie):
    """It minds only whoever hurts one of them. While it sees them, it keeps calling others."""

    DAMAGE, WEAPON = 5 + 3, "golden_sword"
    REVENGE_TICKS, CALLS_EVERY, ANGRY_SPEED = 780, 80, 0.05

    def tick(self) -> bool:
        mob = self.mob
        if not mob.baby:
            mob.speed = mob.species.speed + self.ANGRY_SPEED * bool(mob.target)
        if mob.target and self.sees and (mob.server.tick + mob.id) % self.CALLS_EVERY == 0:
            self.call_others(mob.target)
        return super().tick()

    def _notices(self, player: Player) -> bool:
        return False

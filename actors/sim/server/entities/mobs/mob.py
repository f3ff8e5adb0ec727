"""A mob's body and its life. It is ticked only while it has something to do."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Box, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks import traits as t
from actors.sim.server.entities import items, orbs, surroundings
from actors.sim.server.entities.damage import DamageType, after_armour
from actors.sim.server.entities.entities import Entity, Metadata
from actors.sim.server.entities.living import DIED, ON_FIRE, Living
from actors.sim.server.entities.mobs import drops, leads
from actors.sim.server.entities.mobs.ai import Wanderer
from actors.sim.server.entities.mobs.navigation import Navigation
from actors.sim.server.entities.mobs.species import Species

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

THINKS_EVERY, FAR_THINKS_EVERY, FAR = 10, 40, 48.0
"""No stroll begins so far from every player. Paper's `ActivationRange` stills a mob beyond 32."""
PLAYER_NEAR = 32.0
"""With no player this near, a mob soon stops wandering, and a monster may vanish."""
STROLLS_FOR_TICKS, STAYS_FOR_TICKS, VANISHES_ONE_IN, VANISHES_BEYOND = 100, 600, 800, 128.0
CORPSE_TICKS, CREDIT_TICKS = 20, 100
LARGEST_PEN = 256
SUNBURN_TICKS = 160
_STANDING, _DYING = 0, 7  # poses


class Mob(Living):
    def __init__(self, level: Level, species: Species, position: Vec3, natural: bool) -> None:
        super().__init__(level, species.name, position)
        self.name, self.species, self.max_health = species.name, species, species.health
        self.natural = natural
        """Others never vanish."""
        self.target: Player | None = None
        self.holder: Entity | None = None
        """Of its lead."""
        self.baby = False
        """It is half the size. Its AI puts that in the metadata."""
        self.width: float = self.type.width
        self.height: float = self.type.height
        self.eye_height: float = species.eye_height
        self.speed: float = species.speed
        self.armour: float = species.armour
        self._struck_by: Living | None = None
        self._struck_on = 0
        self.routes = level.spawner.routes[min(math.ceil(self.type.height), 3)]
        self.navigation = Navigation(self)
        self.ai: Wanderer = species.ai(self)
        self.yaw = level.random.uniform(-180, 180)
        self._unattended_ticks = 0
        self._velocity_changed = False
        self.revive()
        self._start_thinking()

    @property
    def eyes(self) -> Vec3:
        return self.position.offset(0.0, self.eye_height / (1 + self.baby), 0.0)

    @property
    def box(self) -> Box:
        (x, y, z), share = self.position, 0.5 if self.baby else 1.0
        half = share * self.width / 2
        return Box(x - half, y, z - half, x + half, y + share * self.height, z + half)

    @property
    def title(self) -> str:
        return self.server.translate(f"entity.minecraft.{self.name}")

    def face(self, point: Vec3) -> None:
        self.yaw = math.degrees(math.atan2(self.position.x - point.x, point.z - self.position.z))

    def metadata(self) -> Metadata:
        return self.indexed(
            shared_flags=("byte", ON_FIRE * self.burning),
            pose=("pose", _STANDING if self.alive else _DYING),
            health=("float", self.health),
            **self.ai.metadata(),
        )

    def step(self) -> bool:
        busy = self.alive and self.ai.tick()
        if self.id not in self.level.entities.by_id:
            return False
        if self.holder and self.level.is_ticked(self.position.cell):
            leads.pull(self, self.holder)
            busy = True
        if self._velocity_changed:
            self._velocity_changed = False
            self.tell_watchers(m.EntityVelocity(self.id, self.velocity))
        step = None if self.riders and self.driver else self.navigation.tick()
        surroundings.act_on(self, step or ZERO)
        harmful = 0 if self.species.fireproof else t.HARMFUL
        exposed = self.contact.traits & (harmful | t.OPAQUE) or (
            self.contact.submerged and not self.species.swims
        )
        return bool(busy or step or self.navigation.route or self.burning or exposed)

    def interact(self, player: Player, slot: int) -> None:
        if self.alive and not leads.click(self, player, slot):
            self.ai.interact(player, slot)
        self.wake()

    @property
    def driver(self) -> Player | None:
        return self.ai.driver

    @property
    def top_speed(self) -> float:
        return self.ai.top_speed

    def shown_to(self, player: Player) -> None:
        self.ai.shown_to(player)
        if self.holder:
            player.send(m.Leash(self.id, self.holder.id))

    def vanish(self) -> None:
        self.health, self.target = 0.0, None
        self.level.entities.remove(self)

    def effect_level(self, name: str) -> int:
        return int(name == "water_breathing" and (self.species.undead or self.species.swims))

    def lessened(self, amount: float, kind: DamageType) -> float:
        return after_armour(amount, self.armour) if kind.armoured else amount

    def hurt_by(self, attacker: Living | None) -> None:
        self._unattended_ticks = 0
        if attacker:
            self._struck_by, self._struck_on = attacker, self.server.tick
        self.ai.provoke(attacker)
        self.wake()

    def ignite(self, ticks: int) -> None:
        if self.species.fireproof:
            self.fire_ticks = -self.fireproof_ticks
        else:
            super().ignite(ticks)

    def knock_back(self, strength: float, x: float, z: float) -> None:
        super().knock_back(strength * (1 - self.species.steadiness), x, z)

    def mark_velocity_changed(self) -> None:
        self._velocity_changed = True

    def wake(self) -> None:
        if self.id in self.level.entities.by_id:
            self.level.entities.awake[self.id] = self

    def die(self, kind: DamageType, attacker: Living | None) -> None:
        level, random = self.level, self.server.random
        self.target, self.navigation.route = None, []
        if self.holder:
            leads.release(self)
        if not attacker and self.server.tick - self._struck_on <= CREDIT_TICKS:
            attacker = self._struck_by
        for stack in drops.drops(self, attacker):
            toss = Vec3(random.uniform(-0.1, 0.1), 0.2, random.uniform(-0.1, 0.1))
            items.spawn(level, stack, self.position, toss)
        orbs.from_kill(self, attacker)
        self.ai.died(attacker)
        self.tell_watchers(m.EntityStatus(self.id, DIED))
        level.schedule(CORPSE_TICKS, self.vanish)

    def _is_immune_to(self, kind: DamageType) -> bool:
        is_fireproof = kind.is_fire and self.species.fireproof
        return super()._is_immune_to(kind) or is_fireproof or self.ai.dodges(kind)

    def _start_thinking(self) -> None:
        self._think_in(self.level.random.randint(1, THINKS_EVERY))

    def _think_in(self, ticks: int) -> None:
        self.server.schedule(ticks, lambda: self._think(ticks))

    def _think(self, ticks: int) -> None:
        """What vanilla rolls dice for on every tick, for the last `ticks` at once."""
        if not self.alive:
            if self.id in self.level.entities.by_id:  # A test may have set the health.
                self.server.schedule(CORPSE_TICKS, self.vanish)
            return
        players = self.level.players
        if self.natural and not players:  # The game would have unloaded it.
            self.level.on_next_visit.append(self._start_thinking)
            return
        gap = min((self.position.distance(each.position) for each in players), default=FAR)
        self._unattended_ticks = 0 if gap < PLAYER_NEAR else self._unattended_ticks + ticks
        if self.natural and self._should_despawn(gap, ticks):
            self.vanish()
            return
        if self.species.undead and self.catches_the_sun(ticks):
            self.ignite(SUNBURN_TICKS)
        self.ai.think(ticks, may_stroll=self._unattended_ticks < STROLLS_FOR_TICKS and gap <= FAR)
        if self.target or self.navigation.route or self.burning or self.holder:
            self.wake()
        self._think_in(THINKS_EVERY if gap < FAR else FAR_THINKS_EVERY)

    def _should_despawn(self, gap: float, ticks: int) -> bool:
        chunk, players = self.position.cell.chunk, self.level.players
        if not any(chunk in each.view.sent or chunk in each.view.pending for each in players):
            # Only a chunk that has been changed is still there to hold a pen.
            may_be_kept = not self.species.hostile and self.level.world.is_changed_near(chunk)
            self.natural = not (may_be_kept and self.routes.is_shut_in(self.position, LARGEST_PEN))
            if self.natural and (herds := self.level.spawner.herds):
                herds.unload(self)
            return self.natural
        unattended = self._unattended_ticks > STAYS_FOR_TICKS
        return self.species.hostile and (
            gap > VANISHES_BEYOND or (unattended and self.chance(ticks / VANISHES_ONE_IN))
        )

    def catches_the_sun(self, ticks: int) -> bool:
        level, sky = self.level, self.server.sky
        if not sky.is_day or self.contact.traits & t.WATER or not level.is_open_above(self.eyes):
            return False
        light = 1 - sky.darkness / 15
        glare = light / (4 - 3 * light)
        burns = glare > 0.5 and not level.rains_on(self.eyes)
        return burns and self.chance(ticks * (glare - 0.4) / 15)

    def chance(self, share: float) -> bool:
        return self.server.random.random() < share

"""What monsters do."""

from __future__ import annotations

import abc
import math
from typing import TYPE_CHECKING

from actors.game import Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks import explosions
from actors.sim.server.blocks.rays import is_clear
from actors.sim.server.entities.arrows import Arrow
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries, Wanderer

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

_AGGRESSIVE = 0x04  # a mob flag


class Hunter(Wanderer):
    """Takes a player in sight as its target, and keeps it while near and lately seen."""

    MEMORY_TICKS, REVENGE_TICKS = 60, 300
    CELLS_A_BLOCK_OF_RANGE = 16
    RETRY_TICKS = 40
    SNEAKING_VISIBILITY = 0.8
    CALLS_OTHERS, CALLS_UPRIGHT = False, 10
    WEAPON: str | None = None

    sees = False
    _seen_on = _plans_on = _retries_on = 0
    _memory = MEMORY_TICKS
    _goal: Vec3 | None = None

    def think(self, ticks: int, may_stroll: bool) -> None:
        mob = self.mob
        players = () if mob.target else mob.level.players
        if noticed := list(filter(self._notices, players)):
            nearest = min(noticed, key=lambda each: each.position.distance(mob.position))
            self.hunt(nearest, self.MEMORY_TICKS)
        super().think(ticks, may_stroll)

    def provoke(self, attacker: Living | None) -> None:
        for player in self.mob.level.players:
            if player is attacker and self._may_target(player):
                self.hunt(player, self.REVENGE_TICKS)
                if self.CALLS_OTHERS:
                    self.call_others(player)

    def call_others(self, player: Player) -> None:
        """Of its kind."""
        mob, reach = self.mob, self.mob.species.follow_range
        call_range = mob.box.grown(reach, self.CALLS_UPRIGHT, reach)
        for other in mob.level.mobs:
            idle = other.alive and other.target is None and other.box.intersects(call_range)
            if idle and other.name == mob.name and isinstance(other.ai, Hunter):
                other.ai.hunt(player, self.REVENGE_TICKS)

    @property
    def weapon(self) -> str | None:
        return self.WEAPON

    def shown_to(self, player: Player) -> None:
        if self.weapon:
            player.send(self.equipment(0, self.weapon))

    def equipment(self, hand: int, name: str | None) -> m.Equipment:
        stack = Stack(self.mob.server.game.items.named(name)) if name else None
        return m.Equipment(self.mob.id, {hand: stack})

    def hunt(self, player: Player, memory: int) -> None:
        self.mob.target, self._memory, self._seen_on = player, memory, self.mob.server.tick
        self.mob.wake()

    def tick(self) -> bool:
        mob, now = self.mob, self.mob.server.tick
        if (target := mob.target) is None:
            return False
        gap = mob.position.distance(target.position)
        if gap < 4 or (now + mob.id) % 4 == 0:
            self.sees = is_clear(mob.level.world, mob.eyes, target.eyes)
        if self.sees:
            self._seen_on = now
        lost = gap > mob.species.follow_range or now - self._seen_on > self._memory
        if lost or not self._may_target(target):
            self.give_up()
        else:
            self.fight(target, gap)
        return True

    def give_up(self) -> None:
        self.mob.target, self.mob.navigation.route, self._goal, self.sees = None, [], None, False

    def fight(self, target: Player, gap: float) -> None:
        self.chase(target, gap)

    def chase(self, target: Player, gap: float) -> None:
        mob, now = self.mob, self.mob.server.tick
        moved = self._goal is None or self._goal.distance(target.position) >= 1
        if now >= self._plans_on and (
            moved or (not mob.navigation.route and now >= self._retries_on)
        ):
            cells = int(mob.species.follow_range * self.CELLS_A_BLOCK_OF_RANGE)
            mob.navigation.go_to(target.position, 1.0, cells)
            self._goal, self._retries_on = target.position, now + self.RETRY_TICKS
            self._plans_on = now + mob.server.random.randint(4, 10) + 5 * int(gap / 16)
        if self.sees and gap < 2 and abs(target.position.y - mob.position.y) < 0.6:
            mob.navigation.route, self._goal = [], None
            if gap > 0.8:  # Nearer than this, vanilla's bodies push each other apart.
                mob.navigation.head_for(target.position)

    def metadata(self) -> Entries:
        return {"mob_flags": ("byte", _AGGRESSIVE if self.mob.target else 0)}

    def _may_target(self, player: Player) -> bool:
        return player.alive and not player.may_fly and player in self.mob.level.players

    def _notices(self, player: Player) -> bool:
        mob = self.mob
        reach = mob.species.follow_range * (self.SNEAKING_VISIBILITY if player.sneaking else 1)
        near = mob.position.distance(player.position) <= reach and self._may_target(player)
        return near and is_clear(mob.level.world, mob.eyes, player.eyes)


class Brawler(Hunter):
    """Strikes what it can reach."""

    DAMAGE, STRIKES_EVERY, REACH = 3, 20, math.sqrt(2.04) - 0.6
    _strikes_on = 0

    @property
    def damage(self) -> float:
        return self.DAMAGE

    def fight(self, target: Player, gap: float) -> None:
        super().fight(target, gap)
        self.strike(target)

    def strike(self, target: Player) -> bool:
        """Whether it could, even if a shield was in the way."""
        mob, now = self.mob, self.mob.server.tick
        ready = self.sees and now >= self._strikes_on
        if not (ready and mob.box.grown(self.REACH, 0.0, self.REACH).intersects(target.box)):
            return False
        self._strikes_on = now + self.STRIKES_EVERY
        if target.hurt(self.damage, "mob_attack", mob):
            self.wounded(target)
        return True

    def wounded(self, target: Player) -> None:
        pass


class Thrower(Hunter, abc.ABC):
    """Comes within range, and stands there."""

    RANGE, THROWS_EVERY = 10.0, 60
    throws = True
    _waited_ticks = 0

    def fight(self, target: Player, gap: float) -> None:
        mob = self.mob
        if self.throws and self.sees and gap <= self.RANGE:
            mob.navigation.route, self._goal = [], None
            mob.face(target.position)
        else:
            super().fight(target, gap)
        self._waited_ticks = (self._waited_ticks + 1) % self.THROWS_EVERY
        if self.throws and self.sees and not self._waited_ticks:
            self.throw(target)

    @abc.abstractmethod
    def throw(self, target: Player) -> None: ...


class Zombie(Brawler):
    CALLS_OTHERS = True
    SPREADS_FIRE, FIRE_TICKS = 0.45, 40
    BABIES, BABY_SPEED = 0.05, 1.5

    def vary(self) -> None:
        if self.mob.chance(self.BABIES):
            self.make_baby()

    def make_baby(self) -> None:
        """Half as fast again, as in Paper's patch to Zombie, and it fits through one block."""
        mob = self.mob
        mob.baby, mob.speed = True, mob.species.speed * self.BABY_SPEED
        mob.routes = mob.level.spawner.routes[1]
        mob.wake()

    def wounded(self, target: Player) -> None:
        if self.mob.burning and self.mob.chance(self.SPREADS_FIRE):
            target.ignite(self.FIRE_TICKS)

    def metadata(self) -> Entries:
        return super().metadata() | {"baby": ("boolean", self.mob.baby)}


class Skeleton(Hunter):
    """Comes within bowshot, then circles, backing off when the target is near."""

    BOWSHOT, DRAW_TICKS, REST_TICKS, STEADY_TICKS = 15.0, 20, 40, 20
    _in_view_ticks = _drawn_ticks = _draws_on = 0
    _clockwise = _retreats = False

    def fight(self, target: Player, gap: float) -> None:
        self._in_view_ticks = self._in_view_ticks + 1 if self.sees else 0
        if gap <= self.BOWSHOT and self._in_view_ticks >= self.STEADY_TICKS:
            self._circle(target, gap)
        else:
            super().fight(target, gap)
        mob, now = self.mob, self.mob.server.tick
        if self._drawn_ticks >= self.DRAW_TICKS and self.sees:
            mob.level.entities.add(Arrow.at(mob, target))
            self._drawn_ticks, self._draws_on = 0, now + self.REST_TICKS
        elif now >= self._draws_on:
            self._drawn_ticks += 1

    def metadata(self) -> Entries:
        drawing = bool(self.mob.target and self._drawn_ticks)
        return super().metadata() | {"living_entity_flags": ("byte", int(drawing))}

    def _circle(self, target: Player, gap: float) -> None:
        mob = self.mob
        mob.navigation.route, self._goal = [], None
        mob.face(target.position)
        if self._in_view_ticks % self.STEADY_TICKS == 0:
            self._clockwise ^= mob.chance(0.3)
            self._retreats ^= mob.chance(0.3)
        share = (gap / self.BOWSHOT) ** 2
        self._retreats = share < 0.25 or (self._retreats and share <= 0.75)
        yaw = math.radians(mob.yaw + (135 if self._retreats else 45) * (-1) ** self._clockwise)
        x, z = -math.sin(yaw), math.cos(yaw)
        ahead = mob.position.offset(x / 2, 0.5, z / 2).cell
        if any(mob.routes.can_stand(ahead.offset(0, down, 0)) for down in (0, -1)):
            mob.navigation.sidestep(x, z)
        else:
            self._clockwise = not self._clockwise


class WitherSkeleton(Brawler):
    """Paper's patch to WitherSkeleton. Its speed is that of the chase."""

    DAMAGE, WEAPON, WITHER_TICKS = 4 + 4, "stone_sword", 200

    def wounded(self, target: Player) -> None:
        target.effects.add("wither", 0, self.WITHER_TICKS)


class Creeper(Hunter):
    LIGHTS_WITHIN, GIVES_UP_BEYOND, FUSE_TICKS, POWER = 3.0, 7.0, 30, 3.0
    _lit = False
    _swell = 0

    def tick(self) -> bool:
        mob, hunting = self.mob, super().tick()
        self._lit &= mob.target is not None
        self._swell = max(self._swell + (1 if self._lit else -1), 0)
        if self._swell >= self.FUSE_TICKS:
            explosions.explode_at(mob.level, mob.position, self.POWER, mob)
            mob.vanish()
        return hunting or self._swell > 0

    def fight(self, target: Player, gap: float) -> None:
        self._lit = self.sees and gap < (self.GIVES_UP_BEYOND if self._lit else self.LIGHTS_WITHIN)
        if self._lit:
            self.mob.navigation.route, self._goal = [], None
        else:
            super().fight(target, gap)

    def metadata(self) -> Entries:
        return super().metadata() | {"swell_dir": ("int", 1 if self._lit else -1)}

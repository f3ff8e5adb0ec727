"""Pearls, eyes, snowballs and eggs, as in Pumpkin's files of those names."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.blocks.rays import cells_along, first_block, look_vector
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.projectiles import Thrown
from actors.sim.server.terrain.base import HasStrongholds

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

SPEED, INACCURACY = 1.5, 1.0
PEARL_DAMAGE, PEARL_COOLDOWN_TICKS, BLAZE_DAMAGE = 5, 20, 3
BROKE = 3  # an entity status


class Snowball(Thrown):
    """Also an egg, from which nothing hatches."""

    def hit(self, victim: Living | None) -> None:
        if victim and victim.type.name == "blaze" and self.type.name == "snowball":
            victim.hurt(BLAZE_DAMAGE, "thrown", self.shooter)
        self.tell_watchers(m.EntityStatus(self.id, BROKE))
        self.level.entities.remove(self)


class Pearl(Thrown):
    def __init__(self, player: Player, way: Vec3) -> None:
        super().__init__("ender_pearl", player, way, SPEED, INACCURACY)
        self._player, self._last = player, self.position
        self._deaths = player.deaths

    def step(self) -> bool:
        if self.level.fight and (beyond := self.level.fight.gateways.take(self.box)):
            self.position, self.velocity = beyond, ZERO
        self._last = self.position
        return super().step()

    def hit(self, victim: Living | None) -> None:
        """Its thrower goes to where it was a tick before."""
        player = self._player
        self.level.entities.remove(self)
        if player in self.level.players and player.deaths == self._deaths and not player.bed:
            player.teleport(self._last)
            has_its_own = "ender_pearl" in self.server.pack.registries["damage_type"]
            player.hurt(PEARL_DAMAGE, "ender_pearl" if has_its_own else "fall")


class EyeOfEnder(Entity):
    """It passes through blocks."""

    FARTHEST, RISE, LIFE_TICKS, SHATTERS = 12.0, 8.0, 80, 0.2
    report_every = 4

    def __init__(self, player: Player, stack: Stack, target: Vec3) -> None:
        start = player.position.offset(0.0, (player.box.y1 - player.box.y0) / 2, 0.0)
        super().__init__(player.level, "eye_of_ender", start)
        x, z = target.x - start.x, target.z - start.z
        if (share := self.FARTHEST / (math.hypot(x, z) or 1.0)) < 1:
            target = start.offset(x * share, self.RISE, z * share)
        self._target, self._stack, self._life = target, Stack(stack.item), 0
        self.survives = self.level.random.random() >= self.SHATTERS

    def step(self) -> bool:
        old, self.position = self.velocity, self.position.offset(*self.velocity)
        x, z = self._target.x - self.position.x, self._target.z - self.position.z
        gap, speed, rise = math.hypot(x, z), math.hypot(old.x, old.z), old.y
        speed += 0.0025 * (gap - speed)
        if gap < 1:
            speed, rise = 0.8 * speed, 0.8 * rise
        rise += 0.015 * ((1 if self.position.y - old.y < self._target.y else -1) - rise)
        self.velocity = Vec3(x * speed / (gap or 1.0), rise, z * speed / (gap or 1.0))
        self._life += 1
        if self._life > self.LIFE_TICKS:
            self.level.entities.remove(self)
            if self.survives:
                items.spawn(self.level, self._stack, self.position, pickup_delay=0)
        elif (self.server.tick + self.id) % self.report_every == 0:
            self.tell_watchers(m.EntityVelocity(self.id, self.velocity))
        return True


def throw(player: Player, hand: int, stack: Stack) -> None:
    way = look_vector(player.yaw, player.pitch)
    if stack.name != "ender_pearl":
        kind = "snowball" if stack.name == "snowball" else "egg"
        _let_go(player, hand, stack, Snowball(kind, player, way, SPEED, INACCURACY))
    elif player.server.tick >= player.next_pearl_on:
        player.next_pearl_on = player.server.tick + PEARL_COOLDOWN_TICKS
        player.send(m.Cooldown(stack.name, PEARL_COOLDOWN_TICKS))
        _let_go(player, hand, stack, Pearl(player, way))


def throw_eye(player: Player, hand: int, stack: Stack) -> None:
    """With no stronghold to fly to, it stays in the hand."""
    terrain, (x, _, z) = player.level.terrain, player.position
    if isinstance(terrain, HasStrongholds) and not _faces_a_frame(player):
        east, south = terrain.nearest_stronghold(x, z)
        _let_go(
            player, hand, stack, EyeOfEnder(player, stack, Vec3(16.0 * east, 0.0, 16.0 * south))
        )


def _faces_a_frame(player: Player) -> bool:
    world, eyes = player.level.world, player.eyes
    end = eyes.offset(*look_vector(player.yaw, player.pitch, 5.0))
    hit = first_block(world, eyes, end)
    crossed = (cell for cell, share in cells_along(eyes, end) if hit is not None and share <= hit)
    return any(world.name(cell) == "end_portal_frame" for cell in crossed)


def _let_go(player: Player, hand: int, stack: Stack, entity: Entity) -> None:
    player.level.entities.add(entity)
    if not player.creative:
        holding.use_up(player, hand, stack, None)

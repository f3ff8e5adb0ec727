"""Elytra and rockets. A rocket's life is from Pumpkin's firework_rocket.rs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks.traits import WATER
from actors.sim.server.entities.entities import Entity, Metadata
from actors.sim.server.player import equipment
from actors.sim.server.player.inventory import HEAD, fewer
from actors.sim.server.player.posture import solids_for
from actors.sim.server.records import Rule

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

CHEST = HEAD + 1
WEARS_EVERY, GENTLE = 20, -0.5
MOMENTUM = 40.0
"""All the distance that the fastest glide carries a player on for."""
_TOUCH = 0.001
BURST = 17  # an entity status


def has_wings(player: Player) -> bool:
    worn = player.slots[CHEST]
    return worn is not None and worn.name == "elytra" and worn.damage < worn.item.max_damage - 1


def _can_glide(player: Player) -> bool:
    is_held = player.on_ground or player.vehicle or player.effects.level("levitation")
    return has_wings(player) and not (is_held or player.flying)


def start(player: Player, message: m.StartGliding) -> None:
    """One that is refused, or sent twice, ends the glide."""
    if not has_wings(player):
        player.violate(Rule.FLYING, "began to glide without elytra")
    player.gliding = _can_glide(player) and not (player.gliding or player.contact.traits & WATER)
    if not player.gliding:
        player.reported_metadata = {}  # The client has set the flag by itself.


def tick(player: Player) -> None:
    player.gliding = player.gliding and _can_glide(player)
    player.glided_ticks = player.glided_ticks + 1 if player.gliding else 0
    if player.gliding and player.glided_ticks % WEARS_EVERY == 0:
        equipment.wear(player, CHEST, 1)


def moved(player: Player, before: Vec3, step: Vec3) -> None:
    """A wall costs ten times the speed that it takes, less 3."""
    if before.y > GENTLE:
        player.fall_distance = min(player.fall_distance, 1.0)
    box = player.box.grown(0.0, -_TOUCH, 0.0)
    x, z = (math.copysign(_TOUCH, along) for along in before[::2])
    hit_x, hit_z = (solids_for(player, box.moved(*push)) for push in ((x, 0, 0), (0, 0, z)))
    if hit_x or hit_z:
        kept = math.hypot(0.0 if hit_x else step.x, 0.0 if hit_z else step.z)
        player.hurt(10 * (math.hypot(before.x, before.z) - kept) - 3, "fly_into_wall")


class Rocket(Entity):
    """Attached to a glider, whose client does the pushing."""

    def __init__(self, player: Player, stack: Stack) -> None:
        super().__init__(player.level, "firework_rocket", player.position)
        self._player, self._stars = player, stack.stars
        self._ticks_left = 20 + self.level.random.randrange(6) + self.level.random.randrange(7)

    def metadata(self) -> Metadata:
        return self.indexed(attached_to_target=("optional_unsigned_int", self._player.id + 1))

    def step(self) -> bool:
        self.position, self._ticks_left = self._player.position, self._ticks_left - 1
        if self._ticks_left < 0:
            self.tell_watchers(m.EntityStatus(self.id, BURST))
            self.level.entities.remove(self)
            if self._stars:
                self._player.hurt(5 + 2 * self._stars, "fireworks")
        return True


def fire_rocket(player: Player, hand: int, stack: Stack) -> None:
    if player.gliding:
        player.level.entities.add(Rocket(player, stack))
        player.slots[hand] = stack if player.creative else fewer(stack, 1)

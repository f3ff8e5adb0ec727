"""A player's hunger and healing, and telling the client of them."""

from __future__ import annotations

import copy
import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks import traits as t
from actors.sim.server.entities import falling, surroundings

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

FULL_FOOD, HEALS_FROM_FOOD, FIRST_SATURATION = 20, 18, 5.0
EXHAUSTION_A_POINT, MOST_EXHAUSTION = 4.0, 40.0
QUICK_HEAL_TICKS, SLOW_TICKS = 10, 80
# In exhaustion. The first two are for each block.
SPRINTING, SWIMMING, JUMP, SPRINT_JUMP, HEALING = 0.1, 0.01, 0.05, 0.2, 6.0
DIGGING, FIGHTING, HUNGER_EFFECT = 0.005, 0.1, 0.005


def exhaust(player: Player, amount: float) -> None:
    if not player.may_fly:
        player.exhaustion = min(player.exhaustion + amount, MOST_EXHAUSTION)


def feed(player: Player, nutrition: int, saturation: float) -> None:
    player.food = min(player.food + nutrition, FULL_FOOD)
    player.saturation = min(player.saturation + saturation, player.food)


def moved(player: Player, step: Vec3, took_off: bool) -> None:
    """After each move that was accepted."""
    if took_off:
        exhaust(player, SPRINT_JUMP if player.sprinting else JUMP)
    if surroundings.sense(player).traits & t.WATER:
        exhaust(player, SWIMMING * math.hypot(*step))
    elif player.sprinting and player.on_ground:
        exhaust(player, SPRINTING * math.hypot(step.x, step.z))
    falling.follow(player, step)


def tick(player: Player) -> None:
    _feel_effects(player)
    peaceful, now = player.server.peaceful, player.server.tick
    if peaceful and now % 20 == 0:
        player.heal(1)
    if peaceful and now % 10 == 0:
        feed(player, 1, 0.0)
    if player.exhaustion > EXHAUSTION_A_POINT:
        player.exhaustion -= EXHAUSTION_A_POINT
        if player.saturation > 0:
            player.saturation = max(player.saturation - 1, 0.0)
        elif not peaceful:
            player.food = max(player.food - 1, 0)
    _heal_or_starve(player)


def _heal_or_starve(player: Player) -> None:
    heals = player.health < player.max_health and player.food >= HEALS_FROM_FOOD
    if not heals and player.food > 0:
        player.food_timer = 0
        return
    quickly = player.food >= FULL_FOOD and player.saturation > 0
    player.food_timer += 1
    if player.food_timer < (QUICK_HEAL_TICKS if quickly else SLOW_TICKS):
        return
    player.food_timer = 0
    if heals:
        cost = min(player.saturation, HEALING) if quickly else HEALING
        player.heal(cost / HEALING)
        exhaust(player, cost)
    elif player.health > 1:
        player.hurt(1, "starve")


def _feel_effects(player: Player) -> None:
    if not (player.effects.active or player.absorption):
        return

    def is_due(name: str, ticks: int) -> bool:
        level = player.effects.level(name)
        return level > 0 and player.server.tick % max(ticks >> (level - 1), 1) == 0

    exhaust(player, HUNGER_EFFECT * player.effects.level("hunger"))
    if is_due("regeneration", 50):
        player.heal(1)
    if is_due("poison", 25) and player.health > 1:
        player.hurt(1, "magic")
    if is_due("wither", 40):
        player.hurt(1, "wither")
    if not player.effects.level("absorption"):
        player.absorption = 0.0


def report(player: Player) -> None:
    """Saturation alone is news only when it runs out or comes back."""
    state = player.health, player.food, player.saturation > 0
    if state != player.vitals_sent:
        player.vitals_sent = state
        player.send(m.Health(player.health, player.food, player.saturation))
    if player.experience != player.experience_sent:
        player.experience_sent = copy.copy(player.experience)
        player.send(player.experience.message)

"""Wear on what a player holds and wears, and the protection that it gives."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import attrs

from actors.game import Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.entities.damage import DamageType, after_armour
from actors.sim.server.player import components, vitals
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import ARMOUR, HEAD, OFF_HAND, fewer, worn_slot

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

SHIELD_DELAY = 5
SHIELD_WEARS_FROM = 3.0
_MAIN_HAND_BROKE, _OFF_HAND_BROKE, _HELMET_BROKE = 47, 48, 49  # entity statuses
_MOST_PROTECTION = 20


def wear(player: Player, slot: int, cost: int) -> None:
    stack, random = player.slots[slot], player.server.random
    if stack is None or not components.durability(stack) or player.creative:
        return
    if level := enchantment_level(stack, "unbreaking"):
        chance = 0.6 + 0.4 / (level + 1) if slot in ARMOUR else 1 / (level + 1)
        cost = sum(random.random() < chance for _ in range(cost))
    if stack.damage + cost < components.durability(stack):
        player.slots[slot] = attrs.evolve(stack, damage=stack.damage + cost)
        return
    player.slots[slot] = fewer(stack, 1)
    hand = _OFF_HAND_BROKE if slot == OFF_HAND else _MAIN_HAND_BROKE
    status = _HELMET_BROKE + slot - HEAD if slot in ARMOUR else hand
    player.tell_watchers(m.EntityStatus(player.id, status))


def lessened(player: Player, amount: float, kind: DamageType) -> float:
    """Armour first, then the resistance effect, enchantments and absorption."""
    if kind.unstoppable or kind.name == "starve":
        return amount
    if kind.armoured:
        for slot, stack in _worn(player).items():
            if stack.item.armour or stack.components.equippable:
                wear(player, slot, max(int(amount / 4), 1))
        worn = {components.worn_on(stack) or "": stack for stack in _worn(player).values()}
        points, toughness = (components.attribute(n, worn) for n in ("armor", "armor_toughness"))
        amount = after_armour(amount, points, toughness)
        vitals.exhaust(player, vitals.FIGHTING)
    amount *= max(1 - 0.2 * player.effects.level("resistance"), 0.0)
    protection = sum(_protection(stack, kind) for stack in _worn(player).values())
    amount *= 1 - min(protection, _MOST_PROTECTION) / 25
    absorbed = min(amount, player.absorption)
    player.absorption -= absorbed
    return amount - absorbed


def _worn(player: Player) -> dict[int, Stack]:
    stacks = ((slot, player.slots[slot]) for slot in ARMOUR)
    return {slot: stack for slot, stack in stacks if stack and worn_slot(stack) == slot}


def _protection(stack: Stack, kind: DamageType) -> int:
    worth = 3 if kind.enchantment == "feather_falling" else 2
    special = enchantment_level(stack, kind.enchantment) if kind.enchantment else 0
    return enchantment_level(stack, "protection") + worth * special


def shield_stops(player: Player, amount: float, origin: Vec3) -> bool:
    """A shield covers the half of the world that the player faces."""
    use, yaw = player.using, math.radians(player.yaw)
    if use is None or not player.blocking:
        return False
    x, z = origin.x - player.position.x, origin.z - player.position.z
    if z * math.cos(yaw) - x * math.sin(yaw) <= 0:
        return False
    if amount >= SHIELD_WEARS_FROM:
        wear(player, use.slot, 1 + math.floor(amount))
    return True

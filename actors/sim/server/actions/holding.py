"""Uses of an item that last while the button is held: eating, drinking, and raising a shield."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

import attrs

from actors.game import Item, Stack
from actors.protocol import messages as m
from actors.sim.server.blocks import chorus
from actors.sim.server.entities import items
from actors.sim.server.player import components, potions, vitals
from actors.sim.server.player.inventory import OFF_HAND, fewer

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

EATING_TICKS = 32
FINISHED = 9  # an entity status


@attrs.frozen
class _Meal:
    ticks: int = EATING_TICKS
    leaves: str | None = None
    effects: tuple[tuple[str, int, int], ...] = ()
    """Name, amplifier and ticks."""
    chance: float = 1.0


_MEALS: Mapping[str, _Meal] = MappingProxyType(
    {
        **dict.fromkeys(
            ("mushroom_stew", "rabbit_stew", "beetroot_soup", "suspicious_stew"),
            _Meal(leaves="bowl"),
        ),
        "honey_bottle": _Meal(40, "glass_bottle"),
        "potion": _Meal(leaves="glass_bottle"),
        "dried_kelp": _Meal(16),
        "chicken": _Meal(effects=(("hunger", 0, 600),), chance=0.3),
        "rotten_flesh": _Meal(effects=(("hunger", 0, 600),), chance=0.8),
        "spider_eye": _Meal(effects=(("poison", 0, 100),)),
        "poisonous_potato": _Meal(effects=(("poison", 0, 100),), chance=0.6),
        "pufferfish": _Meal(effects=(("poison", 1, 1200), ("hunger", 2, 300), ("nausea", 0, 300))),
        "golden_apple": _Meal(effects=(("regeneration", 1, 100), ("absorption", 0, 2400))),
        "enchanted_golden_apple": _Meal(
            effects=(
                *(("regeneration", 1, 400), ("resistance", 0, 6000)),
                *(("fire_resistance", 0, 6000), ("absorption", 3, 2400)),
            )
        ),
    }
)


@attrs.define
class Use:
    slot: int
    item: Item
    began_on: float
    """By `Clock.player_ticks`."""
    ticks: int = 0

    @property
    def flags(self) -> int:
        """For the metadata."""
        return 0x03 if self.slot == OFF_HAND else 0x01


def begin(player: Player, slot: int, stack: Stack) -> None:
    if player.using is None:
        player.using = Use(slot, stack.item, player.server.clock.player_ticks)


def tick(player: Player) -> None:
    if (use := player.using) is None:
        return
    stack = player.slots[use.slot]
    if stack is None or stack.item != use.item:
        player.using = None
        return
    use.ticks += 1
    # Paper's LivingEntity also ends a meal that is a tick overdue by the wall clock.
    lasted = max(use.ticks, player.server.clock.player_ticks - use.began_on - 1)
    food, meal = components.meal_of(stack, player.server.game.version), _meal(stack)
    if (food or stack.name == "potion") and lasted >= meal.ticks:
        player.using = None
        player.send(m.EntityStatus(player.id, FINISHED))
        if food:
            vitals.feed(player, food.nutrition, food.saturation)
        _eat(player, use.slot, stack, meal)
        if stack.name == "chorus_fruit":
            chorus.teleport(player)
        if stack.potion:
            potions.apply(player, stack.potion)


def _meal(stack: Stack) -> _Meal:
    usual, use = _MEALS.get(stack.name, _Meal()), stack.components.consumable
    if use is None:
        return usual
    effects = tuple((effect.name, effect.level - 1, effect.ticks) for effect in use.effects)
    return _Meal(int(use.seconds * 20), usual.leaves, effects)


def _eat(player: Player, slot: int, stack: Stack, meal: _Meal) -> None:
    if meal.effects and player.server.random.random() < meal.chance:
        for effect in meal.effects:
            player.effects.add(*effect)
    if not player.creative:
        use_up(player, slot, stack, meal.leaves)


def use_up(player: Player, slot: int, stack: Stack, leaves: str | None) -> None:
    """One of the stack turns into `leaves`, which stays in the hand if it was the last."""
    player.slots[slot] = fewer(stack, 1)
    if leaves:
        left = Stack(player.server.game.items.named(leaves))
        if player.slots[slot] is None:
            player.slots[slot] = left
        else:
            items.give(player, left)

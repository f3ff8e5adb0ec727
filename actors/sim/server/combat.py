"""A player's attack: its reach, its charge, and what it does."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Item
from actors.protocol import messages as m
from actors.sim.server import equipment, vitals
from actors.sim.server import traits as t
from actors.sim.server.enchantments import enchantment_level
from actors.sim.server.entities import Entity
from actors.sim.server.living import KNOCKBACK, Living, living_within
from actors.sim.server.rays import gap_to
from actors.sim.server.records import Rule

if TYPE_CHECKING:
    from actors.sim.server.player import Player

SWEEP_RANGE, REACH_MARGIN = 3.0, 1.0
STRONG_FROM = 0.9
CRITICAL = 1.5
SWEEPS_BELOW_SPEED = 0.25
FIST = Item("air", 0)
_NOT_TARGETS = ("item", "experience_orb", "arrow")


def tick(player: Player) -> None:
    """A new item counts from the next tick, and starts uncharged."""
    player.charging_ticks += 1
    if (item := player.held.item if player.held else FIST) is not player.weapon:
        player.weapon, player.charging_ticks = item, 0


def swing(player: Player, _: m.Swing) -> None:
    """Any swing spends the charge, so a client sends its attack first."""
    player.charging_ticks = 0


def attack(player: Player, message: m.Attack) -> None:
    target = player.server.entities.by_id.get(message.entity_id)
    if not player.may_act(message) or target is None:
        return
    if target is player or target.type.name in _NOT_TARGETS:
        player.violate(Rule.ATTACK, f"attacked itself or a {target.type.name} that cannot be hit")
        player.connection.kick_for("multiplayer.disconnect.invalid_entity_attacked")
    elif player.using:
        player.violate(
            Rule.ATTACK, f"attacked while using {player.using.item.name}", m.PlayerAction
        )
    elif _reaches(player, target) and isinstance(target, Living) and not player.spectator:
        _strike(player, target)


def _reaches(player: Player, target: Entity) -> bool:
    limit = player.attributes.reach("entity") + REACH_MARGIN
    if (gap := gap_to(target.box, player.eyes)) < limit:
        return True
    # It is no fault to aim at where the target was last said to be.
    stale_by = target.position.distance(target.reported.position)
    in_doubt = player.motion.awaited is not None or player.connection.link.delay
    if gap - stale_by >= limit and not in_doubt:
        player.violate(Rule.REACH, f"the {target.type.name} is {gap:.2f} from the eyes", m.Move)
    return False


def _strike(player: Player, target: Living) -> None:
    weapon, effect = player.weapon, player.effects.level
    charge = min((player.charging_ticks + 0.5) * weapon.attack_speed / 20, 1.0)
    player.charging_ticks = 0
    amount = max(weapon.attack_damage + 3 * effect("strength") - 4 * effect("weakness"), 0.0)
    amount *= 0.2 + 0.8 * charge**2
    strong = charge > STRONG_FROM
    charges = strong and player.sprinting
    if strong and not charges and _is_falling(player):
        amount *= CRITICAL
    if sharpness := enchantment_level(player.held, "sharpness"):
        amount += (0.5 + 0.5 * sharpness) * charge
    if not target.hurt(amount, "player_attack", player):
        return
    if push := charges + enchantment_level(player.held, "knockback"):
        target.knock_back(0.5 * push, *_facing(player))
        player.sprinting = False
    if strong and not charges and weapon.name.endswith("_sword"):
        _sweep(player, target)
    equipment.wear(player, player.inventory.held_slot, _wear(weapon))
    vitals.exhaust(player, vitals.FIGHTING)


def _is_falling(player: Player) -> bool:
    return player.fall_distance > 0 and not (player.on_ground or player.contact.traits & t.WATER)


def _facing(player: Player) -> tuple[float, float]:
    return -math.sin(math.radians(player.yaw)), math.cos(math.radians(player.yaw))


def _sweep(player: Player, target: Living) -> None:
    step = player.motion.last_step
    if not player.on_ground or math.hypot(step.x, step.z) >= SWEEPS_BELOW_SPEED:
        return
    for other in living_within(player.server, target.box.grown(1.0, 0.25, 1.0)):
        near = other.position.distance(player.position) < SWEEP_RANGE
        if near and other not in (player, target) and other.hurt(1, "player_attack", player):
            other.knock_back(KNOCKBACK, *_facing(player))


def _wear(weapon: Item) -> int:
    if weapon.name.endswith(("_sword", "_spear", "trident", "mace")):
        return 1
    return 2 if weapon.name.endswith(("axe", "_shovel", "_hoe")) else 0

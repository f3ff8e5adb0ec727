"""A player's attack: its reach, its charge, and what it does."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Feature, Item, Stack
from actors.protocol import messages as m
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.rays import enters, first_block, gap_to, look_vector
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import KNOCKBACK, Living, living_within
from actors.sim.server.player import components, equipment, vitals
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.records import Rule

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

SWEEP_RANGE, REACH_MARGIN = 3.0, 1.0
STRONG_FROM = 0.9
CRITICAL = 1.5
SWEEPS_BELOW_SPEED = 0.25
# A spear's figures are its default components, as azalea lists them.
SPEAR_NEAREST, SPEAR_REACH, SPEAR_CREATIVE_REACH, SPEAR_MARGIN = 2.0, 4.5, 6.5, 0.125
SPEAR_EARLY_TICKS = 5  # It needs a full charge, less these: Paper's patch to the packet listener.
FIST = Stack(Item("air", 0))
_NOT_TARGETS = ("item", "experience_orb", "arrow")


def notice_weapon(player: Player) -> None:
    """A new item counts only from now, and starts uncharged."""
    held = player.held or FIST
    if held.item is not player.weapon.item:
        player.charging_ticks = 0
    player.weapon = held


def _attribute(player: Player, name: str) -> float:
    return components.attribute(name, {"mainhand": player.weapon})


def swing(player: Player, _: m.Swing) -> None:
    """Any swing spends the charge, so a client sends its attack first."""
    player.charging_ticks = 0
    if player.right_clicked and player.server.game.version.has(Feature.PUNCH):
        player.violate(Rule.PUNCH, "a left click straight after a right click", m.TickEnd)


def attack(player: Player, message: m.Attack) -> None:
    entities = player.level.entities
    target = entities.by_id.get(message.entity_id) or entities.parts.get(message.entity_id)
    if not player.may_act(message) or target is None:
        return
    spear = _held_spear(player)
    if spear and player.server.game.version.has(Feature.SPEARS_ONLY_STAB):
        player.violate(Rule.ATTACK, f"attacked with {spear.name}, which stabs", m.SelectHotbar)
    elif target is player or target.type.name in _NOT_TARGETS:
        player.violate(Rule.ATTACK, f"attacked itself or a {target.type.name} that cannot be hit")
        player.connection.kick_for("multiplayer.disconnect.invalid_entity_attacked")
    elif target.id + 1 in entities.parts and target.id not in entities.parts:
        player.violate(Rule.ATTACK, "attacked the dragon by its own id, and not by a part's")
    elif player.using:
        player.violate(
            Rule.ATTACK, f"attacked while using {player.using.item.name}", m.PlayerAction
        )
    elif reaches(player, target) and _may_hit(player, target):
        if isinstance(target, Living):
            _strike(player, target)
        else:
            target.strike(player, sum(_damage(player)))


def stab(player: Player) -> None:
    """A spear hits everything on a stretch of the line that the head looks along."""
    if _held_spear(player) is None:
        player.violate(Rule.ATTACK, "stabbed without a spear", m.SelectHotbar, m.Click)
        return
    if not _is_ready(player):
        return
    look = look_vector(player.head_yaw, player.pitch)
    lunge = max(sum(a * b for a, b in zip(look, player.motion.last_step, strict=True)), 0.0)
    reach, eyes = (SPEAR_CREATIVE_REACH if player.creative else SPEAR_REACH) + lunge, player.eyes
    wall = first_block(player.level.world, eyes, eyes.offset(*(a * reach for a in look)))
    reach *= 1.0 if wall is None else wall
    start, end = (eyes.offset(*(a * far for a in look)) for far in (SPEAR_NEAREST, reach))
    near = player.box.grown(reach, reach, reach)
    for target in living_within(player.level, near) if reach > SPEAR_NEAREST else ():
        box = target.box.grown(SPEAR_MARGIN, SPEAR_MARGIN, SPEAR_MARGIN)
        if target is not player and enters(box, start, end) is not None:
            _pierce(player, target)
    player.charging_ticks = 0


def _pierce(player: Player, target: Living) -> None:
    if _may_hit(player, target) and target.hurt(sum(_damage(player)), "spear", player):
        push = KNOCKBACK + 0.5 * enchantment_level(player.held, "knockback")
        target.knock_back(push, *_facing(player))
        equipment.wear(player, player.inventory.held_slot, 1)
        vitals.exhaust(player, vitals.FIGHTING)


def _held_spear(player: Player) -> Item | None:
    return player.held.item if player.held and player.held.name.endswith("_spear") else None


def _is_ready(player: Player) -> bool:
    ticks = player.charging_ticks + SPEAR_EARLY_TICKS
    return _held_spear(player) is None or ticks * _attribute(player, "attack_speed") >= 20


def _may_hit(player: Player, target: Entity) -> bool:
    inside = player.level.border.contains(target.position.cell)
    return inside and not player.spectator and _is_ready(player)


def reaches(player: Player, target: Entity) -> bool:
    limit = player.attributes.reach("entity") + REACH_MARGIN
    if (gap := gap_to(target.box, player.eyes)) < limit:
        return True
    # It is no fault to aim at where the target was last said to be, nor at the place before while
    # that news is on its way: Grim's `getPossibleCollisionBoxes`.
    tick, left = target.left
    places = [target.reported.position, *[left] * (tick == player.server.tick)]
    stale_by = max(map(target.position.distance, places))
    in_doubt = player.motion.awaited is not None or player.connection.link.delay
    if gap - stale_by >= limit and not in_doubt:
        player.violate(Rule.REACH, f"the {target.type.name} is {gap:.2f} from the eyes", m.Move)
    return False


def _charge(player: Player) -> float:
    return min((player.charging_ticks + 0.5) * _attribute(player, "attack_speed") / 20, 1.0)


def _damage(player: Player) -> tuple[float, float]:
    """The weapon's, and its enchantments'."""
    effect, charge = player.effects.level, _charge(player)
    amount = max(
        _attribute(player, "attack_damage") + 3 * effect("strength") - 4 * effect("weakness"), 0.0
    )
    sharpness = enchantment_level(player.held, "sharpness")
    return amount * (0.2 + 0.8 * charge**2), (0.5 + 0.5 * sharpness) * charge if sharpness else 0.0


def _strike(player: Player, target: Living) -> None:
    weapon, strong = player.weapon, _charge(player) > STRONG_FROM
    amount, bonus = _damage(player)
    player.charging_ticks = 0
    charges = strong and player.sprinting
    if strong and not charges and _is_falling(player) and target.takes_criticals:
        amount *= CRITICAL
    amount += bonus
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
    for other in living_within(player.level, target.box.grown(1.0, 0.25, 1.0)):
        near = other.position.distance(player.position) < SWEEP_RANGE
        if near and other not in (player, target) and other.hurt(1, "player_attack", player):
            other.knock_back(KNOCKBACK, *_facing(player))


def _wear(weapon: Stack) -> int:
    if weapon.components.weapon is not None or "weapon" in weapon.components.removed:
        return weapon.components.weapon or 0
    if weapon.name.endswith(("_sword", "_spear", "trident", "mace")):
        return 1
    return 2 if weapon.name.endswith(("axe", "_shovel", "_hoe")) else 0

"""Which weapon to strike with, and the shield."""

from actors.body.body import Body
from actors.game import Box, Stack
from actors.gate.shots import is_bystander
from actors.hands.wielding import SPEAR_NEAREST, gap_to, is_spear
from actors.inventory import BodyPart, identity
from actors.runtime import Catching, Reason
from actors.skills.combat.tactics import tactics_for
from actors.world import Entity, World
from actors.world.slots import CARRIED, OFF_HAND

_FIST = 2.0
_LEAST_WEAPON = 4.0
"""The damage of a wooden sword."""
_SWEEP = 1.5
"""With room for where they may have got to since the server last said."""
_SPEAR_LINE = 3.0
"""A stab covers 2 to 4.5 blocks from the eyes, and its target is somewhere among them."""


def may_use(world: World, stack: Stack) -> bool:
    return not (stack.is_about_to_break or world.slots.is_only_anothers(stack))


def is_armed(world: World) -> bool:
    return any(
        stack.traits.attack_damage >= _LEAST_WEAPON and may_use(world, stack)
        for _, stack in world.slots.stacks(CARRIED)
    )


def damage_to(foe: Entity, weapon: Stack | None) -> float:
    """Of a full blow, before armour."""
    if weapon is None:
        return 1.0
    levels = weapon.enchantments
    sharpness = 0.5 + 0.5 * levels["sharpness"] if "sharpness" in levels else 0.0
    bane = levels.get(tactics_for(foe).bane or "", 0) if levels else 0
    return weapon.traits.attack_damage + sharpness + 2.5 * bane


def best_weapon(world: World, foe: Entity) -> int:
    """The slot with the most damage a second; among equals, one that does not wear out."""
    slots = world.slots

    def merit(slot: int) -> tuple[float, bool]:
        if (stack := slots[slot]) is None:
            return _FIST, True
        if stack.is_gear and not (may_use(world, stack) and _suits(world, stack, foe)):
            return 0.0, False
        # A victim is immune for half a second after each hit.
        rate = min(stack.traits.attack_speed, 2.0)
        if foe.type.name == "silverfish" and damage_to(foe, stack) >= (foe.health or 8.0):
            rate *= 2  # One that lives through a blow calls others out of the walls.
        return damage_to(foe, stack) * rate, not stack.traits.max_damage

    return max((slots.held_slot, *CARRIED), key=merit)


def would_sweep(world: World, weapon: Stack | None, foe: Entity) -> bool:
    """A bystander. A sword swung from the ground hurts whoever is within a block of its target."""
    is_sword = weapon is not None and weapon.name.endswith("_sword")
    return is_sword and _has_bystander(world, foe, foe.box.grown(_SWEEP, 0.5, _SWEEP))


def may_jump(world: World) -> bool:
    """Landing tramples a field."""
    feet = world.pose.position
    under = (world.terrain.block(feet.offset(0, y, 0).cell).name for y in (-0.1, -1.0))
    return not any(name in ("farmland", "turtle_egg") for name in under)


def _suits(world: World, weapon: Stack, foe: Entity) -> bool:
    if is_spear(weapon):
        line = foe.box.grown(_SPEAR_LINE, 1.0, _SPEAR_LINE)
        return gap_to(world, foe) >= SPEAR_NEAREST and not _has_bystander(world, foe, line)
    return may_jump(world) or not would_sweep(world, weapon, foe)


def _has_bystander(world: World, foe: Entity, within: Box) -> bool:
    near = (other for other in world.entities if other.living and other.box.intersects(within))
    return any(other is not foe and is_bystander(world, other) for other in near)


def has_shield(world: World) -> bool:
    """In the off hand."""
    stack = world.slots[OFF_HAND]
    return stack is not None and stack.name == "shield" and may_use(world, stack)


def shield_uses(world: World) -> int:
    """The durability that is left in all of ours."""
    stacks = (stack for _, stack in world.slots.stacks((OFF_HAND, *CARRIED)))
    shields = [stack for stack in stacks if stack.name == "shield" and may_use(world, stack)]
    return sum(shield.traits.max_damage - shield.damage for shield in shields)


async def take_up_shield(body: Body) -> None:
    """Unless the off hand is in use, or a call has emptied it. One that is worn out gives way."""
    world, held = body.world, body.world.slots[OFF_HAND]
    is_in_use = held and not (held.name == "shield" and held.is_about_to_break)
    if is_in_use or BodyPart.OFF_HAND in body.inventory.dressed_on_request:
        return
    for _, stack in world.slots.stacks(CARRIED):
        if stack.name == "shield" and may_use(world, stack):
            with Catching(Reason.SERVER_REFUSED, Reason.UNCONFIRMED):  # We fight without it.
                await body.naming(singled=identity(stack)).equip(stack.item, BodyPart.OFF_HAND)
            return

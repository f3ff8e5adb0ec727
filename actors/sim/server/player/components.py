"""What a stack's components make of its item.

As Minestom's DataComponents and Pumpkin's ItemStack have them: a component that is given replaces
the default whole, and one that is removed leaves nothing.
"""

from actors.game import Feature, Stack, Version
from actors.game.components import Food, Tool

_GROUPS = {
    "mainhand": ("any", "hand", "mainhand"),
    **{part: ("any", "armor", part) for part in ("head", "chest", "legs", "feet")},
}
_BASES = {"attack_damage": 1.0, "attack_speed": 4.0, "armor": 0.0, "armor_toughness": 0.0}


def _lacks(stack: Stack, *components: str) -> bool:
    return any(name in stack.components.removed for name in components)


def stack_limit(stack: Stack) -> int:
    default = 1 if _lacks(stack, "max_stack_size") else stack.item.stack_size
    return stack.components.max_stack_size or default


def durability(stack: Stack) -> int:
    """0 if it never wears."""
    if stack.components.unbreakable or _lacks(stack, "max_damage", "damage"):
        return 0
    return stack.components.max_damage or stack.item.max_damage


def tool_of(stack: Stack | None) -> Tool:
    if stack is None or _lacks(stack, "tool"):
        return Tool()
    item = stack.item
    return stack.components.tool or Tool(item.tool, breaks_in_creative=item.breaks_in_creative)


def meal_of(stack: Stack, version: Version) -> Food | None:
    """What consuming it gives, or None if it cannot be consumed."""
    item, parts = stack.item, stack.components
    default = Food(item.nutrition, item.saturation, item.always_edible) if item.nutrition else None
    food = None if _lacks(stack, "food") else parts.food or default
    if not version.has(Feature.CONSUMABLES):
        return food
    if _lacks(stack, "consumable") or not (parts.consumable or default):
        return None
    return food or Food(0, always_edible=True)


def worn_on(stack: Stack) -> str | None:
    default = None if _lacks(stack, "equippable") else stack.item.worn_on
    return stack.components.equippable or default


def attribute(name: str, equipment: dict[str, Stack]) -> float:
    """Of a player with these stacks, by slot. The order of operations is Minestom's."""
    value, share, factor = _BASES[name], 1.0, 1.0
    for slot, stack in equipment.items():
        item, modifiers = stack.item, stack.components.attribute_modifiers
        if modifiers is None and not _lacks(stack, "attribute_modifiers"):
            held = {"attack_damage": item.attack_damage - 1, "attack_speed": item.attack_speed - 4}
            worn = {"armor": item.armour, "armor_toughness": item.toughness}
            value += {"mainhand": held, item.worn_on: worn}.get(slot, {}).get(name, 0.0)
        for each in modifiers or ():
            if each.attribute == name and each.slot in _GROUPS[slot]:
                value += each.amount * (each.operation == 0)
                share += each.amount * (each.operation == 1)
                factor *= 1 + each.amount * (each.operation == 2)
    return max(value * share * factor, 0.0)

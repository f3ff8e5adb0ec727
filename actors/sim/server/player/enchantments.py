"""Which enchantments go on what, with what else, and at what price."""

from collections.abc import Mapping
from types import MappingProxyType

import attrs

from actors.game import Item, Stack

Kinds = tuple[str, ...]
"""The last words of items' names."""

_ARMOUR = ("helmet", "chestplate", "leggings", "boots")
_MELEE = ("sword", "spear")
_DIGGERS = ("pickaxe", "axe", "shovel", "hoe")
_DURABLE = (
    *(*_ARMOUR, *_MELEE, *_DIGGERS, "bow", "crossbow", "trident", "mace", "fishing_rod", "shears"),
    *("shield", "elytra", "brush", "flint_and_steel", "on_a_stick"),
)
_WORN = (*_ARMOUR, "elytra", "head", "skull", "carved_pumpkin")
_RIVALS = (
    {"protection", "blast_protection", "fire_protection", "projectile_protection"},
    {"sharpness", "smite", "bane_of_arthropods", "impaling", "density", "breach"},
    {"depth_strider", "frost_walker"},
    {"fortune", "silk_touch"},
    {"infinity", "mending"},
    {"multishot", "piercing"},
    {"riptide", "loyalty"},
    {"riptide", "channeling"},
)
_OF_TOOLS = (("wooden", 15), ("stone", 5), ("copper", 13), ("iron", 14), ("golden", 22))
_OF_ARMOUR = (("leather", 15), ("copper", 8), ("chainmail", 12), ("iron", 9), ("golden", 25))
_OF_EITHER = (("diamond", 10), ("netherite", 15), ("turtle", 9))


def is_of(item: Item, kinds: Kinds) -> bool:
    return any(f"_{item.name}".endswith(f"_{kind}") for kind in kinds)


@attrs.frozen
class Enchantment:
    weight: int
    max_level: int
    least_power: tuple[int, int]
    """At level 1, and the rise with each level, as is `most_power`."""
    most_power: tuple[int, int]
    at_table: Kinds
    by_anvil: Kinds = ()
    """Besides those. With these alone it is a treasure, which no table gives."""

    @property
    def anvil_cost(self) -> int:
        return {10: 1, 5: 2, 2: 4, 1: 8}[self.weight]

    def fits(self, item: Item) -> bool:
        return is_of(item, self.at_table + self.by_anvil)

    def level_at(self, power: int) -> int:
        """0 if the power suits no level."""
        (least, least_rise), (most, most_rise) = self.least_power, self.most_power
        steps = range(self.max_level)
        suited = (n + 1 for n in steps if least + n * least_rise <= power <= most + n * most_rise)
        return max(suited, default=0)


_SWEEPING = Enchantment(2, 3, (5, 9), (20, 9), ("sword",))
_SLAYING = Enchantment(5, 5, (5, 8), (25, 8), _MELEE, ("axe", "mace"))
_FISHING = Enchantment(2, 3, (15, 9), (65, 9), ("fishing_rod",))
ENCHANTMENTS: Mapping[str, Enchantment] = MappingProxyType(
    {
        "aqua_affinity": Enchantment(2, 1, (1, 0), (41, 0), ("helmet",)),
        "bane_of_arthropods": _SLAYING,
        "binding_curse": Enchantment(1, 1, (25, 0), (50, 0), (), _WORN),
        "blast_protection": Enchantment(2, 4, (5, 8), (13, 8), _ARMOUR),
        "breach": Enchantment(2, 4, (15, 9), (65, 9), ("mace",)),
        "channeling": Enchantment(1, 1, (25, 0), (50, 0), ("trident",)),
        "density": Enchantment(5, 5, (5, 8), (25, 8), ("mace",)),
        "depth_strider": Enchantment(2, 3, (10, 10), (25, 10), ("boots",)),
        "efficiency": Enchantment(10, 5, (1, 10), (51, 10), (*_DIGGERS, "shears")),
        "feather_falling": Enchantment(5, 4, (5, 6), (11, 6), ("boots",)),
        "fire_aspect": Enchantment(2, 2, (10, 20), (60, 20), _MELEE, ("mace",)),
        "fire_protection": Enchantment(5, 4, (10, 8), (18, 8), _ARMOUR),
        "flame": Enchantment(2, 1, (20, 0), (50, 0), ("bow",)),
        "fortune": Enchantment(2, 3, (15, 9), (65, 9), _DIGGERS),
        "frost_walker": Enchantment(2, 2, (10, 10), (25, 10), (), ("boots",)),
        "impaling": Enchantment(2, 5, (1, 8), (21, 8), ("trident",)),
        "infinity": Enchantment(1, 1, (20, 0), (50, 0), ("bow",)),
        "knockback": Enchantment(5, 2, (5, 20), (55, 20), _MELEE),
        "looting": Enchantment(2, 3, (15, 9), (65, 9), _MELEE),
        "loyalty": Enchantment(5, 3, (12, 7), (50, 0), ("trident",)),
        "luck_of_the_sea": _FISHING,
        "lunge": Enchantment(5, 3, (5, 8), (25, 8), ("spear",)),
        "lure": _FISHING,
        "mending": Enchantment(2, 1, (25, 25), (75, 25), (), _DURABLE),
        "multishot": Enchantment(2, 1, (20, 0), (50, 0), ("crossbow",)),
        "piercing": Enchantment(10, 4, (1, 10), (50, 0), ("crossbow",)),
        "power": Enchantment(10, 5, (1, 10), (16, 10), ("bow",)),
        "projectile_protection": Enchantment(5, 4, (3, 6), (9, 6), _ARMOUR),
        "protection": Enchantment(10, 4, (1, 11), (12, 11), _ARMOUR),
        "punch": Enchantment(2, 2, (12, 20), (37, 20), ("bow",)),
        "quick_charge": Enchantment(5, 3, (12, 20), (50, 0), ("crossbow",)),
        "respiration": Enchantment(2, 3, (10, 10), (40, 10), ("helmet",)),
        "riptide": Enchantment(2, 3, (17, 7), (50, 0), ("trident",)),
        "sharpness": Enchantment(10, 5, (1, 11), (21, 11), _MELEE, ("axe",)),
        "silk_touch": Enchantment(1, 1, (15, 0), (65, 0), _DIGGERS),
        "smite": _SLAYING,
        "soul_speed": Enchantment(1, 3, (10, 10), (25, 10), (), ("boots",)),
        "sweeping": _SWEEPING,
        "sweeping_edge": _SWEEPING,
        "swift_sneak": Enchantment(1, 3, (25, 25), (75, 25), (), ("leggings",)),
        "thorns": Enchantment(1, 3, (10, 20), (60, 20), ("chestplate",), _ARMOUR),
        "unbreaking": Enchantment(5, 3, (5, 8), (55, 8), _DURABLE),
        "vanishing_curse": Enchantment(1, 1, (25, 0), (50, 0), (), (*_DURABLE, *_WORN, "compass")),
        "wind_burst": Enchantment(2, 3, (15, 9), (65, 9), (), ("mace",)),
    }
)


def enchantment_level(stack: Stack | None, name: str) -> int:
    return stack.enchantments.get(name, 0) if stack else 0


def clash(one: str, other: str) -> bool:
    return one != other and any({one, other} <= rivals for rivals in _RIVALS)


def enchantability(item: Item) -> int:
    """0 for what a table does not take."""
    material = item.name.partition("_")[0]
    if is_of(item, _ARMOUR):
        return dict(_OF_ARMOUR + _OF_EITHER).get(material, 0)
    if is_of(item, _MELEE + _DIGGERS):
        return dict(_OF_TOOLS + _OF_EITHER).get(material, 0)
    plain = item.name in ("book", "bow", "crossbow", "fishing_rod", "trident")
    return 15 if item.name == "mace" else int(plain)

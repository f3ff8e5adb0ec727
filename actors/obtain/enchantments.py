"""What an enchanting table can give, and how strong it must be. The figures are those of 26.2."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

MOST_SHELVES = 15
_LUCK, _MARGIN = 1.1, 1.15
"""A table's power strays by up to 15%. We count on this much luck, and else leave this margin."""


class _Kind(NamedTuple):
    weight: int
    levels: int
    power: int
    """The least for level 1."""
    rise: int
    goes_on: str
    """The last words of items' names."""


_ARMOUR, _BLADES = "helmet chestplate leggings boots", "sword spear"
_DIGGERS = "pickaxe axe shovel hoe"
_OTHERS = "bow crossbow trident mace rod"
_KINDS = {
    "aqua_affinity": _Kind(2, 1, 1, 0, "helmet"),
    "blast_protection": _Kind(2, 4, 5, 8, _ARMOUR),
    "breach": _Kind(2, 4, 15, 9, "mace"),
    "channeling": _Kind(1, 1, 25, 0, "trident"),
    "density": _Kind(5, 5, 5, 8, "mace"),
    "depth_strider": _Kind(2, 3, 10, 10, "boots"),
    "efficiency": _Kind(10, 5, 1, 10, _DIGGERS),
    "feather_falling": _Kind(5, 4, 5, 6, "boots"),
    "fire_aspect": _Kind(2, 2, 10, 20, _BLADES),
    "fire_protection": _Kind(5, 4, 10, 8, _ARMOUR),
    "flame": _Kind(2, 1, 20, 0, "bow"),
    "fortune": _Kind(2, 3, 15, 9, _DIGGERS),
    "impaling": _Kind(2, 5, 1, 8, "trident"),
    "infinity": _Kind(1, 1, 20, 0, "bow"),
    "knockback": _Kind(5, 2, 5, 20, _BLADES),
    "looting": _Kind(2, 3, 15, 9, _BLADES),
    "loyalty": _Kind(5, 3, 12, 7, "trident"),
    "lunge": _Kind(5, 3, 5, 8, "spear"),
    "multishot": _Kind(2, 1, 20, 0, "crossbow"),
    "piercing": _Kind(10, 4, 1, 10, "crossbow"),
    "power": _Kind(10, 5, 1, 10, "bow"),
    "projectile_protection": _Kind(5, 4, 3, 6, _ARMOUR),
    "protection": _Kind(10, 4, 1, 11, _ARMOUR),
    "punch": _Kind(2, 2, 12, 20, "bow"),
    "quick_charge": _Kind(5, 3, 12, 20, "crossbow"),
    "respiration": _Kind(2, 3, 10, 10, "helmet"),
    "riptide": _Kind(2, 3, 17, 7, "trident"),
    "sharpness": _Kind(10, 5, 1, 11, _BLADES),
    "silk_touch": _Kind(1, 1, 15, 0, _DIGGERS),
    "thorns": _Kind(1, 3, 10, 20, "chestplate"),
    "unbreaking": _Kind(5, 3, 5, 8, f"{_ARMOUR} {_BLADES} {_DIGGERS} {_OTHERS}"),
    **dict.fromkeys(("luck_of_the_sea", "lure"), _Kind(2, 3, 15, 9, "rod")),
    **dict.fromkeys(("smite", "bane_of_arthropods"), _Kind(5, 5, 5, 8, _BLADES)),
    **dict.fromkeys(("sweeping", "sweeping_edge"), _Kind(2, 3, 5, 9, "sword")),
}
_EXCLUSIVE = (
    "protection blast_protection fire_protection projectile_protection",
    "sharpness smite bane_of_arthropods impaling density breach",
    "fortune silk_touch",
    "multishot piercing",
    "riptide loyalty",
    "riptide channeling",
)
_BONUS = {"golden": (5, 6), "iron": (3, 2), "copper": (3, 2), "stone": (1, 1)}
_BONUS |= dict.fromkeys(("wooden", "leather", "chainmail", "netherite", "mace"), (3, 3))
_BONUS |= dict.fromkeys(("diamond", "turtle"), (2, 2))
"""What a material adds to the table's power on average: in a tool, and in armour."""

Levels = Mapping[str, int]


def why_impossible(wanted: Levels) -> str | None:
    for name, level in wanted.items():
        if (kind := _KINDS.get(name)) and level > kind.levels:
            return f"{name} goes up to level {kind.levels}"
    for one, other in combinations(wanted, 2):
        if any({one, other} <= set(group.split()) for group in _EXCLUSIVE):
            return f"{one} and {other} do not go together"
    return None


def why_no_table_gives(item: str, wanted: Levels) -> str | None:
    for name, level in wanted.items():
        if (kind := _KINDS.get(name)) is None:
            return f"no enchanting table gives {name}"
        is_stick = item.endswith("_rod") and item != "fishing_rod"
        if item != "book" and (is_stick or item.rpartition("_")[2] not in kind.goes_on.split()):
            return f"an enchanting table puts no {name} on {item}"
        if _least_power({name: level}) > _usual_power(item, MOST_SHELVES) * _LUCK:
            return f"{name} {level} is beyond an enchanting table for {item}; it takes an anvil"
    return None


def shelves_for(item: str, wanted: Levels) -> int:
    """The fewest with which the last offer is nearly always strong enough.

    A second enchantment comes more often the stronger the table is.
    """
    least = _least_power(wanted) * _MARGIN
    enough = (n for n in range(MOST_SHELVES) if len(wanted) == 1 and _usual_power(item, n) >= least)
    return next(enough, MOST_SHELVES)


def usual_level(shelves: int) -> int:
    """That the last offer asks for."""
    return max(2 * shelves, 4 + shelves)


def rarest(wanted: Levels) -> str:
    """The hint to wait for, since the others may come along with it."""
    return min(wanted, key=lambda name: (_KINDS[name].weight, -_least_power({name: wanted[name]})))


def points_for(level: int) -> int:
    """All the experience that it takes to reach it."""
    steps = (9 * n - 158 if n >= 30 else 5 * n - 38 if n >= 15 else 2 * n + 7 for n in range(level))
    return sum(steps)


def _least_power(wanted: Levels) -> int:
    return max(_KINDS[n].power + (level - 1) * _KINDS[n].rise for n, level in wanted.items())


def _usual_power(item: str, shelves: int) -> int:
    bonus = _BONUS.get(item.partition("_")[0], (0, 0))[item.rpartition("_")[2] in _ARMOUR.split()]
    return usual_level(shelves) + 1 + bonus

"""What the animals that can be kept eat, and what their metadata says."""

from collections.abc import Mapping
from types import MappingProxyType

_SEEDS = ("wheat_seeds", "beetroot_seeds", "melon_seeds", "pumpkin_seeds")
FOODS: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        **dict.fromkeys(("cow", "mooshroom", "sheep"), ("wheat",)),
        "pig": ("carrot", "potato", "beetroot"),
        "chicken": _SEEDS,
        "rabbit": ("dandelion", "carrot"),
    }
)
"""From the game's tags, which releases before 1.20.5 lack. A goat would jump the fence."""
MILKED = ("cow", "mooshroom")
PAIR = 2

"""What a server may say of one stack besides its item and count."""

import attrs

HARMFUL_EFFECTS = frozenset(
    {"slowness", "mining_fatigue", "instant_damage", "nausea", "blindness", "hunger", "weakness"}
    | {"poison", "wither", "levitation", "unluck", "darkness", "wind_charged", "weaving", "oozing"}
    | {"infested", "bad_omen", "trial_omen", "raid_omen", "unknown"}
)
"""Those that the game calls harmful, the omens, and any that we have no name for."""

_LONG, _STRONG = ("", "long_"), ("", "strong_")
_BOTH = ("", "long_", "strong_")
_BREWS = {
    **dict.fromkeys(("water", "mundane", "thick", "awkward"), ("",)),
    "night_vision": _LONG,
    "invisibility": _LONG,
    "leaping": _BOTH,
    "fire_resistance": _LONG,
    "swiftness": _BOTH,
    "slowness": _BOTH,
    "turtle_master": _BOTH,
    "water_breathing": _LONG,
    "healing": _STRONG,
    "harming": _STRONG,
    "poison": _BOTH,
    "regeneration": _BOTH,
    "strength": _BOTH,
    "weakness": _LONG,
    "luck": ("",),
    "slow_falling": _LONG,
    **dict.fromkeys(("wind_charged", "weaving", "oozing", "infested"), ("",)),
}
POTIONS = tuple(prefix + brew for brew, prefixes in _BREWS.items() for prefix in prefixes)
"""By id, which packets carry from 1.20.5. The order is that of azalea and Pumpkin."""


@attrs.frozen
class ToolRule:
    """For a block in `blocks`, the first rule to give a value decides it."""

    blocks: str | tuple[str, ...]
    """A name, a "#tag", or several names."""
    speed: float | None = None
    correct_for_drops: bool | None = None


@attrs.frozen
class Effect:
    name: str
    level: int = 1
    ticks: int = 0
    """-1 is for ever."""


@attrs.frozen
class Book:
    pages: tuple[str, ...] = ()
    title: str | None = None
    """None until it is signed, as is `author`."""
    author: str | None = None


@attrs.frozen
class Tool:
    rules: tuple[ToolRule, ...] = ()
    default_speed: float = 1.0
    wear: int = 1
    """For each block."""
    breaks_in_creative: bool = True


@attrs.frozen
class Food:
    nutrition: int
    saturation: float = 0.0
    always_edible: bool = False


@attrs.frozen
class Consumable:
    """Before 1.21.2 it is part of the food component."""

    seconds: float = 1.6
    effects: tuple[Effect, ...] = ()
    """Each may have only a chance."""
    teleports: bool = False

    @property
    def is_harmful(self) -> bool:
        """A mod's effect may be."""
        names = (effect.name for effect in self.effects)
        return self.teleports or any(name in HARMFUL_EFFECTS or ":" in name for name in names)


@attrs.frozen
class Modifier:
    attribute: str
    amount: float
    operation: int = 0
    """0 adds, 1 adds that share of the sum, and 2 multiplies by one more than it."""
    slot: str = "any"
    """Where it must be to count: also mainhand, offhand, hand, armor, head, chest, legs or feet."""


@attrs.frozen
class Components:
    """Those that take the place of an item's defaults. None leaves the default.

    Before 1.20.5 there are only `unbreakable` and `attribute_modifiers`.
    """

    max_stack_size: int | None = None
    max_damage: int | None = None
    unbreakable: bool = False
    tool: Tool | None = None
    food: Food | None = None
    consumable: Consumable | None = None
    equippable: str | None = None
    """The slot: head, chest, legs, feet, offhand, or one that is not worn by players."""
    weapon: int | None = None
    """The wear for each blow."""
    attribute_modifiers: tuple[Modifier, ...] | None = None
    removed: tuple[str, ...] = ()
    """The defaults that this stack lacks, by the game's names for them, in alphabetical order."""

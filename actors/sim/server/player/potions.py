"""What each brew does to a player. The figures are from Pumpkin's assets/potion.json."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from actors.sim.server.entities.living import Living
    from actors.sim.server.player.player import Player

HEALING, HARMING = 4, 6
SHORTEST_TICKS = 20

_LASTING: Mapping[str, tuple[str, int, int, int]] = {
    "night_vision": ("night_vision", 3600, 9600, 0),
    "invisibility": ("invisibility", 3600, 9600, 0),
    "leaping": ("jump_boost", 3600, 9600, 1800),
    "fire_resistance": ("fire_resistance", 3600, 9600, 0),
    "swiftness": ("speed", 3600, 9600, 1800),
    "slowness": ("slowness", 1800, 4800, 400),
    "water_breathing": ("water_breathing", 3600, 9600, 0),
    "poison": ("poison", 900, 1800, 432),
    "regeneration": ("regeneration", 900, 1800, 450),
    "strength": ("strength", 3600, 9600, 1800),
    "weakness": ("weakness", 1800, 4800, 0),
    "luck": ("luck", 6000, 0, 0),
    "slow_falling": ("slow_falling", 1800, 4800, 0),
    **{name: (name, 3600, 0, 0) for name in ("wind_charged", "weaving", "oozing", "infested")},
}
"""The effect, and its ticks when the brew is plain, long and strong."""


def effects_of(brew: str) -> list[tuple[str, int, int]]:
    """Those that last: name, amplifier and ticks."""
    is_long, is_strong = brew.startswith("long_"), brew.startswith("strong_")
    plain = brew.removeprefix("long_").removeprefix("strong_")
    if plain == "turtle_master":
        ticks = 800 if is_long else 400
        return [("slowness", 5 if is_strong else 3, ticks), ("resistance", 2 + is_strong, ticks)]
    if plain not in _LASTING:
        return []
    name, *lengths = _LASTING[plain]
    return [(name, is_strong * (3 if name == "slowness" else 1), lengths[is_long + 2 * is_strong])]


def apply(player: Player, brew: str, share: float = 1.0, thrower: Living | None = None) -> None:
    """A splash gives only a `share`. An effect that is stronger or longer already stays."""
    strength = share * (2 if brew.startswith("strong_") else 1)
    if brew.endswith("healing"):
        player.heal(int(strength * HEALING + 0.5))
    elif brew.endswith("harming"):
        player.hurt(int(strength * HARMING + 0.5), "indirect_magic", thrower)
    for name, amplifier, whole in effects_of(brew):
        ticks, old = int(share * whole + 0.5), player.effects.active.get(name)
        has_more = old and (old.amplifier, old.ticks < 0 or old.ticks >= ticks) > (amplifier, False)
        if ticks > SHORTEST_TICKS and not has_more:
            player.effects.add(name, amplifier, ticks)

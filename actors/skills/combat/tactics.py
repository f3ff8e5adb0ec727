"""How each kind of monster is fought. A kind with no row is fought as a zombie is."""

from collections.abc import Mapping
from types import MappingProxyType

import attrs

from actors.game.daytime import time_word
from actors.gate.mobs import is_hostile
from actors.world import Entity, World

_AGGRESSIVE = 0x04  # a mob flag


@attrs.frozen(kw_only=True)
class Tactics:
    shoots: float = 0.0
    """From this far. It does not come to us, so it is shot or rushed."""
    draws: bool = False
    """It shows when it is about to shoot, and a shield stops that."""
    explodes: bool = False
    quick: bool = False
    """It is on us before a jump or a bow's draw is over, and follows as fast as we back off."""
    flies: bool = False
    """It is waited for, never chased."""
    swims: bool = False
    """It is not followed into water."""
    arrow_proof: bool = False
    calm_by_day: bool = False
    overwhelming: bool = False
    """Not to be fought unasked."""
    bane: str | None = None
    """The enchantment that hurts it most."""

    @property
    def is_worth_arrows(self) -> bool:
        return bool(self.shoots or self.explodes) and not self.arrow_proof


_UNDEAD, _SPIDER = Tactics(bane="smite"), Tactics(bane="bane_of_arthropods", quick=True)
_SKELETON = attrs.evolve(_UNDEAD, shoots=16, draws=True)
TACTICS: Mapping[str, Tactics] = MappingProxyType(
    {
        # Banes are from the game's tags sensitive_to_smite and sensitive_to_bane_of_arthropods.
        **dict.fromkeys(("zombie", "husk", "zombie_villager", "zombified_piglin"), _UNDEAD),
        **dict.fromkeys(("wither_skeleton", "zoglin"), _UNDEAD),
        **dict.fromkeys(("skeleton", "stray", "bogged", "parched"), _SKELETON),
        **dict.fromkeys(("spider", "cave_spider"), attrs.evolve(_SPIDER, calm_by_day=True)),
        **dict.fromkeys(("silverfish", "endermite", "bee"), _SPIDER),
        **dict.fromkeys(("slime", "magma_cube"), Tactics(quick=True)),
        **dict.fromkeys(
            ("warden", "ravager", "iron_golem", "piglin_brute"), Tactics(overwhelming=True)
        ),
        "creeper": Tactics(explodes=True),
        "pillager": Tactics(shoots=16, draws=True),
        "blaze": Tactics(shoots=16),
        "witch": Tactics(shoots=10),  # No shield stops a splash.
        "drowned": attrs.evolve(_UNDEAD, swims=True),
        "phantom": attrs.evolve(_UNDEAD, flies=True, quick=True),
        "wither": attrs.evolve(_UNDEAD, overwhelming=True),
        "breeze": Tactics(shoots=16, arrow_proof=True),
        # It teleports from whatever is shot at it: Pumpkin's enderman.rs.
        "enderman": Tactics(overwhelming=True, arrow_proof=True, quick=True),
    }
)
_USUAL = Tactics()


def tactics_for(mob: Entity) -> Tactics:
    tactics = TACTICS.get(mob.type.name, _USUAL)
    if mob.data.get("baby") is True:  # Half as fast again: Paper's patch to Zombie.
        tactics = attrs.evolve(tactics, quick=True)
    if tactics.swims and "trident" in mob.holding.values():
        tactics = attrs.evolve(tactics, shoots=10, draws=True)
    return tactics


def is_threat(world: World, mob: Entity) -> bool:
    """Hostile, and neither a spider at peace nor a slime too small to hurt (Pumpkin's slime.rs)."""
    if not is_hostile(mob) or (mob.type.name == "slime" and mob.data.get("size", 1) == 1):
        return False
    if tactics_for(mob).calm_by_day and time_word(world.sky.time_of_day) == "day":
        return mob.hurt_us_at > 0 or mob.has_flag("mob_flags", _AGGRESSIVE)
    return True

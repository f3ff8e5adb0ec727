"""How each kind of monster is fought. A kind with no row is fought as a zombie is."""

from collections.abc import Mapping
from types import MappingProxyType

import attrs

from actors.gate.mobs import is_at_peace, is_hostile
from actors.world import Entity, World


@attrs.frozen(kw_only=True)
class Tactics:
    shoots: float = 0.0
    """From this far. It does not come to us, so it is shot or rushed."""
    draws: bool = False
    """It shows when it is about to shoot, and a shield stops that."""
    explodes: bool = False
    quick: bool = False
    """It is on us before a jump or a bow's draw is over, and follows as fast as we back off."""
    slow: bool = False
    """It is sooner left behind than fought."""
    flies: bool = False
    """It is waited for, never chased."""
    strikes: bool = False
    """Though it shoots, it also strikes whatever comes close."""
    aloof: bool = False
    """It never comes down to us, so only a bow or its own fireball will do."""
    swims: bool = False
    """It is not followed into water."""
    needs_weapon: bool = False
    """It would kill us before our fists killed it."""
    arrow_proof: bool = False
    relentless: bool = False
    """It is faster than we can run, so we stand and fight."""
    wide: bool = False
    """It comes in packs that no shield holds off, but does not fit into a hole."""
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
        **dict.fromkeys(("zombie", "husk", "zombie_villager", "zoglin"), _UNDEAD),
        **dict.fromkeys(("skeleton", "stray", "bogged", "parched"), _SKELETON),
        **dict.fromkeys(("spider", "cave_spider", "silverfish", "endermite", "bee"), _SPIDER),
        **dict.fromkeys(("slime", "magma_cube"), Tactics(quick=True)),
        **dict.fromkeys(
            ("warden", "ravager", "iron_golem", "piglin_brute"), Tactics(overwhelming=True)
        ),
        **dict.fromkeys(("guardian", "elder_guardian"), Tactics(overwhelming=True)),
        "creeper": Tactics(explodes=True),
        "pillager": Tactics(shoots=16, draws=True),
        "blaze": Tactics(shoots=16, strikes=True, needs_weapon=True),
        "ghast": Tactics(shoots=24, flies=True, aloof=True),
        "shulker": Tactics(shoots=12, arrow_proof=True),
        "hoglin": Tactics(relentless=True, quick=True, wide=True),
        "piglin": Tactics(quick=True),
        "wither_skeleton": attrs.evolve(_UNDEAD, quick=True),
        # Each blow at one brings all the others.
        "zombified_piglin": attrs.evolve(_UNDEAD, overwhelming=True),
        "witch": Tactics(shoots=10, needs_weapon=True),  # No shield stops a splash.
        "drowned": attrs.evolve(_UNDEAD, swims=True),
        "phantom": attrs.evolve(_UNDEAD, flies=True, quick=True),
        "wither": attrs.evolve(_UNDEAD, overwhelming=True),
        "ender_dragon": Tactics(overwhelming=True, flies=True),
        "breeze": Tactics(shoots=16, arrow_proof=True),
        # It teleports from whatever is shot at it: Pumpkin's enderman.rs.
        "enderman": Tactics(relentless=True, arrow_proof=True, quick=True),
    }
)
_USUAL = Tactics()


def tactics_for(mob: Entity) -> Tactics:
    tactics = TACTICS.get(mob.type.name, _USUAL)
    if mob.data.get("baby") is True:  # Half as fast again: Paper's patch to Zombie.
        tactics = attrs.evolve(tactics, quick=True)
    if mob.type.name == "magma_cube" and mob.data.get("size", 1) in (1, 2):
        tactics = attrs.evolve(tactics, slow=True)
    if tactics.swims and "trident" in mob.holding.values():
        tactics = attrs.evolve(tactics, shoots=16, draws=True, needs_weapon=True)
    if mob.type.name == "piglin" and "crossbow" in mob.holding.values():
        tactics = attrs.evolve(tactics, shoots=8, draws=True)
    return tactics


def is_threat(world: World, mob: Entity) -> bool:
    """Hostile, and neither a spider at peace nor a slime too small to hurt (Pumpkin's slime.rs)."""
    if not is_hostile(mob) or (mob.type.name == "slime" and mob.data.get("size", 1) == 1):
        return False
    return not is_at_peace(world, mob)

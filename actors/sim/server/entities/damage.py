"""The kinds of damage, and what armour takes off them."""

from collections.abc import Mapping
from types import MappingProxyType

import attrs


@attrs.frozen
class DamageType:
    name: str
    message: str
    """Completes the translation key "death.attack."."""
    armoured: bool = False
    """Armour lessens it and is worn by it. These are also the kinds that make a player hungry."""
    is_blow: bool = False
    """It comes from a direction, so a shield can stop it."""
    knocks_back: bool = False
    enchantment: str | None = None
    """The one that protects from it in particular."""
    unstoppable: bool = False

    @property
    def is_fire(self) -> bool:
        return self.enchantment == _FIRE


_FIRE, _BLAST, _FALL = "fire_protection", "blast_protection", "feather_falling"
DAMAGE_TYPES: Mapping[str, DamageType] = MappingProxyType(
    {
        kind.name: kind
        for kind in (
            DamageType("generic", "generic"),
            DamageType("generic_kill", "genericKill", unstoppable=True),
            DamageType("out_of_world", "outOfWorld", unstoppable=True),
            DamageType("fall", "fall", enchantment=_FALL),
            DamageType("ender_pearl", "fall", enchantment=_FALL),
            DamageType("stalagmite", "stalagmite", enchantment=_FALL),
            DamageType("fly_into_wall", "flyIntoWall"),
            DamageType("drown", "drown"),
            DamageType("in_wall", "inWall"),
            DamageType("outside_border", "outsideBorder"),
            DamageType("starve", "starve"),
            DamageType("freeze", "freeze"),
            DamageType("magic", "magic"),
            DamageType("indirect_magic", "indirectMagic", knocks_back=True),
            DamageType("wither", "wither"),
            DamageType("on_fire", "onFire", enchantment=_FIRE),
            DamageType("in_fire", "inFire", True, enchantment=_FIRE),
            DamageType("campfire", "inFire", True, enchantment=_FIRE),
            DamageType("lava", "lava", True, enchantment=_FIRE),
            DamageType("hot_floor", "hotFloor", True, enchantment=_FIRE),
            DamageType("cactus", "cactus", True),
            DamageType("sweet_berry_bush", "sweetBerryBush", True),
            DamageType("mob_attack", "mob", True, True, True),
            DamageType("thorns", "thorns", True, knocks_back=True),
            DamageType("sting", "sting", True, True, True),
            DamageType("player_attack", "player", True, True, True),
            DamageType("spear", "spear", True, True, True),
            DamageType("arrow", "arrow", True, True, True, "projectile_protection"),
            DamageType("thrown", "thrown", True, True, True, "projectile_protection"),
            DamageType("trident", "trident", True, True, True, "projectile_protection"),
            DamageType("mob_projectile", "mob", True, True, True, "projectile_protection"),
            DamageType("fireworks", "fireworks", True, enchantment=_BLAST),
            DamageType("fireball", "fireball", True, True, True, _FIRE),
            DamageType("explosion", "explosion", True, True, enchantment=_BLAST),
            DamageType("player_explosion", "explosion.player", True, True, enchantment=_BLAST),
        )
    }
)


def damage_type_named(name: str) -> DamageType:
    if name not in DAMAGE_TYPES:
        raise ValueError(f"no damage type {name!r}; there are {', '.join(DAMAGE_TYPES)}")
    return DAMAGE_TYPES[name]


def after_armour(amount: float, armour: float, toughness: float = 0.0) -> float:
    """Each point takes off 4%, but a heavy blow gets past some of the points."""
    points = max(armour / 5, min(armour - amount / (2 + toughness / 4), 20.0))
    return amount * (1 - points / 25)

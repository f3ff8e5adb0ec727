"""Which mobs mean harm, and which are somebody's."""

from types import MappingProxyType

from actors.game.daytime import NIGHT
from actors.game.entities import EntityType
from actors.world import Entity, World

_ALSO_HOSTILE = frozenset({"slime", "magma_cube", "phantom", "ghast", "shulker", "hoglin"})
_NEUTRAL = frozenset({"enderman", "zombified_piglin", "piglin"})
"""Filed as hostile, but they leave alone whoever leaves them alone."""
_AGGRESSIVE = 0x04  # a mob flag
_MARKS = ("custom_name", "leashed", "saddle", "from_bucket", "trusting", "trusted_0", "trusted_1")
"""Metadata that only a player's doing sets."""
_HORSES = (
    *("horse", "donkey", "mule", "llama", "trader_llama", "skeleton_horse", "zombie_horse"),
    *("camel", "camel_husk"),
)
_TAME_PET, _TAME_HORSE, _SADDLED_HORSE, _BUILT_GOLEM = 0x04, 0x02, 0x04, 0x01
_OWNED_FLAGS = MappingProxyType(
    dict.fromkeys(_HORSES, _TAME_HORSE | _SADDLED_HORSE) | {"iron_golem": _BUILT_GOLEM}
)
"""Each family gives the bits of "flags" its own meanings."""
_PEOPLE = ("villager", "wandering_trader", "allay", "armor_stand", "mannequin")
_BORN_WITH = (0, 6, 7, 8, 12, 15)
"""A sheep's "wool": white, pink, both greys, brown or black, without the bit for sheared."""


def is_monster(kind: EntityType) -> bool:
    return kind.category == "hostile" or kind.name in _ALSO_HOSTILE


def is_hostile(entity: Entity) -> bool:
    name = entity.type.name
    by_nature = is_monster(entity.type) and name not in _NEUTRAL
    provoked = entity.hurt_us_at > float("-inf") and name != "player"
    if isinstance(angry := entity.data.get("creepy"), bool):  # An enderman shows its temper.
        provoked = angry
    return entity.living and not entity.dead and (by_nature or provoked)


def is_at_peace(world: World, mob: Entity) -> bool:
    """A spider that is after nobody, at an hour when it may be in the light."""
    if not mob.type.name.endswith("spider") or world.sky.time_of_day in NIGHT:
        return False
    return not (mob.has_flag("mob_flags", _AGGRESSIVE) or mob.hurt_us_at > float("-inf"))


def is_owned(entity: Entity) -> bool:
    kind, data = entity.type, entity.data
    bits = _TAME_PET if "owneruuid" in kind.metadata else _OWNED_FLAGS.get(kind.name, 0)
    flags = data.get("flags")
    return any(map(data.get, _MARKS)) or (isinstance(flags, int) and bool(flags & bits))


def is_person(entity: Entity) -> bool:
    """Or made by one."""
    return entity.type.name in _PEOPLE or entity.type.name.endswith("_golem")


def is_livestock(entity: Entity) -> bool:
    """Of a kind that is kept on land."""
    return entity.type.category == "animal" and entity.type.name not in _ALSO_HOSTILE


def is_tended(entity: Entity) -> bool:
    wool = entity.data.get("wool", 0)
    return (wool & 0x0F if entity.shorn_by_us and isinstance(wool, int) else wool) not in _BORN_WITH


def is_fair_game(entity: Entity) -> bool:
    """A farm animal that bears no owner's mark. `whose_mob` also looks at where it stands."""
    farmed = entity.type.name in ("cow", "pig", "sheep", "chicken", "rabbit", "cod", "salmon")
    return farmed and not is_owned(entity)

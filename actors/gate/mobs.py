"""Which mobs mean harm, and which are somebody's."""

import math
from types import MappingProxyType

import trio

from actors.game import Stack
from actors.game.daytime import NIGHT
from actors.game.entities import EntityType
from actors.world import Entity, World
from actors.world.slots import CHEST, FEET, HEAD, LEGS

_ALSO_HOSTILE = frozenset({"slime", "magma_cube", "phantom", "ghast", "shulker", "hoglin"})
_NEUTRAL = frozenset({"enderman", "zombified_piglin", "piglin"})
"""Filed as hostile, but they leave alone whoever leaves them alone."""
_PIGLINS = ("piglin", "zombified_piglin")
_AGGRESSIVE = 0x04  # a mob flag
_ANGER_SECONDS, _GUARDED_BLOCKS = 40.0, 18.0
"""Paper's patch to PiglinAi has 16 blocks, and one may be on its way to us."""
GOLD_ARMOUR = ("golden_boots", "golden_helmet", "golden_leggings", "golden_chestplate")
"""Any one piece keeps piglins friendly."""
_WORN = (HEAD, CHEST, LEGS, FEET)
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
    provoked |= name in _PIGLINS and entity.has_flag("mob_flags", _AGGRESSIVE)
    return entity.living and not entity.dead and (by_nature or provoked)


def is_at_peace(world: World, mob: Entity) -> bool:
    """A spider that is after nobody, at an hour when it may be in the light; or a piglin of either
    kind that has calmed down, or is after somebody else."""
    if mob.type.name in _PIGLINS:
        return not _is_after_us(world, mob)
    if not mob.type.name.endswith("spider") or world.sky.time_of_day in NIGHT:
        return False
    return not (mob.has_flag("mob_flags", _AGGRESSIVE) or mob.hurt_us_at > float("-inf"))


def _is_after_us(world: World, piglin: Entity) -> bool:
    def has_a_grudge(mob: Entity) -> bool:
        has_hurt_us = mob.hurt_us_at > -math.inf
        return has_hurt_us and trio.current_time() - mob.hurt_us_at < _ANGER_SECONDS

    if not piglin.has_flag("mob_flags", _AGGRESSIVE):  # The zombified lower their arms at times.
        return piglin.type.name != "piglin" and has_a_grudge(piglin)
    if piglin.type.name != "piglin" or not gold_worn(world):
        return True
    kin = (mob for mob in world.entities.mobs if mob.type == piglin.type)
    return any(mob.hit_by == world.entity_id or has_a_grudge(mob) for mob in kin)


def gold_worn(world: World) -> list[Stack]:
    return [stack for _, stack in world.slots.stacks(_WORN) if stack.name in GOLD_ARMOUR]


def guards(world: World) -> list[Entity]:
    """The piglins that would mind our breaking gold, or opening a chest."""
    reach = _GUARDED_BLOCKS
    near = world.pose.box.grown(reach, reach, reach)
    piglins = (mob for mob in world.entities.mobs if mob.type.name == "piglin")
    return [mob for mob in piglins if not (mob.dead or mob.is_baby) and mob.box.intersects(near)]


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

"""Which mobs mean harm."""

from actors.world import Entity

_ALSO_HOSTILE = frozenset({"slime", "magma_cube", "phantom", "ghast", "shulker", "hoglin"})
_NEUTRAL = frozenset({"enderman", "zombified_piglin", "piglin"})
"""Filed as hostile, but they leave alone whoever leaves them alone."""
ARCHERS = frozenset({"skeleton", "stray", "bogged", "parched", "pillager", "witch", "blaze"})
OVERWHELMING = frozenset({"warden", "wither", "ravager", "iron_golem", "enderman", "piglin_brute"})
"""Not to be fought unasked."""


def is_hostile(entity: Entity) -> bool:
    name = entity.type.name
    by_nature = (
        entity.type.category == "hostile" or name in _ALSO_HOSTILE
    ) and name not in _NEUTRAL
    provoked = entity.hurt_us_at > float("-inf") and name != "player"
    return entity.living and not entity.dead and (by_nature or provoked)


def is_fair_game(entity: Entity) -> bool:
    """Never a villager, a pet or anything that someone has named."""
    farmed = entity.type.name in ("cow", "pig", "sheep", "chicken", "rabbit", "cod", "salmon")
    return farmed and not entity.data.get("custom_name")

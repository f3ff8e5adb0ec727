"""Things, each with its direction and distance."""

from uuid import UUID

import attrs

from actors.game import EntityType, Stack, Vec3
from actors.gate.mobs import is_hostile
from actors.render.maps import Role
from actors.world import Entity, World
from actors.world.compass import bearing
from actors.world.labels import names_shown


@attrs.frozen
class Spot:
    name: str
    position: Vec3
    distance: float
    bearing: str
    count: int = 1
    """How many there are, of which this is the nearest."""


@attrs.frozen
class Sighting:
    spot: Spot
    """Named for the player, "npc", or for the kind of entity."""
    role: Role | None
    """None for what is not alive."""
    health: float | None
    stack: Stack | None
    uuid: UUID
    label: str | None = None
    """What is written over it. Anyone may have chosen that."""


def spot(name: str, position: Vec3, origin: Vec3, count: int = 1) -> Spot:
    return Spot(name, position, origin.distance(position), bearing(origin, position), count)


def sightings(
    world: World, radius: float, kind: EntityType | None = None, decorations: bool = False
) -> list[Sighting]:
    """Nearest first."""
    here, shown = world.pose.position, names_shown(world)
    seen = [
        Sighting(
            spot(world.entities.name_of(e), e.position, here),
            role_of(world, e),
            e.health,
            e.stack,
            e.uuid,
            shown.get(e),
        )
        for e in world.entities
        if not e.dead and kind in (None, e.type) and e.position.distance(here) <= radius
        if world.vision.shows(e) and (decorations or not e.is_decoration)
    ]
    return sorted(seen, key=lambda each: each.spot.distance)


def role_of(world: World, entity: Entity) -> Role | None:
    if world.entities.is_npc(entity):
        return Role.NPC
    if entity.type.name == "player":
        return Role.PLAYER
    if not entity.living or entity.type.name == "armor_stand":
        return None
    return Role.HOSTILE if is_hostile(entity) else Role.MOB

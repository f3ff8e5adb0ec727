"""Sending an angry enderman away: stared at from close by, it teleports (Pumpkin's enderman.rs).

A shield is safe against one, since our blow follows its own. Another would strike meanwhile.
"""

from actors.gate.mobs import is_hostile
from actors.movement.gaze import face_of
from actors.skills.combat import ledges, weapons
from actors.world import Entity, World
from actors.world.sight import cast

FRAIL, _STILL_TICKS = 9.0, 6
_LEAVES_WITHIN, _A_DASH, _A_STRIDE = 4.0, 7.0, 0.3


def angry_endermen(world: World, within: float) -> list[Entity]:
    """Nearest first."""
    here = world.pose.position
    mobs = (mob for mob in world.entities.of_kind("enderman") if is_hostile(mob) and not mob.dead)
    near = (mob for mob in mobs if mob.position.distance(here) < within)
    return sorted(near, key=lambda mob: mob.position.distance(here))


def one_too_many(world: World) -> Entity | None:
    """Any but the weakest; and that too if its next blow or two could be our death."""
    eye, mobs = world.pose.eye, angry_endermen(world, _LEAVES_WITHIN)
    mobs = [mob for mob in mobs if not cast(world.terrain, eye, face_of(mob), solid_only=True)]
    if len(mobs) != 1:
        return max(mobs, key=lambda mob: (mob.health or 0.0, mob.id), default=None)
    is_frail = world.vitals.health <= FRAIL and weapons.has_shield(world)
    return mobs[0] if is_frail or ledges.is_at_one(world, world.pose.position) else None


def is_another_coming(world: World, foe: Entity) -> bool:
    """It would be upon us before the shield was up again."""
    here = world.pose.position
    others = (mob for mob in angry_endermen(world, _A_DASH) if mob is not foe)
    return any(
        _LEAVES_WITHIN < mob.position.distance(here) < mob.came_from.distance(here) - _A_STRIDE
        for mob in others
        if world.entities.ticks - mob.moved_on < _STILL_TICKS
    )

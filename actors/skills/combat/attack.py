"""Attacking one entity until the server shows it dead."""

from collections.abc import Iterable

import attrs

from actors.body.body import Body
from actors.game import Vec3
from actors.gate import check_blow, may_strike, only_somebodys, whose_mob
from actors.gate.mobs import is_at_peace, is_fair_game, is_hostile, is_monster
from actors.hands.wielding import can_touch
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.skills.combat.fighter import fighting
from actors.skills.combat.tactics import tactics_for
from actors.world import Entity, World
from actors.world.search import find_entity

CHASE_BLOCKS = 24.0
SINGLE_OUT = "look farther off, or attack it by its x,y,z"
_A_STEP, _STRAYS = 1.5, 3.0
MOST_MISSES = 5
_MOST_DEAD_ENDS, _WAIT_SECONDS = 4, 0.5


@attrs.frozen
class Kill:
    name: str
    position: Vec3


def choose_target(world: World, who: str | None, at: Vec3 | None = None) -> Entity:
    """The one `at` a place, else `who`, else the nearest monster or farm animal.

    Only a place or a player's name singles one out. Otherwise it is wild or ours.
    """
    if who is None:
        return _nearest_target(world) if at is None else _one_at(world.entities.mobs, at)
    target = find_entity(world, who)
    name = world.entities.name_of(target)
    if not target.living:
        raise BodyError(f"{name} is not alive", reason=Reason.NO_TARGET, hint="name a mob")
    if target.type.name == "player":
        return target if at is None else _one_at([target], at)
    alike = [mob for mob in world.entities.mobs if mob.type == target.type and not mob.dead]
    if at is not None:
        return _one_at(alike, at)
    if free := _nearest_free(world, alike):
        return free
    raise only_somebodys(name, target.position.cell, whose_mob(world, target), SINGLE_OUT)


def _one_at(mobs: Iterable[Entity], at: Vec3) -> Entity:
    near = [mob for mob in mobs if not mob.dead and mob.position.distance(at) <= _STRAYS]
    if not near:
        raise BodyError(
            f"there is no such target within {_STRAYS:.0f} blocks of {at.cell}",
            reason=Reason.NO_TARGET,
            hint="it may have moved; look around",
        )
    return min(near, key=lambda mob: mob.position.distance(at))


def _nearest_free(world: World, mobs: list[Entity]) -> Entity | None:
    mobs.sort(key=lambda mob: mob.position.distance(world.pose.position))
    return next((mob for mob in mobs if may_strike(world, mob)), None)


def _nearest_target(world: World) -> Entity:
    here = world.pose.position
    mobs = [e for e in world.entities if e.living and not e.dead and e.type.name != "player"]
    arms_length = world.vitals.entity_reach + _A_STEP
    spared: list[Entity] = []
    mobs = [mob for mob in mobs if not is_at_peace(world, mob)]
    for wanted, radius in ((is_hostile, CHASE_BLOCKS), (is_fair_game, arms_length)):
        near = [mob for mob in mobs if wanted(mob) and mob.position.distance(here) <= radius]
        if free := _nearest_free(world, near):
            return free
        spared += near
    if spared:
        mob = spared[0]
        raise only_somebodys(mob.type.name, mob.position.cell, whose_mob(world, mob), SINGLE_OUT)
    raise BodyError(
        f"there is no monster within {CHASE_BLOCKS:.0f} blocks, and no farm animal within reach",
        reason=Reason.NO_TARGET,
        hint='name the target with "who"',
    )


async def attack(body: Body, target: Entity) -> Kill:
    """Chase and strike until it dies. Raises `BodyError` if it gets away or cannot be hurt."""
    world, progress = body.world, body.progress
    name, misses, dead_ends = world.entities.name_of(target), 0, 0
    progress.target = name

    def count_hits(message: m.Message) -> None:
        nonlocal misses
        if isinstance(message, m.Damage) and message.entity_id == target.id:
            progress.hits += message.attacker_id == world.entity_id
            misses = 0
        if target.health is not None and target.health != progress.target_health:
            progress.target_health, misses = target.health, 0

    check_blow(world, target, body.intent)
    means_harm = is_hostile(target) or is_monster(target.type)
    with world.listening(count_hits):
        async with fighting(body, shielded=means_harm) as fighter:
            while not target.dead:
                _check_pursuable(world, target, name, misses)
                try:
                    if await fighter.step(target):
                        misses, dead_ends = misses + 1, 0
                except BodyError as error:
                    # It may be falling, or on its way to us.
                    dead_ends += 1
                    if error.reason != Reason.UNREACHABLE or dead_ends > _MOST_DEAD_ENDS:
                        raise
                    await world.until(lambda: target.dead, _WAIT_SECONDS)
    if not progress.hits:
        raise BodyError(
            f"{name} died, but the server shows no blow of ours",
            reason=Reason.CHANGED,
            hint="read the recent events",
        )
    return Kill(name, target.position)


async def fend_off(body: Body, foe: Entity) -> None:
    """Fight it for as long as it is in reach."""
    async with fighting(body) as fighter:
        while can_touch(body.world, foe) and not foe.dead:
            await fighter.step(foe)


def _check_pursuable(world: World, target: Entity, name: str, misses: int) -> None:
    if world.entities.get(target.id) is not target:
        raise BodyError(
            f"{name} is gone, with no sign that it died",
            reason=Reason.GONE,
            hint="read the recent events",
        )
    here = world.pose.position
    there = target.position._replace(y=here.y) if tactics_for(target).flies else target.position
    if (distance := there.distance(here)) > CHASE_BLOCKS:
        raise BodyError(
            f"{name} is {distance:.0f} blocks away, and we chase for {CHASE_BLOCKS:.0f}",
            reason=Reason.OUT_OF_REACH,
            hint="go toward it first",
        )
    if misses > MOST_MISSES:
        raise BodyError(
            f"the server shows no harm to {name} from {MOST_MISSES} blows in a row",
            reason=Reason.SERVER_REFUSED,
            hint="it may be protected",
        )

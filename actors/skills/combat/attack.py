"""Attacking one entity until the server shows it dead."""

from collections.abc import Iterable

import attrs

from actors.body.body import Body
from actors.game import Box, Stack, Vec3
from actors.gate import check_blow, may_strike, only_somebodys, whose_mob
from actors.gate.mobs import is_fair_game, is_hostile
from actors.hands.wielding import (
    SPEAR_NEAREST,
    can_touch,
    gap_to,
    in_sight,
    is_spear,
    nearest_point,
)
from actors.movement import Goal
from actors.movement.dash import dash
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.skills.travel.goto import or_reaching_across
from actors.world import Entity, World
from actors.world.search import find_entity
from actors.world.slots import CARRIED, OFF_HAND

CHASE_BLOCKS = 24.0
SINGLE_OUT = "look farther off, or attack it by its x,y,z"
_A_STEP, _STRAYS = 1.5, 3.0
MOST_MISSES = 5
_MOST_DEAD_ENDS, _WAIT_SECONDS = 4, 0.5
_DASH_BLOCKS = 20.0
_WITHIN_REACH = 0.4
"""We keep a monster this far inside our reach. Its own arm is about 1.4, middle to middle."""
_SWEEP = 1.5
"""With room for where they may have got to since the server last said."""
_SPEAR_LINE = 3.0
"""A stab covers 2 to 4.5 blocks from the eyes, and its target is somewhere among them."""
_DEAREST_CHASE = 400.0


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
    await draw_weapon(body)
    with world.listening(count_hits), body.motor.driving(body.lease):
        while not target.dead:
            _check_pursuable(world, target, name, misses)
            try:
                if await fight_step(body, target):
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
    await draw_weapon(body)
    with body.motor.driving(body.lease):
        while can_touch(body.world, foe) and not foe.dead:
            await fight_step(body, foe)


def _check_pursuable(world: World, target: Entity, name: str, misses: int) -> None:
    if world.entities.get(target.id) is not target:
        raise BodyError(
            f"{name} is gone, with no sign that it died",
            reason=Reason.GONE,
            hint="read the recent events",
        )
    if (distance := target.position.distance(world.pose.position)) > CHASE_BLOCKS:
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


async def draw_weapon(body: Body, target: Entity | None = None) -> None:
    """The most damage a second; among equals, something that does not wear out.

    Given a `target` in reach, only what suits it where it stands.
    """
    slots = body.world.slots

    def merit(slot: int) -> tuple[float, bool]:
        stack = slots[slot]
        if stack is None:
            return 2.0, True
        spared = slots.is_only_anothers(stack) or stack.is_about_to_break
        if spared or (target and not _suits(body.world, stack, target)):
            return 0.0, False
        # A victim is immune for half a second after each hit.
        damage = stack.traits.attack_damage + 0.5 * stack.enchantments.get("sharpness", 0)
        return damage * min(stack.traits.attack_speed, 2.0), not stack.traits.max_damage

    await body.hold(max((slots.held_slot, *CARRIED), key=merit))


async def fight_step(body: Body, target: Entity, *, hold: bool = False) -> bool:
    """One beat of a fight: strike, or else guard, keep off or close in. True if we struck.

    To `hold` is to wait for it instead of closing in.
    """
    world, wielder = body.world, body.hands.wielder
    distance = target.position.distance(world.pose.position)
    if not can_touch(world, target):
        if hold:
            _face(body, target, advance=False)
        await (body.motor.tick() if hold else _close_in(body, target))
        return False
    if not _suits(world, world.slots.held, target):
        await draw_weapon(body, target)
    charge = wielder.seconds_to_charge
    shield = world.slots[OFF_HAND]
    has_shield = shield and shield.name == "shield" and not shield.is_about_to_break
    if charge > 0.3 and has_shield and is_hostile(target):
        await _guard(body, target)
    elif charge > 0:
        too_near = distance < world.vitals.entity_reach - _WITHIN_REACH
        if not (is_hostile(target) and too_near and _back_off(body, target)):
            _face(body, target, advance=not is_hostile(target) and distance > _chase_to(world))
        await body.motor.tick()
    else:
        _face(body, target, advance=world.pose.sprinting)
        if await wielder.strike(target, body.lease, body.intent):
            body.progress.swings += 1
            return True
    return False


def _chase_to(world: World) -> float:
    return SPEAR_NEAREST + 1.2 if is_spear(world.slots.held) else 2.0


def _suits(world: World, weapon: Stack | None, target: Entity) -> bool:
    """A sword also hurts whoever is within a block of its target, a spear all along its line."""
    if weapon and weapon.is_about_to_break:
        return False
    if is_spear(weapon):
        line = target.box.grown(_SPEAR_LINE, 1.0, _SPEAR_LINE)
        return gap_to(world, target) >= SPEAR_NEAREST and not _has_bystander(world, target, line)
    if weapon is not None and weapon.name.endswith("_sword"):
        return not _has_bystander(world, target, target.box.grown(_SWEEP, 0.5, _SWEEP))
    return True


def _has_bystander(world: World, target: Entity, within: Box) -> bool:
    return any(
        other is not target
        and other.living
        and other.box.intersects(within)
        and not ((is_hostile(other) or is_fair_game(other)) and may_strike(world, other))
        for other in world.entities
    )


def _face(body: Body, target: Entity, *, advance: bool) -> None:
    if not (advance and dash(body.world, body.motor, body.planner, target.position, body.lease)):
        body.motor.release(body.lease)
    body.motor.turn(*body.world.pose.angles_to(nearest_point(body.world, target)), body.lease)


def _back_off(body: Body, target: Entity) -> bool:
    here = body.world.pose.position
    away = here.offset(here.x - target.position.x, 0.0, here.z - target.position.z)
    return dash(body.world, body.motor, body.planner, away, body.lease, backwards=True)


async def _guard(body: Body, target: Entity) -> None:
    wielder = body.hands.wielder
    async with wielder.using(body.lease, body.intent, off_hand=True):
        while wielder.seconds_to_charge > 0 and not target.dead:
            _face(body, target, advance=False)
            await body.motor.tick()


async def _close_in(body: Body, target: Entity) -> None:
    """Straight at it over open ground, else by a route that is dropped once it has moved on."""
    world, start = body.world, target.position
    near = start.distance(world.pose.position) < _DASH_BLOCKS
    level = abs(start.y - world.pose.position.y) < 2.5
    clear = near and level and in_sight(world, target.eye)
    if clear and dash(world, body.motor, body.planner, start, body.lease):
        await body.motor.tick()
        return
    body.motor.release(body.lease)

    def outdated() -> bool:
        moved = target.position.distance(start) > 1.5 + start.distance(world.pose.position) / 4
        return moved or target.dead or can_touch(world, target) or not world.entities.get(target.id)

    goals = [Goal.near(start, 1.0, 1.5, 1.5)]
    async with or_reaching_across(body, target):
        await body.travel_until(outdated, goals, max_cost=_DEAREST_CHASE, dig=False, place=False)
    await body.motor.tick()

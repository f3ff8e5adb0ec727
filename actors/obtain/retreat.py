"""Leaving a blaze spawner alive: when to go, where to, and healing there."""

import math
from functools import partial

import numpy as np
import trio

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.game.groups import meals
from actors.gate import may_strike
from actors.hands.wielding import can_touch, in_sight
from actors.movement import Goal
from actors.obtain import danger
from actors.obtain.run import ObtainRun
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason, off_loop, trying_target
from actors.skills.combat.fighter import fighting
from actors.skills.combat.tactics import tactics_for
from actors.skills.combat.weapons import has_shield
from actors.skills.combat.windups import is_under_fire
from actors.skills.items import use
from actors.world import Entity, Terrain, World, glimpses
from actors.world.limits import Area

BLAZE, FLOOR = "blaze", "nether_bricks"
STRIKES, BESIDE, STRUCK_FROM, DEAREST_WALK = 2.1, 3.0, 8.0, 400.0
_OUT_OF_RANGE, _MOST_COVERS = 18, 12
"""A spawner works while a player is within 16."""
_RETREATS_AT, _RETREATS_BURNING_AT, _RESTED, _HEALING_FOOD = 13.0, 15.0, 19.0, 18
_HEALS_WITHIN_SECONDS, _WITHDRAWS_WITHIN_SECONDS = 8.0, 45.0


def blazes_at_hand(world: World) -> list[Entity]:
    near = danger.monsters_near(world, world.pose.position, BESIDE)
    return [mob for mob in near if mob.type.name == BLAZE and in_sight(world, mob.eye)]


def can_beat_off(body: Body, blaze: Entity) -> bool:
    """One within striking distance keeps up with us, until a blow throws it back."""
    is_charged = body.hands.wielder.seconds_to_charge <= 0
    return is_charged and blaze.position.distance(body.world.pose.position) < STRIKES


def is_weak(world: World) -> bool:
    vitals = world.vitals
    is_ebbing = vitals.burning or "wither" in vitals.effects
    return vitals.health <= (_RETREATS_BURNING_AT if is_ebbing else _RETREATS_AT)


def is_hungry(world: World) -> bool:
    vitals = world.vitals
    return vitals.food < _HEALING_FOOD and vitals.health < _RESTED and _has_food(world)


def _has_food(world: World) -> bool:
    carried = world.slots.totals()
    return any(carried[name] for name in meals(world.game))


async def rest(body: Body, run: ObtainRun, spawner: BlockPos) -> None:
    """Under cover, where the reflexes feed us. Raises `BodyError` if we cannot heal."""
    world, vitals = body.world, body.world.vitals
    run.tell(", once we have healed")
    await _eat_first(body)
    await withdraw(body, spawner)
    body.lease.on_guard = False
    healed_at, patience = trio.current_time(), world.pace.scaled(_HEALS_WITHIN_SECONDS)
    async with fighting(body) as fighter:
        while (health := vitals.health) < _RESTED and trio.current_time() - healed_at < patience:
            if not await fighter.ward_off_fire():
                await fighter.stand_easy(None)
            healed_at = trio.current_time() if vitals.health > health else healed_at
    run.tell()
    if vitals.health <= _RETREATS_BURNING_AT and not _has_food(world):
        raise BodyError(
            f"our health is {vitals.health:.0f} and we have no food, so blazes would kill us",
            reason=Reason.DANGEROUS,
            hint="get food, then ask again",
        )


async def _eat_first(body: Body) -> None:
    """A full stomach heals as fast as fire burns, and the way to cover is long."""
    world, carried = body.world, body.world.slots.materials()
    foods = [world.game.items.named(name) for name in meals(world.game) if carried[name]]
    is_clear = not danger.monsters_near(world, world.pose.position, BESIDE)
    is_clear = is_clear and not is_under_fire(world)
    if foods and is_clear and is_weak(world) and world.vitals.food < use.FULL_FOOD:
        with trying_target(Reason.UNCONFIRMED):
            await use.use_item(body, max(foods, key=lambda item: item.saturation), 0.0)


async def withdraw(body: Body, spawner: BlockPos) -> None:
    """To where the spawner stops, and no blaze sees us."""
    world = body.world
    blazes = [mob for mob in world.entities.mobs if mob.type.name == BLAZE and not mob.dead]
    eyes = [mob.eye for mob in blazes if in_sight(world, mob.eye)]
    if not eyes and world.pose.position.distance(spawner.centre) >= _OUT_OF_RANGE - 1:
        return
    body.lease.on_guard = True
    look = partial(_covers, world.terrain.frozen(), spawner, world.pose.position, eyes)
    goals = [Goal.near(at, 0.0) for at in await off_loop(look)]
    with trio.move_on_after(world.pace.scaled(_WITHDRAWS_WITHIN_SECONDS)):
        cells = [mob.position.cell for mob in blazes]
        arms = tuple(Area(at.offset(-2, -1, -2), at.offset(2, 2, 2)) for at in cells)
        for walker in (body.on_foot(avoid=arms), body.on_foot()) if goals else ():
            if await _fight_through(walker, goals, DEAREST_WALK):
                break
        else:
            await _fight_through(body, [Goal.away_from(spawner.centre, _OUT_OF_RANGE)], math.inf)


async def _fight_through(body: Body, goals: list[Goal], dearest: float) -> bool:
    """Cut down what is in reach, unless it is a crowd, and block shots. False with no way."""
    world = body.world

    def in_reach() -> Entity | None:
        near = danger.monsters_near(world, world.pose.position, STRUCK_FROM)
        crowd = blazes if len(blazes := blazes_at_hand(world)) > 1 else []
        crowd = [mob for mob in crowd if not can_beat_off(body, mob)]
        foes = (mob for mob in near if not (tactics_for(mob).overwhelming or mob in crowd))
        return next((mob for mob in foes if can_touch(world, mob) and may_strike(world, mob)), None)

    async with fighting(body) as fighter:

        def is_pressed() -> bool:
            can_block = has_shield(world) and fighter.is_shot_at() and not blazes_at_hand(world)
            return bool(in_reach()) or can_block

        with Catching(*NO_ROUTE):
            while True:
                if foe := in_reach():
                    await fighter.step(foe, world.pose.position)
                elif not (is_pressed() and await fighter.ward_off_shot()):
                    await fighter.lower_shield()
                    if await body.travel_until(is_pressed, goals, max_cost=dearest):
                        return True
    return False


def _covers(terrain: Terrain, spawner: BlockPos, here: Vec3, eyes: list[Vec3]) -> list[Vec3]:
    """Places on the fortress's floor."""
    reach, blocks = _OUT_OF_RANGE + 10, terrain.blocks
    low = spawner.offset(-reach, -10, -reach)
    states = terrain.region(low, spawner.offset(reach, 6, reach))
    air = blocks.is_air[states]
    floors = np.argwhere((states[:-2] == blocks.state(FLOOR)) & air[1:-1] & air[2:])
    feet = floors[:, (2, 0, 1)] + np.add(low, (0.5, 1.0, 0.5))
    feet = feet[np.linalg.norm(feet - spawner.centre, axis=1) >= _OUT_OF_RANGE]
    for eye in (spawner.centre.offset(0.0, 1.0, 0.0), *eyes):
        feet = np.delete(
            feet, glimpses.in_sight(terrain, eye, feet + np.array([0, 1.6, 0])), axis=0
        )
    return sorted((Vec3(*at) for at in feet.tolist()), key=here.distance)[: 3 * _MOST_COVERS : 3]

"""Monsters: noticing them, running from them and fighting them off."""

import math
from functools import partial

import trio

from actors.auto.settings import OnThreat, Reflexes
from actors.auto.urge import Urge
from actors.digging.wielding import can_touch, in_sight
from actors.game import Vec3
from actors.movement import Goal
from actors.runtime import BodyError, Priority
from actors.skills import Body, fighting
from actors.skills.mobs import ARCHERS, OVERWHELMING, is_hostile
from actors.watchdog import LOW_HEALTH
from actors.world import Entity, World

_NOTICE_BLOCKS = 8.0
_BOWSHOT = 17.0
_CREEPER_BLOCKS = 5.5
_SAFE_BLOCKS = 18.0
_GRUDGE_SECONDS = 4.0
_FLIGHT_LEG = 14.0
_LONGEST_SECONDS = 30.0
"""After that we stand and think again, and a waiting call gets its turn."""
_ESCAPE_TURNS = (0, 35, -35, 70, -70, 105, -105)


def threats(world: World, radius: float = _NOTICE_BLOCKS) -> list[Entity]:
    """Monsters that can get at us, nearest first."""
    here, now = world.pose.position, trio.current_time()

    def threatens(mob: Entity, distance: float) -> bool:
        if now - mob.hurt_us_at < _GRUDGE_SECONDS:
            return True
        reach = max(radius, _BOWSHOT) if mob.type.name in ARCHERS else radius
        return distance <= reach and in_sight(world, mob.eye)

    near = [
        (distance, mob.id, mob)
        for mob in world.entities
        if (distance := math.dist(mob.position, here)) <= fighting.CHASE_BLOCKS and is_hostile(mob)
    ]
    return [mob for distance, _, mob in sorted(near) if threatens(mob, distance)]


def response(
    world: World, seen: list[Entity], settings: Reflexes, *, attacking: bool
) -> Urge | None:
    """`attacking` means that the model has itself asked for a fight."""
    if not seen or world.vitals.may_fly:
        return None
    nearest, health = seen[0], world.vitals.health
    hurt = trio.current_time() - max(mob.hurt_us_at for mob in seen) < _GRUDGE_SECONDS
    if creeper := _close_creeper(world, seen, attacking):
        alarm = f"a creeper is {_distance(world, creeper):.0f} blocks away"
        return Urge("fleeing a creeper", Priority.EMERGENCY, _flee_creepers, alarm, rank=2)
    if health <= LOW_HEALTH:
        alarm = f"health is {health:.0f} with {describe(world, nearest)}"
        return Urge("fleeing", Priority.EMERGENCY, flee, alarm, rank=2)
    if settings.on_threat is OnThreat.WAKE or attacking:
        return None
    priority = Priority.EMERGENCY if hurt and settings.danger_stop_work else Priority.JOB
    if settings.on_threat is OnThreat.FLEE or any(m.type.name in OVERWHELMING for m in seen):
        return Urge("fleeing", priority, flee, describe(world, nearest), rank=1)
    if any(mob.type.name != "creeper" for mob in seen):
        return Urge("defending", priority, _defend, describe(world, nearest), rank=1)
    return None


def describe(world: World, mob: Entity) -> str:
    return f"a {mob.type.name} {_distance(world, mob):.0f} blocks away at {mob.position.cell}"


def _distance(world: World, mob: Entity) -> float:
    return mob.position.distance(world.pose.position)


def _close_creeper(world: World, seen: list[Entity], attacking: bool) -> Entity | None:
    for mob in seen:
        if mob.type.name == "creeper":
            swelling = mob.data.get("swell_dir") == 1
            if swelling or (not attacking and _distance(world, mob) <= _CREEPER_BLOCKS):
                return mob
    return None


async def _defend(body: Body) -> None:
    world = body.world
    await fighting.draw_weapon(body)
    with body.motor.driving(body.lease), trio.move_on_after(_LONGEST_SECONDS):
        while foes := [mob for mob in threats(world) if mob.type.name != "creeper"]:
            target = next((mob for mob in foes if can_touch(world, mob)), foes[0])
            try:
                await fighting.spar(body, target)
            except BodyError as error:
                if error.reason not in ("unreachable", "stuck", "unloaded"):
                    raise
                if target.type.name in ARCHERS:
                    await flee(body)
                    return
                await body.motor.tick()


async def _flee_creepers(body: Body) -> None:
    await flee(body, only="creeper")


async def flee(body: Body, only: str | None = None) -> None:
    """Run until no monster (of the kind) is near enough to follow."""
    world = body.world

    def pursuers() -> list[Entity]:
        return [mob for mob in threats(world, _SAFE_BLOCKS) if only in (None, mob.type.name)]

    with trio.move_on_after(_LONGEST_SECONDS):
        while chasing := pursuers():
            leg_ends = trio.current_time() + 1.5
            enough = partial(lambda end: trio.current_time() >= end, leg_ends)
            try:
                await body.travel_until(
                    enough, _escapes(world, chasing), dig=False, place=False, max_cost=200.0
                )
            except BodyError as error:
                if error.reason not in ("unreachable", "stuck", "unloaded"):
                    raise
                await _at_bay(body, chasing[0])


async def _at_bay(body: Body, mob: Entity) -> None:
    """With nowhere to run, a blow at least knocks it back."""
    await fighting.draw_weapon(body)
    with body.motor.driving(body.lease), trio.move_on_after(1.0):
        while True:
            await (fighting.spar(body, mob) if can_touch(body.world, mob) else body.motor.tick())


def _escapes(world: World, chasing: list[Entity]) -> list[Goal]:
    """Spots away from the pursuers that are also clear of every other monster we know of."""
    here = world.pose.position
    away_x = sum((here.x - mob.position.x) / max(_distance(world, mob), 1) ** 2 for mob in chasing)
    away_z = sum((here.z - mob.position.z) / max(_distance(world, mob), 1) ** 2 for mob in chasing)
    monsters = [mob.position for mob in world.entities if is_hostile(mob)]

    def spot(turn: float) -> Vec3:
        angle = math.atan2(away_z, away_x) + math.radians(turn)
        return here.offset(_FLIGHT_LEG * math.cos(angle), 0.0, _FLIGHT_LEG * math.sin(angle))

    spots = sorted(map(spot, _ESCAPE_TURNS), key=lambda at: -min(map(at.distance, monsters)))
    return [Goal.near(at, 3.0, 10.0, 10.0) for at in spots[:3]]

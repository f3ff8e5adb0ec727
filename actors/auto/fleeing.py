"""Running from monsters: whither, and how far."""

import math
from collections.abc import Collection
from typing import Protocol

import trio

from actors.body import Body
from actors.game import Vec3
from actors.gate import may_strike
from actors.gate.mobs import is_hostile
from actors.hands.wielding import can_touch
from actors.movement import Goal
from actors.runtime import NO_ROUTE, Catching
from actors.skills.combat import attack
from actors.world import Entity, World

_SAFE_BLOCKS = 18.0
_FLIGHT_LEG, _LEG_SECONDS = 14.0, 1.5
_ESCAPE_TURNS = (0, 35, -35, 70, -70, 105, -105)


class Pursuers(Protocol):
    def seen(self, radius: float) -> list[Entity]: ...

    def disregard(self, mob: Entity) -> None: ...


async def flee(body: Body, pursuers: Pursuers, only: Collection[str] = ()) -> None:
    """Run until no monster (of those kinds) is near enough to follow."""
    world = body.world
    while chasing := [m for m in pursuers.seen(_SAFE_BLOCKS) if not only or m.type.name in only]:
        farther = _distance(world, chasing[0]) + _FLIGHT_LEG / 2
        anywhere = [Goal.away_from(chasing[0].position, farther)]
        if not (await _run(body, _escapes(world, chasing)) or await _run(body, anywhere)):
            await _when_cornered(body, pursuers, chasing)


async def _when_cornered(body: Body, pursuers: Pursuers, chasing: list[Entity]) -> None:
    """With nowhere to run, a blow at least knocks one back."""
    world, nearest = body.world, chasing[0]
    if can_touch(world, nearest) and may_strike(world, nearest):
        await attack.fend_off(body, nearest)
    else:
        for mob in chasing:
            pursuers.disregard(mob)
    await body.motor.tick()


async def _run(body: Body, goals: list[Goal]) -> bool:
    """One leg of a flight. False if there is no way to any of `goals`."""
    leg_ends = trio.current_time() + body.world.pace.scaled(_LEG_SECONDS)
    with Catching(*NO_ROUTE) as leg:
        await body.travel_until(lambda: trio.current_time() >= leg_ends, goals, max_cost=200.0)
    return leg.error is None


def _distance(world: World, mob: Entity) -> float:
    return mob.position.distance(world.pose.position)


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

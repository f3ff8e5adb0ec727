"""Running from monsters, no farther than we must, and going back afterwards."""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary, WeakSet

import attrs
import trio

from actors.auto.escapes import SAFE_BLOCKS, way_out
from actors.auto.reflex import Reflex
from actors.body import Body
from actors.game import BlockPos, Vec3
from actors.gate import may_strike
from actors.gate.mobs import is_hostile
from actors.hands.wielding import can_touch
from actors.movement import Goal
from actors.runtime import NO_ROUTE, Catching, Priority
from actors.skills.combat import attack, weapons
from actors.skills.combat.fighter import Fighter, fighting
from actors.skills.combat.tactics import tactics_for
from actors.world import Entity, World

_LEG_STEPS, _LEG_SECONDS, _DEAREST_LEG = 9, 1.5, 200.0
_HEEDED_BLOCKS, _BESIDE_THE_POST, _AT_THE_POST = 32.0, 8.0, 2.0
_SAME_FLIGHT_SECONDS, _BREATHER_SECONDS, _RUSH_SECONDS = 15.0, 2.0, 10.0
_MOVED_AWAY, _ON_OUR_HEELS = 16.0, 5.0
_MOST_RETURNS = 3
_DEAREST_RUSH = 70.0
"""In ticks. A longer way to an archer leads past others."""


class Pursuers(Protocol):
    def seen(self, radius: float) -> list[Entity]: ...

    def disregard(self, mob: Entity) -> None: ...


@attrs.define
class _Post:
    """Where a flight began. One that soon follows keeps it, or they would add up to any length."""

    point: Vec3
    fled_to: Vec3
    fled_at: float
    pursuers: WeakSet[Entity] = attrs.Factory(WeakSet)
    returns: int = _MOST_RETURNS
    """How many more times we try to go back."""
    cornered_at: float = -math.inf
    """When we turned on an archer. Each wound begins the reflex anew, and must not turn us back."""

    def is_near(self, world: World) -> bool:
        """Not after a death or a teleport."""
        return self.fled_to.distance(world.pose.position) <= _MOVED_AWAY


_posts = WeakKeyDictionary[World, _Post]()


async def flee(
    body: Body, pursuers: Pursuers, only: Collection[str], until: Callable[[], bool]
) -> None:
    """Run until no monster (of those kinds) is near enough to follow, or `until`."""
    world = body.world
    post, rush_seconds = _post_for(world), world.pace.scaled(_RUSH_SECONDS)

    def chasers() -> list[Entity]:
        return [mob for mob in pursuers.seen(SAFE_BLOCKS) if not only or mob.type.name in only]

    try:
        async with fighting(body, shielded=False) as fighter:
            fighter.dearest = _DEAREST_RUSH
            while (chasing := chasers()) and not until():
                post.pursuers |= chasing
                since = trio.current_time() - post.cornered_at
                if since < rush_seconds and await _rush(world, fighter, chasing):
                    continue
                if _must_ward_off(world, fighter) and await fighter.ward_off_shot():
                    continue
                await fighter.lower_shield()
                monsters = [mob.position for mob in _monsters(world, world.pose.position)]
                archers = [mob.eye for mob in chasing if tactics_for(mob).shoots]
                way = way_out(world, body.planner.standing().cell, monsters, post.point, archers)
                if way and await _run(body, fighter, way[:_LEG_STEPS][-1], until):
                    continue
                # In a corner an archer hits us sooner or later. One that we fought in vain is left.
                if since > 2 * rush_seconds and await _rush(world, fighter, chasing):
                    post.cornered_at = trio.current_time()
                else:
                    await fighter.lower_shield()
                    await _when_cornered(body, pursuers, chasing)
    finally:
        post.fled_to, post.fled_at = world.pose.position, trio.current_time()


def give_up_post(world: World) -> None:
    """A call, a job or a player now says where we go."""
    if post := _posts.get(world):
        post.returns = 0


def going_back(world: World) -> list[Reflex]:
    """To where a flight began, once the monsters have left it."""
    post = _posts.get(world)
    if not post or not post.returns or trio.current_time() - post.fled_at < _BREATHER_SECONDS:
        return []
    if not post.is_near(world) or post.point.distance(world.pose.position) <= _AT_THE_POST:
        post.returns = 0
    if not post.returns or _is_beset(world, post):
        return []
    return [Reflex("going back", Priority.IDLE, partial(_go_back, post=post))]


def _post_for(world: World) -> _Post:
    here, now, post = world.pose.position, trio.current_time(), _posts.get(world)
    is_kept = post and (post.returns or now - post.fled_at < _SAME_FLIGHT_SECONDS)
    if not (post and is_kept and (post.is_near(world) or post.point.distance(here) < _MOVED_AWAY)):
        post = _posts[world] = _Post(here, here, now)
    post.returns = _MOST_RETURNS
    return post


def _is_beset(world: World, post: _Post) -> bool:
    return any(
        mob.position.distance(post.point)
        < (SAFE_BLOCKS if mob in post.pursuers else _BESIDE_THE_POST)
        for mob in _monsters(world, post.point)
        if mob in post.pursuers or abs(mob.position.y - post.point.y) < _BESIDE_THE_POST / 2
    )


async def _go_back(body: Body, post: _Post) -> None:
    post.returns -= 1
    try:
        await body.travel([Goal.near(post.point, 1.0)])
    finally:
        post.fled_to = body.world.pose.position


def _monsters(world: World, point: Vec3) -> list[Entity]:
    near = (m for m in world.entities.mobs if math.dist(m.position, point) <= _HEEDED_BLOCKS)
    return list(filter(is_hostile, near))


async def _when_cornered(body: Body, pursuers: Pursuers, chasing: list[Entity]) -> None:
    """With nowhere better to be, a blow at least knocks one back."""
    world, nearest = body.world, chasing[0]
    if can_touch(world, nearest) and may_strike(world, nearest):
        await attack.fend_off(body, nearest)
    else:
        for mob in chasing:
            pursuers.disregard(mob)
    await body.motor.tick()


async def _rush(world: World, fighter: Fighter, chasing: list[Entity]) -> bool:
    """One beat of attacking an archer. False if we cannot."""
    archer = next((mob for mob in chasing if tactics_for(mob).shoots), None)
    if not (archer and weapons.is_armed(world) and may_strike(world, archer)):
        return False
    if tactics_for(archer).aloof or _is_followed(world):
        return False
    with Catching(*NO_ROUTE) as beat:
        await fighter.step(archer)
    return beat.error is None


def _is_followed(world: World) -> bool:
    """Closely, by something that does not shoot."""
    here = world.pose.position
    near = (mob for mob in _monsters(world, here) if mob.position.distance(here) < _ON_OUR_HEELS)
    return not all(tactics_for(mob).shoots for mob in near)


def _must_ward_off(world: World, fighter: Fighter) -> bool:
    """A shot hits whoever runs straight away from it."""
    return fighter.is_shot_at() and not _is_followed(world)


async def _run(body: Body, fighter: Fighter, cell: BlockPos, until: Callable[[], bool]) -> bool:
    """One leg of a flight, or as much as comes before the next shot. False if there is no way."""
    world = body.world
    leg_ends = trio.current_time() + world.pace.scaled(_LEG_SECONDS)
    heeds_shots = not _must_ward_off(world, fighter)

    def enough() -> bool:
        is_shot_at = heeds_shots and _must_ward_off(world, fighter)
        return is_shot_at or trio.current_time() >= leg_ends or until()

    goal = Goal.near(cell.centre._replace(y=cell.y), 0.0)
    with Catching(*NO_ROUTE) as leg:
        await body.travel_until(enough, [goal], max_cost=_DEAREST_LEG)
    return leg.error is None

"""Running from monsters, no farther than we must, and going back afterwards."""

import math
from collections.abc import Collection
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
from actors.skills.combat import attack
from actors.skills.combat.tactics import tactics_for
from actors.world import Entity, World

_LEG_STEPS, _LEG_SECONDS, _DEAREST_LEG = 9, 1.5, 200.0
_HEEDED_BLOCKS, _BESIDE_THE_POST, _AT_THE_POST = 32.0, 8.0, 2.0
_SAME_FLIGHT_SECONDS, _BREATHER_SECONDS = 15.0, 2.0
_MOVED_AWAY = 16.0
_MOST_RETURNS = 3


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

    def is_near(self, world: World) -> bool:
        """Not after a death or a teleport."""
        return self.fled_to.distance(world.pose.position) <= _MOVED_AWAY


_posts = WeakKeyDictionary[World, _Post]()


async def flee(body: Body, pursuers: Pursuers, only: Collection[str] = ()) -> None:
    """Run until no monster (of those kinds) is near enough to follow."""
    world = body.world
    post = _post_for(world)
    try:
        while chasing := [m for m in pursuers.seen(SAFE_BLOCKS) if not only or m.type.name in only]:
            post.pursuers |= chasing
            monsters = [mob.position for mob in _monsters(world, world.pose.position)]
            archers = [mob.eye for mob in chasing if tactics_for(mob).shoots]
            way = way_out(world, body.planner.standing().cell, monsters, post.point, archers)
            if not (way and await _run(body, way[:_LEG_STEPS][-1])):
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


async def _run(body: Body, cell: BlockPos) -> bool:
    """One leg of a flight. False if there is no way."""
    leg_ends = trio.current_time() + body.world.pace.scaled(_LEG_SECONDS)
    goal = Goal.near(cell.centre._replace(y=cell.y), 0.0)
    with Catching(*NO_ROUTE) as leg:
        await body.travel_until(
            lambda: trio.current_time() >= leg_ends, [goal], max_cost=_DEAREST_LEG
        )
    return leg.error is None

"""Between the End's main island and its outer ones, by a pearl thrown into a gateway."""

import math
from functools import partial

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Vec3
from actors.movement import Goal
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason, Unconfirmed, off_loop
from actors.skills.items.throwing import throw
from actors.skills.travel import void
from actors.skills.travel.void import is_outer
from actors.world import World
from actors.world.search import find_blocks

GATEWAY, PEARL = "end_gateway", "ender_pearl"
THERE_AND_BACK = 2
_LOOK_RADIUS, _TOUR_RADIUS, _TOUR_STOPS = 160, 56.0, 6
_THROWN_FROM = 3
"""A pearl is then in the middle of the gateway at the end of its second tick."""
_BLOCKS, _CLOSE_TICKS = 64, 400.0
_FIT_TO_THROW, _HEALING_SECONDS, _LOADING_SECONDS = 8.0, 60.0, 10.0


async def head_for(body: Body, cell: BlockPos) -> None:
    """If either it or we are among the outer islands, get near it. Raises `BodyError`."""
    if is_outer(body.world, cell) != is_outer(body.world):
        await go_through(body)
    if is_outer(body.world):
        await void.walk_near(body, cell)


async def go_out(body: Body) -> None:
    if not is_outer(body.world):
        await go_through(body)


async def go_through(body: Body) -> None:
    """The nearest, to the other side. It sets out only with a pearl for the way back."""
    world, was_outer = body.world, is_outer(body.world)
    gateway = await _find(body)
    await void.climb_down_chorus(body)
    if (pearls := world.slots.materials()[PEARL]) < (needed := 1 if was_outer else THERE_AND_BACK):
        raise BodyError(
            f"a gateway takes an {PEARL} each way: we have {pearls}, and need {needed}",
            reason=Reason.NO_ITEM,
            hint=f"obtain {PEARL} first",
        )
    await void.walk_near(body, gateway)
    await _climb_to(body, gateway)
    if not await world.until(lambda: world.vitals.health >= _FIT_TO_THROW, _HEALING_SECONDS):
        raise BodyError("a pearl takes 5 health", reason=Reason.LOW_HEALTH, hint="eat and rest")
    await body.equip(world.game.items.named(PEARL))
    await body.motor.until(lambda: not any(world.pose.velocity[::2]), 1.0)
    await body.look_at(gateway.centre.offset(0.0, 0.1, 0.0))
    await throw(body, world.game.items.named(PEARL))
    if is_outer(world) == was_outer:
        raise Unconfirmed(
            f"we threw a pearl into the gateway at {gateway}, and are still this side"
        )
    await body.motor.until(lambda: world.pose.on_ground, _LOADING_SECONDS)
    await _nearest(world)
    await void.climb_down_chorus(body)  # We come out on the highest full block near.
    body.progress.notes.append(
        f"we went through the gateway at {gateway}, to {world.pose.position.cell}"
    )


async def _climb_to(body: Body, gateway: BlockPos) -> None:
    """Until our eyes are level with the slit in one of its sides."""
    feet = (gateway.offset(*(_THROWN_FROM * n for n in side.normal)) for side in SIDES)
    goals = [Goal.near(cell.centre._replace(y=cell.y - 1), 0.0, 0.1, 0.1) for cell in feet]
    if not await body.on_foot(max_cost=_CLOSE_TICKS).try_travel(goals):
        await void.stock_up(body, _BLOCKS)
        await body.travel(goals, place_cost=2.0)


async def _nearest(world: World) -> BlockPos | None:
    """On this side, of those that we see or remember."""
    here = world.pose.position.cell
    look = partial(find_blocks, radius=_LOOK_RADIUS, height=world.terrain.height, limit=8)
    found = await off_loop(partial(look, world.terrain.frozen(), (GATEWAY,), here))
    world.vision.remember(found.positions)
    seen = (each for chunk in world.vision.seen.chunks.values() for each in chunk.items())
    cells = (at for at, name in seen if name == GATEWAY and is_outer(world, at) == is_outer(world))
    return min(cells, key=partial(math.dist, here), default=None)


async def _find(body: Body) -> BlockPos:
    """Those of the main island stand in a ring round it, so walk round until one shows."""
    world = body.world
    for stop in range(0 if is_outer(world) or world.screen.boss_bars else _TOUR_STOPS):
        if await _nearest(world):
            break
        angle = math.tau * stop / _TOUR_STOPS
        point = Vec3(_TOUR_RADIUS * math.cos(angle), 60.0, _TOUR_RADIUS * math.sin(angle))
        with Catching(*NO_ROUTE):
            await body.travel([Goal.near(point, 6.0, 16.0, 16.0)])
    if gateway := await _nearest(world):
        return gateway
    if is_outer(world):
        raise BodyError(
            "we know no gateway that leads back", reason=Reason.NOT_FOUND, hint="explore for one"
        )
    raise BodyError(
        "the outer End is reached by a gateway, and none opens while the dragon lives",
        reason=Reason.NOT_ALLOWED,
        hint="kill the dragon",
    )

"""Fetching what our own digging has left lying."""

from typing import Any

import trio

from actors.body.body import Body
from actors.movement import Goal
from actors.skills.items.pickup import goal_for
from actors.world import Entity, World
from actors.world.limits import Area

_PICKUP_SECONDS = 0.8
_WORTH_FETCHING = 400.0
"""In ticks of walking."""
_TRIES = 2
_STALE_SECONDS = 120.0
"""A drop lasts for 300."""


def lying_in(world: World, area: Area) -> list[Entity]:
    """Those for which we have room."""
    drops = (each for each in world.entities if each.stack and each.position.cell in area)
    dug = filter(world.drops.is_dug, drops)
    return [drop for drop in dug if drop.stack and world.slots.has_room_for(drop.stack)]


def is_going_stale(world: World, area: Area, since: float) -> bool:
    """Whether one that fell after `since` should be fetched now, before it vanishes."""
    due = trio.current_time() - _STALE_SECONDS
    return since < due and any(
        since < world.drops.origin(d).at < due for d in lying_in(world, area)
    )


async def fetch_spoil(body: Body, area: Area, **changed_rules: Any) -> None:
    """By short walks that change no block and that we can come back from. The rest stays."""
    world, tries = body.world, dict[Entity, int]()
    rules = {"dig": False, "place": False, "max_drop": 1.0, "max_cost": _WORTH_FETCHING}
    while True:
        goals: dict[Goal, Entity] = {
            goal_for(world, drop, closely=drop in tries): drop
            for drop in lying_in(world, area)
            if tries.get(drop, 0) < _TRIES
        }
        if not goals or not (goal := await body.try_travel(list(goals), **rules | changed_rules)):
            return
        drop = goals[goal]
        tries[drop] = tries.get(drop, 0) + 1
        await _wait_for(world, drop)


async def _wait_for(world: World, drop: Entity) -> None:
    await world.until(lambda: world.entities.get(drop.id) is not drop, _PICKUP_SECONDS)

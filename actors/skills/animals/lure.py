"""Bringing wild animals into a pen, by walking ahead of them with their food.

An animal follows from 10 blocks, more slowly than we walk, and stops 2.5 short of us.
"""

import math
from collections.abc import Collection

from actors.body.body import Body
from actors.game import BlockPos
from actors.game.livestock import FOODS
from actors.gate import Owner, whose_mob
from actors.gate.pens import pen_around
from actors.runtime import BodyError, Reason
from actors.skills.animals import pen
from actors.skills.combat import hunt
from actors.skills.items.use import take_in_hand
from actors.skills.travel import goto
from actors.world import Entity, World
from actors.world.limits import Area

_TEMPTS_WITHIN = 10
_TOGETHER, _AT_HEEL, _LONG_LEAD, _SHORT_LEAD = 7.0, 4.0, 7.5, 5.0
_CATCHING_UP_SECONDS = 7.0
"""One that has lost sight of the food ignores it for five."""
_MOST_STALLS, _HEADWAY = 4, 8.0
_WELL_IN, _WIDEST_PEN = 1.2, 48


def wild_group(world: World, kind: str, most: int, passed_over: Collection[str]) -> list[Entity]:
    """The nearest grown one that can be lured away alone, and those beside it."""
    kept = _kept_loose(world, FOODS[kind])
    wild = [
        mob
        for mob in hunt.free_mobs(world, [kind])
        if str(mob.uuid) not in passed_over
        and whose_mob(world, mob).owner is Owner.WILD
        and not any(mob.position.cell in area for area in kept)
    ]
    return [mob for mob in wild if mob.position.distance(wild[0].position) <= _TOGETHER][:most]


async def bring_in(body: Body, group: list[Entity], food: str, paddock: pen.Paddock) -> None:
    """End inside with the gate shut. Raises `BodyError` if none of them comes."""
    world = body.world
    if group[0].position.distance(world.pose.position) > _LONG_LEAD:
        await pen.hide_food(body)
        await goto.keep_up(body, group[0], _AT_HEEL - 1)
    await _lead(body, group, food, paddock.doorstep)
    await pen.set_gate(body, paddock, is_open=True)
    await _lead(body, group, food, paddock.back)

    def are_in() -> bool:
        gate = paddock.gate.centre
        return all(
            paddock.holds(mob.position) and mob.position.distance(gate) > _WELL_IN for mob in group
        )

    await body.motor.until(are_in, _CATCHING_UP_SECONDS)
    await pen.set_gate(body, paddock, is_open=False)
    if not any(paddock.holds(mob.position, mob.size[0]) for mob in group):
        raise _will_not_follow(group[0])


async def _lead(body: Body, group: list[Entity], food: str, cell: BlockPos) -> None:
    """By a way that they can walk too. Those who will not follow are taken out of `group`."""
    world, walker, first = body.world, pen.on_foot(body), group[0]
    stalls, nearest, lead, snags = 0, math.inf, _LONG_LEAD, list[Area]()

    def gap(mob: Entity) -> float:
        return mob.position.distance(world.pose.position)

    def lag() -> float:
        return max(map(gap, group))

    def is_too_far_ahead() -> bool:
        return lag() > lead

    while True:
        group[:] = [mob for mob in group if world.entities.get(mob.id) is mob and not mob.dead]
        if not group:
            raise _will_not_follow(first)
        here, kept = world.pose.position.cell, _kept_loose(world, [food])
        if any(here in area.inset(1) for area in kept):
            await pen.hide_food(body)
            raise BodyError(
                f"somebody's animal near {here} would follow the {food} too",
                reason=Reason.NOT_OURS,
                hint="ask its owner to take it away, or give another place",
            )
        await take_in_hand(body, world.game.items.by_name[food])
        if (left := math.dist(here, cell)) < nearest - _HEADWAY:
            stalls, nearest, lead = 0, left, _LONG_LEAD
        if await body.motor.until(lambda: lag() <= _AT_HEEL, _CATCHING_UP_SECONDS):
            arrived = await walker.travel_until(
                is_too_far_ahead,
                [pen.standing_at(cell)],
                open_doors=False,
                avoid=(*body.rules.avoid, *kept, *snags),
            )
            if arrived:
                return
            continue
        last, stalls, lead = max(group, key=gap), stalls + 1, _SHORT_LEAD
        if stalls > _MOST_STALLS:
            group.remove(last)
            stalls, snags = 0, []
            continue
        await goto.keep_up(walker, last, 1.0)
        if stalls > 1 and left > _HEADWAY:
            snags.append(Area(here, here).grown(1))


def _kept_loose(world: World, foods: Collection[str]) -> list[Area]:
    """Where these foods would draw away an animal that is somebody's."""
    eaters = [kind for kind, eats in FOODS.items() if any(food in eats for food in foods)]
    return [
        Area(mob.position.cell, mob.position.cell).grown(_TEMPTS_WITHIN + 1)
        for mob in world.entities.mobs
        if mob.type.name in eaters
        and not (mob.dead or mob.data.get("leashed") or whose_mob(world, mob).is_free)
        and not pen_around(world, mob.position, mob.size[1], _WIDEST_PEN)
    ]


def _will_not_follow(mob: Entity) -> BodyError:
    return BodyError(
        f"the {mob.type.name} at {mob.position.cell} does not follow us to the pen",
        reason=Reason.UNREACHABLE,
        hint="give a place nearer to the animals",
    )

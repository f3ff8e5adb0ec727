"""Mining and hunting for one step of a plan."""

import math
from collections.abc import Collection, Sequence

from actors.body.body import Body
from actors.game import BlockPos
from actors.hands.speed import can_get
from actors.movement import Goal
from actors.movement.trip import NO_ROUTE
from actors.obtain.danger import perils
from actors.obtain.free_slots import make_room
from actors.obtain.run import REFUSED, SHUNNED, ObtainRun
from actors.obtain.sighting import targets_for
from actors.obtain.supplies import has_digger
from actors.planning import Hunt, Mine, ways_for
from actors.runtime import BodyError, Reason
from actors.skills.blocks import mine as mining
from actors.skills.combat import hunt as hunting
from actors.skills.items.pickup import free_drops_near, pick_up_or_note
from actors.skills.refusals import MOST_REFUSALS

_TRIED = "tried"
_MOST_TRIES = 5
"""Calls and lost connections interrupt a dig too, and say nothing against the block."""
_DIG_COST = 1.25
"""Digging is what we came for, so it costs little more than its time and the tool's wear."""
_MOST_FAILURES = 5
_MOST_BARREN = 6
_DROPS_WITHIN = 8.0


async def mine(body: Body, step: Mine, run: ObtainRun) -> None:
    """Until we have gained the count, there is no more in sight, or a tool must be replaced."""
    slots = body.world.slots
    goal, failures, barren = slots.totals()[step.item] + step.count, 0, 0
    await pick_up_lying(body, [step.item], run, goal)
    while (before := slots.totals()[step.item]) < goal and _is_equipped(body, step):
        targets = await targets_for(body.world, step, run)
        if not targets:
            return
        known = body.world.refusals.count
        try:
            dug = await _mine_one(body, step, targets, run)
        except BodyError as error:
            if error.reason == Reason.SERVER_REFUSED and body.world.refusals.count > known:
                count_refusal(body, run)
                continue
            failures += 1
            if error.reason not in mining.PASSING_FAILURES + NO_ROUTE or failures >= _MOST_FAILURES:
                raise
            run.add(SHUNNED, *targets)
            continue
        if slots.totals()[step.item] > before:
            failures = barren = run.memo[REFUSED] = 0
            run.tell(f", {max(goal - slots.totals()[step.item], 0)} to go")
        elif body.world.refusals.count > known:
            count_refusal(body, run)
        elif dug and all(found.sure for found in step.sources):
            barren += 1
            if barren >= _MOST_BARREN:
                raise mining.nothing_gained(step.names[0])


def count_refusal(body: Body, run: ObtainRun) -> None:
    """Raises `BodyError` once it is plain that working elsewhere does not help."""
    count = run.memo[REFUSED] = run.memo.get(REFUSED, 0) + 1
    if count >= MOST_REFUSALS:
        run.memo[REFUSED] = 0
        *_, last = body.world.refusals
        raise BodyError(
            f"{count} digs in a row were refused; at the last, {last}",
            reason=Reason.SERVER_REFUSED,
            hint="mc_goal goto unprotected land, then mc_task resume",
        )


async def _mine_one(body: Body, step: Mine, targets: Sequence[BlockPos], run: ObtainRun) -> bool:
    """False if something on the way calls for a new look."""
    goals = [Goal.to_dig(target) for target in targets]
    reached = await dig_towards(body, step, goals, run)
    if reached is None:
        return False
    cell, world = reached.point.cell, body.world
    if world.terrain.block(cell).name not in step.names or not _can_harvest(body, step):
        return False
    # If a reflex keeps calling us away from this one, as under water, take another next time.
    tries = run.cells(_TRIED).count(cell) + 1
    run.add(SHUNNED if tries >= (2 if world.pose.in_water else _MOST_TRIES) else _TRIED, cell)
    await make_room(body, run)
    try:
        await mining.harvest(body, cell, step.item)
    except BodyError as error:
        # What we threw away may have come back to us first.
        if error.reason != Reason.FULL:
            raise
    run.remove(_TRIED, cell)
    await pick_up_lying(body, [step.item], run)
    return True


async def dig_towards(
    body: Body, step: Mine, goals: Sequence[Goal], run: ObtainRun, **changed_rules: float
) -> Goal | None:
    """None if a tool wore out, we have enough, more has come into sight or we were refused."""
    world, dug = body.world, body.progress.dug
    refusals, vision, slots = world.refusals, world.vision, world.slots
    refused, counted, had = refusals.count, len(dug), slots.totals()[step.item]
    sighted = sum(vision.noted[name] for name in step.names)

    def has_news() -> bool:
        nonlocal counted
        has_dug, counted = len(dug) > counted, len(dug)
        if refusals.count > refused or sum(vision.noted[name] for name in step.names) > sighted:
            return True
        return has_dug and (
            not _is_equipped(body, step) or slots.totals()[step.item] >= had + step.count
        )

    dig_cost = min(body.rules.dig_cost, _DIG_COST) if step.tool else body.rules.dig_cost
    return await body.travel_until(
        has_news, goals, dig_cost=dig_cost, avoid=perils(run), **changed_rules
    )


def _is_equipped(body: Body, step: Mine) -> bool:
    return _can_harvest(body, step) and has_digger(body.world, step)


def _can_harvest(body: Body, step: Mine) -> bool:
    world = body.world
    return can_get(world, world.game.blocks.by_name[step.names[0]], step.item)


async def hunt(body: Body, step: Hunt, run: ObtainRun) -> None:
    """Until we have gained the count, or no more is in sight."""
    world = body.world
    goal, escaped = world.slots.totals()[step.item] + step.count, set[int]()
    await pick_up_lying(body, [step.item], run, goal)
    while world.slots.totals()[step.item] < goal:
        mobs = (mob for mob in hunting.prey(world, step.names) if mob.id not in escaped)
        mob = next((mob for mob in mobs if run.allows(world, mob.position.cell)), None)
        if mob is None:
            return
        await make_room(body, run)
        try:
            place = await hunting.run_down(body, mob)
        except BodyError as error:
            escaped.add(mob.id)
            if error.reason not in hunting.ESCAPED or len(escaped) >= _MOST_FAILURES:
                raise
            continue
        await hunting.take_spoils(body, place)


async def pick_up_lying(
    body: Body, items: Collection[str], run: ObtainRun, enough: float = math.inf
) -> None:
    """What an interrupted dig left, or fell where we did not expect it."""
    world = body.world
    for drop in free_drops_near(world, world.pose.position, _DROPS_WITHIN):
        name = drop.stack.name if drop.stack and not drop.thrown_by_us else ""
        if name in items and world.slots.totals()[name] < enough:
            await make_room(body, run)
            await pick_up_or_note(body, drop)


def depth_of(body: Body, step: Mine) -> int | None:
    """Where to tunnel for it, if that is how it is found."""
    return ways_for(body.world.game).blocks[step.names[0]].depth

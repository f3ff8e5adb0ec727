"""Digging towards a step's blocks, for as long as nothing calls for a new plan."""

from collections.abc import Sequence
from functools import partial

from actors.body.body import Body
from actors.movement import Goal
from actors.obtain.danger import perils, skirt_monsters
from actors.obtain.run import ObtainRun
from actors.obtain.supplies import can_harvest, has_digger, takes_tunnels
from actors.planning import Step
from actors.runtime import BodyError, Reason
from actors.skills.refusals import MOST_REFUSALS
from actors.world import World

_DIG_COST = 1.25
"""Digging is what we came for, so it costs little more than its time and the tool's wear."""


async def dig_towards(
    body: Body, step: Step, goals: Sequence[Goal], run: ObtainRun, **changed_rules: float
) -> Goal | None:
    """None if a tool wore out, we have enough, more has come into sight or we were refused."""
    world, dug, sources = body.world, body.progress.dug, {*step.sources, *run.state.watched}
    refusals, vision, slots = world.refusals, world.vision, world.slots
    refused, counted, had = refusals.count, len(dug), slots.totals()[step.item]
    sighted = sum(vision.noted[name] for name in sources)

    def has_news() -> bool:
        nonlocal counted
        has_dug, counted = len(dug) > counted, len(dug)
        if refusals.count > refused or sum(vision.noted[name] for name in sources) > sighted:
            return True
        return has_dug and (
            not is_equipped(world, step) or slots.totals()[step.item] >= had + step.count
        )

    dig_cost = min(body.rules.dig_cost, _DIG_COST) if step.way.tools else body.rules.dig_cost
    travel = partial(skirt_monsters, body) if takes_tunnels(world, step) else body.travel_until
    return await travel(has_news, goals, dig_cost=dig_cost, avoid=perils(run), **changed_rules)


def is_equipped(world: World, step: Step) -> bool:
    return can_harvest(world, step) and has_digger(world, step)


def count_refusal(body: Body, run: ObtainRun) -> None:
    """Count a refused dig. Raises `BodyError` once working elsewhere plainly does not help."""
    run.state.refused += 1
    if run.state.refused >= MOST_REFUSALS:
        run.state.refused = 0
        *_, last = body.world.refusals
        raise BodyError(
            f"{MOST_REFUSALS} digs in a row were refused; at the last, {last}",
            reason=Reason.SERVER_REFUSED,
            hint="go to unprotected land",
        )

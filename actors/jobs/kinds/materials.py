"""How a job gets what it works with: one `obtain` inside it, for all of its needs together."""

import math
from collections.abc import Mapping
from typing import Any

import attrs

from actors import obtain
from actors.hands.speed import uses_left
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.obtain import ObtainJob
from actors.obtain.recover import fetch_dropped
from actors.world import World

_KEY = "obtain"
_MOST_TOOLS = 4


async def gather(job: JobContext[Any], needs: Mapping[str, int], *, abroad: bool = False) -> None:
    """Come to carry `needs` in all: counts of items, groups or sets. Raises `BodyError`.

    It returns at once if they are carried, so call it on every try, with what is still needed.
    Only with `abroad` does it go to other dimensions.
    """
    needs = {name: count for name, count in needs.items() if count > 0}
    # One that was cut off may have a furnace to empty, or a table to take along.
    if needs and (_KEY in job.record.meta.children or obtain.lacking(job.world, needs)):
        await job.child(_KEY, ObtainJob(items=needs, stays=not abroad), "gathering")
    job.forget(_KEY)


async def fetch_after_death(job: JobContext[Any], state: obtain.ObtainState) -> obtain.ObtainRun:
    """Go back for our things, if we have died since the last call with this saved `state`."""
    run = obtain.ObtainRun(job.recall, state, lambda *_: None)
    await job.act(lambda body: fetch_dropped(body, run))
    return run


async def gathering_first(
    view: JobView, needs: Mapping[str, int], work: Preview, *, abroad: bool = False
) -> Preview:
    """The dry run of a job that will `gather` these, and then do `work`."""
    needs = {name: count for name, count in needs.items() if count > 0}
    if not obtain.lacking(view.world, needs):
        return work
    first = await ObtainJob(items=needs, stays=not abroad).preview(view)
    return attrs.evolve(
        work,
        steps=[*first.steps, *work.steps],
        materials=work.materials or first.materials,
        shortages=[*first.shortages, *work.shortages],
        notes=[*first.notes, *work.notes],
    )


def tools_to_dig(world: World, tool: str, blocks: int) -> dict[str, int]:
    """The stone tools of a kind to carry, so that with those we have they last for `blocks`."""
    name, short = f"stone_{tool}", blocks - uses_left(world, tool)
    if short <= 0 or world.vitals.creative:
        return {}
    more = math.ceil(short / world.game.items.named(name).max_damage)
    return {name: world.slots.totals()[name] + min(more, _MOST_TOOLS)}

"""Fetching what we stored, or what is shared, if it would otherwise have to be gathered."""

from collections import Counter
from functools import partial

from actors.body.body import Body
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Surroundings, WayIndex, make_plan
from actors.recall.places import MOST_LISTED
from actors.runtime import Reason, off_loop, trying_target
from actors.skills.travel import goto
from actors.workshop import container

_WORTH_THE_WALK = 96.0
_NOT_TO_BE_HAD = (Reason.UNCONFIRMED, Reason.NO_ITEM, Reason.PROTECTED, Reason.FULL)
"""Elsewhere these stop a job, but what a chest does not give can be gathered."""


async def fetch_stored(body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str]) -> None:
    """Take what helps from each chest that is near, visiting none twice."""
    world = body.world
    for place in await run.recall.places("chest", limit=MOST_LISTED):
        chest, stored = place.position, Counter(place.contents if place.shared else place.stored)
        near = world.pose.position.distance(chest.centre) <= _WORTH_THE_WALK
        if not (stored and near and run.allows(world, chest)) or chest in run.state.chests:
            continue
        have = world.slots.totals() + world.recipes.totals()
        if useful := await off_loop(partial(_useful, ways, wanted, have, stored, world.dimension)):
            run.begin(f"fetch {', '.join(useful)} from the chest at {chest}", 1)
            with trying_target(*_NOT_TO_BE_HAD) as attempt:
                await goto.come_in_sight_of(body, chest)
                await container.take(body.naming(chest), chest, useful, only_ours=True)
            if attempt.error:
                body.progress.notes.append(attempt.error.why)
        add_to(run.state.chests, chest)


def _useful(
    ways: WayIndex, wanted: Counter[str], have: Counter[str], stored: Counter[str], dimension: str
) -> dict[str, int]:
    """What the plan would draw from `stored`, were that carried too."""
    drawn, around = wanted.copy(), Surroundings(dimension)
    for step in make_plan(ways, wanted, have + stored, around).steps:
        drawn.update(step.uses)
        drawn.subtract(step.gives)
    lacking = make_plan(ways, wanted, have, around).steps
    tools = {tool.weakest for step in lacking for tool in step.way.tools}.union(ways.stations)
    drawn |= Counter({step.item: 1 for step in lacking if step.item in tools})
    return dict((drawn - have) & stored)

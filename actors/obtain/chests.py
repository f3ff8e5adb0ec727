"""Fetching what we stored, or what is shared, if it would otherwise have to be gathered."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from actors.body.body import Body
from actors.obtain.run import ObtainRun
from actors.planning import FURNACE, TABLE, Mine, Surroundings, make_plan
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.items import windows
from actors.skills.travel import goto
from actors.workshop import container
from actors.world import World

_VISITED = "chests"
_WORTH_THE_WALK = 96.0
_NOT_TO_BE_HAD = (*windows.UNUSABLE, Reason.NO_ITEM, Reason.PROTECTED, Reason.FULL)


async def fetch_stored(body: Body, wanted: Mapping[str, int], run: ObtainRun) -> None:
    """Each chest is visited at most once."""
    world = body.world
    for chest, remembered in (await run.chests()).items():
        near = world.pose.position.distance(chest.centre) <= _WORTH_THE_WALK
        if not (near and run.allows(world, chest)) or chest in run.cells(_VISITED):
            continue
        if useful := await off_loop(
            partial(_useful, world, world.slots.totals(), wanted, remembered)
        ):
            run.begin(f"fetch {', '.join(useful)} from the chest at {chest}", 1)
            try:
                await goto.come_in_sight_of(body, chest)
                await container.take(body.naming(chest), chest, useful, only_ours=True)
            except BodyError as error:
                if error.reason not in _NOT_TO_BE_HAD:
                    raise
                body.progress.notes.append(error.why)
        run.add(_VISITED, chest)


def _useful(
    world: World, have: Counter[str], wanted: Mapping[str, int], stored: Mapping[str, int]
) -> dict[str, int]:
    """What the plan would draw from `stored`, were that carried too."""
    both = have + Counter(stored)
    plan = make_plan(world.game, wanted, both, Surroundings(world.dimension))
    drawn = Counter(wanted)
    for step in plan.steps:
        drawn.update(step.uses)
        drawn[step.item] -= step.count
    lacking = make_plan(world.game, wanted, have, Surroundings(world.dimension)).steps
    tools = {step.tool for step in lacking if isinstance(step, Mine)} | {TABLE, FURNACE}
    drawn |= Counter({step.item: 1 for step in lacking if step.item in tools})
    return dict((drawn - have) & Counter(stored))

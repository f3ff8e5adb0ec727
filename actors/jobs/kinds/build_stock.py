"""A build's materials in our chests, and in those that are shared with us."""

from collections import Counter
from functools import partial
from typing import Any

from actors.body import Body
from actors.builder.site import BuildSite
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.movement.hazards import SCAFFOLDS
from actors.recall.places import MOST_LISTED
from actors.runtime import Reason, trying_target
from actors.skills.travel import goto
from actors.workshop import container
from actors.world.limits import Area

_FARTHEST = 96
"""From the site."""
_SCAFFOLDS_A_LAYER, _MOST_SCAFFOLDS = 8, 128
_NOT_TO_BE_HAD = (Reason.UNCONFIRMED, Reason.NO_ITEM, Reason.PROTECTED, Reason.FULL)


async def stored_near(view: JobView, site: BuildSite) -> Counter[str]:
    """As we last saw it."""
    return sum((await _chests(view, site)).values(), Counter[str]())


async def _chests(view: JobView, site: BuildSite) -> dict[BlockPos, Counter[str]]:
    """The nearest first, with what we may take from each."""
    near = Area(site.low, site.high).grown(_FARTHEST)
    return {
        place.position: Counter(place.contents if place.shared else place.stored)
        for place in await view.recall.places("chest", limit=MOST_LISTED)
        if place.position in near and (place.ours or place.shared or place.stored)
        if not view.world.is_off_limits(place.position)
    }


async def fetch(job: JobContext[Any], site: BuildSite, needed: Counter[str]) -> None:
    """Come to carry as much of `needed` as the chests have, and scaffolds if they have those."""
    world, scaffolds = job.world, _scaffolds_for(site)
    for chest, stored in (await _chests(job, site)).items():
        carried = world.slots.totals()
        items = (needed - carried) & stored
        spare = sum((carried - needed)[name] for name in SCAFFOLDS)
        if spare < scaffolds // 2 and (items or not needed - carried):
            name = max(SCAFFOLDS, key=(stored - items).__getitem__)
            items += Counter({name: scaffolds - spare}) & (stored - items)
        if items:
            job.report(f"fetching from the chest at {chest}", job.done, job.total)
            await job.act(partial(_move, chest=chest, items=items, out=True))


async def put_away(job: JobContext[Any], site: BuildSite, gained: Counter[str]) -> None:
    """Store what clearing the site has brought in, but for some to scaffold with."""
    slots = job.world.slots
    kept = slots.totals() - gained
    kept[max(SCAFFOLDS, key=slots.totals().__getitem__)] += _scaffolds_for(site)
    for chest in await _chests(job, site):
        if items := slots.totals() - kept & gained:
            await job.act(partial(_move, chest=chest, items=items, out=False))


def _scaffolds_for(site: BuildSite) -> int:
    return min(_SCAFFOLDS_A_LAYER * (site.size.y + 1), _MOST_SCAFFOLDS)


async def _move(body: Body, chest: BlockPos, items: Counter[str], *, out: bool) -> None:
    with trying_target(*_NOT_TO_BE_HAD) as attempt:
        await goto.come_in_sight_of(body, chest)
        if out:
            await container.take(body.naming(chest), chest, items, only_ours=True)
        else:
            await container.put(body.naming(chest), chest, items)
    if attempt.error:
        body.progress.notes.append(attempt.error.why)

"""How a job gets to another dimension, making a portal if it must."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.end_portal import come_to_portal, forget_portal
from actors.jobs.kinds.materials import gather, gathering_first
from actors.runtime import Catching, Reason
from actors.skills.travel import dimensions, structures
from actors.world.portals import END, hops

_MOST_ROUNDS = 14
"""Each block of a frame may take a search for lava."""


async def reach(job: JobContext[Any], dimension: str, near: BlockPos | None = None) -> None:
    """For a kind that `crosses`. It returns at once if we are there. Raises `BodyError`."""
    dimensions.check_joined(job.world, dimension)
    if dimension == END != job.world.dimension:
        await come_to_portal(job)
    for _, stop in hops(job.world.dimension, dimension):
        await _cross(job, stop, near if stop == dimension else None)
    forget_portal(job)


async def reaching_first(
    view: JobView, dimension: str, work: Preview, near: BlockPos | None = None
) -> Preview:
    """The dry run of a job that will `reach` it, and then do `work`."""
    await structures.sight(view.world, "portal_room")
    route = await dimensions.route(view.world, dimension, near)
    whole = Preview([*route.steps, *work.steps], work.materials, work.shortages, work.notes)
    return await gathering_first(view, route.needs, whole, abroad=dimension == END)


async def _cross(job: JobContext[Any], dimension: str, near: BlockPos | None) -> None:
    """We may learn only on the way that a portal is out, or gone, or that the lava runs short."""
    had: Mapping[str, int] | None = None
    is_short = False
    for left in reversed(range(_MOST_ROUNDS)):
        needs = (
            {} if dimension == END else (await dimensions.route(job.world, dimension, near)).needs
        )
        if is_short and needs == had and "water_bucket" in needs:
            # What is left of the pool is out of reach.
            needs = {**needs, "bucket": 0, "lava_bucket": 1}
        if needs.get("lava_bucket", 0) > job.world.slots.materials()["lava_bucket"]:
            # Lava comes last, so that the frame is cast beside its pool.
            await gather(job, {**needs, "lava_bucket": 0, "bucket": needs.get("bucket", 0) + 1})
        await gather(job, needs)
        job.report(f"going to {dimension}", job.done, job.total)
        with Catching(Reason.INCOMPLETE, Reason.GONE, Reason.NO_ITEM) as tried:
            await job.act(partial(dimensions.enter, dimension=dimension, near=near, build=True))
        if tried.error is None:
            return
        if not left or (tried.error.reason == Reason.NO_ITEM and needs == had):
            raise tried.error
        had, is_short = needs, tried.error.reason == Reason.INCOMPLETE

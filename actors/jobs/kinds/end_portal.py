"""What a job does before it can enter the End: get eyes of ender, and find the portal room."""

from typing import Any

from actors.jobs.context import JobContext
from actors.jobs.kinds.materials import gather
from actors.skills.travel.end_portals import eyes_missing, eyes_wanted
from actors.skills.travel.eyes import EYE
from actors.skills.travel.structures import known, sight

_ROOM, _EYES = "portal room", "eyesNeeded"


async def come_to_portal(job: JobContext[Any]) -> None:
    """With as many eyes as it lacks. From any dimension, and on every try: the count is kept."""
    world, result = job.world, job.result
    if _ROOM not in job.record.meta.children:
        await sight(world, "portal_room")
        await gather(job, {EYE: result.setdefault(_EYES, eyes_wanted(world))}, abroad=True)
    await job.child(_ROOM, job.kind("explore", {"find": "portal_room"}))
    frame = known(world, "portal_room")
    if frame and (missing := eyes_missing(world, frame)) is not None:
        result[_EYES] = missing
    await gather(job, {EYE: result[_EYES]}, abroad=True)


def forget_portal(job: JobContext[Any]) -> None:
    """Once we are through, so that another trip counts again."""
    job.forget(_ROOM)
    job.result.pop(_EYES, None)

"""The part of `shelter` that lasts one night: in our hut, or else in a pit."""

from functools import partial
from typing import Any

import attrs

from actors.body import Body
from actors.builder.hut import Hut
from actors.game import BlockPos, Vec3
from actors.game.daytime import BEDTIME, DAY_TICKS, DUSK, NIGHT, SUNRISE
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.materials import gather, gathering_first
from actors.jobs.kinds.site import Site, SiteState
from actors.jobs.kinds.sleep import SleepJob
from actors.runtime import NO_ROUTE, TICK, Catching, Reason, trying_target
from actors.skills.survival import pit
from actors.skills.travel import goto
from actors.world import World

_EVENING = range(DUSK - 500, SUNRISE)
_HOME_WITHIN, _BLOCKS_A_TICK = 96.0, 0.15
"""In the dark. Before it, also as far as we can walk until then."""
_LONGEST_REST = 5.0
_LID = {"dirt": 1}
_NO_SLEEP = (Reason.UNSAFE, Reason.WOKEN, Reason.NOT_FOUND, Reason.NOT_NIGHT, Reason.UNCONFIRMED)


@attrs.define
class State(SiteState):
    began: bool = False
    """The evening has come."""
    lid: BlockPos | None = None
    sheltered: str | None = None
    """Where."""


async def preview(view: JobView, site: Site, *, may_go_home: bool) -> Preview:
    """Raises `BodyError` if there is nowhere to dig."""
    world = view.world
    steps = [] if world.sky.time_of_day in _EVENING else ["wait for dusk"]
    if may_go_home and (hut := await _hut_near(view, site)):
        return Preview([*steps, f"stay in our hut at {hut.middle} until dawn, asleep if we can"])
    near = await _start(view, site)
    lid = pit.find_spot(world, near) if world.terrain.is_loaded(near) else near
    steps += [f"dig {pit.DEPTH} blocks down at {lid}, and shut the hole", "climb out at dawn"]
    return await gathering_first(view, _LID if pit.lacks_a_lid(world, lid) else {}, Preview(steps))


async def spend(job: JobContext[Any], site: Site, *, may_go_home: bool) -> str:
    state: State = job.state
    world = job.world
    if not state.began and not _is_evening(world):
        seconds = (_EVENING.start - world.sky.time_of_day) % DAY_TICKS * TICK
        await job.rest(min(seconds, _LONGEST_REST), "it begins at dusk")
    state.began = True
    if _is_evening(world) and may_go_home and not state.lid and (hut := await _hut_near(job, site)):
        with Catching(*NO_ROUTE):
            await _stay_in(job, hut)
    if _is_evening(world):
        await _dig_in(job, site)
    if state.lid and pit.is_inside(world, state.lid):
        job.report("climbing out", 1, 2)
        await job.act(partial(pit.climb_out, lid=state.lid))
    if not state.sheltered:
        return "the night ended before we had any shelter"
    job.report("done", 2, 2)
    return f"we sheltered in {state.sheltered}, and it is morning"


async def is_hut_near(view: JobView) -> bool:
    return await _hut_near(view, Site()) is not None


async def go_in(body: Body, hut: Hut) -> None:
    """And see that the door is shut."""
    world = body.world
    await goto.come_in_sight_of(body, hut.middle)
    await goto.walk_to(body, Vec3(*hut.middle))
    if world.game.blocks.properties(world.terrain.state(*hut.door)).get("open") == "true":
        await body.use(hut.door)


async def _stay_in(job: JobContext[Any], hut: Hut) -> None:
    job.report("going home", 0, 2)
    await job.act(partial(go_in, hut=hut))
    if hut.needs(job.world).keys() - {"torch"}:
        return  # With a hole in it, a pit is safer.
    job.state.sheltered = f"our hut at {hut.middle}"
    job.report("waiting for dawn", 1, 2)
    await job.act(partial(_wait_out, times=range(_EVENING.start, BEDTIME)))
    tries = job.world.terrain.block(hut.bed).name.endswith("_bed")
    while tries:
        with trying_target(*_NO_SLEEP) as slept:
            await job.child("sleep", SleepJob(), "sleeping")
        if slept.error:
            job.forget("sleep")
        tries = slept.error is not None and slept.error.reason == Reason.UNSAFE
    await job.act(partial(_wait_out, times=_EVENING))


async def _dig_in(job: JobContext[Any], site: Site) -> None:
    state: State = job.state
    world = job.world
    if not (state.lid and pit.is_inside(world, state.lid)):
        job.report("digging in", 0, 2)
        near = await site.settle(job) if site.is_given else world.pose.position.cell
        if pit.lacks_a_lid(world, pit.find_spot(world, near)):
            await gather(job, _LID)
        state.lid = pit.find_spot(world, near)
        await job.save()
    if not pit.is_shut(world, state.lid):
        await job.act(partial(pit.dig_in, lid=state.lid))
    state.sheltered = f"a pit at {state.lid}"
    job.report("waiting for dawn", 1, 2)
    await job.act(partial(_wait_out, times=_EVENING))


async def _start(view: JobView, site: Site) -> BlockPos:
    """Home may be a long way off in the dark."""
    return await site.locate(view) if site.is_given else view.world.pose.position.cell


async def _hut_near(view: JobView, site: Site) -> Hut | None:
    world, here = view.world, view.world.pose.position
    if site.is_given:
        return Hut.round(world, await site.locate(view))
    home = await view.recall.home() or here.cell
    twilight = max(NIGHT.start - max(world.sky.time_of_day, DUSK), 0)
    reach = min(_HOME_WITHIN + twilight * _BLOCKS_A_TICK, world.limits.max_action_distance)
    is_near = home.centre.distance(here) <= reach
    return Hut.round(world, home) if is_near else None


def _is_evening(world: World) -> bool:
    return world.sky.time_of_day in _EVENING


async def _wait_out(body: Body, times: range) -> None:
    await body.motor.until(lambda: body.world.sky.time_of_day not in times)

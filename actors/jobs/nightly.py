"""Starting the job that the reflexes' settings ask for at night."""

from functools import partial
from typing import Any, NoReturn

import trio

from actors.auto import AtNight, Reflexes
from actors.body import BodyParts
from actors.game.daytime import BEDTIME, DUSK, NIGHT
from actors.gate.dangers import beds_work
from actors.jobs.context import JobView
from actors.jobs.kind import JobKind
from actors.jobs.kinds import night
from actors.jobs.kinds.shelter import NIGHTS, ShelterJob
from actors.jobs.kinds.sleep import SleepJob
from actors.jobs.record import JobRecord, JobStatus
from actors.jobs.requests import Cancel, Start
from actors.jobs.scheduler import Scheduler
from actors.runtime import BodyError
from actors.skills.travel.ground import surface_height
from actors.watchdog import Cause
from actors.world import World

_LOOK_SECONDS = 2.0
_NOT_INTERRUPTED = ("follow", "guard", "shelter", "sleep")
_DAY_WORK = ("obtain", "farm", "breed", "build", "flatten", "light", "shelter")
"""Long work in the open, which nobody is standing by for."""
_OUT_OF_THE_NIGHT = 8
"""So far under the surface, it is as dark by day."""


async def keep_nights(scheduler: Scheduler, view: JobView, parts: BodyParts) -> NoReturn:
    """Once a night, so that one which the model cancels stays cancelled."""
    world, has_started = parts.world, False
    while True:
        await trio.sleep(_LOOK_SECONDS)
        has_started &= world.sky.time_of_day >= DUSK // 2
        settings = view.reflexes()
        kind = None if has_started else _due(world, settings)
        if kind is None or any(record.kind in _NOT_INTERRUPTED for record in scheduler.active):
            continue
        if settings.at_night == AtNight.HUT and not await _should_go_in(scheduler, view):
            continue
        has_started = True
        try:
            record = await scheduler.ask(Start(kind, first=True))
        except BodyError as error:
            view.bot.watchdog.trigger(Cause.WARNING, f"we cannot {kind}: {error.why}")
            continue
        await scheduler.changed.until(partial(scheduler.has_stopped, record))
        if record.status is JobStatus.BLOCKED:  # Or tomorrow's would take it up, half done.
            await scheduler.ask(Cancel([record], "it is tried again tomorrow night"))


async def _should_go_in(scheduler: Scheduler, view: JobView) -> bool:
    jobs = scheduler.active or scheduler.queued
    if not view.bot.in_world:
        return False
    if view.world.sky.is_peaceful or view.world.vitals.creative or not view.world.sky.is_advancing:
        return False
    is_working = any(map(_is_day_work, jobs)) and not any(map(_needs_the_night, jobs))
    return is_working and await night.is_hut_near(view)


def _under_way(record: JobRecord) -> list[JobRecord]:
    """Its children, or only the one that has the body while the others rest."""
    live = [child for child in record.meta.children.values() if child.status.live]
    return [child for child in live if child.status is JobStatus.RUNNING] or live


def _is_day_work(record: JobRecord) -> bool:
    if record.kind == "plan":
        return any(map(_is_day_work, _under_way(record)))
    return record.kind in _DAY_WORK


def _needs_the_night(record: JobRecord) -> bool:
    """It hunts monsters, or is sheltering already."""
    if record.kind == "shelter" and record.spec.get("mode") in NIGHTS:
        return True
    return bool(record.meta.state.get("fights")) or any(map(_needs_the_night, _under_way(record)))


def _due(world: World, settings: Reflexes) -> JobKind[Any] | None:
    if settings.at_night == AtNight.NOTHING or not settings.enabled or settings.follow:
        return None
    sleeps, here = settings.at_night == AtNight.SLEEP, world.pose.position.cell
    hours = range(BEDTIME if sleeps else DUSK, NIGHT.stop)
    if not beds_work(world) or world.sky.time_of_day not in hours:
        return None
    if (surface_height(world, here.x, here.z) or here.y) - here.y > _OUT_OF_THE_NIGHT:
        return None
    return SleepJob() if sleeps else ShelterJob(mode="night")

from functools import partial

import attrs
import trio

from actors.body import Body
from actors.game import BlockPos, Item
from actors.gate import whose_station
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.finding import nearby, remembered
from actors.jobs.retry import Final
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.survival import sleep
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import stations
from actors.world import World

_NEAR, _HIGHEST_ROOF = 32, 16
_MOST_TRIES, _RETRY_SECONDS = 12, 5.0


@attrs.define
class State:
    bed: str | None = None
    """Where we lay down."""


@attrs.frozen
class SleepJob(JobKind[State]):
    name = "sleep"
    state_type = State

    def __str__(self) -> str:
        return "sleep"

    async def check(self, view: JobView) -> None:
        sleep.check_may_sleep(view.world)
        if not await _beds(view) and not _carried_bed(view.world):
            raise await _no_bed(view)

    async def preview(self, view: JobView) -> Preview:
        try:
            await self.check(view)
        except BodyError as error:
            return Preview([], shortages=[error.why])
        beds = await _beds(view)
        return Preview([f"sleep at {beds[0]}" if beds else "put our bed down and sleep in it"])

    async def run(self, job: JobContext[State]) -> str:
        if job.follows_outage and sleep.is_morning(job.world):
            job.confirms = False
            return "the night ended while the server was away"
        await job.act(partial(self._sleep, job))
        return f"we slept at {job.state.bed}, and it is morning"

    async def _sleep(self, job: JobContext[State], body: Body) -> None:
        if job.state.bed and sleep.is_morning(body.world):
            return
        if not body.motor.in_bed or not job.state.bed:
            job.report("going to bed", 0, 0)
            job.state.bed = str(await _once_it_is_safe(job, body))
            await job.save()
        job.report("in bed; the night passes once enough players sleep", 0, 0)
        await sleep.stay_in_bed(body)


async def _once_it_is_safe(job: JobContext[State], body: Body) -> BlockPos:
    """Monsters wander off, or a reflex kills them. Raises `BodyError`."""
    tries = 0
    while True:
        sleep.check_may_sleep(body.world)
        try:
            return await _go_to_bed(job, body)
        except BodyError as error:
            if error.reason != Reason.UNSAFE:
                raise
            if (tries := tries + 1) >= _MOST_TRIES:
                raise Final(error.why, reason=error.reason, hint=error.hint) from error
        job.report("waiting for the monsters near the bed to go", 0, 0)
        await trio.sleep(_RETRY_SECONDS)


async def _go_to_bed(job: JobContext[State], body: Body) -> BlockPos:
    failure = await _no_bed(job)
    for bed in await _beds(job):
        with trying_target() as tried:
            await come_in_sight_of(body, bed)
            await sleep.lie_down(body.naming(bed), bed)
            return bed
        failure = tried.error or failure
    if (item := _carried_bed(body.world)) is None:
        raise failure
    bed = await stations.put_down(body, item)
    await sleep.lie_down(body, bed)
    return bed


async def _beds(view: JobView) -> list[BlockPos]:
    """One that we carry is better than a long walk, or than somebody's."""
    world = view.world
    beds = await nearby(view, world.game.tagged("beds"), _NEAR)
    far = [] if _carried_bed(world) else await remembered(view, "bed")
    free = [bed for bed in dict.fromkeys(beds + far) if whose_station(world, bed).is_free]
    # A bed is the call's whole point, and a night in it takes nothing from its owner.
    return free if free or _carried_bed(world) else [b for b in beds if _is_outdoors(world, b)]


def _is_outdoors(world: World, bed: BlockPos) -> bool:
    """We do not let ourselves into somebody's house."""
    return all(world.terrain.block(bed.offset(0, up, 0)).air for up in range(1, _HIGHEST_ROOF))


def _carried_bed(world: World) -> Item | None:
    beds = (name for name in world.slots.materials() if name.endswith("_bed"))
    return next(map(world.game.items.named, beds), None)


async def _no_bed(view: JobView) -> BodyError:
    beds = await nearby(view, view.world.game.tagged("beds"), _NEAR)
    hint = "obtain a white_bed, or use that one by its x,y,z"
    return stations.refusal(view.world, beds, hint) or BodyError(
        "we see, remember and carry no bed",
        reason=Reason.NOT_FOUND,
        hint="obtain a white_bed",
    )

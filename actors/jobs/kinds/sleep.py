from functools import partial

import attrs

from actors.body import Body
from actors.game import BlockPos, Item
from actors.gate import whose_station
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.visiting import nearby, remembered
from actors.jobs.scene import Scene
from actors.runtime import BodyError, Reason
from actors.skills.survival import sleep
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import stations
from actors.world import World

_NEAR, _HIGHEST_ROOF = 32, 16
_TRY_ANOTHER = (
    Reason.OCCUPIED,
    Reason.OBSTRUCTED,
    Reason.OUT_OF_REACH,
    Reason.UNREACHABLE,
    Reason.GONE,
)


@attrs.frozen
class SleepJob(JobKind):
    def __str__(self) -> str:
        return "sleep"

    async def check(self, scene: Scene) -> None:
        sleep.check_may_sleep(scene.world)
        if not await _beds(scene) and not _carried_bed(scene.world):
            raise await _no_bed(scene)

    async def preview(self, scene: Scene) -> Preview:
        try:
            await self.check(scene)
        except BodyError as error:
            return Preview([], shortages=[error.why])
        beds = await _beds(scene)
        return Preview([f"sleep at {beds[0]}" if beds else "put our bed down and sleep in it"])

    async def run(self, shift: JobContext) -> str:
        if shift.follows_outage and sleep.is_morning(shift.world):
            shift.confirms = False
            return "the night ended while the server was away"
        await shift.act(partial(self._sleep, shift))
        return f"we slept at {shift.memo['bed']}, and it is morning"

    async def _sleep(self, shift: JobContext, body: Body) -> None:
        if "bed" in shift.memo and sleep.is_morning(body.world):
            return
        if not body.motor.in_bed or "bed" not in shift.memo:
            sleep.check_may_sleep(body.world)
            shift.report("going to bed", 0, 0)
            shift.memo["bed"] = str(await _go_to_bed(shift, body))
            await shift.save()
        shift.report("in bed; the night passes once enough players sleep", 0, 0)
        await sleep.stay_in_bed(body)


async def _go_to_bed(shift: JobContext, body: Body) -> BlockPos:
    failure = await _no_bed(shift.scene)
    for bed in await _beds(shift.scene):
        try:
            await come_in_sight_of(body, bed)
            await sleep.lie_down(body.naming(bed), bed)
        except BodyError as error:
            if error.reason not in _TRY_ANOTHER:
                raise
            failure = error
        else:
            return bed
    if (item := _carried_bed(body.world)) is None:
        raise failure
    bed = await stations.put_down(body, item)
    await sleep.lie_down(body, bed)
    return bed


async def _beds(scene: Scene) -> list[BlockPos]:
    """One that we carry is better than a long walk, or than somebody's."""
    world = scene.world
    beds = await nearby(scene, world.tagged("beds"), _NEAR)
    far = [] if _carried_bed(world) else await remembered(scene, "bed")
    free = [bed for bed in dict.fromkeys(beds + far) if whose_station(world, bed).is_free]
    # A bed is the call's whole point, and a night in it takes nothing from its owner.
    return free if free or _carried_bed(world) else [b for b in beds if _is_outdoors(world, b)]


def _is_outdoors(world: World, bed: BlockPos) -> bool:
    """We do not let ourselves into somebody's house."""
    return all(world.terrain.block(bed.offset(0, up, 0)).air for up in range(1, _HIGHEST_ROOF))


def _carried_bed(world: World) -> Item | None:
    beds = (name for name in world.slots.materials() if name.endswith("_bed"))
    return next(map(world.game.items.named, beds), None)


async def _no_bed(scene: Scene) -> BodyError:
    beds = await nearby(scene, scene.world.tagged("beds"), _NEAR)
    hint = "mc_goal obtain white_bed, or mc_act use with its x,y,z"
    return stations.refusal(scene.world, beds, hint) or BodyError(
        "we see, remember and carry no bed",
        reason=Reason.NOT_FOUND,
        hint="get one with mc_goal obtain white_bed",
    )


GOAL = SleepJob

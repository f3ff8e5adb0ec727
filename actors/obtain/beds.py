"""Sleeping a night away in a bed that we carry, and take along again."""

from collections import Counter

import attrs
import trio

from actors.body.body import Body
from actors.game import BlockPos
from actors.movement import Goal
from actors.obtain import stations
from actors.obtain.run import ObtainRun
from actors.recall.places import MOST_LISTED
from actors.runtime import ANSWER_SECONDS, Reason, trying_target
from actors.skills.survival import sleep
from actors.world import World

_SKIPPED_WITHIN = 12.0
"""Seconds. A server passes the night once all have slept for five."""
_NEAR_THE_START = 128.0
_NO_SLEEP = (
    *(Reason.UNSAFE, Reason.WOKEN, Reason.NOT_NIGHT, Reason.NO_ROOM),
    *(Reason.NOT_ALLOWED, Reason.PROTECTED, Reason.UNCONFIRMED),
)
_RESPAWN = "we used a bed and took it along, so we now respawn at the world's spawn"


@attrs.define
class _Sleep:
    in_vain: bool = False
    """This server did not pass the night for us."""


def bed_among(items: Counter[str]) -> str | None:
    return next((name for name in +items if name.endswith("_bed")), None)


async def would_help(world: World, run: ObtainRun) -> bool:
    """Not with others online, who keep it night, nor if another bed may be where we respawn."""
    if len(world.entities.players) > 1 or run.state_of("sleep", _Sleep).in_vain:
        return False
    start = run.origin(world).centre
    return await run.recall.home() is None and not any(
        bed.ours or bed.shared or bed.position.centre.distance(start) <= _NEAR_THE_START
        for bed in await run.recall.places("bed", limit=MOST_LISTED)
    )


async def sleep_through(body: Body, run: ObtainRun, near: BlockPos) -> bool:
    """False if it is still night."""
    world, notes = body.world, body.progress.notes
    if not (name := bed_among(world.slots.materials())) or not await would_help(world, run):
        return False
    run.report("sleeping the night away", run.state.done, run.state.steps)
    with trying_target(*_NO_SLEEP) as attempt:
        await body.travel([Goal.near(near.centre, 1.0)])
        bed = await stations.find_or_place(body, run, name)
        notes += [] if _RESPAWN in notes else [_RESPAWN]
        await sleep.lie_down(body, bed)
        with trio.move_on_after(world.pace.scaled(_SKIPPED_WITHIN)) as night:
            await sleep.stay_in_bed(body)
        run.state_of("sleep", _Sleep).in_vain = night.cancelled_caught
    if attempt.error:
        notes.append(attempt.error.why)
    await take_along(body, run)
    return sleep.is_morning(world)


async def take_along(body: Body, run: ObtainRun) -> None:
    """If we have put ours down."""
    if bed_among(standing := stations.put_down(body.world, run)):
        body.motor.leave_bed()
        await body.world.until(lambda: not body.motor.in_bed, ANSWER_SECONDS)
        await stations.pack_up(body, run, standing)

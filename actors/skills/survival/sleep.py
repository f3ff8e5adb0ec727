"""Lying in a bed until the server wakes us."""

from types import MappingProxyType

from actors.body.body import Body
from actors.game import BlockPos
from actors.gate.dangers import beds_work
from actors.movement import Goal
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, BodyError, Reason, Unconfirmed
from actors.world import World

_BEDSIDE = 2.0
"""A server lets us lie down only from this near, whatever our reach."""
_LATE_SECONDS = 0.5
_BEDTIME = range(12010, 23992)
"""In rain. In clear weather it is about 25 s shorter at each end, and the server says so."""
_MORNING = range(12000)
_DAWN = 23000
_KEY = "block.minecraft.bed."
_UNEXPLAINED = Reason.SERVER_REFUSED, "the server did not lay us down", "read the recent events"
_REFUSALS = MappingProxyType(
    {
        "no_sleep": (Reason.NOT_NIGHT, "it is not night yet", "try again after dusk"),
        "not_safe": (Reason.UNSAFE, "monsters are near the bed", "kill them first"),
        "occupied": (Reason.OCCUPIED, "someone is in the bed", "place another"),
        "obstructed": (Reason.OBSTRUCTED, "the bed is covered", "break the block over it"),
        "too_far_away": (Reason.OUT_OF_REACH, "the bed is too far away", "move beside it"),
    }
)


def is_morning(world: World) -> bool:
    time = world.sky.time_of_day
    return (time in _MORNING or time >= _DAWN) and world.sky.weather != "thunder"


def check_may_sleep(world: World) -> None:
    if not beds_work(world):
        raise BodyError(
            f"a bed may explode in {world.dimension}",
            reason=Reason.NOT_ALLOWED,
            hint="sleep in the overworld",
        )
    time = world.sky.time_of_day
    if time not in _BEDTIME and world.sky.weather != "thunder":
        raise BodyError(
            f"it is day (time {time}), and beds work only at night or in a thunderstorm",
            reason=Reason.NOT_NIGHT,
            hint=f"night falls in about {(12542 - time) % 24000 // 20} s",
        )


async def lie_down(body: Body, bed: BlockPos) -> None:
    """Raises `BodyError` with the server's reason."""
    world, motor, refusals = body.world, body.motor, list[str]()

    def hear(message: m.Message) -> None:
        if isinstance(message, m.SystemChat) and (message.key or "").startswith(_KEY):
            refusals.append((message.key or "").removeprefix(_KEY))

    await body.travel([Goal.to_place(bed, _BEDSIDE)])
    if not world.terrain.block(bed).name.endswith("_bed"):
        raise BodyError(f"the bed at {bed} is gone", reason=Reason.GONE, hint="place another")
    with world.listening(hear):
        try:
            await body.use(bed)
        except Unconfirmed:
            if not await world.until(lambda: motor.in_bed or refusals, _LATE_SECONDS):
                raise
        await world.until(lambda: motor.in_bed or refusals, ANSWER_SECONDS)
    if not motor.in_bed:
        reason, why, hint = _REFUSALS.get(refusals[0] if refusals else "", _UNEXPLAINED)
        raise BodyError(f"we cannot sleep at {bed}: {why}", reason=reason, hint=hint)


async def stay_in_bed(body: Body) -> None:
    """Until morning. Cancelling gets us up."""
    world, motor = body.world, body.motor
    try:
        await world.until(lambda: not motor.in_bed)
    finally:
        motor.leave_bed()
    # The new time may follow the waking by up to a second.
    if not await world.until(lambda: is_morning(world), ANSWER_SECONDS):
        raise BodyError(
            "we were woken before morning", reason=Reason.WOKEN, hint="read the recent events"
        )

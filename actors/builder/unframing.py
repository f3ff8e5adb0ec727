"""Taking down the item frames of a blueprint that is no longer wanted."""

from collections import Counter
from collections.abc import Iterable

from actors.body.body import Body
from actors.builder.frames import frame_at
from actors.builder.site import BuildSite
from actors.hands.wielding import nearest_point
from actors.movement import Goal
from actors.runtime import ANSWER_SECONDS, BodyError, Reason, Unconfirmed
from actors.skills.items import pickup
from actors.world import Entity

_WITHIN_REACH, _SCATTER = 1.5, 3.0


def outdated(old: BuildSite, new: BuildSite | None) -> list[Entity]:
    """The frames of the `old` that the `new` lacks. One that holds something else is somebody's."""
    found = []
    for cell, wanted in old.where(lambda wanted: wanted.frame):
        frame = wanted.frame and frame_at(old.world, cell, wanted.frame)
        if frame and wanted.frame and not (new and new.wanted(cell) == wanted):
            found += [frame] * (frame.stack is None or frame.stack.name == wanted.frame.holds)
    return found


def items_of(frames: Iterable[Entity]) -> Counter[str]:
    return Counter(each.name for frame in frames for each in (frame.type, frame.stack) if each)


async def take_down(body: Body, frame: Entity) -> None:
    """A blow knocks out the item, and the next the frame. Raises `BodyError`."""
    world, items, middle = body.world, items_of([frame]), frame.position
    await body.travel([Goal.near(middle, _WITHIN_REACH, 3.0, 1.0)])
    while world.entities.get(frame.id) is frame:
        await _knock(body, frame)
    await world.round_trip()
    pickup.adopt_near(world, middle, _SCATTER, items)
    await pickup.pick_up_near(body, middle, _SCATTER, items)


async def _knock(body: Body, frame: Entity) -> None:
    world, held = body.world, frame.stack

    def has_given() -> bool:
        return frame.stack != held or world.entities.get(frame.id) is not frame

    await body.look_at(nearest_point(world, frame))
    if not await body.hands.wielder.strike(
        frame, body.lease, body.naming(frame).intent, lambda: True
    ):
        raise BodyError("the frame is out of reach", reason=Reason.OUT_OF_REACH)
    if not await world.until(has_given, ANSWER_SECONDS):
        raise Unconfirmed(f"the frame at {frame.position.cell} did not come down")

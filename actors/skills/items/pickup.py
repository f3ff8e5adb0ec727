"""Walking to dropped items until the server hands them over."""

from collections.abc import Container

from actors.body.body import Body
from actors.game import Vec3
from actors.gate import check_pickup, whose_drop
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.runtime import BodyError, Full, Reason, trying_target
from actors.world import Entity, World

# A player takes items within 1.425 of their middle, from 0.75 below the feet to 2.3 above.
_TAKES_WITHIN = 1.25
_TAKES_BELOW, _TAKES_ABOVE = 0.6, 2.1
_PICKUP_SECONDS = 0.8
_SETTLE_SECONDS = 0.4
_TRIES = 3
_DEAREST_WALK, _FOR_RUBBLE = 1500.0, 400.0
"""In ticks. Digging another block is quicker than following one down a cave."""
_DEEPEST_FALL = 32


def drops_near(world: World, point: Vec3, radius: float) -> list[Entity]:
    """Nearest to us first."""
    items = [
        entity
        for entity in world.entities
        if entity.type.name == "item" and entity.position.distance(point) <= radius
    ]
    return sorted(items, key=lambda item: item.position.distance(world.pose.position))


def free_drops_near(world: World, point: Vec3, radius: float) -> list[Entity]:
    """Those that are ours or wild."""
    return [drop for drop in drops_near(world, point, radius) if whose_drop(world, drop).is_free]


async def pick_up(body: Body, item: Entity, dearest: float = _DEAREST_WALK) -> None:
    """Raises `BodyError` if there is no room for it, or no way to it."""
    world = body.world
    name = item.stack.name if item.stack else "drop"
    check_pickup(world, item, body.intent)

    def gone() -> bool:
        return world.entities.get(item.id) is not item

    await world.until(gone, _SETTLE_SECONDS)
    if not gone():
        check_pickup(world, item, body.intent)  # The cause of a new drop may be shown after it.
    for attempt in range(_TRIES):
        if gone():
            break
        if not world.slots.has_room_for(item.stack or name):
            raise Full(f"the inventory is full, so the {name} still lies at {item.position.cell}")
        await body.try_travel([goal_for(world, item, closely=attempt > 0)], max_cost=dearest)
        await world.until(gone, _PICKUP_SECONDS)
    if not gone():
        raise BodyError(
            f"the {name} at {item.position.cell} could not be reached",
            reason=Reason.UNREACHABLE,
            hint="break a way to it",
        )
    # The slot update follows the item's removal, at the latest in the server's next tick.
    carried = world.slots.all_carried()
    await world.until(lambda: world.slots.all_carried() != carried, 0.1)


async def pick_up_or_note(body: Body, item: Entity) -> None:
    """One that cannot be reached, or may not be taken, is noted in the progress, and left."""
    is_rubble = item.stack and item.stack.count == 1 and item.stack.name in SCAFFOLDS
    with trying_target(Reason.PROTECTED) as tried:
        await pick_up(body, item, _FOR_RUBBLE if is_rubble and body.is_job else _DEAREST_WALK)
    if tried.error:
        body.progress.notes.append(tried.error.why)


async def pick_up_near(
    body: Body, point: Vec3, radius: float, names: Container[str] | None = None
) -> None:
    """What lies there, or only items with these `names`."""
    for item in free_drops_near(body.world, point, radius):
        if names is None or (item.stack and item.stack.name in names):
            await pick_up_or_note(body, item)


def adopt_near(world: World, point: Vec3, radius: float, names: Container[str]) -> None:
    """For a job that knows what it made fall there while we were cut off."""
    for item in drops_near(world, point, radius):
        if item.stack and item.stack.name in names:
            world.drops.adopt(item)


def goal_for(world: World, item: Entity, *, closely: bool) -> Goal:
    """Where the server hands it over."""
    reach = 0.71 if closely else _TAKES_WITHIN
    return Goal.near(_resting_place(world, item), reach, _TAKES_ABOVE, _TAKES_BELOW)


def _resting_place(world: World, item: Entity) -> Vec3:
    """Servers report a falling item only now and then, so follow it down ourselves."""
    blocks, cell = world.game.blocks, item.position.cell
    for y in range(cell.y, cell.y - _DEEPEST_FALL, -1):
        state = world.terrain.state(cell.x, y, cell.z)
        if blocks.is_water[state]:
            return item.position._replace(y=min(item.position.y, y + 0.7))
        if shape := blocks.collision(state):
            return item.position._replace(y=min(item.position.y, y + max(box.y1 for box in shape)))
    return item.position

"""Using blocks, entities and the held item."""

from collections import Counter

import attrs
import trio

from actors.digging import Use, aim
from actors.digging.wielding import is_consumed
from actors.game import BlockPos, Item, Stack
from actors.inventory import CloseWindow, Hold, slot_of
from actors.movement import Goal
from actors.protocol import messages as m
from actors.runtime import BodyError, Unconfirmed
from actors.skills.body import Body
from actors.skills.mining import WORKING_REACH
from actors.world import World
from actors.world.sight import aims_at
from actors.world.slots import CARRIED

FULL_FOOD = 20
_LONGEST_MEAL = 4.0
_LATE_SECONDS = 0.15
_FINISHED_USING = 9


@attrs.frozen
class Opened:
    """A window that the use opened. We have closed it again."""

    title: str
    slots: int
    contents: dict[str, int]


@attrs.frozen
class UsedBlock:
    block: str
    now: str
    changed: dict[str, str]
    """The properties that have a new value."""
    opened: Opened | None


@attrs.frozen
class UsedItem:
    item: str
    left: Stack | None
    """What is in the hand now."""
    seconds: float


async def use_block(body: Body, position: BlockPos) -> UsedBlock:
    """Right-click with whatever is held, first walking into reach."""
    world, blocks = body.world, body.world.game.blocks
    block = aim.known_block(world, position)
    if not blocks.outline(world.terrain.state(*position)):
        raise BodyError(
            f"{position} holds {block.name}, which cannot be clicked",
            reason="no-target",
            hint="find the block with mc_scan; a bucket is used with mc_act look, then useitem",
        )
    if not aim.best_aim(world, aims_at(world.terrain, world.pose.eye, position), visible_only=True):
        await body.travel([Goal.to_place(position, WORKING_REACH)])
    await body.inventory.ask(CloseWindow(body.lease))
    before = blocks.properties(world.terrain.state(*position))
    await body.hands.ask(Use(position, body.lease))
    after = blocks.properties(world.terrain.state(*position))
    changed = {key: value for key, value in after.items() if before.get(key) != value}
    opened = await read_and_close(body)
    return UsedBlock(block.name, world.terrain.block(position).name, changed, opened)


async def read_and_close(body: Body) -> Opened | None:
    window = body.world.slots.open
    if window is None:
        return None
    await body.world.until(lambda: window.slots, 1.0)
    own, contents = window.slots[: -len(CARRIED)], Counter[str]()
    for stack in filter(None, own):
        contents[stack.name] += stack.count
    await body.inventory.ask(CloseWindow(body.lease))
    return Opened(window.title, len(own), dict(contents))


async def use_item(body: Body, item: Item | None, seconds: float) -> UsedItem:
    """Use `item`, or what is held, for `seconds`. Food and drink are held until they are gone."""
    world = body.world
    await body.inventory.ask(
        Hold(slot_of(world, item) if item else world.slots.held_slot, body.lease)
    )
    stack = world.slots.held
    if stack is None:
        raise BodyError("the hand is empty", reason="no-item", hint='give "name", or mc_act equip')
    _check_appetite(world, stack)
    started, carried, signs = trio.current_time(), list(world.slots.own.slots), list[m.Message]()

    def watch(message: m.Message) -> None:
        match message:
            case m.EntityStatus(id=world.entity_id) if message.status == _FINISHED_USING:
                signs.append(message)
            case m.EntityData(id=world.entity_id) if world.vitals.using_item:
                signs.extend([] if is_consumed(stack) else [message])
            case m.SpawnEntity() if message.position.distance(world.pose.eye) < 1.5:
                signs.append(message)

    def took_effect() -> bool:
        return bool(signs) or world.slots.own.slots != carried

    with world.listening(watch):
        with body.hands.wielder.using(body.lease):
            if is_consumed(stack):
                await world.until(lambda: signs or world.slots.held != stack, _LONGEST_MEAL)
            else:
                await trio.sleep(seconds)
        held_for = trio.current_time() - started
        await world.round_trip()
        await world.until(lambda: world.slots.own.slots != carried, _LATE_SECONDS)
    if not took_effect():
        raise Unconfirmed(
            f"we used the {stack.name}, and the server showed no effect",
            hint="aim with mc_act look first; a bow needs hold",
        )
    return UsedItem(stack.name, world.slots.held, held_for)


def _check_appetite(world: World, stack: Stack) -> None:
    item, vitals = stack.item, world.vitals
    if item.nutrition and vitals.food >= FULL_FOOD and not (item.always_edible or vitals.creative):
        raise BodyError(
            f"we are too full to eat {stack.name}",
            reason="not-hungry",
            hint="eat when food is below 20",
        )

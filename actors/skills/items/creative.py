"""Creative mode's free items."""

from actors.body.body import Body
from actors.game import Item, Stack
from actors.inventory import Batch, Conjure, slots_of
from actors.inventory.batch import room_in
from actors.inventory.clicks import refused
from actors.runtime import Full
from actors.world import World
from actors.world.slots import CARRIED, HEAD, HOTBAR, OFF_HAND, STORAGE


async def conjure(body: Body, item: Item, count: int, slot: int | None) -> int:
    """Returns the slot: the one given, else one of this item with room, else an empty one.

    What the given slot holds is moved, and is lost only if no slot is free.
    """
    await body.close_window()
    slots, stack = body.world.slots, Stack(item, min(count, item.stack_size))
    if slot is None:
        same = (at for at, there in slots.stacks(CARRIED) if room_in(there, stack) >= stack.count)
        slot = next(same, None) or slots.empty_slot()
        if slot is None:
            raise Full("the inventory is full", hint='give "slot" to replace what it holds')
        stack = Stack(item, stack.count + (there.count if (there := slots[slot]) else 0))
    elif (old := slots[slot]) and (free := slots.empty_slot((*STORAGE, *HOTBAR))):
        batch = Batch(slots.own)
        batch.move(slot, free, old.count)
        if not await body.click(batch, lambda: slots[free] == old):
            raise refused(f"move the {old.name} out of slot {slot}")
    await body.inventory.ask(Conjure({slot: stack}, body.lease))
    return slot


async def supplied(body: Body, name: str) -> Item:
    """The item. In creative mode we then carry one."""
    world = body.world
    item = world.game.items.named(name)
    if world.vitals.creative and not slots_of(world, item):
        await conjure(body, item, 1, spare_slot(world))
    return item


def spare_slot(world: World) -> int:
    """An empty one, or else one of plain blocks, which can be conjured again as they were."""
    blocks = world.game.blocks.by_name
    plain = (
        slot
        for slot, stack in world.slots.stacks(CARRIED)
        if stack.item.block and not blocks[stack.item.block].has_entity and not stack.is_precious
    )
    if (slot := world.slots.empty_slot() or next(plain, None)) is None:
        raise Full("the inventory is full")
    return slot


async def clear_inventory(body: Body) -> int:
    """Returns how many slots were emptied."""
    filled = dict(body.world.slots.stacks(range(HEAD, OFF_HAND + 1)))
    await body.inventory.ask(Conjure(dict.fromkeys(filled), body.lease))
    return len(filled)

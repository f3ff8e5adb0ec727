"""Creative mode's free items."""

from actors.game import Item, Stack
from actors.inventory import Conjure
from actors.skills.body import Body
from actors.world.slots import HEAD, HOTBAR, OFF_HAND


async def conjure(body: Body, item: Item, count: int, slot: int | None) -> int:
    """Returns the slot: the one given, else a hotbar slot with the item, an empty one, the held."""
    slots = body.world.slots
    same = next((at for at, stack in slots.stacks(HOTBAR) if stack.item == item), None)
    chosen = slot or same or slots.empty_slot(HOTBAR) or slots.held_slot
    stack = Stack(item, min(count, item.stack_size))
    await body.inventory.ask(Conjure({chosen: stack}, body.lease))
    return chosen


async def clear_inventory(body: Body) -> int:
    """Returns how many slots were emptied."""
    filled = dict(body.world.slots.stacks(range(HEAD, OFF_HAND + 1)))
    await body.inventory.ask(Conjure(dict.fromkeys(filled), body.lease))
    return len(filled)

"""Repairing, combining and renaming at an anvil."""

from collections.abc import Sequence

from actors.body.body import Body
from actors.game import Stack
from actors.inventory import Batch
from actors.runtime import BodyError, Reason
from actors.runtime.text import is_visible
from actors.skills.items import windows
from actors.workshop.item_station import LATE_SECONDS, Station, Worked, main_item, opened
from actors.workshop.stations import Site
from actors.world.slots import Window

LONGEST_NAME = 50
_ANVILS = ("anvil", "chipped_anvil", "damaged_anvil")
_TOO_EXPENSIVE = 40
_COST = 0


async def combine(body: Body, name: str | None, second: str, site: Site) -> Worked:
    """Repair an item with a material or its like, or put a book on it."""
    world = body.world
    kind = await main_item(body, name, prefer=lambda stack: stack.damage)
    single = world.game.items.named(second).stack_size == 1
    windows.check_carried(world, {second: 1 + (second == kind.name)}, precious=single)
    count = 1 if single else world.slots.materials()[second]
    async with opened(body, site, _ANVILS, "anvil", [kind.name, second]) as anvil:
        await anvil.lay(kind, 0)
        window = anvil.window
        books = [slot for slot, stack in window.stacks(window.carried) if stack.name == second]
        if second == "enchanted_book":
            await _try_books(body, window, books)
        else:
            # A precious twin is used up only if no other can be meant.
            await windows.insert(
                body, window, [(1, second, count)], precious=single and len(books) == 1
            )
        if kind.custom_name:  # To an anvil, an empty text field means to remove the name.
            await _type(anvil, kind.custom_name)
        return await _pay_and_take(anvil, f"{kind.name} and {second}")


async def _try_books(body: Body, window: Window, slots: Sequence[int]) -> None:
    """Leave in the anvil the first book that adds something to the item."""

    def adds() -> bool:
        first, _, result = window.slots[:3]
        return bool(first and result) and _enchantments(first) != _enchantments(result)

    for slot in slots:
        await windows.withdraw(body, window, [1])
        batch = Batch(window)
        batch.move(slot, 1, 1)
        if await windows.send_clicks(body, batch, adds):
            return


def _enchantments(stack: Stack | None) -> object:
    return stack and (stack.enchantments, stack.stored_enchantments)


async def rename(body: Body, name: str | None, new_name: str, site: Site) -> Worked:
    if not 0 < len(new_name.encode("utf-16-le", "replace")) // 2 <= LONGEST_NAME or (
        "§" in new_name or not is_visible(new_name)
    ):
        raise BodyError(
            f"a name is 1 to {LONGEST_NAME} printable characters, without §",
            reason=Reason.BAD_ARGUMENT,
            hint="choose another name",
        )
    kind = await main_item(body, name, prefer=lambda stack: stack.custom_name != new_name)
    async with opened(body, site, _ANVILS, "anvil", [kind.name]) as anvil:
        await anvil.lay(kind, 0)
        await _type(anvil, new_name)
        return await _pay_and_take(anvil, f"{kind.name} and that name")


async def _type(anvil: Station, text: str) -> None:
    body, window = anvil.body, anvil.window
    batch = Batch(window)
    batch.type_name(text)
    await windows.send_clicks(body, batch, lambda: (r := window.slots[2]) and r.custom_name == text)


async def _pay_and_take(anvil: Station, what: str) -> Worked:
    world, window = anvil.body.world, anvil.window
    await world.until(lambda: window.slots[2] and window.properties.get(_COST), LATE_SECONDS)
    cost = window.properties.get(_COST, 0)
    if cost >= _TOO_EXPENSIVE and not world.vitals.creative:
        raise BodyError(
            f"the anvil finds {what} too expensive, at {cost} levels",
            reason=Reason.NO_RECIPE,
            hint="it has been worked too often; make a new one",
        )
    if window.slots[2] is not None:
        anvil.check_levels(cost)
    return Worked(anvil.at, anvil.inputs(2), await anvil.take_result(what), cost)

"""Repairing, combining and renaming at an anvil."""

from collections.abc import Sequence

from actors.body.body import Body
from actors.game import BlockPos, Stack
from actors.inventory import Batch
from actors.runtime import BodyError, Reason
from actors.runtime.text import is_visible
from actors.skills.items import windows
from actors.workshop.improving import (
    LATE_SECONDS,
    Worked,
    check_levels,
    inputs,
    lay,
    main_item,
    open_station,
    take_result,
)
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
    async with open_station(body, site, _ANVILS, "anvil", [kind.name, second]) as (at, window):
        await lay(body, window, kind, 0, [])
        books = [slot for slot, stack in window.stacks(window.carried) if stack.name == second]
        if second == "enchanted_book":
            await _try_books(body, window, books)
        else:
            # A precious twin is used up only if no other can be meant.
            await windows.insert(
                body, window, [(1, second, count)], precious=single and len(books) == 1
            )
        await _keep_name(body, window, kind)
        return await _pay_and_take(body, at, window, f"{kind.name} and {second}")


async def _keep_name(body: Body, window: Window, kind: Stack) -> None:
    """To an anvil, an empty text field means that the name is to be removed."""
    if kind.custom_name:
        await _type(body, window, kind.custom_name)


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
    async with open_station(body, site, _ANVILS, "anvil", [kind.name]) as (at, window):
        await lay(body, window, kind, 0, [])
        await _type(body, window, new_name)
        return await _pay_and_take(body, at, window, f"{kind.name} and that name")


async def _type(body: Body, window: Window, text: str) -> None:
    batch = Batch(window)
    batch.type_name(text)
    await windows.send_clicks(body, batch, lambda: (r := window.slots[2]) and r.custom_name == text)


async def _pay_and_take(body: Body, at: BlockPos, window: Window, what: str) -> Worked:
    world = body.world
    await world.until(lambda: window.slots[2] and window.properties.get(_COST), LATE_SECONDS)
    cost = window.properties.get(_COST, 0)
    if cost >= _TOO_EXPENSIVE and not world.vitals.creative:
        raise BodyError(
            f"the anvil finds {what} too expensive, at {cost} levels",
            reason=Reason.NO_RECIPE,
            hint="it has been worked too often; make a new one",
        )
    if window.slots[2] is not None:
        check_levels(world, cost)
    return Worked(at, inputs(window, 2), await take_result(body, window, what), cost)

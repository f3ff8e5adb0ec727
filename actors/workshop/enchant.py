"""The enchanting table."""

from actors.body.body import Body
from actors.game import Stack
from actors.inventory import Batch
from actors.inventory.clicks import refused
from actors.runtime import BodyError, Reason
from actors.skills.items import windows
from actors.workshop.item_station import LATE_SECONDS, Offer, Station, Worked, main_item, opened
from actors.workshop.stations import Site
from actors.world import World
from actors.world.slots import Window

LAPIS = "lapis_lazuli"
_OFFERS = range(3)
_CLUES, _CLUE_LEVELS = 4, 7
"""The first of three properties each. The first three of all are the levels needed."""


async def enchant(body: Body, name: Stack | str | None, option: int | None, site: Site) -> Worked:
    """Read the offers for an item, and buy `option` if given."""
    world = body.world
    kind = await main_item(body, name, prefer=lambda stack: not stack.enchantments)
    price = 0 if option is None else option + 1
    lapis = {LAPIS: price} if price and not world.vitals.creative else {}
    windows.check_carried(world, lapis)
    bringing = [kind.name, *lapis]
    async with opened(body, site, ["enchanting_table"], "enchantment", bringing) as table:
        window = table.window
        await table.lay(kind, 0, [(1, LAPIS, price)] if lapis else [])
        await world.until(lambda: any(_offers(world, window)), LATE_SECONDS)
        offers, used = _offers(world, window), table.inputs(2)
        if not any(offers):
            already = " is already enchanted" if kind.enchantments else " cannot be enchanted"
            raise BodyError(
                f"the {kind.name}{already}", reason=Reason.NO_RECIPE, hint="use a book at an anvil"
            )
        got = None if option is None else await _buy(table, offers[option], option)
        await windows.withdraw(body, window, window.inner)
    return Worked(table.at, used, got, price, offers)


def _offers(world: World, window: Window) -> tuple[Offer | None, ...]:
    shown, names = window.properties, world.enchantments

    def offer(index: int) -> Offer | None:
        clue = shown.get(_CLUES + index, -1)
        name = names[clue] if 0 <= clue < len(names) else None
        level = shown.get(index, 0)
        return Offer(level, index + 1, name, shown.get(_CLUE_LEVELS + index, 0)) if level else None

    return tuple(map(offer, _OFFERS))


async def _buy(table: Station, offer: Offer | None, option: int) -> Stack | None:
    if offer is None:
        raise BodyError(
            f"the table has no offer {option}",
            reason=Reason.BAD_ARGUMENT,
            hint='leave out "option"',
        )
    table.check_levels(max(offer.level, offer.price))
    batch = Batch(table.window)
    batch.press(option)

    def is_enchanted() -> bool:
        stack = table.window.slots[0]
        return stack is not None and bool(stack.enchantments or stack.stored_enchantments)

    if not await windows.send_clicks(table.body, batch, is_enchanted):
        raise refused("buy that enchantment")
    return table.window.slots[0]

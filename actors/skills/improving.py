"""The enchanting table, the anvil and the smithing table."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import attrs

from actors.game import BlockPos, Stack
from actors.gate import whose_station
from actors.inventory import Batch, CloseWindow, slot_to_hold
from actors.inventory.batch import all_fit
from actors.runtime import BodyError
from actors.runtime.text import is_visible
from actors.skills import windows
from actors.skills.body import Body
from actors.skills.stations import Site
from actors.world import World
from actors.world.slots import Window, totals_of

LONGEST_NAME = 50
LAPIS = "lapis_lazuli"
UPGRADE = "netherite_upgrade_smithing_template"
_ANVILS = ("anvil", "chipped_anvil", "damaged_anvil")
_TOO_EXPENSIVE = 40
_OFFERS = range(3)
_CLUES, _CLUE_LEVELS = 4, 7
"""The first of three properties each. The first three of all are the levels needed."""
_COST = 0
_LATE_SECONDS = 0.25


@attrs.frozen
class Offer:
    level: int
    """The experience level that we must have."""
    price: int
    """In levels, and as much lapis."""
    enchantment: str | None
    """One that it is sure to give."""
    strength: int


@attrs.frozen
class Worked:
    at: BlockPos
    used: tuple[Stack, ...]
    """What lay in the station's slots, in their order."""
    got: Stack | None
    """None if we only looked."""
    levels: int = 0
    """The price."""
    offers: tuple[Offer | None, ...] = ()


async def enchant(body: Body, name: str | None, option: int | None, site: Site) -> Worked:
    """Read the offers for an item, and buy `option` if given."""
    world = body.world
    kind = await _main_item(body, name, prefer=lambda stack: not stack.enchantments)
    price = 0 if option is None else option + 1
    lapis = {LAPIS: price} if price and not world.vitals.creative else {}
    windows.check_carried(world, lapis)
    async with _at(body, site, ["enchanting_table"], "enchantment", [kind.name, *lapis]) as found:
        at, window = found
        await _lay(body, window, kind, 0, [(1, LAPIS, price)] if lapis else [])
        await world.until(lambda: any(_offers(world, window)), _LATE_SECONDS)
        offers, used = _offers(world, window), _inputs(window, 2)
        if not any(offers):
            already = " is already enchanted" if kind.enchantments else " cannot be enchanted"
            raise BodyError(
                f"the {kind.name}{already}", reason="no-recipe", hint="use a book at an anvil"
            )
        got = None
        if option is not None:
            got = await _buy(body, window, offers[option], option)
        await windows.withdraw(body, window, window.inner)
    return Worked(at, used, got, price, offers)


def _offers(world: World, window: Window) -> tuple[Offer | None, ...]:
    shown, names = window.properties, world.enchantments

    def offer(index: int) -> Offer | None:
        clue = shown.get(_CLUES + index, -1)
        name = names[clue] if 0 <= clue < len(names) else None
        level = shown.get(index, 0)
        return Offer(level, index + 1, name, shown.get(_CLUE_LEVELS + index, 0)) if level else None

    return tuple(map(offer, _OFFERS))


async def _buy(body: Body, window: Window, offer: Offer | None, option: int) -> Stack | None:
    if offer is None:
        raise BodyError(
            f"the table has no offer {option}", reason="bad-argument", hint='leave out "option"'
        )
    _check_levels(body.world, max(offer.level, offer.price))
    batch = Batch(window)
    batch.press(option)

    def is_enchanted() -> bool:
        stack = window.slots[0]
        return stack is not None and bool(stack.enchantments or stack.stored_enchantments)

    if not await windows.play(body, batch, is_enchanted):
        raise windows.refused("buy that enchantment")
    return window.slots[0]


async def combine(body: Body, name: str | None, second: str, site: Site) -> Worked:
    """Repair an item with a material or its like, or put a book on it."""
    world = body.world
    kind = await _main_item(body, name, prefer=lambda stack: stack.damage)
    single = world.game.items.named(second).stack_size == 1
    windows.check_carried(world, {second: 1 + (second == kind.name)}, precious=single)
    count = 1 if single else world.slots.materials()[second]
    async with _at(body, site, _ANVILS, "anvil", [kind.name, second]) as (at, window):
        await _lay(body, window, kind, 0, [])
        books = [slot for slot, stack in window.stacks(window.carried) if stack.name == second]
        if second == "enchanted_book":
            await _try_books(body, window, books)
        else:
            # A precious twin is used up only if no other can be meant.
            await windows.insert(
                body, window, [(1, second, count)], precious=single and len(books) == 1
            )
        await _keep_name(body, window, kind)
        return await _forge(body, at, window, f"{kind.name} and {second}")


async def _keep_name(body: Body, window: Window, kind: Stack) -> None:
    """To an anvil, an empty text field means that the name is to be removed."""
    if kind.custom_name:
        await _type(body, window, kind.custom_name)


async def _try_books(body: Body, window: Window, slots: Sequence[int]) -> None:
    """Leave in the anvil the first book that adds something to the item."""

    def adds() -> bool:
        first, _, result = window.slots[:3]
        return bool(first and result) and _magic(first) != _magic(result)

    for slot in slots:
        await windows.withdraw(body, window, [1])
        batch = Batch(window)
        batch.move(slot, 1, 1)
        if await windows.play(body, batch, adds):
            return


def _magic(stack: Stack | None) -> object:
    return stack and (stack.enchantments, stack.stored_enchantments)


async def rename(body: Body, name: str | None, new_name: str, site: Site) -> Worked:
    if not 0 < len(new_name.encode("utf-16-le", "replace")) // 2 <= LONGEST_NAME or (
        "§" in new_name or not is_visible(new_name)
    ):
        raise BodyError(
            f"a name is 1 to {LONGEST_NAME} printable characters, without §",
            reason="bad-argument",
            hint="choose another name",
        )
    kind = await _main_item(body, name, prefer=lambda stack: stack.custom_name != new_name)
    async with _at(body, site, _ANVILS, "anvil", [kind.name]) as (at, window):
        await _lay(body, window, kind, 0, [])
        await _type(body, window, new_name)
        return await _forge(body, at, window, f"{kind.name} and that name")


async def _type(body: Body, window: Window, text: str) -> None:
    batch = Batch(window)
    batch.type_name(text)
    await windows.play(body, batch, lambda: (r := window.slots[2]) and r.custom_name == text)


async def _forge(body: Body, at: BlockPos, window: Window, what: str) -> Worked:
    world = body.world
    await world.until(lambda: window.slots[2] and window.properties.get(_COST), _LATE_SECONDS)
    cost = window.properties.get(_COST, 0)
    if cost >= _TOO_EXPENSIVE and not world.vitals.creative:
        raise BodyError(
            f"the anvil finds {what} too expensive, at {cost} levels",
            reason="no-recipe",
            hint="it has been worked too often; make a new one",
        )
    if window.slots[2] is not None:
        _check_levels(world, cost)
    return Worked(at, _inputs(window, 2), await _take(body, window, what), cost)


async def smith(
    body: Body, name: str | None, addition: str, template: str | None, site: Site
) -> Worked:
    """Upgrade or trim an item."""
    world = body.world
    kind = await _main_item(body, name, prefer=lambda stack: len(stack.enchantments))
    carried = [each for each in world.slots.totals() if each.endswith("_smithing_template")]
    if template is None:
        upgrading = addition == "netherite_ingot" and UPGRADE in carried
        template = carried[0] if len(carried) == 1 and not upgrading else UPGRADE
    windows.check_carried(world, {template: 1, addition: 1})
    names = [kind.name, template, addition]
    async with _at(body, site, ["smithing_table"], "smithing", names) as (at, window):
        await _lay(body, window, kind, 1, [(0, template, 1), (2, addition, 1)])
        await world.until(lambda: window.slots[3], _LATE_SECONDS)
        return Worked(at, _inputs(window, 3), await _take(body, window, " and ".join(names)))


async def _main_item(body: Body, name: str | None, prefer: Callable[[Stack], int]) -> Stack:
    """The held one if it is of that name, else the one that we `prefer`."""
    await body.inventory.ask(CloseWindow(body.lease))
    world, slots = body.world, body.world.slots
    if slots.held is not None and name in (None, slots.held.name):
        return slots.held
    if name is None:
        raise BodyError("the hand is empty", reason="no-item", hint='give "item"')
    slot_to_hold(world, world.game.items.named(name))
    stacks = [stack for _, stack in slots.stacks() if stack.name == name]
    if not stacks:
        raise BodyError(
            f"we are wearing the {name}", reason="no-item", hint='take it off: mc_act equip, "to"'
        )
    return max(stacks, key=prefer)


@asynccontextmanager
async def _at(
    body: Body, site: Site, blocks: Sequence[str], menu: str, bringing: Sequence[str]
) -> AsyncIterator[tuple[BlockPos, Window]]:
    what = blocks[0].replace("_", " ")
    found = await site.find(body, blocks, f"the {what}")
    if not found:
        raise site.none_near(what)
    # The station is the call's whole point, so another's will do if none is ours.
    at = min(found, key=lambda cell: not whose_station(body.world, cell).is_free)
    have = body.world.slots.owned()
    await windows.bring_out(body, {name: have[name] for name in bringing})
    async with windows.opened(body.naming(at), at, lambda shown: shown == menu) as window:
        yield at, window


async def _lay(
    body: Body, window: Window, kind: Stack, slot: int, others: Sequence[tuple[int, str, int]]
) -> None:
    """One of `kind` in `slot`, and `others` as for `windows.insert`."""
    batch = Batch(window)
    batch.gather(batch.holding_like(kind), slot, 1)
    for target, name, count in others:
        batch.gather(batch.holding(name), target, count)
    # One of a stack comes back changed, and needs a slot of its own.
    if None not in (batch.draft[each] for each in window.carried):
        raise windows.full(f"the new {kind.name}")
    filled = [slot, *(target for target, _, _ in others)]
    expected = totals_of(batch.draft[each] for each in filled)

    def is_laid() -> bool:
        return window.totals(filled) >= expected and bool(window.totals([slot])[kind.name])

    if not await windows.play(body, batch, is_laid):
        raise BodyError(
            f"the station did not take {' with '.join(expected) or kind.name}",
            reason="no-recipe",
            hint="check that these go together",
        )


def _inputs(window: Window, count: int) -> tuple[Stack, ...]:
    return tuple(stack for _, stack in window.stacks(range(count)))


async def _take(body: Body, window: Window, what: str) -> Stack:
    """The result is in the last slot. What was not used comes back when the window closes."""
    output = window.inner[-1]
    result = window.slots[output]
    if result is None:
        raise BodyError(
            f"nothing comes of {what}", reason="no-recipe", hint="check that these go together"
        )
    if not all_fit([result], [window.slots[slot] for slot in window.carried]):
        raise windows.full(f"the new {result.name}")

    def alike() -> int:
        return sum(s.count for _, s in window.stacks(window.carried) if s.stacks_with(result))

    batch, before = Batch(window), alike()
    batch.quick_move(output)
    by_cursor = Batch(window)
    by_cursor.take_result(output, window.carried)
    for each in (batch, by_cursor):
        if await windows.play(body, each, lambda: alike() > before):
            return result
    raise windows.refused(f"take the {result.name}")


def _check_levels(world: World, needed: int) -> None:
    if world.vitals.level < needed and not world.vitals.creative:
        raise BodyError(
            f"that needs level {needed}, and we are at {world.vitals.level}",
            reason="no-levels",
            hint="mine ores, smelt or fight for experience",
        )

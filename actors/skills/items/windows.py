"""Opening a block's window, and leaving it tidy however the work ends."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial

import trio

from actors.body.body import Body
from actors.game import Block, BlockPos
from actors.hands import aim
from actors.inventory import Batch
from actors.inventory.batch import room_in
from actors.inventory.choosing import lacking
from actors.inventory.clicks import refused
from actors.movement import Goal
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, BodyError, Full, Reason, Unconfirmed
from actors.world import World
from actors.world.sight import aims_at
from actors.world.slots import OFF_HAND, Window, totals_of

ATTEMPTS = 3
"""An item picked up meanwhile, or one refused click, spoils a batch. The next starts afresh."""
_CLOSING_SECONDS = 0.3
_FILLING_SECONDS, _EMPTY_SECONDS, _AT_REST_SECONDS = 1.5, 0.75, 0.15


async def approach(body: Body, position: BlockPos) -> None:
    """Get into reach and view of a block, with no window open."""
    world = body.world
    if not aim.best_aim(world, aims_at(world.terrain, world.pose.eye, position), visible_only=True):
        await body.travel([Goal.to_place(position)])
    await body.close_window()


async def right_click(body: Body, position: BlockPos) -> None:
    """The next window to open belongs to this block."""
    body.world.slots.opening = position
    await body.use(position)


@asynccontextmanager
async def closing_windows(body: Body) -> AsyncIterator[None]:
    """Afterwards no window is open, and cursor and grid are empty, even if cancelled."""
    try:
        yield
    finally:
        if body.inventory.leave_window():
            with trio.move_on_after(_CLOSING_SECONDS, shield=True):
                await body.world.round_trip()


@asynccontextmanager
async def own_window(body: Body) -> AsyncIterator[Window]:
    await body.close_window()
    async with closing_windows(body):
        yield body.world.slots.own


@asynccontextmanager
async def opened(
    body: Body, position: BlockPos, is_expected: Callable[[str], bool]
) -> AsyncIterator[Window]:
    """Walk to a block and hold its window open. `is_expected` judges the name of the menu."""
    world = body.world
    await approach(body, position)
    name = world.terrain.block(position).name
    async with closing_windows(body):
        try:
            await right_click(body, position)
        except Unconfirmed:
            raise _not_opened(name, position) from None
        await world.until(lambda: world.slots.open and world.slots.open.slots, ANSWER_SECONDS)
        window = world.slots.open
        if window is None:
            raise _not_opened(name, position)
        if not window.slots or not is_expected(window.menu or ""):
            raise BodyError(
                f"the {name} at {position} opened a window that we cannot work",
                reason=Reason.SERVER_REFUSED,
                hint="a mod or plugin may have changed it; use another",
            )
        if not await world.until(lambda: not window.unread, ANSWER_SECONDS):
            raise Unconfirmed(f"the {name} at {position} holds an item that hides other slots")
        yield window


async def filled_menu(world: World) -> Window | None:
    """The open menu, once its contents have come to rest or had their time."""

    def contents() -> list[object]:
        menu = world.slots.menu
        return [menu, *menu.stacks(menu.inner), *menu.offers] if menu and menu.slots else []

    with trio.move_on_after(world.pace.scaled(_FILLING_SECONDS)):
        while (menu := world.slots.menu) and not menu.is_filled:
            shown = contents()
            patience = _AT_REST_SECONDS if shown[1:] else _EMPTY_SECONDS
            if not await world.until(partial(_differs, contents, shown), patience) and shown:
                break
    if menu := world.slots.menu:
        menu.is_filled = bool(menu.slots)
    return menu


def _differs(read: Callable[[], object], before: object) -> bool:
    return read() != before


async def send_clicks(body: Body, batch: Batch, done: Callable[[], object]) -> bool:
    """Whether the clicks left it `done`. The cursor is empty afterwards, or this raises."""
    slots, window = body.world.slots, batch.window
    try:
        worked = await body.click(batch, done)
    except trio.Cancelled:
        body.progress.notes.append("our last clicks may have worked; the inventory will show")
        raise
    if slots.cursor is not None and slots.top is window:
        await _empty_cursor(body, batch)
        return bool(done())
    return worked


async def _empty_cursor(body: Body, failed: Batch) -> None:
    """Where the batch meant it to be, else among our own things, else back in a chest."""
    slots, window = body.world.slots, failed.window
    held = slots.cursor
    assert held is not None

    def short(slot: int) -> int:
        return totals_of([failed.draft[slot]])[held.name] - window.totals([slot])[held.name]

    meant = [slot for slot in range(window.carried.stop) if short(slot) >= held.count]
    ours = sorted(window.carried, key=lambda slot: window.slots[slot] is None)
    stored = window.inner if (window.menu or "").startswith("generic_9") else ()
    # With a full inventory, closing the window would drop it.
    for _ in range(ATTEMPTS if stored else 1):
        batch = Batch(window)
        for slot in (*meant, *ours, *stored):
            if room_in(window.slots[slot], held) >= held.count:
                batch.put_cursor(slot)
                break
        if await body.click(batch, lambda: slots.cursor is None):
            return
    raise refused(f"put the {held.name} down")


async def insert(
    body: Body, window: Window, orders: Sequence[tuple[int, str, int]], *, precious: bool = False
) -> list[int]:
    """For each (slot, item, count), move as many of ours there as fit. Returns the counts.

    A furnace may use them up at once, so leaving our side is evidence too.
    """
    batch, before = Batch(window), list(window.slots)
    had = window.totals(window.carried)
    counts = [
        batch.gather(batch.holding(name, precious=precious), slot, count)
        for slot, name, count in orders
    ]
    leaving = had - totals_of(batch.draft[slot] for slot in window.carried)

    def arrived(slot: int, name: str, count: int) -> bool:
        return window.totals([slot])[name] - totals_of([before[slot]])[name] >= count

    def done() -> bool:
        gone = had - window.totals(window.carried)
        return body.world.slots.cursor is None and all(
            gone[name] >= leaving[name] or arrived(slot, name, count)
            for (slot, name, _), count in zip(orders, counts, strict=True)
        )

    if leaving and not await send_clicks(body, batch, done):
        raise refused(f"put the {' and '.join(leaving)} in")
    return counts


async def withdraw(body: Body, window: Window, slots: Collection[int]) -> Counter[str]:
    """Empty these slots into the inventory, and return what that gained.

    Raises `BodyError` "full", having taken what fits, if something has to stay.
    """
    batch, had, coming = Batch(window), window.totals(window.carried), Counter[str]()
    there = window.totals(slots)
    for slot, stack in window.stacks(slots):
        coming[stack.name] += batch.shift(slot, window.carried)

    def gained() -> Counter[str]:
        return window.totals(window.carried) - had

    def done() -> bool:
        """A furnace may have used one up, or made another, on the way."""
        return gained() >= coming or not window.totals(slots) & +coming

    if +coming and not await send_clicks(body, batch, done):
        batch = Batch(window)
        for slot, _ in window.stacks(slots):
            batch.shift(slot, window.carried, by_cursor=True)
        if not await send_clicks(body, batch, done):
            raise refused(f"take the {' and '.join(coming)}")
    if staying := there - coming:
        raise full(" and ".join(f"{count} {name}" for name, count in staying.items()))
    return Counter({name: gained()[name] for name in coming})


async def bring_out(body: Body, wanted: Mapping[str, int]) -> None:
    """Other windows do not show the off hand, so empty it if `wanted` needs what it holds."""
    await body.close_window()
    slots = body.world.slots
    stack, own = slots[OFF_HAND], slots.own
    if stack is None or own.materials()[stack.name] >= wanted.get(stack.name, 0):
        return
    batch = Batch(own)
    if batch.spread(OFF_HAND, own.carried, stack.count) < stack.count:
        raise full(f"the {stack.name} in the off hand")
    async with closing_windows(body):
        if not await send_clicks(body, batch, lambda: slots[OFF_HAND] is None):
            raise refused(f"move the {stack.name} out of the off hand")


def check_carried(world: World, wanted: Mapping[str, int], *, precious: bool = False) -> None:
    have = world.slots.owned() if precious else world.slots.materials()
    for name, count in wanted.items():
        if not have[name] and world.slots.owned()[name]:
            raise lacking(world, name)
        if have[name] < count:
            raise BodyError(
                f"this needs {count} {name}, and we have {have[name]}",
                reason=Reason.NO_ITEM,
                hint="check the inventory, and obtain the rest",
            )


def check_price(window: Window, offer: m.Offer) -> None:
    """The server pays with any stack of that item."""
    plain = {stack.name for stack in offer.price if not stack.is_precious}
    for _, stack in window.stacks(window.carried):
        if stack.is_precious and stack.name in plain:
            raise BodyError(
                f"the server could pay with our named, enchanted or custom {stack.name}",
                reason=Reason.NOT_ALLOWED,
                hint='store that one first, or in the menu move the price "to" slots 0 and 1',
            )


def station_at(world: World, position: BlockPos, names: Collection[str], what: str) -> Block:
    """Raises `BodyError` unless the block there is one of `names`."""
    block = aim.known_block(world, position)
    if block.name not in names:
        raise BodyError(
            f"{position} holds {world.vision.block(position).name}, not {what}",
            reason=Reason.NO_TARGET,
            hint="leave out x, y and z, or scan for one",
        )
    return block


def full(what: str) -> BodyError:
    return Full(f"the inventory has no room for {what}")


def _not_opened(name: str, position: BlockPos) -> BodyError:
    return BodyError(
        f"the {name} at {position} did not open",
        reason=Reason.NOT_OPENED,
        hint="it may be locked, protected, or covered by a block; use another",
    )

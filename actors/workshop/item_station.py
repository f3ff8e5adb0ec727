"""What the stations that work on one item share."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Stack
from actors.gate import whose_station
from actors.inventory import Batch, slot_to_hold
from actors.inventory.batch import all_fit
from actors.inventory.clicks import refused
from actors.runtime import BodyError, Reason
from actors.skills.items import windows
from actors.workshop.stations import Site
from actors.world.slots import Window, totals_of

LATE_SECONDS = 0.25
_MOST_BUTTONS = 128
"""Older versions number a button with one signed byte."""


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


async def main_item(body: Body, name: Stack | str | None, prefer: Callable[[Stack], int]) -> Stack:
    """That very stack; else the held one if it is of that name, else the one that we `prefer`."""
    await body.close_window()
    world, slots = body.world, body.world.slots
    if isinstance(name, Stack):
        return name
    if slots.held is not None and name in (None, slots.held.name):
        return slots.held
    if name is None:
        raise BodyError("the hand is empty", reason=Reason.NO_ITEM, hint='give "item"')
    slot_to_hold(world, world.game.items.named(name))
    stacks = [stack for _, stack in slots.stacks() if stack.name == name]
    if not stacks:
        raise BodyError(
            f"we are wearing the {name}",
            reason=Reason.NO_ITEM,
            hint="take it off, by equipping it to the hand",
        )
    return max(stacks, key=prefer)


@attrs.frozen
class Station:
    """One whose window we have open."""

    body: Body
    at: BlockPos
    window: Window

    async def lay(
        self, kind: Stack, slot: int, others: Sequence[tuple[int, str, int]] = ()
    ) -> None:
        """One of `kind` in `slot`, and `others` as for `windows.insert`."""
        body, window = self.body, self.window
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

        if not await windows.send_clicks(body, batch, is_laid):
            raise BodyError(
                f"the station did not take {' with '.join(expected) or kind.name}",
                reason=Reason.NO_RECIPE,
                hint="check that these go together",
            )

    async def press_until(self, suits: Callable[[Stack], bool], first: int, buttons: int) -> bool:
        """Whether some button makes a result that `suits`. Those nearest to `first` come first."""

        def is_shown() -> bool:
            result = self.window.slots[self.window.inner[-1]]
            return result is not None and suits(result)

        for button in sorted(range(min(buttons, _MOST_BUTTONS)), key=lambda n: abs(n - first)):
            if is_shown():
                break
            batch = Batch(self.window)
            batch.press(button)
            await windows.send_clicks(self.body, batch, is_shown)
        return is_shown()

    def inputs(self, count: int) -> tuple[Stack, ...]:
        return tuple(stack for _, stack in self.window.stacks(range(count)))

    async def take_result(self, what: str) -> Stack:
        """The result is in the last slot. What was not used comes back when the window closes."""
        body, window = self.body, self.window
        output = window.inner[-1]
        result = window.slots[output]
        if result is None:
            raise BodyError(
                f"nothing comes of {what}",
                reason=Reason.NO_RECIPE,
                hint="check that these go together",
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
            if await windows.send_clicks(body, each, lambda: alike() > before):
                return result
        raise refused(f"take the {result.name}")

    def check_levels(self, needed: int) -> None:
        vitals = self.body.world.vitals
        if vitals.level < needed and not vitals.creative:
            raise BodyError(
                f"that needs level {needed}, and we are at {vitals.level}",
                reason=Reason.NO_LEVELS,
                hint="mine ores, smelt or fight for experience",
            )


@asynccontextmanager
async def opened(
    body: Body, site: Site, blocks: Sequence[str], menu: str, bringing: Sequence[str]
) -> AsyncIterator[Station]:
    what = blocks[0].replace("_", " ")
    found = await site.find(body, blocks, f"the {what}")
    if not found:
        raise site.none_near(what)
    # The station is the call's whole point, so another's will do if none is ours.
    at = min(found, key=lambda cell: not whose_station(body.world, cell).is_free)
    have = body.world.slots.owned()
    await windows.bring_out(body, {name: have[name] for name in bringing})
    async with windows.opened(body.naming(at), at, lambda shown: shown == menu) as window:
        yield Station(body, at, window)

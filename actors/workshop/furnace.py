"""Loading and emptying furnaces, blast furnaces and smokers."""

import math
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Stack
from actors.game.recipes import Cooking
from actors.inventory import Batch
from actors.runtime import BodyError, Reason
from actors.skills.items import windows
from actors.world import World
from actors.world.slots import Window, totals_of

FURNACES = ("furnace", "blast_furnace", "smoker")
INPUT, FUEL, OUTPUT = range(3)
_FIRE_LEFT, _FIRE_LENGTH, _COOKED, _COOK_LENGTH = _PROPERTIES = range(4)
_LATE_SECONDS = 0.25

Fuel = tuple[str, int]
"""An item, and how many of it."""


@attrs.frozen
class FurnaceState:
    at: BlockPos
    input: Stack | None
    fuel: Stack | None
    output: Stack | None
    burning: bool
    fuelled: int
    """How many of the input the fire and the fuel will cook."""
    seconds_left: float
    """Until it stops, for want of input or of fuel."""


async def load(
    body: Body, at: BlockPos, ingredient: str, count: int, fuel: Fuel | None
) -> FurnaceState:
    """Add `count`, or as many as the slot takes, and as much of `fuel` as they need.

    Raises `BodyError` "occupied" if it holds another input.
    """
    _cooking_or_refuse(body.world, _kind_at(body.world, at), ingredient)
    await windows.bring_out(body, Counter({ingredient: count}) + Counter(dict([fuel or ("", 0)])))
    windows.check_carried(body.world, {ingredient: count})
    async with opened(body, at) as window:
        await fill(body, window, ingredient, count, lambda ticks, have: fuel)
        return await state_of(body.world, window)


async def unload(
    body: Body,
    at: BlockPos,
    *,
    everything: bool = False,
    only: str | None = None,
    watched: bool = False,
) -> FurnaceState:
    """Take the output, and with `everything` the input and fuel too. Returns what is left."""
    async with opened(body, at, watched=watched) as window:
        slots = (INPUT, FUEL, OUTPUT) if everything else (OUTPUT,)
        wanted = [slot for slot, stack in window.stacks(slots) if only in (None, stack.name)]
        await windows.withdraw(body, window, wanted)
        return await state_of(body.world, window)


@asynccontextmanager
async def opened(body: Body, at: BlockPos, *, watched: bool = False) -> AsyncIterator[Window]:
    """Raises `BodyError` "not-ours" if it holds somebody's things, unless the call named it.

    If we have `watched` it since we loaded it, its output is ours, whatever that turns out to be.
    """
    world = body.world
    _kind_at(world, at)
    world.limits.check_unprotected(at, world.dimension)
    async with windows.opened(body.naming(at), at, lambda menu: menu in FURNACES) as window:
        if at not in body.intent.named and not world.claims.is_shared(at):
            _check_all_ours(world, at, window, (INPUT, FUEL) if watched else window.inner)
        yield window


def _check_all_ours(world: World, at: BlockPos, window: Window, slots: Iterable[int]) -> None:
    ours = world.claims.stored_in(at)
    ours["bucket"] += world.claims.is_ours(at)  # Our lava leaves one.
    if theirs := window.totals(slots) - ours:
        what = " and ".join(f"{count} {name}" for name, count in theirs.items())
        raise BodyError(
            f"the {window.menu} at {at} holds {what} that we did not put there",
            reason=Reason.NOT_OURS,
            hint="craft a furnace, or ask its owner; a call that gives its x,y,z may use it",
        )


def _kind_at(world: World, at: BlockPos) -> str:
    return windows.station_at(world, at, FURNACES, "a furnace").name


def _cooking(world: World, kind: str | None, ingredient: str) -> Cooking | None:
    ways = world.game.recipes.cooking_of(ingredient)
    return next((way for way in ways if way.station == kind), None)


def _cooking_or_refuse(world: World, kind: str | None, ingredient: str) -> Cooking:
    if cooking := _cooking(world, kind, ingredient):
        return cooking
    raise BodyError(
        f"a {kind} makes nothing from {ingredient}",
        reason=Reason.NO_RECIPE,
        hint="list what can be smelted",
    )


def _burn_rate(window: Window) -> int:
    """How many times faster than a plain furnace it burns its fuel."""
    return 1 if window.menu == "furnace" else 2


def _heat(world: World, window: Window, fuel: Stack | None) -> int:
    """The ticks of cooking that it has done on this item, and can do with `fuel`."""
    burns = world.game.recipes.fuel_ticks
    stored = fuel.count * (burns.get(fuel.name, 0) // _burn_rate(window)) if fuel else 0
    fire = window.properties.get(_FIRE_LEFT, 0)
    return stored + (fire + window.properties.get(_COOKED, 0) if fire else 0)


def is_burning(window: Window) -> bool:
    return window.properties.get(_FIRE_LEFT, 0) > 0


async def state_of(world: World, window: Window) -> FurnaceState:
    assert window.at is not None
    await world.until(lambda: len(window.properties) >= len(_PROPERTIES), _LATE_SECONDS)
    raw, fuel, output = window.slots[: OUTPUT + 1]
    burning, fuelled, ticks = is_burning(window), 0, 0
    if raw and (cooking := _cooking(world, window.menu, raw.name)):
        # The fire is counted down a tick before the item is counted up.
        fuelled = min(raw.count, (_heat(world, window, fuel) + 1) // cooking.ticks)
        ticks = max(fuelled * cooking.ticks - window.properties.get(_COOKED, 0), 0)
    seconds = ticks * world.pace.tick_seconds
    return FurnaceState(window.at, raw, fuel, output, burning, fuelled, seconds)


async def fill(
    body: Body,
    window: Window,
    ingredient: str,
    count: int,
    choose: Callable[[int, Counter[str]], Fuel | None],
) -> tuple[int, Fuel | None]:
    """Load the open furnace, and return how much input and which fuel went in.

    `choose` is given the ticks of plain furnace that are wanting, and what we could burn.
    """
    world = body.world
    cooking = _cooking_or_refuse(world, window.menu, ingredient)
    await world.until(lambda: len(window.properties) >= len(_PROPERTIES), _LATE_SECONDS)
    await _clear_for(body, window, ingredient, cooking)
    draft = Batch(window)
    count = draft.gather(draft.holding(ingredient), INPUT, count)
    raw, old = draft.draft[INPUT], window.slots[FUEL]
    ticks = (raw.count if raw else 0) * cooking.ticks

    def wanting(fuel: Stack | None) -> int:
        return max(ticks - _heat(world, window, fuel) - 1, 0) * _burn_rate(window)

    left = (draft.draft[slot] for slot in window.carried)
    spare = totals_of(s for s in left if s and not s.is_precious) - world.slots.of_others
    fuel = choose(wanting(old), spare) if wanting(old) else None
    if fuel and old and old.name != fuel[0]:
        fuel, old = choose(wanting(None), spare) or fuel, None
        await windows.withdraw(body, window, [FUEL])
    orders = [(INPUT, ingredient, count)]
    if fuel:
        each = burn_ticks(world, fuel[0])
        needed = min(fuel[1], math.ceil(wanting(old) / each))
        windows.check_carried(world, {fuel[0]: needed + (count if fuel[0] == ingredient else 0)})
        orders.append((FUEL, fuel[0], needed))
    going = sum((Counter({name: number}) for _, name, number in orders), Counter[str]())
    with world.claimer.stowing.loading(window, going, ingredient):
        loaded = await windows.insert(body, window, orders)
    if _heat(world, window, window.slots[FUEL]):
        await world.until(lambda: is_burning(window), _LATE_SECONDS)
    return loaded[0], fuel and (fuel[0], loaded[1])


def burn_ticks(world: World, name: str) -> int:
    if ticks := world.game.recipes.fuel_ticks.get(name):
        return ticks
    raise BodyError(
        f"{name} does not burn", reason=Reason.NO_FUEL, hint="use coal, charcoal or wood"
    )


async def _clear_for(body: Body, window: Window, ingredient: str, cooking: Cooking) -> None:
    raw, output = window.slots[INPUT], window.slots[OUTPUT]
    if raw and raw.name != ingredient:
        raise BodyError(
            f"the {window.menu} at {window.at} already holds {raw.count} {raw.name}",
            reason=Reason.OCCUPIED,
            hint=f"use another, or first finish smelting the {raw.name}",
        )
    if output and output.name != cooking.result:
        await windows.withdraw(body, window, [OUTPUT])

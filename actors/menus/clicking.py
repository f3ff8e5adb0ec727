"""One click in a menu, which leaves nothing on the cursor."""

import enum

import attrs
import trio

from actors.body import Body
from actors.game import Stack
from actors.gate import check_click
from actors.inventory import Batch
from actors.inventory.batch import all_fit, room_in, stale_click
from actors.protocol import messages as m
from actors.runtime import BodyError, Catching, Reason
from actors.skills.items.pickup import drops_near
from actors.skills.items.windows import check_price, full
from actors.world import World
from actors.world.slots import WORKTOPS, Window

_MADE_IN_BULK = {"crafting": 0, "stonecutter": 1}
"""Result slots where a shift-click goes on making, and throws out what does not fit."""
_MAY_REACH_US = 3.5
"""A drop is picked up from about half as far, but it may still be moving."""


class Mouse(enum.StrEnum):
    LEFT = "left"
    RIGHT = "right"
    SHIFT = "shift"
    SHIFT_RIGHT = "shift-right"

    @property
    def shifted(self) -> bool:
        return self in (Mouse.SHIFT, Mouse.SHIFT_RIGHT)


def check(world: World, window: Window, slot: int, mouse: Mouse, to: int | None) -> None:
    """Raises `BodyError` if the click is not allowed, or could make the server drop something."""
    check_click(world, window, slot)
    lays_out = slot >= len(window.slots) or (
        slot in window.carried and (mouse.shifted or to in _inputs(window))
    )
    if lays_out and _inputs(window) and (drops := _crowding(world, window)):
        raise BodyError(
            f"the {drops[0].name} that lies near would take the room of what we put in the window",
            reason=Reason.FULL,
            hint="make room, or use one that is away from the drops",
        )
    if slot >= len(window.slots):
        check_price(window, window.offers[slot - len(window.slots)])
        return
    if (stack := window.slots[slot]) is None:
        return
    if to is not None and not room_in(window.slots[to], stack):
        raise BodyError(
            f"slot {to} is full, or holds something else",
            reason=Reason.OCCUPIED,
            hint="take that out first, or choose another slot",
        )
    if slot in window.inner:
        # A plugin's buttons need no room, and what a plain container gave it takes back.
        takes_back = (window.menu or "").startswith(("generic", "hopper", "shulker"))
        times = 1
        if mouse.shifted and _MADE_IN_BULK.get(window.menu or "") == slot:
            times = max(each.count for _, each in window.stacks(window.inner))
        taken = attrs.evolve(stack, count=stack.count * times)
        if not (takes_back or _fits(window, taken)):
            raise full(f"the {stack.name}")
        # Any later work closes the window, so what stays in it must have room too.
        if inputs := [] if slot in _inputs(window) else _lying_in(window):
            used = min(each.count for each in inputs) if times > 1 else 1
            if not _fits(
                window, taken, *filter(None, (s.with_count(s.count - used) for s in inputs))
            ):
                raise full(f"both the {stack.name} and what would stay in the window")


def check_may_close(window: Window) -> None:
    """Raises `Full` if the server could not hand back what lies in it."""
    if drops_on_closing(window):
        raise full("what lies in the window")


def drops_on_closing(window: Window) -> bool:
    return bool(inputs := _lying_in(window)) and not _fits(window, *inputs)


def threat_to_room(world: World) -> Stack | None:
    """A drop which, if picked up, would leave no room for what lies in the open menu."""
    window = world.slots.menu
    if window is None or not _lying_in(window) or drops_on_closing(window):
        return None
    return next(filter(world.slots.has_room_for, _crowding(world, window)), None)


def _crowding(world: World, window: Window) -> list[Stack]:
    """The drops near us, if there is no room for both them and what lies in the window."""
    near = drops_near(world, world.pose.position, _MAY_REACH_US)
    drops = [drop.stack for drop in near if drop.stack]
    return [] if _fits(window, *_lying_in(window), *drops) else drops


def _inputs(window: Window) -> range:
    if window.menu not in WORKTOPS or not window.slots:
        return range(0)
    if window.menu == "enchantment":
        return window.inner
    return window.inner[1:] if window.menu == "crafting" else window.inner[:-1]


def _lying_in(window: Window) -> list[Stack]:
    return [stack for _, stack in window.stacks(_inputs(window))]


async def click(body: Body, window: Window, slot: int, mouse: Mouse, to: int | None) -> None:
    """What it lifts goes `to` that slot, else among our things. It is never sent twice."""
    slots = body.world.slots
    mode = m.ClickMode.QUICK_MOVE if mouse.shifted else m.ClickMode.PICKUP
    button = int(mouse in (Mouse.RIGHT, Mouse.SHIFT_RIGHT))
    try:
        if slot >= len(window.slots):
            await _send(body, window, m.SelectOffer(slot - len(window.slots)))
        else:
            await _send(body, window, stale_click(window, slot, button, mode))
        if to is not None and slots.cursor and slots.top is window:
            await _put(body, window, to)
        await put_down(body, slot if slots.top is window else None, to is not None)
    except trio.Cancelled:
        body.inventory.leave_window()  # The server then hands back what we may have lifted.
        raise


async def put_down(body: Body, source: int | None = None, prefer_source: bool = False) -> None:
    """Empty the cursor among our things, or else where it came from, or else by closing."""
    slots = body.world.slots
    window, held = slots.top, slots.cursor
    if held is None:
        return
    places = sorted(window.carried, key=lambda slot: window.slots[slot] is None)
    if source is not None and source < len(window.slots):
        is_first = source in window.carried or (prefer_source and window.menu not in WORKTOPS)
        places.insert(0 if is_first else len(places), source)
    roomy = [slot for slot in places if room_in(window.slots[slot], held) >= held.count]
    for slot in roomy[:2] or [slot for slot in places if room_in(window.slots[slot], held)]:
        if slots.cursor and slots.top is window:
            await _put(body, window, slot)
    if slots.cursor:
        if not _fits(window, slots.cursor):
            raise full(f"the {slots.cursor.name} on the cursor")
        await body.close_window()
        await body.world.round_trip()


async def _put(body: Body, window: Window, slot: int) -> None:
    cursor = body.world.slots.cursor
    await _send(body, window, stale_click(window, slot, 0, m.ClickMode.PICKUP, cursor))


async def _send(body: Body, window: Window, message: m.Message) -> None:
    """Wait until the server has dealt with it. Silence is for the caller to judge."""
    slots, batch = body.world.slots, Batch(window)
    cursor = slots.cursor
    batch.messages.append(message)
    with Catching(Reason.UNCONFIRMED):
        await body.click(batch, lambda: slots.cursor != cursor or slots.top is not window)


def _fits(window: Window, *stacks: Stack) -> bool:
    kinds: list[Stack] = []
    for stack in stacks:
        alike = sum(each.count for each in kinds if each.stacks_with(stack))
        kinds = [each for each in kinds if not each.stacks_with(stack)]
        kinds.append(attrs.evolve(stack, count=stack.count + alike))
    return all_fit(kinds, [window.slots[slot] for slot in window.carried])

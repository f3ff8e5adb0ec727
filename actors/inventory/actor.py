"""The actor that moves our own items about."""

import enum
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

import attrs
import trio

from actors.game import Item, Stack
from actors.inventory.batch import Batch
from actors.inventory.choosing import identity, slot_of, slot_to_hold, slots_of
from actors.inventory.clicks import Clicker
from actors.inventory.rereading import unreadable
from actors.protocol import messages as m
from actors.runtime import (
    TICK,
    Actor,
    BodyError,
    Full,
    Lease,
    Mailbox,
    Priority,
    Reason,
    Request,
    Signal,
    Unconfirmed,
    WhenFull,
)
from actors.world import Progress, World
from actors.world.slots import CHEST, FEET, HEAD, HOTBAR, LEGS, OFF_HAND

_LEAVING_SECONDS = 2.0


class BodyPart(enum.StrEnum):
    HAND = "hand"
    HEAD = "head"
    TORSO = "torso"
    LEGS = "legs"
    FEET = "feet"
    OFF_HAND = "off-hand"


PART_SLOTS = {
    BodyPart.HEAD: HEAD,
    BodyPart.TORSO: CHEST,
    BodyPart.LEGS: LEGS,
    BodyPart.FEET: FEET,
    BodyPart.OFF_HAND: OFF_HAND,
}
_WORN_ON = {
    "head": BodyPart.HEAD,
    "chest": BodyPart.TORSO,
    "legs": BodyPart.LEGS,
    "feet": BodyPart.FEET,
    "offhand": BodyPart.OFF_HAND,
}


@attrs.frozen
class Equipped:
    part: BodyPart
    now: Stack | None
    before: Stack | None


@attrs.frozen
class Hold(Request[None]):
    """Take what is in `slot` in hand, on the way to using it."""

    slot: int
    lease: Lease


@attrs.frozen
class Equip(Request[Equipped]):
    """With no `part`, it goes where such an item is worn, else in the hand."""

    item: Item
    part: BodyPart | None
    lease: Lease
    singled: str | None = None


@attrs.frozen
class TakeOff(Request[Equipped]):
    part: BodyPart
    lease: Lease


@attrs.frozen
class Toss(Request[None]):
    item: Item
    count: int
    progress: Progress
    lease: Lease
    singled: str | None = None


@attrs.frozen
class Conjure(Request[None]):
    """In creative mode, set slots to anything."""

    slots: dict[int, Stack | None]
    lease: Lease


@attrs.frozen
class CloseWindow(Request[None]):
    lease: Lease


@attrs.frozen
class SendClicks(Request[bool]):
    """Send the clicks, and answer whether the slots as restated are `done`."""

    batch: Batch
    done: Callable[[], object]
    lease: Lease


def worn_on(stack: Stack) -> BodyPart:
    return _WORN_ON.get(stack.traits.worn_on or "", BodyPart.HAND)


class Inventory(Actor):
    def __init__(self, world: World, send: Callable[[m.Message], None]) -> None:
        super().__init__(Mailbox("the inventory", capacity=4, when_full=WhenFull.WAIT))
        self._world = world
        self._send = send
        self._clicker = Clicker(world, send)
        self._left = Signal()
        self.dressed_on_request: set[BodyPart] = set()
        """Where a call has had something replaced or taken off, which no habit should undo."""
        self.using_box = False
        """A shulker box of ours stands because we are at work in it."""

    async def run(self) -> NoReturn:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._close_late_windows)
            nursery.start_soon(self._clicker.keep_readable)
            await self._mailbox.serve(
                {
                    Hold: self._hold,
                    Equip: self._equip,
                    TakeOff: self._take_off,
                    Toss: self._toss,
                    Conjure: self._conjure,
                    CloseWindow: lambda request: self._prepare(request.lease),
                    SendClicks: self._send_clicks,
                }
            )
        raise AssertionError("serving ends only by an exception")

    def leave_window(self, purpose: str = "other work") -> bool:
        """For cleaning up, so it never waits. See `Clicker.leave`."""
        self._left.fire()
        return self._clicker.leave(purpose)

    @asynccontextmanager
    async def shut(self) -> AsyncIterator[None]:
        """For leaving the game, when a server drops what is on the cursor or in a grid.

        They are back in the inventory when the block starts, and nothing is clicked until it ends.
        """
        self._clicker.shut = True
        try:
            if self.leave_window():
                with trio.move_on_after(_LEAVING_SECONDS, shield=True):
                    await self._world.round_trip()
            yield
        finally:
            self._clicker.shut = False

    async def _close_late_windows(self) -> None:
        while True:
            await self._left.wait()
            await self._clicker.close_late_window()

    async def _send_clicks(self, request: SendClicks) -> bool:
        request.lease.check()
        return await self._clicker.play(request.batch, request.done)

    async def _prepare(self, lease: Lease) -> None:
        lease.check()
        self._clicker.close_window(lease.purpose)
        await self._clicker.settle()

    async def _hold(self, request: Hold) -> None:
        await self._prepare(request.lease)
        self._clicker.select(HOTBAR.index(await self._to_hotbar(request.slot)))

    async def _to_hotbar(self, slot: int) -> int:
        slots = self._world.slots
        if slot in slots.own.unread and slots[slot]:
            raise unreadable()
        if slot in HOTBAR:
            return slot
        # On the cursor, a bundle would swallow what it is to change places with.
        spare = [
            other
            for other, stack in slots.stacks(HOTBAR)
            if not (stack.is_gear or stack.name.endswith("bundle"))
        ]
        target = slots.empty_slot(HOTBAR) or (spare[-1] if spare else slots.held_slot)
        await self._clicker.swap(slot, target)
        return target

    async def _equip(self, request: Equip) -> Equipped:
        await self._prepare(request.lease)
        item, slots = request.item, self._world.slots
        source = slot_to_hold(self._world, item, request.singled)
        natural = worn_on(slots[source] or Stack(item))
        part = request.part or natural
        if part not in (natural, BodyPart.HAND, BodyPart.OFF_HAND) and not item.modded:
            raise BodyError(
                f"{item.name} cannot be worn on the {part}",
                reason=Reason.BAD_ARGUMENT,
                hint=f'leave out "to", or use "{natural}"',
            )
        before = self._on(part)
        if part is BodyPart.HAND:
            await self._select(await self._to_hotbar(source))
        elif not (before and before.item == item and request.singled in (None, identity(before))):
            if part is BodyPart.OFF_HAND:
                await self._clicker.swap(source, OFF_HAND)
            else:
                await self._clicker.swap(PART_SLOTS[part], await self._to_hotbar(source))
        now = self._on(part)
        if slots is not self._world.slots or now is None or now.name != item.name:
            raise _undone(f"{item.name} on the {part}")
        if before is not None and request.lease.priority is Priority.CALL:
            self.dressed_on_request.add(part)
        return Equipped(part, now, before)

    async def _take_off(self, request: TakeOff) -> Equipped:
        await self._prepare(request.lease)
        part, slots = request.part, self._world.slots
        before = self._on(part)
        if before is None:
            return Equipped(part, None, None)
        if (free := slots.empty_slot()) is None:
            raise Full(f"the inventory has no free slot for the {before.name}")
        if part is not BodyPart.HAND:
            await self._clicker.put_away(PART_SLOTS[part], free, f"put {before.name} away")
        else:
            await self._select(await self._to_hotbar(free))
        if self._on(part) is not None:
            raise _undone(f"the {part} empty")
        self.dressed_on_request.add(part)
        return Equipped(part, None, before)

    async def _select(self, slot: int) -> None:
        """A server never confirms a choice of hotbar slot, only objects, so we let it answer."""
        self._clicker.select(HOTBAR.index(slot))
        if not await self._clicker.catch_up():
            held = self._world.slots.held
            raise Unconfirmed(
                f"we selected {held.name if held else 'an empty slot'}, and this server does not "
                "confirm that",
                hint="carry on: it is most likely in hand",
            )

    async def _toss(self, request: Toss) -> None:
        self._world.limits.check_may_drop()
        await self._prepare(request.lease)
        slots, item, progress = self._world.slots, request.item, request.progress
        slot_of(self._world, item, request.singled)
        while (left := request.count - progress.tossed) > 0:
            slot = next(iter(slots_of(self._world, item, request.singled)), None)
            stack = None if slot is None else slots[slot]
            if slot is None or stack is None:
                kept = ", but for named, enchanted or custom ones" * bool(slots.find(item.name))
                progress.notes.append(f"we had only {progress.tossed}{kept}")
                return
            progress.tossed += await self._throw(slot, stack, min(left, stack.count))

    async def _throw(self, slot: int, stack: Stack, count: int) -> int:
        world = self._world

        def mark(message: m.Message) -> None:
            entity = world.entities.get(message.id) if isinstance(message, m.SpawnEntity) else None
            if entity and entity.position.distance(world.pose.eye) < 1.0:
                entity.thrown_by_us = True

        with world.listening(mark):
            await self._clicker.throw(slot, stack, count)
            # The item appears at the end of the server's tick.
            await trio.sleep(world.pace.scaled(2 * TICK))
        return count

    async def _conjure(self, request: Conjure) -> None:
        await self._prepare(request.lease)
        world = self._world
        if not world.vitals.creative:
            raise BodyError(
                f"items can be conjured only in creative mode, and we are in "
                f"{world.vitals.game_mode.name.lower()}",
                reason=Reason.WRONG_MODE,
                hint="obtain it, or run /give where we are an operator",
            )
        for slot, stack in request.slots.items():
            self._send(m.CreativeSlot(slot, stack))
        answered = await self._clicker.resend()
        if all(_brief(world.slots[slot]) == _brief(s) for slot, s in request.slots.items()):
            return
        if not answered:
            raise Unconfirmed("the server did not say whether it took the items")
        raise _undone("the slots as asked")

    def _on(self, part: BodyPart) -> Stack | None:
        slots = self._world.slots
        return slots[PART_SLOTS.get(part, slots.held_slot)]


def _brief(stack: Stack | None) -> tuple[str, int] | None:
    return None if stack is None else (stack.name, stack.count)


def _undone(wanted: str) -> BodyError:
    return BodyError(
        f"the server did not leave {wanted}",
        reason=Reason.SERVER_REFUSED,
        hint="check the inventory",
    )

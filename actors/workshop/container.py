"""Chests, barrels and shulker boxes."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Stack
from actors.inventory import Batch
from actors.inventory.clicks import refused
from actors.skills.items import windows
from actors.world import World
from actors.world.slots import Window, totals_of

Only = Callable[[Stack], bool]
"""Which stacks of the wanted items may be moved."""


def any_stack(_: Stack) -> bool:
    return True


@attrs.frozen
class Contents:
    at: BlockPos
    block: str
    slots: tuple[Stack | None, ...]
    carried: bool = False
    """It is a shulker box of ours, which stood there only while we used it."""

    @property
    def totals(self) -> Counter[str]:
        return totals_of(self.slots)


@attrs.frozen
class Moved:
    items: Mapping[str, int]
    no_room: bool
    """More was wanted and there, but did not fit."""
    contents: Contents
    """Afterwards."""


def containers(world: World) -> list[str]:
    """The names of the blocks that store things."""
    endings = ("chest", "barrel", "shulker_box")
    return [block.name for block in world.game.blocks if block.name.endswith(endings)]


def is_shared(world: World, at: BlockPos) -> bool:
    return any(map(world.claims.is_shared, world.terrain.halves(at)))


async def read(body: Body, at: BlockPos) -> Contents:
    async with opened(body, at) as window:
        return _contents(body.world, at, window)


async def put(
    body: Body,
    at: BlockPos,
    wanted: Mapping[str, int],
    *,
    total: float = math.inf,
    only: Only = any_stack,
) -> Moved:
    """Store up to so many of each item, and `total` in all, as far as there is room."""
    await windows.bring_out(body, wanted)
    if body.world.terrain.block(at).name.endswith("shulker_box"):
        wanted = {name: n for name, n in wanted.items() if not name.endswith("shulker_box")}
    async with opened(body, at) as window:
        items, no_room = await _transfer(
            body, window, window.carried, window.inner, wanted, total, only
        )
        return Moved(items, no_room, _contents(body.world, at, window))


async def take(
    body: Body,
    at: BlockPos,
    wanted: Mapping[str, int] | Callable[[Counter[str]], Mapping[str, int]] | None = None,
    *,
    total: float = math.inf,
    only: Only = any_stack,
    only_ours: bool = False,
) -> Moved:
    """The reverse of `put`. With no `wanted`, everything; it may also choose from what is there."""
    world = body.world
    for cell in world.terrain.halves(at):
        world.limits.check_unprotected(cell, world.dimension)
    async with opened(body, at) as window:
        there = window.totals(window.inner)
        wanted = there if wanted is None else wanted(there) if callable(wanted) else wanted
        if only_ours and not is_shared(world, at):
            wanted = world.claims.stored_in(at, wanted)
        free = [slot for slot in window.carried if window.slots[slot] is None]
        kept = free[:1] if at in world.claims.boxes else []  # For the box itself.
        ours = [slot for slot in window.carried if slot not in kept] if kept else window.carried
        items, no_room = await _transfer(body, window, window.inner, ours, wanted, total, only)
        return Moved(items, no_room, _contents(world, at, window))


def opened(body: Body, at: BlockPos) -> AbstractAsyncContextManager[Window]:
    windows.station_at(body.world, at, containers(body.world), "a chest, barrel or shulker box")
    return windows.opened(body, at, lambda menu: menu.startswith(("generic_9", "shulker")))


def _contents(world: World, at: BlockPos, window: Window) -> Contents:
    slots = tuple(window.slots[: window.own_slots])
    return Contents(at, world.terrain.block(at).name, slots, at in world.claims.boxes)


async def _transfer(
    body: Body,
    window: Window,
    source: Sequence[int],
    target: Sequence[int],
    wanted: Mapping[str, int],
    total: float,
    only: Only,
) -> tuple[dict[str, int], bool]:
    def chosen(slots: Sequence[int]) -> list[int]:
        return [slot for slot, stack in window.stacks(slots) if only(stack)]

    # A shift-click would fill a slot that `target` leaves out.
    left, exact = Counter[str](), not isinstance(target, range)
    for name, there in window.totals(chosen(source)).items():
        left[name] = int(min(there, wanted.get(name, 0), total - left.total()))
    moved = Counter[str]()
    for attempt in range(windows.ATTEMPTS + 1):
        # A refused click can leave too many moved, or some moved the wrong way.
        surplus = moved - left
        way = (target, source) if surplus else (source, target)
        batch, sent = _batch_for(
            window, chosen(way[0]), way[1], surplus or left - moved, by_cursor=exact or attempt > 0
        )
        if not sent:
            return dict(+moved), bool((left - moved) & window.totals(chosen(source)))
        if attempt < windows.ATTEMPTS:
            (moved.subtract if surplus else moved.update)(
                await _send_clicks(body, batch, *way, sent)
            )
    done = ", ".join(f"{count} {name}" for name, count in (+moved).items())
    raise refused(f"move the {next(iter(sent))}" + (f" (moved: {done})" if done else ""))


def _batch_for(
    window: Window,
    source: Sequence[int],
    target: Sequence[int],
    wanted: Counter[str],
    *,
    by_cursor: bool,
) -> tuple[Batch, Counter[str]]:
    batch, sent, whole = Batch(window), Counter[str](), []
    for name, left in wanted.items():
        for slot in batch.holding(name, source, precious=True):
            count = window.totals([slot])[name]
            if count > left:
                sent[name] += batch.spread(slot, target, left)
                break
            whole.append((name, slot))
            left -= count
    for name, slot in whole:
        sent[name] += batch.shift(slot, target, by_cursor=by_cursor)
    return batch, +sent


async def _send_clicks(
    body: Body, batch: Batch, source: Sequence[int], target: Sequence[int], sent: Counter[str]
) -> dict[str, int]:
    window = batch.window
    had, got = window.totals(source), window.totals(target)

    def moved() -> dict[str, int]:
        """A hopper may change the container meanwhile, and a pickup our side."""
        gone, come = had.copy(), window.totals(target)
        gone.subtract(window.totals(source))
        come.subtract(got)
        ours = gone if source[0] in window.carried else come
        return {
            name: count if count in (gone[name], come[name]) else ours[name]
            for name, count in sent.items()
        }

    await windows.send_clicks(body, batch, lambda: moved() == sent)
    return moved()

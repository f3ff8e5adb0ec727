"""Storing and fetching by name, at the containers near. Whoever's, they are the call's point."""

import math
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import attrs
import trio

from actors.body.body import Body, BodyParts
from actors.game import BlockPos, GameData, Stack, groups
from actors.inventory import is_called
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason
from actors.skills.items import windows
from actors.skills.items.boxes import fetch_left
from actors.workshop import boxes, container, stations
from actors.workshop.container import Contents
from actors.workshop.stations import Site
from actors.world import World
from actors.world.slots import totals_of

_MOST_VISITS = 6


@attrs.frozen
class Selection:
    names: tuple[str, ...] | None = None
    """None is every item."""
    count: int | None = None
    """In all. None is as many as there are."""
    keep: tuple[str, ...] = ()
    called: str | None = None
    """Only stacks that show this name, or are of this brew."""
    box: bool | None = None
    """Whether to use carried shulker boxes instead of what stands near. None: if that won't do."""
    deadline: float = math.inf
    """On Trio's clock. No box is put down that we could not take back by then."""
    each: Mapping[str, int] = attrs.Factory(dict)
    """The most of each item or group. `names` and `count` are then those of all together."""

    def share(self, game: GameData, there: Mapping[str, int], moved: Counter[str]) -> Counter[str]:
        """What is still to move of what is `there`."""
        if not self.each:
            return Counter(there)
        left = groups.lacking(game, self.each, moved)
        return sum(groups.allotted(game, left, there).values(), Counter[str]())

    def has(self, stack: Stack) -> bool:
        named = self.names is None or stack.name in self.names
        called = self.called is None or is_called(stack, self.called)
        return named and called and stack.name not in self.keep

    def carried(self, world: World) -> dict[str, int]:
        """What we only look after goes by name alone."""
        totals = world.slots.all_carried() if self.names else world.slots.owned()
        return dict(totals & totals_of(s for _, s in world.slots.stacks() if self.has(s)))


@attrs.define
class Stowing:
    """Filled in as the work goes, so that a cancelled caller can read it."""

    moved: Counter[str] = attrs.Factory(Counter)
    seen: list[Contents] = attrs.Factory(list)
    """Each container, as we left it."""
    no_room: bool = False

    def left_of(self, selection: Selection) -> float:
        return math.inf if selection.count is None else selection.count - self.moved.total()


async def candidates(body: BodyParts, site: Site, *, taking: bool = False) -> list[BlockPos]:
    """One cell for each container, nearest first. A trapped chest is opened only by position."""
    world = body.world
    names = [name for name in container.containers(world) if site.at or name != "trapped_chest"]
    found: list[BlockPos] = []
    for at in await site.find(body, names, "a chest, barrel or shulker box"):
        halves = world.terrain.halves(at)
        barred = taking and any(world.limits.protects(cell, world.dimension) for cell in halves)
        if site.at or not (barred or any(cell in found for cell in halves)):
            found.append(at)
    return found[:_MOST_VISITS]


def own_container(body: BodyParts, site: Site) -> str | None:
    have = body.world.slots.totals()
    kinds = [name for name in have if name in ("chest", "barrel")]
    return kinds[0] if kinds and site.may_place else None


def boxes_for(world: World, selection: Selection, site: Site, *, taking: bool) -> list[Stack]:
    """The carried shulker boxes that would serve, in order."""
    if site.at or selection.box is False:
        return []
    if taking:
        return boxes.holding(world, selection.has)
    spare = selection.carried(world)
    stacks = (s for _, s in world.slots.stacks() if s.name in spare and selection.has(s))
    return boxes.with_room(world, stacks) if site.place or selection.box else []


async def look(body: Body, site: Site, work: Stowing) -> None:
    async def visit(at: BlockPos) -> bool:
        work.seen.append(await container.read(body.naming(at), at))
        return True

    await _visit_each(body, site, await candidates(body, site), visit, work)


async def store(body: Body, selection: Selection, site: Site, work: Stowing) -> None:
    """What the nearest has no room for goes in the next. Raises "full" if nothing fits."""
    world = body.world
    await body.close_window()
    check_any_carried(body, selection)

    async def visit(at: BlockPos) -> bool:
        wanted = selection.share(world.game, selection.carried(world), work.moved)
        total = work.left_of(selection)
        moved = await container.put(body.naming(at), at, wanted, total=total, only=selection.has)
        _record(work, moved)
        return not moved.no_room

    found = await _near(body, selection, site, taking=False)
    if not (found or selection.box) and (own := own_container(body, site)):
        found = [await stations.put_down(body, world.game.items.named(own))]
    if not found and (roomy := boxes_for(world, selection, site, taking=False)):
        await _visit_boxes(body, selection, roomy, visit)
    elif selection.box:
        raise _no_box("has room for that", Reason.FULL)
    else:
        await _visit_each(body, site, found, visit, work)
    if not work.moved:
        raise BodyError(
            f"the {work.seen[0].block} at {work.seen[0].at} has no room for that",
            reason=Reason.FULL,
            hint="place another chest",
        )


async def fetch(body: Body, selection: Selection, site: Site, work: Stowing) -> None:
    """Goes on to the next container until it has `count`, or without one, until it finds any."""

    async def visit(at: BlockPos) -> bool:
        wanted = partial(selection.share, body.world.game, moved=work.moved)
        total = work.left_of(selection)
        moved = await container.take(body.naming(at), at, wanted, total=total, only=selection.has)
        _record(work, moved)
        enough = bool(work.moved) if selection.count is None else not work.left_of(selection)
        return enough or moved.no_room

    what = selection.names[0] if selection.names and len(selection.names) == 1 else "such item"
    found = await _near(body, selection, site, taking=True)
    # To take everything out of a chest is not to unpack what we carry.
    aimed = selection.names or selection.called or not found
    stocked = boxes_for(body.world, selection, site, taking=True) if aimed else []
    if selection.box and not stocked:
        raise _no_box(f"holds any {what}", Reason.NO_ITEM)
    done = False
    with Catching(*NO_ROUTE, Reason.NOT_OPENED, Reason.NO_TARGET) if stocked else Catching():
        done = await _visit_each(body, site, found, visit, work)
    if not done:
        await _visit_boxes(body, selection, stocked, visit)
    if work.no_room and not work.moved:
        raise windows.full(f"any {what}")
    if not work.moved:
        raise BodyError(
            f"there is no {what} in the containers that we opened",
            reason=Reason.NO_ITEM,
            hint="raise radius, or give x, y and z of another",
        )


async def _near(body: Body, selection: Selection, site: Site, *, taking: bool) -> list[BlockPos]:
    if site.at is None:
        await fetch_left(body)
    return [] if selection.box else await candidates(body, site, taking=taking)


async def _visit_boxes(
    body: Body,
    selection: Selection,
    carried: list[Stack],
    visit: Callable[[BlockPos], Awaitable[bool]],
) -> None:
    for box in carried:
        ends = trio.current_time() + boxes.seconds_to_use(body.world, box)
        if box is not carried[0] and ends > selection.deadline:
            body.progress.notes.append("there was no time for the next shulker box")
            return
        async with boxes.put_down(body, box) as at:
            if await visit(at):
                return


def _no_box(lack: str, reason: Reason) -> BodyError:
    why = f"we carry no shulker box that we may put down and that {lack}"
    return BodyError(why, reason=reason, hint="check the inventory")


def check_any_carried(body: BodyParts, selection: Selection) -> None:
    if not selection.carried(body.world):
        names = selection.names
        raise BodyError(
            f"we carry no {names[0] if names and len(names) == 1 else 'such item'} to store",
            reason=Reason.NO_ITEM,
            hint="check the inventory",
        )


def _record(work: Stowing, moved: container.Moved) -> None:
    work.moved.update(moved.items)
    work.seen.append(moved.contents)
    work.no_room = moved.no_room


async def _visit_each(
    body: Body,
    site: Site,
    found: list[BlockPos],
    visit: Callable[[BlockPos], Awaitable[bool]],
    work: Stowing,
) -> bool:
    """Visit each until one says that it was enough, and return whether one did."""
    if not found:
        raise site.none_near("chest, barrel or shulker box that we may use")
    for at in found:
        # Not once it is open: what a failed visit has moved is not counted.
        with Catching(*NO_ROUTE, Reason.NOT_OPENED) as tried:
            if await visit(at):
                return True
        if tried.error:
            if at == found[-1] and not work.seen:
                raise tried.error
            body.progress.notes.append(tried.error.why)
    return False

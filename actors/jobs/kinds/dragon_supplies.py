"""What the dragon job takes to the stronghold and the End, and its nights on the way."""

import math
from collections.abc import Awaitable, Callable, Collection, Mapping
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple

import attrs
import trio

from actors import obtain
from actors.body import Body
from actors.game.daytime import BEDTIME, NIGHT
from actors.hands.speed import uses_left
from actors.jobs.context import JobContext
from actors.jobs.kinds.dragon_kit import BLOCKS, JUNK, blocks_up_to
from actors.jobs.kinds.materials import tools_to_dig
from actors.jobs.kinds.obtain import ObtainJob
from actors.obtain import beds
from actors.obtain.danger import monsters_near, skirt_monsters
from actors.runtime import NO_ROUTE, TICK, Catching, Reason, plain_failure, trying_target
from actors.skills.travel.explore import on_the_surface
from actors.skills.travel.ground import depth_below_surface, is_underground
from actors.skills.travel.structures import known
from actors.world import World
from actors.world.portals import OVERWORLD
from actors.world.slots import CARRIED

ARROWS, MEALS = 32, 20
_BLOCKS_TO_CLIMB = 256
"""The ten pillars take a little more, which the way down to the stronghold gives."""
_JUNK = (
    "*_mushroom bowl *_stem *_button *stone_bricks *_slab iron_bars flint_and_steel golden_boots "
    "*ink_sac *_tulip dandelion poppy oxeye_daisy cornflower azure_bluet"
)
"""Besides that of the earlier stages."""
_FOR_COOKING = ("mutton", "beef", "porkchop", "chicken", "rabbit", "furnace")
_FEWEST_FREE_SLOTS, _FREE_SLOTS = 7, 12
_GEAR = {
    **{piece: f"iron_{piece}" for piece in ("helmet", "chestplate", "leggings")},
    **{name: name for name in ("shield", "water_bucket", "crafting_table")},
    "axe": "stone_axe",
}
"""What will do, and what to get otherwise."""
_ARROWS_A_FLINT, _STRING, _ARROWS_FOR_ALL = 4, 3, 20
_DIGS, _DIGS_TO_THE_SURFACE, _BLOWS, _LOGS = 450, 120, 120, 3
_MEALS_EATEN = 14
"""From here to the end, so that with as many no hunt is worth its time."""
_NEAR_THE_ROOM, _IN_THE_OPEN, _NO_SLEEP_WITHIN, _TICKS_BETWEEN_TRIES = 200, 3, 10.0, 400
_DONE_WITHOUT = Reason.UNOBTAINABLE, Reason.NOT_FOUND, Reason.NO_ITEM, Reason.NO_TOOL, Reason.FULL


class Errand(NamedTuple):
    needs: Mapping[str, int]
    seconds: float = math.inf
    """After which we do without."""


@attrs.define
class Supplies:
    spent: dict[str, float] = attrs.Factory(dict)
    """Seconds, by errand."""
    done: list[str] = attrs.Factory(list)
    bed: obtain.ObtainState = attrs.Factory(obtain.ObtainState)
    """Where it stands, while it does."""
    lay_down_at: int = 0
    """The time of day of the last try."""


def errands(world: World) -> dict[str, Errand]:
    """In order. The bed comes early, so that the rest is done by day."""
    carried, room = world.slots.totals(), known(world, "portal_room")
    is_far = room is None or math.dist(room, world.pose.position) > _NEAR_THE_ROOM
    gear = {_GEAR[name]: 1 for name in obtain.lacking(world, dict.fromkeys(_GEAR, 1))}
    if uses_left(world, "sword") < _BLOWS:
        gear["stone_sword"] = carried["stone_sword"] + 1
    gear |= tools_to_dig(world, "pickaxe", _DIGS_TO_THE_SURFACE)
    is_hungry = obtain.lacking(world, {"food": MEALS // 2})
    food = {"food": MEALS} if obtain.lacking(world, {"food": _MEALS_EATEN}) else {}
    dirt = blocks_up_to(world, "dirt", _BLOCKS_TO_CLIMB, _BLOCKS_TO_CLIMB)
    dirt = dirt if _arrows(world) < _ARROWS_FOR_ALL else {}
    return {
        "gear": Errand(gear),
        "bed": Errand({"bed": 1} if is_far else {}, 150),
        "food": Errand(food | {"logs": _LOGS}, math.inf if is_hungry else 360),
        "boat": Errand({"boat": 1} if is_far else {}, 60),
        "arrows": Errand(_fletching(world), 300),
        "shovels": Errand(tools_to_dig(world, "shovel", dirt.get("dirt", 0) - carried["dirt"]), 60),
        "blocks": Errand(dirt, 300),
        "pickaxes": Errand(tools_to_dig(world, "pickaxe", _DIGS), 120),
    }


def _fletching(world: World) -> dict[str, int]:
    """Only for a bow that is in hand. They are made at the portal, or reflexes would spend them."""
    carried = world.slots.totals()
    if not carried["bow"] and carried["string"] < _STRING:
        return {}
    count = math.ceil((ARROWS - carried["arrow"]) / _ARROWS_A_FLINT)
    return {"bow": 1} | (dict.fromkeys(("flint", "feather", "stick"), count) if count > 0 else {})


def _arrows(world: World) -> int:
    carried = world.slots.totals()
    made = _ARROWS_A_FLINT * min(carried["flint"], carried["feather"])
    return min(carried["arrow"] + made, 2 * ARROWS) if carried["bow"] else 0


def for_the_end(world: World) -> dict[str, int]:
    """At the portal. The End's platform may be 40 blocks from the island."""
    return {"arrow": _arrows(world)} | blocks_up_to(world, "cobblestone", BLOCKS * 3 // 4)


def junk(world: World, brought: Collection[str], *, has_cooked: bool) -> dict[str, int]:
    """What to throw away if slots run short. The blocks alone take five."""
    free = sum(world.slots[slot] is None for slot in CARRIED)
    if free >= _FEWEST_FREE_SLOTS or not world.limits.allow_drop_items:
        return {}
    carried, patterns = world.slots.materials(), (*JUNK.split(), *_JUNK.split())
    patterns += _FOR_COOKING * has_cooked
    kept = (*brought, *["white_wool"] * (not beds.bed_among(carried)))
    names = [n for n in carried if n not in kept and any(fnmatchcase(n, p) for p in patterns)]
    return {name: carried[name] for name in names[: _FREE_SLOTS - free]}


async def stock_up(
    job: JobContext[Any], state: Supplies, clear_out: Callable[[], Awaitable[None]]
) -> None:
    """Each errand is judged when its turn comes. One that was cut off goes on as it began."""
    for name in [name for name in errands(job.world) if name not in state.done]:
        key, (needs, seconds) = f"supplies {name}", errands(job.world)[name]
        if name == "bed" and not await beds.would_help(job.world, _run(job, state)):
            needs = {}
        if (begun := job.record.meta.children.get(key)) or obtain.lacking(job.world, needs):
            kind = job.kind(begun.kind, begun.spec) if begun else ObtainJob(items=dict(needs))
            await clear_out()
            if not begun and name != "gear":
                await job.act(_leave_the_caves)  # Or its time would be spent in them.
            spent, began = state.spent.get(name, 0.0), trio.current_time()
            try:
                await _within(job, seconds - spent, name, partial(job.child, key, kind, "supplies"))
            finally:
                state.spent[name] = spent + trio.current_time() - began
        state.done.append(name)
        job.forget(key)


async def _leave_the_caves(body: Body) -> None:
    """Round their monsters, since a death here loses the eyes."""
    world = body.world
    if is_underground(world):
        with Catching(*NO_ROUTE):
            await skirt_monsters(body, bool, [on_the_surface(world, world.pose.position.cell)])


async def _within(
    job: JobContext[Any], seconds: float, name: str, work: Callable[[], Awaitable[object]]
) -> None:
    if math.isinf(seconds):
        await work()
        return
    with trying_target(*_DONE_WITHOUT) as tried, trio.move_on_after(max(seconds, 0)) as limit:
        await work()
    if tried.error or limit.cancelled_caught:
        why = tried.error.why if tried.error else "it took too long"
        job.record.note(f"Went on without the {name}: {why}")


async def by_day(
    job: JobContext[Any], state: Supplies, work: Callable[[], Awaitable[object]]
) -> None:
    """Do `work`, but sleep through each night if we carry a bed."""
    run = _run(job, state)

    async def is_bedtime() -> bool:
        is_busy = job.turn.lease is not None and job.turn.lease.on_guard
        return (
            not is_busy and _may_sleep(job.world, state) and await beds.would_help(job.world, run)
        )

    async def sleep(body: Body) -> None:
        state.lay_down_at = body.world.sky.time_of_day
        await beds.sleep_through(body, run, body.world.pose.position.cell)

    async def watch() -> None:
        while True:
            await trio.sleep(1)
            if await is_bedtime():
                break
        nursery.cancel_scope.cancel()

    if state.bed.stations:
        await job.act(partial(beds.take_along, run=run))
    if await is_bedtime():
        await job.act(sleep)
    with plain_failure():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(watch)
            await work()
            nursery.cancel_scope.cancel()
            return
    await job.rest(TICK, "it is time to sleep")


def _may_sleep(world: World, state: Supplies) -> bool:
    pose, time = world.pose, world.sky.time_of_day
    if world.dimension != OVERWORLD or time not in range(BEDTIME, NIGHT.stop):
        return False
    if abs(time - state.lay_down_at) < _TICKS_BETWEEN_TRIES or not world.sky.is_advancing:
        return False
    is_ashore = pose.on_ground and not (pose.in_water or world.vehicle)
    is_out = is_ashore and depth_below_surface(world) <= _IN_THE_OPEN
    has_bed = beds.bed_among(world.slots.materials()) is not None
    return is_out and has_bed and not monsters_near(world, pose.position, _NO_SLEEP_WITHIN)


def _run(job: JobContext[Any], state: Supplies) -> obtain.ObtainRun:
    def report(doing: str, *_: int) -> None:
        job.report(doing, job.done, job.total)

    return obtain.ObtainRun(job.recall, state.bed, report)

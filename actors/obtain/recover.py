"""Going back for what a death made us drop."""

import trio

from actors.body.body import Body
from actors.events import now_ms
from actors.game import BlockPos
from actors.game.daytime import DUSK, NIGHT, SUNRISE
from actors.movement import Goal
from actors.obtain.danger import is_protected, monsters_near, shun, skirt_monsters
from actors.obtain.habitats import NETHER
from actors.obtain.run import ObtainRun, ObtainState
from actors.planning.way import OVERWORLD
from actors.recall import Recall
from actors.recall.places import MOST_DEATHS
from actors.runtime import TICK, Reason, trying_target
from actors.skills.combat.weapons import is_armed
from actors.skills.items.pickup import drops_near, free_drops_near, pick_up
from actors.skills.travel import dimensions
from actors.skills.travel.ground import surface_height
from actors.world import World

_LIFETIME_SECONDS = 300.0
"""Of a dropped item."""
_BLOCKS_PER_SECOND = 4.0
_LONGEST_SECONDS = 150.0
"""Beyond this, starting again is as quick."""
_LOOKOUT, _SCATTER, _BESIDE = 20.0, 8.0, 3.0
_SHOWING_SECONDS = 1.0
_BURNING_SECONDS = 30.0
_MOST_MISSED, _FOES_WITH_GEAR = 3, 2
_TOO_FAR, _TOO_DARK = "it is too far", "it is a long way in the dark, and we have no weapon"
_SHORT_WAY = 64.0


async def note_death(world: World, run: ObtainRun) -> None:
    """A death ends the trip that we were on. What we dropped in the Nether keeps till the next.

    Only on peaceful do we go for it at once: nobody lasts there without gear.
    """
    journey = run.journey
    dimension, died_at = await run.recall.last_death() or ("", 0)
    if journey.last_death is not None and journey.last_death < died_at:
        is_far = dimension == NETHER != world.dimension and not run.stays
        is_worth_it = is_far and not (journey.grave_in or has_gear(world))
        goes = is_worth_it and (await dimensions.route(world, dimension)).is_known
        journey.grave_in = dimension if goes else None
        journey.bound_for = journey.grave_in if world.sky.is_peaceful else None
    journey.last_death = max(journey.last_death or 0, died_at)


def state_before(recall: Recall, last_death: int) -> ObtainState:
    """That of a job for which any later death is news, in whichever dimension it was."""
    journey = ObtainRun(
        recall, state := ObtainState(last_death=last_death), lambda *_: None
    ).journey
    journey.last_death, journey.abroad[NETHER] = last_death, ObtainState(last_death=last_death)
    return state


def has_gear(world: World) -> bool:
    return any(stack.is_gear for _, stack in world.slots.stacks())


async def fetch_dropped(body: Body, run: ObtainRun) -> None:
    """If we have died since the job began, but not while going back already."""
    # A reflex may have had the body then, so that the job did not see it.
    state, deaths = run.state, await run.recall.places("death", limit=MOST_DEATHS)
    death = max(deaths, key=lambda place: place.seen_at, default=None)
    world, died_at = body.world, death.seen_at if death else 0
    # Drops do not age in a dimension that nobody is in.
    is_kept = run.journey.grave_in == world.dimension
    if death and state.last_death is not None and state.last_death < died_at:
        has_dropped = is_kept or _may_have_dropped(world, death.position)
        state.going_back = not state.going_back and has_dropped
    state.last_death = max(state.last_death or 0, died_at)
    if death and state.going_back:
        grave, seconds = death.position, _LIFETIME_SECONDS - (now_ms() - died_at) / 1000
        seconds = _LONGEST_SECONDS if is_kept else min(seconds, _LONGEST_SECONDS)
        way = world.pose.position.distance(grave.centre)
        since = trio.current_time() - (now_ms() - died_at) / 1000 - _SHOWING_SECONDS
        why: str | None = _TOO_FAR
        if way > _SHORT_WAY and _is_defenceless(world):
            why = _TOO_DARK
        elif way < seconds * _BLOCKS_PER_SECOND and run.allows(world, grave):
            run.begin(f"fetch our things from {grave}", state.steps or 1)
            with trio.move_on_after(world.pace.scaled(seconds)):
                why = await _fetch(body, grave, seconds / TICK, since)
        if why:
            body.progress.notes.append(f"left what we dropped at {grave}: {why}")
            if why == _TOO_FAR or _danger(world, grave):
                shun(run, grave)
    state.going_back = False
    if is_kept:
        run.journey.grave_in = None


def _is_defenceless(world: World) -> bool:
    is_night = world.dimension == OVERWORLD and world.sky.time_of_day in NIGHT
    return is_night and not (world.sky.is_peaceful or is_armed(world))


def _may_have_dropped(world: World, grave: BlockPos) -> bool:
    """With keepInventory we still have our gear, but beside the grave we may have picked it up."""
    return not has_gear(world) or world.pose.position.distance(grave.centre) <= _LOOKOUT


async def _fetch(body: Body, grave: BlockPos, ticks: float, since: float) -> str | None:
    """Look from a distance first. Returns why we gave up, if we did."""
    world, point = body.world, grave.centre
    if grave.y < world.terrain.min_y:
        return "it fell into the void"
    with trying_target(Reason.FULL) as attempt:
        if not _killer_waits(world, grave):
            await body.travel([Goal.near(point, _LOOKOUT, 512.0, 512.0)])
        if _killer_waits(world, grave):
            return _danger(world, grave)
        if not await world.until(lambda: drops_near(world, point, _SCATTER), _SHOWING_SECONDS):
            return "nothing lies there"
        await _wait_for_the_sun(body, grave, ticks * TICK)
        if not _danger(world, grave):
            goal = Goal.near(point, _BESIDE, _BESIDE, _BESIDE)
            await skirt_monsters(body, lambda: _danger(world, grave), [goal], max_cost=ticks)
        return _danger(world, grave) or await _pick_up_all(body, grave, since)
    return attempt.error.why if attempt.error else None


async def _wait_for_the_sun(body: Body, grave: BlockPos, most_seconds: float) -> None:
    """To burn the monsters that stand over our things, if it can do so in time."""
    world, time = body.world, body.world.sky.time_of_day
    seconds = _BURNING_SECONDS + (max(SUNRISE - time, 0) * TICK if time >= DUSK else 0)
    if _is_in_the_open(world, grave) and seconds < most_seconds:
        await world.until(lambda: not monsters_near(world, grave.centre), seconds)


def _is_in_the_open(world: World, grave: BlockPos) -> bool:
    """Or not loaded yet."""
    top = surface_height(world, grave.x, grave.z) or grave.y
    return world.dimension != "the_nether" and top <= grave.y + 1


def _killer_waits(world: World, grave: BlockPos) -> bool:
    """No sun burns it in a cave, where it may be round any corner, and we could not fight it."""
    attack = world.attacked_at
    was_killed = attack is not None and attack.centre.distance(grave.centre) <= _SCATTER
    return was_killed and not (is_armed(world) or _is_in_the_open(world, grave))


async def _pick_up_all(body: Body, grave: BlockPos, since: float) -> str | None:
    """What has appeared there `since` our death is ours, unless we saw who else dropped it."""
    world, missed = body.world, set[int]()
    for drop in drops_near(world, grave.centre, _SCATTER):
        world.drops.adopt(drop, since)
    while len(missed) < _MOST_MISSED:
        lying = [d for d in free_drops_near(world, grave.centre, _SCATTER) if d.id not in missed]
        if not lying:
            break
        with trying_target() as attempt:
            await pick_up(body, lying[0])
        if attempt.error:
            missed.add(lying[0].id)
    return "some of it is out of reach" if missed else None


def _danger(world: World, grave: BlockPos) -> str | None:
    around = world.terrain.region(grave.offset(-2, -2, -2), grave.offset(2, 2, 2))
    if world.game.blocks.is_lava[around].any():
        return "there is lava"
    if _killer_waits(world, grave):
        return "a monster killed us there, out of the sun, and we have no weapon"
    most = _FOES_WITH_GEAR if is_armed(world) and is_protected(world) else 0
    return "there are monsters" if len(monsters_near(world, grave.centre)) > most else None

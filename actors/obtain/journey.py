"""Which other dimensions an `obtain` may go to, and what getting there takes."""

import math
from collections.abc import Collection, Mapping
from functools import partial

import attrs

from actors.game import GameData, per_game
from actors.game.groups import members
from actors.obtain.methods import ways_of
from actors.obtain.run import ObtainRun
from actors.planning import ItemPlan, Surroundings, Tool, Way, make_plan
from actors.planning.trips import trip
from actors.runtime import BodyError, Catching, Reason, off_loop
from actors.skills.travel import dimensions, end_portals, frames, island
from actors.world import World
from actors.world.portals import DIMENSIONS, END, NETHER, OVERWORLD

WITCH = "witch"
"""The overworld's only source of glowstone, and far too rare for one who can go to the Nether."""
_STAYS = "this job gathers only in its own dimension, so obtain it first"
_TO_A_STRONGHOLD = 2800
_MAKING = {END: "the dragon job must first open the way there and back"}
_FROM_NOTHING = {NETHER: frames.NEEDS, END: {"ender_eye": end_portals.TO_BE_SURE}}


def trips_from_nothing(game: GameData) -> list[Way]:
    """From an overworld in which no portal is known."""
    return [_trip(game, dimension, needs) for dimension, needs in _FROM_NOTHING.items()]


def plan_from_nothing(game: GameData, wanted: Mapping[str, int]) -> ItemPlan:
    """With no world to look at, and so with no supplies."""
    ways = ways_of(game).with_trips(trips_from_nothing(game))
    plan = make_plan(ways, wanted, {})
    if plan.destinations and any(step.way.source == WITCH for step in plan.steps):
        return make_plan(ways, wanted, {}, Surroundings(closed={WITCH: ""}))
    return plan


async def trips(world: World, run: ObtainRun, wanted: Collection[str]) -> list[Way]:
    """Those that are open to us. The journey notes why the others are not."""
    journey, found = run.journey, list[Way]()
    journey.barred, is_home = {}, journey.home in ("", world.dimension)
    if is_home and world.dimension == OVERWORLD and await _are_overworlds(world.game, wanted):
        return found
    for dimension in (each for each in DIMENSIONS if each != world.dimension):
        if run.stays:
            journey.barred[dimension] = _STAYS
            continue
        with Catching(Reason.NOT_ALLOWED) as barred:
            route = await dimensions.route(world, dimension)
            if is_home:
                _check_range(world, dimension, route)
            if dimension == END and not island.is_known_open(world):
                raise BodyError(island.TRAP, reason=Reason.NOT_ALLOWED)
            found.append(_trip(world.game, dimension, route.needs))
        if barred.error:
            journey.barred[dimension] = barred.error.why
    return found


async def _are_overworlds(game: GameData, names: Collection[str]) -> bool:
    """What the overworld gives is never worth a trip, even where it cannot be had just now."""
    known = _overworlds(game)
    for name in names:
        if name not in known:
            around = Surroundings(closed={WITCH: ""})
            plan = await off_loop(partial(make_plan, ways_of(game), {name: 1}, {}, around))
            known[name] = not plan.shortages
    return all(known[name] for name in names)


@per_game
def _overworlds(game: GameData) -> dict[str, bool]:
    return {}


def _check_range(world: World, dimension: str, route: dimensions.Route) -> None:
    """A leash that the user has set holds for the walk to a portal, but not for coming home."""
    leash = world.leash.length() or math.inf
    if route.is_known:
        walk = (route.seconds - dimensions.CROSSING_SECONDS) * dimensions.BLOCKS_A_SECOND
        why = f"the way to {dimension} lies beyond the leash" if walk > leash else None
    elif dimension == END and min(leash, world.limits.max_action_distance) < _TO_A_STRONGHOLD:
        why = "a stronghold lies farther than the leash or MAX_ACTION_DISTANCE allows"
    else:
        why = None
    if why:
        raise BodyError(why, reason=Reason.NOT_ALLOWED)


def _trip(game: GameData, dimension: str, needs: Mapping[str, int]) -> Way:
    """Lava comes last, so that the frame is cast beside its pool."""
    kinds = {name: members(game, name) for name in sorted(needs, key="lava_bucket".__eq__)}
    tools = [name for name in kinds if game.items.named(kinds[name][0]).max_damage]
    return attrs.evolve(
        trip(dimension),
        consumes={frozenset(kinds[name]): needs[name] for name in kinds if name not in tools},
        tools=tuple(Tool(kinds[name][0], frozenset(kinds[name][1:])) for name in tools),
        detail=_MAKING.get(dimension, "make a portal"),
    )

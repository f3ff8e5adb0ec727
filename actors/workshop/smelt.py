"""Smelting by name: choosing the input, the furnace and the fuel."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import attrs
import trio

from actors.body.body import Body, BodyParts
from actors.game import BlockPos
from actors.game.recipes import Cooking
from actors.game.short_names import stack_of
from actors.planning import choose_fuel
from actors.planning.fuel import plain_fuels
from actors.runtime import NO_ROUTE, TICK, BodyError, Catching, Reason
from actors.skills.items import windows
from actors.workshop import furnace
from actors.workshop.furnace import FURNACES, INPUT, OUTPUT, Fuel, FurnaceState
from actors.workshop.stations import Site
from actors.workshop.workplaces import Workplace
from actors.world import World
from actors.world.slots import Window

_PLAIN_TICKS = 200
_WAY_BACK = 1.0
"""Seconds kept for taking the output after a wait."""


@attrs.frozen
class Way:
    ingredient: str
    result: str
    stations: frozenset[str]


@attrs.frozen
class SmeltRequest:
    names: tuple[str, ...]
    """Products or inputs, any of which will do."""
    count: int
    """Products wanted, counting what the furnace already holds. Zero only collects."""
    fuel: tuple[str, ...]
    """Empty leaves the choice to us."""
    site: Site
    wait: float = 0.0
    """Seconds to stay for the output."""
    deadline: float = math.inf
    """By Trio's clock: when any waiting must be over."""


@attrs.define
class Smelting:
    """Filled in as the work goes, so that a cancelled caller can read it."""

    ingredient: str | None = None
    result: str | None = None
    at: BlockPos | None = None
    loaded: int = 0
    fuel: Fuel | None = None
    got: Counter[str] = attrs.Factory(Counter)
    state: FurnaceState | None = None
    """As we left it."""

    @property
    def fetching(self) -> tuple[str, dict[str, object]] | None:
        """The kind and spec of the job that would fetch what is still cooking."""
        if (state := self.state) is None or not state.fuelled:
            return None
        spec = {"cell": list(state.at), "item": self.result, "count": state.fuelled}
        return "smelt", {**spec, "seconds": state.seconds_left}


def ways_to(world: World, names: Sequence[str]) -> list[Way]:
    """Those that make one of `names`, then those that use one up. Tools melt only by name."""
    recipes, items = world.game.recipes, world.game.items
    pairs: list[tuple[str, Cooking]] = [
        (ingredient, cooking)
        for name in names
        for cooking in recipes.cooking_into(name)
        for ingredient in sorted(cooking.ingredient)
        if not items.named(ingredient).max_damage
    ] + [(name, cooking) for name in names for cooking in recipes.cooking_of(name)]
    kinds: dict[tuple[str, str], set[str]] = {}
    for ingredient, cooking in pairs:
        if cooking.station in FURNACES:
            made = stack_of(world.game, cooking.result).name  # A furnace's slots go by ids.
            kinds.setdefault((ingredient, made), set()).add(cooking.station)
    return [Way(*key, frozenset(found)) for key, found in kinds.items()]


def _ways(world: World, request: SmeltRequest) -> list[Way]:
    """What we carry most of comes first among those with one result."""
    ways, have = ways_to(world, request.names), world.slots.materials()
    if not ways:
        raise BodyError(
            f"{request.names[0]} is neither smelted nor made by smelting",
            reason=Reason.NO_RECIPE,
            hint="list what can be smelted, or craft it",
        )
    return sorted(ways, key=lambda way: (way.result not in request.names, -have[way.ingredient]))


def _pick_fuel(
    world: World, request: SmeltRequest, ticks: int, have: Mapping[str, int]
) -> Fuel | None:
    """Enough for `ticks` if we can, else whatever burns longest."""
    if not request.fuel and (enough := choose_fuel(world.game, have, ticks)):
        return enough
    burns = world.game.recipes.fuel_ticks
    names = [name for name in request.fuel or plain_fuels(world.game) if have.get(name)]
    best = max(names, key=lambda name: have[name] * burns.get(name, 0), default=None)
    if best is None:
        return None
    return best, min(have[best], math.ceil(ticks / furnace.burn_ticks(world, best)))


async def prepare(body: BodyParts, request: SmeltRequest, work: Smelting) -> None:
    """What an empty furnace would be given. `at` stays None if we would put ours down."""
    world, have = body.world, body.world.slots.materials()
    ways = _ways(world, request)
    way = next((way for way in ways if have[way.ingredient]), None)
    if way is None:
        raise _nothing_to_smelt(ways)
    work.ingredient, work.result = way.ingredient, way.result
    plain = (s for _, s in world.slots.stacks() if s.name == way.ingredient and not s.is_precious)
    stack_size = max(stack.traits.stack_size for stack in plain)
    work.loaded = min(request.count, have[way.ingredient], stack_size)
    have[way.ingredient] -= work.loaded
    work.fuel = (
        _pick_fuel(world, request, work.loaded * _PLAIN_TICKS, have) if work.loaded else None
    )
    place = _workplace(request, [way])
    work.at = next(iter(await place.standing(body)), None)
    if work.at is None and not place.carried(world):
        raise place.none_near()


async def smelt(body: Body, request: SmeltRequest, work: Smelting) -> None:
    """Take what is ready, and load what is still wanted."""
    world, ways = body.world, _ways(body.world, request)
    for name in request.fuel[:1]:
        furnace.burn_ticks(world, name)
    have = world.slots.materials()
    carried = [way for way in ways if have[way.ingredient] and request.count]
    fuels = request.fuel or plain_fuels(world.game)
    if carried:
        await windows.bring_out(body, {n: have[n] for n in (carried[0].ingredient, *fuels)})
    body = request.site.named_in(body)
    refusal: BodyError | None = None
    for at in await _workplace(request, carried or ways).standing(body):
        # Not a refused click, after which this furnace may hold part of the load.
        with Catching(*NO_ROUTE, Reason.OCCUPIED, Reason.NOT_OURS) as tried:
            if await _visit(body, at, request, ways, work):
                return
        refusal = refusal or tried.error
    own = _workplace(request, carried[:1])
    if own.carried(world):
        await prepare(body, request, trial := Smelting())
        if trial.fuel is None:
            raise _no_fuel(request)
        await _visit(body, await own.put_down(body), request, ways, work)
        return
    if request.count and not carried and (refusal is None or refusal.reason == Reason.NOT_OURS):
        body.progress.notes += [refusal.why] if refusal else []
        refusal = _nothing_to_smelt(ways)
    if refusal or work.at is None:
        raise refusal or own.none_near()


def _workplace(request: SmeltRequest, ways: Sequence[Way]) -> Workplace:
    """The quick kinds come first."""
    kinds = [kind for kind in reversed(FURNACES) if any(kind in way.stations for way in ways)]
    return Workplace(kinds, request.site)


async def _visit(
    body: Body, at: BlockPos, request: SmeltRequest, ways: Sequence[Way], work: Smelting
) -> bool:
    """False if this furnace has nothing of ours, and we have nothing for it."""
    world = body.world
    async with furnace.opened(body, at) as window:
        work.at, work.state = at, await furnace.state_of(world, window)
        way = _way_for(window, request, ways)
        if way is None:
            return False
        work.ingredient, work.result = way.ingredient, way.result
        work.got += await windows.withdraw(body, window, [OUTPUT])
        cooking = window.totals([INPUT])[way.ingredient]
        wanted = max(request.count - work.got[way.result] - cooking, 0)
        ours = window.materials() - world.slots.of_others
        wanted = min(wanted, ours[way.ingredient])
        if request.count and (wanted or cooking):

            def choose(ticks: int, have: Mapping[str, int]) -> Fuel | None:
                fuel = _pick_fuel(world, request, ticks, have)
                if fuel is None and not (work.got or _is_warm(window)):
                    raise _no_fuel(request)
                return fuel

            work.loaded, work.fuel = await furnace.fill(
                body, window, way.ingredient, wanted, choose
            )
        work.state = await furnace.state_of(world, window)
        await _wait(body, window, request, work)
    return True


def _is_warm(window: Window) -> bool:
    return bool(window.slots[furnace.FUEL] or furnace.is_burning(window))


def _way_for(window: Window, request: SmeltRequest, ways: Sequence[Way]) -> Way | None:
    """What the furnace is already about settles an ambiguous name, such as stone."""
    raw, made = (window.totals([slot]) for slot in (INPUT, OUTPUT))
    carried = window.materials() if request.count else Counter[str]()
    under_way = (way for way in ways if raw[way.ingredient])
    ready = (way for way in ways if made[way.result])
    possible = [way for way in ways if carried[way.ingredient]]
    suited = (way for way in possible if window.menu in way.stations)
    return next(chain(under_way, ready, suited, possible), None)


async def _wait(body: Body, window: Window, request: SmeltRequest, work: Smelting) -> None:
    world, state = body.world, work.state
    assert state is not None
    seconds = min(request.wait, request.deadline - _WAY_BACK - trio.current_time())
    if seconds <= 0 or not state.fuelled:
        return
    wanted = min(request.count - work.got[work.result or ""], state.fuelled) if request.count else 1

    def is_ready() -> bool:
        return window.totals([OUTPUT]).total() >= wanted or world.slots.open is not window

    # Twice the time, since some servers run a blast furnace or a smoker as a plain one.
    with trio.move_on_after(min(seconds, 2 * state.seconds_left + world.pace.scaled(10 * TICK))):
        await world.until(is_ready)
    work.got += await windows.withdraw(body, window, [OUTPUT])
    work.state = await furnace.state_of(world, window)


def _nothing_to_smelt(ways: Sequence[Way]) -> BodyError:
    inputs = list(dict.fromkeys(way.ingredient for way in ways))
    return BodyError(
        f"we carry no {' or '.join(inputs[:3])}{' or the like' if inputs[3:] else ''} to smelt",
        reason=Reason.NO_ITEM,
        hint=f"gather some, or start a job to obtain {ways[0].result}",
    )


def _no_fuel(request: SmeltRequest) -> BodyError:
    return BodyError(
        f"we have no {request.fuel[0] if request.fuel else 'coal, charcoal or wood'} to burn",
        reason=Reason.NO_FUEL,
        hint='dig coal or logs, or name another "fuel"',
    )

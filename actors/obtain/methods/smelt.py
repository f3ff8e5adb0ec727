"""Smelting, in a furnace of our own."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import trio

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.game.recipes import Cooking
from actors.obtain import stations
from actors.obtain.danger import is_hopeless, monsters_near
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun, add_to, remove_from
from actors.planning import FURNACE, Step, Way
from actors.runtime import NO_ROUTE, Catching, Reason
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import furnace
from actors.world import World

_SECONDS = 15.0
"""With fetching the fuel."""
_MOST_AT_ONCE = 64
_LOOK_EVERY = 30.0
_FARTHEST_BACK = 1024.0


class Smelt(Method):
    name = "smelt"

    def ways(self, game: GameData) -> Iterator[Way]:
        for cooking in game.recipes.cooking:
            # Gear is not melted down for a nugget.
            raws = map(game.items.named, cooking.ingredient)
            is_gear = any(raw.stack_size == 1 and not raw.modded for raw in raws)
            if cooking.station == FURNACE and not is_gear:
                yield Way(
                    self.name,
                    cooking.result,
                    _SECONDS,
                    consumes={cooking.ingredient: 1},
                    station=FURNACE,
                    burn_ticks=cooking.ticks,
                    detail=cooking,
                    describe=_describe,
                )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """In all the furnaces that we have, at once."""
        world, busy = body.world, run.state.smelting
        had, cooking = {step.item: _carried(world, step.item) for step in steps}, {}

        def has_given(step: Step) -> bool:
            return _carried(world, step.item) > had[step.item]

        for step, count in _loads(world, run, steps, await stations.count(body, run, FURNACE)):
            with Catching(Reason.NO_ROOM) if busy else Catching() as placing:
                cell = await stations.find_or_place(body, run, FURNACE, busy)
            if placing.error:
                break
            add_to(busy, cell)
            [ingredient], fuel = step.ingredients, _fuel_for(world, step, count)
            with Catching(Reason.NOT_OURS):  # `_empty` meets the same, and notes it.
                if (await furnace.load(body, cell, ingredient, count, fuel)).fuelled:
                    cooking[cell] = step
        for cell, step in cooking.items():
            if await _empty(body, run, cell, partial(has_given, step)) and not has_given(step):
                assert isinstance(step.way.detail, Cooking)
                [ingredient] = step.ingredients
                why = f"this server's recipe differs: smelting {ingredient} gave no {step.item}"
                run.state.differing[step.way.detail.signature] = why
                body.progress.notes.append(why)
        await self.collect(body, run)

    async def collect(self, body: Body, run: ObtainRun) -> None:
        for cell in run.state.smelting.copy():
            if is_hopeless(run, cell) and monsters_near(body.world, cell.centre):
                body.progress.notes.append(f"monsters keep us from the furnace at {cell}")
                remove_from(run.state.smelting, cell)
                remove_from(run.state.stations, cell)
                continue
            await _empty(body, run, cell)


def _loads(
    world: World, run: ObtainRun, steps: Sequence[Step], furnaces: int
) -> list[tuple[Step, int]]:
    """What goes into each furnace: as little as the fuel that we can spare allows."""
    carried, ready = world.slots.materials(), [steps[0]]
    for step in steps[1:furnaces]:
        if sum((each.uses for each in ready), step.uses) <= carried:
            ready.append(step)
    planned = sum((step.fuel for step in ready), Counter[str]())
    spare = planned | (carried - Counter(run.state.wanted))
    for most in range(1, _MOST_AT_ONCE):
        loads = [(s, min(left, most)) for s in ready for left in range(s.times, 0, -most)]
        fuel = sum((Counter(dict([_fuel_for(world, *load)])) for load in loads), Counter[str]())
        if len(loads) <= furnaces and fuel <= spare:
            return loads
    return [(step, min(step.times, _MOST_AT_ONCE)) for step in ready]


def _fuel_for(world: World, step: Step, count: int) -> furnace.Fuel:
    [name] = step.fuel
    return name, math.ceil(count * step.way.burn_ticks / furnace.burn_ticks(world, name))


async def _empty(
    body: Body, run: ObtainRun, cell: BlockPos, has_given: Callable[[], bool] | None = None
) -> bool:
    """False if we had to leave it. `has_given` is for one that we have only just loaded."""
    body, world, stands = stations.naming_ours(body, run), body.world, False
    # It holds our work, so any other failure is worth the job's next try.
    with Catching(Reason.NOT_OURS, *NO_ROUTE) as attempt:
        # A flight or a death may have taken us out of its sight.
        if world.pose.position.distance(cell.centre) <= _FARTHEST_BACK:
            await come_in_sight_of(body, cell)
        if stands := world.terrain.block(cell).name == FURNACE:
            await _empty_when_done(body, cell, has_given)
        else:
            body.progress.notes.append(f"the furnace at {cell} is gone, or too far back")
    if attempt.error and attempt.error.reason == Reason.NOT_OURS:
        body.progress.notes.append(f"{attempt.error.why}, so we left it")
        remove_from(run.state.stations, cell)
    elif attempt.error:
        body.progress.notes.append(f"the furnace at {cell} is out of reach now")
    remove_from(run.state.smelting, cell)
    return stands and not attempt.error


async def _empty_when_done(
    body: Body, cell: BlockPos, has_given: Callable[[], bool] | None
) -> None:
    unload = partial(furnace.unload, body, cell, watched=has_given is not None)
    state = await unload()
    loaded = state.input
    while state.input and state.burning:
        if has_given and state.input != loaded and not has_given():
            break  # It makes something else of them.
        await trio.sleep(min(state.seconds_left + 0.1, _LOOK_EVERY))
        await body.world.wait_out()
        state = await unload()
    if state.input or state.fuel:
        await unload(everything=True)


def _carried(world: World, name: str) -> int:
    return (world.slots.totals() + world.recipes.totals())[name]


def _describe(step: Step) -> str:
    [ingredient], [(fuel, pieces)] = step.ingredients, step.fuel.items()
    return f"smelt {step.count} {ingredient} into {step.item}, burning {pieces} {fuel}"

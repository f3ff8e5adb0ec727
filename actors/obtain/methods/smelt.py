"""Smelting, in a furnace of our own."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import trio

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.game.recipes import Cooking
from actors.obtain import stations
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
        [(ingredient, total)] = steps[0].ingredients.items()
        [(fuel, pieces)], count = steps[0].fuel.items(), min(total, _MOST_AT_ONCE)
        share = fuel, math.ceil(pieces * count / total)
        cell = await stations.find_or_place(body, run, FURNACE)
        add_to(run.state.smelting, cell)
        item, cooking = steps[0].item, steps[0].way.detail
        assert isinstance(cooking, Cooking)
        had, loaded = _carried(body.world, item), None

        def has_given() -> bool:
            return _carried(body.world, item) > had

        with Catching(Reason.NOT_OURS):  # `_empty` meets the same, and notes it.
            loaded = await furnace.load(body, cell, ingredient, count, share)
        is_cooking = loaded and loaded.fuelled
        emptied = await _empty(body, run, cell, has_given if is_cooking else None)
        if is_cooking and emptied and not has_given():
            why = f"this server's recipe differs: smelting {ingredient} gave no {item}"
            run.state.differing[cooking.signature] = why
            body.progress.notes.append(why)

    async def collect(self, body: Body, run: ObtainRun) -> None:
        for cell in run.state.smelting.copy():
            await _empty(body, run, cell)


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

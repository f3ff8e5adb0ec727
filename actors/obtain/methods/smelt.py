"""Smelting, in a furnace of our own."""

import math
from collections.abc import Iterator, Sequence

import trio

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.obtain import stations
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun, add_to, remove_from
from actors.planning import FURNACE, Step, Way
from actors.runtime import NO_ROUTE, Catching, Reason
from actors.workshop import furnace

_SECONDS = 12.0
_MOST_AT_ONCE = 64
_LOOK_EVERY = 30.0


class Smelt(Method):
    name = "smelt"

    def ways(self, game: GameData) -> Iterator[Way]:
        for cooking in game.recipes.cooking:
            # Gear is not melted down for a nugget.
            is_gear = any(game.items.by_name[name].stack_size == 1 for name in cooking.ingredient)
            if cooking.station == FURNACE and not is_gear:
                yield Way(
                    self.name,
                    cooking.result,
                    _SECONDS,
                    consumes={cooking.ingredient: 1},
                    station=FURNACE,
                    burn_ticks=cooking.ticks,
                    describe=_describe,
                )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        [(ingredient, total)] = steps[0].ingredients.items()
        [(fuel, pieces)], count = steps[0].fuel.items(), min(total, _MOST_AT_ONCE)
        share = fuel, math.ceil(pieces * count / total)
        cell = await stations.find_or_place(body, run, FURNACE)
        add_to(run.state.smelting, cell)
        with Catching(Reason.NOT_OURS):  # `collect` meets the same, and notes it.
            await furnace.load(body, cell, ingredient, count, share)
        await self.collect(body, run)

    async def collect(self, body: Body, run: ObtainRun) -> None:
        body = stations.naming_ours(body, run)
        for cell in run.state.smelting.copy():
            # It holds our work, so any other failure is worth the job's next try.
            with Catching(Reason.NOT_OURS, *NO_ROUTE) as attempt:
                if stations.is_near(body.world, cell, FURNACE):
                    await _empty_when_done(body, cell)
                else:
                    body.progress.notes.append(f"the furnace at {cell} is gone, or too far back")
            if attempt.error and attempt.error.reason == Reason.NOT_OURS:
                body.progress.notes.append(f"{attempt.error.why}, so we left it")
                remove_from(run.state.stations, cell)
            elif attempt.error:
                body.progress.notes.append(f"the furnace at {cell} is out of reach now")
            remove_from(run.state.smelting, cell)


async def _empty_when_done(body: Body, cell: BlockPos) -> None:
    state = await furnace.unload(body, cell)
    while state.input and state.burning:
        await trio.sleep(min(state.seconds_left + 0.1, _LOOK_EVERY))
        await body.world.wait_out()
        state = await furnace.unload(body, cell)
    if state.input or state.fuel:
        await furnace.unload(body, cell, everything=True)


def _describe(step: Step) -> str:
    [ingredient], [(fuel, pieces)] = step.ingredients, step.fuel.items()
    return f"smelt {step.count} {ingredient} into {step.item}, burning {pieces} {fuel}"

"""A method from outside the source, added with one class and one entry in `METHODS`."""

import json

import attrs
import cattrs
import pytest

from actors import BlockPos
from actors.game import per_game
from actors.obtain import ObtainRun, ObtainState, habitats, methods, planner
from actors.obtain.method import BlockMethod, shunning
from actors.planning import Habitat, Way
from actors.skills.items import buckets
from tests.obtain.test_obtaining import carried, obtain, succeeds
from tests.support.playing import GROUND, playing, virtual


@attrs.define
class Filled:
    cells: list[BlockPos] = attrs.Factory(list)


class Fill(BlockMethod):
    name = "fill"

    def ways(self, game):
        yield Way(
            self.name,
            "water_bucket",
            seconds=2,
            consumes={frozenset({"bucket"}): 1},
            source="water",
            habitat=Habitat("overworld", habitats.COMMON),
        )

    def suits(self, terrain, cell, step):
        return terrain.blocks.properties(terrain.state(*cell))["level"] == "0"

    async def perform(self, body, run, steps):
        for cell in (await self.targets(body.world, run, steps[0]))[:1]:
            with shunning(body, run, cell):
                await buckets.use_on(body, cell, body.world.game.items.named("bucket"))
                run.state_of(self.name, Filled).cells.append(cell)


@pytest.fixture(autouse=True)
def _with_fill(monkeypatch):
    others = [method for method in methods.METHODS if method.name != Fill.name]
    monkeypatch.setattr(methods, "METHODS", (*others, Fill()))
    # Other tests share the games, and what is cached on them.
    uncached = methods.ways_of.__wrapped__
    monkeypatch.setattr(planner, "ways_of", per_game(lambda game: uncached(game)))


@virtual
async def test_the_bucket_is_made_and_the_water_is_searched_for():
    async with playing(view_distance=2) as game:
        await game.put((4, GROUND, 75), "water")
        await game.give("crafting_table", iron_ingot=3)
        assert (await game.bot.jobs.preview("obtain", {"item": "water_bucket"})).steps == [
            "craft 1 bucket from 3 iron_ingot",
            "fill 1 water_bucket from water, 1 bucket",
        ]
        await succeeds(game, "water_bucket")
        assert carried(game) == {"water_bucket": 1, "crafting_table": 1}
        assert game.at(4, GROUND, 75) == "air"


@virtual
async def test_what_does_not_suit_or_does_not_work_is_passed_over():
    async with playing() as game:
        await game.put((3, GROUND, 0), "water")
        game.server.faults.refuse_digs = lambda cell: cell.x == 3
        await game.fill((-12, GROUND, 0), (-7, GROUND, 0), "water", level="3")
        await game.put((-12, GROUND, 0), "water")
        await game.give("bucket")
        job = await obtain(game, "water_bucket", seconds=60)
        assert job.status == "done" and carried(game) == {"water_bucket": 1}, job
        assert len(job.deeds.notes) == 1  # Of the near source; no flowing water was tried.


def test_a_methods_own_state_is_saved_and_loaded_with_the_rest():
    run = ObtainRun(None, ObtainState(), None)
    run.state_of("fill", Filled).cells.append(BlockPos(1, 2, 3))
    saved = json.loads(json.dumps(cattrs.unstructure(run.state)))
    assert saved["methods"] == {"fill": {"cells": [[1, 2, 3]]}}
    again = ObtainRun(None, cattrs.structure(saved, ObtainState), None)
    [cell] = again.state_of("fill", Filled).cells
    assert cell.z == 3

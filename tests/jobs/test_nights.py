"""With the default settings, work in the open waits for the day in our hut."""

from contextlib import asynccontextmanager

import pytest

from actors import BlockPos
from actors.auto import AtNight
from actors.builder.hut import Hut
from actors.world.claims import Claim, Maker
from tests.auto.reflexive import reflexive
from tests.support.playing import FEET, virtual

HUT = Hut(BlockPos(3, FEET, -2))
COWS = {"op": "breed", "args": {"who": "cow"}}


@asynccontextmanager
async def at_dusk(kind, spec, **settings):
    async with reflexive(**settings) as game:
        for cell in HUT._shell():
            game.server.set_block(cell, "oak_planks")
            game.world.claims.set_claims([(cell, Claim("oak_planks", Maker.US))])
        for rise, half in enumerate(("lower", "upper")):
            game.server.set_block(HUT.door.offset(0, rise, 0), "oak_door", half=half)
        await game.bot.recall.name_place("home", HUT.middle)
        await game.give("oak_fence_gate", "iron_sword", oak_fence=23)
        await game.bot.jobs.start(kind, spec)
        await game.settle(0.5)
        game.server.sky.set_time(12100)
        await game.settle(2.5)
        yield game


@pytest.mark.slow
@virtual
async def test_a_step_under_way_goes_on_in_the_morning():
    async with at_dusk("plan", {"steps": [COWS]}) as game:
        player, ticked = game.player, game.server.ticked
        assert await ticked.until(lambda: player.position.cell == HUT.middle, 15)
        fences = player.count("oak_fence")
        assert fences and not await ticked.until(lambda: player.count("oak_fence") < fences, 4)
        game.server.sky.set_time(0)
        assert await ticked.until(lambda: player.count("oak_fence") < fences, 20)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "spec", "settings"),
    [
        ("goto", {"point": (-40, None, 0)}, {}),
        ("obtain", {"item": "rotten_flesh"}, {}),
        ("breed", {"who": "cow"}, {"at_night": AtNight.NOTHING}),
        ("breed", {"who": "cow"}, {"config": {"difficulty": "peaceful"}}),
    ],
)
@virtual
async def test_what_need_not_wait_goes_on(kind, spec, settings):
    async with at_dusk(kind, spec, **settings) as game:
        assert game.bot.jobs.current.kind == kind

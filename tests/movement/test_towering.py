"""Towering out of a shaft whose floor is not a full block."""

import pytest

from actors import BodyError
from tests.builder.sites import build
from tests.support.playing import FEET, playing, virtual

Y = FEET
RIM = (11, Y + 6, 0)
RESHAPED = ("farmland", "oak_fence")
"""By a new neighbour."""


async def stand_in_shaft(game, floor, height, **properties):
    await game.give(cobblestone=16)
    await game.fill((9, Y - 1, -1), (11, Y + 5, 1), "bedrock")
    await game.fill((10, Y + 1, 0), (10, Y + 5, 0), "air")
    await game.put((10, Y, 0), floor, **properties)
    game.player.teleport((10.5, Y + height, 0.5))
    await game.settle()


@pytest.mark.parametrize(
    ("floor", "height", "properties"),
    [
        ("chest", 0.875, {}),
        ("farmland", 0.9375, {}),
        ("soul_sand", 0.875, {}),
        ("enchanting_table", 0.75, {}),
        ("snow", 0.75, {"layers": "7"}),
        ("oak_slab", 1.0, {"type": "top"}),
        ("oak_trapdoor", 1.0, {"half": "top"}),
        ("oak_stairs", 1.0, {}),
        ("anvil", 1.0, {}),
        ("oak_fence", 1.5, {}),
    ],
)
@virtual
async def test_the_first_block_goes_on_the_floor_without_using_it(floor, height, properties):
    async with playing(view_distance=2) as game:
        await stand_in_shaft(game, floor, height, **properties)
        before, game.server.faults.lag = game.server.world.get((10, Y, 0)), 0.2
        await game.bot.walk_to(RIM)
        assert game.player.position.cell == RIM and game.at(10, Y + 1, 0) == "cobblestone"
        assert game.server.world.get((10, Y, 0)) == before or floor in RESHAPED


LOW = [
    ("oak_slab", 0.5),
    ("white_carpet", 0.0625),
    ("red_bed", 0.5625),
    ("oak_trapdoor", 0.1875),
    ("honey_block", 0.9375),
]


@pytest.mark.parametrize(("floor", "height"), LOW)
@pytest.mark.parametrize("may_break", [False, True])
@virtual
async def test_a_floor_that_no_jump_clears_is_dug_out_or_else_refused(floor, height, may_break):
    async with playing(view_distance=2, rules={"break_crafted": may_break}) as game:
        await stand_in_shaft(game, floor, height)
        if may_break:
            await game.bot.walk_to(RIM)
            assert game.player.position.cell == RIM and game.at(10, Y, 0) == "cobblestone"
        else:
            with pytest.raises(BodyError) as raised:
                await game.bot.walk_to(RIM)
            assert (
                raised.value.reason == "unreachable"
                and game.world.slots.totals()["cobblestone"] == 16
            )


@virtual
async def test_snow_is_dug_out_unasked():
    async with playing(view_distance=2) as game:
        await stand_in_shaft(game, "snow", 0.375, layers="4")
        await game.bot.walk_to(RIM)
        assert game.player.position.cell == RIM


@virtual
async def test_with_jump_boost_a_slab_will_do():
    async with playing(view_distance=2, op=True) as game:
        await stand_in_shaft(game, "oak_slab", 0.5)
        await game.bot.command("/effect give @s jump_boost 999 0")
        await game.bot.walk_to(RIM)
        assert game.player.position.cell == RIM and game.at(10, Y, 0) == "oak_slab"


@pytest.mark.parametrize("floor", ["soul_sand", "ender_chest"])
@virtual
async def test_the_builder_scaffolds_from_a_low_floor_and_comes_down_again(floor):
    async with playing(view_distance=2) as game:
        await game.fill((-12, Y - 1, -12), (12, Y - 1, 12), floor)
        game.server.block_log.clear()
        await build(game, "line stone 0,0,0 0,6,0")
        assert game.player.position.y < Y

from contextlib import asynccontextmanager

import pytest
import trio

from actors import BlockPos, BodyError, Progress, Vec3
from actors.movement import Planner
from actors.sim.server import Profile
from actors.skills.travel.ground import Destination, on_ground
from tests.support.playing import playing, virtual


@asynccontextmanager
async def beyond(*boxes, dimension="the_nether", **rules):
    """On flat ground at 0,64,0."""
    async with playing(rules=rules, view_distance=2, profile=Profile.ANTICHEAT) as game:
        level = game.server.level(dimension)
        game.player.teleport(Vec3(0.5, 64, 0.5), level=level)
        await trio.sleep(1)
        for (x0, y0, z0), (x1, y1, z1), name in boxes:
            for x in range(x0, x1 + 1):
                for y in range(y0, y1 + 1):
                    for z in range(z0, z1 + 1):
                        level.world.set(BlockPos(x, y, z), level.world.blocks.state(name))
        await trio.sleep(1)
        yield game


def corridor(floor):
    """Of bedrock, along x, with `floor` from 2 to 5."""
    return (
        ((-5, 61, -1), (9, 67, 1), "bedrock"),
        ((0, 64, 0), (8, 66, 0), "air"),
        ((2, 63, 0), (5, 63, 0), floor),
    )


@virtual
async def test_magma_is_sneaked_over_where_there_is_no_way_round():
    async with beyond(*corridor("magma_block")) as game:
        await game.bot.walk_to((8, 64, 0))
        assert game.player.position.x > 7 and not game.server.damage_log
        await game.give(cobblestone=48, netherrack=16)
        assert Planner(game.bot._world).scaffold() == "netherrack"


@virtual
async def test_blocks_that_run_out_are_made_up_with_netherrack_and_cobblestone_goes_first():
    chasm = ((2, 61, 0), (5, 61, 0), "lava"), ((2, 62, 0), (5, 62, 0), "air")
    bed = (1, 57, -1), (6, 60, 1), "bedrock"
    rock = (-4, 64, 0), (-1, 65, 0), "netherrack"
    async with beyond(bed, *corridor("air"), *chasm, rock) as game:
        await game.give("dirt", "cobblestone")
        with pytest.raises(BodyError, match="no route"):
            await game.bot.walk_to((8, 64, 0))
        await game.give("iron_pickaxe")
        await game.bot.walk_to((8, 64, 0), progress=(progress := Progress()))
        deck = [change.block for change in progress.placed]
        assert deck == ["cobblestone", "dirt", "netherrack", "netherrack"]
        assert game.player.position.x > 7 and not game.server.damage_log


@pytest.mark.parametrize("dimension", ["the_nether", "the_end"])
@virtual
async def test_routes_keep_off_an_edge_and_leap_no_gap(dimension):
    pit = (1, 50, 1), (12, 63, 2), "air"
    async with beyond(pit, dimension=dimension, parkour=True) as game:
        along = await game.bot.find_path((13, 64, 0))
        assert {step.position.z for step in along.steps[2:-2]} == {-1}
        game.player.teleport(Vec3(6.5, 64, 0.5))
        await trio.sleep(0.5)
        across = await game.bot.find_path((6, 64, 3))
        assert across.arrives and "leap" not in {step.move for step in across.steps}


@virtual
async def test_a_goal_with_no_height_is_never_on_the_roof_nor_on_magma():
    roof, ledge = ((0, 127, 0), (3, 127, 0), "bedrock"), ((0, 119, 0), (0, 119, 0), "netherrack")
    async with beyond(roof, ledge, ((3, 110, 0), (3, 110, 0), "magma_block")) as game:
        game.player.teleport(Vec3(0.5, 120, 0.5))
        await trio.sleep(0.5)
        assert on_ground(game.world, Destination(3, None, 0)).y == 64

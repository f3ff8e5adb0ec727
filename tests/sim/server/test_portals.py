"""Fire and Nether portals. The figures are those of Paper's patches and Pumpkin's nether.rs."""

import pytest

from actors import BlockPos, Vec3, game_data
from actors.sim.server import ServerConfig
from actors.sim.server.blocks.explosions import explode_at
from actors.sim.server.blocks.fire import ignite
from actors.sim.server.server import Server
from actors.sim.server.terrain import FlatTerrain
from tests.support.playing import FEET, GROUND, playing, virtual
from tests.support.portals import frame, lit, portal


@pytest.fixture
def server():
    return Server(ServerConfig(), FlatTerrain(game_data("1.21.11"), GROUND))


@pytest.mark.parametrize(
    ("width", "height", "axis", "block"),
    [
        (2, 3, "x", "nether_portal"),
        (21, 21, "z", "nether_portal"),
        (1, 3, "x", "fire"),
        (2, 2, "z", "fire"),
        (22, 3, "x", "fire"),
        (2, 22, "x", "fire"),
    ],
)
def test_a_frame_lights_if_its_size_is_legal(server, width, height, axis, block):
    frame(server.overworld, (0, FEET, 0), width, height, axis)
    assert ignite(server.overworld, BlockPos(0, FEET, 0))
    assert server.block_name((0, FEET, 0)) == block


def test_a_portal_goes_out_with_its_frame_or_in_a_blast_and_none_lights_in_the_end(server):
    level, end = server.overworld, server.level("the_end")
    portal(level, (0, FEET, 0))
    for cell, name, left in (((0, FEET, 1), "stone", 1), ((2, FEET + 1, 0), "air", 0)):
        level.set_block(cell, name)
        level.update(cell)
        assert len(lit(level)) == left
    portal(level, (20, FEET, 0))
    explode_at(level, Vec3(20.5, FEET + 1.5, 1.1), 1.0)
    assert not lit(level) and level.block_name((19, FEET, 0)) == "obsidian"
    frame(end, (0, FEET, 0))
    assert ignite(end, BlockPos(0, FEET, 0)) and not lit(end)


def test_a_portal_is_found_within_16_blocks_in_the_nether_and_128_outside(server):
    for level, radius in ((server.level("the_nether"), 16), (server.overworld, 128)):
        portal(level, (0, FEET, 0))
        assert level.portals.find(BlockPos(-radius, 120, radius)).corner == (0, FEET, 0)
        assert level.portals.find(BlockPos(-radius - 1, FEET, 0)) is None


def test_a_far_end_stands_on_the_nearest_floor_or_else_on_a_ledge_at_70(server):
    nether = server.level("the_nether")
    assert nether.portals.make(BlockPos(5, 90, 5), "z").corner == (5, FEET, 5)
    nether.fill((82, FEET - 1, -18), (118, FEET - 1, 18), "lava")
    assert nether.portals.make(BlockPos(100, 40, 0), "x").corner == (99, 70, 0)
    floor = [nether.block_name((100, 69, z)) for z in range(-2, 3)]
    assert floor == ["air", "obsidian", "obsidian", "obsidian", "air"]
    assert lit(nether) == [(5, FEET, 5), (99, 70, 0)]


@virtual
async def test_a_player_waits_80_ticks_goes_an_eighth_as_far_and_is_not_sent_back():
    async with playing(view_distance=2, spawn=(800, FEET, -163)) as game:
        server, player = game.server, game.player
        server.set_block((805, GROUND, -163), "netherrack")
        assert all(ignite(server.overworld, BlockPos(x, FEET, -163)) for x in (803, 805))
        portal(server.overworld, (800, FEET, -160))
        player.teleport(Vec3(800.5, FEET, -159.5))
        began = server.tick
        await server.ticked.until(lambda: player.level.name == "the_nether", 10)
        assert server.tick - began == 81
        assert lit(player.level) == [(100, FEET, -20)]
        await server.ticked.until(lambda: server.block_name((803, FEET, -163)) == "air", 90)
        assert [server.block_name((x, FEET, -163)) for x in (803, 805)] == ["air", "fire"]
        assert server.tick - began > 200 and player.level.name == "the_nether"

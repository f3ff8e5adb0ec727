"""Finding ore without seeing through rock. Coal is looked for at y=44."""

import itertools

import pytest

from actors import BlockPos
from actors.obtain.prospecting import branch_stop
from tests.obtain.test_obtaining import obtain
from tests.support.playing import GROUND, playing, virtual


async def underground(game):
    await game.fill((-24, 38, -24), (40, 52, 24), "stone")
    await game.fill((0, 44, 0), (0, 45, 0), "air")
    await game.teleport(0, 44, 0)
    await game.give("diamond_pickaxe")


def test_branches_are_straight_spaced_and_never_cross():
    stops = [branch_stop(BlockPos(0, 12, 0), (0, -1), legs) for legs in range(40)]
    assert len(set(stops)) == 40
    for a, b in itertools.pairwise(stops):
        assert sorted((abs(a.x - b.x), abs(a.z - b.z))) == [0, 6]
    assert sorted({stop.x for stop in stops if stop.z == -24}) == [0, 12, 24, 36]


@pytest.mark.slow
@virtual
async def test_it_digs_the_same_tunnel_whatever_is_hidden_in_the_rock():
    tunnels = []
    for ores in ((), ((4, 45, 3), (3, 44, 0), (3, 45, 0), (-3, 44, 0))):
        async with playing(view_distance=2) as game:
            await underground(game)
            for cell in ores:
                await game.put(cell, "iron_ore" if cell[0] == 3 else "coal_ore")
            await game.put((4, 46, 3), "air")
            first = len(game.server.block_log)
            await obtain(game, "coal", seconds=15)
            tunnels.append([change.pos for change in game.server.block_log[first:]][:12])
    assert len(tunnels[0]) == 12
    assert tunnels[0] == tunnels[1]


@virtual
async def test_it_walks_a_cave_to_what_is_round_its_corner_and_follows_the_vein():
    async with playing(view_distance=2) as game:
        await underground(game)
        await game.fill((-16, 44, -1), (0, 46, 1), "air")
        await game.fill((-16, 44, -16), (-13, 46, 1), "air")
        await game.fill((-15, 45, -19), (-15, 45, -17), "coal_ore")
        first = len(game.server.block_log)
        assert (await obtain(game, "coal", 3, seconds=40)).status == "done"
        assert len(game.server.block_log) - first <= 8


@virtual
async def test_a_route_goes_round_ore_that_it_bares_and_could_not_harvest():
    async with playing(view_distance=2) as game:
        await game.fill((-4, 40, -4), (12, GROUND, 4), "stone")
        await game.fill((0, 44, 0), (0, 45, 0), "air")
        await game.teleport(0, 44, 0)
        await game.put((4, 45, 0), "diamond_ore")
        await game.give("stone_pickaxe")
        await game.bot.walk_to((8.5, 44, 0.5))
        assert game.at(4, 45, 0) == "diamond_ore"
        assert game.at(3, 45, 0) == "air"

"""Strides through the Nether, and the search for what stands there."""

import math

import trio

from actors import BlockPos
from actors.skills.travel.roaming import ways_on
from tests.skills.test_nether_fights import in_the_nether
from tests.support.playing import FEET, virtual


def test_a_search_leaves_the_region_of_a_bastion_and_what_it_has_seen():
    centre = BlockPos(216, 64, 216)
    trail = [BlockPos(x, 64, 216) for x in range(216, 400, 40)]
    assert any(at.x < 376 for at in ways_on(centre, 1536, lambda _: True, trail, []))
    ways = ways_on(centre, 1536, lambda _: True, trail, [BlockPos(100, 40, 300)])
    assert ways and all(at.x > 376 for at in ways)


def test_a_search_ends_once_its_radius_is_seen():
    trail = [centre := BlockPos(200, 64, 200)]

    def allows(cell):
        return math.dist(cell, centre) <= 150

    while ways := ways_on(centre, 150, allows, trail, []):
        trail.append(ways[0])
        assert allows(ways[0]) and len(trail) < 40
    assert len(trail) > 8


@virtual
async def test_no_route_digs_the_block_that_its_vine_hangs_on():
    async with in_the_nether() as (game, level):
        await game.give("iron_pickaxe")
        level.fill((-2, FEET - 20, -2), (4, FEET + 5, 2), "bedrock")
        level.fill((0, FEET, 0), (0, FEET + 3, 0), "air")
        level.fill((1, FEET - 18, 0), (1, FEET + 3, 0), "air")
        level.fill((2, FEET + 2, 0), (2, FEET + 3, 0), "air")
        level.fill((1, FEET + 2, 0), (1, FEET + 2, 0), "netherrack")
        level.fill((1, FEET + 1, 0), (1, FEET + 1, 0), "weeping_vines")
        await game.settle()
        await game.bot.jobs.start("goto", {"point": (2, FEET + 2, 0)})
        await trio.sleep(3)
        assert game.player.position.y >= FEET


@virtual
async def test_a_route_from_outside_a_fence_does_not_step_back_over_the_edge():
    async with in_the_nether() as (game, level):
        await game.give("iron_pickaxe")
        level.fill((2, FEET - 20, -4), (5, FEET - 1, 4), "air")
        level.fill((1, FEET, -4), (1, FEET, 4), "nether_brick_fence")
        level.fill((-7, FEET - 9, -4), (1, FEET - 1, 4), "nether_bricks")  # A fortress is wild.
        game.player.teleport((2.2, FEET, 0.5))
        await game.settle()
        await game.bot.jobs.start("goto", {"point": (-1, FEET, 0)})
        assert await game.server.ticked.until(lambda: game.player.position.x < 1, 5)
        assert game.player.position.y == FEET

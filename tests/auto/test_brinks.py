"""Blows at the edge of the Nether's lava."""

import pytest
import trio

from tests.skills.test_monsters import harm
from tests.skills.test_nether_fights import in_the_nether
from tests.support.playing import FEET, virtual


async def lava_sea(game, level, depth, *land):
    game.player.teleport((9.5, FEET, 0.5))
    level.fill((-7, FEET - depth - 4, -7), (7, FEET - 1, 7), "bedrock")
    level.fill((-6, FEET - depth - 3, -6), (6, FEET - depth - 1, 6), "lava")
    level.fill((-6, FEET - depth, -6), (6, FEET - 1, 6), "air")
    for low, high in land:
        level.fill(low, high, "netherrack")
    await game.settle(1)


@pytest.mark.parametrize(("z", "blocks"), [(0.5, 0), (1.2, 8)])
@virtual
async def test_a_blow_does_not_throw_us_off_a_bridge(z, blocks):
    """From its middle the keys are enough. From its lip it takes a block."""
    async with in_the_nether() as (game, level):
        await lava_sea(game, level, 4, ((-6, FEET - 1, 0), (6, FEET - 1, 0)))
        if blocks:
            await game.give(cobblestone=blocks)
        game.player.teleport((0.5, FEET, z))
        await game.settle(1)
        for way in (1, -1):
            game.player.hurt(1, "mob_attack", origin=game.player.position.offset(0.0, 0.0, -way))
            await trio.sleep(2)
            assert game.player.position.y == FEET


@virtual
async def test_lava_under_an_overhang_is_left_by_a_step_that_we_build():
    async with in_the_nether() as (game, level):
        await lava_sea(game, level, 4, ((3, FEET - 7, 0), (3, FEET + 3, 0)))
        await game.give(cobblestone=8)
        game.player.lessened = lambda amount, kind: amount / 2  # as by iron armour
        game.player.teleport((0.5, FEET - 4, 0.5))
        await trio.sleep(4)
        assert game.player.position.y == FEET - 4 and not game.player.deaths
        assert sum(each.type == "lava" for each in game.server.damage_log) <= 5


@pytest.mark.slow
@virtual
async def test_hoglins_are_fought_from_a_pillar_where_we_cannot_dig():
    async with in_the_nether() as (game, level):
        await game.give("diamond_sword", cobblestone=8)
        pack = [level.summon("hoglin", (x, FEET, z)) for x, z in ((11, 0), (-11, 2))]
        assert await game.server.ticked.until(lambda: not any(mob.alive for mob in pack), 18)
        assert harm(game) == 0


@virtual
async def test_we_give_way_to_magma_cubes_between_blows():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        cubes = [level.summon("magma_cube", (x, FEET, z)) for x, z in ((8.5, 0.5), (7.5, 3.5))]
        for cube in cubes:
            cube.ai.resize(4)
        assert await game.server.ticked.until(lambda: not any(cube.alive for cube in cubes), 15)
        assert harm(game) == 0


@virtual
async def test_no_bridge_is_built_to_a_blaze():
    async with in_the_nether() as (game, level):
        await lava_sea(game, level, 4)
        await game.give("iron_sword", "shield", cobblestone=32)
        level.summon("blaze", (-12.5, FEET, 0.5)).speed = 0
        await game.settle()
        job = await game.bot.jobs.start("obtain", {"item": "blaze_rod"})
        assert "searching" in (await game.bot.jobs.wait(job.id, 1)).phase

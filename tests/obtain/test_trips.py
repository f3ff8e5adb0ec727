"""`obtain` through a portal, between two flat worlds."""

import json
from contextlib import asynccontextmanager

import cattrs
import pytest

from actors import BlockPos, Reflexes, Stack
from actors.knowledge import Facts
from actors.obtain import ObtainState
from actors.obtain.run import Journey
from actors.sim.scenarios.worlds import terrain_of
from actors.sim.server import Difficulty
from tests.obtain.test_obtaining import carried, obtain, succeeds, take_away
from tests.support.playing import FEET, playing, virtual
from tests.support.portals import portal

START = BlockPos(0, FEET, 0)
QUARTZ = (6, FEET, -6), (6, FEET, -3)


@asynccontextmanager
async def by_a_portal(version="1.21.11", **options):
    options = {"difficulty": Difficulty.PEACEFUL, "spawn_mobs": False} | options
    async with playing(version, **options) as game:
        nether = game.server.level("the_nether")
        portal(game.player.level, (14, FEET, 3))
        portal(nether, (1, FEET, 0))
        nether.fill(*QUARTZ, "nether_quartz_ore")
        await game.give("iron_pickaxe", cobblestone=32)
        yield game


def is_back(game):
    is_near = game.player.position.distance(START.centre) < 10
    return game.player.level is game.server.level("overworld") and is_near


@pytest.mark.slow
@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
@virtual
async def test_it_goes_mines_and_comes_back_as_its_dry_run_said(version):
    async with by_a_portal(version, profile="anticheat") as game:
        preview = await game.bot.jobs.preview("obtain", {"item": "quartz_block"})
        assert list(preview.steps) == [
            "go to the_nether",
            "mine 4 quartz from nether_quartz_ore (wooden_pickaxe)",
            "go to overworld",
            "craft 1 quartz_block from 4 quartz",
        ]
        await succeeds(game, "quartz_block", seconds=90)
        assert is_back(game)


@virtual
async def test_the_dry_run_packs_first_and_makes_the_portal_that_knowledge_tells_of():
    async with playing(difficulty=Difficulty.NORMAL, spawn_mobs=False) as game:
        steps = list((await game.bot.jobs.preview("obtain", {"item": "blaze_rod"})).steps)
        trip = next(step for step in steps if step.startswith("go to the_nether"))
        before = " ".join(steps[: steps.index(trip)])
        for thing in (
            "shield",
            "golden_boots",
            "iron_chestplate",
            "cooked_",
            "stone_pickaxe",
        ):
            assert thing in before
        assert "lava_bucket" in steps[steps.index(trip) - 1]
        assert len(steps) == steps.index(trip) + 3 and steps[-1] == "go to overworld"
        told = Facts("1.21.11").materials("blaze_rod")["steps"]
        assert [step.partition(",")[0] for step in told[-3:]] == [
            step.partition(",")[0] for step in steps[-3:]
        ]


@virtual
async def test_a_leash_or_another_jobs_gathering_keeps_it_at_home():
    reflexes = Reflexes(enabled=False, leash=8)
    async with by_a_portal(settings={"reflexes": reflexes}) as game:
        job = await obtain(game, "quartz", seconds=2)
        assert job.status == "blocked" and "lies beyond the leash" in job.error.why
        preview = await game.bot.jobs.preview("obtain", {"item": "quartz", "stays": True})
        assert "gathers only in its own dimension" in preview.shortages[0]


@pytest.mark.slow
@virtual
async def test_after_a_death_there_it_fetches_its_things_through_the_portal():
    async with by_a_portal() as game:
        job = await game.bot.jobs.start("obtain", {"item": "quartz", "count": 4})
        assert await game.world.until(lambda: carried(game)["quartz"] == 2, 90)
        game.player.hurt(100, "generic_kill")
        job = await game.bot.jobs.wait(job.id, 200)
        assert job.status == "done", job
        assert (carried(game)["quartz"], carried(game)["iron_pickaxe"]) == (4, 1)
        assert game.player.deaths == 1 and is_back(game)


@pytest.mark.slow
@virtual
async def test_it_comes_home_before_it_blocks():
    reflexes = Reflexes(enabled=False, leash=20)
    async with by_a_portal(settings={"reflexes": reflexes}) as game:
        job = await obtain(game, "quartz", 5)
        assert job.status == "blocked" and "no nether_quartz_ore" in job.error.why
        assert carried(game)["quartz"] == 4 and is_back(game)


@pytest.mark.slow
@virtual
async def test_it_goes_back_for_food_when_it_has_none_left():
    async with by_a_portal(difficulty=Difficulty.NORMAL) as game:
        await game.give("iron_sword", "iron_helmet", "iron_chestplate", "iron_leggings", "shield")
        await game.give("golden_boots", "crafting_table", oak_log=4, bread=8)
        job = await game.bot.jobs.start("obtain", {"item": "quartz", "count": 5})
        assert await game.world.until(lambda: carried(game)["quartz"], 60)
        take_away(game, "bread")
        game.player.food = 6
        assert await game.world.until(lambda: game.world.dimension == "overworld", 40)
        assert (await game.bot.jobs.wait(job.id, 2)).status == "running"


def test_each_dimension_keeps_its_own_cells_through_a_restart():
    journey = Journey("overworld", abroad={"the_nether": ObtainState(stations=[START])})
    saved = json.dumps(cattrs.unstructure(ObtainState(methods={"journey": journey})))
    state = cattrs.structure(json.loads(saved), ObtainState)
    assert not state.stations
    assert cattrs.structure(state.methods["journey"], Journey) == journey


@virtual
async def test_a_template_is_copied_before_the_last_is_used():
    async with playing() as game:
        await game.put((2, FEET, 0), "smithing_table")
        await game.put((0, FEET, 2), "crafting_table")
        await game.give("netherite_upgrade_smithing_template", "netherrack", diamond=7)
        await game.give("diamond_sword", "diamond_axe", netherite_ingot=2)
        spec = {"items": {"netherite_sword": 1, "netherite_axe": 1}}
        job = await game.bot.jobs.wait((await game.bot.jobs.start("obtain", spec)).id, 60)
        assert job.status == "done", job
        assert carried(game) == {"netherite_sword": 1, "netherite_axe": 1}


@pytest.mark.slow
@virtual
async def test_glowstone_is_fetched_from_above_but_not_from_over_lava():
    async with playing(spawn_mobs=False) as game:
        nether = game.server.level("the_nether")
        nether.fill((2, FEET - 1, 3), (4, FEET - 1, 5), "lava")
        for over in ((3, FEET + 3, 4), (-9, FEET + 7, 0)):
            nether.fill(over, over, "glowstone")
        game.player.teleport(START.centre, level=nether)
        await game.settle(2)
        await game.give("iron_pickaxe", netherrack=16)
        await succeeds(game, "glowstone_dust", 2, seconds=60)
        assert nether.block_name((3, FEET + 3, 4)) == "glowstone"


@pytest.mark.slow
@virtual
async def test_a_fortress_gives_wart_which_is_replanted_and_the_loot_of_its_chests():
    async with playing(spawn_mobs=False) as game:
        nether = game.server.add_level("the_nether", terrain_of(1, "the_nether"))
        wart, chest = BlockPos(71, 57, 242), BlockPos(75, 65, 254)
        game.player.teleport(wart.offset(0, 1, 0).centre, level=nether)
        await game.settle(3)
        beds = nether.world.find(wart.chunk, "nether_wart")
        for cell in beds:
            nether.fill(cell, cell, "nether_wart", age=3)
        await game.give("iron_pickaxe", netherrack=16)
        await succeeds(game, "nether_wart", 2, seconds=30)
        assert {nether.world.properties(cell).get("age") for cell in beds} == {"0", "3"}
        nether.containers.put(chest, [Stack(game.server.game.items.named("iron_horse_armor"))])
        game.player.teleport(chest.offset(0, 1, 0).centre)
        await game.settle(2)
        await succeeds(game, "iron_horse_armor", seconds=20)


@pytest.mark.slow
@virtual
async def test_ancient_debris_is_found_by_a_branch_mine_that_opens_no_lava():
    async with playing(spawn_mobs=False) as game:
        nether = game.server.level("the_nether")
        nether.fill((0, 15, 0), (0, 16, 0), "air")
        nether.fill((4, 15, -1), (4, 17, 1), "lava")
        nether.fill((11, 14, -3), (11, 17, 3), "ancient_debris")
        game.player.teleport(BlockPos(0, 15, 0).centre, level=nether)
        await game.settle(2)
        await game.give("diamond_pickaxe")
        preview = await game.bot.jobs.preview("obtain", {"item": "ancient_debris"})
        assert "it will search near y=15" in preview.notes[0]
        await succeeds(game, "ancient_debris", seconds=60)
        assert not game.server.damage_log

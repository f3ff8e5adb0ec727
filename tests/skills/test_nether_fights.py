"""The bot among the Nether's mobs."""

from contextlib import asynccontextmanager

import pytest
import trio

from actors import BodyError
from actors.game import Vec3
from actors.sim.server.player.inventory import FEET as BOOTS
from actors.skills.combat.vantages import Vantages
from tests.auto.reflexive import reflexive
from tests.skills.test_monsters import harm
from tests.support.playing import FEET, virtual


@asynccontextmanager
async def in_the_nether(version="1.21.11", **options):
    async with reflexive(config={"profile": "anticheat", "version": version}, **options) as game:
        level = game.server.level("the_nether")
        game.player.teleport((0.5, FEET, 0.5), level=level)
        await game.settle(1)
        yield game, level


async def obtained(game, item, count, seconds):
    job = await game.bot.jobs.start("obtain", {"item": item, "count": count})
    job = await game.bot.jobs.wait(job.id, seconds)
    assert job.status == "done", (job.phase, job.error)
    assert game.player.count(item) >= count and not game.player.deaths


@pytest.mark.parametrize(("version", "x"), [("1.20.1", 14.5), ("26.3", 27.5)])
@virtual
async def test_a_ghast_is_killed_by_its_own_fireball(version, x):
    async with in_the_nether(version) as (game, level):
        ghast = level.summon("ghast", (x, FEET + 3, 4.5))
        ghast.speed = 0
        assert await game.server.ticked.until(lambda: not ghast.alive, 5)
        assert harm(game) == 0


@virtual
async def test_a_shield_takes_a_blazes_volley_on_the_way_to_it():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        blaze = level.summon("blaze", (15.5, FEET, 0.5))
        blaze.ai.SPREAD, blaze.ai.WAITS_TICKS = 0.01, (100, 5, 6, 6, 6)
        assert await game.server.ticked.until(lambda: not blaze.alive, 10)
        assert harm(game) == 0 and game.player.slots[45].damage


@virtual
async def test_a_shield_is_held_between_two_blazes():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        for z in (3.2, -2.2):
            blaze = level.summon("blaze", (1.9, FEET, z))
            blaze.ai.SPREAD, blaze.ai.WAITS_TICKS = 0.01, (100, 60, 6, 6, 6)
            blaze.hurt = lambda *_, **__: False
            blaze.ai.provoke(game.player)
        await trio.sleep(5)
        assert harm(game) == 0 and game.player.slots[45].damage >= 24


@pytest.mark.parametrize("kind", ["wither_skeleton", "hoglin", "piglin"])
@virtual
async def test_a_sword_and_a_shield_see_off(kind):
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        mob = level.summon(kind, (9.5, FEET, 2.5))
        mob.ai.throws = True
        mob.ai.shown_to(game.player)
        assert await game.server.ticked.until(lambda: not mob.alive, 20)
        assert harm(game) <= 8


@virtual
async def test_the_wounded_do_not_rush_a_blaze():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        game.player.hurt(11)
        game.player.heal = lambda amount: None
        level.summon("blaze", (14.5, FEET, 0.5)).speed = 0
        assert not await game.server.ticked.until(lambda: game.player.position.x > 4, 4)


@virtual
async def test_a_job_is_not_drawn_aside_by_a_blaze():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        job = await game.bot.jobs.start("goto", {"point": (25, FEET, 0)})
        blaze = level.summon("blaze", (10.5, FEET, 10.5))
        blaze.speed = 0
        assert (await game.bot.jobs.wait(job.id, 6)).status == "done" and blaze.health == 20


@virtual
async def test_magma_underfoot_does_not_end_a_fight():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        level.fill((-6, FEET - 1, -6), (8, FEET - 1, 6), "magma_block")
        await game.settle(1)
        mob = level.summon("wither_skeleton", game.player.position.offset(1.0, 0.0, 0.0))
        game.player.hurt(3, "mob_attack", mob, origin=game.player.position.offset(-1.0, 0.0, 0.0))
        assert await game.server.ticked.until(lambda: mob.health < 20, 2)
        assert await game.server.ticked.until(lambda: game.player.sneaking, 1)
        assert game.bot.doing == "defending"


@virtual
async def test_a_hoglin_does_not_shove_us_off_a_cliff():
    async with in_the_nether() as (game, level):
        level.fill((-9, FEET - 12, -9), (9, FEET - 1, 9), "air")
        level.fill((-1, FEET - 1, -1), (9, FEET - 1, 1), "netherrack")
        await game.give("iron_sword", "shield")
        mob = level.summon("hoglin", (7.5, FEET, 0.5))
        mob.ai.shown_to(game.player)
        assert not await game.server.ticked.until(lambda: game.player.position.y < FEET, 7)
        assert game.player.position.x < 0 and mob.health <= 28


@virtual
async def test_a_pack_of_hoglins_is_fought_from_a_hole():
    async with in_the_nether() as (game, level):
        await game.give("diamond_sword", "stone_pickaxe")
        pack = [level.summon("hoglin", (x, FEET, z)) for x, z in ((11, 0), (-11, 2), (3, 12))]
        assert await game.server.ticked.until(lambda: not any(mob.alive for mob in pack), 18)
        assert harm(game) == 0


@virtual
async def test_the_zombified_are_spared_by_a_sweep_and_fled_from_once_angry():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword")
        calm, cube = (
            level.summon(n, (2.5, FEET, z))
            for n, z in (("zombified_piglin", 1.3), ("magma_cube", 0.5))
        )
        calm.ai.STROLLS_ONE_IN = 1e9
        assert await game.server.ticked.until(lambda: not cube.alive, 5)
        assert calm.health == 20 and calm.target is None
        calm.vanish()
        angry = level.summon("zombified_piglin", (7.5, FEET, 0.5))
        angry.ai.hunt(game.player, 780)
        await trio.sleep(4)
        assert angry.health == 20 and angry.position.distance(game.player.position) > 8


@virtual
async def test_gold_is_worn_only_in_the_nether_and_what_piglins_guard_is_left():
    async with in_the_nether(quiet_after_tool_ms=0) as (game, level):
        await game.give("diamond_boots", "golden_boots", "iron_pickaxe")
        await trio.sleep(2)
        assert game.player.slots[BOOTS].name == "golden_boots"
        piglin = level.summon("piglin", (9.5, FEET, 0.5))
        level.set_block((1, FEET, 1), "nether_gold_ore")
        await game.settle()
        with pytest.raises(BodyError, match="guards the nether_gold_ore"):
            await game.bot.mine((1, FEET, 1))
        assert piglin.target is None
        game.player.teleport((0.5, FEET, 0.5), level=game.server.overworld)
        await trio.sleep(3)
        assert game.player.slots[BOOTS].name == "diamond_boots"


@virtual
async def test_it_does_not_fight_with_a_drop_at_its_back():
    async with in_the_nether() as (game, level):
        await game.give("wooden_sword")
        level.fill((-6, FEET - 12, -8), (-1, FEET - 1, 8), "air")
        piglin = level.summon("piglin", (12.5, FEET, 0.5))
        piglin.health = 100
        assert await game.server.ticked.until(lambda: piglin.health < 100, 5)
        assert game.player.position.x > 1.8


@pytest.mark.slow
@virtual
async def test_pearls_come_from_under_a_roof_that_is_taken_down_again():
    async with in_the_nether("26.3") as (game, level):
        await game.give("diamond_sword", "iron_pickaxe", netherrack=12, cooked_beef=8)
        for z in (-4, 0, 4, 8, -8):
            level.summon("enderman", (14.5, FEET, z)).ai.STROLLS_ONE_IN = 1e9
        await obtained(game, "ender_pearl", 1, 90)
        assert harm(game) == 0
        assert not any(
            level.block_name((x, FEET + 2, z)) != "air" for x in range(-9, 9) for z in range(-9, 9)
        )


@virtual
async def test_the_shield_meets_an_enderman_that_gets_under_the_roof():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", netherrack=12, cooked_beef=8)
        game.player.give("shield", damage=150)
        mob = level.summon("enderman", (12.5, FEET, 0.5))
        mob.ai.STROLLS_ONE_IN = 1e9
        await game.settle()
        await game.bot.jobs.start("obtain", {"item": "ender_pearl"})
        assert await game.server.ticked.until(lambda: mob.health < 40, 15)
        x, _, z = game.player.position.cell
        level.fill((x - 1, FEET + 2, z - 1), (x + 1, FEET + 2, z + 1), "air")
        assert await game.server.ticked.until(lambda: not mob.alive, 12)
        assert harm(game) <= 7


@virtual
async def test_a_hidden_enderman_is_brought_from_afar_by_a_stare_from_round_the_corner():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield", cooked_beef=8)
        level.fill((2, FEET, -3), (2, FEET + 4, 3), "bedrock")
        enderman = level.summon("enderman", (28.5, FEET, 0.5))
        enderman.ai.STROLLS_ONE_IN = 1e9
        await game.settle()
        await game.bot.jobs.start("obtain", {"item": "ender_pearl"})
        assert await game.server.ticked.until(lambda: enderman.health < 40, 10)
        assert game.player.position.x < 6 and harm(game) == 0


@virtual
async def test_a_second_enderman_is_stared_away():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield")
        pair = [level.summon("enderman", (x, FEET, 0.5)) for x in (9.5, 13.5)]
        pair[0].health = 12
        for mob in pair:
            mob.ai.provoke(game.player)
        await trio.sleep(1)
        here = game.player.position
        assert await game.server.ticked.until(lambda: pair[1].position.distance(here) > 12, 2)
        assert harm(game) == 0


@pytest.mark.slow
@virtual
async def test_the_bot_shuts_itself_in_until_stuck_endermen_are_calm():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield", "iron_pickaxe", netherrack=16)
        level.fill((11, FEET, -2), (15, FEET + 4, 2), "bedrock")
        pair = [level.summon("enderman", (11.5, FEET + 5, z)) for z in (0.5, 1.5)]
        for mob in pair:
            mob.ai.REVENGE_TICKS, mob.ai.STROLLS_ONE_IN = 60, 1e9
            mob.ai.provoke(game.player)
        await game.settle()
        await game.bot.jobs.start("obtain", {"item": "ender_pearl"})
        assert await game.server.ticked.until(lambda: not any(m.target for m in pair), 12)
        assert level.block_name(game.player.position.cell.offset(0, 2, 0)) == "netherrack"


@pytest.mark.slow
@virtual
async def test_an_enderman_that_gets_stuck_is_drawn_out():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield", cooked_beef=8)
        enderman = level.summon("enderman", (13.5, FEET, 0.5))
        enderman.ai.STROLLS_ONE_IN = 1e9
        await game.settle()
        await game.bot.jobs.start("obtain", {"item": "ender_pearl"})
        assert await game.server.ticked.until(lambda: enderman.target, 5)
        level.fill((12, FEET, -1), (14, FEET + 5, 1), "bedrock")
        enderman.position = enderman.position._replace(x=13.5, y=FEET + 4, z=0.5)
        level.fill((13, FEET + 4, 0), (13, FEET + 5, 0), "air")
        assert await game.server.ticked.until(lambda: enderman.health < 40, 10)


@virtual
async def test_no_enderman_can_teleport_over_a_chasm():
    async with in_the_nether() as (game, level):
        here, there = game.world.pose.position, Vec3(44.5, FEET, 0.5)
        assert Vantages(game.world.terrain, here).will_do(here, there)
        level.fill((26, FEET - 16, -1), (30, FEET - 1, 1), "air")
        await game.settle()
        assert not Vantages(game.world.terrain, here).will_do(here, there)


@virtual
async def test_the_biomes_of_a_dimension_are_known_on_coming_back():
    async with in_the_nether() as (game, level):
        game.world.terrain.biomes_seen.note((40, 40), "warped_forest", "warped_forest")
        for there in (game.server.overworld, level):
            game.player.teleport((0.5, FEET, 0.5), level=there)
            await game.settle(1)
            assert ((40, 40) in game.world.terrain.biomes_seen.squares) == (there is level)


@virtual
async def test_no_enderman_is_stared_at_from_where_it_cannot_come():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield", cooked_beef=8)
        level.fill((-2, FEET, -2), (2, FEET + 1, 2), "netherrack")
        game.player.teleport((0.5, FEET + 2, 0.5))
        enderman = level.summon("enderman", (12.5, FEET, 0.5))
        enderman.ai.STROLLS_ONE_IN = 1e9
        await game.settle()
        await game.bot.jobs.start("obtain", {"item": "ender_pearl"})
        assert await game.server.ticked.until(lambda: enderman.target, 10)
        assert game.player.position.y == FEET


@pytest.mark.slow
@virtual
async def test_gold_is_bartered_with_grown_piglins():
    async with in_the_nether("1.20.1") as (game, level):
        await game.give("iron_sword", "golden_boots", gold_ingot=64, cooked_beef=8)
        await trio.sleep(1)
        await game.bot.equip("golden_boots")
        piglins = [level.summon("piglin", (3.5, FEET, z)) for z in (0, -2, 2, 4, -4)]
        piglins[0].baby = True
        await obtained(game, "spectral_arrow", 6, 200)
        assert game.player.count("gold_ingot") < 64 and harm(game) == 0


@virtual
async def test_the_bot_waits_beyond_a_spawners_reach_and_eats_before_it_withdraws():
    async with in_the_nether() as (game, level):
        await game.give("iron_sword", "shield", cooked_beef=8)
        level.fill((-1, FEET - 1, -2), (4, FEET - 1, 2), "nether_bricks")
        level.spawners.put((2, FEET, 0), "pig")
        await game.settle()
        await game.bot.jobs.start("obtain", {"item": "blaze_rod"})
        await trio.sleep(3)
        game.player.food, game.player.health = 17, 10
        assert await game.server.ticked.until(lambda: game.player.count("cooked_beef") < 8, 4)
        assert 5 < game.player.position.distance((2.5, FEET, 0.5)) < 8


@pytest.mark.slow
@virtual
async def test_rods_come_from_a_spawner_that_is_left_whole():
    async with in_the_nether() as (game, level):
        await game.give("diamond_sword", "shield", "diamond_chestplate", cooked_beef=8)
        await game.bot.equip("diamond_chestplate")
        level.fill((4, FEET - 1, -4), (12, FEET - 1, 4), "nether_bricks")
        level.spawners.put((8, FEET, 0), "blaze")
        await game.settle()
        await obtained(game, "blaze_rod", 1, 100)
        assert level.block_name((8, FEET, 0)) == "spawner"
        assert game.player.position.distance((8, FEET, 0)) > 16

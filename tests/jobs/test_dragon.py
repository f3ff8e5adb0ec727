import pytest
import trio

from actors import BodyError, Reflexes, Vec3
from actors.gate import UNASKED, check_blow
from actors.jobs.kinds import dragon_kit as kit
from actors.jobs.kinds import dragon_supplies as supplies
from actors.obtain.methods import lure
from actors.sim.server.end.breath import Cloud
from actors.sim.server.end.phases import Phase
from actors.sim.server.terrain.end import EndTerrain
from tests.gateway.table import NORMAL, open_table
from tests.support.playing import FEET, playing, virtual
from tests.support.portals import portal
from tests.support.strongholds import PlainWithStrongholds

FOR_A_TRIP = dict.fromkeys((*kit.GEAR, "golden_boots", "crafting_table"), 1)
FOR_A_TRIP |= {"iron_sword": 2, "shield": 3, "bread": 26, "oak_log": 4, "cobblestone": 16}


async def perched(game):
    """On a plain, with the bot 16 blocks away."""
    end = game.server.level("the_end")
    game.player.teleport((16.5, 64, 0.5), level=end)
    await game.settle(1)
    dragon = end.fight.begin()
    dragon.position, dragon.yaw = Vec3(0.5, 67.0, 0.5), 33.0
    dragon.mind.begin(Phase.ROARING)
    await game.settle(1)
    return end.fight


@virtual
async def test_it_knows_the_parts_and_harms_nothing_unasked():
    async with playing("1.20.1", settings={"reflexes": Reflexes()}, **NORMAL) as game:
        fight = await perched(game)
        crystal, entities = (
            fight.add_crystal(Vec3(16.5, 64, 20.5), placed=True),
            game.world.entities,
        )
        await game.settle()
        for part in fight.dragon.parts:
            assert entities.get(part.id).box == pytest.approx(part.box, abs=0.2)
        for target, reason in ((fight.dragon, "not-ours"), (crystal, "dangerous")):
            with pytest.raises(BodyError) as refused:
                check_blow(game.world, entities.get(target.id), UNASKED)
            assert refused.value.reason == reason
        job = await game.bot.jobs.start("goto", {"dimension": "overworld"})
        job = await game.bot.jobs.wait(job.id, 2)
        assert job.status == "blocked" and "while the dragon lives" in job.error.why
        fight.level.entities.add(Cloud(fight.dragon, Vec3(15.5, 64, 0.5), (3.0, 3.0), 600, 6))
        await game.settle(3)
        assert [hurt.amount for hurt in game.server.damage_log] == [6]
        fight.end()
        await game.settle()
        assert entities.get(crystal.id - 1) is None


@virtual
async def test_what_would_be_trapped_says_so(tmp_path):
    async with open_table(tmp_path) as table:
        await table.fails("mc_goal", "bad-argument", action="dragon", mode="beds")
        await table.fails("mc_goal", "bad-argument", action="hunt", who="ender_dragon")
        stone = await table.ok("mc_goal", action="obtain", item="end_stone", dryRun=True)
        assert not stone["possible"] and "while the dragon lives" in stone["text"]
        trip = await table.ok("mc_goal", action="goto", dimension="the_end", dryRun=True)
        assert "while the dragon lives" in trip["text"]
        await table.give(ender_eye=16, diamond_sword=1)
        steps = (await table.ok("mc_goal", action="dragon", mode="fight", dryRun=True))["steps"]
        stages = "equipment supplies stronghold portal crystals fight"
        assert [step.split(":")[0] for step in steps] == stages.split()
        assert "shield" in steps[0] and "sword" not in steps[0]


@virtual
async def test_a_death_makes_it_judge_every_stage_again():
    async with playing() as game:
        await game.give(**FOR_A_TRIP, obsidian=14, flint_and_steel=1)
        job = await game.bot.jobs.start("dragon", {})
        assert (await game.bot.jobs.wait(job.id, 1)).phase.startswith("rods: ")
        game.player.kill()
        await game.server.ticked.until(lambda: game.player.alive and game.player.count("bread"), 30)
        job = await game.bot.jobs.wait(job.id, 14)
        assert job.status.live and job.result["deaths"] == 1
        assert game.player.count("obsidian") and "recovery" in job.result["stage_seconds"]


@pytest.mark.slow
@virtual
async def test_in_the_nether_it_clears_out_junk_takes_blocks_and_goes_back_for_food():
    async def lose(name):
        await game.bot.toss(name, player.count(name))
        for drop in list(player.level.items):
            player.level.entities.remove(drop)

    async with playing() as game:
        portal(game.server.overworld, (2, FEET, 2))
        await game.give(**FOR_A_TRIP, bone=1)
        job = await game.bot.jobs.start("dragon", {})
        player, until = game.player, game.server.ticked.until
        assert await until(lambda: player.level.name == "the_nether", 15)
        await game.give(leather=64 * 20)
        await lose("cobblestone")
        assert await until(lambda: player.count("netherrack"), 15)
        assert player.count("bone") and not player.count("leather")
        await game.give(dirt=16)
        await lose("bread")
        assert await until(lambda: player.level is game.server.overworld, 30)
        assert (await game.bot.jobs.wait(job.id, 1)).phase.startswith("equipment: ")


@virtual
async def test_from_empty_hands_it_gets_food_and_a_sword_before_iron():
    async with playing() as game:
        await game.give("stone_axe", oak_log=38, iron_pickaxe=1, furnace=6, coal=9)
        await game.give(beef=33, mutton=6, cobblestone=2)
        job = await game.bot.jobs.start("dragon", {})
        assert (await game.bot.jobs.wait(job.id, 0.5)).phase.startswith("equipment: ")
        assert kit.rounds(game.world)["food"] == {"furnace": 6, "food": 39}
        count = game.player.count
        assert await game.server.ticked.until(lambda: not (count("beef") or count("mutton")), 20)
        assert count("stone_sword") and not count("furnace")
        assert "golden_boots" not in kit.kit_for(game.world)
        await game.give(raw_gold=4)
        assert "golden_boots" in kit.kit_for(game.world)


@virtual
async def test_unarmed_at_night_it_digs_in():
    async with playing(**NORMAL) as game:
        game.server.sky.set_time(15000)
        await game.settle(1)
        await game.give(beef=2)
        assert kit.rounds(game.world)["food"]["food"] == 2
        await game.bot.jobs.start("dragon", {})
        assert await game.server.ticked.until(lambda: game.player.position.y <= FEET - 2, 5)


@virtual
async def test_no_armour_is_put_on_while_an_eye_flies():
    options = {"terrain": lambda game: PlainWithStrongholds(game, 1, (90, 0)), "view_distance": 2}
    async with playing(settings={"reflexes": Reflexes()}, **options) as game:
        await game.give("iron_pickaxe", ender_eye=5)
        await game.bot.jobs.start("explore", {"find": "stronghold"})
        assert await game.server.ticked.until(lambda: game.player.count("ender_eye") == 4, 3)
        await game.give("iron_helmet")
        await game.settle(2)
        assert game.player.count("ender_eye") == 4


@virtual
async def test_it_takes_arrows_only_for_a_bow_in_hand_and_otherwise_blocks():
    async with playing() as game:
        await game.give(arrow=5, flint=8, feather=7, dirt=20, tuff=20)
        errands = supplies.errands(game.world)
        assert not errands["arrows"].needs and errands["boat"].needs
        assert errands["blocks"].needs == {"dirt": 236}
        assert errands["shovels"].needs == {"stone_shovel": 2}
        await game.give("bow")
        errands = supplies.errands(game.world)
        assert errands["arrows"].needs == {"bow": 1, "flint": 7, "feather": 7, "stick": 7}
        assert not errands["blocks"].needs
        assert supplies.for_the_end(game.world) == {"arrow": 33, "cobblestone": 24}
        assert errands["gear"].needs["stone_pickaxe"] == 1 and errands["food"].needs["food"] == 20
        await game.give(bread=14)
        assert "food" not in supplies.errands(game.world)["food"].needs


@virtual
async def test_on_the_way_it_sleeps_at_dusk_and_takes_the_bed_along():
    options = {"terrain": lambda game: PlainWithStrongholds(game, 1, (90, 0)), "view_distance": 2}
    async with playing(**options) as game:
        gear = *kit.GEAR, "stone_axe", "crafting_table", "red_bed", "oak_boat", "diamond_pickaxe"
        await game.give(*gear, ender_eye=13, bread=20, oak_log=3, dirt=256)
        game.server.sky.set_time(12500)
        await game.settle(1)
        job = await game.bot.jobs.start("dragon", {})
        player, until = game.player, game.server.ticked.until
        assert await until(lambda: player.bed, 12)
        assert await until(lambda: player.count("red_bed"), 12)
        assert game.world.sky.time_of_day < 1000
        assert (await game.bot.jobs.wait(job.id, 1)).phase.startswith("stronghold")


@pytest.mark.slow
@virtual
async def test_with_no_bow_it_climbs_to_a_caged_crystal_and_the_highest_and_lands_unhurt():
    async with playing(profile="anticheat", **NORMAL) as game:
        end = game.server.add_level("the_end", terrain := EndTerrain(game.server.game, 6))
        await game.give("water_bucket", dirt=80)
        game.player.teleport(Vec3(*terrain.spawn()).standing_point, level=end)
        await game.settle(2)
        fight, chosen = end.fight, [p.crystal for p in terrain.pillars if p.height in (79, 103)]
        for crystal in [each for each in fight.crystals if each.position not in chosen]:
            crystal.hurt(1, "explosion")
        fight.audience, fight.dragon.step = [], lambda: True
        fight.dragon.position, player = fight.perch, game.player
        fight.dragon.mind.begin(Phase.SCANNING)
        fight.dragon.report()
        await game.bot.jobs.start("dragon", {"mode": "fight"})
        assert await game.server.ticked.until(lambda: player.position.x > 47, 15)  # It hides.
        fight.dragon.mind.begin(Phase.HOLDING)
        fight.dragon.position = Vec3(0.0, 128.0, 0.0)
        fight.dragon.report()
        assert await game.server.ticked.until(lambda: not fight.crystals, 120)
        await game.settle(5)
        assert game.player.position.y < 70 and game.player.count("water_bucket")
        ours = (hurt for hurt in game.server.damage_log if hurt.victim == game.player.name)
        assert [hurt.amount for hurt in ours] == [1, 1]
        assert not game.server.violations


@pytest.mark.slow
@virtual
async def test_it_opens_a_cage_kills_the_dragon_and_goes_home(tmp_path):
    world = {"version": "26.3", "profile": "anticheat", "view_distance": 4} | NORMAL
    async with open_table(tmp_path, world=world) as table:
        server, player = table.server, table.player
        end = server.add_level("the_end", terrain := EndTerrain(server.game, 1))
        await table.give(bow=1, arrow=8, iron_sword=1, bread=4)
        player.teleport(Vec3(*terrain.spawn()).standing_point, level=end)
        await trio.sleep(2)
        fight, caged = end.fight, next(pillar for pillar in terrain.pillars if pillar.caged)
        for crystal in [each for each in fight.crystals if each.position != caged.crystal]:
            crystal.hurt(1, "explosion")
        placed = fight.add_crystal(Vec3(0.5, 90.0, 60.5), placed=True)
        fight.audience, fight.dragon.step = [], lambda: True  # It keeps out of this part.
        await table.ok("mc_goal", action="dragon", waitSec=0)
        for _ in range(60):
            if "fight" in (await table.ok("mc_task", action="get")).block:
                break
            await trio.sleep(2)
        assert fight.crystals == [placed]
        dragon = fight.dragon
        del dragon.step
        dragon.position, dragon.health = fight.perch, 7.0
        dragon.mind.begin(Phase.SCANNING)
        assert await server.ticked.until(lambda: player.level is server.overworld, 120)
        await trio.sleep(3)
        told = (await table.ok("mc_task", action="get")).block
        assert "we killed the dragon" in told and "stage_seconds" in told
        assert end.block_name(fight.fountain.offset(0, 4, 0)) == "dragon_egg"
        assert player.experience.level > 20 and not player.deaths


@virtual
async def test_an_interruption_does_not_end_the_search_for_gold():
    async with playing(**NORMAL) as game:
        things = {
            name: n for name, n in FOR_A_TRIP.items() if name not in ("golden_boots", "shield")
        }
        things |= {"oak_log": 38, "bread": 36, "furnace": 6, "iron_ingot": 5}
        await game.give("stone_axe", "bucket", "flint_and_steel", **things)
        job = await game.bot.jobs.start("dragon", {})
        with trio.fail_after(20):
            while "raw_gold" not in job.phase:
                job = await game.bot.jobs.wait(job.id, 0.5)
        await game.bot.equip("iron_sword")
        await trio.sleep(7)
        assert "raw_gold" in (await game.bot.jobs.wait(job.id, 0)).phase


@virtual
async def test_pickaxes_are_made_up_though_the_table_is_lost():
    async with playing() as game:
        await game.give(oak_log=3, cobblestone=64)
        assert kit.for_nether_routes(game.world)["stone_pickaxe"] == 2


@virtual
async def test_spare_pickaxes_are_made_before_the_last_stone_goes_into_a_bridge():
    async with playing() as game:
        await game.give("iron_pickaxe", oak_log=3, cobblestone=20)
        assert kit.for_nether_routes(game.world)["stone_pickaxe"] == 2
        await game.give(cobblestone=20)
        assert "stone_pickaxe" not in kit.for_nether_routes(game.world)


@virtual
async def test_blocks_are_made_up_with_the_rock_that_is_at_hand():
    async with playing() as game:
        await game.give("iron_pickaxe")
        assert kit.for_nether_routes(game.world) == {"netherrack": 64}
        await game.put((3, 64, 0), "basalt")
        assert kit.for_nether_routes(game.world) == {"basalt": 64}


@virtual
async def test_a_patch_of_forest_is_not_worth_a_walk():
    async with playing() as game:
        wide = {(x, z) for x in (46, 47) for z in (42, 43)}
        for at in ((x, z) for x in range(40, 50) for z in range(40, 50)):
            is_forest = at in {(42, 42), (43, 42), (49, 47), *wide}
            biome = "warped_forest" if is_forest else "nether_wastes"
            game.world.terrain.biomes_seen.note(at, biome, biome)
        assert lure.forests(game.world)[1] == {(42, 42), (43, 42)}

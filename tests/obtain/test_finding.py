"""What only monuments, flooded caves, dungeons, villages and long waits give."""

import pytest

from actors import Reflexes, Stack
from actors.sim.server.terrain import FlatTerrain
from tests.obtain.test_obtaining import carried, succeeds
from tests.support.playing import FEET, GROUND, playing, virtual

IRON = [f"iron_{piece}" for piece in ("sword", "helmet", "chestplate", "leggings", "boots")]
FAIR = {"profile": "anticheat", "difficulty": "normal", "spawn_mobs": False, "view_distance": 2}


class Sea(FlatTerrain):
    def __init__(self, game):
        super().__init__(game, GROUND - 12)
        self._column[GROUND + 64 - 11 : GROUND + 64] = game.blocks.state("water")


@pytest.mark.slow
@virtual
async def test_a_guardian_is_dived_at_and_its_drops_are_fetched():
    settings = {"reflexes": Reflexes()}
    async with playing(
        "1.20.1", terrain=Sea, spawn=(0, FEET, 0), settings=settings, **FAIR
    ) as game:
        await game.put((0, GROUND, 0), "stone")
        await game.teleport(0, FEET, 0)
        await game.give(*IRON, cooked_beef=16)
        await game.settle(4)
        job = None
        for _ in range(4):  # One in three drops no shard.
            guardian = game.server.summon("guardian", game.player.position.offset(12, -6, 0))
            guardian.health = 12
            await game.settle()
            job = job or await game.bot.jobs.start("obtain", {"item": "prismarine_shard"})
            assert await game.server.ticked.until(lambda mob=guardian: not mob.alive, 60)
            if any(drop.stack.name == "prismarine_shard" for drop in game.server.items):
                break
        assert (await game.bot.jobs.wait(job.id, 30)).status == "done"
        hurts = {each.type for each in game.server.damage_log if each.victim == game.player.name}
        assert hurts and hurts <= {"thorns", "indirect_magic", "mob_attack"}
        assert carried(game)["prismarine_shard"] and not game.world.pose.submerged


@virtual
async def test_a_guardians_beam_takes_four_seconds_and_an_elder_curses():
    async with playing(**FAIR) as game:
        await game.fill((5, GROUND, -1), (7, FEET + 1, 1), "water")
        game.server.summon("guardian", (6.5, FEET, 0.5))
        await game.settle(4)
        assert game.player.health == 20
        assert await game.server.ticked.until(lambda: game.player.health < 20, 2)
        assert game.player.health == 14
        elder = game.server.summon("elder_guardian", (30.5, FEET, 0.5))
        elder.ai.think(1200, may_stroll=False)
        assert game.player.effects.level("mining_fatigue") == 3


@pytest.mark.slow
@virtual
async def test_it_digs_to_a_glow_squids_pool_and_looks_into_a_dungeon():
    async with playing("26.3", terrain=lambda game: FlatTerrain(game, -16), **FAIR) as game:
        await game.fill((8, -24, -2), (12, -22, 2), "water")
        game.server.summon("glow_squid", (10.5, -24, 0.5))
        await game.fill((-14, -16, -4), (-6, -12, 4), "mossy_cobblestone")
        await game.fill((-13, -15, -3), (-7, -13, 3), "air")
        await game.fill((-6, -15, 0), (-6, -14, 0), "air")
        await game.put((-10, -15, 0), "spawner")
        await game.put((-7, -15, 3), "chest")
        seeds = Stack(game.server.game.items.named("beetroot_seeds"), 3)
        game.server.set_contents((-7, -15, 3), [seeds])
        await game.give("iron_pickaxe", "iron_sword")
        await game.world.vision.look()
        steps = (await game.bot.jobs.preview("obtain", {"item": "beetroot_seeds"})).steps
        assert steps[-1].startswith("loot dungeon chests")
        await succeeds(game, "beetroot_seeds", seconds=40)
        await succeeds(game, "glow_ink_sac", seconds=60)


@pytest.mark.slow
@virtual
async def test_a_novice_smith_is_traded_with_until_it_sells_a_bell():
    async with playing(**FAIR) as game:
        game.server.summon("villager", (4.5, FEET, 0.5)).ai.employ("toolsmith")
        await game.give(coal=75, emerald=31)
        await succeeds(game, "bell", seconds=60)
        assert carried(game)["coal"] == 0


@pytest.mark.slow
@virtual
async def test_copper_is_put_out_to_weather_and_scraped_if_it_goes_too_far():
    async with playing(random_tick_speed=3000, **FAIR) as game:
        await game.give("stone_pickaxe", "stone_axe", "honeycomb", cut_copper=2)
        await succeeds(game, "oxidized_cut_copper", 2, seconds=100)
        game.player.level.growth.random.random = lambda: 0.5
        await succeeds(game, "waxed_oxidized_cut_copper", seconds=10)
        await succeeds(game, "weathered_cut_copper", seconds=20)
        assert carried(game)["cut_copper"] == 0

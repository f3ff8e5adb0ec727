"""The bot against each of the monsters that need more than a zombie does."""

import pytest
import trio

from tests.auto.reflexive import nightfall, reflexive
from tests.support.playing import FEET, NAME, virtual


def harm(game):
    return sum(each.amount for each in game.server.damage_log if each.victim == NAME)


def standing(game, name, position):
    mob = game.server.summon(name, position)
    mob.ai.STROLLS_ONE_IN = 1e9
    return mob


async def hunted(game, name):
    job = await game.bot.jobs.start("hunt", {"who": name})
    assert (await game.bot.jobs.wait(job.id, 60)).status == "done"


@virtual
async def test_no_enderman_is_looked_in_the_face_at_rest_on_foot_or_at_work():
    async with reflexive(config={"profile": "anticheat", "view_distance": 3}) as game:
        await nightfall(game)
        await game.give("iron_sword")
        enderman = standing(game, "enderman", (40.5, FEET, 0.5))
        await game.bot.walk_to((30, FEET, 0))
        await game.bot.look(enderman.eyes)
        await trio.sleep(1)
        await game.bot.walk_to((37, FEET, 0))
        await game.put((39, FEET + 2, 0), "short_grass")
        await game.bot.mine((39, FEET + 2, 0))
        await trio.sleep(1)
        assert enderman.target is None and enderman.health == 40


@virtual
async def test_a_spider_at_peace_is_not_struck_even_by_a_sweep():
    async with reflexive() as game:
        game.server.sky.set_time(12100)
        await game.give("iron_sword")
        spider = standing(game, "spider", (2.5, FEET, 1.6))
        pig = standing(game, "pig", (2.5, FEET, 0.4))
        await trio.sleep(1)
        await game.bot.attack()
        assert spider.health == 16 and not pig.alive


@pytest.mark.parametrize(("name", "version"), [("enderman", "1.20.1"), ("drowned", "26.3")])
@virtual
async def test_a_shield_takes_an_endermans_blows_and_a_trident(name, version):
    async with reflexive(config={"profile": "anticheat", "version": version}) as game:
        await nightfall(game)
        await game.give("stone_sword", "shield")
        mob = game.server.summon(name, (12.5, FEET, 2.5))
        if name == "drowned":
            mob.ai.take_trident()
        else:
            mob.ai.hunt(game.player, 780)
        assert await game.server.ticked.until(lambda: not mob.alive, 20)
        assert harm(game) == 0


@pytest.mark.slow
@virtual
async def test_a_shield_is_made_before_an_enderman_is_hunted():
    async with reflexive() as game:
        await nightfall(game)
        await game.give("stone_sword", "iron_ingot", oak_planks=10)
        game.server.summon("enderman", (9.5, FEET, 6.5))
        preview = await game.bot.jobs.preview("hunt", {"who": "enderman"})
        assert "shield" in preview.steps[-2]
        await hunted(game, "enderman")
        assert harm(game) <= 7


@pytest.mark.slow
@virtual
async def test_slime_balls_come_from_the_pieces_of_a_large_slime():
    async with reflexive() as game:
        await game.give("iron_sword")
        game.server.summon("slime", (18.5, FEET, 0.5)).ai.resize(4)
        job = await game.bot.jobs.start("obtain", {"item": "slime_ball", "count": 2})
        assert (await game.bot.jobs.wait(job.id, 90)).status == "done"
        assert game.player.count("slime_ball") >= 2


@virtual
async def test_with_bare_hands_a_witch_is_not_taken_on():
    async with reflexive() as game:
        await nightfall(game)
        witch = game.server.summon("witch", (9.5, FEET, 0.5))
        await trio.sleep(4)
        assert witch.position.distance(game.player.position) > 12
        assert not [each for each in game.server.damage_log if each.attacker == NAME]


@pytest.mark.slow
@virtual
async def test_a_phantom_is_waited_for_and_a_large_slime_is_hit_from_afar():
    async with reflexive(config={"profile": "anticheat", "version": "26.3"}) as game:
        await nightfall(game)
        await game.give("diamond_sword")
        game.server.summon("phantom", (8.5, FEET + 30, 0.5))
        await trio.sleep(0.2)
        await hunted(game, "phantom")
        game.server.summon("slime", (9.5, FEET, 0.5)).ai.resize(4)
        await trio.sleep(0.2)
        await hunted(game, "slime")
        assert harm(game) <= 6

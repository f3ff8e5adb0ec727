import math

import pytest
import trio

from actors import Vec3
from actors.protocol import messages as m
from actors.sim.server import Profile
from tests.support.playing import FEET, GROUND, playing, virtual

CHEST = 6


async def equip(game, rockets=8, **elytra):
    game.player.give("iron_chestplate")
    game.player.slots[CHEST], game.player.slots[36] = game.player.slots[36], None
    game.player.give("firework_rocket", 3, stars=1)
    game.player.give("firework_rocket", 3, custom_name="Keepsake")
    game.player.give("elytra", **elytra)
    await game.give(firework_rocket=rockets)


async def set_out(game, x, z=0):
    return (await game.bot.jobs.start("goto", {"point": (x, None, z)})).id


def is_down_and_dressed(game):
    player = game.player
    is_down = player.on_ground and not (player.gliding or game.server.damage_log)
    return is_down and player.slots[CHEST].name == "iron_chestplate"


@pytest.mark.parametrize("version", [pytest.param("1.20.1", marks=pytest.mark.slow), "26.3"])
@virtual
async def test_a_long_trip_is_flown_over_a_wall_and_ends_beside_the_lava(version):
    async with playing(version, profile=Profile.ANTICHEAT) as game:
        game.server.fill((70, FEET, -6), (70, FEET + 70, 6), "stone")
        game.server.fill((170, GROUND, -8), (199, GROUND, 8), "lava")
        await equip(game)
        job = await game.bot.jobs.wait(await set_out(game, 200), 45)
        assert job.status == "done" and is_down_and_dressed(game), job
        rockets = [s for s in game.player.slots if s and s.name == "firework_rocket"]
        assert [s.count for s in rockets if s.stars or s.custom_name] == [3, 3]
        assert 1 <= 14 - game.player.count("firework_rocket") <= 5
        assert 5 < next(s for s in game.player.slots if s and s.name == "elytra").damage < 40


@pytest.mark.slow
@virtual
async def test_a_flight_that_is_cancelled_over_lava_lands_on_the_shore():
    async with playing(profile=Profile.ANTICHEAT) as game:
        game.server.fill((20, GROUND, -30), (90, GROUND, 30), "lava")
        await equip(game)
        job = await set_out(game, 400)
        assert await game.parts.motor.until(lambda: game.player.position.x > 45, 20)
        await game.bot.jobs.cancel(job)
        await trio.sleep(16)
        assert is_down_and_dressed(game)


@pytest.mark.slow
@virtual
async def test_a_flight_outlasts_closed_wings_and_a_new_login():
    async with playing() as game:
        await equip(game)
        job = await set_out(game, 600)
        await trio.sleep(3)
        for _ in range(6):
            game.player.gliding = False
            await trio.sleep(1.3)
        assert game.player.gliding and not game.world.vehicles.failed_at > 0
        await game.bot.disconnect()
        await game.bot.jobs.cancel(job)
        await game.bot.connect("sim")
        await trio.sleep(25)
        assert is_down_and_dressed(game)


@pytest.mark.parametrize(
    ("rules", "kit"), [({"ride": False}, {}), ({}, {"damage": 400}), ({}, {"rockets": 1})]
)
@virtual
async def test_it_walks_if_told_to_or_short_of_means(rules, kit):
    async with playing(rules=rules) as game:
        await equip(game, **kit)
        await set_out(game, 400)
        await trio.sleep(2.5)
        assert game.player.position.x > 5 and is_down_and_dressed(game)


@virtual
async def test_the_server_wears_the_elytra_and_charges_for_a_wall_and_a_star():
    async with playing(profile=Profile.ANTICHEAT) as game:
        await game.give("elytra")
        await game.bot.equip("elytra")
        game.player.give("firework_rocket", stars=2)
        game.player.health = game.player.max_health = 40
        game.server.fill((-3, FEET, 14), (3, FEET + 40, 14), "stone")
        game.parts.motor.wings.is_piloted = True
        game.player.teleport((0.5, FEET + 30, 0.5), (0.0, 0.0))
        await trio.sleep(0.2)
        game.player.gliding = True
        await trio.sleep(0.2)
        await game.bot.use_item("firework_rocket")
        await trio.sleep(2)
        wall, *_, star = game.server.damage_log
        assert (wall.type, star.type, star.amount) == ("fly_into_wall", "fireworks", 9)
        assert wall.amount == pytest.approx(13.7, abs=0.5)
        assert game.player.slots[CHEST].damage == 2


@virtual
async def test_a_level_glide_settles_at_the_games_speed_and_a_faster_one_is_flagged():
    async with playing(profile=Profile.ANTICHEAT, legal=False) as game:
        await game.give("elytra")
        await game.bot.equip("elytra")
        game.parts.motor.wings.is_piloted = True
        game.player.teleport((0.5, 200, 0.5), (0.0, 0.0))
        await trio.sleep(0.2)
        game.player.gliding, game.player.velocity = True, Vec3(0.0, -0.15, 1.5)
        game.player.send(m.EntityVelocity(game.player.id, game.player.velocity))
        await trio.sleep(1.5)
        pose = game.world.pose
        assert (math.hypot(*pose.velocity[::2]), pose.velocity.y) == pytest.approx(
            (1.5, -0.1495), abs=0.01
        )
        assert not game.server.violations
        pose.velocity = pose.velocity.offset(0.0, 0.01, 0.0)
        await trio.sleep(0.2)
        assert "Simulation: glided" in str(game.server.violations)

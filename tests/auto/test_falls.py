import pytest
import trio

from actors import Vec3
from actors.sim.server import Profile
from tests.auto.reflexive import reflexive, told
from tests.support.playing import FEET, GROUND, virtual


async def dropped(game, height, seconds=4.0):
    await game.teleport(0, FEET + height, 0)
    await trio.sleep(seconds)


@pytest.mark.parametrize("version", ["1.20.1", "26.2"])
@virtual
async def test_water_breaks_a_fall_and_a_throw_and_is_taken_back(version):
    async with reflexive(config={"version": version, "profile": Profile.ANTICHEAT}) as game:
        await game.give(stone=9 * 64, water_bucket=1)
        await dropped(game, 8, 2.0)
        assert told(game) == [f"falling 8 blocks to 0,{FEET},0: breaking the fall"]
        game.player.velocity = Vec3(1.3, 2.6, -0.9)
        game.player.mark_velocity_changed()
        await trio.sleep(5)
        assert game.player.position.x > 4
        assert (game.player.health, game.player.count("water_bucket")) == (20, 1)
        assert game.at(*game.player.position.cell) == "air" and not game.server.violations


@virtual
async def test_an_enderman_below_does_not_turn_its_eyes_from_the_landing():
    async with reflexive() as game:
        await game.give("water_bucket")
        game.server.summon("enderman", (0.5, FEET, 0.9)).step = lambda: False
        await dropped(game, 30, 0.0)
        assert await game.parts.motor.until(lambda: game.world.pose.position.y < FEET + 5, 3)
        assert game.world.pose.pitch > 87
        await trio.sleep(1)
        assert game.player.position.y == FEET and game.player.health == 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("item", "height", "health"), [("water_bucket", 70, 20), ("hay_block", 25, 15)]
)
@virtual
async def test_a_long_fall_is_broken_in_mid_job_and_under_lag(item, height, health):
    async with reflexive(config={"profile": Profile.ANTICHEAT}) as game:
        await game.give(stone=9 * 64, **{item: 1})
        game.server.faults.lag = 0.1
        job = await game.bot.jobs.start("goto", {"point": (12, None, 0)})
        await dropped(game, height, 9.0)
        await game.bot.jobs.wait(job.id, 10)
        assert game.player.health >= health and game.player.count(item) == 1
        assert game.player.position.x > 11


@pytest.mark.slow
@pytest.mark.parametrize(
    ("item", "health", "kept"),
    [
        ("powder_snow_bucket", 20, "powder_snow_bucket"),
        ("twisting_vines", 20, "iron_sword"),
        ("cobweb", 20, "string"),
        ("slime_block", 20, "slime_block"),
        ("hay_block", 18, "hay_block"),
    ],
)
@virtual
async def test_in_the_nether_something_else_breaks_it(item, health, kept):
    async with reflexive(config={"profile": Profile.ANTICHEAT}) as game:
        await game.give("water_bucket", "iron_sword", item)
        nether = game.server.level("the_nether")
        game.player.teleport(Vec3(0.5, 64, 0.5), level=nether)
        await trio.sleep(4)
        game.player.teleport(Vec3(0.5, 78, 0.5))
        await trio.sleep(16 if item == "slime_block" else 5)
        assert game.player.health >= health and not game.server.violations
        assert game.player.count(kept) == game.player.count("water_bucket") == 1
        assert nether.world.name((0, 64, 0)) == "air"


@virtual
async def test_nothing_is_poured_for_a_small_or_soft_fall_or_beside_somebodys_crops():
    async with reflexive() as game:
        await game.give("water_bucket")
        await dropped(game, 5, 1.0)
        await game.put((0, GROUND, 0), "hay_block")
        await dropped(game, 9, 1.0)
        await game.put((0, GROUND, 0), "dirt")
        await game.fill((2, GROUND, -1), (4, GROUND, 1), "farmland")
        await game.fill((2, FEET, -1), (4, FEET, 1), "wheat")
        await dropped(game, 8, 1.0)
        assert not told(game) and game.player.health < 16

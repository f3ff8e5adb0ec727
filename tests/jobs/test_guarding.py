from contextlib import asynccontextmanager

import pytest
import trio

from actors import (
    BlockPos,
    BodyError,
    Cause,
    ConnectionSettings,
    Limits,
    Reflexes,
    Settings,
    open_bot,
)
from actors.sim.scenarios.suites import guard
from actors.sim.server import Profile
from tests.auto.reflexive import nightfall, reflexive, told
from tests.jobs.working import joined
from tests.support.playing import FEET, virtual


@asynccontextmanager
async def beside_alex(version="1.21.11", **reflexes):
    still = Settings("Alex", ConnectionSettings(view_distance=2), reflexes=Reflexes(enabled=False))
    async with (
        reflexive(config={"version": version, "profile": "anticheat"}, **reflexes) as game,
        open_bot("sim", settings=still, dial=game.server.dial),
    ):
        await nightfall(game)
        await game.teleport(-3, FEET, 0)
        yield game, game.server.players["Alex"]


async def until(game, condition, seconds):
    assert await game.server.ticked.until(condition, seconds)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "mob", "kit"),
    [("1.20.1", "zombie", {}), ("26.3", "creeper", {}), ("1.21.11", "skeleton", {"bow": 1})],
)
@virtual
async def test_a_monster_from_the_far_side_never_gets_to_the_ward(version, mob, kit):
    async with beside_alex(version) as (game, alex):
        await game.give("bread", "iron_sword", "shield", arrow=9, **kit)
        job = await game.bot.jobs.start("guard", {"who": "alex"})
        monster = game.server.summon(mob, (20.5 if kit else 15.5, FEET, 0.5))
        await until(game, lambda: not monster.alive, 20)
        await until(game, lambda: game.player.position.distance(alex.position) < 4.1, 5)
        assert not [hurt for hurt in game.server.damage_log if hurt.victim == "Alex"]
        job = await game.bot.jobs.wait(job.id, 0.2)
        assert job.status.live and job.done == 1


@pytest.mark.slow
@virtual
async def test_hurts_to_the_ward_wake_the_model_but_not_each_one():
    async with beside_alex() as (game, alex):
        await game.give("iron_sword")
        await game.bot.jobs.start("guard", {"who": "Alex"})
        alex.food = 10
        for amount in (2, 2, 11):
            await trio.sleep(2.5)
            alex.hurt(amount, "cactus")
        await trio.sleep(2.5)
        assert told(game, Cause.DAMAGE) == [
            f'"Alex", whom we guard, was hurt (cactus) at 0,64,0, and has {left} health'
            for left in (18, 5)
        ]


@pytest.mark.slow
@virtual
async def test_a_guard_makes_a_sword_eats_and_takes_up_its_post_and_things_after_a_death():
    async with reflexive(enabled=False) as game:
        game.player.food = 12
        await game.give("bread", "stick", "crafting_table", "iron_helmet", cobblestone=2)
        job = await game.bot.jobs.start("guard", {"site": {"x": 14, "z": 0}})
        await until(game, lambda: game.player.count("stone_sword"), 20)
        assert game.player.food == 17 and game.player.slots[5].name == "iron_helmet"
        await trio.sleep(5)
        game.player.kill()
        await until(game, lambda: game.player.count("stone_sword"), 25)
        await until(game, lambda: game.player.position.distance((14.5, FEET, 0.5)) < 4.1, 5)
        assert (await game.bot.jobs.wait(job.id, 0.1)).status.live


@virtual
async def test_what_cannot_be_guarded_is_refused_and_a_ward_who_leaves_is_waited_for():
    async with beside_alex(enabled=False) as (game, alex):
        game.show("zombie", (30.5, FEET, 0.5))
        await game.give("iron_sword")
        for spec, why in (
            ({"who": "zombie"}, "cannot be guarded"),
            ({"who": "Alex", "site": {"place": "home"}}, "not both"),
            ({"radius": 99}, "from 1 to 32"),
            ({"radius": 9, "mode": "stay"}, 'no "who" or "radius"'),
        ):
            with pytest.raises(BodyError, match=why):
                await game.bot.jobs.start("guard", spec)
        job = await game.bot.jobs.start("guard", {"who": "Alex"})
        alex.kick("bye")
        job = await game.bot.jobs.wait(job.id, 20)
        assert job.status.live and not job.error


async def test_a_model_shoots_and_sets_a_guard_that_outlasts_the_connection(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (-6.5, FEET, 0.5)) as alex:
        table.server.summon("chicken", (9.5, FEET, 0.5))
        await table.fails("mc_act", "no-item", mode="shoot", x=9, y=FEET, z=0)
        await table.give(bow=1, arrow=4)
        shot = await table.ok("mc_act", mode="shoot", who="chicken", count=3)
        assert shot["killed"] and table.player.count("arrow") == 4 - shot["arrows"]
        dry = await table.ok("mc_goal", action="guard", who="alex", dryRun=True)
        assert "wooden_sword" in dry["steps"][0] and "from Alex" in dry["steps"][1]
        await table.give(stone_sword=1)
        await table.ok("mc_goal", action="guard", who="alex", waitSec=0)
        table.player.cut()
        await alex.walk_to((-16, FEET, 3))
        await trio.sleep(10)
        assert table.player.position.distance(alex.status().position) < 4.1


@virtual
async def test_a_guard_keeps_to_the_ground_the_settings_and_a_leash_from_its_post():
    async with reflexive(auto_eat=False, wear_armor=False, leash=8) as game:
        game.player.food = 12
        await game.bot.recall.name_place("home", BlockPos(-10, FEET, 0))
        await game.give("bread", "iron_sword", "iron_helmet", dirt=16)
        await game.bot.jobs.start("guard", {"site": {"x": 6, "y": FEET + 8, "z": 0}})
        await trio.sleep(4)
        assert [game.player.count(name) for name in ("bread", "dirt")] == [1, 16]
        assert game.player.slots[5] is None
        assert game.world.leash.around(game.player.position.cell).centre == (6, FEET, 0)


@virtual
async def test_a_place_in_sight_may_be_farther_than_the_user_allows():
    limits = Limits(max_action_distance=12)
    async with reflexive(settings={"limits": limits}, enabled=False) as game:
        await game.bot.recall.name_place("home", BlockPos(20, FEET, 0))
        with pytest.raises(BodyError, match="MAX_ACTION_DISTANCE"):
            await game.bot.jobs.start("shelter", {})
        with pytest.raises(BodyError, match="MAX_ACTION_DISTANCE"):
            await game.bot.jobs.preview("guard", {"mode": "stay", "site": {"place": "home"}})
        with pytest.raises(BodyError, match="MAX_ACTION_DISTANCE"):
            await game.bot.jobs.start("light", {"radius": 2})


@pytest.mark.slow
def test_a_stretch_of_a_night_on_generated_terrain():
    result = guard.night(1, until=13600, profile=Profile.ANTICHEAT).play()
    assert result.passed, result


@virtual
async def test_a_guard_takes_no_other_mob_for_one_that_has_died():
    async with reflexive(enabled=False) as game:
        await game.give("iron_sword")
        cow = game.server.summon("cow", (2.5, FEET, 0.5))
        game.server.summon("cow", (-14.5, FEET, 0.5))
        await game.settle(0.3)
        job = await game.bot.jobs.start("guard", {"who": "cow"})
        await trio.sleep(1)
        cow.hurt(99, "cactus")
        job = await game.bot.jobs.wait(job.id, 30)
        assert job.status == "blocked" and "has died" in job.error.why
        assert game.player.position.x > -3


@virtual
async def test_a_guard_stays_on_the_ground_under_a_ward_that_flies():
    async with reflexive(enabled=False) as game:
        await game.give("iron_sword", dirt=16)
        game.show("parrot", (7.5, FEET + 8, 0.5))
        await game.settle(0.3)
        await game.bot.jobs.start("guard", {"who": "parrot"})
        await trio.sleep(4)
        assert game.player.count("dirt") == 16 and game.player.position.x > 3

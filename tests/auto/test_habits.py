import itertools

import attrs
import pytest
import trio

from actors import BodyPart, Cause, Reflexes, Settings, Stack, open_bot
from tests.auto.reflexive import reflexive, told
from tests.support.playing import FEET, GROUND, virtual


def alex(game):
    settings = Settings("Alex", reflexes=Reflexes(enabled=False))
    return open_bot("sim", settings=settings, dial=game.server.dial)


@pytest.mark.parametrize("on", [True, False])
@virtual
async def test_hunger_is_met_with_the_best_safe_food_and_the_tool_is_taken_up_again(on):
    async with reflexive(auto_eat=on) as game:
        await game.give("iron_pickaxe", "spider_eye", "golden_apple", "bread", "cooked_beef")
        game.player.food = 12
        await trio.sleep(5)
        assert (game.player.food, game.player.count("cooked_beef")) == ((20, 0) if on else (12, 1))
        assert (game.player.count("bread"), game.player.held.name) == (1, "iron_pickaxe")


@virtual
async def test_rotten_flesh_is_only_for_starving():
    async with reflexive() as game:
        await game.give("rotten_flesh")
        for food, left in ((10, 1), (5, 0)):
            game.player.food = food
            await trio.sleep(4)
            assert game.player.count("rotten_flesh") == left


@virtual
async def test_better_armour_is_put_on():
    async with reflexive() as game:
        await game.give("leather_chestplate", "diamond_chestplate", "iron_boots")
        await trio.sleep(9)
        assert [s and s.name for s in game.player.slots[5:9]] == [
            *(None, "diamond_chestplate", None, "iron_boots")
        ]


@virtual
async def test_drops_are_fetched_after_a_quiet_spell_but_not_what_we_tossed():
    async with reflexive() as game:
        await game.give("diamond")
        await game.bot.toss("diamond")
        game.server.drop(Stack(game.server.game.items.named("apple")), (-4, FEET, 0))
        await trio.sleep(5)
        assert game.player.count("apple") == 0
        await trio.sleep(10)
        assert (game.player.count("apple"), game.player.count("diamond")) == (1, 0)


@virtual
async def test_an_idle_body_steps_back_from_lava():
    async with reflexive() as game:
        await game.put((1, GROUND, 0), "lava")
        await trio.sleep(9)
        assert game.player.position.distance((1.5, FEET, 0.5)) >= 1.9


@virtual
async def test_a_player_is_watched_and_on_request_followed():
    async with reflexive() as game, alex(game) as other:
        await other.walk_to((5, FEET, 0))
        await trio.sleep(7)
        assert game.player.yaw % 360 == pytest.approx(270, abs=3)
        game.bot.reflexes = attrs.evolve(game.bot.reflexes, follow="alex")
        await other.walk_to((20, FEET, 15))
        await trio.sleep(2)
        assert game.player.position.distance(game.server.players["Alex"].position) <= 4


@virtual
async def test_a_call_takes_the_body_from_a_habit_at_once():
    async with reflexive() as game:
        await game.give("bread")
        game.player.food = 10
        await game.server.ticked.until(lambda: game.bot.doing == "eating")
        started = trio.current_time()
        await game.bot.look((5, FEET, 5))
        assert trio.current_time() - started < 0.2
        await trio.sleep(4)
        assert game.player.food == 15


@virtual
async def test_idle_prompts_back_off_until_the_model_acts():
    async with reflexive(idle_wake=True, standing="farm wheat") as game:
        dog, times = game.bot.watchdog, []
        for _ in range(4):
            await dog.woken.wait()
            times.append(trio.current_time())
            if len(times) < 3:
                dog.attend()
        assert [b - a for a, b in itertools.pairwise(times)] == pytest.approx([10, 20, 40], abs=0.3)
        assert "standing goal: farm wheat" in dog.unread[-1].text
        dog.attend()
        assert not dog.unread
        await game.bot.jump()
        await dog.woken.wait()
        assert trio.current_time() - times[-1] == pytest.approx(5.6, abs=0.3)


@virtual
async def test_idle_prompts_stop_at_the_hourly_limit():
    async with reflexive(idle_wake=True, idle_wake_backoff=False, idle_wake_max_per_hour=2) as game:
        await trio.sleep(30)
        assert len(told(game, Cause.IDLE)) == 2


@virtual
async def test_a_full_inventory_and_a_worn_tool_are_each_warned_of_once():
    async with reflexive() as game:
        game.player.give("iron_pickaxe", damage=210)
        await trio.sleep(4)
        await game.give(stick=64 * 35)
        await trio.sleep(10)
        assert told(game, Cause.WARNING) == [
            "the iron_pickaxe has 40 uses left",
            "the inventory is full",
        ]


@virtual
async def test_habits_undo_neither_an_aim_nor_undressing():
    async with reflexive() as game:
        await game.give("iron_helmet")
        await game.bot.equip("iron_helmet")
        await game.bot.take_off(BodyPart.HEAD)
        await game.bot.look((5, FEET, 5))
        aim = game.bot.status().yaw
        await trio.sleep(30)
        assert (game.bot.status().yaw, game.player.slots[5]) == (aim, None)


@virtual
async def test_following_goes_on_while_the_model_only_reads():
    async with reflexive(follow="Alex") as game, alex(game) as other:
        await other.walk_to((1, FEET, 0))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(other.walk_to, (20, FEET, 0))
            for _ in range(6):
                game.bot.watchdog.attend()
                await trio.sleep(1)
        assert game.player.position.x > 15


@virtual
async def test_armour_is_put_on_afloat_during_a_job():
    async with reflexive() as game:
        await game.fill((-20, GROUND - 3, -20), (20, GROUND, 20), "water")
        await game.bot.jobs.start("goto", {"point": (30, FEET, 0)})
        await trio.sleep(1.5)
        await game.give("iron_helmet")
        assert await game.server.ticked.until(lambda: game.player.slots[5], 2)

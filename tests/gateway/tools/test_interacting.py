"""mc_act: attack, bridge, use and useitem."""

import pytest
import trio

from actors import Reflexes, Settings, open_bot
from actors.protocol import messages as m
from tests.gateway.table import FEET, GROUND, HOST, NORMAL, STILL, at, settle


async def test_a_kill_is_what_the_server_saw(opened, autojump_clock):
    async with opened() as table:
        cow = table.server.summon("cow", (6.5, FEET, 0.5))
        await table.give(iron_sword=1)
        result = await table.ok("mc_act", mode="attack", who="cow")
        assert not cow.alive
        assert (result["attacked"], result["killed"], result["gone"]) == ("cow", True, False)
        assert result["swings"] >= result["hits"] == len(table.server.damage_log)


async def test_a_fight_that_outlasts_the_budget_is_no_kill(opened, autojump_clock):
    async with opened() as table:
        cow = table.server.summon("cow", (2.5, FEET, 0.5))
        await settle()
        result = await table.call("mc_act", mode="attack", budgetMs=700)
        assert (result["reason"], result["killed"]) == ("budget", False)
        assert result["targetHealth"] == pytest.approx(cow.health, abs=0.1) and cow.health < 10
        assert "doing" not in result


async def test_a_target_that_vanishes_is_gone_and_not_killed(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:

        async def vanish():
            await table.server.ticked.until(lambda: cow.health < 10)
            table.player.send(m.RemoveEntities((cow.id,)))

        cow = table.server.summon("cow", (3.5, FEET, 0.5))
        await settle()
        nursery.start_soon(vanish)
        result = await table.fails("mc_act", "gone", mode="attack", who="cow")
        assert (result["gone"], result["killed"]) == (True, False)


@pytest.mark.parametrize("allowed", [False, True])
async def test_only_the_user_can_allow_attacking_players(opened, autojump_clock, allowed):
    victim = Settings("Alex", reflexes=Reflexes(enabled=False))
    async with (
        opened(environment={"allow_pvp": allowed}) as table,
        open_bot(HOST, settings=victim, dial=table.server.dial),
    ):
        await table.give(diamond_sword=1)
        await table.fails("mc_config", "bad-argument", patch={"allowPvp": True})
        await table.ok("mc_auto", action="set", patch={"allowPvp": True})
        result = await table.call("mc_act", mode="attack", who="Alex", allowPvp=True)
        assert result.get("reason") == (None if allowed else "not-allowed")
        assert table.server.players["Alex"].deaths == allowed


async def test_a_bridge_says_what_remains_and_goes_on_when_repeated(opened, autojump_clock):
    async with opened() as table:
        await table.fill((1, GROUND - 9, -3), (9, GROUND, 3), "air")
        await table.give(dirt=9)
        first = await table.call("mc_act", mode="bridge", budgetMs=1500, **at(8, GROUND, 0))
        assert (first["reason"], first["ok"], first["dir"]) == ("budget", False, "east")
        assert 0 < first["placed"] == len(first["changes"]["placed"])
        assert first["remaining"] == 8 - first["walked"] == 8 - first["position"]["x"]
        second = await table.ok("mc_act", mode="bridge", **at(8, GROUND, 0))
        assert (second["ok"], second["remaining"]) == (True, 0)
        assert (table.player.position.cell, table.player.count("dirt")) == ((8, FEET, 0), 1)


async def test_using_a_block_reports_its_change_or_that_there_was_none(opened, autojump_clock):
    async with opened() as table:
        table.server.set_block((7, FEET, 0), "lever", face="floor")
        await table.give(stick=1, bread=1)
        result = await table.ok("mc_act", mode="use", name="bread", **at(7, FEET, 0))
        assert (result["toggled"], result["changed"]) == (True, {"powered": "true"})
        assert table.player.held.name == "bread"
        assert (await table.call("mc_act", mode="use", **at(6, GROUND, 0)))["outcome"] == "unknown"


async def test_using_an_entity_walks_up_and_claims_no_effect_unseen(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        pig = table.server.summon("pig", (8.5, FEET, 0.5))
        await settle()
        result = await table.call("mc_act", mode="use", who="pig")
        assert (result["outcome"], result["reason"]) == ("unknown", "unconfirmed")
        assert table.player.position.x > 3 and pig.alive


@pytest.mark.parametrize("mode", ["useitem", "use"])
async def test_food_is_eaten(opened, autojump_clock, mode):
    async with opened(environment=STILL, world=NORMAL) as table:
        table.player.food = 10
        await table.give(bread=3)
        result = await table.ok("mc_act", mode=mode, name="bread")
        assert (result["used"], result["count"], table.player.food) == ("bread", 2, 15)
        assert result["heldMs"] == pytest.approx(1600, abs=200)


async def test_an_item_is_held_for_as_long_as_asked(opened, autojump_clock):
    async with opened() as table:
        await table.give(shield=1)
        assert (await table.ok("mc_act", mode="useitem", hold=700))["heldMs"] == 700

"""Tick rates, freezes and an overloaded server."""

import pytest
import trio

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.sim.server import Rule
from tests.sim.server.handling import stack
from tests.sim.server.scripted import scene

GRASS = BlockPos(2, 63, 0)
"""It takes a hand 18 ticks."""


async def ticks_in(server, seconds):
    before = server.tick
    await trio.sleep(seconds)
    return server.tick - before


@pytest.mark.parametrize(("version", "told"), [("1.20.2", []), ("1.20.3", [m.TickRate(5.0)])])
async def test_a_tick_rate_is_kept_and_announced(autojump_clock, version, told):
    async with scene(version=version) as stage:
        client = await stage.join()
        client.heard.clear()
        stage.server.set_tick_rate(5)
        assert await ticks_in(stage.server, 10) == 50
        assert client.got(m.TickRate) == told


async def test_a_newcomer_is_told_the_rate_and_the_freeze(autojump_clock, stage, server):
    server.set_tick_rate(40)
    server.freeze()
    assert (await stage.join()).got(m.TickRate) == [m.TickRate(40.0, True)]


@pytest.mark.parametrize("rate", [0.5, 10_001, float("nan")])
async def test_a_rate_out_of_range_is_refused(autojump_clock, server, rate):
    with pytest.raises(ValueError, match="from 1 to 10000"):
        server.set_tick_rate(rate)


@pytest.mark.parametrize(("frozen", "broken"), [(False, [Rule.SPEED]), (True, [])])
async def test_a_client_must_slow_down_unless_frozen(
    autojump_clock, stage, client, server, frozen, broken
):
    server.set_tick_rate(5)
    server.freeze(frozen)
    for _ in range(160):
        await client.step(x=0.01)
    assert stage.broken == broken


async def test_a_freeze_stops_the_world_but_not_the_player(autojump_clock, stage, client, server):
    server.freeze()
    age, item = server.age, server.drop(stack(client, "egg"), (0.5, 65.0, 0.5))
    await client.step(x=0.2)
    await client.dig(GRASS, 18)
    await client.ticks(40)
    assert (server.block_name(GRASS), client.player.position.x) == ("air", 0.7)
    assert (item.position.y, client.player.count("egg")) == (65.0, 0)
    assert [time.age for time in client.got(m.Time)[-2:]] == [age, age]
    server.freeze(False)
    await client.ticks(12)
    assert (client.player.count("egg"), stage.broken) == (1, [])


async def test_the_tick_command(autojump_clock):
    async with scene(op=True) as stage:
        client, server = await stage.join(), stage.server
        client.heard.clear()
        assert "must be frozen" in (await client.command("tick step"))[0]
        assert "less than 1.0" in (await client.command("tick rate 0"))[0]
        assert await client.command("tick freeze") == ["The game is frozen"]
        age = server.age
        await client.command("tick step 3")
        await client.ticks(10)
        assert server.age == age + 3
        await client.command("tick unfreeze")
        await client.command("tick rate 2.5")
        assert client.got(m.TickRate | m.TickStep) == [
            m.TickRate(20.0, True),
            m.TickStep(3),
            m.TickRate(20.0),
            m.TickRate(2.5),
        ]


async def test_an_overloaded_server_says_nothing_and_answers_on_its_ticks(
    autojump_clock, client, server
):
    client.heard.clear()
    server.faults.tps = 5
    await server.ticked.wait()
    client.send(m.RequestStatistics())
    await trio.sleep(0.19)
    assert not client.got(m.Statistics)
    await trio.sleep(0.02)
    assert client.got(m.Statistics)
    assert await ticks_in(server, 16) == 80
    assert (len(client.got(m.KeepAlive)), client.got(m.TickRate)) == (1, [])


@pytest.mark.parametrize(("profile", "at_first"), [("vanilla", "grass_block"), ("paper", "air")])
async def test_only_paper_times_a_dig_by_the_wall_clock(autojump_clock, profile, at_first):
    async with scene(profile=profile) as stage:
        client, server = await stage.join(), stage.server
        server.faults.tps = 5
        await client.dig(GRASS, 18)
        await client.ticks(5)
        assert client.got(m.BlockAck)[-1] == m.BlockAck(2)
        assert server.block_name(GRASS) == at_first
        await trio.sleep(3)
        assert (server.block_name(GRASS), stage.broken) == ("air", [])


async def test_an_overloaded_server_still_notes_an_early_finish(
    autojump_clock, stage, client, server
):
    server.faults.tps = 5
    await client.dig(GRASS, 9)
    await client.ticks(5)
    assert stage.broken == [Rule.DIG_TIME]


@pytest.mark.parametrize(("profile", "left"), [("vanilla", 1), ("paper", 0)])
async def test_only_paper_times_a_meal_by_the_wall_clock(autojump_clock, profile, left):
    async with scene(profile=profile) as stage:
        client = await stage.join()
        client.player.give("golden_apple")
        stage.server.faults.tps = 5
        await client.use_item()
        await trio.sleep(2.2)
        assert client.player.count("golden_apple") == left


@pytest.mark.parametrize(("profile", "set_back"), [("vanilla", True), ("paper", False)])
async def test_only_vanilla_takes_a_backlog_for_too_quick_a_fall(autojump_clock, profile, set_back):
    async with scene(profile=profile, mode=m.GameMode.CREATIVE) as stage:
        client = await stage.join()
        await client.put_at((0.5, 200, 0.5), on_ground=False)
        stage.server.faults.tps = 3
        client.heard.clear()
        for _ in range(20):
            await client.step(y=-2.0, on_ground=False)
        await client.ticks(7)
        assert (bool(client.got(m.Teleport)), stage.broken) == (set_back, [])

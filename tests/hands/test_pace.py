"""Servers that run slow, and what vanilla updates only once a tick."""

import pytest
import trio

from actors import BodyError
from actors.protocol import messages as m
from tests.builder.sites import build
from tests.support.playing import FEET, GROUND, playing, virtual


@pytest.mark.parametrize(
    ("rate", "frozen", "ticks"),
    [(5, False, 50), (15, False, 150), (100, False, 200), (5, True, 200)],
)
@virtual
async def test_we_tick_as_the_games_client_does_at_each_announced_rate(rate, frozen, ticks):
    async with playing(trace=True) as game:
        game.server.set_tick_rate(rate)
        game.server.freeze(frozen)
        await game.settle()
        game.server.trace.clear()
        await trio.sleep(10)
        assert len(game.sent(m.TickEnd)) == pytest.approx(ticks, abs=1)


@pytest.mark.parametrize("profile", ["vanilla", "paper"])
@pytest.mark.parametrize("announced", [True, False])
@virtual
async def test_walking_digging_placing_and_eating_work_at_5_ticks_a_second(profile, announced):
    async with playing(profile=profile) as game:
        await game.put((7, FEET, 0), "stone")
        await game.give("wooden_pickaxe", "golden_apple")
        if announced:
            game.server.set_tick_rate(5)
        else:
            game.server.faults.tps = 5
        await game.settle(10)
        assert game.world.pace.tick_seconds == pytest.approx(0.2, rel=0.05)
        await game.bot.mine((7, FEET, 0))
        await game.bot.place((4, FEET, 3), "cobblestone")
        await game.bot.use_item("golden_apple")
        assert (game.at(7, FEET, 0), game.at(4, FEET, 3)) == ("air", "cobblestone")
        assert game.player.count("golden_apple") == 0


@pytest.mark.parametrize("after", [0.0, 0.3, 0.6, 0.9])
@virtual
async def test_a_dig_that_a_slowing_server_finishes_late_is_no_refusal(after):
    async with playing(legal=False) as game:
        await game.settle(3 + after)
        game.server.faults.tps = 2
        assert (await game.bot.break_block((1, GROUND, 0))).block == "grass_block"
        assert game.at(1, GROUND, 0) == "air"


@pytest.mark.parametrize(
    ("version", "config"), [("26.3", {"spawn_protection": 16}), ("1.21.11", {"profile": "paper"})]
)
@virtual
async def test_an_acknowledgement_with_no_change_is_a_refusal(version, config):
    async with playing(version, **config) as game:
        if "profile" in config:
            game.server.faults.refuse_digs = bool
        started = trio.current_time()
        with pytest.raises(BodyError) as raised:
            await game.bot.break_block((1, GROUND, 0))
        assert raised.value.reason == "server-refused" and trio.current_time() - started < 3


@pytest.mark.parametrize("lag", [0, 0.3])
@pytest.mark.parametrize("version", ["1.20.1", "1.21.11", "26.3"])
@virtual
async def test_an_instant_dig_waits_until_the_server_counts_the_new_tool(version, lag):
    async with playing(version) as game:
        game.server.faults.lag = lag
        game.player.give("diamond_pickaxe", enchantments={"efficiency": 5})
        await game.give("stick", "wooden_shovel")
        for _ in range(5):
            await game.put((2, FEET, 0), "netherrack")
            await game.bot.equip("stick")
            await game.settle(1)
            assert (await game.bot.break_block((2, FEET, 0))).ticks == 0
            assert game.at(2, FEET, 0) == "air"


@pytest.mark.parametrize("tps", [None, 5])
@virtual
async def test_blocks_turned_by_the_head_face_the_right_way(tps):
    sides = ("north", "south", "east", "west")
    states = [f"{name}[facing={side}]" for name in ("piston", "barrel") for side in sides]
    lines = [
        f"line {s} {2 * (n % 4)},0,{n // 4 * 3} {2 * (n % 4)},0,{n // 4 * 3}"
        for n, s in enumerate(states)
    ]
    async with playing(trace=True) as game:
        game.server.faults.tps = tps
        await game.settle(10)
        await build(game, "\n".join(lines))
        assert len(game.sent(m.UseItemOn)) == len(states)


@virtual
async def test_a_long_speech_is_not_spam_on_a_slow_server():
    async with playing() as game:
        game.server.faults.tps = 5
        await game.settle(10)
        for number in range(25):
            assert (await game.bot.say(f"line {number}")).confirmed

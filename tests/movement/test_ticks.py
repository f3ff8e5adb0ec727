"""What goes on the wire each tick."""

import itertools
import math
from functools import partial

import pytest
import trio

from actors import BodyError, Vec3
from actors.game import VERSIONS
from actors.protocol import messages as m
from actors.runtime import TICK
from tests.support.playing import FEET, virtual
from tests.support.playing import playing as playing_anywhere

playing = partial(playing_anywhere, view_distance=2)


def ticks_of(game):
    """What was sent between one tick end and the next."""
    sent = game.sent(m.Move, m.ConfirmTeleport, m.Keys, m.TickEnd)
    ends = [index for index, message in enumerate(sent) if isinstance(message, m.TickEnd)]
    return [sent[a + 1 : b] for a, b in itertools.pairwise([-1, *ends])]


def own_positions(tick, version):
    """Before 26.3, each confirmation of a teleport is followed by a move that is part of it."""
    replies = sum(isinstance(x, m.ConfirmTeleport) for x in tick) * (version != "26.3")
    return sum(isinstance(x, m.Move) and x.position is not None for x in tick) - replies


@pytest.mark.slow
@pytest.mark.parametrize("version", [version.name for version in VERSIONS])
@virtual
async def test_every_version_walks_digs_places_and_talks(version):
    async with playing(version) as game:
        await game.bot.walk_to((6, FEET, 3))
        await game.bot.mine((7, FEET - 1, 3))
        await game.bot.place((5, FEET, 5), "dirt")
        assert (await game.bot.say("hello")).confirmed
        assert (game.at(7, FEET - 1, 3), game.at(5, FEET, 5)) == ("air", "dirt")
        assert not game.bot.connection.undecoded


@virtual
async def test_the_first_tick_of_a_walk_sends_keys_then_position_then_its_end():
    async with playing(trace=True) as game:
        game.server.trace.clear()
        await game.bot.walk_to((0, FEET, 5))
        first = next(
            tick for tick in ticks_of(game) if any(isinstance(each, m.Keys) for each in tick)
        )
        assert [type(message) for message in first] == [m.Keys, m.Move]


@virtual
async def test_an_idle_body_ends_every_tick_and_restates_its_position_each_second():
    async with playing(trace=True) as game:
        await game.settle()
        game.server.trace.clear()
        await trio.sleep(5 + TICK / 2)
        assert len(game.sent(m.TickEnd)) in (100, 101)
        assert len(game.sent(m.Move)) == 5


@pytest.mark.parametrize("version", ["1.21.4", "1.21.11", "26.3"])
@virtual
async def test_no_tick_has_two_positions_even_with_teleports_and_a_stall(version):
    async with playing(version, trace=True) as game, trio.open_nursery() as nursery:
        nursery.start_soon(game.bot.walk_to, (20, FEET, 0))
        await trio.sleep(0.5)
        game.player.teleport(Vec3(2.5, FEET, 2.5))
        game.player.teleport(Vec3(3.5, FEET, 2.5))
        await trio.sleep(0.5)
        trio.lowlevel.current_clock().jump(1.0)
        await trio.sleep(8)
        ticks = ticks_of(game)
        assert max(sum(isinstance(x, m.ConfirmTeleport) for x in tick) for tick in ticks) == 2
        assert max(own_positions(tick, version) for tick in ticks) == 1
        assert game.player.position.cell == (20, FEET, 0)


@virtual
async def test_a_teleport_honours_each_relative_flag():
    async with playing(legal=False) as game:
        await game.bot.look((0.5, FEET + 1.62, 9))
        flags = m.Relative.X | m.Relative.YAW
        game.world.apply(m.Teleport(9, Vec3(3.0, 70.0, 8.0), 45.0, 10.0, relative=flags))
        status = game.bot.status()
        assert (status.position, status.yaw, status.pitch) == ((3.5, 70.0, 8.0), 45.0, 10.0)


@pytest.mark.parametrize("version", ["1.21.4", "1.21.11"])
@pytest.mark.parametrize("cause", ["hit", "explosion"])
@virtual
async def test_knockback_moves_us_and_the_walk_goes_on(version, cause):
    async with playing(version) as game, trio.open_nursery() as nursery:
        push = Vec3(0.0, 0.4, 0.5)
        nursery.start_soon(game.bot.walk_to, (15, FEET, 0))
        await trio.sleep(1)
        hit = m.EntityVelocity(game.world.entity_id, push)
        game.player.send(hit if cause == "hit" else m.Explosion(Vec3(5, FEET, -2), push))
        await trio.sleep(0.5)
        assert game.player.position.z > 1.5
        await trio.sleep(6)
        assert game.player.position.cell == (15, FEET, 0)


@virtual
async def test_a_velocity_that_is_no_number_never_reaches_our_position():
    async with playing() as game:
        game.world.apply(m.EntityVelocity(game.world.entity_id, Vec3(math.nan, 0.0, math.inf)))
        await game.settle()
        assert game.player.position == (0.5, FEET, 0.5)


@virtual
async def test_the_world_is_announced_loaded_on_joining_and_on_each_respawn():
    async with playing("1.21.4", trace=True) as game:
        await game.bot.break_block((1, FEET - 1, 0))
        game.player.kill()
        await game.bot.events.added.until(lambda: "respawned" in game.bot.events.unread()[-1].text)
        await game.bot.break_block((2, FEET - 1, 0))
        assert len(game.sent(m.PlayerLoaded)) == 2
        assert game.at(1, FEET - 1, 0) == game.at(2, FEET - 1, 0) == "air"


@virtual
async def test_a_hopeless_search_leaves_the_ticks_and_stopping_served():
    async with playing(view_distance=6, rules={"dig": False}, trace=True) as game:
        await game.put((0, FEET + 29, 0), "stone")
        await game.settle(3)
        game.server.trace.clear()
        with trio.move_on_after(0.06) as scope:
            await game.bot.walk_to((0, FEET + 30, 0))
        assert scope.cancelled_caught and game.bot.doing is None
        with pytest.raises(BodyError, match="no route"):
            await game.bot.walk_to((0, FEET + 30, 0))
        ends = [e.tick for e in game.server.trace if isinstance(e.message, m.TickEnd)]
        assert max(b - a for a, b in itertools.pairwise(ends)) <= 2
        assert game.bot.diagnostics().worst_tick_lateness < 0.025


@virtual
async def test_chunks_left_behind_are_freed():
    async with playing() as game:
        await game.settle(2)
        held = game.bot.diagnostics().chunks
        await game.bot.walk_to((150, FEET, 0))
        await game.settle(2)
        assert game.bot.diagnostics().chunks == held


@virtual
async def test_the_credits_are_skipped():
    async with playing(trace=True) as game:
        game.player.send(m.GameEvent(m.GameEventKind.WIN_GAME, 1.0))
        await game.settle()
        assert game.sent(m.RequestRespawn)


@virtual
async def test_we_say_where_we_are_when_our_chunk_does_not_come():
    async with playing(trace=True) as game:
        await game.settle()
        game.player.send(m.UnloadChunk(0, 0))
        await game.settle()
        game.server.trace.clear()
        await trio.sleep(2)
        assert not game.sent(m.Move)
        await trio.sleep(4)
        assert [move.position for move in game.sent(m.Move)] == [(0.5, FEET, 0.5)] * 3

"""The public API as a whole."""

import math
import runpy

import pytest
import trio

from actors import BodyError, Disconnected, Settings, open_bot
from actors.sim.server.terrain import AnvilTerrain
from tests.support.needs import ROOT, shared
from tests.support.playing import FEET, playing, virtual


@pytest.mark.parametrize("ending", ["kick", "cut"])
@virtual
async def test_losing_the_connection_ends_running_and_queued_actions_at_once(ending):
    async def expect_disconnected():
        with pytest.raises(Disconnected):
            await game.bot.walk_to((40, FEET, 0))

    async with playing() as game:
        async with trio.open_nursery() as nursery:
            for _ in range(2):
                nursery.start_soon(expect_disconnected)
            await trio.sleep(1)
            game.player.kick("bye") if ending == "kick" else game.player.cut()
            ended = trio.current_time()
        assert trio.current_time() - ended < 0.2
        with pytest.raises(Disconnected):
            game.bot.status()
        await game.bot.connect("sim")
        await game.bot.walk_to((0, FEET, 0))


@virtual
async def test_dying_ends_the_action_and_we_respawn():
    async def kill():
        await trio.sleep(1)
        game.player.kill()

    async with playing() as game, trio.open_nursery() as nursery:
        nursery.start_soon(kill)
        with pytest.raises(BodyError, match="we died"):
            await game.bot.walk_to((40, FEET, 0))
        await game.bot.walk_to((0, FEET, 3))
        told = [event.text for event in game.bot.events.unread()]
        assert any(text.startswith("died at ") for text in told)
        assert "respawned at 0,64,0" in told


@virtual
async def test_a_cancelled_action_does_not_halt_the_one_queued_behind_it():
    async def first():
        with trio.move_on_after(1):
            await game.bot.walk_to((40, FEET, 0))

    async with playing() as game, trio.open_nursery() as nursery:
        nursery.start_soon(first)
        await trio.sleep(0.5)
        await game.bot.walk_to((5, FEET, 9))
        assert game.player.position.cell == (5, FEET, 9)


@virtual
async def test_two_bots_see_and_approach_each_other():
    async with (
        playing() as game,
        open_bot("sim", settings=Settings("Other"), dial=game.server.dial) as other,
    ):
        await other.walk_to((14, FEET, 6))
        gaze = await game.bot.approach("other")
        assert game.bot.status().players == ("Other",)
        assert gaze.target.cell == (14, FEET + 1, 6)
        assert game.player.position.distance(game.server.players["Other"].position) < 3.5


@pytest.mark.parametrize("point", [(0, math.nan, 0), (math.inf, 0, 0), (1, 2), (4e7, 64, 0)])
@virtual
async def test_a_position_that_cannot_be_is_refused(point):
    async with playing(view_distance=2) as game:
        with pytest.raises(BodyError, match=r"finite|edge of the world"):
            await game.bot.walk_to(point)


@pytest.mark.slow
@virtual
async def test_in_a_real_forest_we_walk_100_blocks_and_collect_8_logs_uncorrected():
    region = shared("vanilla/regions/forest-1.19.4")
    async with playing(terrain=lambda game: AnvilTerrain(game, region), view_distance=4) as game:
        start = game.player.position
        x, z = 160, 185
        y = max(y for y in range(50, 120) if game.at(x, y, z) in ("grass_block", "water")) + 1
        await game.bot.walk_to((x, y, z))
        assert game.player.position.distance(start) >= 100
        await game.bot.collect("birch_log", 8, radius=48)
        assert game.player.count("birch_log") >= 8
        assert game.bot.diagnostics().corrections == 0


def test_the_embedding_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples/woodcutter.py"), run_name="__main__")
    assert "carrying {'oak_log': 3" in capsys.readouterr().out

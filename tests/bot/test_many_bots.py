"""Bots in one process: what they share, and what they must not."""

import gc
import runpy
import threading
import time
import weakref
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import pytest
import trio

from actors import BlockPos, Reflexes, Settings, TravelRules, Vec3, open_bot
from actors.connection.tables import Tables
from actors.movement import Goal, load_kernel
from actors.movement.search import planner
from actors.protocol import messages as m
from actors.runtime import TICK, Ticker, common
from actors.sim.scenarios import run_virtually
from actors.sim.server.terrain import MIN_Y, SeededTerrain
from tests.support.bare_world import bare_world
from tests.support.playing import FEET, playing, virtual

DEEP = BlockPos(3, -60, 3)
SEEDED = partial(SeededTerrain, seed=1)


@asynccontextmanager
async def joined(game, name="Other"):
    settings = Settings(name, reflexes=Reflexes(enabled=False))
    async with open_bot("sim", settings=settings, dial=game.server.dial) as bot:
        await game.settle()
        yield bot


def section(bot, cell):
    return bot._context.world.terrain.column(cell.chunk)[(cell.y - MIN_Y) >> 4]


@virtual
async def test_neighbours_hold_one_copy_of_blocks_through_changes():
    async with playing(terrain=SEEDED, view_distance=2) as game, joined(game) as other:
        cell = game.world.pose.position.cell._replace(y=DEEP.y)
        assert section(other, cell) is section(game.bot, cell)
        assert not section(other, cell).flags.writeable
        await game.put(cell, "gold_block")
        assert section(other, cell) is section(game.bot, cell)
        assert not section(other, cell).flags.writeable
        assert other.block_at(cell) == "gold_block"
        async with joined(game, "Late") as late:
            above = cell.offset(0, 16, 0)
            assert section(late, above) is section(game.bot, above)
            assert late.block_at(cell) == "gold_block"


@virtual
async def test_neighbours_hold_one_copy_of_registries_and_tags():
    async with playing(view_distance=2) as game, joined(game) as other:
        ours, theirs = game.world._play, other._context.world._play
        assert ours.registries["worldgen/biome"] is theirs.registries["worldgen/biome"]
        assert ours.tags["block"] is theirs.tags["block"]


@virtual
async def test_blocks_that_no_bot_sees_are_forgotten():
    async with playing(terrain=SEEDED, view_distance=2) as game, joined(game) as other:
        held = weakref.ref(section(other, game.world.pose.position.cell._replace(y=DEEP.y)))
        await other.disconnect()
        game.player.set_mode(m.GameMode.CREATIVE)  # or the fall would send us back
        await game.teleport(1000, 200, 1000)
        await trio.sleep(5)  # for the memory to have looked through them
        gc.collect()
        assert held() is None


@virtual
async def test_what_one_bot_is_told_does_not_reach_another():
    async with playing(terrain=SEEDED, view_distance=2) as game, joined(game) as other:
        cell = game.world.pose.position.cell._replace(y=DEEP.y)
        game.player.send(m.BlockChanges(((cell, game.world.game.blocks.state("gold_block")),)))
        await game.settle()
        assert (game.bot.block_at(cell), other.block_at(cell)) == ("gold_block", game.at(*cell))


@virtual
async def test_two_servers_with_other_blocks_in_one_place_stay_apart():
    async with (
        playing(terrain=SEEDED, view_distance=2, spawn=(0, 120, 0), mode=m.GameMode.CREATIVE) as a,
        playing(view_distance=2) as b,
    ):
        for game in (a, b):
            cells = [DEEP._replace(y=y) for y in range(-64, 100)]
            mirrored = [game.world.terrain.block(cell).name for cell in cells]
            assert mirrored == [game.at(*cell) for cell in cells]


def test_a_registry_in_another_order_is_not_shared():
    tables = Tables()
    first = tables.shared("registry", {"biome": {"a": 1, "b": 2}})
    second = tables.shared("registry", {"biome": {"b": 2, "a": 1}})
    assert (list(first["biome"]), list(second["biome"])) == (["a", "b"], ["b", "a"])


@virtual
async def test_a_crowd_sees_each_other_where_the_server_does():
    async with playing(view_distance=2) as game, joined(game) as one, joined(game, "Two") as two:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(one.walk_to, (12, FEET, 3))
            nursery.start_soon(two.walk_to, (-9, FEET, 8))
        await game.settle(1)
        for bot in (game.bot, one, two):
            assert len(bot.neighbours()) == 2
            for seen in bot.neighbours():
                assert seen.position.distance(game.server.players[seen.name].position) < 0.001


@pytest.mark.parametrize("failing", [0, 1])
def test_a_body_that_crashes_in_its_tick_costs_the_other_no_tick(failing):
    async def main():
        async with playing(view_distance=2) as game, joined(game) as other:
            broken, sound = (game.bot, other) if failing else (other, game.bot)
            broken._context.parts.motor.physics = None
            before = sound.diagnostics().ticks
            await trio.sleep(2 + TICK / 2)
            assert "the body failed" in broken.connection.last_error
            assert sound.diagnostics().ticks - before in (40, 41)

    run_virtually(main)


@virtual
async def test_the_beat_is_kept_when_its_keeper_leaves_between_two():
    beats = []

    async def keeper():
        with trio.move_on_after(2.5 * TICK):
            await common(Ticker).follow(lambda late: None)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(keeper)
        await trio.sleep(0.3 * TICK)
        with trio.move_on_at(5.5 * TICK):
            await common(Ticker).follow(lambda late: beats.append(trio.current_time()))
    assert beats == pytest.approx([TICK * n for n in range(1, 6)])


@virtual
async def test_after_a_stall_everyone_catches_up_by_two_ticks_and_knows_how_late():
    lates = [[], [], []]
    async with trio.open_nursery() as nursery:
        for own in lates:
            nursery.start_soon(common(Ticker).follow, own.append)
        await trio.sleep(TICK / 2)
        trio.lowlevel.current_clock().jump(5)
        await trio.sleep(TICK / 2)
        nursery.cancel_scope.cancel()
    assert lates == [pytest.approx([5 - TICK / 2, TICK, 0], abs=1e-9)] * 3


def test_one_seed_gives_one_trace_with_several_bots():
    async def main():
        async with playing(view_distance=2, trace=True) as game, joined(game) as other:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(game.bot.walk_to, (6, FEET, 3))
                nursery.start_soon(other.walk_to, (6, FEET, -3))
            return [entry for entry in game.server.trace if isinstance(entry.message, m.Move)]

    assert run_virtually(main) == run_virtually(main) != []


def test_the_example_brings_every_scout_home(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/crowd.py"), run_name="__main__")
    assert capsys.readouterr().out.count("has arrived") == 5


@virtual
async def test_a_tick_that_fails_is_raised_in_its_own_task_and_the_others_go_on():
    beats = []

    async def fail():
        with pytest.raises(ZeroDivisionError):
            await common(Ticker).follow(lambda late: 1 / 0)

    with trio.move_on_after(3.5 * TICK):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(fail)  # while it keeps time
            await trio.sleep(TICK / 4)
            nursery.start_soon(common(Ticker).follow, beats.append)
            await trio.sleep(TICK)
            await fail()  # and while another does
            await trio.sleep_forever()
    assert len(beats) == 3


async def test_bots_that_plan_at_once_leave_the_loop_a_core(monkeypatch):
    monkeypatch.setattr(planner, "cores", lambda: 2)
    kernel, searching = await load_kernel(), threading.Lock()

    def alone(*arguments):
        assert searching.acquire(blocking=False), "two searches ran at once"
        time.sleep(0.005)
        searching.release()
        return kernel(*arguments)

    async def load_alone():
        return alone

    monkeypatch.setattr(planner, "load_kernel", load_alone)
    async with trio.open_nursery() as nursery:
        for _ in range(5):
            plan = planner.Planner(bare_world()).plan
            nursery.start_soon(plan, [Goal.near(Vec3(3.5, FEET, 0.5), 0.5)], TravelRules())

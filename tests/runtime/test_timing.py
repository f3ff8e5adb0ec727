import threading

import pytest
import trio

from actors.runtime import TICK, Metronome, Signal, charge, off_loop, sleep_until, supervise
from actors.sim.scenarios import run_virtually
from tests.support.playing import virtual


@virtual
async def test_a_crashed_actor_restarts_ever_later(caplog):
    starts = []

    async def flaky():
        starts.append(trio.current_time())
        if len(starts) < 4:
            raise RuntimeError("boom")

    await supervise("the flaky one", flaky)
    assert starts == [0, 0.5, 1.5, 3.5]
    assert caplog.text.count("RuntimeError: boom") == 3


@virtual
async def test_the_metronome_catches_up_only_a_little_after_a_stall():
    metronome, beats = Metronome(), []
    await trio.sleep(5)
    for _ in range(5):
        await metronome.beat()
        beats.append(trio.current_time())
    assert beats == pytest.approx([5, 5, 5, 5 + TICK, 5 + 2 * TICK])


@virtual
async def test_waiting_on_a_signal_reports_a_timeout():
    assert await Signal().until(lambda: True, 1)
    assert not await Signal().until(lambda: False, 1)
    assert trio.current_time() == 1


@virtual
async def test_in_virtual_time_blocking_work_is_inline_and_charged():
    assert await off_loop(threading.get_ident) == threading.get_ident()
    await charge(2)
    assert trio.current_time() == 2


async def test_in_real_time_blocking_work_is_in_a_thread():
    assert await off_loop(threading.get_ident) != threading.get_ident()


def test_a_loop_that_freezes_the_virtual_clock_hits_the_wall_clock_limit():
    async def spin():
        while True:
            await trio.lowlevel.checkpoint()

    with pytest.raises(TimeoutError):
        run_virtually(spin, wall_seconds=0.05)


@pytest.mark.parametrize(("limit", "woke"), [(1, False), (2, False), (3, True)])
async def test_a_sleep_ends_at_its_deadline_unless_cancelled_by_then(autojump_clock, limit, woke):
    with trio.move_on_at(limit) as scope:
        await sleep_until(2)
    assert (trio.current_time(), not scope.cancelled_caught) == (min(limit, 2), woke)
    with trio.testing.assert_checkpoints():
        await sleep_until(0)

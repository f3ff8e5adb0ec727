"""Playing trials in other processes, so that a crash or a hang costs only its own trial."""

import faulthandler
import gc
import multiprocessing
import signal
import time
import traceback
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

import attrs

from actors.sim.scenarios.suites import Result, Trial

Finished = Generator[tuple[int, Result], None, None]
"""Each trial's index and result, as they come."""
_STDERR = 2
_WAIT_SECONDS = 0.5
"""On Windows, Ctrl-C does not end a wait."""
_GRACE = 1.2
"""Past its limit a trial is cancelled; at this many times the limit its process ends."""


def attempt(trial: Trial, wall_seconds: float) -> Result:
    """For a worker. A trial that never yields prints its stack and ends the process."""
    gc.collect()  # The last trial's world. What is left is the game's data, not worth walking.
    gc.freeze()
    started, cpu = time.monotonic(), time.process_time()
    faulthandler.dump_traceback_later(_GRACE * wall_seconds, exit=True, file=_STDERR)
    try:
        result = trial.play(wall_seconds)
    except Exception as error:  # noqa: BLE001 (any crash is a finding, and the others go on)
        crash = "crashed: " + "".join(traceback.format_exception(error)).strip()
        result = lost(started, wall_seconds, crash)
    finally:
        faulthandler.cancel_dump_traceback_later()
    return attrs.evolve(result, cpu_seconds=time.process_time() - cpu)


def lost(started: float, wall_seconds: float, why: str) -> Result:
    hung = time.monotonic() - started >= wall_seconds
    return Result(False, f"hung: not over in {wall_seconds:g} s" if hung else why, broke=True)


def play_here(trials: Sequence[Trial], workers: int, wall_seconds: float) -> Finished:
    """Each worker is a pool of one, because a process that dies takes its whole pool along."""
    waiting = list(enumerate(trials))[::-1]
    idle: list[ProcessPoolExecutor] = []
    busy: dict[Future[Result], tuple[int, float, ProcessPoolExecutor]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                (index, trial), pool = waiting.pop(), idle.pop() if idle else _new_worker()
                busy[pool.submit(attempt, trial, wall_seconds)] = index, time.monotonic(), pool
            for future in wait(busy, _WAIT_SECONDS, FIRST_COMPLETED).done:
                index, started, pool = busy.pop(future)
                if isinstance(future.exception(), BrokenProcessPool):
                    pool.shutdown()
                    yield index, lost(started, wall_seconds, "crashed: its worker died")
                else:
                    idle.append(pool)
                    yield index, future.result()
    finally:
        for *_, pool in busy.values():
            for process in pool._processes.values():  # `terminate_workers` needs Python 3.14.
                process.terminate()
            idle.append(pool)
        for pool in idle:
            pool.shutdown()


def _new_worker() -> ProcessPoolExecutor:
    """It leaves Ctrl-C to us."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))

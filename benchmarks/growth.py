"""Whether time and memory grow no faster than the work: `python -m benchmarks.growth`.

Each job runs in virtual time, small and about tenfold. Time is the CPU's, and includes the
simulator's where there is one. Memory is the peak that Python and numpy allocate, not SQLite.
"""

import argparse
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from uuid import UUID

import trio

from actors import Reflexes, Vec3
from actors.events import EventKind
from actors.jobs.kinds.goto import GotoJob
from actors.jobs.ledger import Ledger
from actors.jobs.venue import Venue
from actors.knowledge import Guides
from actors.protocol import messages as m
from actors.sim.scenarios import run_virtually
from actors.sim.server.terrain import SeededTerrain
from benchmarks.guides import write_guides
from tests.builder.sites import build
from tests.support.playing import FEET, playing

TOLERANCE = 1.5
"""Of the work's own ratio, for the noise of a shared machine."""
ALERT = {"reflexes": Reflexes()}


async def view_area(distance, meter, folder):
    """Join, take in every chunk, and stand for 10 s."""
    with meter():
        terrain = partial(SeededTerrain, seed=1)
        async with playing(terrain=terrain, view_distance=distance, settings=ALERT) as game:
            await trio.sleep(10)
            return game.bot.diagnostics().chunks


async def entities(count, meter, folder):
    """Cows appear, and pace around us for 10 s."""
    async with playing(view_distance=3, settings=ALERT) as game:
        cow, ids = game.server.game.entities.named("cow"), range(9000, 9000 + count)
        with meter():
            for n in ids:
                at = Vec3(4 + n % 37, FEET, n % 41 - 20)
                game.player.send(m.SpawnEntity(n, UUID(int=n), cow, at))
            for step in (0.25, -0.25) * 25:
                for n in ids:
                    game.player.send(m.MoveEntity(n, Vec3(step, 0, 0)))
                await trio.sleep(0.2)
                game.bot.neighbours()
        return game.bot.diagnostics().entities


async def build_size(length, meter, folder):
    """A box 10 wide and 2 high, in survival."""
    async with playing(view_distance=4) as game:
        with meter():
            await build(game, f"box stone 0 0 0 {length - 1} 1 9")
    return length * 20


async def guides(count, meter, folder):
    """Index them, and search ten times."""
    write_guides(folder / "guides", count)
    with meter():
        library = Guides(folder)
        library.index(folder / "guides")
        for query in ("iron golem", "怎么做钻石镐") * 5:
            library.search(query)
    return count


async def ledger(count, meter, folder):
    """Open a file of unfinished jobs, and save three changes."""
    path, venue = folder / "tasks.json", Venue("sim:25565", "Tester", "overworld")
    first = Ledger(path, print)
    for number in range(count):
        first.records.append(GotoJob((0, 0, 0)).new_record(venue))
        first.records[-1].id = f"t-{number}"
    await first.sync()
    with meter():
        second = Ledger(path, print)
        await second.sync()
        for number in range(3):
            second.records[-1].extra["note"] = number
            await second.sync()
    return len(second.records)


async def events(count, meter, folder):
    """Chat is logged, watched and stored, at 200 lines a second."""
    async with playing(view_distance=2, settings={"memory_dir": folder}) as game:
        with meter():
            for number in range(count):
                game.player.hear("Alex", UUID(int=2), f"line {number}")
                if number % 10 == 0:
                    await trio.sleep(0.05)
            await trio.sleep(2)
        return game.bot.events.totals[EventKind.CHAT]


JOBS = {
    view_area: (2, 10),
    entities: (100, 1000),
    build_size: (3, 30),
    guides: (100, 1000),
    ledger: (100, 1000),
    events: (500, 5000),
}


def measure(job, size, *, memory):
    """The amount of work, and its seconds or bytes. Tracing memory would spoil the time."""
    figures = []

    @contextmanager
    def meter():
        if memory:
            tracemalloc.start()
        started = time.process_time()
        yield
        figures.append(
            tracemalloc.get_traced_memory()[1] if memory else time.process_time() - started
        )
        tracemalloc.stop()

    with tempfile.TemporaryDirectory() as scratch:
        work = run_virtually(partial(job, size, meter, Path(scratch)))
    return work, figures[0]


def main():
    names = [job.__name__ for job in JOBS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    only, too_fast = parser.parse_args().only, []
    print("| Job | Work | Ratio | CPU, s | Ratio | Memory, MB | Ratio |\n" + "|---" * 7 + "|")
    for job in (job for job in JOBS if job.__name__ in only):
        measure(job, JOBS[job][0], memory=False)  # to load what is loaded once
        work, seconds = zip(*(measure(job, n, memory=False) for n in JOBS[job]), strict=True)
        megabytes = [measure(job, n, memory=True)[1] / 2**20 for n in JOBS[job]]
        pairs = work, seconds, megabytes
        cells = [f"{a:.4g} to {b:.4g} | {b / a:.1f}" for a, b in pairs]
        print("| " + " | ".join([job.__name__.replace("_", " "), *cells]) + " |", flush=True)
        if any(b / a > TOLERANCE * work[1] / work[0] for a, b in pairs):
            too_fast.append(job.__name__)
    if too_fast:
        raise SystemExit(f"growing faster than the work: {', '.join(too_fast)}")


if __name__ == "__main__":
    main()

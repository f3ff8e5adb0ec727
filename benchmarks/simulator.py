"""What the simulator costs: a tick, a join, and the longest that it holds up its process.

python -m benchmarks.simulator
"""

import gc
import statistics
import time
from functools import partial

import trio
from trio.testing import MockClock

from actors import Reflexes
from actors.game import Stack, game_data
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.sim.scenarios import run_virtually
from actors.sim.server import Server, ServerConfig
from actors.sim.server.net.connection import Connection
from actors.sim.server.terrain import FlatTerrain, SeededTerrain
from tests.sim.server.scripted import scene
from tests.support.playing import playing

TICKS = 4000
WALKING = 0.215
GROUND = ("grass_block", "sand", "water", "stone", "gravel")
GAME = game_data(ServerConfig().version)


class Meter:
    """CPU time spent in the server's tick and in handling what arrives."""

    def __init__(self) -> None:
        self.spent: list[float] = []
        for owner, name in ((Server, "_tick"), (Connection, "_received")):
            setattr(owner, name, self._timed(getattr(owner, name)))

    def _timed(self, function):
        def timed(*arguments):
            start = time.thread_time()
            function(*arguments)
            self.spent.append(time.thread_time() - start)

        return timed


async def walk(meter: Meter, label: str, resting_items: int, turn_every: int) -> None:
    async with scene(view_distance=10) as stage:
        client = await stage.join()
        sword = Stack(GAME.items.named("iron_sword"))
        for index in range(resting_items):
            stage.server.drop(sword, (index % 50 - 25, 64, index // 50 + 8))
        await client.ticks(200)
        meter.spent.clear()
        start = time.thread_time()
        for tick in range(TICKS):
            await client.step(-WALKING if tick // turn_every % 2 else WALKING)
            client.heard.clear()
        total = time.thread_time() - start
        assert stage.server.violations == []
        print(
            f"{label}: {TICKS / total:,.0f} ticks/s with the client;"
            f" the server's share is {sum(meter.spent) / TICKS * 1e6:.0f} us a tick"
        )


async def walk_bot(label: str, length: int, terrain=None, *, returns: bool = True) -> None:
    """Our own body, reflexes and all, and the server in one process."""
    async with playing(
        terrain=terrain,
        view_distance=10,
        settings={"reflexes": Reflexes()},
    ) as game:
        await trio.sleep(10)
        home = game.player.position.cell
        start, first = time.thread_time(), game.server.tick
        while game.server.tick - first < TICKS:
            x, z = (home if returns else game.player.position.cell).x + length, home.z
            y = max(y for y in range(40, 120) if game.at(x, y, z) in GROUND) + 1
            await game.bot.walk_to((x, y, z))
            if returns:
                await game.bot.walk_to(home)
        print(f"{label}: {(game.server.tick - first) / (time.thread_time() - start):,.0f} ticks/s")


async def play_dragon(seed: int) -> None:
    """The start of the game, as its bench plays it."""
    async with playing(
        terrain=partial(SeededTerrain, seed=seed),
        view_distance=5,
        seed=seed,
        difficulty="normal",
        profile="anticheat",
        legal=False,
        settings={"reflexes": Reflexes()},
    ) as game:
        await game.bot.jobs.start("dragon", {})
        await trio.sleep(10)
        start = time.thread_time()
        await trio.sleep(TICKS * TICK)
        print(f"the dragon job on seed {seed}: {TICKS / (time.thread_time() - start):,.0f} ticks/s")


class Steps(trio.abc.Instrument):
    """The CPU time of each step that one of the server's tasks takes."""

    def __init__(self) -> None:
        self.spent: list[float] = []

    def before_task_step(self, task: trio.lowlevel.Task) -> None:
        self._start = time.thread_time()

    def after_task_step(self, task: trio.lowlevel.Task) -> None:
        if task.name.startswith("actors.sim.server"):
            self.spent.append(time.thread_time() - self._start)


async def join(label: str, terrain) -> None:
    async with scene(terrain, view_distance=10) as stage:
        trio.lowlevel.add_instrument(steps := Steps())
        client = await stage.connect()
        start = trio.current_time()
        client.log_in()
        await stage.server.ticked.until(lambda: client.got(m.ChunkData))
        first = trio.current_time() - start
        await stage.server.ticked.until(lambda: not client.player.view.pending)
        print(
            f"{label}: first chunk after {first:.2f} s, all {len(client.player.loaded_chunks)}"
            f" after {trio.current_time() - start:.1f} s; the longest step is"
            f" {max(steps.spent) * 1000:.0f} ms, and 99% take under"
            f" {statistics.quantiles(steps.spent, n=100)[-1] * 1000:.0f} ms"
        )


def main() -> None:
    seeded = partial(SeededTerrain, seed=1)
    for case in (
        ("our bot sprinting to and fro in one flat chunk", 12),
        ("the same in a seeded chunk, half of it swimming", -9, seeded),
        ("the same over 40 blocks, through chunks that come and go", 40, seeded),
    ):
        run_virtually(partial(walk_bot, *case))
    run_virtually(partial(walk_bot, "ever onwards into new chunks", 40, seeded, returns=False))
    run_virtually(partial(play_dragon, 1), seed=1)
    meter = Meter()
    for case in (
        ("pacing in one chunk", 0, 60),
        ("the same among 2,000 resting items", 2000, 60),
        ("walking into new chunks", 0, TICKS),
    ):
        trio.run(walk, meter, *case, clock=MockClock(autojump_threshold=0))
    gc.collect()  # Or the worlds above would be collected during a step that is timed.
    gc.freeze()
    trio.run(join, "joining a flat world", FlatTerrain(GAME))
    trio.run(join, "joining a seeded world", SeededTerrain(GAME, 1))


if __name__ == "__main__":
    main()

"""The search alone, in real time: `python -m benchmarks.search REGION_DIR`.

A goal high in the air with nothing to build with is hopeless, so the search runs to its limit.
"""

import argparse
import time
from pathlib import Path

import trio

from actors import Vec3
from actors.movement import Goal
from actors.runtime import TICK
from actors.sim.scenarios.worlds import VERSION, saved
from tests.support.playing import playing

SEARCHES = 10


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("region", type=Path)
    region = parser.parse_args().region
    async with playing(VERSION, terrain=lambda _: saved(region), view_distance=10) as game:
        await game.give("iron_pickaxe", "iron_shovel")
        await trio.sleep(8)
        motor, planner = game.organs.motor, game.organs.planner
        goals = [Goal.near(Vec3(*game.player.position).offset(0, 60, 0), 1)]
        motor.worst_lateness = 0.0
        await trio.sleep(100 * TICK)
        print(f"latest tick while idle: {motor.worst_lateness * 1000:.1f} ms")
        motor.worst_lateness, nodes, started = 0.0, 0, time.perf_counter()
        for _ in range(SEARCHES):
            nodes += (await planner.plan(goals, game.bot.settings.travel)).expanded
        seconds = time.perf_counter() - started
        print(f"{nodes // SEARCHES} nodes and {seconds / SEARCHES:.2f} s a hopeless search")
        print(f"{nodes / seconds:,.0f} nodes/s; latest tick {motor.worst_lateness * 1000:.1f} ms")


if __name__ == "__main__":
    trio.run(main)

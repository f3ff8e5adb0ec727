"""Us beside mineflayer-pathfinder: `python -m benchmarks.pathfinder REGIONS_DIR`.

For each of the first pairs of the travel suite, both join a fresh simulator over TCP with the
same kit and their default settings. Each plans in turn; then, unless --plan-only, both walk.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import trio

from actors import BodyError, ConnectionSettings, Reflexes, Settings, open_bot
from actors.sim.scenarios.routes import KIT, choose_pairs
from actors.sim.scenarios.worlds import VERSION
from tests.gateway.processes import free_port
from tests.interop.node import HERE as INTEROP

THINK_SECONDS, WALK_SECONDS = 20, 120
SETTINGS = Settings("Ours", ConnectionSettings(view_distance=10), reflexes=Reflexes(enabled=False))


@asynccontextmanager
async def child(*command):
    """Yields a function that sends a line, if given one, and returns the next line of output."""
    async with trio.open_nursery() as nursery:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        environment = os.environ | {"NODE_PATH": str(INTEROP / "node_modules")}
        run = partial(trio.run_process, list(map(str, command)), env=environment, **pipes)
        process = await nursery.start(run)

        async def talk(**request):
            if request:
                await process.stdin.send_all(json.dumps(request).encode() + b"\n")
            line = b""
            while not line.endswith(b"\n"):
                line += await process.stdout.receive_some() or sys.exit(f"{command[1]} has ended")
            return json.loads(line) if request else line

        await talk()
        yield talk
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def both_joined(script, *flags):
    """Us and the mineflayer of `script`, on a simulator of their own, once each has its chunks."""
    port = free_port()
    serve = ("-m", "actors.sim", "serve", "--port", port, "--version", VERSION)
    async with (
        child(sys.executable, *serve, *flags),
        child("node", Path(__file__).with_name(script), port, VERSION) as theirs,
        open_bot("127.0.0.1", port, settings=SETTINGS) as ours,
    ):
        before = None
        while before != (now := (ours.diagnostics().chunks, await theirs(order="loaded"))):
            before = now
            await trio.sleep(3)
        yield ours, theirs


async def compare(pair, walk):
    flags = "--op", "--world", pair.region, f"--spawn={pair.start}"
    async with both_joined("pathfinder.js", *flags) as (ours, theirs):
        for name, count in KIT.items():
            await ours.command(f"/give @a {name} {count}")
        # Both are warmed up on a short route, as they would be in play.
        warm_up = pair.start.offset(8, 0, 8)
        await theirs(order="plan", goal=warm_up, seconds=1)
        await ours.find_path(warm_up)
        row = {"their plan": await theirs(order="plan", goal=pair.goal, seconds=THINK_SECONDS)}
        started = time.perf_counter()
        plan = await ours.find_path(pair.goal)
        row["our plan"] = {"found": plan.arrives, "ms": (time.perf_counter() - started) * 1000}

        async def they_walk():
            row["their walk"] = await theirs(order="walk", goal=pair.goal, seconds=WALK_SECONDS)

        if walk:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(they_walk)
                row["our walk"] = await we_walk(ours, pair.goal)
        return row


async def we_walk(bot, goal):
    started = trio.current_time()
    with trio.move_on_after(WALK_SECONDS):
        try:
            await bot.walk_to(goal)
            return {"arrived": True, "seconds": trio.current_time() - started}
        except BodyError as error:
            return {"arrived": False, "why": error.why}
    return {"arrived": False, "why": "out of time"}


def report(rows):
    both = [row for row in rows if row["our plan"]["found"] and row["their plan"]["found"]]
    for side in ("our", "their"):
        plans = [row[f"{side} plan"] for row in rows]
        times = [row[f"{side} plan"]["ms"] for row in both]
        print(
            f"{side} plans: {sum(plan['found'] for plan in plans)} of {len(rows)} found; on the "
            f"{len(both)} that both found, {sum(times):.0f} ms in all, median "
            f"{statistics.median(times):.1f} ms; {sum(p['ms'] for p in plans):.0f} ms on all"
        )
    ratios = [row["their plan"]["ms"] / row["our plan"]["ms"] for row in both]
    print(f"ratio per route: median {statistics.median(ratios):.0f}, least {min(ratios):.0f}")
    if "our walk" in rows[0]:
        both = [row for row in rows if row["our walk"]["arrived"] and row["their walk"]["arrived"]]
        for side in ("our", "their"):
            arrived = sum(row[f"{side} walk"]["arrived"] for row in rows)
            median = statistics.median([row[f"{side} walk"]["seconds"] for row in both] or [0])
            print(
                f"{side} walks: {arrived} of {len(rows)}; median {median:.1f} s where both arrived"
            )


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("regions", type=Path, help="a folder of region folders")
    parser.add_argument("--pairs", type=int, default=21)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plan-only", action="store_true")
    options = parser.parse_args()
    rows = []
    for pair in choose_pairs(sorted(options.regions.iterdir()), options.pairs, options.seed):
        rows.append(await compare(pair, not options.plan_only))
        print(pair.region.name, json.dumps(rows[-1]), flush=True)
    report(rows)


if __name__ == "__main__":
    trio.run(main)

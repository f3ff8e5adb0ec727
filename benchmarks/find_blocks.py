"""Us beside mineflayer's findBlocks, at radius 64: `python -m benchmarks.find_blocks REGION_DIR`.

Both join one simulator over TCP and search from the same cell. We search a cube and always count
every match; mineflayer searches at most the ball inside it, and may stop once it has enough. Each
answer is checked against reading every block.
"""

import argparse
import math
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import trio

from actors import game_data
from actors.sim.scenarios.worlds import VERSION
from benchmarks.pathfinder import both_joined

RADIUS, EVERY = 64, 1_000_000
NAMES = ("diamond_ore", "chest", "lava", "iron_ore", "coal_ore", "oak_log")


def by_brute_force(bot, name, centre):
    """The squared distance of each match."""
    found, span = {}, game_data(VERSION).blocks.named(name).states
    for y in range(-RADIUS, RADIUS + 1):
        low = centre.offset(-RADIUS, y, -RADIUS)
        [layer] = bot.read_blocks(low, centre.offset(RADIUS, y, RADIUS))
        for z, x in np.argwhere((layer >= span.start) & (layer < span.stop)).tolist():
            found[low.offset(x, 0, z)] = (x - RADIUS) ** 2 + y**2 + (z - RADIUS) ** 2
    return found


def is_exact(cells, truth, count, reach=math.inf):
    expected = sorted(distance for distance in truth.values() if distance <= reach**2)[:count]
    return [truth.get(tuple(cell)) for cell in cells] == expected


async def compare(ours, theirs, name, count, repeats):
    centre = ours.status().position.cell
    our_ms, their_ms = [], []
    for _ in range(repeats):
        answer = await theirs(order="find", name=name, centre=centre, radius=RADIUS, count=count)
        their_ms.append(answer["ms"])
        started = time.perf_counter()
        found = await ours.find_blocks(name, RADIUS, RADIUS, count)
        our_ms.append((time.perf_counter() - started) * 1000)
    truth = by_brute_force(ours, name, centre)
    we_are_exact = is_exact(found.positions, truth, count) and found.total == len(truth)
    they_are_exact = is_exact(answer["found"], truth, count, RADIUS)
    us, them = statistics.median(our_ms), statistics.median(their_ms)
    print(
        f"| {name} | {'all' if count == EVERY else count} | {len(truth)} | {us:.1f} | {them:.0f}"
        f" | {them / us:.0f} | {we_are_exact} | {they_are_exact} |",
        flush=True,
    )
    return them / us, we_are_exact


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("region", type=Path, help="a folder of region files")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    async with both_joined("find_blocks.js", "--world", options.region) as (ours, theirs):
        loaded = await theirs(order="loaded")
        print(f"chunks: ours {ours.diagnostics().chunks}, theirs {loaded['chunks']}\n")
        print(
            "| block | wanted | in the cube | our ms | their ms | ratio | we are exact | they are |"
        )
        print("|---|---|---|---|---|---|---|---|")
        rows = [
            await compare(ours, theirs, name, count, options.repeats)
            for name in NAMES
            for count in (10, EVERY)
        ]
    ratios, exact = zip(*rows, strict=True)
    print(f"\nratio: median {statistics.median(ratios):.0f}, least {min(ratios):.0f}")
    if not all(exact):
        sys.exit("our answer differs from reading every block")


if __name__ == "__main__":
    trio.run(main)

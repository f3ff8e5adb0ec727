"""Us beside mineflayer, on one server and one set of data: `python -m benchmarks.versus`.

It needs `npm install` in tests/interop, two quiet cores and about seven minutes.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import psutil
import trio

from actors.movement import load_kernel
from benchmarks.versus import measures
from benchmarks.versus.land import Land

ROWS = {
    measures.chunks: {
        "chunk": "Chunk packet to queryable blocks, ms",
        "chunk again": "The same for a chunk that the process holds, ms",
    },
    measures.captured: {"chunk": "The same for a real server's packets, with light, ms"},
    measures.start: {
        "start": "Start to the `initialize` reply, warm, s",
        "listed": "The same to the list of tools, s",
    },
    measures.mcp: {
        "status": "mc_status round trip at p99, ms",
        "usual status": "The same at the median, ms",
        "with MCP": "Memory of one bot with MCP, MB",
        "with a picture": "The same after a picture, MB",
    },
    measures.idle: {
        "one bot": "Memory of one bot without MCP, MB",
        "further memory": "Memory of each further bot nearby, MB",
        "further CPU": "Idle CPU of each further bot, % of a core",
    },
    measures.walk: {
        "ticks": "{bots} bots walking on one core, ticks/s",
        "late": "Their lateness at p99, ms",
        "speed": "Their speed, blocks/s",
        "walking CPU": "Their CPU, % of the core",
        "server ticks": "The server's ticks as they heard them, a second",
        "server CPU": "The server's CPU, % of its core",
    },
}
SIDES = ("ours", "theirs")


def main():
    names = [measure.__name__ for measure in ROWS]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.versus", description=__doc__)
    parser.add_argument("--region", type=Path, help="a folder of region files; else a seeded world")
    parser.add_argument("--capture", type=Path, help='VERSION.jsonl, of {"name", "hex"} packets')
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bots", type=int, default=50, help="how many walk")
    parser.add_argument("--seconds", type=float, default=15, help="to settle, and to measure")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--sides", nargs="+", choices=SIDES, default=SIDES)
    options = parser.parse_args()
    trio.run(load_kernel)  # Compiling happens once on a machine, and is no part of any measure.
    options.land = Land(options.region, options.seed)
    options.rounds = [options.land.round() for _ in range(options.bots)]
    print("| Measure | mcbody | mineflayer | Ratio | Load |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for measure in (measure for measure in ROWS if measure.__name__ in options.only):
            ours, theirs = (measure(s, options) if s in options.sides else {} for s in SIDES)
            if ours and theirs and ours.get("states") != theirs.get("states"):
                sys.exit("the two sides read different blocks from the same packets")
            for key, label in ROWS[measure].items():
                print(row(label.format(bots=options.bots), ours.get(key), theirs.get(key)))


def row(label, ours, theirs):
    ratio = ours / theirs if ours is not None and theirs else None
    figures = ["" if value is None else f"{value:.3g}" for value in (ours, theirs, ratio)]
    return "| " + " | ".join([label, *figures, f"{psutil.getloadavg()[0]:.1f}"]) + " |"


if __name__ == "__main__":
    main()

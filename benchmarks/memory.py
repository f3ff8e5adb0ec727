"""What remembering costs, in CPU time: `python -m benchmarks.memory REGION_DIR`."""

import argparse
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from actors import BlockPos, game_data
from actors.recall import places
from actors.recall.database import Database
from actors.recall.landmarks import SIDES, Landmark, PlaceKind
from actors.recall.places import Realm, Wanted
from actors.recall.writer import MemoryWriter
from actors.sim.scenarios import run_virtually
from actors.sim.scenarios.worlds import VERSION, saved
from actors.sim.server.terrain import HEIGHT, MIN_Y
from actors.world import Terrain
from benchmarks.common import cpu_ms
from gateway.notes import reading, writing
from gateway.notes.entries import Entry
from gateway.notes.paths import Paths
from gateway.settings.workspace import Workspace

REALM = Realm("server", "overworld")
ROW = 17
"""Chunks across, at a view distance of 8."""
ROWS_A_SECOND = 5.612 / 16


def columns_of(region):
    source = saved(region)
    for chunk in source.chunks[: ROW * 20]:
        sections = source.column(*chunk).reshape(-1, 16, 16, 16)
        yield chunk, tuple(int(each.flat[0]) if np.ptp(each) == 0 else each for each in sections)


async def sprint(columns, folder, xray):
    """Chunks arrive a row at a time, and are queued as the noticer queues them."""
    terrain, writer = (
        Terrain(game_data(VERSION).blocks, MIN_Y, HEIGHT),
        MemoryWriter(folder, xray=xray),
    )
    await writer.read(lambda db: None)
    started = time.process_time()
    for first in range(0, len(columns), ROW):
        for (x, z), column in columns[first : first + ROW]:
            terrain.load((x, z), column)
            for east, south in ((0, 0), *SIDES):
                writer.see(REALM, terrain, (x + east, z + south), urgent=False)
        await writer.read(lambda db: None)
    each = (time.process_time() - started) / len(columns)
    kept = await writer.read(partial(places.count, realm=REALM, wanted=Wanted()))
    print(
        f"xray {xray}: {each * 1000:.2f} ms and {kept / len(columns):.1f} places a chunk, "
        f"{each * ROW * ROWS_A_SECOND:.1%} of a core while sprinting"
    )
    await writer.close()


def ask_for_places(folder, count):
    def fill(db):
        for number in range(count):
            ore = Landmark(PlaceKind.ORE, BlockPos(number % 999, 0, number // 999), "iron_ore")
            places.add_used(db, REALM, ore, None, False, number)

    nearest = partial(
        places.nearest, realm=REALM, here=BlockPos(5, 0, 5), wanted=Wanted(), limit=10
    )
    with closing(Database(folder)) as base:
        filling = cpu_ms(lambda: base.write(fill))
        asking = cpu_ms(lambda: base.read(nearest), 5)
    print(f"{count} places: writing all {filling:.0f} ms, the nearest ten {asking:.1f} ms")


def use_notes(folder, files, lines):
    folder.mkdir()
    text = "".join(f"{Entry(f'key {n}', 'a fact', updated='').line}\n" for n in range(lines))
    for number in range(files):
        (folder / f"{number}.md").write_text(text, encoding="utf-8")
    paths = Paths(Workspace(folder, folder, folder / "state"))
    works = {
        "index": lambda: reading.index(paths, []),
        "search": lambda: reading.search(paths, None, "key 7", 30, []),
        "record": lambda: writing.record(paths, "0.md", Entry("key 7", "again")),
    }
    times = ", ".join(f"{name} {cpu_ms(work, 5):.1f} ms" for name, work in works.items())
    print(f"{files} notes of {lines} entries: {times}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("region", type=Path)
    columns = list(columns_of(parser.parse_args().region))
    with tempfile.TemporaryDirectory() as scratch:
        for xray in (False, True):
            run_virtually(partial(sprint, columns, Path(scratch, f"xray-{xray}"), xray))
        for count in (10_000, 100_000):
            ask_for_places(Path(scratch, f"places-{count}"), count)
        for files, lines in ((200, 20), (2000, 20), (1, 250), (1, 2500)):
            use_notes(Path(scratch, f"notes-{files}-{lines}"), files, lines)


if __name__ == "__main__":
    main()

"""How each chunk that we have left looked from above, for maps of places that are not loaded."""

import functools
import json
import zlib
from collections.abc import Callable
from sqlite3 import Connection
from typing import NoReturn

import numpy as np
import trio
from numpy.typing import NDArray

from actors.game import BlockPos, Blocks
from actors.game.secrets import secrets_of
from actors.recall.places import Realm
from actors.recall.watcher import realm_of
from actors.recall.worlds import Chunk
from actors.recall.writer import MemoryWriter
from actors.render.maps.tiles import solid_of
from actors.runtime import off_loop
from actors.world import Terrain, World
from actors.world.heights import highest
from actors.world.limits import Area

MOST_SURFACES = 40_000
"""Over all worlds. Those seen longest ago go first."""
_LOOK_SECONDS = 2.0
_TREES = ("_leaves", "_log", "_wood", "mushroom_block", "mushroom_stem", "bamboo")


class Surfaces:
    def __init__(self, server: Callable[[], str], writer: MemoryWriter) -> None:
        self._server, self._writer = server, writer
        self._last: tuple[Realm, Terrain] | None = None

    async def follow(self, world: World) -> NoReturn:
        """For one stay."""
        try:
            while True:
                await self._save_those_gone(world)
                await trio.sleep(_LOOK_SECONDS)
        finally:
            self._last = None

    async def fill_in(self, world: World, terrain: Terrain, area: Area) -> set[Chunk]:
        """Give a `frozen` terrain the surfaces of the chunks that it lacks, and return those."""
        await self._save_those_gone(world)
        (west, north), (east, south) = area.low.chunk, area.high.chunk
        query = (
            "SELECT x, z, surface FROM surfaces WHERE server = ? AND dimension = ? "
            "AND x BETWEEN ? AND ? AND z BETWEEN ? AND ?"
        )
        values = *realm_of(self._server(), world), west, east, north, south
        rows = await self._writer.read(lambda db: db.execute(query, values).fetchall())
        lacking = {(x, z): surface for x, z, surface in rows if terrain.column((x, z)) is None}
        for chunk, surface in lacking.items():
            await off_loop(functools.partial(_restore, terrain, chunk, surface))
        return set(lacking)

    async def _save_those_gone(self, world: World) -> None:
        if not world.arrival.settled:
            return
        last, self._last = self._last, (realm_of(self._server(), world), world.terrain.frozen())
        if last is None:
            return
        (realm, terrain), still = last, self._last[1].chunks if last[0] == self._last[0] else ()
        if gone := set(terrain.chunks).difference(still):
            surfaces = await off_loop(lambda: {at: _surface_of(terrain, at) for at in sorted(gone)})
            rows = [(*realm, *chunk, surface) for chunk, surface in surfaces.items() if surface]
            self._writer.enter(functools.partial(_save, rows))


def _save(rows: list[tuple[str, str, int, int, bytes]], db: Connection) -> None:
    db.executemany("REPLACE INTO surfaces VALUES (?, ?, ?, ?, ?)", rows)
    newest = "SELECT max(rowid) FROM surfaces"
    db.execute(f"DELETE FROM surfaces WHERE rowid <= ({newest}) - ?", (MOST_SURFACES,))


@functools.lru_cache(8)
def _layers_of(blocks: Blocks) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """By state: the ground under trees and water, and what shows from above."""
    solid = solid_of(blocks)
    # Only names are kept, so a block must be solid in its default state too.
    solid &= blocks.flags({block.name for block in blocks if solid[block.default_state]})
    trees = blocks.flags({block.name for block in blocks if block.name.endswith(_TREES)})
    tops = solid | blocks.is_water | blocks.is_lava | blocks.flags({"snow", "powder_snow"})
    host = secrets_of(blocks).host
    return (solid & ~trees)[host], tops[host]


def _surface_of(terrain: Terrain, chunk: Chunk) -> bytes | None:
    """By names, since numbers differ between versions, and without ore or loot.

    None for the Nether's roof.
    """
    blocks, low = terrain.blocks, BlockPos(16 * chunk[0], terrain.min_y, 16 * chunk[1])
    high = low.offset(15, terrain.height, 15)
    layers = [highest(terrain, low, high, wanted) for wanted in _layers_of(blocks)]
    heights, states = np.array(layers).swapaxes(0, 1)
    if (states == blocks.state("bedrock")).all():
        return None
    ids, indices = np.unique(blocks.block_ids[secrets_of(blocks).host[states]], return_inverse=True)
    names = json.dumps([blocks.of_id(id_).name for id_ in ids.tolist()]).encode()
    numbers = np.array([heights.ravel(), indices.ravel()], "<i2")
    return zlib.compress(names + b"\n" + numbers.tobytes())


def _restore(terrain: Terrain, chunk: Chunk, surface: bytes) -> None:
    blocks, (head, _, body) = terrain.blocks, zlib.decompress(surface).partition(b"\n")
    air, names = blocks.state("air"), json.loads(head)
    states = [blocks.state(name) if name in blocks else blocks.unknown_state for name in names]
    heights, indices = np.frombuffer(body, "<i2").reshape(2, 2, 16, 16)
    bottom = int(heights.min())
    layers = np.full((int(heights.max()) - bottom + 1, 16, 16), air, np.uint16)
    for ys, layer in zip(heights - bottom, np.take(states, indices), strict=True):
        np.put_along_axis(layers, ys[None], layer[None], 0)
    terrain.load(chunk, (air,) * terrain.section_count)
    terrain.paste(BlockPos(16 * chunk[0], bottom, 16 * chunk[1]), layers)

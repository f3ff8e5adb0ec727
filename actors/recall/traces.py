"""Taking down what will let us know this world again."""

import functools
import zlib
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from actors.events import now_ms
from actors.game import BlockPos, Blocks
from actors.protocol import messages as m
from actors.recall import worlds
from actors.recall.places import Realm
from actors.recall.worlds import Chunk, Fingerprint, Mark, Visit
from actors.recall.writer import MemoryWriter
from actors.world import Terrain, World

_PRINTED_CHUNKS = 2
"""Each way from where we stand."""
_MOST_MARKS_A_CHUNK = 16
_BEDROCK_LAYERS = 5
_ZS, _XS = np.repeat([2, 7, 13], 3), np.tile([2, 8, 13], 3)
_SOIL = frozenset({"dirt", "grass_block", "mycelium", "podzol", "farmland", "dirt_path"})


def kind_at(terrain: Terrain, cell: BlockPos) -> str:
    """The block's name, but for what the game changes by itself, as when grass spreads."""
    block = terrain.block(cell)
    return "air" if block.replaceable or block.air else lasting_name(block.name)


def lasting_name(name: str) -> str:
    return "dirt" if name in _SOIL else name


def fingerprint_of(terrain: Terrain, chunk: Chunk) -> Fingerprint:
    """By names, since ids differ between versions. The chunk must be loaded."""
    column, blocks = terrain.column(chunk), terrain.blocks
    assert column is not None
    bedrock = np.broadcast_to(column[0], (16, 16, 16))[:_BEDROCK_LAYERS] == blocks.state("bedrock")
    shares = bedrock.mean(axis=(1, 2))
    patterned = bool(((shares > 0.1) & (shares < 0.9)).sum() > 1)
    corner = BlockPos(16 * chunk[0], terrain.min_y, 16 * chunk[1])
    biome = "" if patterned else terrain.biome_at(corner)
    floor = zlib.crc32(f"{terrain.min_y} {biome}".encode() + np.packbits(bedrock).tobytes())
    states = np.empty((len(column), 16, len(_XS)), np.uint16)
    for index, section in enumerate(column):
        states[index] = section if isinstance(section, int) else section[:, _ZS, _XS]
    surface = []
    for shaft in states.reshape(-1, len(_XS)).T:
        heights = np.flatnonzero(_ground(blocks)[shaft])
        top = heights.size and (heights[-1], lasting_name(blocks.of_state(shaft[heights[-1]]).name))
        surface.append(zlib.crc32("{} {}".format(*top).encode()) % 0xFFFF + 1 if top else 0)
    return Fingerprint(floor, patterned, tuple(surface))


@functools.cache
def _ground(blocks: Blocks) -> NDArray[np.bool_]:
    """Not what grows, freezes or falls as snow."""
    passing = ("_leaves", "_log", "ice", "snow")
    return blocks.flags(
        {
            block.name
            for block in blocks
            if blocks.collision(block.default_state) and not block.name.endswith(passing)
        }
    )


class Tracer:
    """For one dimension, from an arrival until the next respawn."""

    def __init__(
        self, world: World, address: str, writer: MemoryWriter, marks: Mapping[BlockPos, Mark]
    ) -> None:
        self._world, self._address, self._writer = world, address, writer
        # A respawn replaces these before we hear of it.
        self._terrain, self._hashed_seed = world.terrain, world.arrival.hashed_seed
        self._marks: dict[Chunk, dict[BlockPos, str]] = defaultdict(dict)
        self._unsaved: dict[BlockPos, str | None] = {}
        self._printed: set[Chunk] = set()
        self._visit: Visit | None = None
        for cell, mark in marks.items():
            self._marks[cell.chunk][cell] = mark.block

    def hear(self, message: m.Message) -> None:
        match message:
            case m.ChunkData() | m.UnloadChunk():
                self._printed.discard((message.x, message.z))
            case m.BlockChanges():
                for chunk in {cell.chunk for cell, _ in message.changes}:
                    self._printed.discard(chunk)
                for cell, _ in message.changes:
                    self._note_change(cell)

    def save(self, realm: Realm) -> None:
        world, terrain = self._world, self._terrain
        (x, z), span = world.pose.position.cell.chunk, range(-_PRINTED_CHUNKS, _PRINTED_CHUNKS + 1)
        near = {(x + east, z + south) for east in span for south in span} - self._printed
        prints = {chunk: fingerprint_of(terrain, chunk) for chunk in near if terrain.column(chunk)}
        for chunk in prints:
            self._check(chunk)
        position, marks = world.pose.position, self._unsaved
        if prints or marks or self._visit is None or self._visit.position != position:
            where = self._address, world.name, realm.dimension
            self._visit = visit = Visit(*where, self._hashed_seed, position, world.spawn, now_ms())
            self._writer.enter(lambda db: worlds.record(db, realm.server, visit, prints, marks))
            self._printed |= prints.keys()
            self._unsaved = {}

    def _note_change(self, cell: BlockPos) -> None:
        expected, marks = self._world.predicted.get(cell), self._marks.get(cell.chunk, {})
        if expected is None and cell not in marks:
            return
        kind = kind_at(self._terrain, cell)
        if cell in marks:
            # Filled in again or taken down, it may well be as it was generated.
            if kind != marks[cell]:
                del marks[cell]
                self._unsaved[cell] = None
        elif expected is not None and len(marks) < _MOST_MARKS_A_CHUNK:
            meant, block = self._terrain.blocks.of_state(expected), self._terrain.block(cell)
            if block is meant and (block.air or kind != "air"):
                self._marks[cell.chunk][cell] = self._unsaved[cell] = kind

    def _check(self, chunk: Chunk) -> None:
        """Drop the marks that went while we were away."""
        for cell, block in list(self._marks.get(chunk, {}).items()):
            if kind_at(self._terrain, cell) != block:
                del self._marks[chunk][cell]
                self._unsaved[cell] = None

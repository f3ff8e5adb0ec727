"""An endless Nether made from a seed."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from actors.game import GameData, Vec3
from actors.sim.server.dimensions import DIMENSIONS, NETHER
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import Cell, Chunk, Column
from actors.sim.server.terrain.biomes import Biomes, biome_ids
from actors.sim.server.terrain.nether.bastion import bastion
from actors.sim.server.terrain.nether.cover import Cover
from actors.sim.server.terrain.nether.fortress import fortress
from actors.sim.server.terrain.nether.land import Land
from actors.sim.server.terrain.nether.ores import Ores
from actors.sim.server.terrain.nether.pieces import Piece
from actors.sim.server.terrain.nether.tile import (
    BLOCKS,
    HEIGHT,
    MARGIN,
    NETHERRACK,
    ROW,
    SIDE,
    Biome,
    Tile,
)
from actors.sim.server.terrain.spawning import find_floor
from actors.sim.server.terrain.stamps import state_of

FORTRESS, BASTION = "fortress", "bastion_remnant"
SPACING, SEPARATION, FORTRESS_SHARE = 27, 4, 2 / 5
"""The game's structure set `nether_complexes`, in chunks."""
STRUCTURE_REACH, SPAWN_SEARCH = 9, 8  # In chunks.
_REMEMBERED_TILES, _REMEMBERED_STRUCTURES = 32, 16
_LEVEL_HEIGHT = len(DIMENSIONS[NETHER].heights)


class Start(NamedTuple):
    structure: str
    chunk: Chunk


class NetherTerrain:
    """Each block depends only on the seed and its place."""

    def __init__(self, game: GameData, seed: int) -> None:
        self._game, self._seed = game, seed
        self._states = np.array([state_of(game, name) for name in BLOCKS], np.uint16)
        self._biome_ids = np.array([biome_ids(game)[b.name.lower()] for b in Biome], np.uint16)
        self._land, self._ores, self._cover = Land(seed), Ores(seed), Cover(seed)
        self._tile = functools.lru_cache(_REMEMBERED_TILES)(self._make_tile)
        self._plan = functools.lru_cache(_REMEMBERED_STRUCTURES)(self._make_plan)
        self.start_in = functools.cache(self._choose_start)
        """The one structure of a square `SPACING` chunks wide, by that square's x and z."""

    def column(self, chunk_x: int, chunk_z: int) -> Column:
        tile, part = self._part(chunk_x, chunk_z)
        codes = tile.cells[:, *part]
        column = np.full((_LEVEL_HEIGHT, 16, 16), self._states[0])
        column[:HEIGHT] = self._states.take(codes)
        is_ground = codes >= NETHERRACK
        for _, piece in sorted(self._pieces((chunk_x, chunk_z)), key=lambda each: each[1].low[1]):
            piece.lay(self._game, (chunk_x, chunk_z), column, is_ground)
        return column

    def biomes(self, chunk_x: int, chunk_z: int) -> Biomes:
        tile, part = self._part(chunk_x, chunk_z)
        ids = self._biome_ids.take(tile.biomes.reshape(ROW, ROW)[part][::4, ::4])
        return np.tile(ids, (_LEVEL_HEIGHT // 4, 1, 1))

    def spawn(self) -> Cell:
        span = range(-SPAWN_SEARCH, SPAWN_SEARCH + 1)
        chunks = sorted(((x, z) for x in span for z in span), key=lambda c: max(map(abs, c)))
        return find_floor(self._game, ((x, z, self.column(x, z)) for x, z in chunks))

    def loot_table(self, cell: Cell) -> str | None:
        return self._held("chest", cell)

    def spawner_kind(self, cell: Cell) -> str | None:
        return self._held("spawner", cell)

    def entities(self, chunk: Chunk) -> list[tuple[str, Vec3]]:
        mobs = (each for _, piece in self._pieces(chunk) for each in piece.mobs())
        return [(name, feet) for name, feet in mobs if feet.cell.chunk == chunk]

    def is_inside(self, structure: str, cell: Cell) -> bool:
        near = self._pieces((cell[0] >> 4, cell[2] >> 4))
        return any(name == structure and piece.meets(cell, cell) for name, piece in near)

    def pieces_of(self, start: Start) -> list[Piece]:
        build, (x, z) = fortress if start.structure == FORTRESS else bastion, start.chunk
        return build(16 * x + 8, 16 * z + 8, Random(f"{self._seed} {start.structure} {x} {z}"))

    def _held(self, block: str, cell: Cell) -> str | None:
        near = (piece for _, piece in self._pieces((cell[0] >> 4, cell[2] >> 4)))
        return next((each.held(block).get(cell) for each in near if each.meets(cell, cell)), None)

    def _pieces(self, chunk: Chunk) -> Iterator[tuple[str, Piece]]:
        ways = (-STRUCTURE_REACH, STRUCTURE_REACH)
        xs, zs = (sorted({(along + way) // SPACING for way in ways}) for along in chunk)
        for start in (self.start_in(x, z) for x in xs for z in zs):
            if all(abs(a - b) <= STRUCTURE_REACH for a, b in zip(start.chunk, chunk, strict=True)):
                yield from ((start.structure, each) for each in self._plan(start).get(chunk, ()))

    def _choose_start(self, x: int, z: int) -> Start:
        """A bastion cannot be in the deltas, so there it is always a fortress."""
        dice = Random(f"{self._seed} complex {x} {z}")
        x, z = (SPACING * along + dice.randrange(SPACING - SEPARATION) for along in (x, z))
        biome = self._land.biomes(np.array([16 * x]), np.array([16 * z])).item()
        is_fortress = dice.random() < FORTRESS_SHARE or biome == Biome.BASALT_DELTAS
        return Start(FORTRESS if is_fortress else BASTION, (x, z))

    def _make_plan(self, start: Start) -> dict[Chunk, list[Piece]]:
        by_chunk = defaultdict(list)
        for piece in self.pieces_of(start):
            for chunk in piece.chunks():
                by_chunk[chunk].append(piece)
        return by_chunk

    def _part(self, chunk_x: int, chunk_z: int) -> tuple[Tile, tuple[slice, slice]]:
        (tile_x, x), (tile_z, z) = divmod(16 * chunk_x, SIDE), divmod(16 * chunk_z, SIDE)
        x, z = x + MARGIN, z + MARGIN
        return self._tile(tile_x, tile_z), (slice(z, z + 16), slice(x, x + 16))

    def _make_tile(self, x: int, z: int) -> Tile:
        tile = self._land.tile(Area(SIDE * x, SIDE * z, SIDE).grown(MARGIN))
        self._ores.embed(tile)
        self._cover.add(tile)
        return tile

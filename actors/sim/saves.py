"""A part of a saved world as a client's terrain, for pictures with no server."""

import itertools
import os
from collections.abc import Iterable

from actors.game import GameData, Vec3
from actors.sim.server.terrain import (
    AnvilTerrain,
    WorldFileError,
    biome_ids,
    by_section,
)
from actors.world import Terrain

__all__ = ["WorldFileError", "read_terrain", "terrain_from"]


def read_terrain(
    game: GameData, folder: str | os.PathLike[str], middle: Vec3, reach: float
) -> Terrain:
    """The finished chunks within `reach`, of a world or its region folder.

    It blocks. Raises `WorldFileError`, also if the save lacks `middle`.
    """
    saved = AnvilTerrain(game, folder)
    if saved.column(*middle.cell.chunk) is None:
        known = ",".join(map(str, saved.spawn()))
        raise WorldFileError(f"{folder}: {middle.cell} has not been generated; {known} has")
    low, high = (middle.offset(way, 0, way).cell.chunk for way in (-reach, reach))
    chunks = itertools.product(range(low[0], high[0] + 1), range(low[1], high[1] + 1))
    return terrain_from(game, saved, chunks)


def terrain_from(game: GameData, saved: AnvilTerrain, chunks: Iterable[tuple[int, int]]) -> Terrain:
    """Those of `chunks` that are finished."""
    terrain = Terrain(game.blocks, saved.heights[0], len(saved.heights), list(biome_ids(game)))
    for chunk in chunks:
        if (column := saved.column(*chunk)) is not None:
            sections = column.reshape(-1, 16, 16, 16)
            packed = tuple(s.item(0) if s.min() == s.max() else s.copy() for s in sections)
            terrain.load(chunk, packed, by_section(saved.biomes(*chunk)))
    return terrain

"""Biomes, for the sources of chunks that have more than one."""

import functools
from collections.abc import Mapping
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from actors.game import GameData
from actors.sim.server.datapack import data_pack

Biomes = NDArray[np.uint16]


@runtime_checkable
class HasBiomes(Protocol):
    def biomes(self, chunk_x: int, chunk_z: int) -> Biomes:
        """One of `biome_ids` for every 4 x 4 x 4 blocks, indexed like a column."""


@functools.cache
def biome_ids(game: GameData) -> Mapping[str, int]:
    """In the order of the registry."""
    return {name: id_ for id_, name in enumerate(data_pack(game).registries["worldgen/biome"])}


def by_section(biomes: Biomes) -> tuple[int | Biomes, ...]:
    """From the bottom up: one id throughout, or 4 x 4 x 4."""
    sections = biomes.reshape(-1, 4, 4, 4)
    uniform = sections.min(axis=(1, 2, 3)) == sections.max(axis=(1, 2, 3))
    return tuple(
        cells.item(0) if same else cells for cells, same in zip(sections, uniform, strict=True)
    )

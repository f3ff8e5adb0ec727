"""What every source of chunks has in common."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from actors.game import Vec3

MIN_Y, HEIGHT = -64, 384
"""Of the overworld."""

Cell = tuple[int, int, int]
Chunk = tuple[int, int]
Column = NDArray[np.uint16]


class Terrain(Protocol):
    """A world as it is before anyone plays in it."""

    def column(self, chunk_x: int, chunk_z: int) -> Column | None:
        """A fresh array of block state ids, indexed [y - min_y, z, x]; None if no such chunk."""

    def spawn(self) -> tuple[int, int, int]:
        """A feet cell on dry solid ground, near trees if the world has any."""


@runtime_checkable
class HasLoot(Protocol):
    def loot_table(self, cell: tuple[int, int, int]) -> str | None:
        """That of a container there which nobody has opened, such as "chests/simple_dungeon"."""


@runtime_checkable
class HasSpawners(Protocol):
    def spawner_kind(self, cell: tuple[int, int, int]) -> str | None:
        """The mob of a spawner that the terrain has there, such as "blaze"."""


@runtime_checkable
class HasEntities(Protocol):
    def entities(self, chunk: Chunk) -> Sequence[tuple[str, Vec3]]:
        """The kind and the feet of each entity that the chunk starts with."""


@runtime_checkable
class HasStrongholds(Protocol):
    def nearest_stronghold(self, x: float, z: float) -> Chunk:
        """The chunk of its start, to whose corner eyes of ender fly."""


@runtime_checkable
class HasStructures(Protocol):
    def is_inside(self, structure: str, cell: Cell) -> bool:
        """Whether the cell is in a piece of one, such as "fortress" or "bastion_remnant"."""

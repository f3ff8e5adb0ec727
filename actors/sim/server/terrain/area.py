"""A rectangle of the world's columns."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


@frozen
class Area:
    """A square whose lowest corner is the block (x, z). Its arrays are [z, x] or [y, z, x]."""

    x: int
    z: int
    size: int

    @property
    def xs(self) -> Ints:
        return np.arange(self.x, self.x + self.size, dtype=np.int64)

    @property
    def zs(self) -> Ints:
        return np.arange(self.z, self.z + self.size, dtype=np.int64)

    def grown(self, margin: int) -> "Area":
        return Area(self.x - margin, self.z - margin, self.size + 2 * margin)

    def holds(self, xs: Ints, zs: Ints) -> Mask:
        x, z = xs - self.x, zs - self.z
        return (np.minimum(x, z) >= 0) & (np.maximum(x, z) < self.size)

    def cells(self, pitch: int) -> tuple[Ints, Ints]:
        """The x and z indices of the squares, `pitch` blocks wide, that overlap this one."""
        last = self.size - 1
        return (
            np.arange(self.x // pitch, (self.x + last) // pitch + 1, dtype=np.int64),
            np.arange(self.z // pitch, (self.z + last) // pitch + 1, dtype=np.int64),
        )

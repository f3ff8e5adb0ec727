"""Tunnels and caverns."""

import numpy as np
from numpy.typing import NDArray

from actors.sim.server.terrain.area import Area, Ints, Mask
from actors.sim.server.terrain.base import MIN_Y
from actors.sim.server.terrain.landscape import BEDROCK_LAYERS
from actors.sim.server.terrain.materials import Cells, Material
from actors.sim.server.terrain.noise import Floats, Noise, weights_between

# Every hollow below this y is full of lava, so none of it has anywhere to flow.
LAVA_LEVEL = -54
STEP = 4  # Blocks between samples of the noise.
UNIT = 256  # Samples are rounded to whole numbers of 1 / UNIT.

# By rising y: (up to this y, tunnel width, the noise value above which there is cavern).
_PROFILE = (
    (-60, 0.02, 0.9),
    (-52, 0.045, 0.60),
    (-12, 0.05, 0.42),
    (40, 0.08, 0.56),
    (48, 0.075, 0.66),
    (320, 0.07, 2.0),
)


class Caves:
    def __init__(self, seed: int) -> None:
        wavelengths = [(52, 84, 84), (60, 70, 70), (60, 78, 78), (30, 56, 56), (10, 12, 12)]
        self._noise = Noise(seed, "caves", wavelengths)
        self._limits, self._widths, self._caverns = np.array(_PROFILE).T

    def carve(self, cells: Cells, area: Area, ceiling: Ints) -> None:
        """Hollow out `cells`, between the bedrock and `ceiling`."""
        layers = int(ceiling.max()) - MIN_Y + 1
        y = np.arange(MIN_Y, MIN_Y + layers)[:, None, None]
        hollow = self.hollows(area, layers) & (y <= ceiling)
        hollow[:BEDROCK_LAYERS] = False
        cells[:layers][hollow] = Material.AIR
        deepest = LAVA_LEVEL - MIN_Y
        cells[:deepest][hollow[:deepest]] = Material.LAVA

    def hollows(self, area: Area, layers: int) -> Mask:
        xs, zs = (np.append(cells, cells[-1] + 1) * STEP for cells in area.cells(STEP))
        ys = np.arange(MIN_Y, MIN_Y + layers + STEP, STEP, dtype=np.int64)
        *sheets, rooms, rough = self._noise.sample(ys, zs, xs)
        band = np.searchsorted(self._limits, ys)[:, None, None]
        width, threshold = self._widths[band], self._caverns[band]

        # A tunnel follows the line where any two of three fields are zero. Where all three are,
        # tunnels cross, which makes a network rather than separate loops.
        a, b, c = (np.square(_spread((field + 0.1 * rough) / width, area)) for field in sheets)
        tunnels = np.minimum(a + np.minimum(b, c), b + c) < UNIT * UNIT
        caverns = _spread(rooms + 0.2 * rough - threshold, area) > 0
        hollow: Mask = tunnels | caverns
        return hollow[:layers]


def _spread(samples: Floats, area: Area) -> NDArray[np.float32]:
    """Interpolate from every STEP blocks to every block, in UNITs."""
    along_z = weights_between(area.z, area.size, samples.shape[1], STEP)
    along_x = weights_between(area.x, area.size, samples.shape[2], STEP)
    planes = (along_z @ np.rint(samples * UNIT) @ along_x.T).astype(np.float32)
    parts = (np.arange(STEP, dtype=np.float32) / STEP)[:, None, None]
    blocks = (planes[1:] - planes[:-1])[:, None] * parts
    blocks += planes[:-1, None]
    return blocks.reshape(-1, area.size, area.size)

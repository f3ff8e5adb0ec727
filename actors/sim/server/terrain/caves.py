"""Tunnels and caverns."""

import numpy as np

from actors.sim.server.terrain.area import Area, Ints, Mask
from actors.sim.server.terrain.base import MIN_Y
from actors.sim.server.terrain.landscape import BEDROCK_LAYERS
from actors.sim.server.terrain.materials import Cells, Material
from actors.sim.server.terrain.noise import Floats, Noise, stretch

# Every hollow below this y is full of lava, so none of it has anywhere to flow.
LAVA_LEVEL = -54
STEP = 4  # Blocks between samples of the noise.

# By rising y: (up to this y, tunnel width, the noise value above which there is cavern).
_PROFILE = (
    (-60, 0.02, 0.9),
    (-52, 0.05, 0.60),
    (-4, 0.062, 0.42),
    (12, 0.075, 0.52),
    (40, 0.088, 0.54),
    (48, 0.088, 0.66),
    (320, 0.088, 2.0),
)


class Caves:
    def __init__(self, seed: int) -> None:
        wavelengths = [(44, 76, 76), (52, 60, 60), (52, 68, 68), (30, 56, 56), (12, 14, 14)]
        self._noise = Noise(seed, "caves", wavelengths)
        self._limits, self._widths, self._caverns = np.array(_PROFILE).T

    def carve(self, cells: Cells, area: Area, ceiling: Ints) -> None:
        """Hollow out `cells`, between the bedrock and `ceiling`."""
        layers = int(ceiling.max()) - MIN_Y + 1
        y = np.arange(MIN_Y, MIN_Y + layers)[:, None, None]
        hollow = self._hollows(area, layers) & (y <= ceiling)
        hollow[:BEDROCK_LAYERS] = False
        cells[:layers][hollow] = Material.AIR
        deepest = LAVA_LEVEL - MIN_Y
        cells[:deepest][hollow[:deepest]] = Material.LAVA

    def _hollows(self, area: Area, layers: int) -> Mask:
        xs, zs = (np.append(cells, cells[-1] + 1) * STEP for cells in area.cells(STEP))
        ys = np.arange(MIN_Y, MIN_Y + layers + STEP, STEP, dtype=np.int64)
        spine, left, right, rooms, rough = self._noise.sample(ys, zs, xs)
        band = np.searchsorted(self._limits, ys)[:, None, None]
        width, threshold = self._widths[band], self._caverns[band]

        def spread(coarse: Floats) -> Floats:
            x, z = area.x % STEP, area.z % STEP
            wide = stretch(coarse, 2, STEP)[:, :, x : x + area.size]
            flat = stretch(wide, 1, STEP)[:, z : z + area.size]
            return stretch(flat, 0, STEP)[:layers]

        # A tunnel follows the line where two fields are both zero. The two families of tunnels
        # lie in one sheet, so they cross, and form a network rather than separate loops.
        sheet, first, second = (
            np.square(spread((field + 0.06 * rough) / width)) for field in (spine, left, right)
        )
        tunnels = sheet + np.minimum(first, second) < 1
        return tunnels | (spread(rooms + 0.16 * rough - threshold) > 0)

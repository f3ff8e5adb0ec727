"""Randomness as a pure function of the seed and a position.

Results must be the same on every platform, which rules out trigonometry and numpy's generators.
Matrix products add in any order, so they are only given numbers whose sums need no rounding.
"""

import functools
import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from actors.sim.server.terrain.area import Ints

Floats = NDArray[np.float64]

_STRIDES = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F)
_WEIGHT_UNIT = 4096
_GRADIENT_UNIT = 92
_REMEMBERED_AXES = 64
"""The chunks of a row share the weights along two axes, and those of the next row the third."""


class Dice:
    """One named stream of random numbers, addressed by up to four integers."""

    def __init__(self, seed: int, purpose: str) -> None:
        digest = hashlib.sha256(f"{seed} {purpose}".encode()).digest()
        self._key = np.frombuffer(digest, "<u8", count=1).astype(np.uint64)

    def roll(self, *coordinates: ArrayLike) -> Ints:
        """63 random bits for each point of the broadcast coordinates."""
        bits = self._key
        for stride, values in zip(_STRIDES[: len(coordinates)], coordinates, strict=True):
            bits = bits + np.array(values, np.int64, ndmin=1).view(np.uint64) * np.uint64(stride)
        # SplitMix64's finaliser.
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return ((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)).view(np.int64)


class Noise:
    """Several independent fields of gradient noise, evaluated together.

    `wavelengths` has a row per field and a column per axis, in blocks. Values lie within about
    +-1, and mostly within +-0.3. With `smear`, slopes along the first axis start afresh every so
    many blocks, as in the game's blended noise, which makes ledges and overhangs.
    """

    def __init__(
        self, seed: int, purpose: str, wavelengths: Sequence[Sequence[int]], smear: int = 0
    ) -> None:
        self._dice, self._smear = Dice(seed, purpose), smear
        self._wavelengths = np.array(wavelengths, np.int64)
        fields, axes = self._wavelengths.shape
        self._fields = np.arange(fields).reshape(-1, *[1] * axes)
        # Gradient noise is zero on its lattice, so each field gets a lattice of its own.
        shifts = Dice(seed, f"{purpose} shift").roll(np.arange(fields)[:, None], np.arange(axes))
        self._shifts = shifts % self._wavelengths
        self._weights = functools.lru_cache(_REMEMBERED_AXES)(self._weigh)

    def sample(self, *axes: Ints) -> Floats:
        """Every field on the grid that the ascending `axes` span, indexed [field, *axes]."""
        count, fields = len(axes), len(self._fields)
        along = (self._weights(axis, tuple(each.tolist())) for axis, each in enumerate(axes))
        lattices, weights = zip(*along, strict=True)
        bits = self._dice.roll(self._fields, *lattices)
        # Each component of the gradients is blended along one axis after another.
        values = np.stack([bits >> 8 * axis & 255 for axis in range(count)]) - 127.5
        for weight in weights:
            values = values.reshape(count, fields, weight.shape[2], -1).swapaxes(2, 3) @ weight
        total: Floats = values.sum(axis=0) / (_GRADIENT_UNIT * _WEIGHT_UNIT**count)
        return total.reshape(fields, *map(len, axes))

    def _weigh(self, axis: int, positions: tuple[int, ...]) -> tuple[Ints, Floats]:
        """The lattice points around `positions`; weights by [component, field, point, position]."""
        fields, count = self._wavelengths.shape
        wavelength = self._wavelengths[:, axis, None, None]
        shifted = np.array(positions) + self._shifts[:, axis, None, None]
        reach = (positions[-1] - positions[0]) // int(wavelength.min()) + 3
        points = shifted[:, :, :1] // wavelength + np.arange(reach)[:, None]
        offset = (shifted - points * wavelength) / wavelength
        distance = np.minimum(np.abs(offset), 1)
        fade = _WEIGHT_UNIT * (1 - distance * distance * (3 - 2 * distance))
        if self._smear and axis == 0:
            passed = np.minimum(shifted % wavelength, positions) // self._smear * self._smear
            offset -= passed / wavelength
        weights = np.stack([fade * offset if each == axis else fade for each in range(count)])
        shape = [-1 if each == axis else 1 for each in range(count)]
        return points.reshape(fields, *shape), np.rint(weights)


def ramp(values: Floats, start: float, end: float | Floats) -> Floats:
    """A smooth rise from 0 at `start` to 1 at `end`."""
    part = np.clip((values - start) / (end - start), 0, 1)
    return part * part * (3 - 2 * part)


@functools.lru_cache(_REMEMBERED_AXES)
def weights_between(start: int, size: int, samples: int, step: int) -> Floats:
    """By [block, sample], to interpolate from every `step` blocks to every block. Shared."""
    blocks = np.arange(size)[:, None] + start % step
    weights: Floats = np.maximum(1 - np.abs(blocks / step - np.arange(samples)), 0)
    return weights

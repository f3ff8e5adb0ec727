"""Randomness as a pure function of the seed and a position.

Only integer hashing and elementwise IEEE arithmetic are used. Trigonometry, matrix products and
numpy's generators may each give other results on another platform or release.
"""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from actors.sim.server.terrain.area import Ints

Floats = NDArray[np.float64]

_STRIDES = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F)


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
    +-1, with a standard deviation near 0.3.
    """

    def __init__(self, seed: int, purpose: str, wavelengths: Sequence[Sequence[int]]) -> None:
        self._dice = Dice(seed, purpose)
        self._wavelengths = np.array(wavelengths, np.int64)
        fields, axes = self._wavelengths.shape
        self._fields = np.arange(fields).reshape(-1, *[1] * axes)
        # Gradient noise is zero on its lattice, so each field gets a lattice of its own.
        shifts = Dice(seed, f"{purpose} shift").roll(np.arange(fields)[:, None], np.arange(axes))
        self._shifts = shifts % self._wavelengths

    def sample(self, *axes: Ints) -> Floats:
        """Every field on the grid that `axes` span, indexed [field, *axes]."""
        count = len(axes)
        cells, offsets = [], []
        weight: Floats = np.ones(1)
        for axis, positions in enumerate(axes):
            # Arrays are laid out [corner of each axis..., field, position on each axis...].
            wavelength = self._wavelengths[:, axis].reshape(self._fields.shape)
            shift = self._shifts[:, axis].reshape(self._fields.shape)
            corner = _along(np.arange(2), axis, 2 * count + 1)
            cell, within = np.divmod(_along(positions, axis, count) + shift, wavelength)
            offset = within / wavelength - corner
            distance = np.abs(offset)
            weight = weight * (1 - distance * distance * (3 - 2 * distance))
            cells.append(cell + corner)
            offsets.append(offset)
        bits = self._dice.roll(self._fields, *cells)
        values = weight * sum(
            ((bits >> 8 * axis & 255) - 127.5) * (offset / 92)
            for axis, offset in enumerate(offsets)
        )
        for _ in axes:
            values = values[0] + values[1]
        return values


def stretch(values: Floats, axis: int, factor: int) -> Floats:
    """Interpolate `factor` samples from each value towards the next, which drops the last."""
    moved = np.moveaxis(values, axis, 0)
    low, rise = moved[:-1, None], (moved[1:] - moved[:-1])[:, None]
    steps = (np.arange(factor) / factor).reshape(-1, *[1] * (values.ndim - 1))
    return np.moveaxis((low + rise * steps).reshape(-1, *moved.shape[1:]), 0, axis)


def _along(values: Ints, axis: int, dimensions: int) -> Ints:
    return values.reshape([-1 if each == axis else 1 for each in range(dimensions)])

"""Sets of cells in a box 64 wide, as bits: a word for each row, indexed [y, z], with x along it."""

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.uint64]

WIDTH = 64
Y, Z, X = 0, 1, 2
LEVEL = ((X, Z), (Z, X))
"""Each level axis, with the one across it."""


def pack(flags: NDArray[np.bool_]) -> Cells:
    return np.packbits(flags, bitorder="little").view("<u8").reshape(flags.shape[:X])


def unpack(cells: Cells) -> NDArray[np.bool_]:
    rows = np.ascontiguousarray(cells, "<u8")[..., None].view(np.uint8)
    return np.unpackbits(rows, axis=X, bitorder="little").view(np.bool_)


def moved(cells: Cells, axis: int, by: int) -> Cells:
    if axis == X:
        return cells << np.uint64(by) if by >= 0 else cells >> np.uint64(-by)
    result = np.zeros(cells.shape, np.uint64)
    kept, target = slice(None, -by or None), slice(by, None)
    if by < 0:
        kept, target = slice(-by, None), slice(None, by)
    if axis == Y:
        result[target] = cells[kept]
    else:
        result[:, target] = cells[:, kept]
    return result


def swept(cells: Cells, axis: int, by: int) -> Cells:
    """The cells, and all that they pass as they move that far."""
    way, done = (1 if by > 0 else -1), 0
    while done < abs(by):
        step = min(done + 1, abs(by) - done)
        cells, done = cells | moved(cells, axis, way * step), done + step
    return cells


def around(cells: Cells, level: int, height: int | None = None) -> Cells:
    """Each cell grown into a box."""
    if cells.any():
        for axis, by in ((X, level), (Z, level), (Y, level if height is None else height)):
            cells = swept(swept(cells, axis, by), axis, -by)
    return cells


def touching(cells: Cells) -> Cells:
    """The cells, and those that share a face with one."""
    result = cells
    for axis in (X, Y, Z):
        result = result | moved(cells, axis, 1) | moved(cells, axis, -1)
    return result


def filling(cells: Cells, *sides: tuple[int, int]) -> Cells:
    """The cells that are part of a full box with these sides, each an axis and a length."""
    for axis, length in sides:
        for _ in range(length - 1):
            cells = cells & moved(cells, axis, -1)
        if not cells.any():
            return cells
    for axis, length in sides:
        cells = swept(cells, axis, length - 1)
    return cells


def between(cells: Cells, ends: Cells, axis: int, most: int) -> Cells:
    """The cells in runs of at most `most` along the axis, with one of `ends` at each end."""
    found, run = np.zeros_like(cells), cells & moved(ends, axis, 1)
    for length in range(1, most + 1):
        found |= swept(run & moved(ends, axis, -1), axis, 1 - length)
        run = moved(run, axis, 1) & cells
    return found


def spread(cells: Cells, through: Cells, steps: int) -> Cells:
    """From face to face."""
    for _ in range(steps):
        more = touching(cells) & through & ~cells
        if not more.any():
            break
        cells = cells | more
    return cells


def dropped(cells: Cells, through: Cells) -> Cells:
    """The cells, and what is straight under them for as far as it is one of `through`."""
    step = 1
    while step < len(cells):
        cells = cells | (moved(cells, Y, -step) & through)
        through, step = through & moved(through, Y, -step), 2 * step
    return cells

"""The sets of bits against the same rules written cell by cell."""

import numpy as np
import pytest

from actors.gate import grid
from actors.gate.grid import X, Y, Z, pack, unpack


def scattered(seed, share):
    return np.random.default_rng(seed).random((12, 6, grid.WIDTH)) < share


def shifted(flags, axis, by):
    result = np.zeros_like(flags)
    for at in np.argwhere(flags):
        at[axis] += by
        if 0 <= at[axis] < flags.shape[axis]:
            result[tuple(at)] = True
    return result


@pytest.mark.parametrize("axis", [X, Y, Z])
@pytest.mark.parametrize("by", [-5, -1, 0, 2, 4])
def test_cells_move_and_sweep_along_each_axis(axis, by):
    flags = scattered(1, 0.02)
    passed = [shifted(flags, axis, step) for step in range(min(by, 0), max(by, 0) + 1)]
    assert (unpack(grid.moved(pack(flags), axis, by)) == shifted(flags, axis, by)).all()
    assert (unpack(grid.swept(pack(flags), axis, by)) == np.any(passed, axis=0)).all()


def test_a_drop_goes_as_far_as_the_way_is_clear():
    cells, through = scattered(2, 0.05), scattered(3, 0.85)
    wanted = cells.copy()
    for y in reversed(range(len(cells) - 1)):
        wanted[y] |= wanted[y + 1] & through[y]
    assert (unpack(grid.dropped(pack(cells), pack(through))) == wanted).all()

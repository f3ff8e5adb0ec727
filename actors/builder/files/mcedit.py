"""Blocks from before 1.13, when each was an id and four bits of data."""

import functools
from collections.abc import Mapping

import attrs
import numpy as np

from actors.builder.blueprint import Wanted, doubles_in, split_state, with_cells
from actors.builder.files.entities import Compound
from actors.builder.grid import Grid, Indices
from actors.game import BlockPos, Blocks, Face
from actors.game.bundle import read_legacy_blocks
from actors.game.dyes import COLOURS

_table = functools.cache(read_legacy_blocks)


def numbers_of(root: Compound, count: int) -> Indices:
    """Each is 16 times the id, plus the data. Raises ValueError."""
    ids, data = (np.frombuffer(root[key].tobytes(), np.uint8) for key in ("Blocks", "Data"))
    if len(ids) != count or len(data) != count:
        raise ValueError(f"it holds {min(len(ids), len(data))} blocks, and its size takes {count}")
    numbers = (ids.astype(np.uint16) << 4 | data & 15).astype(np.uint16, copy=False)
    if "AddBlocks" in root:  # Four more bits of each id, two to a byte.
        added = np.frombuffer(root["AddBlocks"].tobytes(), np.uint8)[:count]
        high = np.stack([added & 15, added >> 4], axis=1).ravel()[:count]
        numbers[: len(high)] |= high.astype(np.uint16) << 12
    return numbers


def state_of(number: int) -> tuple[str, Mapping[str, str]]:
    """An id that the game never had is named `legacy:300`, so that it can be substituted."""
    block, data = divmod(number, 16)
    # The highest bit is often a passing flag, and the torch that stands has the data 5.
    found = (_table().get(f"{block}:{each}") for each in (data, data & 7, 0, 5, 2))
    return split_state(next(filter(None, found), f"legacy:{block}"))


def completed(
    blocks: Blocks, grid: Grid[Wanted], tiles: Mapping[BlockPos, Compound]
) -> Grid[Wanted]:
    """Only a door's top knew its hinge, and only the bottom the rest. A bed's colour lay apart."""
    cells = doubles_in(grid)
    for cell, wanted in list(cells.items()):
        above = cell.beside(Face.UP)
        top = cells.get(above)
        if wanted.properties.get("half") == "lower" and top and top.is_second_half:
            hinge = {
                key: top.properties[key]
                for key in top.properties.keys() & wanted.block.properties.keys() & {"hinge"}
            }
            cells[cell] = wanted.having(**hinge)
            cells[above] = wanted.having(**hinge, half="upper")
        elif wanted.block.name == "red_bed" and "color" in tiles.get(cell, ()):
            bed = blocks.named(f"{COLOURS[tiles[cell]['color'] & 15]}_bed")
            cells[cell] = attrs.evolve(wanted, block=bed)
    return with_cells(grid, cells)

"""The formats that are NBT. In each, the lowest north-west corner becomes the origin."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from actors.builder.blueprint import (
    MOST_CELLS,
    ORIGIN,
    BadBlueprint,
    Palette,
    Wanted,
    blank,
    check_size,
    size_between,
    split_state,
)
from actors.builder.files import mcedit
from actors.builder.files.entities import Compound, Placed, with_entities
from actors.builder.files.packing import from_longs, from_varints
from actors.builder.grid import Grid, Indices, slices
from actors.builder.substitutes import Substitutes
from actors.game import BlockPos

State = tuple[str, Mapping[str, str]]

_MOST_REGIONS = 1024


def read_schematic(substitutes: Substitutes, root: Compound) -> Grid[Wanted]:
    root = root.get("Schematic", root)
    if "Regions" in root:
        return _litematic(substitutes, list(root["Regions"].values()))
    if "size" in root:
        return _structure(substitutes, root)
    if "Materials" in root:
        return _mcedit(substitutes, root)
    if "Width" in root:
        return _sponge(substitutes, root)
    raise BadBlueprint("it is not a Sponge schematic, an MCEdit one, a litematic or a structure")


def _sponge(substitutes: Substitutes, root: Compound) -> Grid[Wanted]:
    if (version := root["Version"]) not in (1, 2, 3):
        raise BadBlueprint(f"it is a Sponge schematic of version {version}; we read 1 to 3")
    size, palette = _size_of(root), Palette()
    holder, key = (root["Blocks"], "Data") if version == 3 else (root, "BlockData")
    states = {number: split_state(text) for text, number in holder["Palette"].items()}
    numbers = from_varints(holder[key], math.prod(size))
    grid = Grid(ORIGIN, _indices(substitutes, palette, states.get, numbers, size), palette.kinds)
    tiles = holder.get("BlockEntities", holder.get("TileEntities", ()))
    entities = [
        (_cell(each["Pos"]), each | each.get("Data", {})) for each in root.get("Entities", ())
    ]
    if version < 3:
        # WorldEdit gives entities where they were in the world, and others count from the corner.
        back = [-at for at in _cell(root.get("Offset", ORIGIN))]
        if all(cell.offset(*back) in grid for cell, _ in entities):
            entities = [(cell.offset(*back), each) for cell, each in entities]
    placed = [(_cell(each["Pos"]), each | each.get("Data", {})) for each in tiles]
    return with_entities(grid, placed, entities)


def _mcedit(substitutes: Substitutes, root: Compound) -> Grid[Wanted]:
    if root["Materials"] != "Alpha":
        raise BadBlueprint("it is an MCEdit schematic of the Classic or Pocket edition")
    size, palette = _size_of(root), Palette()
    numbers = mcedit.numbers_of(root, math.prod(size))
    indices = _indices(substitutes, palette, mcedit.state_of, numbers, size)
    tiles = [(_xyz(each), each) for each in root.get("TileEntities", ())]
    grid = mcedit.completed(substitutes.blocks, Grid(ORIGIN, indices, palette.kinds), dict(tiles))
    return with_entities(grid, tiles, ())


def _litematic(substitutes: Substitutes, regions: list[Compound]) -> Grid[Wanted]:
    boxes = [_box_of(region) for region in regions]
    if len(boxes) > _MOST_REGIONS or sum(math.prod(size) for _, size in boxes) > 2 * MOST_CELLS:
        raise BadBlueprint("it is too large: it has too many regions, or they overlap too much")
    if not boxes:
        raise BadBlueprint("the blueprint is empty: it has no region")
    corners = [at for low, size in boxes for at in (low, low.offset(*size).offset(-1, -1, -1))]
    first, last = (BlockPos(*map(end, zip(*corners, strict=True))) for end in (min, max))
    indices, palette = blank(size_between(first, last)), Palette()
    tiles: list[Placed] = []
    entities: list[Placed] = []
    for region, (low, size) in zip(regions, boxes, strict=True):
        states = _listed(region["BlockStatePalette"])
        numbers = from_longs(region["BlockStates"], len(states), math.prod(size))
        part = _indices(substitutes, palette, states.get, numbers, size)
        there = indices[slices(first, low, low.offset(*size).offset(-1, -1, -1))]
        np.copyto(there, part, where=part > 0)
        # Blocks count from a region's lowest corner, and entities from its position.
        corner, start = (
            at.offset(-first.x, -first.y, -first.z) for at in (low, _xyz(region["Position"]))
        )
        tiles += [(corner.offset(*_xyz(each)), each) for each in region.get("TileEntities", ())]
        entities += [(start.offset(*_cell(e["Pos"])), e) for e in region.get("Entities", ())]
    return with_entities(Grid(ORIGIN, indices, palette.kinds), tiles, entities)


def _box_of(region: Compound) -> tuple[BlockPos, BlockPos]:
    """One of negative size reaches back from its position, and is still stored low to high."""
    start, span = _xyz(region["Position"]), _xyz(region["Size"])
    check_size(size := BlockPos(*map(abs, span)))
    return start.offset(*(min(length + 1, 0) for length in span)), size


def _structure(substitutes: Substitutes, root: Compound) -> Grid[Wanted]:
    size, palette = _cell(root["size"]), Palette()
    states = _listed(root["palettes"][0] if "palettes" in root else root["palette"])
    indices, cells = blank(size), [_cell(entry["pos"]) for entry in root["blocks"]]
    for cell in cells:
        if not all(0 <= at < length for at, length in zip(cell, size, strict=True)):
            raise ValueError(f"the block at {cell} is outside its size, {size}")
    numbers = np.array([int(entry["state"]) for entry in root["blocks"]], np.uint16)
    x, y, z = np.array(cells, np.intp).reshape(-1, 3).T
    row = BlockPos(len(cells), 1, 1)
    indices[y, z, x] = _indices(substitutes, palette, states.get, numbers, row).ravel()
    tiles = [(_cell(each["pos"]), each["nbt"]) for each in root["blocks"] if "nbt" in each]
    entities = [(_cell(each["blockPos"]), each["nbt"]) for each in root.get("entities", ())]
    return with_entities(Grid(ORIGIN, indices, palette.kinds), tiles, entities)


def _indices(
    substitutes: Substitutes,
    palette: Palette,
    state_of: Callable[[int], State | None],
    numbers: Indices,
    size: BlockPos,
) -> Indices:
    """Ours for a file's `numbers`. Only the blocks that it uses need to exist."""
    table = np.zeros(1 << 16, np.uint16)
    table[numbers] = 1
    for number in np.flatnonzero(table).tolist():
        if (state := state_of(number)) is None:
            raise ValueError(f"block number {number} is not in its palette")
        table[number] = palette.index(substitutes.saved(*state))
    return table[numbers].reshape(size.y, size.z, size.x)


def _size_of(root: Compound) -> BlockPos:
    check_size(size := BlockPos(*(root[side] & 0xFFFF for side in ("Width", "Height", "Length"))))
    return size


def _listed(entries: Iterable[Compound]) -> dict[int, State]:
    return dict(enumerate((entry["Name"], entry.get("Properties", {})) for entry in entries))


def _cell(numbers: Any) -> BlockPos:
    return BlockPos(*map(math.floor, numbers[:4]))


def _xyz(compound: Compound) -> BlockPos:
    return _cell([compound[axis] for axis in "xyz"])

"""Blueprint files: text, Sponge schematics, Litematica's, and the game's own structures."""

import math
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from actors.builder import blueprint
from actors.builder.blueprint import BadBlueprint, Blueprint, Wanted, check_size
from actors.builder.text import parse_text
from actors.game import BlockPos, Blocks, UnknownName
from actors.protocol import nbt
from actors.protocol.errors import LimitExceeded, ProtocolError
from actors.runtime.files import read_text

LARGEST_FILE = 8 << 20
"""In bytes, packed or unpacked."""
_MOST_TAGS = 1 << 20
_GZIP, _COMPOUND = b"\x1f\x8b", b"\x0a\x00"
_BINARY_SUFFIXES = (".schem", ".schematic", ".litematic", ".nbt")
_ORIGIN = BlockPos(0, 0, 0)

Compound = Mapping[str, Any]
Cells = dict[BlockPos, Wanted]


def read_file(blocks: Blocks, path: Path) -> Blueprint:
    """By what it holds, whatever its name. Raises `BadBlueprint` or `BrokenFile`. It blocks."""
    try:
        return _read(blocks, path)
    except BadBlueprint as error:
        raise BadBlueprint(f"{path.name}: {error.why}", hint=error.hint) from None


def _read(blocks: Blocks, path: Path) -> Blueprint:
    try:
        if not path.is_file():
            raise BadBlueprint("there is no such file", hint="give a file in the workspace")
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadBlueprint(f"it cannot be read: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise _too_large()
    if data.startswith(_GZIP):
        return parse_nbt(blocks, _inflate(data))
    if path.suffix.lower() in _BINARY_SUFFIXES:
        if not data.startswith(_COMPOUND):
            raise BadBlueprint("it is not a Java Edition NBT file")
        return parse_nbt(blocks, data)
    return parse_text(blocks, read_text(path) or "", needs_end=True)


def _inflate(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        inflated = stream.decompress(data, LARGEST_FILE + 1)
    except zlib.error as error:
        raise BadBlueprint(f"it is damaged: {error}") from None
    if len(inflated) > LARGEST_FILE:
        raise _too_large()
    if not stream.eof:
        raise BadBlueprint("it is cut short")
    return inflated


def _too_large() -> BadBlueprint:
    return BadBlueprint(f"it is too large: over {LARGEST_FILE >> 20} MiB unpacked")


def parse_nbt(blocks: Blocks, data: bytes) -> Blueprint:
    """The lowest north-west corner becomes the origin. Raises `BadBlueprint`."""
    try:
        root = nbt.Reader(data, 0, _MOST_TAGS, len(data), array_views=True).root(named=True)
        return _blueprint(blocks, root)
    except LimitExceeded as error:
        raise BadBlueprint(f"it is too large: {error}") from None
    except ProtocolError as error:
        raise BadBlueprint(f"it is cut short or damaged: {error}") from None
    except UnknownName as error:
        raise BadBlueprint(f"this game version lacks one of its blocks: {error}") from None
    except KeyError as error:
        raise BadBlueprint(f"it is damaged: {str(error)[:60]} is missing") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        # Any tag of a foreign file may have any type.
        raise BadBlueprint(f"it is damaged: {str(error)[:120]}") from None


def _blueprint(blocks: Blocks, root: Compound) -> Blueprint:
    root = root.get("Schematic", root)
    if "Regions" in root:
        return _litematic(blocks, root["Regions"].values())
    if "size" in root:
        return _structure(blocks, root)
    if "Materials" in root:
        raise BadBlueprint("it is an MCEdit schematic from before 1.13; save it again as .schem")
    if "Width" in root:
        return _sponge(blocks, root)
    raise BadBlueprint("it is not a Sponge schematic, a litematic or a structure")


def _sponge(blocks: Blocks, root: Compound) -> Blueprint:
    if (version := root["Version"]) not in (1, 2, 3):
        raise BadBlueprint(f"it is a Sponge schematic of version {version}; we read 1 to 3")
    size = BlockPos(*(root[side] & 0xFFFF for side in ("Width", "Height", "Length")))
    check_size(size)
    holder, key = (root["Blocks"], "Data") if version == 3 else (root, "BlockData")
    palette = {index: blueprint.split_state(text) for text, index in holder["Palette"].items()}
    cells = _filled(blocks, _ORIGIN, size, palette, _varints(holder[key], math.prod(size)))
    return blueprint.blueprint_of(cells, _ORIGIN, size.offset(-1, -1, -1))


def _varints(array: Any, count: int) -> list[int]:
    if len(array) > 3 * count:
        raise ValueError(f"it holds more blocks than the {count} of its size")
    numbers, number, shift = [], 0, 0
    for byte in array.tobytes():
        number, shift = number | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            numbers.append(number)
            number = shift = 0
        elif shift > 28:
            raise ValueError("a block's number never ends")
    return numbers


def _litematic(blocks: Blocks, regions: Iterable[Compound]) -> Blueprint:
    cells: Cells = {}
    volume = 0
    for region in regions:
        start, span = ([int(region[key][axis]) for axis in "xyz"] for key in ("Position", "Size"))
        size = BlockPos(*map(abs, span))
        volume += math.prod(size)
        check_size(size)
        # A region of negative size reaches back from its position, and is still stored low to high.
        low = BlockPos(*(at + min(length + 1, 0) for at, length in zip(start, span, strict=True)))
        palette = _listed(region["BlockStatePalette"])
        bits = max(2, (len(palette) - 1).bit_length())
        indices = _unpacked(region["BlockStates"], bits, math.prod(size))
        cells |= _filled(blocks, low, size, palette, indices)
    x, y, z = blueprint.blueprint_of(cells).low
    return blueprint.blueprint_of({at.offset(-x, -y, -z): each for at, each in cells.items()})


def _unpacked(longs: Any, bits: int, count: int) -> list[int]:
    """Unlike in a chunk, a value may straddle two longs."""
    needed = math.ceil(count * bits / 64)
    if len(longs) < needed:
        raise ValueError(f"it holds fewer blocks than the {count} of its size")
    stream = np.unpackbits(longs[:needed].astype("<i8").view(np.uint8), bitorder="little")
    values: list[int] = (stream[: count * bits].reshape(-1, bits) @ (1 << np.arange(bits))).tolist()
    return values


def _structure(blocks: Blocks, root: Compound) -> Blueprint:
    size = BlockPos(*map(int, root["size"]))
    check_size(size)
    palette = _listed(root["palettes"][0] if "palettes" in root else root["palette"])
    indices = {BlockPos(*map(int, entry["pos"])): entry["state"] for entry in root["blocks"]}
    for cell in indices:
        if not all(0 <= at < length for at, length in zip(cell, size, strict=True)):
            raise ValueError(f"the block at {cell} is outside its size, {size}")
    return blueprint.blueprint_of(
        _cells(blocks, palette, indices), _ORIGIN, size.offset(-1, -1, -1)
    )


Palette = Mapping[int, tuple[str, Mapping[str, str]]]


def _listed(entries: Iterable[Compound]) -> Palette:
    return dict(enumerate((entry["Name"], entry.get("Properties", {})) for entry in entries))


def _filled(
    blocks: Blocks, low: BlockPos, size: BlockPos, palette: Palette, indices: list[int]
) -> Cells:
    if len(indices) != math.prod(size):
        raise ValueError(f"it holds {len(indices)} blocks, and its size takes {math.prod(size)}")
    cells = blueprint.box(low, low.offset(*size).offset(-1, -1, -1))
    return _cells(blocks, palette, dict(zip(cells, indices, strict=True)))


def _cells(blocks: Blocks, palette: Palette, indices: Mapping[BlockPos, int]) -> Cells:
    kinds = {}
    for index in dict.fromkeys(indices.values()):
        if index not in palette:
            raise ValueError(f"block number {index} is not in its palette")
        name, properties = palette[index]
        block = blueprint.block_named(blocks, name)
        if block.name != "structure_void":
            # Properties come and go between versions.
            known = {k: v for k, v in properties.items() if v in block.properties.get(k, ())}
            kinds[index] = Wanted(block, known)
    return {cell: kinds[index] for cell, index in indices.items() if index in kinds}

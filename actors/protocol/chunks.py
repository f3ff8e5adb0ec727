"""The block and biome sections inside a chunk packet."""

import functools
from collections.abc import Sequence
from typing import TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import GameData
from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.errors import DecodeError
from actors.protocol.releases import V1_21_5, V26_1

Cells: TypeAlias = int | NDArray[np.uint16]
Palette: TypeAlias = tuple[int, ...] | None
"""The ids that may occur, or None for any."""

Modded: TypeAlias = tuple[NDArray[np.uint16], NDArray[np.uint32]]
"""The flat indices of a section's unknown blocks, and the numbers that the server sent for them."""

_WIDEST = 32  # bits an entry
_BIOME_IDS = np.arange(2**16, dtype=np.uint16)
# The game derives this from its biome count, which is 64 or a little more in every release.
_LEAST_DIRECT_BIOME_BITS = 6
_PAIRS = np.array([(byte & 15, byte >> 4) for byte in range(256)])
_PAIRS_WITHIN = [bytes(np.flatnonzero(_PAIRS.max(axis=1) < n).tolist()) for n in range(17)]
"""By the size of a palette, the bytes whose two entries are both in it."""
_id_bytes = functools.lru_cache(4096)(varint_bytes)


@attrs.frozen(eq=False)
class Section:
    """Sixteen blocks each way. Arrays are indexed [y, z, x]; an int means uniform."""

    blocks: Cells
    biomes: Cells = 0
    palette: Palette = None
    """Of the blocks, as decoded."""
    modded: Modded | None = None


@attrs.frozen
class _Layout:
    side: int
    fewest_bits: int
    most_palette_bits: int  # wider entries are the ids themselves


_BLOCKS = _Layout(side=16, fewest_bits=4, most_palette_bits=8)
_BIOMES = _Layout(side=4, fewest_bits=1, most_palette_bits=3)


def decode_sections(data: bytes, count: int, game: GameData) -> list[Section]:
    """`count` sections from the bottom up, in arrays of their own. Raises `ProtocolError`.

    States that this version lacks become `game.blocks.unknown_state`. Some servers pad the data,
    so bytes after the last section are ignored.
    """
    cursor = Cursor(data)
    counted = game.version.protocol < V1_21_5
    tallies = 4 if game.version.protocol >= V26_1 else 2
    sections: list[Section] = []
    uniform, states = b"", game.blocks.from_wire
    for _ in range(count):
        start = cursor.at
        if uniform and data.startswith(uniform, start):  # as most of the sky does
            cursor.at += len(uniform)
            sections.append(sections[-1])
            continue
        cursor.take(tallies)
        blocks, palette, modded = _read(cursor, _BLOCKS, counted, states)
        biomes, _, _ = _read(cursor, _BIOMES, counted, _BIOME_IDS)
        sections.append(Section(blocks, biomes, palette, modded))
        uniform = data[start : cursor.at] if type(blocks) is type(biomes) is int else b""
    return sections


def encode_sections(sections: Sequence[Section], game: GameData) -> bytes:
    blocks = game.blocks
    counted = game.version.protocol < V1_21_5
    tallied = [~blocks.is_air]
    if game.version.protocol >= V26_1:
        tallied.append(blocks.is_water | blocks.is_lava)
    state_bits = (blocks.state_count - 1).bit_length()
    out = bytearray()
    previous, written = None, b""
    for section in sections:
        biomes = (
            section.biomes if type(section.biomes) is int else np.ravel(section.biomes).tolist()
        )
        uniform = (section.blocks, biomes) if type(section.blocks) is int else None
        if uniform is None or uniform != previous:  # Most of the sky repeats.
            written = b"".join(_tally(section.blocks, wanted).to_bytes(2) for wanted in tallied)
            written += _written(section.blocks, _BLOCKS, counted, state_bits)
            written += _written(section.biomes, _BIOMES, counted, _LEAST_DIRECT_BIOME_BITS)
        previous = uniform
        out += written
    return bytes(out)


def _read(
    cursor: Cursor, layout: _Layout, counted: bool, ours: NDArray[np.uint16]
) -> tuple[Cells, Palette, Modded | None]:
    """One paletted container, with each id looked up in `ours`, whose last is for all beyond."""
    bits, last = cursor.byte(), len(ours) - 1
    if bits == 0:
        only = cursor.varint() & 0xFFFFFFFF
        if counted:
            cursor.take(cursor.varint() * 8)
        if only < last:
            return ours.item(only), None, None
        return ours.item(last), None, _beyond(np.full(layout.side**3, only), last)
    if bits > layout.most_palette_bits:
        sent = _unpack(cursor, layout, bits, counted)
        return ours.take(sent, mode="clip"), None, _beyond(sent, last)
    ids = [id_ & 0xFFFFFFFF for id_ in cursor.varints(cursor.varint())]
    table, bits = ours.take(np.array(ids, np.int64), mode="clip"), max(bits, layout.fewest_bits)
    palette, is_plain = tuple(table.tolist()), max(ids, default=0) < last
    try:
        if bits == 4 and is_plain:
            return _by_pairs(_longs(cursor, layout, bits, counted), table), palette, None
        entries = _unpack(cursor, layout, bits, counted)
        modded = None if is_plain else _beyond(np.array(ids).take(entries), last)
        return table.take(entries), palette, modded
    except IndexError:
        raise DecodeError(f"a section refers past the {len(ids)} entries of its palette") from None


def _beyond(sent: NDArray[np.int64], first: int) -> Modded | None:
    cells = np.flatnonzero(sent >= first)
    return (cells.astype(np.uint16), sent.take(cells).astype(np.uint32)) if len(cells) else None


def _longs(cursor: Cursor, layout: _Layout, bits: int, counted: bool) -> bytes:
    """Entries fill each long from its low end, and never straddle two."""
    if bits > _WIDEST:
        raise DecodeError(f"a section has entries of {bits} bits")
    needed = -(-(layout.side**3) // (64 // bits))
    if counted and (announced := cursor.varint()) != needed:
        raise DecodeError(f"entries of {bits} bits need {needed} longs, not {announced}")
    return cursor.take(needed * 8)


def _by_pairs(longs: bytes, table: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Nine sections in ten have two entries a byte, and this takes half the time for them."""
    if longs.translate(None, _PAIRS_WITHIN[min(len(table), 16)]):
        raise IndexError
    pairs = table.take(_PAIRS, mode="clip")
    low_first = np.frombuffer(longs, np.uint64).byteswap().view(np.uint8)
    return pairs.take(low_first, axis=0, mode="clip").reshape(16, 16, 16)


def _unpack(cursor: Cursor, layout: _Layout, bits: int, counted: bool) -> NDArray[np.int64]:
    longs = np.frombuffer(_longs(cursor, layout, bits, counted), ">i8").astype(np.int64)
    cells = layout.side**3
    entries = longs.repeat(64 // bits)[:cells]
    entries >>= _shifts(cells, bits)
    entries &= (1 << bits) - 1
    return entries.reshape((layout.side,) * 3)


@functools.cache
def _shifts(cells: int, bits: int) -> NDArray[np.int64]:
    return np.arange(cells, dtype=np.int64) % (64 // bits) * bits


def _tally(blocks: Cells, wanted: NDArray[np.bool_]) -> int:
    if isinstance(blocks, np.ndarray):
        return int(np.count_nonzero(wanted.take(blocks)))
    return _BLOCKS.side**3 if wanted[blocks] else 0


def _written(cells: Cells, layout: _Layout, counted: bool, direct_bits: int) -> bytes:
    if not isinstance(cells, np.ndarray):
        return b"\0" + varint_bytes(int(cells)) + (b"\0" if counted else b"")
    if cells.shape != (layout.side,) * 3:
        raise ValueError(f"expected {layout.side} cells each way, not {cells.shape}")
    entries, present = cells.ravel().astype(np.intp), np.zeros(int(cells.max()) + 1, np.bool_)
    present[entries] = True
    [ids] = present.nonzero()
    if len(ids) == 1:
        return _written(int(ids[0]), layout, counted, direct_bits)
    bits = max((len(ids) - 1).bit_length(), layout.fewest_bits)
    palette = b""
    if bits > layout.most_palette_bits:
        bits = max(direct_bits, int(ids[-1]).bit_length())
    else:
        index_of = np.empty(ids[-1] + 1, np.intp)
        index_of[ids] = np.arange(len(ids))
        entries = index_of.take(entries)
        palette = b"".join(map(_id_bytes, (len(ids), *ids.tolist())))
    longs = _packed(entries, bits)
    return bytes([bits]) + palette + (varint_bytes(len(longs) // 8) if counted else b"") + longs


def _packed(entries: NDArray[np.intp], bits: int) -> bytes:
    if bits == 4:  # As in `_by_pairs`.
        pairs = (entries[::2] | entries[1::2] << 4).astype(np.uint8)
        return pairs.view(np.uint64).byteswap().tobytes()
    per_long = 64 // bits
    padded = np.zeros(-(-len(entries) // per_long) * per_long, np.uint64)
    padded[: len(entries)] = entries
    weights = np.uint64(1) << np.arange(0, per_long * bits, bits, dtype=np.uint64)
    return (padded.reshape(-1, per_long) @ weights).astype(">u8").tobytes()

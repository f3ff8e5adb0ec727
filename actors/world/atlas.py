"""Holding once the blocks that several bots see. What no bot holds is forgotten."""

import functools
import hashlib
from collections.abc import Mapping
from weakref import WeakValueDictionary

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import GameData
from actors.protocol.chunks import Cells, Modded, Palette, decode_sections
from actors.protocol.messages import ChunkData


class Palettes(tuple[Palette, ...]):
    """For each section of a chunk, the states that it may hold."""

    def may_hold(self, states: frozenset[int]) -> bool:
        return self._all is None or not self._all.isdisjoint(states)

    @functools.cached_property
    def _all(self) -> frozenset[int] | None:
        return None if None in self else frozenset().union(*filter(None, self))


@attrs.frozen(eq=False)
class Sheet:
    """One chunk as a packet gave it, by section from the bottom up."""

    source: tuple[GameData, int, bytes] | None
    """None in the first for a place, since a bot that is alone need not hash its chunks."""
    blocks: tuple[Cells, ...]
    biomes: tuple[Cells, ...]
    palettes: Palettes
    modded: Mapping[int, Modded]


class Atlas:
    """Only equal contents are shared, read-only, so the bots need not be on one server."""

    def __init__(self) -> None:
        self._sheets = WeakValueDictionary[tuple[str, int, int], Sheet]()
        self._edited = WeakValueDictionary[bytes, NDArray[np.uint16]]()

    def read(self, chunk: ChunkData, dimension: str, count: int, game: GameData) -> Sheet:
        """Raises `DecodeError`."""
        place = dimension, chunk.x, chunk.z
        held = self._sheets.get(place)
        source = (game, count, hashlib.sha256(chunk.sections).digest()) if held else None
        if held is not None and held.source == source:
            return held
        sections = decode_sections(chunk.sections, count, game)
        blocks = [section.blocks for section in sections]
        for index, older in enumerate(held.blocks[:count] if held else ()):
            if not isinstance(older, int) and np.array_equal(older, blocks[index]):
                blocks[index] = older
        biomes = [section.biomes for section in sections]
        for cells in (*blocks, *biomes):
            if not isinstance(cells, int):
                cells.setflags(write=False)
        palettes = [(s.blocks,) if isinstance(s.blocks, int) else s.palette for s in sections]
        modded = {index: each.modded for index, each in enumerate(sections) if each.modded}
        sheet = Sheet(source, tuple(blocks), tuple(biomes), Palettes(palettes), modded)
        self._sheets[place] = sheet
        return sheet

    def edited(self, section: NDArray[np.uint16]) -> NDArray[np.uint16]:
        """`section`, or the equal one of a bot that heard of the change first."""
        section.flags.writeable = False
        return self._edited.setdefault(hashlib.sha256(section.tobytes()).digest(), section)

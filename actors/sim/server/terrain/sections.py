"""From a saved chunk's NBT to the block states of the version being served."""

from collections import Counter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from actors.game import Block, GameData
from actors.protocol.nbt import LongArray
from actors.sim.server.dimensions import DIMENSIONS, OVERWORLD
from actors.sim.server.terrain.base import Column
from actors.sim.server.terrain.biomes import Biomes, biome_ids
from actors.sim.server.terrain.regions import WorldFileError

T = TypeVar("T")

FIRST_DATA_VERSION = 2860  # 1.18
SECTION_BLOCKS = 16**3
SECTION_BIOMES = 4**3

_RENAMES = (("grass", "short_grass"), ("chain", "iron_chain"))
_OTHER_NAME = {name: other for pair in _RENAMES for name, other in (pair, pair[::-1])}


def is_full(chunk: dict[str, Any]) -> bool:
    """Whether the game finished generating the chunk. Refuses a chunk from before 1.18."""
    saved_by = _field(chunk, "DataVersion", int, FIRST_DATA_VERSION)
    if "Level" in chunk or saved_by < FIRST_DATA_VERSION:
        raise WorldFileError(
            "was saved by a version before 1.18; use Optimize World in a newer game to upgrade it"
        )
    key = "status" if "status" in chunk else "Status"  # Minestom writes it in lower case.
    return _field(chunk, key, str).removeprefix("minecraft:") == "full"


class Translator:
    """Maps blocks by name. A property that either side lacks keeps its default."""

    def __init__(self, game: GameData, dimension: str = OVERWORLD) -> None:
        self._heights, self._usual = DIMENSIONS[dimension].heights, DIMENSIONS[dimension].biome
        self._blocks = game.blocks
        self._biome_ids = biome_ids(game)
        self._known: dict[tuple[str, ...], int | None] = {}

    def column(self, chunk: dict[str, Any]) -> tuple[Column, Counter[str]]:
        """The chunk's states, and how many blocks of each unknown name became stone."""
        column = np.full((len(self._heights), 16, 16), self._blocks.state("air"), np.uint16)
        substituted: Counter[str] = Counter()
        for section in _field(chunk, "sections", list):
            bottom = 16 * _field(section, "Y", int) - self._heights[0]
            # Sections that hold only light have no blocks.
            if 0 <= bottom < len(column) and "block_states" in section:
                states = self._section(section["block_states"], substituted)
                column[bottom : bottom + 16] = states.reshape(16, 16, 16)
        return column, substituted

    def biomes(self, chunk: dict[str, Any]) -> Biomes:
        """One that the version lacks becomes the dimension's usual one."""
        ids, usual = self._biome_ids, self._biome_ids[self._usual]
        biomes = np.full((len(self._heights) // 4, 4, 4), usual, np.uint16)
        for section in _field(chunk, "sections", list):
            bottom = 4 * _field(section, "Y", int) - self._heights[0] // 4
            if 0 <= bottom < len(biomes) and "biomes" in section:
                names = _field(section["biomes"], "palette", list)
                palette = np.array(
                    [ids.get(str(n).removeprefix("minecraft:"), usual) for n in names]
                )
                indices = _indices(section["biomes"], len(names), SECTION_BIOMES, fewest_bits=1)
                biomes[bottom : bottom + 4] = palette[indices].reshape(4, 4, 4)
        return biomes

    def _section(self, container: object, substituted: Counter[str]) -> NDArray[np.uint16]:
        palette = [_entry(entry) for entry in _field(container, "palette", list)]
        indices = _indices(container, len(palette), SECTION_BLOCKS, fewest_bits=4)
        states = []
        for index, (name, properties) in enumerate(palette):
            state = self._state(name, properties)
            if state is None and (count := int(np.count_nonzero(indices == index))):
                substituted[name] += count
            states.append(self._blocks.state("stone") if state is None else state)
        return np.array(states, np.uint16)[indices]

    def _state(self, name: str, properties: dict[str, str]) -> int | None:
        key = (name, *properties, *properties.values())
        if key not in self._known:
            by_name = self._blocks.by_name
            block = by_name.get(name) or by_name.get(_OTHER_NAME.get(name, name))
            self._known[key] = None if block is None else self._closest(block, properties)
        return self._known[key]

    def _closest(self, block: Block, properties: dict[str, str]) -> int:
        kept = {k: v for k, v in properties.items() if v in block.properties.get(k, ())}
        return self._blocks.state(block.name, **kept)


def _entry(entry: object) -> tuple[str, dict[str, str]]:
    """A palette entry's name and properties.

    From 26.3 the keys are "id" and "properties", and a default state is just its name, which a
    list that also holds compounds wraps under the empty key.
    """
    if isinstance(entry, str):
        entry = {"": entry}
    keys = entry if isinstance(entry, dict) else ()
    key = "id" if "id" in keys else "" if "" in keys else "Name"
    name = _field(entry, key, str).removeprefix("minecraft:")
    properties = _field(entry, "Properties" if key == "Name" else "properties", dict, {})
    return name, {each: _field(properties, each, str) for each in properties}


def _indices(
    container: object, palette_size: int, cells: int, fewest_bits: int
) -> NDArray[np.intp]:
    if palette_size == 0:
        raise WorldFileError("is corrupt: a section has an empty palette")
    if palette_size == 1:
        return np.zeros(cells, np.intp)
    bits = max(fewest_bits, (palette_size - 1).bit_length())
    per_long = 64 // bits
    longs = np.array(_field(container, "data", LongArray), np.int64)
    needed = -(-cells // per_long)
    if len(longs) != needed:
        raise WorldFileError(f"is corrupt: a section has {len(longs)} longs instead of {needed}")
    unpacked = (longs[:, None] >> bits * np.arange(per_long)) & ((1 << bits) - 1)
    indices = unpacked.ravel()[:cells].astype(np.intp)
    if indices.max() >= palette_size:
        raise WorldFileError("is corrupt: a block is not in its section's palette")
    return indices


def _field(compound: object, key: str, kind: type[T], default: T | None = None) -> T:
    value = compound.get(key, default) if isinstance(compound, dict) else None
    if not isinstance(value, kind):
        raise WorldFileError(f"is corrupt: {key[:40]!r} is missing or of the wrong type")
    return value

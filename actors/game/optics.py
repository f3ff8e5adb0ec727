"""How blocks and biomes look: colours and light."""

import copy
import functools
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game.blocks import Blocks
from actors.game.bundle import read_table
from actors.game.gamedata import GameData, game_data, per_game
from actors.game.versions import Version

Rgb = tuple[int, int, int]


@attrs.frozen
class Biome:
    temperature: float
    downfall: float
    grass: Rgb
    foliage: Rgb
    water: Rgb
    sky: Rgb
    fog: Rgb


def _rgb(packed: int) -> Rgb:
    return packed >> 16, packed >> 8 & 255, packed & 255


class Optics:
    """Read-only. The arrays are indexed by state, the three extra ones of `Blocks` included.

    Those three have no colour and give no light; only `outside_state` lets light through.
    """

    def __init__(self, table: dict[str, Any], blocks: Blocks) -> None:
        def per_state(column: str, extra: list[int]) -> NDArray[np.int32]:
            values: list[int] = []
            for block, row in zip(blocks, table[column], strict=True):
                values.extend(row * (block.state_count // len(row)))
            return np.array(values + extra, np.int32)

        palette = np.array([_rgb(packed) for packed in table["palette"]], np.uint8)
        colour_ids = per_state("colour", [0, 0, 0])
        self.map_colour: NDArray[np.uint8] = palette[colour_ids]
        """RGB, as on a map at its brightest."""
        self.has_map_colour: NDArray[np.bool_] = colour_ids != 0
        """False for what a map looks through, such as air, glass and torches."""
        self.emission: NDArray[np.uint8] = per_state("emission", [0, 0, 0]).astype(np.uint8)
        """The block light that it gives, 0 to 15."""
        self.opacity: NDArray[np.uint8] = per_state("opacity", [15, 15, 0]).astype(np.uint8)
        """The light lost on entering it, 0 to 15. Spreading light loses at least 1 a step."""
        self.biomes: Mapping[str, Biome] = {
            name: Biome(temperature, downfall, *map(_rgb, colours))
            for name, (temperature, downfall, *colours) in table["biomes"].items()
        }


@per_game
def optics_of(game: GameData) -> Optics:
    """`optics_for`, with the server's modded blocks looking as an unknown one does."""
    optics, blocks = copy.copy(optics_for(game.version)), game.blocks
    if blocks.modded:
        like = np.where(blocks.is_modded, blocks.unknown_state, np.arange(len(blocks.is_modded)))
        optics.map_colour, optics.emission = optics.map_colour[like], optics.emission[like]
        optics.has_map_colour, optics.opacity = optics.has_map_colour[like], optics.opacity[like]
    return optics


@functools.cache
def optics_for(version: Version) -> Optics:
    return Optics(read_table(version, "optics"), game_data(version).blocks)

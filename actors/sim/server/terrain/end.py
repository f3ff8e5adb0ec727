"""The End: its main island with the ten pillars, and the outer islands with their cities.

The density is that of the game's noise settings for the End, with the island's falloff from
Pumpkin's density_function/misc.rs. The pillars are from its end_spike.rs.
"""

import functools
import itertools
from random import Random
from typing import NamedTuple

import numpy as np

from actors.game import BlockPos, GameData, Vec3
from actors.sim.server.terrain import end_cities, outer_end
from actors.sim.server.terrain.area import Ints
from actors.sim.server.terrain.base import Cell, Chunk, Column
from actors.sim.server.terrain.nether.pieces import Piece
from actors.sim.server.terrain.noise import Dice, Floats, Noise, weights_between

HEIGHT, SOLID_BELOW = 256, 128
PILLAR_PLACES = (
    *((42, 0), (33, 24), (12, 39), (-13, 39), (-34, 24)),
    *((-42, -1), (-34, -25), (-13, -40), (12, -40), (33, -25)),
)
_CELL_ACROSS, _CELL_UP = 8, 4
_OCTAVES = {192: 0.5, 96: 0.25, 48: 0.125, 24: 0.0625, 12: 0.03125}
"""Wavelength and amplitude of the five largest of the game's sixteen."""
_BLEND = {60: 6.4, 30: 3.2, 15: 1.6}
"""The same for the noise that chooses between two such fields. It is twice as long upwards."""
_BARREN = -0.8
"""No noise lifts a falloff this low to stone."""
_UNIT = 2**16
_CITY_REACH, _GATEWAY_ONE_IN = 5, 700
_CLEARED_FROM, _CLEARED_ABOVE = 66, 10


class Pillar(NamedTuple):
    x: int
    z: int
    radius: int
    height: int
    caged: bool

    @property
    def crystal(self) -> Vec3:
        return Vec3(self.x + 0.5, self.height + 1.0, self.z + 0.5)


def _is_outer(chunk: Chunk) -> bool:
    return chunk[0] ** 2 + chunk[1] ** 2 > outer_end.FIRST_CHUNK**2


class EndTerrain:
    def __init__(self, game: GameData, seed: int) -> None:
        self._game, self._seed, self._state = game, seed, game.blocks.state
        self._islands = outer_end.Islands(seed)
        self.city_in = functools.lru_cache(64)(self._plan_city)
        """The pieces of the one in a square of 20 chunks, by that square's x and z. Often none."""
        fields = [[length] * 3 for length in _OCTAVES] * 2
        self._noise = Noise(seed, "end", fields + [[2 * n, n, n] for n in _BLEND])
        sizes = np.argsort(Dice(seed, "pillars").roll(np.arange(len(PILLAR_PLACES)))).tolist()
        self.pillars = [
            Pillar(x, z, 2 + size // 3, 76 + 3 * size, size in (1, 2))
            for (x, z), size in zip(PILLAR_PLACES, sizes, strict=True)
        ]

    def spawn(self) -> tuple[int, int, int]:
        """On the island, near the fountain. A portal leads elsewhere."""
        ground = self.column(1, 0)[:, 0, 0] != self._state("air")
        return 16, int(np.flatnonzero(ground)[-1]) + 1, 0

    def entities(self, chunk: Chunk) -> list[tuple[str, Vec3]]:
        found = [("end_crystal", pillar.crystal) for pillar in self.pillars]
        found += [each for piece in self._pieces(chunk) for each in piece.mobs()]
        return [(name, feet) for name, feet in found if feet.cell.chunk == chunk]

    def loot_table(self, cell: Cell) -> str | None:
        near = self._pieces((cell[0] >> 4, cell[2] >> 4))
        return next((each.held("chest").get(cell) for each in near if each.meets(cell, cell)), None)

    def column(self, chunk_x: int, chunk_z: int) -> Column:
        (column, land), chunk = self._land(chunk_x, chunk_z), (chunk_x, chunk_z)
        for pillar in self.pillars:
            self._raise(column, pillar, pillar.x - 16 * chunk_x, pillar.z - 16 * chunk_z)
        for piece in (pieces := self._pieces(chunk)):
            piece.lay(self._game, chunk, column, column != self._state("air"))
        if land > outer_end.HIGHLANDS and _is_outer(chunk) and not pieces:
            self._cover(column, Random(f"{self._seed} highlands {chunk}"))
        return column

    def _land(self, chunk_x: int, chunk_z: int) -> tuple[Column, float]:
        """Bare, and the falloff in its middle, which decides the biome."""
        column = np.full((HEIGHT, 16, 16), self._state("air"), np.uint16)
        x, z = (16 * at + np.arange(0, 17, _CELL_ACROSS) for at in (chunk_x, chunk_z))
        if (falloff := self.falloff(x, z)).max() > _BARREN:
            column[:SOLID_BELOW][self._density(x, z, falloff) > 0] = self._state("end_stone")
        return column, falloff.item(1, 1)

    def _cover(self, column: Column, dice: Random) -> None:
        ground = np.flatnonzero(column[:, 8, 8] != self._state("air"))
        if dice.randrange(_GATEWAY_ONE_IN) or not len(ground):
            outer_end.grow_chorus(self._game, column, dice)
            return
        middle = BlockPos(8, int(ground[-1]) + 1 + dice.randint(3, 9), 8)
        for (x, y, z), name in outer_end.gateway_blocks(middle).items():
            column[y, z, x] = self._state(name)

    def _pieces(self, chunk: Chunk) -> list[Piece]:
        ways = (-_CITY_REACH, _CITY_REACH)
        xs, zs = ({(along + way) // end_cities.SPACING for way in ways} for along in chunk)
        pieces = (piece for x in xs for z in zs for piece in self.city_in(x, z))
        return [piece for piece in pieces if chunk in piece.chunks()]

    def _plan_city(self, x: int, z: int) -> list[Piece]:
        dice, room = (
            Random(f"{self._seed} city {x} {z}"),
            end_cities.SPACING - end_cities.SEPARATION,
        )
        x, z = (
            end_cities.SPACING * along + (dice.randrange(room) + dice.randrange(room)) // 2
            for along in (x, z)
        )
        if not _is_outer((x, z)):
            return []
        column, land = self._land(x, z)
        corners = column[::-1, 7:13:5, 7:13:5] != self._state("air")
        ground = int(np.where(corners.any(axis=0), HEIGHT - 1 - corners.argmax(axis=0), 0).min())
        if land < outer_end.MIDLANDS or ground < end_cities.LOWEST:
            return []
        return end_cities.end_city((16 * x + 7, ground, 16 * z + 7), dice)

    def falloff(self, x: Ints, z: Ints) -> Floats:
        """The game's `end_islands`, by [z, x]: how much land there is, within one chunk."""
        eighths = np.sqrt(np.square(z[:, None] / 8) + np.square(x / 8))
        height = np.maximum(np.clip(100 - 8 * eighths, -100, 80), self._islands.height(x, z))
        land: Floats = (height - 8) / 128
        return land

    def _density(self, x: Ints, z: Ints, falloff: Floats) -> Floats:
        y = np.arange(0, SOLID_BELOW + 1, _CELL_UP)
        weights = [*_OCTAVES.values(), *_OCTAVES.values(), *_BLEND.values()]
        fields = self._noise.sample(y, z, x) * np.reshape(weights, (-1, 1, 1, 1))
        low, high, choice = map(sum, np.split(fields, (len(_OCTAVES), 2 * len(_OCTAVES))))
        density = falloff + low + (high - low) * np.clip(choice + 0.5, 0, 1)
        up = y[:, None, None]
        density = np.clip((312 - up) / 256, 0, 1) * (density + 23.4375) - 23.4375
        density = np.clip((up - 4) / 28, 0, 1) * (density + 0.234375) - 0.234375
        across = weights_between(0, 16, len(x), _CELL_ACROSS)
        layers = across @ np.rint(density * _UNIT) @ across.T
        shares = np.arange(_CELL_UP)[:, None, None] / _CELL_UP
        between: Floats = layers[:-1, None] + np.diff(layers, axis=0)[:, None] * shares
        return between.reshape(SOLID_BELOW, 16, 16)

    def _raise(self, column: Column, pillar: Pillar, x: int, z: int) -> None:
        """With its middle at (x, z) of the chunk."""
        radius, top, state = pillar.radius, pillar.height, self._state
        if max(abs(x - 7.5), abs(z - 7.5)) > 8 + radius:
            return
        south, east = np.mgrid[-z : 16 - z, -x : 16 - x]
        square = np.maximum(abs(east), abs(south)) <= radius
        column[_CLEARED_FROM : top + _CLEARED_ABOVE + 1, square] = state("air")
        column[:top, square & (east**2 + south**2 <= radius**2 + 1)] = state("obsidian")
        blocks = {(0, 0, 0): state("bedrock"), (0, 1, 0): state("fire")}
        for (dx, dy, dz), block in (blocks | (self._cage() if pillar.caged else {})).items():
            if 0 <= x + dx < 16 and 0 <= z + dz < 16:
                column[top + dy, z + dz, x + dx] = block

    def _cage(self) -> dict[tuple[int, int, int], int]:
        cells = itertools.product(range(-2, 3), range(4), range(-2, 3))
        bars = {(x, y, z) for x, y, z in cells if 2 in (abs(x), abs(z)) or y == 3}
        sides = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}
        return {
            (x, y, z): self._state(
                "iron_bars",
                **{side: str((x + a, y, z + b) in bars).lower() for side, (a, b) in sides.items()},
            )
            for x, y, z in bars
        }

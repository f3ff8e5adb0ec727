"""A part of a structure: drawn once, then turned and placed."""

import functools
from collections.abc import Iterator

import numpy as np
from attrs import frozen

from actors.game import GameData, Vec3
from actors.sim.server.terrain.area import Mask
from actors.sim.server.terrain.base import Cell, Chunk, Column
from actors.sim.server.terrain.nether.tile import Codes
from actors.sim.server.terrain.stamps import state_of

HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""The x and z of a step forward, after each number of turns."""
_NAMES = ("south", "east", "north", "west")
_UNTOUCHED = 0

Span = int | tuple[int, int]


class Drawing:
    """It faces south: x is across, and z forward. What is at y -1 goes on down to the ground."""

    def __init__(self, width: int, height: int, length: int) -> None:
        self.width, self.height, self.length = width, height, length
        self.cells: Codes = np.zeros((height + 1, length, width), np.uint8)
        self.legend: list[tuple[str, str | None]] = [("air", None)]
        """Blocks, each with the loot of a chest, the mob of a spawner or the mob in the air."""

    def fill(self, block: str, x: Span, y: Span, z: Span, holds: str | None = None) -> None:
        """A span includes both its ends."""
        self._fill([self.cells], self.code(block, holds), x, y, z)

    def mirror(self, block: str, x: Span, y: Span, z: Span) -> None:
        """On the left and on the right."""
        self._fill([self.cells, self.cells[:, :, ::-1]], self.code(block), x, y, z)

    def around(self, block: str, x: Span, y: Span, z: Span) -> None:
        """On each of the four sides of a square, mirrored."""
        sides = [np.rot90(self.cells, turns, (1, 2)) for turns in range(4)]
        self._fill(sides + [each[:, :, ::-1] for each in sides], self.code(block), x, y, z)

    def code(self, block: str, holds: str | None = None) -> int:
        if (block, holds) not in self.legend[1:]:
            self.legend.append((block, holds))
        return self.legend.index((block, holds), 1)

    def _fill(self, views: list[Codes], code: int, *spans: Span) -> None:
        (x0, x1), (y0, y1), (z0, z1) = ((s, s) if isinstance(s, int) else s for s in spans)
        for view in views:
            view[y0 + 1 : y1 + 2, z0 : z1 + 1, x0 : x1 + 1] = code


@frozen(eq=False)
class Piece:
    drawing: Drawing
    turns: int
    low: Cell
    high: Cell
    """Its last block."""

    @classmethod
    def entered_at(cls, drawing: Drawing, turns: int, door: Cell, floor: int) -> "Piece":
        """`door` is for the feet, in the middle of its near side and `floor` up the drawing."""
        half, top = drawing.width // 2, drawing.height - 1
        ends = (-half, -floor, 0), (half, top - floor, drawing.length - 1)
        (x0, y0, z0), (x1, y1, z1) = (step(door, turns, *end) for end in ends)
        return cls(drawing, turns, (min(x0, x1), y0, min(z0, z1)), (max(x0, x1), y1, max(z0, z1)))

    def raised(self, by: int) -> "Piece":
        return Piece(
            self.drawing, self.turns, step(self.low, 0, 0, by, 0), step(self.high, 0, 0, by, 0)
        )

    def meets(self, low: Cell, high: Cell) -> bool:
        (x0, y0, z0), (x1, y1, z1) = self.low, self.high
        return (
            x0 <= high[0] and low[0] <= x1 and z0 <= high[2] and low[2] <= z1
            and y0 <= high[1] and low[1] <= y1
        )  # fmt: skip

    def chunks(self) -> Iterator[Chunk]:
        xs, zs = (range(self.low[axis] >> 4, (self.high[axis] >> 4) + 1) for axis in (0, 2))
        return ((x, z) for x in xs for z in zs)

    def held(self, block: str) -> dict[Cell, str]:
        """What each block of that name holds."""
        cells, (x0, y0, z0) = np.rot90(self.drawing.cells[1:], self.turns, (1, 2)), self.low
        return {
            (x0 + x, y0 + y, z0 + z): holds
            for code, (name, holds) in enumerate(self.drawing.legend)
            if holds and name.split()[0] == block
            for y, z, x in np.argwhere(cells == code).tolist()
        }

    def mobs(self) -> list[tuple[str, Vec3]]:
        return [(name, Vec3(x + 0.5, y, z + 0.5)) for (x, y, z), name in self.held("air").items()]

    def lay(self, game: GameData, chunk: Chunk, column: Column, is_ground: Mask) -> None:
        """The part that is in that chunk."""
        states, drawn = _turned(game, self.drawing, self.turns)
        x, y, z = self.low[0] - 16 * chunk[0], self.low[1], self.low[2] - 16 * chunk[1]
        part = np.s_[:, max(-z, 0) : 16 - z, max(-x, 0) : 16 - x]
        states, drawn = states[part], drawn[part]
        height, length, width = states.shape
        zs, xs = slice(max(z, 0), max(z, 0) + length), slice(max(x, 0), max(x, 0) + width)
        np.copyto(column[y : y + height - 1, zs, xs], states[1:], where=drawn[1:])
        pillars = np.logical_and.accumulate(~is_ground[y - 1 :: -1, zs, xs]) & drawn[0]
        np.copyto(column[y - 1 :: -1, zs, xs], states[0], where=pillars)
        is_ground[y : y + height - 1, zs, xs] |= drawn[1:]  # So no pillar goes through a room.


def step(cell: Cell, turns: int, across: int, up: int, forward: int) -> Cell:
    (ahead_x, ahead_z), (side_x, side_z) = HEADINGS[turns % 4], HEADINGS[(turns + 1) % 4]
    x, y, z = cell
    return x + forward * ahead_x + across * side_x, y + up, z + forward * ahead_z + across * side_z


@functools.lru_cache(128)
def _turned(game: GameData, drawing: Drawing, turns: int) -> tuple[Column, Mask]:
    """Its states, with its fences joined up, and which cells it draws."""
    cells, names = np.rot90(drawing.cells, turns, (1, 2)), [name for name, _ in drawing.legend]
    table = [state_of(game, _facing(name, turns)) for name in names]
    states = np.array(table, np.uint16)[cells]
    is_fence = np.array([name.endswith("_fence") for name in names])[cells]
    joins = np.pad(is_fence | game.blocks.is_cube[states], ((0, 0), (1, 1), (1, 1)))
    for y, z, x in np.argwhere(is_fence).tolist():
        sides = zip(_NAMES, HEADINGS, strict=True)
        joined = (f"{side}=true" for side, (dx, dz) in sides if joins[y, z + 1 + dz, x + 1 + dx])
        states[y, z, x] = state_of(game, " ".join((names[cells[y, z, x]], *joined)))
    return states, cells != _UNTOUCHED


def _facing(block: str, turns: int) -> str:
    name, _, side = block.partition(" facing=")
    return f"{name} facing={_NAMES[(_NAMES.index(side) + turns) % 4]}" if side else block

"""Reading from how blocks stand which of them are somebody's.

First come the works: what is made, what has a shape that nature does not make, and the slender
parts that join on to those. Then come the rooms, yards and ground that belong to the works.
"""

import enum
import functools

import numpy as np
from numpy.typing import NDArray

from actors.gate.grid import (
    LEVEL,
    WIDTH,
    Cells,
    X,
    Y,
    Z,
    around,
    between,
    dropped,
    filling,
    moved,
    pack,
    spread,
    swept,
    touching,
)
from actors.gate.materials import Material as M

_JOINED = 10
"""How far a work goes on through slender natural blocks."""
_BESIDE, _FOUNDATION, _ON_DISPLAY, _ROOM, _RUIN = 2, 3, 5, 6, 4
_TALLEST_TREE = 32
_TREE_SPACINGS = range(2, 8)


class Sign(enum.Enum):
    """The plainest first."""

    FIELD = "it is part of a field or a path"
    MADE = "somebody has put it there"
    WALL = "it is part of a wall"
    ROOF = "it is part of a roof or a floor"
    ROW = "it stands in a row or a pillar"
    PLANTED = "it is planted in a row"
    JOINED = "it is part of something built"
    TIMBER = "it is not part of a tree"
    DISPLAY = "it is on display"
    ROOM = "it is in or under a building"
    BESIDE = "it is next to something built"
    YARD = "it is in a yard"


def read_signs(
    materials: NDArray[np.uint8], overhead: NDArray[np.uint8], *, walled_in: bool = False
) -> dict[Sign, Cells]:
    """The cells that show each sign, in a box of `Material`s. Its edges are not to be trusted.

    `overhead` has some layers from far above it, which tell a large cave from the open air.
    For a way out when `walled_in`, only what is joined to something made counts, and its rooms.
    """
    scene = _Scene(materials, overhead)
    made, quiet = scene.made()
    shapes = {} if walled_in else scene.shapes()
    loud = made & ~quiet
    seeds = functools.reduce(np.bitwise_or, shapes.values(), loud)
    signs = {Sign.FIELD: scene.of(M.FIELD), Sign.MADE: made, **shapes}
    signs |= {Sign.PLANTED: scene.planted(), Sign.TIMBER: scene.timber()}
    if seeds.any():
        works = spread(seeds, scene.slender, _JOINED)
        signs |= {Sign.JOINED: works, Sign.ROOM: scene.rooms(works, loud)}
        if not walled_in:
            signs[Sign.DISPLAY] = scene.on_display(works)
            signs[Sign.BESIDE] = scene.beside(works, loud)
            signs[Sign.YARD] = scene.yards(works)
    return signs


class _Scene:
    def __init__(self, materials: NDArray[np.uint8], overhead: NDArray[np.uint8]) -> None:
        self._planes = [pack(materials == material.value) for material in M]
        self.open = self.of(M.OPEN, M.CAVE_AIR, M.PLANT, M.TORCH)
        self.ground = self.of(M.SOIL, M.ROCK, M.NETHERRACK)
        earth = self.ground | self.of(M.ORE, M.SPIRE)
        self.bulk = filling(earth | self.of(M.INERT), (X, 3), (Y, 3), (Z, 3))
        self.slender = earth & ~self.bulk | self.of(M.LOG)
        self.buried = swept(moved(self.bulk, Y, -1), Y, -len(materials))
        self.buried |= np.bitwise_or.reduce(pack((overhead >= M.SOIL) & (overhead <= M.ORE)))

    def of(self, *materials: M) -> Cells:
        return functools.reduce(np.bitwise_or, (self._planes[each] for each in materials))

    def made(self) -> tuple[Cells, Cells]:
        """What is made, and the part of it that may be a ruin's and so claims no land."""
        masonry, relics, torches = self.of(M.MASONRY), self.of(M.RELIC), self.of(M.TORCH)
        made: Cells = masonry | torches | self.of(M.FURNITURE, M.FIELD, M.MADE)
        if not made.any():
            return made, made
        loot = self.of(M.FURNITURE) & around(relics, _RUIN, 1) & self.buried
        props = torches & touching(masonry) & self.buried
        lived_in = around(made & ~(masonry | loot | props), _RUIN)
        remote = self.buried | around(self.of(M.NETHERRACK), _RUIN)
        quiet: Cells = (masonry & remote | loot | props) & ~lived_in
        abandoned: Cells = (
            quiet & masonry & self.buried & around(relics | self.of(M.CAVE_AIR), _RUIN)
        )
        return made & ~abandoned, quiet

    def shapes(self) -> dict[Sign, Cells]:
        ground, logs, outdoors = self.ground, self.of(M.LOG), ~self.buried
        walls, rows = np.zeros_like(ground), np.zeros_like(ground)
        thin = {axis: between(ground, self.open, axis, 1) for axis in (X, Y, Z)}
        sides = {X: np.zeros_like(ground), Z: np.zeros_like(ground)}
        for along, across in LEVEL:
            thick = between(ground, self.open, across, 2)
            walls |= filling(between(self.of(M.SPIRE), self.open, across, 1), (Y, 3), (along, 3))
            walls |= filling(thick & outdoors, (Y, 2), (along, 5))
            walls |= filling(thick, (Y, 3), (along, 6))
            walls |= filling(between(ground, self.open, across, 3), (Y, 3), (along, 8))
            # A hut's wall is clear on both sides only between its corners.
            short = filling(thin[across] & outdoors, (Y, 2), (along, 2))
            for way in (-1, 1) if short.any() else ():
                face = ground & moved(self.open, across, way)
                sides[along] |= short & filling(face, (Y, 2), (along, 4))
            walls |= filling(logs, (Y, 2), (along, 4)) | filling(logs, (Y, 3), (along, 3))
            rows |= filling(thin[across] & outdoors & moved(self.open, Y, -1), (along, 6))
        walls |= sides[X] & around(sides[Z], 1, 0)
        rows |= filling(thin[X] & thin[Z] & outdoors, (Y, 3))
        roofs = filling(thin[Y] & outdoors, (X, 4), (Z, 4)) | filling(logs, (X, 3), (Z, 4))
        paving = self.of(M.ROCK) & moved(self.of(M.SOIL), Y, 1) & moved(self.open, Y, -1)
        roofs |= filling(paving & outdoors, (X, 3), (Z, 3))
        return {Sign.WALL: walls, Sign.ROOF: roofs, Sign.ROW: rows}

    def planted(self) -> Cells:
        plants, logs, on_soil = self.of(M.PLANT), self.of(M.LOG), moved(self.of(M.SOIL), Y, 1)
        rows = np.zeros_like(plants)
        if (roots := plants & on_soil).any():
            for along, _ in LEVEL:
                rows |= filling(roots, (along, 5)) | _evenly(roots, along, 2, 5)
        if (trunks := logs & on_soil & moved(logs, Y, -2)).any():
            for along, across in LEVEL:
                for gap in _TREE_SPACINGS:
                    if (three := _evenly(trunks, along, gap, 3)).any():
                        rows |= _evenly(three, along, gap, 4) | _evenly(three, across, gap, 2)
        return spread(rows, plants | logs, _JOINED) | moved(rows, Y, -1)

    def timber(self) -> Cells:
        """Logs that do not lead up to leaves that grew."""
        logs = self.of(M.LOG)
        if not logs.any():
            return logs
        trees = logs & around(self.of(M.CROWN), 1)
        trees[-1] = logs[-1]
        for _ in range(_TALLEST_TREE):
            trees = dropped(trees, logs)
            more = swept(around(trees, 1, 0), Y, -1) & logs & ~trees
            if not more.any():
                break
            trees |= more
        return logs & ~trees

    def rooms(self, works: Cells, made: Cells) -> Cells:
        """What is under a roof or round furniture in a cave, and the ground under all that."""
        hollow = self.open | self.of(M.FLUID)
        indoors = dropped(works & ~self.of(M.TORCH), hollow | works)
        dug_out = spread(made & self.of(M.FURNITURE) & self.buried, self.open & self.buried, _ROOM)
        return swept(indoors, Y, -_FOUNDATION) | touching(dug_out) & ~hollow | dug_out

    def on_display(self, works: Cells) -> Cells:
        ore = self.of(M.ORE)
        loose = ore & ~self.buried & ~touching(self.of(M.ROCK, M.NETHERRACK) & self.bulk)
        setting = around(works & ~self.of(M.FURNITURE), _ON_DISPLAY)
        return spread(loose & setting, ore, _ON_DISPLAY)

    def beside(self, works: Cells, made: Cells) -> Cells:
        """A miner's torch claims no ore but the block that it is on."""
        torches = made & self.of(M.TORCH)
        near = around(made & ~torches, _BESIDE) | touching(works)
        near |= around(torches, _BESIDE) & ~self.of(M.ORE)
        near &= ~self.of(M.OPEN, M.CAVE_AIR)
        return spread(near & self.of(M.LOG, M.PLANT), self.of(M.LOG, M.PLANT), _JOINED) | near

    def yards(self, works: Cells) -> Cells:
        """Walls or fences on three sides, and not far away."""
        upright = works & ~self.buried & ~self.of(M.FIELD)
        sides = []
        for along, across in LEVEL:
            flanked = upright & (moved(self.open, across, 1) | moved(self.open, across, -1))
            fence = around(filling(flanked, (along, 3)), 0, 1)
            sides += [swept(fence, across, way * WIDTH // 2) for way in (-1, 1)]
        west, east, north, south = sides
        above_fields = swept(self.of(M.FIELD), Y, 2)
        inside = west & east & (north | south) | north & south & (west | east)
        return swept(swept(inside & ~self.buried, Y, -_FOUNDATION), Y, _ROOM) | above_fields


def _evenly(cells: Cells, axis: int, gap: int, count: int) -> Cells:
    """The cells that are among `count` in a line, each `gap` from the last."""
    firsts = cells
    for _ in range(count - 1):
        firsts = cells & moved(firsts, axis, -gap)
    found = firsts
    for _ in range(count - 1 if firsts.any() else 0):
        found = found | moved(found, axis, gap)
    return found

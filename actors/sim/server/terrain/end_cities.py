"""An end city: a house, a tower with a treasure room on it, and perhaps a ship.

The plan is ours. Its blocks, the ship's size and what the ship holds are those of the game's
templates, and the ship's distance is from Pumpkin's end_city/layout.rs.
"""

import functools
from random import Random

from actors.sim.server.terrain.base import Cell
from actors.sim.server.terrain.nether.pieces import Drawing, Piece, step

SPACING, SEPARATION, LOWEST = 20, 11, 60
"""The game's structure set, in chunks, and the least height of the ground."""
SHIP_SHARE = 0.5
_LOOT = "chests/end_city_treasure"
_BLOCK, _PILLAR, _BRICKS = "purpur_block", "purpur_pillar", "end_stone_bricks"
_SIDE, _MIDDLE, _STOREY = 17, 8, 4
_SPIRAL = ((7, 7), (8, 7), (9, 7), (9, 8), (9, 9), (8, 9), (7, 9), (7, 8))


def end_city(ground: Cell, dice: Random) -> list[Piece]:
    turns, keep = dice.randrange(4), _keep(dice.randint(3, 6))
    pieces = [Piece.entered_at(keep, turns, step(ground, turns, 0, 0, -_MIDDLE), 0)]
    if dice.random() < SHIP_SHARE:
        bow = step(ground, turns, dice.randrange(-8, 0), keep.height - 8, dice.randrange(60, 70))
        pieces.append(Piece.entered_at(_ship(), turns + 2, bow, 0))
    return pieces


@functools.cache
def _keep(tower_storeys: int) -> Drawing:
    top = (3 + tower_storeys) * _STOREY
    it = Drawing(_SIDE, top + 7, _SIDE)
    for storey in range(3):
        _room(it, 4 - storey, storey * _STOREY)
    it.fill("air", _MIDDLE, (1, 3), 4)
    it.fill("air", (5, 11), (1, 3), (0, 3))
    for x in (6, 10):
        it.fill(_BLOCK, x, 0, 3)
        it.fill("air", x, 1, 3, holds="shulker")
    it.fill(_PILLAR, (6, 10), (3 * _STOREY + 1, top - 1), (6, 10))
    _room(it, 2, top)
    it.fill("air", (7, 9), (1, top), (7, 9))
    for y in range(1, top + 1):
        it.fill(_BLOCK, _SPIRAL[y % 8][0], y, _SPIRAL[y % 8][1])
    for x in (4, 12):
        it.fill("chest facing=north", x, top + 1, 12, holds=_LOOT)
    it.fill("air", 4, top + 1, 4, holds="shulker")
    it.fill("air", 12, 2 * _STOREY + 1, 12, holds="shulker")
    return it


def _room(it: Drawing, inset: int, floor: int) -> None:
    whole, inside = ((n, _SIDE - 1 - n) for n in (inset, inset + 1))
    it.fill(_BLOCK, whole, (floor, floor + _STOREY), whole)
    it.fill(_BRICKS, whole, (floor + 1, floor + _STOREY - 1), whole)
    it.fill("air", inside, (floor + 1, floor + _STOREY - 1), inside)
    it.around(_PILLAR, inset, (floor + 1, floor + _STOREY - 1), inset)
    it.around("magenta_stained_glass", inset + 2, floor + 2, inset)
    it.around("end_rod", inset, floor + _STOREY + 1, inset)


@functools.cache
def _ship() -> Drawing:
    it = Drawing(13, 24, 29)
    it.fill(_PILLAR, 6, (0, 1), (9, 23))
    it.fill(_BLOCK, (3, 9), (2, 7), (5, 28))
    it.fill("air", (4, 8), (4, 6), (7, 27))
    it.fill("obsidian", (5, 7), 3, (9, 16))
    it.mirror(_BRICKS, 3, 5, (8, 25))
    it.mirror("magenta_stained_glass", 3, 6, (14, 16))
    for down in range(4):
        it.fill("air", 4, 7, 20 + down)
        it.fill(_BLOCK, 4, (3, 6 - down), 20 + down)
    it.fill(_PILLAR, 6, 7, (1, 4))
    it.fill(_PILLAR, 6, 8, 1)
    it.fill("dragon_wall_head facing=north", 6, 8, 0)
    it.fill(_PILLAR, 6, (4, 22), 14)
    it.mirror("end_rod", 3, 8, 5)
    it.mirror("end_rod", 3, 8, 28)
    for x in (5, 7):
        it.fill("chest facing=south", x, 4, 7, holds=_LOOT)
    it.fill("air", 6, 5, 7, holds="item_frame")
    for x, y, z in ((6, 4, 8), (8, 4, 27), (4, 8, 27)):
        it.fill("air", x, y, z, holds="shulker")
    return it

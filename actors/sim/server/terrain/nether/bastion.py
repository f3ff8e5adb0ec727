"""A bastion: ramparts of five galleries round a yard, where gold lies amid lava.

The plan is ours. Its bulk, its mix of blocks and its three chests are those of a real one.
"""

from random import Random

import numpy as np

from actors.sim.server.terrain.nether.pieces import Drawing, Piece
from actors.sim.server.terrain.noise import Dice

SIDE, FOOT = 47, 31
STOREYS, STOREY = 5, 7
PIGLINS, BRUTES = 12, 4
_MIDDLE, _GALLERY, _YARD, _GROUND = SIDE // 2, (3, 7), 11, 3
_WALL = "polished_blackstone_bricks"
_MIX = {"blackstone": 500, "cracked_polished_blackstone_bricks": 130, "gilded_blackstone": 7}
"""In place of a thousand of the wall's blocks."""
_LOOT = ("treasure", "bridge", "hoglin_stable", "other")
"""Of the chest in the yard, for each of the game's four kinds of bastion."""


def bastion(x: int, z: int, dice: Random) -> list[Piece]:
    it = Drawing(SIDE, _GROUND + STOREYS * STOREY + 4, SIDE)
    floors = [_GROUND + storey * STOREY for storey in range(STOREYS + 1)]
    _ramparts(it, floors)
    _yard(it, dice)
    for corner in (5, SIDE - 6):
        it.fill("chest facing=north", corner, floors[-1], corner, holds="chests/bastion_other")
    for name in ["piglin"] * PIGLINS + ["piglin_brute"] * (BRUTES - 1):
        across, along = dice.choice((5, SIDE - 6)), dice.randrange(_YARD, SIDE - _YARD)
        it.fill("air", across, dice.choice(floors), along, holds=name)
    is_wall = it.cells == it.code(_WALL)
    rolls = Dice(dice.getrandbits(32), "bastion").roll(np.flatnonzero(is_wall)) % 1000
    codes = np.array([it.code(name) for name in (*_MIX, _WALL)])
    it.cells[is_wall] = codes[np.searchsorted(np.cumsum(list(_MIX.values())), rolls, "right")]
    return [Piece.entered_at(it, dice.randrange(4), (x, FOOT, z), 0)]


def _ramparts(it: Drawing, floors: list[int]) -> None:
    everywhere, top = (0, SIDE - 1), floors[-1]
    it.fill(_WALL, everywhere, (-1, top - 1), everywhere)
    it.fill("air", everywhere, (top, top + 3), everywhere)
    it.fill("air", (_YARD, SIDE - 1 - _YARD), (_GROUND, top), (_YARD, SIDE - 1 - _YARD))
    for along in range(0, _MIDDLE, 4):
        it.around(_WALL, (along, along + 1), (top, top + 1), 0)
    for y in floors[:-1]:
        it.around("air", (_GALLERY[0], _MIDDLE), (y, y + 3), _GALLERY)
        it.around("air", (_MIDDLE - 1, _MIDDLE), (y, y + 3), (0, _YARD))
    for y in floors[:-1]:
        for rise in range(STOREY):
            it.fill("air", 12 + rise, (y + rise + 1, y + rise + 4), (3, 4))
            it.fill(_WALL, 12 + rise, y + rise, (3, 4))


def _yard(it: Drawing, dice: Random) -> None:
    it.around("lava", (_YARD + 3, _MIDDLE - 2), _GROUND - 1, (_YARD + 3, _MIDDLE - 5))
    gold = _MIDDLE - 1, _MIDDLE + 1
    it.fill("gold_block", gold, (_GROUND, _GROUND + 1), gold)
    loot = f"chests/bastion_{dice.choice(_LOOT)}"
    it.fill("chest facing=north", _MIDDLE, _GROUND, _MIDDLE - 2, holds=loot)
    it.fill("air", _MIDDLE, _GROUND, _MIDDLE + 3, holds="piglin_brute")

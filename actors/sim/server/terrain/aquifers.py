"""Flooded caves. In real saves, water fills 18% of the hollows from y -54 to 30."""

import math

import numpy as np

from actors.game import GameData
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import MIN_Y, Column
from actors.sim.server.terrain.caves import LAVA_LEVEL
from actors.sim.server.terrain.climate import WOOD
from actors.sim.server.terrain.noise import Dice
from actors.sim.server.terrain.stamps import state_of

_WIDTH, _DEPTH, _LAYERS = 32, 28, 3
_WET_IN_100 = 43


def flood(game: GameData, dice: Dice, states: Column, area: Area) -> None:
    """The rock is divided into boxes. Some hold water up to a level, walled in as in the game."""
    air, cave_air, water = (state_of(game, name) for name in ("air", "cave_air", "water"))
    xs, zs = area.cells(_WIDTH)
    rolls = dice.roll(np.arange(_LAYERS)[:, None, None], zs[:, None], xs)
    for layer, row, column in np.argwhere(rolls % 100 < _WET_IN_100).tolist():
        x, z = _WIDTH * xs.item(column), _WIDTH * zs.item(row)
        if math.hypot(x + _WIDTH / 2, z + _WIDTH / 2) < WOOD + _WIDTH:
            continue
        bottom = LAVA_LEVEL + _DEPTH * layer
        top = bottom + 1 + rolls.item(layer, row, column) // 100 % (_DEPTH - 1)
        for rim, block in ((1, water), (0, state_of(game, "deepslate" if top < 8 else "stone"))):
            across = (
                slice(max(at + rim, 0), max(at + _WIDTH - rim, 0))
                for at in (z - area.z, x - area.x)
            )
            box = states[bottom + rim - MIN_Y : top + 1 - MIN_Y, *across]
            box[(box == air) | (box == cave_air)] = block

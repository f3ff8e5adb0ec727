"""Blocks that are laid over the bare land: a tree, a room, a pool."""

import functools
from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np

from actors.game import GameData
from actors.sim.server.terrain.area import Area, Ints
from actors.sim.server.terrain.base import HEIGHT, MIN_Y, Column

LACKING = -1

Stamp = Ints
"""A row for each block: x, y, z, its state and what it goes `Over`."""


class Over(IntEnum):
    """What a block may replace. Where two stamps meet, the later one here wins."""

    AIR = 0
    WATER = 1
    AIR_OR_WATER = 2
    GROUND = 3
    ANYTHING = 4


Piece = tuple[int, int, int, str, Over]


@functools.cache
def state_of(game: GameData, block: str) -> int:
    """Of such as "cocoa age=2". `LACKING` if this version has no such block."""
    name, *properties = block.split()
    if name == "short_grass" and name not in game.blocks:
        name = "grass"
    if name not in game.blocks:
        return LACKING
    return game.blocks.state(name, **dict(each.split("=") for each in properties))


def stamp_of(game: GameData, pieces: Iterable[Piece]) -> Stamp:
    rows = [(x, y, z, state_of(game, block), over) for x, y, z, block, over in pieces]
    return np.array([row for row in rows if row[3] != LACKING], np.int64).reshape(-1, 5)


def moved(stamp: Stamp, x: int, y: int, z: int) -> Stamp:
    return stamp + np.array((x, y, z, 0, 0), np.int64)


def box(low: Sequence[int], high: Sequence[int], block: str, over: Over) -> list[Piece]:
    xs, ys, zs = (range(first, last + 1) for first, last in zip(low, high, strict=True))
    return [(x, y, z, block, over) for x in xs for y in ys for z in zs]


def press(game: GameData, states: Column, area: Area, stamp: Stamp) -> None:
    """Lay the part of `stamp` that is in `area`."""
    stamp = stamp[area.holds(stamp[:, 0], stamp[:, 2]) & (stamp[:, 1] < MIN_Y + HEIGHT)]
    x, y, z, new, over = stamp[np.argsort(stamp[:, 4], kind="stable")].T
    flat, index = (
        states.reshape(-1),
        ((y - MIN_Y) * area.size + z - area.z) * area.size + x - area.x,
    )
    old = flat[index]
    is_air, is_water = old == state_of(game, "air"), old == state_of(game, "water")
    is_free = old != state_of(game, "bedrock")
    is_ground = is_free & ~(is_air | is_water) & (old != state_of(game, "lava"))
    fits = np.choose(over, (is_air, is_water, is_air | is_water, is_ground, is_free))
    flat[index[fits]] = new[fits]

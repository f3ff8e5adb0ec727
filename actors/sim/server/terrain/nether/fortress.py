"""A fortress's plan: pieces are added at open doors, by the game's weights and limits."""

import functools
from collections import Counter
from random import Random
from typing import NamedTuple

from attrs import frozen

from actors.sim.server.terrain.base import Cell
from actors.sim.server.terrain.nether import rooms
from actors.sim.server.terrain.nether.pieces import Drawing, Piece, step

FARTHEST_DOOR, LONGEST_CHAIN, TRIES = 112, 30, 5
LOWEST, HEIGHTS = 11, (48, 70)
AHEAD, LEFT, RIGHT = 0, 1, -1


class _Exit(NamedTuple):
    turn: int
    floor: int
    indoors: bool = False
    along: int | None = None
    """For a side door that is not in the middle."""


@frozen(eq=False)
class _Kind:
    drawings: tuple[Drawing, ...]
    floor: int
    """The y of the feet at its entrance."""
    exits: tuple[_Exit, ...] = ()
    weight: int = 0
    most: int | None = None
    repeats: bool = False


class _Door(NamedTuple):
    cell: Cell
    turns: int
    indoors: bool
    chain: int


class _Kinds(NamedTuple):
    start: _Kind
    end: _Kind
    outdoors: tuple[_Kind, ...]
    indoors: tuple[_Kind, ...]


@functools.cache
def _kinds() -> _Kinds:
    def all_ways(floor: int, indoors: bool = False) -> tuple[_Exit, ...]:
        return tuple(_Exit(turn, floor, indoors) for turn in (AHEAD, LEFT, RIGHT))

    def corner(turn: int) -> _Kind:
        drawings = (rooms.corner(left=turn == LEFT, chest=chest) for chest in (True, False, False))
        return _Kind(tuple(drawings), 2, (_Exit(turn, 2, True),), 5, 10)

    crossing, on = _Kind((rooms.bridge_crossing(),), 5, all_ways(5), 10, 4), _Exit(AHEAD, 2, True)
    outdoors = (
        _Kind((rooms.bridge(),), 5, (_Exit(AHEAD, 5),), 30, repeats=True),
        crossing,
        _Kind((rooms.gatehouse(),), 2, all_ways(2), 10, 4),
        _Kind((rooms.stair_tower(),), 2, (_Exit(LEFT, 8),), 10, 3),
        _Kind((rooms.spawner_platform(),), 2, (), 5, 2),
        _Kind((rooms.lava_well(),), 5, (_Exit(AHEAD, 5, True),), 5, 1),
    )
    indoors = (
        _Kind((rooms.corridor(ahead=True),), 2, (on,), 25, repeats=True),
        _Kind((rooms.corridor(ahead=True, left=True, right=True),), 2, all_ways(2, True), 15, 5),
        corner(LEFT),
        corner(RIGHT),
        _Kind((rooms.corridor_stairs(),), 9, (on,), 10, 3, repeats=True),
        _Kind((rooms.balcony(),), 2, (_Exit(LEFT, 2, True, 2), _Exit(RIGHT, 2, True, 2)), 7, 2),
        _Kind((rooms.wart_room(),), 5, (_Exit(AHEAD, 5, True), _Exit(AHEAD, 13, True)), 5, 2),
    )
    return _Kinds(crossing, _Kind((rooms.broken_end(),), 5), outdoors, indoors)


def fortress(x: int, z: int, dice: Random) -> list[Piece]:
    pieces = _Planner((x, 69, z), dice).plan()
    low, high = min(each.low[1] for each in pieces), max(each.high[1] for each in pieces)
    spare = HEIGHTS[1] - HEIGHTS[0] - (high - low)
    rise = HEIGHTS[0] + dice.randrange(max(spare, 1)) - low
    return [each.raised(rise) for each in pieces]


class _Planner:
    def __init__(self, start: Cell, dice: Random) -> None:
        self._start, self._dice, self._kinds = start, dice, _kinds()
        self._pieces: list[Piece] = []
        self._waiting: list[list[_Door]] = []
        self._used = Counter[_Kind]()
        self._last: _Kind | None = None

    def plan(self) -> list[Piece]:
        self._add(self._kinds.start, _Door(self._start, self._dice.randrange(4), False, 0))
        while self._waiting:
            for door in self._waiting.pop(self._dice.randrange(len(self._waiting))):
                if not self._go_on(door):
                    self._add(self._kinds.end, door)
        return self._pieces

    def _go_on(self, door: _Door) -> bool:
        """It stops once every kind that has a limit has reached it."""
        kinds = self._kinds.indoors if door.indoors else self._kinds.outdoors
        left = [each for each in kinds if self._used[each] != each.most]
        away = max(abs(door.cell[axis] - self._start[axis]) for axis in (0, 2))
        if away > FARTHEST_DOOR or door.chain > LONGEST_CHAIN or not any(k.most for k in left):
            return False
        for drawn in self._dice.choices(range(len(left)), [each.weight for each in left], k=TRIES):
            for kind in left[drawn:]:  # One that does not fit passes its turn down the list.
                if kind is self._last and not kind.repeats:
                    break
                if self._add(kind, door):
                    self._used[kind] += 1
                    self._last = kind
                    return True
        return False

    def _add(self, kind: _Kind, door: _Door) -> bool:
        drawing = self._dice.choice(kind.drawings)
        piece = Piece.entered_at(drawing, door.turns, door.cell, kind.floor)
        if piece.low[1] < LOWEST or any(each.meets(piece.low, piece.high) for each in self._pieces):
            return False
        self._pieces.append(piece)
        doors = []
        for turn, floor, indoors, along in kind.exits:
            forward = drawing.length if turn == AHEAD else along or drawing.length // 2
            across = turn * (drawing.width // 2 + 1)
            cell = step(door.cell, door.turns, across, floor - kind.floor, forward)
            doors.append(_Door(cell, (door.turns + turn) % 4, indoors, door.chain + 1))
        self._waiting.append(doors)
        return True

"""Strongholds: where they are, and how their pieces are joined.

The rings are the game's (`structure_set/strongholds`); the growth is as in Pumpkin's
structures/stronghold/mod.rs. The share of infested bricks is from memory.
"""

import functools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from random import Random

import attrs

from actors.game import GameData
from actors.sim.server.terrain import stronghold_pieces as p
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import MIN_Y, Cell, Chunk, Column
from actors.sim.server.terrain.stamps import Over, Stamp, press, stamp_of, state_of

COUNT, DISTANCE, SPREAD = 128, 32, 3
WIDEST, DEEPEST_CHAIN, DEEPEST_DROP, HIGHEST, TRIES = 112, 50, 53, 53, 5
SHIFT = 7
"""How many chunks one may be moved to lie under land."""
_REACH = WIDEST + 32
_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_FACINGS = ("north", "east", "south", "west")
_DOORS = ("opening", "opening", "oak_door", "grate", "iron_door")
_MIX = ("cracked_stone_bricks", "mossy_stone_bricks", "infested_stone_bricks", "stone_bricks")
_SHARES = (20, 30, 5, 45)
_TABLES = {"library": "library", "room": "crossing", "chest corridor": "corridor"}


@attrs.frozen
class Piece:
    kind: p.Kind
    door: Cell
    """Where the feet are in the middle of its entrance."""
    heading: int
    depth: int
    box: tuple[range, ...] = attrs.field(init=False)

    @box.default
    def _box(self) -> tuple[range, ...]:
        corners = self.at(0, 0, 0), self.at(*(side - 1 for side in self.kind.size))
        return tuple(range(min(pair), max(pair) + 1) for pair in zip(*corners, strict=True))

    def at(self, x: int, y: int, z: int) -> Cell:
        (east, south), (middle, feet) = _STEPS[self.heading], self.kind.entrance
        x0, y0, z0 = self.door
        return (
            x0 + east * z - south * (x - middle),
            y0 + y - feet,
            z0 + south * z + east * (x - middle),
        )

    def meets(self, box: Sequence[range]) -> bool:
        return all(
            a.start < b.stop and b.start < a.stop for a, b in zip(self.box, box, strict=True)
        )

    def in_wall(self, way: p.Exit, along: int = 0, out: int = 0) -> Cell:
        """In the piece's own coordinates."""
        width, _, length = self.kind.size
        if way.side == p.AHEAD:
            return way.middle + along, way.y, length - 1 + out
        return -out if way.side == p.LEFT else width - 1 + out, way.y, way.middle + along


Plan = dict[Piece, list[p.Exit]]
"""Each piece, with the exits that it has. Some lead to bare rock."""


def rings(seed: int) -> Iterator[Chunk]:
    dice, spread, left, ring = Random(f"{seed} strongholds"), SPREAD, COUNT, 0
    while left:
        first = dice.random() * math.tau
        for n in range(spread):
            far = DISTANCE * (4 + 6 * ring + 2.5 * (dice.random() - 0.5))
            angle = first + math.tau * n / spread
            yield round(far * math.cos(angle)), round(far * math.sin(angle))
        left, ring = left - spread, ring + 1
        spread = min(spread + 2 * spread // (ring + 1), left)


def plan(seed: int, start: Chunk) -> Plan:
    """It is drawn again until it has a portal room, and then sunk to a depth of its own."""
    dice, pieces = Random(f"{seed} stronghold {start}"), Plan()
    while not any(each.kind is p.PORTAL_ROOM for each in pieces):
        pieces = _Growth(dice, start).grow()
    low, high = min(e.box[1][0] for e in pieces), max(e.box[1][-1] for e in pieces)
    rise = dice.randint(MIN_Y + 5 - low, HIGHEST - high)
    return {
        attrs.evolve(each, door=(each.door[0], each.door[1] + rise, each.door[2])): exits
        for each, exits in pieces.items()
    }


class _Growth:
    def __init__(self, dice: Random, start: Chunk) -> None:
        heading, (x, z) = dice.randrange(4), start
        east, south = _STEPS[heading]
        self._start = Piece(
            p.SPIRAL, (16 * x + 4 - 2 * east, 7, 16 * z + 4 - 2 * south), heading, 0
        )
        self._dice, self._pieces = dice, Plan({self._start: []})
        self._made, self._last = Counter[str](), ""

    def grow(self) -> Plan:
        dice, waiting = self._dice, [self._start]
        while waiting:
            piece = waiting.pop(dice.randrange(len(waiting)))
            self._pieces[piece] = [way for way in piece.kind.exits if dice.random() < way.chance]
            for way in self._pieces[piece]:
                door, heading = piece.at(*piece.in_wall(way, out=1)), (piece.heading + way.side) % 4
                if child := self._choose(door, heading, piece.depth + 1):
                    self._pieces[child] = []
                    waiting.append(child)
        return self._pieces

    def _choose(self, door: Cell, heading: int, depth: int) -> Piece | None:
        if depth == 1:
            return Piece(p.CROSSING, door, heading, depth)
        kinds = [kind for kind in p.KINDS if not 0 < kind.limit <= self._made[kind.name]]
        far = max(abs(door[axis] - self._start.door[axis]) for axis in (0, 2))
        if depth > DEEPEST_CHAIN or far > WIDEST or not any(kind.limit for kind in kinds):
            return None
        for kind in self._dice.choices(kinds, [kind.weight for kind in kinds], k=TRIES):
            if depth < kind.least_depth or kind.name == self._last:
                continue
            for shape in (kind, p.LOW_LIBRARY) if kind is p.LIBRARY else (kind,):
                piece = Piece(shape, door, heading, depth)
                if piece.box[1][0] > -DEEPEST_DROP and not self._in_the_way(piece):
                    self._made[kind.name] += 1
                    self._last = kind.name
                    return piece
        return self._joint(door, heading, depth)

    def _joint(self, door: Cell, heading: int, depth: int) -> Piece | None:
        for length in (1, 2, 3):
            piece = Piece(p.joint(length), door, heading, depth)
            if other := self._in_the_way(piece):
                return piece if length > 1 and other.box[1][0] == piece.box[1][0] else None
        return None

    def _in_the_way(self, piece: Piece) -> Piece | None:
        return next((other for other in self._pieces if other.meets(piece.box)), None)


class Strongholds:
    """One is planned when a chunk within its reach is first made."""

    def __init__(
        self,
        game: GameData,
        seed: int,
        is_land: Callable[[Chunk], bool] = lambda _: True,
        starts: Iterable[Chunk] | None = None,
    ) -> None:
        self._game, self._seed, self._is_land = game, seed, is_land
        self._rough = list(rings(seed) if starts is None else starts)
        self._start = functools.cache(self._under_land)
        self._around = functools.cache(self._near_region)
        self.plan = functools.cache(functools.partial(plan, seed))
        self._stamps = functools.lru_cache(512)(self._build)

    def nearest(self, x: float, z: float) -> Chunk:
        """The chunk of its start."""

        def distance(chunk: Chunk) -> float:
            return math.dist((16 * chunk[0] + 8, 16 * chunk[1] + 8), (x, z))

        return min(map(self._start, sorted(self._rough, key=distance)[:4]), key=distance)

    def add(self, states: Column, area: Area) -> None:
        """Where a cave was there first, its walls have holes. The portal room's have none."""
        if stamps := [self._stamps(*each) for each in self._within(area)]:
            is_air = states == state_of(self._game, "air")
            for walls, _ in stamps:
                press(self._game, states, area, walls)
            states[is_air] = state_of(self._game, "air")
            for _, rest in stamps:
                press(self._game, states, area, rest)

    def piece_at(self, cell: Cell) -> Piece | None:
        pieces = (piece for _, piece in self._within(Area(cell[0], cell[2], 1)))
        return next((piece for piece in pieces if cell[1] in piece.box[1]), None)

    def loot_table(self, cell: Cell) -> str | None:
        table = (piece := self.piece_at(cell)) and _TABLES.get(piece.kind.name)
        return f"chests/stronghold_{table}" if table else None

    def _within(self, area: Area) -> Iterator[tuple[Chunk, Piece]]:
        for start in map(self._start, self._around(area.x >> 8, area.z >> 8, area.size)):
            if max(abs(16 * start[0] - area.x), abs(16 * start[1] - area.z)) <= _REACH + area.size:
                xs, zs = (range(at - 1, at + area.size + 1) for at in (area.x, area.z))
                box = xs, range(MIN_Y, HIGHEST + 1), zs
                yield from ((start, piece) for piece in self.plan(start) if piece.meets(box))

    def _near_region(self, x: int, z: int, size: int) -> list[Chunk]:
        reach = 256 + _REACH + 16 * SHIFT + size
        return [
            at
            for at in self._rough
            if max(abs(16 * at[0] - 256 * x), abs(16 * at[1] - 256 * z)) <= reach
        ]

    def _under_land(self, rough: Chunk) -> Chunk:
        shifts = sorted(product((0, -SHIFT, SHIFT), repeat=2), key=lambda by: math.hypot(*by))
        chunks = ((rough[0] + east, rough[1] + south) for east, south in shifts)
        return next(filter(self._is_land, chunks), rough)

    def _build(self, start: Chunk, piece: Piece) -> tuple[Stamp, Stamp]:
        """Its outer walls, and all the rest."""
        kind, dice = piece.kind, Random(f"{self._seed} piece {piece.door}")
        x, y, z = (side - 1 for side in kind.size)
        shell: list[p.Fill] = [(0, 0, 0, x, y, z, p.BRICKS)]
        door = {"portal room": "grate", "joint": "opening"}.get(kind.name) or dice.choice(_DOORS)
        rest = [(1, 1, 1, x - 1, y - 1, z - 1, p.AIR), *kind.furnish(dice)]
        rest += p.entrance(*kind.entrance, door)
        for way in self.plan(start)[piece]:
            (x0, y0, z0), (x1, _, z1) = piece.in_wall(way, -1), piece.in_wall(way, 1)
            rest.append((x0, y0, z0, x1, y0 + 2, z1, p.AIR))
        if kind is p.PORTAL_ROOM:
            shell, rest = [], shell + rest
        return self._stamp(piece, shell, dice), self._stamp(piece, rest, dice)

    def _stamp(self, piece: Piece, fills: Iterable[p.Fill], dice: Random) -> Stamp:
        facings = (_FACINGS * 2)[piece.heading :]
        cells: dict[Cell, str] = {}
        for x0, y0, z0, x1, y1, z1, block in fills:
            box = product(range(x0, x1 + 1), range(y0, y1 + 1), range(z0, z1 + 1))
            cells |= dict.fromkeys(box, block.format(*facings))
        mix = dice.choices(_MIX, _SHARES, k=len(cells))
        blocks = (
            (*piece.at(*cell), brick if block == p.BRICKS else block, Over.ANYTHING)
            for (cell, block), brick in zip(cells.items(), mix, strict=True)
        )
        return stamp_of(self._game, blocks)

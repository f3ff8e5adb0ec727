"""Trees and what else stands on the ground, each with its foot at the origin.

Heights are about the game's. Every trunk is straight, and a crown is a stack of discs.
"""

import functools
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from random import Random

from attrs import frozen

from actors.game import GameData
from actors.sim.server.terrain.stamps import Over, Piece, Stamp, stamp_of

VARIANTS = 20
_SIDES = (("west", 1, 0), ("east", -1, 0), ("north", 0, 1), ("south", 0, -1))
"""Which way a block faces the trunk, and where it is."""
_CORALS = ("tube", "brain", "bubble", "fire", "horn")


@frozen
class Shape:
    pieces: Callable[[Random], Iterator[Piece]]
    shade: int = 0
    """How far from its foot nothing else can start."""
    depths: range = range(-999, 1)
    """Of the water that it can stand in."""
    floats: bool = False


def _disc(radius: int, width: int = 1) -> Iterator[tuple[int, int, int]]:
    """Round a trunk so wide: x, z and the steps to the trunk."""
    for x, z in product(range(-radius, radius + width), repeat=2):
        steps = max(-x, x - width + 1, 0) + max(-z, z - width + 1, 0)
        if steps <= radius + radius // 2:
            yield x, z, steps


@frozen
class _Tree:
    wood: str
    heights: tuple[int, int]
    crown: tuple[int, ...]
    """Radii from the top down. The first is above the top log."""
    width: int = 1
    leaves: str = ""
    vines: float = 0
    cocoa: float = 0
    roots: str = ""

    def __call__(self, dice: Random) -> Iterator[Piece]:
        height, leaves = dice.randint(*self.heights), f"{self.leaves or self.wood}_leaves"
        for down, radius in enumerate(self.crown[: height + 1]):
            for x, z, steps in _disc(radius, self.width):
                if distance := steps + (down == 0):
                    yield x, height - down, z, f"{leaves} distance={distance}", Over.AIR
        for x, z in product(range(self.width), repeat=2):
            yield x, -1, z, "dirt", Over.ANYTHING
            yield from ((x, y, z, f"{self.wood}_log", Over.ANYTHING) for y in range(height))
        has_cocoa = dice.random() < self.cocoa
        for (facing, x, z), y in product(_SIDES, range(height + 1 - len(self.crown))):
            x, z = (along * self.width if along > 0 else along for along in (x, z))
            if has_cocoa and y < 3 and dice.random() < 0.25:
                yield x, y, z, f"cocoa age={dice.randrange(3)} facing={facing}", Over.AIR
            elif self.roots and y < 2:
                yield x, y, z, f"{self.roots} waterlogged=false", Over.AIR
                yield x, y, z, f"{self.roots} waterlogged=true", Over.WATER
            elif dice.random() < self.vines:
                yield x, y, z, f"vine {facing}=true", Over.AIR


def _mushroom(colour: str, dice: Random) -> Iterator[Piece]:
    height, cap = dice.randint(4, 6), f"{colour}_mushroom_block"
    yield from ((0, y, 0, "mushroom_stem", Over.ANYTHING) for y in range(height))
    for x, z in product(range(-3, 4), repeat=2):
        ring, is_corner = max(abs(x), abs(z)), abs(x) == abs(z)
        if ring <= 1 or (colour == "brown" and not (ring == 3 and is_corner)):
            yield x, height, z, cap, Over.AIR_OR_WATER
        elif colour == "red" and ring == 2 and not is_corner:
            yield from ((x, height - y, z, cap, Over.AIR_OR_WATER) for y in (1, 2, 3))


def _cone(block: str, radius: int, tallest: int, dice: Random) -> Iterator[Piece]:
    height = dice.randint(tallest // 2, tallest)
    for y in range(-height // 2, height):
        for x, z, _ in _disc(radius * (height - abs(y)) // height):
            yield x, y, z, block, Over.AIR_OR_WATER


def _coral(dice: Random) -> Iterator[Piece]:
    """Each top has a plant 1 time in 4, or else pickles 1 time in 20 (Pumpkin's `coral`)."""
    kind = dice.choice(_CORALS)
    for x, z, steps in _disc(2):
        height = dice.randint(1, 4 - steps)
        yield from ((x, y, z, f"{kind}_coral_block", Over.WATER) for y in range(-2, height))
        if dice.random() < 0.25:
            plant = f"{dice.choice(_CORALS)}_coral{dice.choice(('', '_fan'))}"
            yield x, height, z, plant, Over.WATER
        elif dice.random() < 0.05:
            yield x, height, z, f"sea_pickle pickles={dice.randint(1, 4)}", Over.WATER


_ROUND, _BROAD, _CONIFER = (1, 1, 2, 2), (2, 3, 3), (0, 1, 0, 1, 2, 1, 2)
SHAPES: Mapping[str, Shape] = {
    "oak": Shape(_Tree("oak", (4, 6), _ROUND), 2),
    "birch": Shape(_Tree("birch", (5, 7), _ROUND), 2),
    "spruce": Shape(_Tree("spruce", (8, 9), _CONIFER), 2),
    "giant_spruce": Shape(_Tree("spruce", (13, 24), (0, 1, 1, 2, 2, 3), width=2), 3),
    "acacia": Shape(_Tree("acacia", (5, 8), (1, 3)), 3),
    "cherry": Shape(_Tree("cherry", (6, 8), (2, 3, 4, 3)), 4),
    "dark_oak": Shape(_Tree("dark_oak", (6, 9), _BROAD, width=2), 4),
    "pale_oak": Shape(_Tree("pale_oak", (6, 9), _BROAD, width=2), 4),
    "jungle": Shape(_Tree("jungle", (5, 12), _ROUND, vines=2 / 3, cocoa=0.2), 2),
    "giant_jungle": Shape(_Tree("jungle", (10, 28), (2, 3, 4), width=2, vines=2 / 3), 4),
    "jungle_bush": Shape(_Tree("jungle", (1, 1), (1, 2), leaves="oak"), 2),
    "swamp_oak": Shape(_Tree("oak", (5, 8), (2, 2, 3, 3), vines=0.25), 3, range(-999, 3)),
    "mangrove": Shape(
        _Tree("mangrove", (7, 11), (2, 3, 3, 2), vines=0.125, roots="mangrove_roots"),
        3,
        range(-999, 6),
    ),
    "brown_mushroom": Shape(functools.partial(_mushroom, "brown"), 3),
    "red_mushroom": Shape(functools.partial(_mushroom, "red"), 2),
    "boulder": Shape(functools.partial(_cone, "mossy_cobblestone", 1, 2), 1),
    "ice_spike": Shape(functools.partial(_cone, "packed_ice", 2, 12), 2),
    "iceberg": Shape(functools.partial(_cone, "packed_ice", 7, 12), 7, range(4, 99), True),
    "blue_iceberg": Shape(functools.partial(_cone, "blue_ice", 5, 8), 5, range(4, 99), True),
    "coral": Shape(_coral, 2, range(6, 99)),
}


@functools.cache
def shaped(game: GameData, name: str, variant: int) -> Stamp:
    return stamp_of(game, SHAPES[name].pieces(Random(f"{name} {variant}")))

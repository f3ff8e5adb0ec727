"""The rooms and corridors of a stronghold.

Sizes, weights, exits and the portal room are as in Pumpkin's structures/stronghold. The other
furnishings are from memory. In a piece, x is to the right of one who enters, and z is ahead.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

AHEAD, RIGHT, BACK, LEFT = range(4)
"""Quarter turns. A block names them as "{0}" to "{3}"."""
BRICKS = "bricks"
"""Stands for the game's mix."""
AIR, PLAIN, SLAB = "cave_air", "stone_bricks", "smooth_stone_slab"
EYE_CHANCE = 0.1

Fill = tuple[int, int, int, int, int, int, str]
"""Two corners, and a block."""


class Exit(NamedTuple):
    side: int
    y: int
    middle: int
    """Of its three blocks, along the wall."""
    chance: float = 1.0


class Kind(NamedTuple):
    name: str
    size: tuple[int, int, int]
    entrance: tuple[int, int]
    """The x of its middle, and the y of the feet."""
    exits: tuple[Exit, ...] = ()
    furnish: Callable[[Random], Iterator[Fill]] = lambda _: iter(())
    weight: int = 0
    limit: int = 0
    least_depth: int = 0
    """In pieces from the start."""


def _at(x: int, y: int, z: int, block: str) -> Fill:
    return x, y, z, x, y, z, block


def _door(x: int, y: int, z: int, block: str) -> Iterator[Fill]:
    yield _at(x, y, z, f"{block} half=lower")
    yield _at(x, y + 1, z, f"{block} half=upper")


def entrance(x: int, y: int, style: str) -> Iterator[Fill]:
    frame = {"opening": AIR, "grate": "iron_bars {1}=true {3}=true"}.get(style, PLAIN)
    yield x - 1, y, 0, x + 1, y + 2, 0, frame
    yield x, y, 0, x, y + 1, 0, AIR
    if style.endswith("door"):
        yield from _door(x, y, 0, style + " facing={0}")
    if style == "iron_door":
        yield _at(x + 1, y + 1, 1, "stone_button face=wall facing={0}")
        yield _at(x + 1, y + 1, -1, "stone_button face=wall facing={2}")


def _spiral(_: Random) -> Iterator[Fill]:
    ring = ((2, 1), (1, 1), (1, 2), (1, 3), (2, 3), (3, 3), (3, 2), (3, 1))
    for step in range(12):
        (x, z), y = ring[step % 8], 6 - step // 2
        yield _at(x, y, z, SLAB if step % 2 else PLAIN)
        if step % 2 and y > 1:
            yield _at(x, y - 1, z, PLAIN)


def _stairs(_: Random) -> Iterator[Fill]:
    for z in range(1, 7):
        yield 1, 6 - z, z, 3, 6 - z, z, PLAIN
        yield 1, 7 - z, z, 3, 7 - z, z, "cobblestone_stairs facing={2}"


def _corridor(dice: Random) -> Iterator[Fill]:
    for x, z in ((1, 1), (3, 1), (1, 5), (3, 5)):
        if dice.random() < 0.1:
            yield _at(x, 2, z, "wall_torch facing=" + ("{1}" if x == 1 else "{3}"))


def _chest_corridor(_: Random) -> Iterator[Fill]:
    yield 3, 1, 1, 3, 1, 5, "stone_brick_slab"
    yield 2, 1, 2, 3, 2, 4, "stone_brick_slab"
    yield 2, 2, 2, 2, 2, 4, AIR
    yield 3, 1, 2, 3, 1, 4, PLAIN
    yield _at(3, 2, 3, "chest facing={3}")


def _prison(_: Random) -> Iterator[Fill]:
    yield 4, 1, 1, 4, 3, 9, BRICKS
    yield 4, 1, 4, 4, 3, 6, "iron_bars {0}=true {2}=true"
    yield 5, 1, 5, 7, 3, 5, "iron_bars {1}=true {3}=true"
    for z in (2, 8):
        yield _at(4, 3, z, "iron_bars {0}=true {2}=true")
        yield from _door(4, 1, z, "iron_door facing={3}")


def _room(dice: Random) -> Iterator[Fill]:
    match dice.randrange(5):
        case 0:
            yield 4, 1, 4, 6, 1, 6, SLAB
            yield 5, 1, 5, 5, 3, 5, PLAIN
            for side, (x, z) in enumerate(((5, 6), (6, 5), (5, 4), (4, 5))):
                yield _at(x, 3, z, f"wall_torch facing={{{side}}}")
        case 1:
            yield 3, 1, 3, 7, 1, 7, PLAIN
            yield 4, 1, 4, 6, 1, 6, "water"
            yield 5, 1, 5, 5, 3, 5, PLAIN
        case 2:
            yield 1, 3, 1, 9, 3, 9, "cobblestone"
            yield 2, 3, 2, 8, 3, 8, "oak_planks"
            for x, z in ((4, 4), (6, 4), (4, 6), (6, 6)):
                yield x, 1, z, x, 3, z, "cobblestone"
            yield 9, 1, 3, 9, 3, 3, "ladder facing={3}"
            yield _at(3, 4, 8, "chest facing={2}")


def _crossing(_: Random) -> Iterator[Fill]:
    yield from ((1, 2, 1, 8, 2, 6, BRICKS), (4, 1, 5, 4, 4, 9, BRICKS), (8, 1, 5, 8, 4, 9, BRICKS))
    yield from ((1, 4, 7, 3, 4, 9, BRICKS), (1, 3, 5, 3, 3, 6, BRICKS), (5, 1, 7, 7, 1, 8, BRICKS))
    yield from ((1, 3, 4, 3, 3, 4, SLAB), (1, 4, 6, 3, 4, 6, SLAB), (5, 1, 9, 7, 1, 9, SLAB))
    yield from ((5, 2, 7, 7, 2, 7, SLAB), (4, 5, 7, 8, 5, 9, SLAB))
    yield 5, 5, 7, 7, 5, 9, f"{SLAB} type=double"
    yield _at(6, 5, 6, "wall_torch facing={2}")


def _library(dice: Random) -> Iterator[Fill]:
    for _ in range(36):
        yield _at(dice.randint(2, 11), dice.randint(1, 4), dice.randint(1, 13), "cobweb")
    for x, inner, facing in ((1, 2, "{1}"), (12, 11, "{3}")):
        yield x, 1, 1, x, 4, 13, "bookshelf"
        for z in range(1, 14, 4):
            yield x, 1, z, x, 4, z, "oak_planks"
            yield _at(inner, 3, z, f"wall_torch facing={facing}")
    for x in (3, 6, 9):
        yield from ((x, 1, z, x + 1, 3, z, "bookshelf") for z in range(3, 12, 2))
    yield _at(3, 3, 5, "chest facing={2}")


def _tall_library(dice: Random) -> Iterator[Fill]:
    yield from _library(dice)
    yield from ((1, 5, 1, 12, 5, 13, "oak_planks"), (3, 6, 2, 10, 6, 12, "oak_fence"))
    yield 4, 5, 3, 9, 6, 11, AIR
    yield from ((x, 6, 1, x, 9, 13, "bookshelf") for x in (1, 12))
    yield 10, 1, 13, 10, 7, 13, "ladder facing={2}"
    yield from (_at(12, 8, 1, "chest facing={3}"), _at(12, 9, 1, AIR))


def _portal_room(dice: Random) -> Iterator[Fill]:
    yield from ((1, 6, 1, 9, 6, 14, BRICKS), (2, 6, 3, 8, 6, 13, AIR))
    yield from ((1, 1, 1, 2, 1, 4, BRICKS), (8, 1, 1, 9, 1, 4, BRICKS), (3, 1, 8, 7, 1, 12, BRICKS))
    yield from ((1, 1, 1, 1, 1, 3, "lava"), (9, 1, 1, 9, 1, 3, "lava"), (4, 1, 9, 6, 1, 11, "lava"))
    for z in range(3, 14, 2):
        yield from ((x, 3, z, x, 4, z, "iron_bars {0}=true {2}=true") for x in (0, 10))
    yield from ((x, 3, 15, x, 4, 15, "iron_bars {1}=true {3}=true") for x in range(2, 9, 2))
    for y in (1, 2, 3):
        yield 4, y, y + 4, 6, y, 7, BRICKS
        yield 4, y, y + 3, 6, y, y + 3, "stone_brick_stairs facing={0}"
    eyes = [dice.random() < EYE_CHANCE for _ in range(12)]
    for n, has_eye in enumerate(eyes):
        along, side = divmod(n, 4)
        x, z = ((4 + along, 8), (3, 9 + along), (4 + along, 12), (7, 9 + along))[side]
        yield _at(x, 3, z, f"end_portal_frame facing={{{side}}} eye={str(has_eye).lower()}")
    if all(eyes):
        yield 4, 3, 9, 6, 3, 11, "end_portal"
    yield _at(5, 3, 6, "spawner")


_ON = (Exit(AHEAD, 1, 2),)
SPIRAL = Kind("spiral", (5, 11, 5), (2, 7), _ON, _spiral, 5, 5)
CROSSING = Kind(
    "crossing",
    (10, 9, 11),
    (5, 3),
    (
        *(Exit(AHEAD, 1, 6), Exit(LEFT, 3, 2, 0.5), Exit(LEFT, 5, 8, 0.5)),
        *(Exit(RIGHT, 3, 2, 0.5), Exit(RIGHT, 5, 8, 2 / 3)),
    ),
    _crossing,
    5,
    4,
)
LIBRARY = Kind("library", (14, 11, 15), (5, 1), (), _tall_library, 10, 2, 5)
LOW_LIBRARY = LIBRARY._replace(size=(14, 6, 15), furnish=_library)
PORTAL_ROOM = Kind("portal room", (11, 8, 16), (5, 1), (), _portal_room, 20, 1, 6)
_FORKS = (*_ON, Exit(LEFT, 1, 3, 0.5), Exit(RIGHT, 1, 3, 0.5))
_ALL_ROUND = tuple(Exit(side, 1, 5) for side in (AHEAD, LEFT, RIGHT))
KINDS = (
    Kind("corridor", (5, 5, 7), (2, 1), _FORKS, _corridor, 40),
    Kind("prison", (9, 5, 11), (2, 1), _ON, _prison, 5, 5),
    Kind("left turn", (5, 5, 5), (2, 1), (Exit(LEFT, 1, 2),), weight=20),
    Kind("right turn", (5, 5, 5), (2, 1), (Exit(RIGHT, 1, 2),), weight=20),
    Kind("room", (11, 7, 11), (5, 1), _ALL_ROUND, _room, 10, 6),
    Kind("stairs", (5, 11, 8), (2, 7), _ON, _stairs, 5, 5),
    Kind("chest corridor", (5, 5, 7), (2, 1), _ON, _chest_corridor, 5, 4),
    *(SPIRAL, CROSSING, LIBRARY, PORTAL_ROOM),
)


def joint(length: int) -> Kind:
    """A stub that breaks through into a piece that is in the way, which makes a loop."""
    return Kind(
        "joint", (5, 5, length), (2, 1), (), lambda _: iter([(1, 1, 0, 3, 3, length - 1, AIR)])
    )

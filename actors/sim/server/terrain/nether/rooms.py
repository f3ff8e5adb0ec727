"""The pieces of a fortress, with the game's measurements as Pumpkin has them."""

from random import Random

from actors.sim.server.terrain.nether.pieces import Drawing

BRICK, FENCE, AIR = "nether_bricks", "nether_brick_fence", "air"
LOOT = "chests/nether_bridge"
_UP, _DOWN = "nether_brick_stairs facing=south", "nether_brick_stairs facing=north"
_ARCH = ((2, (-1, -1)), (3, (0, 1)), (5, (2, 2)))
"""Under a bridge: how far from its end each course reaches, and its heights."""


def bridge() -> Drawing:
    it = Drawing(5, 10, 19)
    it.fill(BRICK, (0, 4), (3, 5), (0, 18))
    it.fill(AIR, (1, 3), (5, 7), (0, 18))
    for reach, y in _ARCH:
        it.fill(BRICK, (0, 4), y, (0, reach))
        it.fill(BRICK, (0, 4), y, (18 - reach, 18))
    for z, low in ((1, 1), (4, 3), (14, 3), (17, 1)):
        it.mirror(FENCE, 0, (low, 4), z)
    return it


def broken_end() -> Drawing:
    it, dice = Drawing(5, 10, 8), Random(0)
    for x in range(5):
        for y, longest in enumerate((3, 3, 5, 8, 8, 8)[: 6 if x in (0, 4) else 5]):
            it.fill(BRICK, x, y, (0, dice.randrange(longest)))
    return it


def bridge_crossing() -> Drawing:
    it = Drawing(19, 10, 19)
    it.around(BRICK, (7, 9), (3, 5), (0, 9))
    it.around(AIR, (8, 9), (5, 7), (0, 9))
    for reach, y in _ARCH:
        it.around(BRICK, (7, 9), y, (0, reach))
    return it


def gatehouse() -> Drawing:
    """A crossing with four doorways and no roof."""
    it = _floor(7, 9, 7, room=7)
    it.around(BRICK, (0, 1), (2, 6), 0)
    it.around(BRICK, (2, 3), 6, 0)
    it.around(FENCE, (2, 3), 5, 0)
    return it


def stair_tower() -> Drawing:
    it = _floor(7, 11, 7, room=10)
    it.around(BRICK, (0, 3), (2, 8), 0)
    it.fill(AIR, (2, 4), (2, 4), 0)
    it.fill(FENCE, (2, 4), 5, 0)
    it.fill(FENCE, 0, (3, 5), (2, 4))
    for z in (2, 4):
        it.fill(FENCE, 6, (3, 5), z)
    for x in range(1, 6):
        it.fill(BRICK, x, (2, 7 - x), 5)
    it.fill(BRICK, (1, 5), 7, (1, 4))
    it.fill(AIR, 6, 8, (2, 4))
    return it


def spawner_platform() -> Drawing:
    it = Drawing(7, 9, 9)
    it.fill(BRICK, (0, 6), -1, (0, 6))
    it.fill(AIR, (0, 6), (2, 7), (0, 7))
    for z in range(4):
        it.fill(BRICK, (1, 5), (0, z + 1), (z, 7))
    it.mirror(BRICK, 1, (2, 4), (0, 2))
    it.mirror(BRICK, 1, 5, (2, 3))
    for block, y in ((BRICK, 5), (FENCE, 6)):
        it.mirror(block, 0, y, (3, 8))
        it.fill(block, (1, 5), y, 8)
    it.mirror(FENCE, 1, 6, 3)
    it.fill(FENCE, (1, 5), 7, 8)
    it.fill(FENCE, (2, 4), 8, 8)
    it.fill("spawner", 3, 5, 5, holds="blaze")
    return it


def lava_well() -> Drawing:
    """The hall between the bridges and the corridors."""
    it = _hall()
    it.fill(FENCE, (5, 7), 8, 0)
    it.fill(BRICK, (5, 7), 5, (5, 7))
    it.fill("lava", 6, 5, 6)
    return it


def wart_room() -> Drawing:
    it = _hall()
    it.mirror(BRICK, (2, 3), 5, (2, 10))
    it.mirror("soul_sand", (3, 4), 4, (4, 8))
    it.mirror("nether_wart", (3, 4), 5, (4, 8))
    for z in range(4, 12):
        it.fill(BRICK, (5, 7), (5 if z < 9 else 8, z), z)
        it.fill(_UP, (5, 7), z + 1, z)
        it.fill(AIR, (5, 7), (z + 2, z + 5), z)
    it.fill(AIR, (5, 7), 13, 12)
    return it


def corridor(*, ahead: bool = False, left: bool = False, right: bool = False) -> Drawing:
    """With those ways on. Its other sides are walls with windows."""
    it = _floor(5, 7, 5, room=5)
    it.fill(BRICK, (0, 4), 6, (0, 4))
    it.around(BRICK, 0, (2, 5), 0)
    for along in (1, 2, 3):
        for is_open, x, z in ((ahead, along, 4), (left, 4, along), (right, 0, along)):
            if not is_open:
                it.fill(BRICK, x, (2, 5), z)
                it.fill(BRICK if along == 2 else FENCE, x, (3, 4), z)
    return it


def corner(*, left: bool, chest: bool) -> Drawing:
    it = corridor(left=left, right=not left)
    if chest:
        it.fill("chest facing=north", 1 if left else 3, 2, 3, holds=LOOT)
    return it


def corridor_stairs() -> Drawing:
    it = Drawing(5, 14, 10)
    for z in range(10):
        floor = max(1, 7 - z)
        roof = min(max(floor + 5, 14 - z), 13)
        it.fill(BRICK, (0, 4), (-1, roof), z)
        it.fill(AIR, (1, 3), (floor + 1, roof - 1), z)
        if z <= 6:
            it.fill(_DOWN, (1, 3), floor + 1, z)
        if z % 2 == 0:
            it.mirror(FENCE, 0, (floor + 2, floor + 3), z)
    return it


def balcony() -> Drawing:
    it = _floor(9, 7, 9, room=5)
    it.fill(BRICK, (0, 8), 6, (0, 5))
    it.mirror(BRICK, (0, 2), (2, 5), 0)
    it.mirror(FENCE, 1, (3, 4), 0)
    it.fill(BRICK, (0, 8), 2, (4, 8))
    it.mirror(BRICK, 0, (3, 5), (4, 5))
    it.mirror(BRICK, (1, 2), (3, 5), 5)
    it.mirror(FENCE, 0, 3, (6, 8))
    it.fill(FENCE, (1, 7), 3, 8)
    return it


def _floor(width: int, height: int, length: int, room: int) -> Drawing:
    """Two blocks thick, on a pillar as wide, with air up to y `room`."""
    it = Drawing(width, height, length)
    it.fill(BRICK, (0, width - 1), (-1, 1), (0, length - 1))
    it.fill(AIR, (0, width - 1), (2, room), (0, length - 1))
    return it


def _hall() -> Drawing:
    """On four arches, with a door at each end and battlements."""
    it = Drawing(13, 14, 13)
    it.fill(BRICK, (0, 12), (3, 12), (0, 12))
    it.fill(AIR, (0, 12), 13, (0, 12))
    it.fill(AIR, (2, 10), 12, (2, 10))
    it.fill(AIR, (2, 10), (5, 10), (2, 10))
    it.fill(AIR, (5, 7), (5, 8), (0, 12))
    for reach, y in _ARCH:
        it.around(BRICK, (4, 6), y, (0, reach))
    it.around(FENCE, (0, 6), 13, 0)
    for along in (1, 3, 5):
        it.around(FENCE, along, (10, 11), 0)
        it.around(BRICK, along, 13, 0)
    for z in (3, 5, 7, 9):
        it.mirror(FENCE, 1, (7, 8), z)
    return it

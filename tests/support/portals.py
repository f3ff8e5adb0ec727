"""Nether portals for a scene."""

from actors import BlockPos
from actors.sim.server.blocks.fire import ignite


def frame(level, corner, width=2, height=3, axis="x"):
    """With no corners, round the opening whose lowest cell is `corner`."""
    x, y, z = corner

    def at(along, up):
        return (x + along, y + up, z) if axis == "x" else (x, y + up, z + along)

    for up in (-1, height):
        level.fill(at(0, up), at(width - 1, up), "obsidian")
    for along in (-1, width):
        level.fill(at(along, 0), at(along, height - 1), "obsidian")
    level.fill(corner, at(width - 1, height - 1), "air")


def portal(level, corner, **shape):
    frame(level, corner, **shape)
    assert ignite(level, BlockPos(*corner))
    assert level.block_name(corner) == "nether_portal"


def lit(level):
    """The lowest corner of each portal."""
    cells = level.portals._cells
    lower = ((-1, 0, 0), (0, -1, 0), (0, 0, -1))
    return sorted(cell for cell in cells if not any(cell.offset(*by) in cells for by in lower))

"""What lies under the ground where the bot has not looked, and a camera must not show."""

import itertools

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData, Vec3
from actors.game.secrets import secrets_of
from actors.gate.materials import Material, materials_of
from actors.world import Terrain
from actors.world.claims import Claims
from actors.world.glimpses import FARTHEST_SIGHT, in_sight
from actors.world.heights import highest
from actors.world.limits import Area

Flags = NDArray[np.bool_]

_ROUND_CORNERS = 4
"""Open cells this many steps from a known one are known too, as under an overhang."""


@attrs.frozen
class Witness:
    """What the bot has had before its eyes. It is safe to use in a thread."""

    game: GameData
    eye: Vec3 | None = None
    """None hides nothing, as with `xray`."""
    claims: Claims = attrs.Factory(Claims)

    def knows(self, terrain: Terrain, cell: BlockPos) -> bool:
        """Whether it is open, and either under the sky, in sight, or where we have worked."""
        if secrets_of(terrain.blocks).opaque[terrain.state(*cell)]:
            return False
        if self.eye is None:
            return True
        known, _ = self._read(terrain, Area(cell, cell).grown(_ROUND_CORNERS), self.eye)
        return bool(known[(_ROUND_CORNERS,) * 3])

    def is_under_ground(self, terrain: Terrain, cell: BlockPos) -> bool:
        return bool(self._covered(terrain, Area(cell, cell)).item())

    def concealed(self, terrain: Terrain, area: Area) -> Terrain:
        """A copy in which all that is unknown in `area` is one rock, so that no outline shows."""
        twin = terrain.frozen()
        if self.eye is not None:
            known, covered = self._read(terrain, area.grown(_ROUND_CORNERS), self.eye)
            hidden = (covered & ~grown(known))[(slice(_ROUND_CORNERS, -_ROUND_CORNERS),) * 3]
            rock = np.uint16(terrain.blocks.state("stone" if terrain.has_sky else "netherrack"))
            twin.paste(area.low, np.where(hidden, rock, terrain.region(area.low, area.high)))
        return twin

    def _covered(self, terrain: Terrain, area: Area) -> Flags:
        materials, (low, high) = materials_of(self.game), (area.low, area.high)
        is_earth = (materials >= Material.SOIL) & (materials <= Material.ORE)
        sky = high._replace(y=terrain.min_y + terrain.height)
        tops, _ = highest(terrain, low, sky, is_earth)
        return np.arange(low.y, high.y + 1)[:, None, None] < tops

    def _read(self, terrain: Terrain, area: Area, eye: Vec3) -> tuple[Flags, Flags]:
        """The open cells that we know, and the cells that have wild earth over them."""
        low, high = area.low, area.high
        columns = Area.columns(low.x, low.z, high.x, high.z)
        placed = [cell for cell, claim in self.claims.within(columns) if claim.ours]
        (west, north), (east, south) = low.chunk, high.chunk
        chunks = itertools.product(range(west, east + 1), range(north, south + 1))
        dug = [cell for chunk in chunks for cell in self.claims.dug_in_chunk(chunk)]
        found = terrain.frozen()
        found.update(zip(placed, itertools.repeat(terrain.blocks.state("air"))))
        covered = self._covered(found, area)
        is_open = ~secrets_of(terrain.blocks).opaque[found.region(low, high)]
        known = is_open & ~covered
        for x, y, z in (cell for cell in (*placed, *dug) if cell in area):
            known[y - low.y, z - low.z, x - low.x] = True
        cells = np.argwhere(is_open & ~known)
        middles = cells[:, (2, 0, 1)] + low + 0.5
        near = np.flatnonzero(np.linalg.norm(middles - eye, axis=1) <= FARTHEST_SIGHT)
        known[*cells[near[in_sight(terrain, eye, middles[near])]].T] = True
        for _ in range(_ROUND_CORNERS):
            known |= is_open & np.any([_widened(known, axis) for axis in range(3)], axis=0)
        return known, covered


def grown(flags: Flags) -> Flags:
    """With the 26 cells round each."""
    return _widened(_widened(_widened(flags, 0), 1), 2)


def _widened(flags: Flags, axis: int) -> Flags:
    wider = flags.copy()
    new, old = wider.swapaxes(0, axis), flags.swapaxes(0, axis)
    new[1:] |= old[:-1]
    new[:-1] |= old[1:]
    return wider

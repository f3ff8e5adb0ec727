"""Telling a building from its surroundings, and which way it faces."""

import attrs
import numpy as np

from actors.eyes.photo.unseen import Flags, Witness, grown
from actors.game import BlockPos, Face, GameData, Vec3
from actors.game.geometry import SIDES
from actors.gate.materials import Material, materials_of
from actors.world import Terrain
from actors.world.claims import Maker
from actors.world.limits import Area
from actors.world.terrain import States

_REACH = 40
"""How far from the given point a building is followed."""
_BESIDE, _HIGHEST_ROOF = 2, 16
_FEWEST_BLOCKS, _LOWEST, _MOST_DOORS = 20, 3, 32


@attrs.frozen
class Building:
    """Or any other box to be photographed."""

    area: Area
    front: Face | None = None
    door: BlockPos | None = None

    @property
    def middle(self) -> Vec3:
        return Vec3(*((a + b + 1) / 2 for a, b in zip(self.area.low, self.area.high, strict=True)))


def building_at(witness: Witness, terrain: Terrain, cell: BlockPos) -> Building | None:
    """The made blocks that hang together at `cell`, beside it or over it, if there are enough."""
    game, area = witness.game, Area(cell, cell).grown(_REACH)
    states = witness.concealed(terrain, area).region(area.low, area.high)
    materials = materials_of(game)[states]
    made = (materials >= Material.MASONRY) & (materials != Material.FIELD)
    for (x, y, z), claim in witness.claims.within(area):
        if claim.maker is not Maker.SCAFFOLD:
            at = y - area.low.y, z - area.low.z, x - area.low.x
            made[at] |= Material.SOIL <= materials[at] <= Material.CROWN
    # A post is part of a building, but a fence would join it to the next.
    tags = game.block_tags
    fence = game.blocks.flags({*tags["fences"], *tags["fence_gates"], *tags["walls"]})[states]
    made &= materials != Material.TORCH
    made[1:-1] &= ~fence[1:-1] | made[2:] | made[:-2]
    made |= grown(made) & (materials == Material.LOG)
    part = _nearest(made)
    while ((more := grown(part) & made) != part).any():
        part = more
    if part.sum() < _FEWEST_BLOCKS or part.any(axis=(1, 2)).sum() < _LOWEST:
        return None
    return building_of(game, area.low, states, part)


def _nearest(made: Flags) -> Flags:
    """Those nearest to the middle cell, or else the first over it."""
    part = np.zeros_like(made)
    part[_REACH, _REACH, _REACH] = True
    for _ in range(_BESIDE):
        part = part if (part & made).any() else grown(part)
    if not (part & made).any():
        over = made[_REACH : _REACH + _HIGHEST_ROOF, _REACH, _REACH]
        part[_REACH + over.argmax(), _REACH, _REACH] = True
    return part & made


def building_of(game: GameData, low: BlockPos, states: States, part: Flags) -> Building:
    """Its front has the door that is lowest, and then nearest to the outside.

    The arrays are indexed [y, z, x] from `low`, and `part` is not empty.
    """
    ys, zs, xs = (np.flatnonzero(part.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1)))
    area = Area.around([low.offset(int(xs[end]), int(ys[end]), int(zs[end])) for end in (0, -1)])
    doors, is_door = [], part & game.blocks.flags(game.block_tags["doors"])[states]
    for y, z, x in np.argwhere(is_door)[:_MOST_DOORS].tolist():
        door = low.offset(x, y, z)
        facing = Face[game.blocks.properties(states.item(y, z, x))["facing"].upper()]
        over = np.logical_or.reduce(part[y:])
        lines = over[z::-1, x], over[z:, x], over[z, x::-1], over[z, x:]
        # How far it is from the door to the open sky.
        gaps = dict(
            zip(SIDES, (np.append(line[1:], False).argmin() for line in lines), strict=True)
        )
        # One in the outermost wall may have been drawn with no facing.
        sides = [facing.opposite, facing, *(side for side, gap in gaps.items() if not gap)]
        side = min(sides, key=gaps.__getitem__)
        doors.append((door.y, gaps[side], side, door))
    return Building(area, *min(doors)[2:]) if doors else Building(area)

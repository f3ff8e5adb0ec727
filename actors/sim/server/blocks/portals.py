"""Nether portals: lighting one, the wait in it, and finding or making its far end.

From Paper's patches to NetherPortalBlock and PortalForcer, and Pumpkin's nether.rs and
entity/mod.rs. Only players go through.
"""

from __future__ import annotations

import math
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.portal_shapes import ALONG, FRAME, PORTAL, Opening, framed_at, lit_at
from actors.sim.server.dimensions import END, NETHER, OVERWORLD

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

WAIT_TICKS, DECAY, COOLDOWN_TICKS = 80, 4, 10
SEARCH_RADIUS = {OVERWORLD: 128, NETHER: 16}
CREATE_RADIUS = 16
FORCED_LOWEST, FORCED_BELOW_TOP = 70, 9
_RIM = 2
_HALF_WIDTH = 0.3


class Portals:
    def __init__(self, level: Level) -> None:
        self._level, self._world = level, level.world
        self._states = level.game.blocks.named(PORTAL).states
        self._cells: set[BlockPos] = set()
        """Every portal block that was set or entered. A save's others are not found."""

    def block_replaced(self, cell: BlockPos, name: str) -> None:
        if name == PORTAL:
            self._cells.add(cell)
        else:
            self._cells.discard(cell)

    def light(self, cell: BlockPos) -> bool:
        """Fire is put there. False if that makes no portal."""
        openings = (framed_at(self._world, cell, axis) for axis in ALONG if self._level.name != END)
        if opening := next(filter(None, openings), None):
            self._fill(opening)
        return opening is not None

    def tick(self, player: Player) -> None:
        get = self._world.get
        inside = next((cell for cell in player.box.cells() if get(cell) in self._states), None)
        if inside is None or player.vehicle:
            player.portal_ticks = max(player.portal_ticks - DECAY, 0)
            player.portal_cooldown = max(player.portal_cooldown - 1, 0)
        elif player.portal_cooldown:
            player.portal_cooldown = COOLDOWN_TICKS
        elif player.portal_ticks < WAIT_TICKS and not player.may_fly:
            player.portal_ticks += 1
        elif player.server.config.allow_nether:
            player.portal_ticks, player.portal_cooldown = 0, COOLDOWN_TICKS
            self._carry(player, lit_at(self._world, inside))

    def _carry(self, player: Player, entrance: Opening) -> None:
        """It keeps its place across the opening."""
        level, (x, y, z) = self._level, player.position
        self._cells.update(entrance.cells())
        there = player.server.level(OVERWORLD if level.name == NETHER else NETHER)
        scale, border = level.rules.scale / there.rules.scale, there.border
        half = border.size / 2 - 1
        x, z = (min(max(v * scale, m - half), m + half) for v, m in ((x, border.x), (z, border.z)))
        aim = Vec3(x, y, z).cell
        way_out = there.portals.find(aim) or there.portals.make(aim, entrance.axis)
        index = 0 if entrance.axis == "x" else 2
        inset = player.position[index] - entrance.corner[index] - _HALF_WIDTH
        share = min(max(inset / (entrance.width - 2 * _HALF_WIDTH), 0.0), 1.0)
        along = _HALF_WIDTH + 0.001 + share * (way_out.width - 2 * _HALF_WIDTH - 0.002)
        east, south = (along, 0.5) if way_out.axis == "x" else (0.5, along)
        rotation = player.yaw + 90.0 * (way_out.axis != entrance.axis), player.pitch
        feet = Vec3(*way_out.corner).offset(east, 0.0, south)
        player.server.change_level(player, there, feet, rotation)

    def find(self, aim: BlockPos) -> Opening | None:
        """The nearest within a square round `aim`, at any height."""
        radius, border = SEARCH_RADIUS[self._level.name], self._level.border
        near = [
            cell
            for cell in self._cells
            if max(abs(cell.x - aim.x), abs(cell.z - aim.z)) <= radius and border.contains(cell)
        ]
        best = min(near, key=lambda cell: (math.dist(cell, aim), cell.y, cell), default=None)
        return best and lit_at(self._world, best)

    def make(self, aim: BlockPos, axis: str) -> Opening:
        """On the nearest floor with room to both sides, else with none, else on a ledge."""
        level = self._level
        top = level.min_y + level.rules.logical_height - 1
        if (opening := self._on_a_floor(aim, axis, top)) is None:
            y = min(max(aim.y, FORCED_LOWEST), top - FORCED_BELOW_TOP)
            opening = Opening(Opening(aim._replace(y=y), axis).at(-1, 0), axis)
            for along, up, across in product(range(2), range(-1, 3), (-1, 0, 1)):
                level.set_block(opening.at(along, up, across), FRAME if up < 0 else "air")
        level.fill(opening.at(-1, -1), opening.at(2, 3), FRAME)
        self._fill(opening)
        return opening

    def _fill(self, opening: Opening) -> None:
        last = opening.at(opening.width - 1, opening.height - 1)
        self._level.fill(opening.corner, last, PORTAL, axis=opening.axis)

    def _on_a_floor(self, aim: BlockPos, axis: str, top: int) -> Opening | None:
        level, world, reach = self._level, self._world, CREATE_RADIUS + _RIM
        states = self._columns_around(aim, reach)[: top + 1 - level.min_y]
        traits = np.array(world.traits)
        yields = world.blocks.flags({block.name for block in world.blocks if block.replaceable})
        yields[[world.blocks.unloaded_state, world.blocks.outside_state]] = False
        is_free = (yields & (traits & (t.WATER | t.LAVA) == 0))[states]
        fits = (traits & t.SOLID > 0)[states][:-4]
        for up in range(1, 5):
            fits = fits & is_free[up : len(is_free) - 4 + up]
        along, across = (2, 1) if axis == "x" else (1, 2)
        narrow = np.all([np.roll(fits, -step, along) for step in range(-1, 3)], axis=0)
        wide = narrow & np.roll(narrow, 1, across) & np.roll(narrow, -1, across)
        low = BlockPos(aim.x - CREATE_RADIUS, level.min_y + 1, aim.z - CREATE_RADIUS)
        for floors in (wide, narrow):
            spots = np.argwhere(floors[:, _RIM:-_RIM, _RIM:-_RIM]).tolist()
            cells = filter(level.border.contains, (low.offset(x, y, z) for y, z, x in spots))
            if best := min(cells, key=lambda cell: math.dist(cell, aim), default=None):
                return Opening(best, axis)
        return None

    def _columns_around(self, middle: BlockPos, reach: int) -> NDArray[np.uint16]:
        """Indexed [y - min_y, z, x]."""
        world, low = self._world, middle.offset(-reach, 0, -reach)
        (west, north), (east, south) = low.chunk, middle.offset(reach, 0, reach).chunk
        missing = np.full((world.max_y + 1 - world.min_y, 16, 16), world.blocks.unloaded_state)

        def column(x: int, z: int) -> NDArray[np.uint16]:
            found = world.column(x, z)
            return missing.astype(np.uint16) if found is None else found

        rows = [[column(x, z) for x in range(west, east + 1)] for z in range(north, south + 1)]
        side = 2 * reach + 1
        return np.block(rows)[:, low.z % 16 : low.z % 16 + side, low.x % 16 : low.x % 16 + side]

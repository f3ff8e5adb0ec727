"""The world border: a square that stops moves and clicks, and hurts those far beyond it.

Paper's patches to WorldBorder, LivingEntity and the packet listener show vanilla's rules.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import BlockPos, Box, Vec3
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.sim.server.config import WORLD_BORDER

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

WIDEST = 2.0 * WORLD_BORDER
SAFE_ZONE, DAMAGE_PER_BLOCK = 5.0, 0.2
_THICK = 1e9


class Border:
    def __init__(self, level: Level) -> None:
        self.x = self.z = 0.0
        self.size = self._target = WIDEST
        self._ticks_left = 0
        self._level = level

    @property
    def announcement(self) -> m.WorldBorder:
        return m.WorldBorder(self.x, self.z, self.size, self._target, self._ticks_left * TICK)

    def set_centre(self, x: float, z: float) -> None:
        if not (abs(x) <= WORLD_BORDER and abs(z) <= WORLD_BORDER):
            raise ValueError(f"the border's centre {x}, {z} is outside the world")
        self.x, self.z = float(x), float(z)
        self._level.broadcast(m.BorderCentre(self.x, self.z))

    def set_size(self, size: float, ticks: int = 0) -> None:
        """The length of a side, reached evenly over `ticks`."""
        if not 1 <= size <= WIDEST:
            raise ValueError(f"the border's size must be from 1 to {WIDEST:.0f}, not {size}")
        self._target, self._ticks_left = float(size), max(ticks, 0)
        if self._ticks_left:
            self._level.broadcast(m.BorderLerp(self.size, self._target, ticks * TICK))
        else:
            self.size = self._target
            self._level.broadcast(m.BorderSize(self.size))

    def tick(self) -> None:
        if self._ticks_left:
            self.size += (self._target - self.size) / self._ticks_left
            self._ticks_left -= 1

    def contains(self, cell: BlockPos) -> bool:
        """Its north-west corner decides."""
        half = self.size / 2
        return -half <= cell.x - self.x < half and -half <= cell.z - self.z < half

    def beyond(self, point: Vec3) -> float:
        """Blocks; negative inside."""
        return max(abs(point.x - self.x), abs(point.z - self.z)) - self.size / 2

    def walls(self, feet: Vec3, region: Box) -> list[Box]:
        """Those in `region`. They stand on whole blocks, and stop only a body that is inside."""
        half = self.size / 2
        west, north = math.floor(self.x - half), math.floor(self.z - half)
        east, south = math.ceil(self.x + half), math.ceil(self.z + half)
        clear = west <= region.x0 and region.x1 <= east and north <= region.z0 <= region.z1 <= south
        if clear or self.beyond(feet) >= 1:
            return []
        all_of_it = Box(-_THICK, -_THICK, -_THICK, _THICK, _THICK, _THICK)
        sides = {"x1": west, "x0": east, "z1": north, "z0": south}
        walls = (all_of_it._replace(**{side: at}) for side, at in sides.items())
        return [wall for wall in walls if wall.intersects(region)]

    def hurt(self, player: Player) -> None:
        if (excess := self.beyond(player.position) - SAFE_ZONE) > 0:
            player.hurt(max(1, math.floor(excess * DAMAGE_PER_BLOCK)), "outside_border")

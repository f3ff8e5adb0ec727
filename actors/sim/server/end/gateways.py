"""End gateways. Their cooling down and their far end are from Paper's patches, and from memory."""

from __future__ import annotations

import itertools
import math
from random import Random
from typing import TYPE_CHECKING

from actors.game import BlockPos, Box, Vec3
from actors.sim.server.blocks.end_portals import PLATFORM
from actors.sim.server.terrain.outer_end import gateway_blocks

if TYPE_CHECKING:
    from actors.sim.server.level import Level

GATEWAY = "end_gateway"
COUNT, RING, HEIGHT = 20, 96, 75
FAR, ABOVE_GROUND, COOLDOWN_TICKS = 1024, 10, 40
_MOST_CHUNKS, _SITE_WITHIN, _EXIT_WITHIN, _ISLET = 16, 16, 5, 4


class Gateways:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._unopened = Random(level.server.config.seed).sample(range(COUNT), COUNT)
        self._far_ends: dict[BlockPos, BlockPos] = {}
        self._cool_on: dict[BlockPos, int] = {}

    def open_next(self) -> BlockPos | None:
        """For a dragon's death."""
        if not self._unopened:
            return None
        angle = math.tau * self._unopened.pop() / COUNT
        x, z = (math.floor(RING * along) for along in (math.cos(angle), math.sin(angle)))
        return self._build(BlockPos(x, HEIGHT, z))

    def take(self, box: Box) -> Vec3 | None:
        """Where whatever has this box comes out, if it is in a gateway that is ready."""
        world, now = self._level.world, self._level.server.tick
        cell = next((cell for cell in box.cells() if world.name(cell) == GATEWAY), None)
        if cell is None or now < self._cool_on.get(cell, 0):
            return None
        self._cool_on[cell] = now + COOLDOWN_TICKS
        if cell not in self._far_ends:
            if math.hypot(cell.x, cell.z) > FAR / 2:  # One of those that the terrain has.
                return PLATFORM.centre._replace(y=PLATFORM.y + 2)
            far = self._build(self._site_beyond(cell).offset(0, ABOVE_GROUND, 0))
            self._far_ends |= {cell: far, far: cell}
        far = self._far_ends[cell]
        floor = self._tallest(far, _EXIT_WITHIN) or far.offset(0, 2, 0)
        return floor.centre.offset(0.0, 0.5, 0.0)

    def _build(self, middle: BlockPos) -> BlockPos:
        for cell, name in gateway_blocks(middle).items():
            self._level.set_block(cell, name)
        return middle

    def _site_beyond(self, cell: BlockPos) -> BlockPos:
        """On the first land in its direction, or on an islet that is made for it."""
        world, length = self._level.world, math.hypot(cell.x, cell.z) or 1.0

        def at(distance: int) -> BlockPos:
            return Vec3(cell.x * distance / length, HEIGHT, cell.z * distance / length).cell

        def land(distance: int) -> BlockPos | None:
            x, z = at(distance).chunk
            return self._tallest(BlockPos(16 * x + 8, 0, 16 * z + 8), 7)

        distance = FAR
        while land(distance) and distance > FAR - 16 * _MOST_CHUNKS:
            distance -= 16
        for _ in range(_MOST_CHUNKS):
            if found := land(distance):
                return self._tallest(found, _SITE_WITHIN) or found
            distance += 16
        site, span = at(distance), range(-_ISLET, _ISLET + 1)
        for x, down, z in itertools.product(span, range(_ISLET), span):
            if math.hypot(x, z) <= _ISLET - down + 0.5:
                world.set(site.offset(x, -down, z), world.blocks.state("end_stone"))
        return site

    def _tallest(self, middle: BlockPos, reach: int) -> BlockPos | None:
        """Of the full blocks round it, other than bedrock."""
        world, best = self._level.world, None
        xs, zs = (range(along - reach, along + reach + 1) for along in middle[::2])
        for x, z in itertools.product(xs, zs):
            for y in range(world.roof(x, z), best.y if best else -1, -1):
                if (
                    world.blocks.is_cube[world.get((x, y, z))]
                    and world.name((x, y, z)) != "bedrock"
                ):
                    best = BlockPos(x, y, z)
                    break
        return best

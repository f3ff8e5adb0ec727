"""Boats. The figures for afloat are those of Grim's `BoatPredictionEngine`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Stack
from actors.sim.server.actions import buckets, holding, protection
from actors.sim.server.blocks.collision import CURRENT, current, obstacles, water_surface
from actors.sim.server.entities.living import living_within
from actors.sim.server.entities.vehicles.vehicle import Vehicle

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

STROKE, DRAG, DRAUGHT = 0.04, 0.9, 0.65
"""The draught is the share of its height at which buoyancy balances its weight."""
_COASTS_TICKS = 60


class Boat(Vehicle):
    seats = 2
    _hastened_on = -_COASTS_TICKS

    @property
    def driver(self) -> Player | None:
        return self.riders[0] if self.riders else None

    @property
    def top_speed(self) -> float:
        """There is none on ice, nor for a while after."""
        world, box = self.level.world, self.box
        under = list(box._replace(y0=box.y0 - 0.1, y1=box.y0).cells())
        if any(world.block(cell).friction > DRAG for cell in under):
            self._hastened_on = self.server.tick
        if self.server.tick - self._hastened_on < _COASTS_TICKS:
            return math.inf
        if current(world, self.position) != ZERO:
            self._hastened_on = self.server.tick
        return (STROKE + CURRENT * (self._hastened_on == self.server.tick)) / (1 - DRAG)

    def step(self) -> bool:
        """With nobody in it, it settles at once and does not drift."""
        if self.riders:
            return False
        surface = water_surface(self.level.world, self.position)
        if surface == -math.inf:
            return super().step()
        y = min(surface - DRAUGHT * self.type.height, self.position.y + 0.1)
        rises = y > self.position.y
        self.position, self.velocity = self.position._replace(y=y), ZERO
        return rises


def place(player: Player, slot: int, stack: Stack) -> None:
    """At the point looked at, if nothing is in the way, as in Pumpkin's boat.rs."""
    level, hit = player.level, buckets.looked_at(player, at_sources=True)
    if hit is None or not protection.may_interact(player, hit[0]):
        return
    boat = Boat(level, stack.name, hit[2].offset(0.0, 1e-7, 0.0))
    boat.yaw, box = player.yaw, boat.box
    boats = (each for each in level.entities.touching(box) if isinstance(each, Boat))
    if not (obstacles(level.world, box) or living_within(level, box) or any(boats)):
        level.entities.add(boat)
        if not player.creative:
            holding.use_up(player, slot, stack, None)

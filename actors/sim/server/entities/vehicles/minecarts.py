"""Minecarts and rails.

The top speed and the drags are in Paper's patch to `OldMinecartBehavior`; the exits, the boost and
the brake in Pumpkin's minecart.rs. The slope's pull, the rider's push and the share of its speed
at which a ridden cart moves are from memory.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, BlockPos, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.rays import look_vector
from actors.sim.server.blocks.world import World
from actors.sim.server.entities.vehicles.vehicle import Vehicle

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

TOP_SPEED, MOST_MOMENTUM, RIDDEN_SHARE = 0.4, 2.0, 0.75
RIDDEN_DRAG, EMPTY_DRAG, GROUND_DRAG = 0.997, 0.96, 0.5
BOOST, KICK, BOOSTS_FROM, BRAKE, HALTS_UNDER = 0.06, 0.02, 0.01, 0.5, 0.03
SLOPE, PER_BLOCK_FALLEN, PUSH, PUSHED_UNDER = 0.0078125, 0.05, 0.001, 0.1
RAIL_HEIGHT = 0.0625
_SIDES = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}
_STILL = 1e-4


def _ends(world: World, cell: BlockPos) -> tuple[Vec3, Vec3]:
    """Where its track meets the sides of its cell. A slope's high end is second."""
    first, second = world.properties(cell)["shape"].split("_")
    bx, bz = _SIDES[second]
    ax, az = _SIDES.get(first, (-bx, -bz))
    middle = Vec3(cell.x + 0.5, cell.y + RAIL_HEIGHT, cell.z + 0.5)
    return middle.offset(ax / 2, 0, az / 2), middle.offset(bx / 2, first == "ascending", bz / 2)


def _rail_at(world: World, point: Vec3) -> BlockPos | None:
    cells = (point.cell.offset(0, y, 0) for y in (-1, 0))
    return next((cell for cell in cells if world.name(cell).endswith("rail")), None)


def _on_track(world: World, cell: BlockPos, point: Vec3) -> Vec3:
    a, b = _ends(world, cell)
    dx, dz = b.x - a.x, b.z - a.z
    share = ((point.x - a.x) * dx + (point.z - a.z) * dz) / (dx * dx + dz * dz)
    return a.offset(dx * share, (b.y - a.y) * share, dz * share)


class Minecart(Vehicle):
    def step(self) -> bool:
        if cell := _rail_at(self.level.world, self.position):
            self._roll(cell)
            return bool(self.riders) or self.velocity != ZERO
        x, z = (max(-TOP_SPEED, min(along, TOP_SPEED)) for along in self.velocity[::2])
        drag = GROUND_DRAG if self.on_ground else 1.0
        self.velocity = Vec3(x * drag, self.velocity.y, z * drag)
        self.fall()
        return not self.on_ground or math.hypot(x, z) > _STILL

    def _roll(self, cell: BlockPos) -> None:
        world, (a, b) = self.level.world, _ends(self.level.world, cell)
        length = math.hypot(b.x - a.x, b.z - a.z)
        dx, dz = (b.x - a.x) / length, (b.z - a.z) / length
        x, _, z = self.velocity
        speed = math.copysign(min(math.hypot(x, z), MOST_MOMENTUM), x * dx + z * dz)
        speed -= SLOPE * (b.y - a.y)
        is_booster = world.name(cell) == "powered_rail"
        boosts = is_booster and world.properties(cell)["powered"] == "true"
        if abs(speed) < PUSHED_UNDER and (push := self._push()):
            speed += push.x * dx + push.z * dz
        elif is_booster and not boosts:
            speed *= BRAKE * (abs(speed) >= HALTS_UNDER)

        start = _on_track(world, cell, self.position)
        share = RIDDEN_SHARE if self.riders else 1.0
        x, z = (max(-TOP_SPEED, min(speed * share * along, TOP_SPEED)) for along in (dx, dz))
        end = _on_track(world, cell, start.offset(x, 0.0, z))
        if self._is_buffer(cell, b if speed > 0 else a) and self._is_past_middle(cell, end, x, z):
            end, speed = _on_track(world, cell, cell.centre), 0.0
        if onto := _rail_at(world, end._replace(y=min(max(end.y, a.y), b.y))):
            end = _on_track(world, onto, end)
        else:
            end = end._replace(y=min(max(end.y, a.y), b.y))
        speed *= RIDDEN_DRAG if self.riders else EMPTY_DRAG
        if speed:
            speed += math.copysign(1.0, speed) * (start.y - end.y) * PER_BLOCK_FALLEN
        if boosts and abs(speed) > BOOSTS_FROM:
            speed += math.copysign(BOOST, speed)
        elif boosts and (away := self._is_buffer(cell, a) - self._is_buffer(cell, b)):
            speed = KICK * away
        self.position = end
        self.velocity = Vec3(speed * dx, 0.0, speed * dz) if abs(speed) > _STILL else ZERO

    def _push(self) -> Vec3 | None:
        for rider in self.riders:
            if ahead := rider.keys.forward - rider.keys.backward:
                return look_vector(rider.yaw, 0.0, PUSH * ahead)
        return None

    def _is_buffer(self, cell: BlockPos, end: Vec3) -> bool:
        world, middle = self.level.world, cell.centre
        beyond = Vec3(2 * end.x - middle.x, end.y, 2 * end.z - middle.z).cell
        return bool(world.traits[world.get(beyond)] & t.CUBE)

    @staticmethod
    def _is_past_middle(cell: BlockPos, point: Vec3, x: float, z: float) -> bool:
        return (point.x - cell.centre.x) * x + (point.z - cell.centre.z) * z > 0


def place(player: Player, click: m.UseItemOn, slot: int, stack: Stack) -> None:
    level, cell = player.level, click.position
    if level.world.name(cell).endswith("rail") and stack.name == "minecart":
        level.entities.add(Minecart(level, stack.name, _on_track(level.world, cell, cell.centre)))
        if not player.creative:
            holding.use_up(player, slot, stack, None)

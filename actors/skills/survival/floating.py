"""Riding out a shulker's levitation."""

import math

import numpy as np

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.movement.steering import steer
from actors.skills.combat.fighter import fighting
from actors.world import World
from actors.world.heights import highest

_AROUND, _DEEPEST = 6, 48
_LOOKS_EVERY = 10


async def ride_out(body: Body) -> None:
    """Drift to above the highest floor that is near, so that the fall is short and not endless."""
    world, motor, floor = body.world, body.motor, None
    async with fighting(body) as fighter:
        while "levitation" in world.vitals.effects:
            if await fighter.ward_off_fire():  # Each hit would lift us for longer.
                continue
            await fighter.lower_shield()
            if floor is None or motor.ticks % _LOOKS_EVERY == 0:
                floor = _best_floor(world) or floor
            if floor:
                steering = steer(world, floor, stop=True)
                motor.turn(steering.yaw, 0.0, body.lease)
                motor.press(steering.keys, body.lease)
            await motor.tick()


def _best_floor(world: World) -> Vec3 | None:
    terrain, here = world.terrain, world.pose.position
    low = here.cell.offset(-_AROUND, -_DEEPEST, -_AROUND)
    high = here.cell.offset(_AROUND, 1, _AROUND)
    heights, _ = highest(terrain, low, high, terrain.blocks.is_cube)
    floors = (
        BlockPos(low.x + x, int(heights[z, x]) + 1, low.z + z).centre.offset(0.0, -0.5, 0.0)
        for z, x in np.argwhere((heights >= low.y) & (heights + 1 <= here.y)).tolist()
    )
    return min(floors, key=lambda at: math.dist(at[::2], here[::2]) - at.y, default=None)

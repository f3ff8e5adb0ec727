"""Creative flight: straight there if that is clear, else up, across and down."""

import math
from collections.abc import Iterable

from actors.game import Vec3
from actors.movement.motor import Motor
from actors.movement.steering import level_distance, resting_point, steer
from actors.protocol.messages import Keys
from actors.runtime import BodyError, Lease, Reason
from actors.world import World
from actors.world.pose import body_box

_NEAR = 0.25
_STALL_TICKS = 40
_LOOK_AHEAD = 48
_HIGHEST_DETOUR = 128
_PROBE = 0.5
_COASTING = 2.5
"""How many times its speed a rise or descent goes on for once the key is let go."""
_LEVEL = 0.19


async def fly_to(world: World, motor: Motor, target: Vec3, lease: Lease) -> None:
    """Ends hovering at `target`. Raises `BodyError` if we may not fly or the way is shut."""
    if not world.vitals.may_fly:
        raise BodyError(
            f"we cannot fly in {world.vitals.game_mode.name.lower()} mode",
            reason=Reason.WRONG_MODE,
            hint='use mode "walk"',
        )
    await motor.dismount(lease)
    pose = world.pose
    with motor.driving(lease):
        while pose.position.distance(target) > 2 * _NEAR:
            for waypoint in await _waypoints(world, motor, target):
                await _fly_straight(world, motor, waypoint, lease)


async def fly_along(world: World, motor: Motor, points: Iterable[Vec3], lease: Lease) -> None:
    """The caller has found the way between them clear. Raises `BodyError` if we get stuck."""
    with motor.driving(lease):
        for point in points:
            await _fly_straight(world, motor, point, lease)


async def _waypoints(world: World, motor: Motor, target: Vec3) -> list[Vec3]:
    """The next stretch, which is as far as we can count on loaded terrain."""
    here = world.pose.position
    share = min(1.0, _LOOK_AHEAD / max(level_distance(here, target), 1.0))
    end = Vec3(here.x + (target.x - here.x) * share, target.y, here.z + (target.z - here.z) * share)
    if not await world.until(lambda: world.terrain.is_loaded(end.cell), 3.0):
        raise BodyError(
            f"the server has sent no terrain at {end.cell}",
            reason=Reason.UNLOADED,
            hint="the world may end here; choose a nearer goal",
        )
    lowest = max(here.y, target.y)
    for height in (lowest + rise for rise in range(0, _HIGHEST_DETOUR, 2)):
        corners = [here._replace(y=height), end._replace(y=height)]
        if not _is_clear(motor, here._replace(y=max(here.y, height - 2)), corners[0]):
            break
        if _is_clear(motor, here, corners[0]) and _is_clear(motor, *corners):
            if share < 1.0:
                return corners
            if _is_clear(motor, corners[1], target):
                return [*corners, target]
            break
        await motor.tick()
    raise BodyError(
        f"no open flight path from {here.cell} to {target.cell}",
        reason=Reason.UNREACHABLE,
        hint='use mode "walk" indoors and underground, or fly there in stages',
    )


def _is_clear(motor: Motor, start: Vec3, end: Vec3) -> bool:
    probes = math.ceil(start.distance(end) / _PROBE)
    points = (
        Vec3(*(a + (b - a) * probe / probes for a, b in zip(start, end, strict=True)))
        for probe in range(1, probes + 1)
    )
    return all(motor.physics.collider.is_free(body_box(point)) for point in points)


async def _fly_straight(world: World, motor: Motor, target: Vec3, lease: Lease) -> None:
    pose, nearest, idle = world.pose, math.inf, 0
    while True:
        distance = pose.position.distance(target)
        rest = resting_point(world).offset(0.0, _COASTING * pose.velocity.y * pose.flying, 0.0)
        if max(distance, rest.distance(target)) <= _NEAR and (pose.flying or pose.on_ground):
            return
        if distance < nearest - 0.02:
            nearest, idle = distance, 0
        elif (idle := idle + 1) > _STALL_TICKS:
            if max(distance, rest.distance(target)) <= 2 * _NEAR:
                return
            raise BodyError(
                f"stuck at {pose.position.cell} flying to {target.cell}",
                reason=Reason.STUCK,
                hint="look around",
            )
        steering = steer(world, target, stop=True)
        climb = target.y - pose.position.y - _COASTING * pose.velocity.y * (not pose.on_ground)
        stroke = 3 * world.vitals.abilities.flying_speed * _COASTING
        jump = climb > _LEVEL or (pose.on_ground and climb > 0.05)
        sneak = climb < -max(_LEVEL, stroke - _LEVEL)
        # Where one tick of the sneak key would take us too far down, we drop the rest of the way.
        drop = not sneak and climb < min(-_LEVEL, pose.velocity.y)
        motor.fly(not drop and (pose.flying or not pose.on_ground or jump), lease)
        motor.turn(steering.yaw, 0.0, lease)
        motor.press(
            Keys(steering.keys.forward, steering.keys.backward, jump=jump, sneak=sneak), lease
        )
        await motor.tick()

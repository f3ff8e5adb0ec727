"""Getting on and off, and judging a driver's moves as in Paper's patch to `handleMoveVehicle`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Vec3
from actors.game.seats import hips, seat
from actors.protocol import messages as m
from actors.sim.server.actions import moving
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import between, obstacles, shrunk, slide, swept
from actors.sim.server.player.posture import Pose
from actors.sim.server.records import Rule

if TYPE_CHECKING:
    from actors.sim.server.entities.entities import Entity
    from actors.sim.server.player.player import Player

SKIN = 0.0625
_ROUNDING = 1e-4


def mount(player: Player, vehicle: Entity) -> None:
    if player.vehicle is not vehicle and not player.sneaking:
        dismount(player)
        player.vehicle, vehicle.riders = vehicle, (*vehicle.riders, player)
        player.motion.put_back = player.motion.floating = False
        moving.teleport(player, _seat(player, vehicle))
        _announce(vehicle)


def dismount(player: Player) -> None:
    """It leaves the player in the seat's place, for the caller to move."""
    if vehicle := player.vehicle:
        player.vehicle = None
        vehicle.riders = tuple(each for each in vehicle.riders if each is not player)
        _announce(vehicle)


def put_down(player: Player) -> None:
    """On a dry floor beside the vehicle, the one looked at first, or else on top of it."""
    if (vehicle := player.vehicle) is None:
        return
    world, (x, y, z) = player.level.world, vehicle.position
    spots = []
    for turn in (0, 90, -90, 180):
        angle, gap = math.radians(player.yaw + turn), vehicle.type.width / 2 + 0.6
        dx, dz = -math.sin(angle), math.cos(angle)
        gap /= max(abs(dx), abs(dz))
        spots += [Vec3(x + dx * gap, math.floor(y) + rise, z + dz * gap) for rise in (0.0, 1.0)]

    def is_fit(spot: Vec3) -> bool:
        floor, feet = (world.traits[world.get(spot.cell.offset(0, dy, 0))] for dy in (-1, 0))
        dry = floor & t.CUBE and not feet & (t.WATER | t.LAVA)
        return bool(dry) and not obstacles(world, Pose.STANDING.box_at(spot))

    dismount(player)
    moving.teleport(player, next(filter(is_fit, spots), Vec3(x, vehicle.box.y1, z)))


def take_along(player: Player) -> None:
    """A vehicle leaves the world with its only rider, and `bring_back` returns it."""
    vehicle = player.vehicle
    dismount(player)
    if vehicle and not vehicle.riders:
        player.level.entities.remove(vehicle)
        player.vehicle = vehicle


def bring_back(player: Player, earlier: Player | None) -> None:
    if earlier and (vehicle := earlier.vehicle):
        player.level.entities.add(vehicle)
        mount(player, vehicle)


def tick(player: Player) -> None:
    if (vehicle := player.vehicle) is None:
        return
    if player.sneaking or vehicle.id not in player.level.entities.by_id:
        put_down(player)
    else:
        player.position, player.fall_distance = _seat(player, vehicle), 0.0
        player.on_ground = False
        player.motion.floating &= vehicle.driver is player


def steer(player: Player, message: m.Steer) -> None:
    if player.vehicle:
        player.keys = m.Keys(forward=message.ahead > 0, backward=message.ahead < 0)
        player.sneaking = message.sneak


def move(player: Player, message: m.MoveVehicle) -> None:
    vehicle = player.vehicle
    if not vehicle or vehicle.driver is not player or player.motion.awaited is not None:
        return
    step, guards = between(vehicle.position, message.position), player.server.faults.set_back
    if step == ZERO:
        player.motion.put_back = False
    elif player.motion.put_back:  # It was on its way before the correction.
        return
    objection = _objection(player, vehicle, step)
    if objection:
        player.violate(*objection, m.MoveVehicle)
    if objection or (guards and step != ZERO and guards(message.position)):
        player.motion.put_back = True
        player.send(m.MoveVehicle(vehicle.position, vehicle.yaw, vehicle.pitch))
        return
    vehicle.position, vehicle.yaw, vehicle.velocity = message.position, message.yaw, ZERO
    world, near = player.level.world, vehicle.box.grown(SKIN, SKIN, SKIN)
    cells = near._replace(y0=near.y0 - 0.55).cells()
    unheld = all(world.blocks.is_air[world.get(cell)] for cell in cells)
    player.motion.floating = unheld and step.y >= moving.SLOWEST_FALL
    player.level.entities.awake[vehicle.id] = vehicle


def _objection(player: Player, vehicle: Entity, step: Vec3) -> tuple[Rule, str] | None:
    name, world, box = vehicle.type.name, player.level.world, vehicle.box
    if (length := math.hypot(*step)) > moving.QUICKEST:
        return Rule.MOVED_TOO_QUICKLY, f"its {name} went {length:.1f} blocks in one tick"
    solids = obstacles(world, swept(box, step))
    before, after = (shrunk(each, moving.CLIP_DEPTH) for each in (box, box.moved(*step)))
    done = slide(box, step, solids)
    if math.hypot(step.x - done.x, step.z - done.z) > moving.WRONG_BY or any(
        solid.intersects(after) and not solid.intersects(before) for solid in solids
    ):
        return Rule.MOVED_WRONGLY, f"its {name} hit a block at {moving.shown(vehicle.position)}"
    if (across := math.hypot(step.x, step.z)) > vehicle.top_speed + _ROUNDING:
        return Rule.SPEED, f"{across:.3f} blocks a tick is too fast for its {name}"
    return None


def _seat(player: Player, vehicle: Entity) -> Vec3:
    place, taken = vehicle.riders.index(player), len(vehicle.riders)
    x, y, z = seat(vehicle.type, vehicle.yaw, place, taken)
    return vehicle.position.offset(x, y - hips(player.type), z)


def _announce(vehicle: Entity) -> None:
    vehicle.tell_watchers(m.Passengers(vehicle.id, tuple(each.id for each in vehicle.riders)))
    if vehicle.id in vehicle.level.entities.by_id:
        vehicle.level.entities.awake[vehicle.id] = vehicle

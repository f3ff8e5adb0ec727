"""Fitting a body into the room that it has."""

from actors.game import Box, Vec3
from actors.game.floats import f32
from actors.movement.physics.body import PhysicsBody
from actors.movement.physics.collision import EPSILON
from actors.world import Posture
from actors.world.pose import body_box

_CORNER = f32(0.6) * 0.35
_CORNERS = ((-_CORNER, _CORNER), (-_CORNER, -_CORNER), (_CORNER, -_CORNER), (_CORNER, _CORNER))
_SHOVE = 0.1
_AIRY_CUBES = ("glass", "_leaves", "copper_grate", "mangrove_roots")
_SMOTHERING_FLOORS = frozenset({"farmland", "soul_sand", "dirt_path", "mud"})


def is_slow(body: PhysicsBody) -> bool:
    """Crouching or crawling. It follows the sneak key by a tick."""
    pose = body.pose
    if pose.posture is Posture.PRONE and not pose.in_water:
        return not pose.gliding
    if pose.flying or pose.swimming or (pose.posture is Posture.STANDING and not pose.sneaking):
        return False
    return _fits(body, Posture.CROUCHING) and (pose.sneaking or not _fits(body, Posture.STANDING))


def update(body: PhysicsBody) -> None:
    pose = body.pose
    wanted = Posture.CROUCHING if pose.sneaking and not pose.flying else Posture.STANDING
    wanted = Posture.PRONE if pose.swimming or pose.gliding else wanted
    for posture in (wanted, Posture.CROUCHING, Posture.PRONE):
        if _fits(body, posture):
            pose.posture = posture
            return


def leave_walls(body: PhysicsBody) -> None:
    """A body inside a block that smothers it drifts towards the nearest open side."""
    pose = body.pose
    if _fits(body, pose.posture):
        return
    for dx, dz in _CORNERS:
        corner = pose.position.offset(dx, 0.0, dz)
        x, _, z = corner.cell
        if not _is_walled(body, x, z):
            continue
        exits = [
            (corner.x - x, -1, 0),
            (x + 1 - corner.x, 1, 0),
            (corner.z - z, 0, -1),
            (z + 1 - corner.z, 0, 1),
        ]
        if free := [way for way in exits if not _is_walled(body, x + way[1], z + way[2])]:
            _, out_x, out_z = min(free, key=lambda way: way[0])
            vx, vy, vz = pose.velocity
            pose.velocity = Vec3(_SHOVE * out_x or vx, vy, _SHOVE * out_z or vz)


def _fits(body: PhysicsBody, posture: Posture) -> bool:
    if body.pose.position.y >= body.here.top:
        return True
    box = body_box(body.pose.position, posture)
    return body.collider.is_free(box.grown(-EPSILON, -EPSILON, -EPSILON))


def _is_walled(body: PhysicsBody, x: int, z: int) -> bool:
    box, terrain = body.pose.box, body.world.terrain
    column = Box(x, box.y0, z, x + 1, box.y1, z + 1).grown(-EPSILON, -EPSILON, -EPSILON)
    for _, cell in body.collider.shapes(column):
        name, cube = terrain.block(cell).name, terrain.blocks.is_cube[terrain.state(*cell)]
        if name in _SMOTHERING_FLOORS or (cube and not name.endswith(_AIRY_CUBES)):
            return True
    return False

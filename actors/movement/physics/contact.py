"""What the blocks that a body touches do to it."""

import math

from actors.game import BlockPos, Feature, Vec3
from actors.game.floats import f32
from actors.world import World
from actors.world.pose import HALF_WIDTH

_STICKY = {
    "cobweb": Vec3(0.25, f32(0.05), 0.25),
    "sweet_berry_bush": Vec3(f32(0.8), 0.75, f32(0.8)),
    "powder_snow": Vec3(f32(0.9), 1.5, f32(0.9)),
}
_WOVEN_WEB = Vec3(0.5, 0.25, 0.5)
_BED_BOUNCE = f32(0.66)
_DRAG = f32(0.98)


def is_climbing(world: World) -> bool:
    terrain, feet = world.terrain, world.pose.position.cell
    name = terrain.block(feet).name
    if name in world.tagged("climbable"):
        return True
    if not name.endswith("_trapdoor"):
        return False
    below = feet.offset(0, -1, 0)
    hatch, ladder = (terrain.blocks.properties(terrain.state(*cell)) for cell in (feet, below))
    return (
        hatch["open"] == "true"
        and terrain.block(below).name == "ladder"
        and ladder["facing"] == hatch["facing"]
    )


def rebound(world: World, floor: BlockPos, falling_at: float) -> float:
    """The upward speed after meeting a floor or ceiling."""
    name = world.terrain.block(floor).name
    if world.pose.sneaking or not (name == "slime_block" or name.endswith("_bed")):
        return 0.0
    if falling_at >= 0:
        return falling_at
    return -falling_at * (1.0 if name == "slime_block" else _BED_BOUNCE)


def touch_blocks(world: World, floor: BlockPos) -> Vec3 | None:
    """Let the blocks under and around us change our velocity. Returns what slows the next move."""
    pose, terrain = world.pose, world.terrain
    x, y, z = pose.velocity
    treading = pose.on_ground and abs(y) < 0.1 and not pose.sneaking
    if treading and terrain.block(floor).name == "slime_block":
        grip = 0.4 + abs(y) * 0.2
        pose.velocity = Vec3(x * grip, y, z * grip)
    stuck = None
    if pose.flying:
        return stuck
    for cell in pose.box.grown(-1e-5, -1e-5, -1e-5).cells():
        name = terrain.block(cell).name
        if name == "cobweb" and "weaving" in world.vitals.effects:
            stuck = _WOVEN_WEB
        elif name in _STICKY:
            if name != "powder_snow" or terrain.block(pose.position.cell).name == name:
                stuck = _STICKY[name]
        elif name == "bubble_column":
            _bubble(world, cell)
        elif name == "honey_block":
            _slide_down_honey(world, cell)
    return stuck


def _bubble(world: World, cell: BlockPos) -> None:
    pose, terrain = world.pose, world.terrain
    at_surface = terrain.block(cell.offset(0, 1, 0)).air
    if terrain.blocks.properties(terrain.state(*cell))["drag"] == "true":
        rise = max(-0.9 if at_surface else -0.3, pose.velocity.y - 0.03)
    elif at_surface:
        rise = min(1.8, pose.velocity.y + 0.1)
    else:
        rise = min(0.7, pose.velocity.y + 0.06)
    pose.velocity = pose.velocity._replace(y=rise)


def _slide_down_honey(world: World, cell: BlockPos) -> None:
    pose = world.pose
    late = world.game.version.has(Feature.LATE_BLOCK_EFFECTS)
    x, y, z = pose.velocity
    before_drag = y / _DRAG + 0.08 if late else y
    off_centre = max(abs(cell.x + 0.5 - pose.position.x), abs(cell.z + 0.5 - pose.position.z))
    beside = off_centre + 1e-7 > 0.4375 + HALF_WIDTH and pose.position.y <= cell.y + 0.9375 - 1e-7
    if beside and not pose.on_ground and before_drag < -0.08:
        grip = -0.05 / before_drag if before_drag < -0.13 else 1.0
        pose.velocity = Vec3(x * grip, (-0.05 - 0.08) * _DRAG if late else -0.05, z * grip)


def cell_under(world: World, support: BlockPos | None, depth: float) -> BlockPos:
    """The block `depth` below the feet, in the column of the one that carries us."""
    feet = world.pose.position
    if support is None:
        return feet.offset(0.0, -depth, 0.0).cell
    name = world.terrain.block(support).name
    if name.endswith(("_wall", "_fence_gate")) or (depth <= 0.5 and name.endswith("_fence")):
        return support
    return support._replace(y=math.floor(feet.y - depth))

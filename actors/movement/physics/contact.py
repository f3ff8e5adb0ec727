"""What the blocks that a body touches do to it."""

from collections.abc import Iterator

from actors.game import BlockPos, Feature, Vec3
from actors.game.floats import f32
from actors.movement.physics.body import FLOOR_DEPTH, PhysicsBody
from actors.movement.physics.collision import axis_order
from actors.world.pose import HALF_WIDTH, body_box

_STICKY = {
    "cobweb": Vec3(0.25, f32(0.05), 0.25),
    "sweet_berry_bush": Vec3(f32(0.8), 0.75, f32(0.8)),
    "powder_snow": Vec3(f32(0.9), 1.5, f32(0.9)),
}
_WOVEN_WEB = Vec3(0.5, 0.25, 0.5)
_DRAG = f32(0.98)
_OLD_INSET, _INSET = 1e-7, f32(1e-5)


def is_climbing(body: PhysicsBody) -> bool:
    if body.pose.flying or not body.here.special:
        return False
    terrain, feet = body.world.terrain, body.pose.position.cell
    block = terrain.block(feet)
    if block.name in body.world.game.tagged("climbable"):
        return True
    if not block.name.endswith("_trapdoor"):
        return False
    below = feet.offset(0, -1, 0)
    hatch, ladder = (terrain.blocks.properties(terrain.state(*cell)) for cell in (feet, below))
    return (
        hatch["open"] == "true"
        and terrain.block(below).name == "ladder"
        and ladder["facing"] == hatch["facing"]
    )


def touch_blocks_late(body: PhysicsBody) -> None:
    """In the releases where that follows the drag, and not the move."""
    if body.has(Feature.LATE_BLOCK_EFFECTS):
        touch_blocks(body)


def touch_blocks(body: PhysicsBody) -> None:
    """Let the blocks under us, and those that this tick's move passed through, act on us."""
    pose, carried, terrain = body.pose, body.carried, body.world.terrain
    x, y, z = pose.velocity
    treading = body.here.special and pose.on_ground and abs(y) < 0.1 and not pose.sneaking
    if treading and terrain.block(body.under(FLOOR_DEPTH)).name == "slime_block":
        grip = 0.4 + abs(y) * 0.2
        pose.velocity = Vec3(x * grip, y, z * grip)
    carried.in_snow = False
    if pose.flying or not body.here.acting:
        return
    for cell, still_inside in _cells_touched(body).items():
        name = terrain.block(cell).name
        if name in _STICKY:
            _stick(body, name)
        elif name == "bubble_column" and still_inside:
            _bubble(body, cell)
        elif name == "honey_block":
            _slide_down_honey(body, cell)


def _cells_touched(body: PhysicsBody) -> dict[BlockPos, bool]:
    """In the order met, each with whether we were still in it after the leg that met it."""
    touched: dict[BlockPos, bool] = {}
    for start, end in _legs(body):
        inside = _cells_at(body, end)
        met = inside
        if body.has(Feature.BLOCKS_AT_MOVE_START) and start != end:
            met = _in_passing_order(_cells_at(body, start), start, end)
            met += _in_passing_order(inside, start, end)
        for cell in met:
            touched.setdefault(cell, cell in inside or start.distance(end) > 1.0 - _INSET)
    return touched


def _legs(body: PhysicsBody) -> Iterator[tuple[Vec3, Vec3]]:
    here, end = body.moved_from, body.pose.position
    if here == end or not body.has(Feature.BLOCKS_ALONG_MOVE):
        yield here, end
        return
    for axis in axis_order(body.wanted):
        if here[axis] != end[axis]:
            there = here._replace(**{"xyz"[axis]: end[axis]})
            yield here, there
            here = there


def _cells_at(body: PhysicsBody, feet: Vec3) -> list[BlockPos]:
    late = body.has(Feature.LATE_BLOCK_EFFECTS)
    inset = -(_INSET if late else _OLD_INSET)
    cells = body_box(feet, body.pose.posture).grown(inset, inset, inset).cells()
    return sorted(cells, key=lambda cell: cell[::-1] if late else cell)


def _in_passing_order(cells: list[BlockPos], start: Vec3, end: Vec3) -> list[BlockPos]:
    move = end.offset(-start.x, -start.y, -start.z)
    order = axis_order(move)
    return sorted(cells, key=lambda cell: [-cell[a] if move[a] < 0 else cell[a] for a in order])


def _stick(body: PhysicsBody, name: str) -> None:
    world, carried = body.world, body.carried
    if name == "powder_snow":
        carried.in_snow = True
        if world.terrain.block(body.pose.position.cell).name != name:
            return
    woven = name == "cobweb" and "weaving" in world.vitals.effects
    carried.stuck, carried.fall_distance = _WOVEN_WEB if woven else _STICKY[name], 0.0


def _bubble(body: PhysicsBody, cell: BlockPos) -> None:
    pose, terrain = body.pose, body.world.terrain
    blocks, above = terrain.blocks, terrain.state(*cell.offset(0, 1, 0))
    at_surface = blocks.of_state(above).air
    if body.has(Feature.BLOCKS_ALONG_MOVE):
        wet = blocks.is_water[above] or blocks.is_lava[above]
        at_surface = not (wet or blocks.collision(above))
    if blocks.properties(terrain.state(*cell))["drag"] == "true":
        rise = max(-0.9 if at_surface else -0.3, pose.velocity.y - 0.03)
    elif at_surface:
        rise = min(1.8, pose.velocity.y + 0.1)
    else:
        rise = min(0.7, pose.velocity.y + 0.06)
    pose.velocity = pose.velocity._replace(y=rise)


def _slide_down_honey(body: PhysicsBody, cell: BlockPos) -> None:
    pose, late = body.pose, body.has(Feature.LATE_BLOCK_EFFECTS)
    x, y, z = pose.velocity
    before_drag = y / _DRAG + 0.08 if late else y
    off_centre = max(abs(cell.x + 0.5 - pose.position.x), abs(cell.z + 0.5 - pose.position.z))
    beside = off_centre + 1e-7 > 0.4375 + HALF_WIDTH and pose.position.y <= cell.y + 0.9375 - 1e-7
    if beside and not pose.on_ground and before_drag < -0.08:
        grip = -0.05 / before_drag if before_drag < -0.13 else 1.0
        pose.velocity = Vec3(x * grip, (-0.05 - 0.08) * _DRAG if late else -0.05, z * grip)
        body.carried.fall_distance = 0.0

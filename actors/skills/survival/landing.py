"""Breaking a fall with something that is carried, and taking that back."""

import math

import attrs

from actors.body.body import Body, BodyParts
from actors.game import BlockPos, Face, Item, Vec3
from actors.gate import effects, whose_block
from actors.gate.items import looked_at
from actors.hands.speed import best_tool
from actors.inventory import slot_of
from actors.movement.physics.traits import Traits
from actors.movement.steering import steer
from actors.runtime import ANSWER_SECONDS, BodyError
from actors.skills.items import buckets
from actors.world import World
from actors.world.pose import body_box
from actors.world.sight import Hit

CUSHIONS = (
    *("water_bucket", "powder_snow_bucket", "twisting_vines"),
    *("cobweb", "slime_block", "hay_block"),
)
"""The best first. The last two must be down while the feet are still a block above the floor."""
_SOFT = frozenset({"slime_block", "hay_block", "honey_block"})
_SUNK = {"cobweb": 1.0, "powder_snow": 0.01}
"""What catches us, and how high in it the feet may be when we take it away."""
_SAFE_BLOCKS = 3.0
_AIR_DRAG, _FALL_DRAG = 0.91, 0.98
_LONGEST_TICKS = 200
_PICKUP_SECONDS = 1.5


@attrs.frozen
class Landing:
    feet: Vec3
    floor: BlockPos
    height: float
    """Of the whole fall."""

    def damage(self, world: World) -> float:
        """Before enchantments."""
        return self.height - _SAFE_BLOCKS - world.vitals.effects.get("jump_boost", 0)


def foresee(parts: BodyParts) -> Landing | None:
    """Where we come down with no key held. None if that is soft, or not on the ground at all."""
    world, collider = parts.world, parts.motor.physics.collider
    terrain, blocks, gravity = world.terrain, world.game.blocks, Traits(world).gravity()
    feet, speed = world.pose.position, world.pose.velocity
    top, climbable = feet.y + _fallen(-speed.y, gravity), world.game.block_tags["climbable"]
    for _ in range(_LONGEST_TICKS):
        made = collider.slide(body_box(feet), speed)
        above, feet = math.floor(feet.y), feet.offset(*made)
        x, y, z = feet.cell
        for state in (terrain.state(x, level, z) for level in range(y, above + 1)):
            name = blocks.of_state(state).name
            wet = blocks.is_water[state] or blocks.is_lava[state]
            if wet or name in _SUNK or name in climbable:
                return None
        if y < terrain.min_y:
            return None
        if made.y > speed.y:
            floor = collider.support(body_box(feet), feet)
            is_hard = floor is not None and terrain.block(floor).name not in _SOFT
            return Landing(feet, floor, top - feet.y) if floor and is_hard else None
        dx, dz = (speed[axis] * _AIR_DRAG * (made[axis] == speed[axis]) for axis in (0, 2))
        speed = Vec3(dx, (speed.y - gravity) * _FALL_DRAG, dz)
    return None


def _fallen(speed: float, gravity: float) -> float:
    """How far a body has dropped by the time that it is this fast."""
    height = now = 0.0
    for _ in range(_LONGEST_TICKS):
        if now >= speed - 1e-3:
            break
        height, now = height + now, (now + gravity) * _FALL_DRAG
    return height


def cushion_for(world: World, landing: Landing) -> Item | None:
    carried = world.slots.materials()
    for name in CUSHIONS:
        if carried[name] and (name != "water_bucket" or _may_pour(world, landing)):
            return world.game.items.named(name)
    return None


def _may_pour(world: World, landing: Landing) -> bool:
    """Leaves and the like would soak it up, and it washes away crops and torches."""
    terrain, floor = world.terrain, landing.floor
    soaks = "waterlogged" in terrain.block(floor).properties and landing.feet.y > floor.y + 0.8
    if soaks or world.dimension_type == "the_nether":
        return False
    wet = effects.flow(world, floor.beside(Face.UP), lava=False)
    return all(terrain.block(cell).replaceable or whose_block(world, cell).is_free for cell in wet)


async def break_fall(body: Body, item: Item) -> None:
    """Raises `BodyError` if we land before it is down."""
    world = body.world
    await body.hold(slot_of(world, item))
    if (hit := await _last_moment(body)) is None:
        return
    cell = hit.position.beside(hit.face)
    if item.name == "water_bucket":
        cell = (
            hit.position if "waterlogged" in world.terrain.block(hit.position).properties else cell
        )
        await _pour(body, cell)
    else:
        cell = hit.position if world.terrain.block(hit.position).replaceable else cell
        await body.place(cell, item, hit, scaffold=True)
    await _come_to_rest(body, cell)
    if item.name.endswith("_bucket"):
        await _scoop(body, cell)
    elif best_tool(world, world.terrain.block(cell)).harvests:
        had = world.slots.totals()
        await body.dig(cell)
        await world.until(lambda: world.slots.totals() - had, _PICKUP_SECONDS)


async def _last_moment(body: Body) -> Hit | None:
    """Keep the eyes on where we will land until it is in reach. None if we need nothing now."""
    world, pose = body.world, body.world.pose
    while not pose.supported:
        if (landing := foresee(body)) is None:
            return None
        hit = looked_at(world, fluids=False)
        if hit and hit.point.distance(pose.eye) <= world.vitals.reach:
            x, y, z = hit.position.beside(hit.face)
            if (x, z) == landing.floor[::2] and y > landing.floor.y:
                return hit
        # A server aims a bucket by the last movement, so we aim from where that will leave us.
        point = landing.floor.centre._replace(y=landing.feet.y)
        ahead = point.offset(*(-part for part in pose.velocity))
        body.motor.turn(*pose.angles_to(ahead), body.lease)
        await body.motor.tick()
    raise BodyError(f"we hit the ground at {pose.position.cell} too soon")


async def _pour(body: Body, cell: BlockPos) -> None:
    world, terrain = body.world, body.world.terrain
    if terrain.block(cell).replaceable:  # As the game's client does, we count on it meanwhile.
        world.predicted[cell] = world.game.blocks.state("water")
    try:
        await _use_bucket(body)
        if not await world.until(
            lambda: world.game.blocks.is_water[terrain.state(*cell)], ANSWER_SECONDS
        ):
            raise BodyError(f"the server put no water at {cell}")
    finally:
        world.predicted.pop(cell, None)


async def _use_bucket(body: Body) -> None:
    async with body.hands.wielder.using(body.lease, body.intent, is_aimed=True):
        pass


async def _come_to_rest(body: Body, cell: BlockPos) -> None:
    """Slime throws us up again and again, so we keep over it."""
    world, pose, motor = body.world, body.world.pose, body.motor
    with motor.driving(body.lease):
        for _ in range(3 * _LONGEST_TICKS):
            name, above = world.terrain.block(cell).name, pose.position.y - cell.y
            is_down = pose.supported and pose.velocity.y < 0.3
            if above < _SUNK[name] if name in _SUNK else is_down:
                return
            if name == "slime_block":
                steering = steer(world, cell.centre, stop=True)
                motor.turn(steering.yaw, pose.pitch, body.lease)
                motor.press(attrs.evolve(steering.keys, sneak=False), body.lease)
            await motor.tick()


async def _scoop(body: Body, cell: BlockPos) -> None:
    """At once if we can, before it has spread."""
    world, bucket = body.world, body.world.game.items.named("bucket")

    def is_empty() -> bool:
        return world.slots.held is not None and world.slots.held.item is bucket

    def is_scooped() -> bool:
        return not is_empty() and world.terrain.state(*cell) != poured

    await world.until(is_empty, ANSWER_SECONDS)
    poured = world.terrain.state(*cell)
    if is_empty() and (point := buckets.aim_at(world, cell, bucket)):
        await body.look_at(point)
        if world.terrain.block(cell).name == "water":  # The game's client counts on this too.
            world.predicted[cell] = world.game.blocks.state("air")
        try:
            await _use_bucket(body)
            await world.until(is_scooped, ANSWER_SECONDS / 4)
        finally:
            world.predicted.pop(cell, None)
    if is_empty():
        await buckets.use_on(body, cell, bucket)

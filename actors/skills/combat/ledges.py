"""Where a blow would knock us off a ledge or into lava."""

import math

from actors.game import Vec3
from actors.movement.steering import level_distance
from actors.world import Entity, World

_KNOCKED_BLOCKS = (0.8, 1.6, 2.4)
_LONGEST_DROP, _DEADLY_DROP = 4, 12
_STEPS = sorted(((x, z) for x in range(-3, 4) for z in range(-3, 4)), key=lambda s: math.hypot(*s))
_OUT_OF_ITS_REACH, _ELBOW_ROOM, _FARTHEST_SHOVE, _HEELS = 1.8, 0.5, 3.0, 1.2


def is_behind(world: World, foe: Entity, feet: Vec3 | None = None) -> bool:
    """Whether its blow would throw us over one, from where we are or from `feet`."""
    feet = feet or world.pose.position
    apart = level_distance(feet, foe.position) or 1.0
    x, z = (feet.x - foe.position.x) / apart, (feet.z - foe.position.z) / apart
    for far in _KNOCKED_BLOCKS:
        point = feet.offset(x * far, 0.0, z * far)
        if _is_solid(world, point.offset(0.0, 1.2, 0.0)):
            return False
        if is_a_fall(world, point):
            return True
    return False


def is_between(world: World, foe: Entity) -> bool:
    """Whether the straight way to it goes over one."""
    here = world.pose.position
    steps = math.ceil(here.distance(foe.position)) or 1
    x, y, z = ((to - at) / steps for at, to in zip(here, foe.position, strict=True))
    return any(is_a_fall(world, here.offset(x * n, y * n, z * n)) for n in range(1, steps + 1))


def is_near(world: World, feet: Vec3) -> bool:
    """Whether a fight there could go over one."""
    points = (feet.offset(x * far, 0.0, z * far) for x, z in _STEPS[1:9] for far in (1, 2, 4))
    return any(is_a_fall(world, point, _DEADLY_DROP) for point in points)


def is_at_one(world: World, feet: Vec3) -> bool:
    """Over a deadly drop, or a step from it with no wall between."""
    return any(is_a_fall(world, feet.offset(x, 0.0, z), _DEADLY_DROP) for x, z in _STEPS[:5])


def is_shoved_at_one(world: World) -> bool:
    """A mob that presses against us moves us a block a second, shield or no shield."""
    feet, box = world.pose.position, world.pose.box.grown(_ELBOW_ROOM, 0.0, _ELBOW_ROOM)
    if world.pose.on_ground and is_a_fall(world, feet):
        return True  # On the very lip, what is left of the last shove is enough.
    near = (mob for mob in world.entities.mobs if math.dist(mob.position, feet) < _FARTHEST_SHOVE)
    is_pressed = any(mob.box.intersects(box) for mob in near)
    return is_pressed and any(is_a_fall(world, feet.offset(x, 0.0, z)) for x, z in _STEPS[:9])


def is_lava_at_our_heels(world: World, foe: Entity) -> bool:
    """Level with our feet, where sneaking does not keep us out of it."""
    feet = world.pose.position
    cells = world.pose.box._replace(y1=feet.y + 0.5).grown(_HEELS, 0.0, _HEELS).cells()
    lava = (cell for cell in cells if world.game.blocks.is_lava[world.terrain.state(*cell)])
    apart = level_distance(feet, foe.position)
    is_behind_us = any(level_distance(cell.centre, foe.position) > apart for cell in lava)
    return is_behind_us and world.dimension_type == "the_nether"


def firm_ground(world: World, foe: Entity) -> Vec3 | None:
    """The nearest place close by with none behind it."""
    here = world.pose.position
    for x, z in _STEPS[1:]:
        spot = here.offset(x, 0.0, z)
        has_floor = _is_solid(world, spot.offset(0.0, -0.5, 0.0))
        has_room = has_floor and not _is_solid(world, spot.offset(0.0, 1.2, 0.0))
        keeps_off = level_distance(spot, foe.position) >= _OUT_OF_ITS_REACH
        if has_room and keeps_off and not is_behind(world, foe, spot):
            return spot
    return None


def _is_solid(world: World, point: Vec3) -> bool:
    return bool(world.game.blocks.collision(world.terrain.state(*point.cell)))


def is_a_fall(world: World, point: Vec3, drop: int = _LONGEST_DROP) -> bool:
    blocks, (x, top, z) = world.game.blocks, point.offset(0.0, 0.2, 0.0).cell
    for y in range(top, top - drop - 2, -1):
        state = world.terrain.state(x, y, z)
        if blocks.is_lava[state]:
            return True
        if blocks.is_water[state] or blocks.collision(state):
            return False
    return True

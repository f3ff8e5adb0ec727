"""Adding up a fall, what breaks one, and what the landing costs."""

import math

from actors.game import BlockPos, Vec3
from actors.sim.server.blocks import crops
from actors.sim.server.blocks import traits as t
from actors.sim.server.entities import surroundings
from actors.sim.server.entities.living import Living

SAFE_FALL = 3.0
_BREAKS_A_FALL = t.WATER | t.STICKY | t.CLIMBABLE
_SOFT = ("hay_block", "honey_block")
_SLIDES_FROM = -0.08


def follow(body: Living, step: Vec3) -> None:
    """After each move."""
    if step.y > 0 or not (step.y or body.fall_distance) or _is_caught(body, step):
        body.fall_distance = 0.0
    elif body.on_ground:
        _land(body, body.fall_distance, body.fall_distance - step.y)
        body.fall_distance = 0.0
    else:
        body.fall_distance -= step.y
        if body.contact.traits & t.LAVA:
            body.fall_distance /= 2


def _is_caught(body: Living, step: Vec3) -> bool:
    world, found = body.level.world, surroundings.sense(body).traits
    if found & (t.WATER | t.STICKY) or any(map(body.effect_level, ("slow_falling", "levitation"))):
        return True
    if found & t.HONEY and step.y < _SLIDES_FROM and not body.on_ground:
        return True
    x, y, z = body.position.cell
    if step.y <= -1:  # So fast that it could pass a whole cell between two ticks.
        passed = range(y, math.floor(body.position.y - step.y) + 1)
        return any(world.traits[world.get((x, level, z))] & _BREAKS_A_FALL for level in passed)
    # A ladder acts on the tick after it is reached, too late for a landing.
    return not body.on_ground and bool(world.traits[world.get((x, y, z))] & t.CLIMBABLE)


def _land(body: Living, before_last_step: float, distance: float) -> None:
    """Older releases round up without the last step, newer ones down with it. We take the worse."""
    world = body.level.world
    state = world.get(surroundings.floor_under(body))
    name, kind = world.blocks.of_state(state).name, "fall"
    share, extra, factor = 1.0, 0.0, 1.0
    if name in _SOFT:
        factor = 0.2
    elif name.endswith("_bed"):
        share = 0.5
    elif name == "powder_snow" or (name == "slime_block" and not body.sneaking):
        return
    elif name == "farmland" and body.type.name == "player":
        crops.land_on(body.level, BlockPos(*surroundings.floor_under(body)), distance)
    elif name == "pointed_dripstone":
        shape = world.blocks.properties(state)
        if (shape["thickness"], shape["vertical_direction"]) == ("tip", "up"):
            extra, factor, kind = 2.5, 2.0, "stalagmite"
    safe = SAFE_FALL + body.effect_level("jump_boost") - extra
    older = math.ceil((before_last_step * share - safe) * factor - 1e-6)
    newer = math.floor((distance * share - safe) * factor + 1e-6)
    body.fall_distance = distance  # The death message depends on it.
    body.hurt(max(older, newer), kind)

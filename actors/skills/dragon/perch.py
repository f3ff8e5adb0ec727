"""Where to strike the perched dragon from: clear of its wings, its jaws and its breath.

That is usually under the tip of its tail. The blow is struck in a jump, which sweeps nobody.
"""

import itertools
import math
from collections.abc import Callable

import attrs

from actors.game import BlockPos, Box, Vec3
from actors.world import Entity, Posture, World, dragons
from actors.world.heights import highest
from actors.world.limits import Area

_AROUND, _BELOW = 11, 9
_BREATHES_AHEAD, _BREATH = 2.5, 5.0
_JUMP, _SPARE_REACH = 1.1, 0.25
_BLOCKS_A_LIFT, _BLOCKS_FOR_THE_HEAD, _BLOCKS_OF_REACH, _BLOCKS_OF_ROOM = 12.0, 30.0, 2.0, 3.0


@attrs.frozen
class Stance:
    feet: Vec3
    part: Entity
    is_raised: bool


def area_of(box: Box) -> Area:
    return Area(Vec3(*box[:3]).cell, Vec3(*box[3:]).cell)


def harmful_areas(world: World, dragon: Entity | None) -> list[Area]:
    """None unless it is perched. A wing's push does no harm, but builds up for the next hurt."""
    if dragon is None or dragon.data.get("phase") not in dragons.PERCHED:
        return []
    parts = world.entities.parts_of(dragon)
    wings = (wing.box.grown(4, 2, 4).moved(0, -2, 0) for wing in parts[dragons.WINGS])
    jaws = (parts[n].box.grown(1, 1, 1) for n in (dragons.HEAD, dragons.NECK))
    ahead = (_BREATHES_AHEAD * along for along in dragons.heading(dragon.yaw))
    flame = parts[dragons.HEAD].position.offset(*ahead)
    breath = Box(*flame, *flame).grown(_BREATH, _BELOW, _BREATH)
    return [area_of(box) for box in (*wings, *jaws, breath)]


def stance(
    world: World, dragon: Entity, is_harmful: Callable[[Vec3], bool], *, may_build: bool
) -> Stance | None:
    """On the ground, or where that is too low, on a block or two."""
    parts, here, middle = world.entities.parts_of(dragon), world.pose.position, dragon.position.cell
    areas, low = harmful_areas(world, dragon), middle.offset(-_AROUND, -_BELOW, -_AROUND)
    high, is_cube = middle.offset(_AROUND, -1, _AROUND), world.game.blocks.is_cube
    floors = highest(world.terrain, low, high, is_cube)[0].tolist()
    reach, best, least = world.vitals.entity_reach - _SPARE_REACH, None, math.inf
    boxes = [part.box for part in parts]
    for x, z in itertools.product(range(2 * _AROUND + 1), repeat=2):
        for lift in range(3 if may_build else 1) if floors[z][x] >= low.y else ():
            cell = BlockPos(low.x + x, floors[z][x] + 1 + lift, low.z + z)
            feet = Vec3(*cell).standing_point
            eye = feet.offset(0.0, Posture.STANDING.eye_height + _JUMP, 0.0)
            gaps = [_gap(box, eye) for box in boxes]
            n = dragons.HEAD if gaps[dragons.HEAD] < reach else gaps.index(min(gaps))
            cost = here.distance(feet) + _BLOCKS_A_LIFT * lift + _BLOCKS_OF_REACH * gaps[n]
            cost += _BLOCKS_FOR_THE_HEAD * (n != dragons.HEAD)
            cost -= _BLOCKS_OF_ROOM * math.hypot(x - _AROUND, z - _AROUND)  # For when it turns.
            touched = (cell.offset(0, up, 0) in area for area in areas for up in range(4))
            if gaps[n] < reach and cost < least and not (any(touched) or is_harmful(feet)):
                best, least = Stance(feet, parts[n], lift > 0), cost
    return best


def _gap(box: Box, eye: Vec3) -> float:
    return math.hypot(*(max(box[a] - eye[a], eye[a] - box[a + 3], 0.0) for a in range(3)))

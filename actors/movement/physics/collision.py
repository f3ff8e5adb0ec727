"""Moving a box through block shapes."""

import math
from collections.abc import Callable, Sequence

from actors.game import BlockPos, Box, Feature, Vec3
from actors.game.floats import f32
from actors.game.geometry import FULL_CUBE
from actors.movement.physics.nearby import Nearby, Solid
from actors.world import World
from actors.world.slots import FEET

EPSILON = 1e-7
_ABOVE = f32(1e-5)
_SINKING_FALL = 2.5
_SNOW_CUSHION = Box(0.0, 0.0, 0.0, 1.0, f32(0.9), 1.0)
_SCAFFOLD_FLOOR = Box(0.0, 0.0, 0.0, 1.0, 0.125, 1.0)
_EDGE_STEP = 0.05


class Collider:
    """The world's solid shapes as our body meets them: a few depend on where and how it stands."""

    def __init__(self, world: World, nearby: Nearby, fall_distance: Callable[[], float]) -> None:
        self._world = world
        self._blocks = world.game.blocks
        self._nearby = nearby
        self._fall_distance = fall_distance

    def shapes(self, area: Box) -> list[Solid]:
        """Each box that reaches into `area`, and its cell."""
        patch = self._nearby.patch(area)
        west, north, east, south = self._world.border.sides
        within = west <= area.x0 and area.x1 <= east and north <= area.z0 and area.z1 <= south
        found = [] if within else self._border_shapes(area)
        for boat in self._world.entities.boats:
            if boat.box.intersects(area) and boat is not self._world.vehicle:
                found.append((boat.box, boat.position.cell))
        if area.y0 >= patch.top:
            return found
        found += [solid for solid in patch.solids if solid[0].intersects(area)]
        for state, cell in patch.yielding:
            placed = (box.moved(*cell) for box in self._yielding_shape(state, cell.y))
            found += [(box, cell) for box in placed if box.intersects(area)]
        return found

    def _border_shapes(self, area: Box) -> list[Solid]:
        """It stands on the edges of blocks, and does not hold a body that is well beyond it."""
        west, north, east, south = self._world.border.sides
        x, y, z = self._world.pose.position
        if not (west - 1 <= x < east + 1 and north - 1 <= z < south + 1):
            return []
        around = area.grown(1.0, 1.0, 1.0)
        beyond = (
            around._replace(x0=-math.inf, x1=math.floor(west)),
            around._replace(x0=math.ceil(east), x1=math.inf),
            around._replace(z0=-math.inf, z1=math.floor(north)),
            around._replace(z0=math.ceil(south), z1=math.inf),
        )
        return [(box, Vec3(x, y, z).cell) for box in beyond if box.intersects(area)]

    def is_free(self, box: Box) -> bool:
        return not self.shapes(box)

    @property
    def walks_on_snow(self) -> bool:
        boots = self._world.slots[FEET]
        return boots is not None and boots.name == "leather_boots"

    def _yielding_shape(self, state: int, y: int) -> Sequence[Box]:
        pose = self._world.pose
        on_top = pose.position.y > y + 1 - _ABOVE and not pose.sneaking
        if self._blocks.of_state(state).name == "powder_snow":
            if self._fall_distance() > _SINKING_FALL:
                return (_SNOW_CUSHION,)
            return (FULL_CUBE,) if on_top and self.walks_on_snow else ()
        if on_top:
            return self._blocks.collision(state)
        properties = self._blocks.properties(state)
        hanging = properties["distance"] != "0" and properties["bottom"] == "true"
        return (_SCAFFOLD_FLOOR,) if hanging and pose.position.y > y - _ABOVE else ()

    def slide(self, box: Box, move: Vec3) -> Vec3:
        """How much of `move` the box can make, with no stepping."""
        shapes = self.shapes(swept(box, move))
        return _clip(box, move, [shape for shape, _ in shapes]) if shapes else move

    def travel(self, box: Box, move: Vec3, step: float) -> Vec3:
        """How much of `move` the box can make, going up ledges of at most `step`."""
        flat = self.slide(box, move)
        landing = flat.y != move.y and move.y < 0
        blocked = flat.x != move.x or flat.z != move.z
        if not (step > 0 and blocked and (landing or self._world.pose.on_ground)):
            return flat
        if not self._world.game.version.has(Feature.STEP_CANDIDATES):
            return self._step_over(box, move, flat, step)
        base = box.moved(0.0, flat.y, 0.0) if landing else box
        area = swept(base, Vec3(move.x, step, move.z))
        area = area if landing else swept(area, Vec3(0.0, -_ABOVE, 0.0))
        shapes = [shape for shape, _ in self.shapes(area)]
        heights = {f32(y - base.y0) for shape in shapes for y in (shape.y0, shape.y1)}
        for height in sorted(h for h in heights if 0 <= h <= step and h != f32(flat.y)):
            raised = _clip(base, Vec3(move.x, height, move.z), shapes)
            if _spread(raised) > _spread(flat):
                return raised.offset(0.0, -(box.y0 - base.y0), 0.0)
        return flat

    def _step_over(self, box: Box, move: Vec3, flat: Vec3, step: float) -> Vec3:
        across = Vec3(move.x, 0.0, move.z)
        best = self.slide(box, Vec3(move.x, step, move.z))
        rise = self.slide(swept(box, across), Vec3(0.0, step, 0.0))
        if rise.y < step:
            under_roof = self.slide(box.moved(*rise), across).offset(*rise)
            best = max(best, under_roof, key=_spread)
        if _spread(best) <= _spread(flat):
            return flat
        return best.offset(*self.slide(box.moved(*best), Vec3(0.0, move.y - best.y, 0.0)))

    def hold_edge(self, box: Box, move: Vec3, step: float) -> Vec3:
        """`move`, shortened so that a sneaking body keeps its footing."""
        by_feet = self._world.game.version.has(Feature.FOOTING_UNDER_FEET)

        def falls(x: float, z: float, depth: float = step) -> bool:
            if not by_feet:
                return self.is_free(box.moved(x, -depth, z))
            return self.is_free(
                Box(
                    box.x0 + EPSILON + x,
                    box.y0 - depth - EPSILON,
                    box.z0 + EPSILON + z,
                    box.x1 - EPSILON + x,
                    box.y0,
                    box.z1 - EPSILON + z,
                )
            )

        left = step - self._fall_distance()
        if move.y > 0 or not (self._world.pose.on_ground or (left > 0 and not falls(0, 0, left))):
            return move
        x, z = move.x, move.z
        while x and falls(x, 0.0):
            x = _shortened(x)
        while z and falls(0.0, z):
            z = _shortened(z)
        while x and z and falls(x, z):
            x, z = _shortened(x), _shortened(z)
        return Vec3(x, move.y, z)

    def support(self, box: Box, feet: Vec3) -> BlockPos | None:
        """Of the blocks that the box rests on, the nearest to `feet`."""
        soles = Box(box.x0, box.y0 - 1e-6, box.z0, box.x1, box.y0, box.z1)
        cells = [cell for _, cell in self.shapes(soles)]
        if len(cells) == 1:
            return cells[0]
        return min(cells, key=lambda c: (feet.distance(c.centre), -c.y, -c.z, -c.x), default=None)


def swept(box: Box, move: Vec3) -> Box:
    (x0, y0, z0, x1, y1, z1), (x, y, z) = box, move
    x0, x1 = (x0 + x, x1) if x < 0 else (x0, x1 + x)
    y0, y1 = (y0 + y, y1) if y < 0 else (y0, y1 + y)
    z0, z1 = (z0 + z, z1) if z < 0 else (z0, z1 + z)
    return Box(x0, y0, z0, x1, y1, z1)


def axis_order(move: Vec3) -> tuple[int, int, int]:
    """Down or up first, then along the longer of the level axes, then the shorter."""
    return (1, 2, 0) if abs(move.x) < abs(move.z) else (1, 0, 2)


def _shortened(length: float) -> float:
    return 0.0 if abs(length) <= _EDGE_STEP else length - math.copysign(_EDGE_STEP, length)


def _spread(move: Vec3) -> float:
    return move.x * move.x + move.z * move.z


def _clip(box: Box, move: Vec3, shapes: list[Box]) -> Vec3:
    made, sides = [0.0, 0.0, 0.0], list(box)
    for axis in axis_order(move):
        if move[axis]:
            length = made[axis] = _clip_axis(sides, axis, move[axis], shapes)
            sides[axis] += length
            sides[axis + 3] += length
    return Vec3(*made)


def _clip_axis(box: list[float], axis: int, length: float, shapes: list[Box]) -> float:
    a, b = (axis + 1) % 3, (axis + 2) % 3
    for shape in shapes:
        if abs(length) < EPSILON:
            return 0.0
        if (
            box[a] + EPSILON >= shape[a + 3]
            or box[a + 3] - EPSILON < shape[a]
            or box[b] + EPSILON >= shape[b + 3]
            or box[b + 3] - EPSILON < shape[b]
        ):
            continue
        if length > 0 and (gap := shape[axis] - box[axis + 3]) >= -EPSILON:
            length = min(length, gap)
        elif length < 0 and (gap := shape[axis + 3] - box[axis]) <= EPSILON:
            length = max(length, gap)
    return length

"""Moving a box through block shapes."""

import math
from collections.abc import Sequence

from actors.game import ZERO, BlockPos, Box, Feature, Vec3
from actors.game.floats import f32
from actors.game.geometry import FULL_CUBE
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

    def __init__(self, world: World) -> None:
        self._world = world
        self._blocks = world.game.blocks
        self.fall_distance = 0.0

    def shapes(self, area: Box) -> list[tuple[Box, BlockPos]]:
        """Each box that reaches into `area`, and its cell."""
        state_at, predicted = self._world.terrain.state, self._world.predicted
        blocks, found = self._blocks, []
        xs = range(math.floor(area.x0), math.ceil(area.x1))
        zs = range(math.floor(area.z0), math.ceil(area.z1))
        # Fences and walls reach up from the cell below.
        for y in range(math.floor(area.y0 - 0.5), math.ceil(area.y1)):
            for z in zs:
                for x in xs:
                    state = state_at(x, y, z)
                    if predicted:
                        state = predicted.get(BlockPos(x, y, z), state)
                    shape: Sequence[Box] = blocks.collision(state)
                    block = blocks.of_state(state)
                    if block.name in ("scaffolding", "powder_snow"):
                        shape = self._yielding_shape(state, y)
                    if not shape:
                        continue
                    dx, dz = blocks.offset(state, x, z) if block.max_offset else (0.0, 0.0)
                    for box in shape:
                        if (placed := box.moved(x + dx, y, z + dz)).intersects(area):
                            found.append((placed, BlockPos(x, y, z)))
        return found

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
            if self.fall_distance > _SINKING_FALL:
                return (_SNOW_CUSHION,)
            return (FULL_CUBE,) if on_top and self.walks_on_snow else ()
        if on_top:
            return self._blocks.collision(state)
        properties = self._blocks.properties(state)
        hanging = properties["distance"] != "0" and properties["bottom"] == "true"
        return (_SCAFFOLD_FLOOR,) if hanging and pose.position.y > y - _ABOVE else ()

    def slide(self, box: Box, move: Vec3) -> Vec3:
        """How much of `move` the box can make, with no stepping."""
        if move == ZERO:
            return move
        return _clip(box, move, [shape for shape, _ in self.shapes(swept(box, move))])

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

        def falls(x: float, z: float, depth: float = step) -> bool:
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

        left = step - self.fall_distance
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
        cells = [cell for _, cell in self.shapes(box._replace(y0=box.y0 - 1e-6, y1=box.y0))]
        return min(cells, key=lambda c: (feet.distance(c.centre), -c.y, -c.z, -c.x), default=None)


def swept(box: Box, move: Vec3) -> Box:
    x, y, z = move
    return Box(
        box.x0 + min(x, 0.0),
        box.y0 + min(y, 0.0),
        box.z0 + min(z, 0.0),
        box.x1 + max(x, 0.0),
        box.y1 + max(y, 0.0),
        box.z1 + max(z, 0.0),
    )


def _shortened(length: float) -> float:
    return 0.0 if abs(length) <= _EDGE_STEP else length - math.copysign(_EDGE_STEP, length)


def _spread(move: Vec3) -> float:
    return move.x * move.x + move.z * move.z


def _clip(box: Box, move: Vec3, shapes: list[Box]) -> Vec3:
    """Down or up first, then along the longer of the level axes, then the shorter."""
    if not shapes:
        return move
    made = [0.0, 0.0, 0.0]
    for axis in (1, 2, 0) if abs(move.x) < abs(move.z) else (1, 0, 2):
        if move[axis]:
            made[axis] = _clip_axis(box.moved(*made), axis, move[axis], shapes)
    return Vec3(*made)


def _clip_axis(box: Box, axis: int, length: float, shapes: list[Box]) -> float:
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

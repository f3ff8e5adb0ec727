"""What the cursor would hit."""

import math
from collections.abc import Callable, Iterator

import attrs

from actors.game import BlockPos, Box, Face, Vec3
from actors.world.terrain import Terrain

_LOW_FACES = (Face.WEST, Face.DOWN, Face.NORTH)
_INSET = 0.1
"""How far from a face's rim we aim, so that rounding cannot move the hit to a neighbour."""


@attrs.frozen
class Hit:
    position: BlockPos
    face: Face
    point: Vec3
    crouched: bool = attrs.field(default=False, eq=False)
    """The click is made sneaking, with the eyes lower."""

    def depth(self, eye: Vec3) -> float:
        """How far in front of the face `eye` is; negative behind it."""
        return sum(
            (at - on) * n for at, on, n in zip(eye, self.point, self.face.normal, strict=True)
        )


def outline_at(terrain: Terrain, position: BlockPos) -> list[Box]:
    state = terrain.state(*position)
    shift_x, shift_z = terrain.blocks.offset(state, position.x, position.z)
    return [
        box.moved(position.x + shift_x, position.y, position.z + shift_z)
        for box in terrain.blocks.outline(state)
    ]


def cast(terrain: Terrain, origin: Vec3, end: Vec3, *, solid_only: bool = False) -> Hit | None:
    """The first block outline on the way from `origin` to `end`. Fluids have none.

    `solid_only` also passes through what a body can, such as grass.
    """
    shape_of = terrain.blocks.collision if solid_only else terrain.blocks.outline

    def boxes_in(cell: BlockPos) -> list[Box]:
        return outline_at(terrain, cell) if shape_of(terrain.state(*cell)) else []

    return first_hit(origin, end, boxes_in)


def first_hit(origin: Vec3, end: Vec3, boxes_in: Callable[[BlockPos], list[Box]]) -> Hit | None:
    """Like `cast`, with the caller saying what stands in each cell."""
    span = Vec3(end.x - origin.x, end.y - origin.y, end.z - origin.z)
    for cell in _cells_along(origin, span):
        boxes = boxes_in(cell)
        if boxes and (entries := [e for box in boxes if (e := _entry(box, origin, span))]):
            share, face = min(entries)
            return Hit(cell, face, origin.offset(*(share * length for length in span)))
    return None


def cells_between(origin: Vec3, end: Vec3) -> Iterator[BlockPos]:
    return _cells_along(origin, Vec3(end.x - origin.x, end.y - origin.y, end.z - origin.z))


def distance_into(box: Box, origin: Vec3, end: Vec3) -> float | None:
    """How far from `origin` the line to `end` enters `box`; None if it does not."""
    entry = _entry(box, origin, Vec3(end.x - origin.x, end.y - origin.y, end.z - origin.z))
    return None if entry is None else entry[0] * origin.distance(end)


def aims_at(terrain: Terrain, eye: Vec3, position: BlockPos) -> list[Hit]:
    """Points on the faces of a block that are turned to `eye`, the squarest on first."""
    hits = [
        Hit(position, face, point)
        for box in outline_at(terrain, position)
        for face in Face
        if faces(box, face, eye) or _contains(box, eye)
        for point in points_on(box, face, eye)
    ]
    return sorted(hits, key=lambda hit: -hit.depth(eye))


def is_inside(terrain: Terrain, eye: Vec3, position: BlockPos) -> bool:
    return any(_contains(box, eye) for box in outline_at(terrain, position))


def in_view(terrain: Terrain, eye: Vec3, aim: Hit) -> bool:
    just_inside = aim.point.offset(*(-0.01 * step for step in aim.face.normal))
    hit = cast(terrain, eye, just_inside)
    if hit is None or hit.position != aim.position:
        return hit is None
    return hit.face is aim.face or is_inside(terrain, eye, aim.position)


def faces(box: Box, face: Face, eye: Vec3) -> bool:
    axis, high = _axis_of(face)
    return eye[axis] > box[axis + 3] if high else eye[axis] < box[axis]


def points_on(box: Box, face: Face, eye: Vec3) -> tuple[Vec3, Vec3]:
    """The middle of a face, and the point of it nearest to `eye`."""
    axis, high = _axis_of(face)
    middle = [(box[i] + box[i + 3]) / 2 for i in range(3)]
    nearest = [
        min(max(eye[i], min(box[i] + _INSET, middle[i])), max(box[i + 3] - _INSET, middle[i]))
        for i in range(3)
    ]
    middle[axis] = nearest[axis] = box[axis + 3] if high else box[axis]
    return Vec3(*middle), Vec3(*nearest)


def _axis_of(face: Face) -> tuple[int, bool]:
    return (1, 2, 0)[face // 2], bool(face % 2)


def _contains(box: Box, point: Vec3) -> bool:
    return all(box[i] <= point[i] <= box[i + 3] for i in range(3))


def _cells_along(origin: Vec3, span: Vec3) -> Iterator[BlockPos]:
    cell = origin.cell
    x, y, z = (
        (cell[i] + (span[i] > 0) - origin[i]) / span[i] if span[i] else math.inf for i in range(3)
    )
    east, up, south = (1 if length > 0 else -1 for length in span)
    yield cell
    while (first := min(x, y, z)) <= 1:
        if x == first:
            cell, x = cell.offset(east, 0, 0), x + 1 / abs(span.x)
        elif y == first:
            cell, y = cell.offset(0, up, 0), y + 1 / abs(span.y)
        else:
            cell, z = cell.offset(0, 0, south), z + 1 / abs(span.z)
        yield cell


def _entry(box: Box, origin: Vec3, span: Vec3) -> tuple[float, Face] | None:
    """The share of `span` at which it enters `box`, and through which face."""
    enter, leave, face = -math.inf, math.inf, Face.UP
    for axis in range(3):
        if not span[axis]:
            if not box[axis] <= origin[axis] <= box[axis + 3]:
                return None
            continue
        near, far = sorted((box[axis + k] - origin[axis]) / span[axis] for k in (0, 3))
        if near > enter:
            enter, face = near, _LOW_FACES[axis] if span[axis] > 0 else _LOW_FACES[axis].opposite
        leave = min(leave, far)
    return (max(enter, 0.0), face) if enter <= min(leave, 1.0) and leave >= 0 else None

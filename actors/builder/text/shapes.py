"""Boxes, lines, round shapes and roofs, each between two corners."""

import math
from collections.abc import Callable, Iterator, Mapping

import attrs
import numpy as np

from actors.builder.blueprint import Wanted, check_size, size_between
from actors.builder.text.canvas import Mask, Mix
from actors.game import BlockPos, Blocks

Stroke = tuple[BlockPos, BlockPos, Mix, Mask | None]
"""Two corners, what to fill them with, and which of their cells if not all."""


@attrs.frozen
class Shape:
    blocks: Blocks
    mix: Mix
    a: BlockPos
    b: BlockPos
    hollow: bool = False
    along: str | None = None
    """The axis of a cylinder, or of a gable's ridge."""
    overhang: int = 0
    ends: Mix | None = None
    """What fills a gable's triangles."""

    def __attrs_post_init__(self) -> None:
        check_size(self.size)

    @property
    def low(self) -> BlockPos:
        return BlockPos(*map(min, self.a, self.b))

    @property
    def high(self) -> BlockPos:
        return BlockPos(*map(max, self.a, self.b))

    @property
    def size(self) -> BlockPos:
        return size_between(self.a, self.b)

    @property
    def air(self) -> Mix:
        return Mix((Wanted(self.blocks.named("air")),))


def _box(shape: Shape) -> Iterator[Stroke]:
    yield shape.low, shape.high, shape.mix, None
    x, y, z = (int(side > 1) for side in shape.size)
    # A flat box has only a rim.
    if shape.hollow and x + y + z > 1 and 2 not in shape.size:
        yield shape.low.offset(x, y, z), shape.high.offset(-x, -y, -z), shape.air, None


def _walls(shape: Shape) -> Iterator[Stroke]:
    low, high = shape.low, shape.high
    for x in (low.x, high.x):
        yield low._replace(x=x), high._replace(x=x), shape.mix, None
    for z in (low.z, high.z):
        yield low._replace(z=z), high._replace(z=z), shape.mix, None


def _line(shape: Shape) -> Iterator[Stroke]:
    steps = max(max(shape.size) - 1, 1)
    for step in range(steps + 1):
        ends = zip(shape.a, shape.b, strict=True)
        cell = BlockPos(*(math.floor(p + (q - p) * step / steps + 0.5) for p, q in ends))
        yield cell, cell, shape.mix, None


def _round(shape: Shape, kind: str) -> Iterator[Stroke]:
    """Hollow, only a sphere is closed beneath, and a cylinder is open at both ends."""
    # From -1 to 1 across the box, with a cell more on each side.
    x, y, z = ((2 * np.arange(-1, side + 1) + 1 - side) / side for side in shape.size)
    height = np.maximum(np.arange(-1, shape.size.y + 1), 0)
    if kind == "cylinder":
        x, y, z = (
            each * (axis != (shape.along or "y"))
            for axis, each in zip("xyz", (x, y, z), strict=True)
        )
    room = 1 - y**2
    if kind == "dome":
        room = 1 - (height / (shape.size.y - 0.5)) ** 2
    elif kind == "cone":
        room = (1 - height / shape.size.y) ** 2
    spread = x**2 + z[:, None] ** 2
    # A tip may be thinner than a block, and still reaches the end of the box.
    room = np.where(room > 0, np.maximum(room, spread.min()), -1)
    solid = spread <= room[:, None, None]
    yield shape.low, shape.high, shape.mix, solid[1:-1, 1:-1, 1:-1]
    if shape.hollow:
        inner = solid[:, 1:-1, 1:-1] & solid[:, :-2, 1:-1] & solid[:, 2:, 1:-1]
        inner &= solid[:, 1:-1, :-2] & solid[:, 1:-1, 2:]
        if kind == "cylinder":  # No gap at its corners, so that a builder can walk round on it.
            inner &= solid[:, :-2, :-2] & solid[:, :-2, 2:] & solid[:, 2:, :-2] & solid[:, 2:, 2:]
        # Each ring overlaps the next, so that there is a face to place its blocks against.
        yield shape.low, shape.high, shape.air, inner[1:-1] & inner[:-2] & inner[2:]


def _roof(shape: Shape, sloping: str) -> Iterator[Stroke]:
    """It falls away on both sides in the axes that are `sloping`, a block down for each across."""
    eaves = shape.overhang
    low, high = shape.low.offset(-eaves, -eaves, -eaves), shape.high.offset(eaves, 0, eaves)
    top = high.y if shape.size.y > 1 else math.inf
    dx, dz = "x" in sloping, "z" in sloping
    while True:
        high = high._replace(y=low.y)
        span = min(size_between(low, high)[axis] for axis, d in ((0, dx), (2, dz)) if d)
        if span == 1:
            yield (
                low,
                high,
                shape.mix.mapped(lambda each: _slab(shape.blocks, each, "bottom")),
                None,
            )
            break
        yield from _course(shape.mix, low, high, dx, dz)
        if span == 2:
            break
        is_top, level = low.y >= top, low.y
        low, high = low.offset(dx, 0, dz), high.offset(-dx, 0, -dz)
        if is_top:
            yield low, high, shape.mix.mapped(lambda each: _slab(shape.blocks, each, "top")), None
            break
        if shape.ends and level >= shape.low.y:
            for corner in (shape.low, shape.high):
                end = {"x": corner.x} if dz else {"z": corner.z}
                yield low._replace(**end), high._replace(**end), shape.ends, None
        low = low.offset(0, 1, 0)


def _course(mix: Mix, low: BlockPos, high: BlockPos, dx: bool, dz: bool) -> Iterator[Stroke]:
    def stairs(facing: str, form: str = "straight") -> Mix:
        turned = {"facing": facing, "half": "bottom", "shape": form}
        return mix.mapped(lambda each: each.having(**turned) if _is_stairs(each) else each)

    north_east, south_west = low._replace(x=high.x), low._replace(z=high.z)
    if dz:
        yield low, north_east, stairs("south"), None
        yield south_west, high, stairs("north"), None
    if dx:
        yield low, south_west, stairs("east"), None
        yield north_east, high, stairs("west"), None
    if dx and dz:
        # Each corner faces the side after it. So they turn even in a course of two by two.
        corners = {"east": low, "south": north_east, "west": high, "north": south_west}
        yield from ((at, at, stairs(way, "outer_right"), None) for way, at in corners.items())


def _is_stairs(wanted: Wanted) -> bool:
    return wanted.block.name.endswith("_stairs") and "shape" in wanted.block.properties


def _slab(blocks: Blocks, wanted: Wanted, half: str) -> Wanted:
    slab = blocks.by_name.get(wanted.block.name.removesuffix("_stairs") + "_slab")
    return Wanted(slab, {"type": half}) if slab and _is_stairs(wanted) else wanted


def _gable(shape: Shape) -> Iterator[Stroke]:
    ridge = shape.along or ("x" if shape.size.x >= shape.size.z else "z")
    if ridge == "y":
        raise ValueError("a gable's ridge runs along x or z")
    return _roof(shape, "z" if ridge == "x" else "x")


SHAPES: Mapping[str, tuple[Callable[[Shape], Iterator[Stroke]], str]] = {
    "set": (_box, ""),
    "box": (_box, "hollow"),
    "line": (_line, ""),
    "walls": (_walls, ""),
    "cylinder": (lambda shape: _round(shape, "cylinder"), "hollow radius height along"),
    "sphere": (lambda shape: _round(shape, "sphere"), "hollow radius"),
    "dome": (lambda shape: _round(shape, "dome"), "hollow radius height"),
    "cone": (lambda shape: _round(shape, "cone"), "hollow radius height"),
    "gable": (_gable, "along overhang ends"),
    "hip": (lambda shape: _roof(shape, "xz"), "overhang"),
}
"""How each is drawn, and the words that it takes."""

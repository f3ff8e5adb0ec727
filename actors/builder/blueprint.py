"""What to build: a block, or air, for each cell that matters."""

import functools
import math
import re
from collections.abc import Callable, Mapping, Sequence

import attrs
import numpy as np

from actors.builder.grid import MOST_KINDS, Grid, Indices, slices
from actors.game import Block, BlockPos, Blocks, Face
from actors.game.names import canonical
from actors.runtime import BodyError, Reason

MOST_CELLS = 1 << 22
"""In a blueprint's box, whether it names them or not."""
LONGEST_SIDE = 512
ORIGIN = BlockPos(0, 0, 0)
FRAMES = ("item_frame", "glow_item_frame")
LONGEST_SIGN_LINE = 90
_MOST_DOUBLES = 1 << 17

_CLOCKWISE = {"north": "east", "east": "south", "south": "west", "west": "north"}
_MIRRORED = {
    axis: {a: b, b: a, "left": "right", "right": "left"}
    for axis, a, b in (("x", "east", "west"), ("z", "north", "south"))
}
_FORMER_NAMES = {"grass": "short_grass", "chain": "iron_chain", "grass_path": "dirt_path"}
OTHER_NAMES = _FORMER_NAMES | {new: old for old, new in _FORMER_NAMES.items()}
_USUAL = {"axis": "y", "half": "bottom", "type": "bottom", "open": "false"}
_STATE = re.compile(r"([^\[\]]+)(?:\[([^\[\]]*)\])?")


class BadBlueprint(BodyError):
    reason = Reason.BAD_BLUEPRINT
    hint = "correct the blueprint and call again; nothing was placed"


def _without_empty_end(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(lines[: max((n for n, line in enumerate(lines, 1) if line), default=0)])


@attrs.frozen
class Frame:
    item: str
    """One of `FRAMES`."""
    facing: str
    """Away from the block that it hangs on."""
    holds: str | None = None


@attrs.frozen
class Wanted:
    block: Block
    properties: Mapping[str, str] = attrs.field(factory=dict, eq=lambda p: frozenset(p.items()))
    """Any value will do for those left out."""
    text: tuple[str, ...] = attrs.field(default=(), converter=_without_empty_end)
    """The lines on a sign's front, without the empty ones at the end."""
    frame: Frame | None = None
    """One that hangs in this cell, whose block is then air."""

    def having(self, **properties: str) -> "Wanted":
        return attrs.evolve(self, properties={**self.properties, **properties})

    @property
    def is_second_half(self) -> bool:
        """It comes with the first: the top of a door, the head of a bed."""
        return self.properties.get("half") == "upper" or self.properties.get("part") == "head"

    @property
    def other_half(self) -> Face | None:
        if (half := self.properties.get("half")) in ("lower", "upper"):
            return Face.UP if half == "lower" else Face.DOWN
        if "part" in self.properties and "facing" in self.properties:
            facing = Face[self.properties["facing"].upper()]
            return facing.opposite if self.is_second_half else facing
        return None

    def state(self, blocks: Blocks) -> int:
        return blocks.with_properties(self.block.default_state, **self.properties)

    def turned(self) -> "Wanted":
        """A quarter turn clockwise, seen from above."""
        return self._redirected(_CLOCKWISE | {"x": "z", "z": "x"}, lambda step: step + 4)

    def mirrored(self, axis: str) -> "Wanted":
        """In `x`, east and west change places; in `z`, north and south."""
        return self._redirected(_MIRRORED[axis], lambda step: (0 if axis == "x" else 8) - step)

    def _redirected(self, words: Mapping[str, str], rotate: Callable[[int], int]) -> "Wanted":
        changed = {}
        for key, value in self.properties.items():
            new = [words.get(word, word) for word in value.split("_")]
            if key == "rotation":
                new = [str(rotate(int(value)) % 16)]
            elif "_".join(new) not in self.block.properties[key]:
                new.reverse()
            changed[words.get(key, key)] = "_".join(new)
        if frame := self.frame:
            frame = attrs.evolve(frame, facing=words.get(frame.facing, frame.facing))
        return attrs.evolve(self, properties=changed, frame=frame)

    def __str__(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in self.properties.items())
        return f"{self.block.name}[{listed}]" if listed else self.block.name


@attrs.frozen(eq=False)
class Blueprint:
    cells: Grid[Wanted]
    """A mapping, relative to the origin. Other cells are left alone."""
    substituted: tuple[str, ...] = ()
    """A line for each block that was put in the place of another."""

    @property
    def low(self) -> BlockPos:
        return self.cells.low

    @property
    def high(self) -> BlockPos:
        return self.cells.high

    @property
    def size(self) -> BlockPos:
        return size_between(self.low, self.high)

    def rotated(self, degrees: int) -> "Blueprint":
        """Clockwise seen from above. The north-west corner stays where it is."""
        if degrees % 90:
            raise BadBlueprint(f"a blueprint turns by 90, 180 or 270 degrees, not {degrees}")
        cells = self.cells
        for _ in range(degrees // 90 % 4):
            cells = cells.turned().mapped(Wanted.turned)
        return attrs.evolve(self, cells=cells)


def size_between(a: BlockPos, b: BlockPos) -> BlockPos:
    return BlockPos(*(abs(p - q) + 1 for p, q in zip(a, b, strict=True)))


def check_size(size: BlockPos) -> None:
    """Call it before making the cells."""
    if min(size) < 1:
        raise BadBlueprint(f"the blueprint is empty: its size is {size}")
    if max(size) > LONGEST_SIDE or math.prod(size) > MOST_CELLS:
        raise BadBlueprint(
            f"the blueprint is too large: {size.x} x {size.y} x {size.z} is {math.prod(size):,} "
            f"cells, and the limits are {LONGEST_SIDE} a side and {MOST_CELLS:,} cells",
            hint="split it into parts; nothing was placed",
        )


def blank(size: BlockPos) -> Indices:
    """The indices for a `Grid` of that size. Raises `BadBlueprint`."""
    check_size(size)
    return np.zeros((size.y, size.z, size.x), np.uint16)


class Palette:
    """Numbers the kinds of a `Grid`. Zero is for a cell that is left alone."""

    def __init__(self) -> None:
        self.kinds: list[Wanted | None] = [None]
        self._indices: dict[Wanted | None, int] = {None: 0}

    def index(self, wanted: Wanted | None) -> int:
        if (index := self._indices.setdefault(wanted, len(self.kinds))) == len(self.kinds):
            if index > MOST_KINDS:
                raise BadBlueprint(f"it is too large: over {MOST_KINDS:,} different blocks")
            self.kinds.append(wanted)
        return index

    def table(self, kinds: Sequence[Wanted | None]) -> Indices:
        """Turns indices into `kinds` into ours."""
        return np.array([self.index(kind) for kind in kinds], np.uint16)


def blueprint_of(cells: Mapping[BlockPos, Wanted], *corners: BlockPos) -> Blueprint:
    """Its box also takes in `corners`."""
    if not cells:
        raise BadBlueprint("the blueprint is empty: it names no cell")
    return Blueprint(_grid_of(cells, corners))


def _grid_of(
    cells: Mapping[BlockPos, Wanted], corners: Sequence[BlockPos], under: Grid[Wanted] | None = None
) -> Grid[Wanted]:
    axes = list(zip(*cells, *corners, strict=True))
    low, high = BlockPos(*map(min, axes)), BlockPos(*map(max, axes))
    indices, palette = blank(size_between(low, high)), Palette()
    if under is not None:
        indices[slices(low, under.low, under.high)] = palette.table(under.kinds)[under.indices]
    known = {id(wanted): wanted for wanted in cells.values()}
    numbers = {key: palette.index(wanted) for key, wanted in known.items()}
    for (x, y, z), wanted in cells.items():
        indices[y - low.y, z - low.z, x - low.x] = numbers[id(wanted)]
    return Grid(low, indices, palette.kinds)


def saved_state(block: Block, properties: Mapping[str, str]) -> Wanted:
    """Without the properties that this version lacks."""
    return Wanted(block, {k: v for k, v in properties.items() if v in block.properties.get(k, ())})


def block_named(blocks: Blocks, typed: str) -> Block:
    """Also by its name in another version. Raises `UnknownName`."""
    name = canonical(typed)
    other = OTHER_NAMES.get(name, "")
    return blocks.named(other if name not in blocks and other in blocks else typed)


def split_state(text: str) -> tuple[str, dict[str, str]]:
    """The parts of `oak_stairs[facing=north]`. Raises ValueError."""
    match = _STATE.fullmatch(text.strip().lower())
    pairs = [pair.split("=") for pair in ((match and match[2]) or "").split(",") if pair.strip()]
    if match is None or any(len(pair) != 2 for pair in pairs):
        raise ValueError(f"{text[:80]!r} is not a block like oak_stairs[facing=north,half=top]")
    return match[1].strip(), {key.strip(): value.strip(" \"'") for key, value in pairs}


def typed_state(blocks: Blocks, text: str) -> Wanted:
    """Upright, bottom and shut unless it says otherwise. Raises ValueError."""
    name, properties = split_state(text)
    block = block_named(blocks, name)
    if "facing" in properties and "facing" not in block.properties:
        *start, kind = block.name.split("_")
        block = blocks.by_name.get("_".join((*start, "wall", kind)), block)
    for key, value in properties.items():
        if key not in block.properties:
            has = ", ".join(block.properties) or "none"
            raise ValueError(f"{block.name} has no property {key[:40]!r}; it has {has}")
        if value not in block.properties[key]:
            values = ", ".join(block.properties[key])
            raise ValueError(f"{key} of {block.name} is one of {values}, not {value[:40]!r}")
    usual = {key: value for key, value in _USUAL.items() if value in block.properties.get(key, ())}
    return Wanted(block, usual | properties)


def with_cells(grid: Grid[Wanted], cells: Mapping[BlockPos, Wanted]) -> Grid[Wanted]:
    """A copy with these put in, which grows to hold them."""
    if not cells:
        return grid
    return _grid_of(cells, (grid.low, grid.high), grid)


def with_both_halves(grid: Grid[Wanted]) -> Grid[Wanted]:
    """Doors, beds and tall plants made whole, whether one of their cells was drawn or both."""
    cells = doubles_in(grid)
    for cell in sorted(cells, key=functools.partial(_rank, cells)):
        wanted = cells[cell]
        key, (first, second) = _halves(wanted.block)
        if key not in wanted.properties:
            wanted = cells[cell] = wanted.having(**{key: first})
        if (side := wanted.other_half) is None:
            raise BadBlueprint(f"the {wanted.block.name} at {cell} needs a facing: foot to head")
        other, half = cell.beside(side), first if wanted.is_second_half else second
        there = cells.get(other) or grid.get(other)
        if there is not None and not there.block.air:
            if there.block is not wanted.block or there.properties.get(key, half) != half:
                raise BadBlueprint(
                    f"the {wanted.block.name} at {cell} also takes up {other}, which has {there}"
                )
            wanted = cells[cell] = there.having(**wanted.properties)
        cells[other] = wanted.having(**{key: half})
    return with_cells(grid, cells)


def doubles_in(grid: Grid[Wanted]) -> dict[BlockPos, Wanted]:
    """The cells of doors, beds and tall plants."""
    if grid.mask(lambda wanted: _is_double(wanted.block)).sum() > _MOST_DOUBLES:
        raise BadBlueprint(f"it is too large: over {_MOST_DOUBLES:,} doors, beds and tall plants")
    return dict(grid.where(lambda wanted: _is_double(wanted.block)))


def _is_double(block: Block) -> bool:
    return "part" in block.properties or "upper" in block.properties.get("half", ())


def _halves(block: Block) -> tuple[str, tuple[str, str]]:
    bed = "part" in block.properties
    return ("part", ("foot", "head")) if bed else ("half", ("lower", "upper"))


def _rank(cells: Mapping[BlockPos, Wanted], cell: BlockPos) -> tuple[int, int]:
    """Lower halves before upper, feet before heads."""
    x, _, z = Face[cells[cell].properties.get("facing", "up").upper()].normal
    return cell.y, cell.x * x + cell.z * z

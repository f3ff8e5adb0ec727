"""What to build: a block, or air, for each cell that matters."""

import functools
import math
import re
from collections.abc import Iterator, Mapping

import attrs

from actors.game import Block, BlockPos, Blocks, Face
from actors.game.names import canonical
from actors.runtime import BodyError, Reason

MOST_CELLS = 131_072
LONGEST_SIDE = 128

_CLOCKWISE = {"north": "east", "east": "south", "south": "west", "west": "north"}
_FORMER_NAMES = {"grass": "short_grass", "chain": "iron_chain", "grass_path": "dirt_path"}
_OTHER_NAMES = _FORMER_NAMES | {new: old for old, new in _FORMER_NAMES.items()}
_USUAL = {"axis": "y", "half": "bottom", "type": "bottom", "open": "false"}
_STATE = re.compile(r"([^\[\]]+)(?:\[([^\[\]]*)\])?")


class BadBlueprint(BodyError):
    reason = Reason.BAD_BLUEPRINT
    hint = "correct the blueprint and call again; nothing was placed"


@attrs.frozen
class Wanted:
    block: Block
    properties: Mapping[str, str] = attrs.Factory(dict)
    """Any value will do for those left out."""

    def having(self, **properties: str) -> "Wanted":
        return Wanted(self.block, {**self.properties, **properties})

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
        turned = {}
        for key, value in self.properties.items():
            if key == "axis":
                turned[key] = {"x": "z", "z": "x"}.get(value, value)
            elif key == "rotation":
                turned[key] = str((int(value) + 4) % 16)
            else:
                words = [_CLOCKWISE.get(word, word) for word in value.split("_")]
                known = "_".join(words) in self.block.properties[key]
                turned[_CLOCKWISE.get(key, key)] = "_".join(words if known else words[::-1])
        return Wanted(self.block, turned)

    def __str__(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in self.properties.items())
        return f"{self.block.name}[{listed}]" if listed else self.block.name


@attrs.frozen(eq=False)
class Blueprint:
    cells: Mapping[BlockPos, Wanted]
    """Relative to the origin. Other cells are left alone."""
    low: BlockPos
    high: BlockPos

    @property
    def size(self) -> BlockPos:
        return size_between(self.low, self.high)

    def rotated(self, degrees: int) -> "Blueprint":
        """Clockwise seen from above. The north-west corner stays where it is."""
        if degrees % 90:
            raise BadBlueprint(f"a blueprint turns by 90, 180 or 270 degrees, not {degrees}")
        return functools.reduce(lambda plan, _: plan._turned(), range(degrees // 90 % 4), self)

    def _turned(self) -> "Blueprint":
        low, high, size = self.low, self.high, self.size
        kinds = {id(wanted): wanted for wanted in self.cells.values()}
        turned = {key: wanted.turned() for key, wanted in kinds.items()}
        cells = {
            BlockPos(low.x + high.z - z, y, low.z + x - low.x): turned[id(wanted)]
            for (x, y, z), wanted in self.cells.items()
        }
        return Blueprint(cells, low, low.offset(size.z - 1, size.y - 1, size.x - 1))


def size_between(a: BlockPos, b: BlockPos) -> BlockPos:
    return BlockPos(*(abs(p - q) + 1 for p, q in zip(a, b, strict=True)))


def check_size(size: BlockPos, cells: int | None = None) -> None:
    """Call it before making the cells, which are the whole volume unless given."""
    cells = math.prod(size) if cells is None else cells
    if min(size) < 1:
        raise BadBlueprint(f"the blueprint is empty: its size is {size}")
    if max(size) > LONGEST_SIDE or cells > MOST_CELLS:
        raise BadBlueprint(
            f"the blueprint is too large: {size.x} x {size.y} x {size.z} with {cells:,} cells, and "
            f"the limits are {LONGEST_SIDE} a side and {MOST_CELLS:,} cells",
            hint="split it into parts; nothing was placed",
        )


def blueprint_of(cells: dict[BlockPos, Wanted], *corners: BlockPos) -> Blueprint:
    """Its box also takes in `corners`."""
    if not cells:
        raise BadBlueprint("the blueprint is empty: it names no cell")
    axes = list(zip(*cells, *corners, strict=True))
    low, high = BlockPos(*map(min, axes)), BlockPos(*map(max, axes))
    check_size(size_between(low, high), len(cells))
    return Blueprint(cells, low, high)


def block_named(blocks: Blocks, typed: str) -> Block:
    """Also by its name in another version. Raises `UnknownName`."""
    name = canonical(typed)
    other = _OTHER_NAMES.get(name, "")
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


def pair_halves(cells: dict[BlockPos, Wanted]) -> None:
    """Make doors, beds and tall plants whole, whether one of their cells was drawn or both."""
    doubles = [cell for cell, wanted in cells.items() if _is_double(wanted.block)]
    for cell in sorted(doubles, key=functools.partial(_rank, cells)):
        wanted = cells[cell]
        key, (first, second) = _halves(wanted.block)
        if key not in wanted.properties:
            wanted = cells[cell] = wanted.having(**{key: first})
        if (side := wanted.other_half) is None:
            raise BadBlueprint(f"the {wanted.block.name} at {cell} needs a facing: foot to head")
        other, half = cell.beside(side), first if wanted.is_second_half else second
        there = cells.get(other)
        if there is not None and not there.block.air:
            if there.block is not wanted.block or there.properties.get(key, half) != half:
                raise BadBlueprint(
                    f"the {wanted.block.name} at {cell} also takes up {other}, which has {there}"
                )
            wanted = cells[cell] = there.having(**wanted.properties)
        cells[other] = wanted.having(**{key: half})


def _is_double(block: Block) -> bool:
    return "part" in block.properties or "upper" in block.properties.get("half", ())


def _halves(block: Block) -> tuple[str, tuple[str, str]]:
    bed = "part" in block.properties
    return ("part", ("foot", "head")) if bed else ("half", ("lower", "upper"))


def _rank(cells: Mapping[BlockPos, Wanted], cell: BlockPos) -> tuple[int, int]:
    """Lower halves before upper, feet before heads."""
    x, _, z = Face[cells[cell].properties.get("facing", "up").upper()].normal
    return cell.y, cell.x * x + cell.z * z


def box(a: BlockPos, b: BlockPos) -> Iterator[BlockPos]:
    check_size(size_between(a, b))
    xs, ys, zs = (range(min(p, q), max(p, q) + 1) for p, q in zip(a, b, strict=True))
    return (BlockPos(x, y, z) for y in ys for z in zs for x in xs)


def is_on_shell(cell: BlockPos, a: BlockPos, b: BlockPos) -> bool:
    """A flat box has only a rim."""
    sides = [at in (p, q) for at, p, q in zip(cell, a, b, strict=True) if p != q]
    return any(sides) or len(sides) < 2


def line(a: BlockPos, b: BlockPos) -> Iterator[BlockPos]:
    size = size_between(a, b)
    check_size(size, max(size))
    steps = max(max(size) - 1, 1)
    for step in range(steps + 1):
        yield BlockPos(
            *(math.floor(p + (q - p) * step / steps + 0.5) for p, q in zip(a, b, strict=True))
        )

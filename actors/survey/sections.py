"""Cuts through the world: a plane as characters, and one column as a list."""

import enum
import itertools
import string

import attrs
import numpy as np

from actors.game import BlockPos
from actors.render.maps import kinds_of
from actors.survey.cells import cell_above_floor
from actors.world import World

LARGEST_SLICE = 32

_FIXED = (
    *(("air", "."), ("stone", "#"), ("water", "~"), ("lava", "!")),
    *(("unloaded", "?"), ("unknown", "%"), ("out_of_world", "-")),
)
_SPARE = (
    string.ascii_letters
    + string.digits
    + "$&*/:;<=>^_"
    + "".join(filter(str.isalpha, map(chr, range(0xC0, 0x180))))
)
_OTHER, _US = "+", "@"


class Plane(enum.StrEnum):
    """The axis along a row, then the one across the rows."""

    XY = "xy"
    ZY = "zy"
    XZ = "xz"


@attrs.frozen
class Slice:
    rows: dict[int, str]
    """By y from the top, or by z from the north."""
    low: BlockPos
    high: BlockPos
    legend: dict[str, str]


@attrs.frozen
class Run:
    name: str
    top: int
    bottom: int
    solid: bool
    harmful: bool
    known: bool
    """False where it is unloaded, out of the world or a mod's."""

    @property
    def length(self) -> int:
        return self.top - self.bottom + 1


class Letters:
    """A block keeps its letter, so that two slices can be compared."""

    def __init__(self) -> None:
        self._given = dict(_FIXED)

    def of(self, name: str) -> str:
        """An initial of its name, if one is still free."""
        if name not in self._given:
            initials = "".join(word[0] + word[0].upper() for word in name.split("_"))
            free = (each for each in initials + _SPARE if each not in self._given.values())
            self._given[name] = next(free, _OTHER)
        return self._given[name]


def slice_through(
    world: World, centre: BlockPos, plane: Plane, radius: int, given: Letters
) -> Slice:
    blocks = world.game.blocks
    reach = [radius if axis in plane else 0 for axis in "xyz"]
    low, high = centre.offset(*(-each for each in reach)), centre.offset(*reach)
    states = world.vision.over(low, high).region(low, high)
    ids = np.where(blocks.is_air[states], blocks.named("air").id, blocks.block_ids[states])
    present, inverse, counts = np.unique(ids, return_inverse=True, return_counts=True)
    names = [blocks.of_id(id_).name for id_ in present.tolist()]
    letters = {names[at]: given.of(names[at]) for at in np.argsort(-counts, kind="stable")}
    grid = np.array([letters[name] for name in names])[inverse].reshape(states.shape)
    legend = {letter: "other" if letter == _OTHER else name for name, letter in letters.items()}
    for cell in (cell_above_floor(world.pose.position), world.pose.eye.cell):
        if all(a <= at <= b for a, at, b in zip(low, cell, high, strict=True)):
            grid[cell.y - low.y, cell.z - low.z, cell.x - low.x] = _US
            legend[_US] = "you"
    first = low.z if plane is Plane.XZ else low.y
    rows = list(enumerate(map("".join, grid.reshape(2 * radius + 1, -1)), first))
    return Slice(dict(rows if plane is Plane.XZ else rows[::-1]), low, high, legend)


def column_of(world: World, top: BlockPos, bottom_y: int) -> list[Run]:
    """Runs of one block, from the top down."""
    terrain, blocks, kinds = world.vision.column(top), world.game.blocks, kinds_of(world.game)

    def kind(y: int) -> tuple[str, bool, bool, bool]:
        state = terrain.state(top.x, y, top.z)
        name = "air" if blocks.is_air[state] else blocks.of_state(state).name
        known = state < blocks.state_count
        return name, known and bool(kinds.solid[state]), bool(kinds.harmful[state]), known

    runs = []
    for (name, *traits), group in itertools.groupby(range(top.y, bottom_y - 1, -1), kind):
        ys = list(group)
        runs.append(Run(name, ys[0], ys[-1], *traits))
    return runs

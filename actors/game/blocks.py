"""Blocks, their numbered states and their shapes."""

import copy
import math
from collections.abc import Iterator, Mapping
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game.geometry import FULL_CUBE, Box
from actors.game.names import resolve
from actors.game.numbering import Numbers, merged

Shape = tuple[Box, ...]

_MOST_STATES = 2**16 - 1
_GUESSED_HARDNESS = 3.5
"""A server takes a dig at 70%, so this does for ores and metal. Harder ones it finishes itself."""
_ALWAYS_UNDER_WATER = frozenset({"water", "bubble_column", "kelp", "kelp_plant"}) | {
    "seagrass",
    "tall_seagrass",
}


@attrs.frozen(eq=False)
class Block:
    name: str
    id: int
    first_state: int
    default_state: int
    properties: Mapping[str, list[str]] = attrs.Factory(dict)
    hardness: float = -1.0
    """Negative for what cannot be broken."""
    friction: float = 0.6
    speed_factor: float = 1.0
    jump_factor: float = 1.0
    needs_tool: bool = False
    """Drops nothing, and digs slowly, without the right tool."""
    air: bool = False
    liquid: bool = False
    replaceable: bool = False
    """Placing a block here overwrites it."""
    falls: bool = False
    has_entity: bool = False
    item: str | None = None
    drops: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])
    """What digging may yield, without silk touch or shears."""
    sure_drop: bool = False
    """Digging with the right tool always yields one of `drops`."""
    max_offset: float = 0.0
    """How far the shape is shifted sideways, by an amount that depends on the position."""
    modded: bool = False
    """We have no facts about it. It counts as a solid cube."""

    @property
    def state_count(self) -> int:
        return math.prod(map(len, self.properties.values()))

    @property
    def states(self) -> range:
        return range(self.first_state, self.first_state + self.state_count)


def _modded(name: str, block_id: int, state: int) -> Block:
    item = None if name == "unknown" else name
    return Block(name, block_id, state, state, hardness=_GUESSED_HARDNESS, item=item, modded=True)


class Blocks:
    """Every block of one version.

    Three states follow the game's own, for what is not a known block. None of them is air:
    `unknown_state` (modded; solid), `unloaded_state` (solid) and `outside_state` (above or below
    the world; empty). After them comes one state for each of a server's `modded` blocks, which
    iterating leaves out. The arrays are indexed by state, all these included.
    """

    def __init__(self, table: dict[str, Any]) -> None:
        self.shapes: list[Shape] = [tuple(Box(*box) for box in shape) for shape in table["shapes"]]
        self.all: list[Block] = []
        collision: list[int] = []
        outline: list[int] = []
        for row in table["blocks"]:
            first, default = len(collision), row.pop("default")
            per_state = row.pop("collision"), row.pop("outline")
            block = Block(id=len(self.all), first_state=first, default_state=first + default, **row)
            for column, shapes in zip((collision, outline), per_state, strict=True):
                column.extend(shapes * (block.state_count // len(shapes)))
            self.all.append(block)
        self.by_name: Mapping[str, Block] = {block.name: block for block in self.all}
        self.state_count = count = len(collision)
        self.unknown_state, self.unloaded_state, self.outside_state = count, count + 1, count + 2
        self._blocks = [*self.all, _modded("unknown", len(self.all), count)] + [
            Block(name, len(self.all) + index, count + index, count + index)
            for index, name in enumerate(("unloaded", "out_of_world"), 1)
        ]
        self.modded: list[Block] = []
        self.uncounted: list[Block | None] = []
        """The server's blocks in its order, from the first whose count of states we do not know.

        None stands for one that has no state of its own here."""
        self.from_wire = np.arange(count + 1, dtype=np.uint16)
        """Our state for each number that a server sends. The last is for all from there on."""
        extra = [self.shapes.index(shape) for shape in ((FULL_CUBE,), (FULL_CUBE,), ())]
        self.collision_ids = np.array(collision + extra, np.uint16)
        self.outline_ids = np.array(outline + extra, np.uint16)
        self._collisions = [self.shapes[index] for index in collision + extra]
        self._of_state = [block for block in self._blocks for _ in block.states]
        self.block_ids = np.array([block.id for block in self._of_state], np.uint16)
        self.is_air = self.flags({block.name for block in self.all if block.air})
        self.is_cube = self.collision_ids == extra[0]
        self.is_lava = self.flags({"lava"})
        self.is_water = self.flags(_ALWAYS_UNDER_WATER) | self._waterlogged()
        self.is_modded = self.flags({"unknown"})

    def renumbered(self, sent: Numbers) -> "Blocks":
        """With a modded server's blocks. Loaders count off the states in order of these numbers."""
        twin, numbers = copy.copy(self), merged({block.name: block.id for block in self}, sent)
        first = len(self.block_ids)
        names = [name for name in numbers if name not in self][: _MOST_STATES - first]
        twin.modded = [
            _modded(name, len(self._blocks) + index, first + index)
            for index, name in enumerate(names)
        ]
        modded = {block.name: block for block in twin.modded}
        twin.by_name = {**self.by_name, **modded}
        twin._blocks, twin._of_state = self._blocks + twin.modded, self._of_state + twin.modded
        twin._collisions = self._collisions + [(FULL_CUBE,)] * len(names)
        for name, array in vars(self).items():
            if isinstance(array, np.ndarray) and name != "from_wire":
                setattr(twin, name, np.pad(array, (0, len(names)), constant_values=array[-3]))
        twin.block_ids[first:] = [block.id for block in twin.modded]
        order, counted = list(numbers), 0
        while counted < len(order) and order[counted] in self:
            counted += 1
        states = [state for name in order[:counted] for state in self.by_name[name].states]
        twin.from_wire = np.array([*states, self.unknown_state], np.uint16)
        twin.uncounted = [modded.get(name) for name in order[counted:]]
        return twin

    def __contains__(self, name: object) -> bool:
        return name in self.by_name

    def __iter__(self) -> Iterator[Block]:
        return iter(self.all)

    def named(self, typed: str) -> Block:
        """Raises `UnknownName` with near matches."""
        return self.by_name.get(typed) or self.by_name[resolve(typed, self.by_name, "block")]

    def of_state(self, state: int) -> Block:
        return self._of_state[state]

    def of_id(self, block_id: int) -> Block:
        """The block for a value of `block_ids`."""
        return self._blocks[block_id]

    def known(self, number: int) -> int:
        """Our state for a number that a server sent, or `unknown_state`."""
        return self.from_wire.item(number if 0 <= number < len(self.from_wire) else -1)

    def state(self, name: str, /, **properties: str) -> int:
        """The default state, changed by `properties`. Raises ValueError for a wrong one."""
        block = self.named(name)
        return self.with_properties(block.default_state, **properties)

    def with_properties(self, state: int, /, **properties: str) -> int:
        block = self._of_state[state]
        for key, value in properties.items():
            if value not in block.properties.get(key, ()):
                raise ValueError(f"{block.name} has no state {key}={value}")
        chosen = self.properties(state) | properties
        index = 0
        for key, values in block.properties.items():
            index = index * len(values) + values.index(chosen[key])
        return block.first_state + index

    def properties(self, state: int) -> dict[str, str]:
        block = self._of_state[state]
        index, found = state - block.first_state, {}
        for key, values in reversed(list(block.properties.items())):
            index, place = divmod(index, len(values))
            found[key] = values[place]
        return dict(reversed(found.items()))

    def collision(self, state: int) -> Shape:
        """What stops a body, in the cell's own coordinates and before any `offset`."""
        return self._collisions[state]

    def outline(self, state: int) -> Shape:
        """What the cursor hits, in the cell's own coordinates and before any `offset`."""
        return self.shapes[int(self.outline_ids[state])]

    def offset(self, state: int, x: int, z: int) -> tuple[float, float]:
        """How far bamboo, dripstone and flowers in this column stand from the cell's centre."""
        limit = self._of_state[state].max_offset
        if not limit:
            return 0.0, 0.0
        wrapped_x = (x * 3129871 + 2**31) % 2**32 - 2**31
        seed = wrapped_x ^ (z * 116129781)
        seed = (seed * seed * 42317861 + seed * 11) >> 16
        along_x, along_z = (
            (float(np.float32(bits & 15) / np.float32(15)) - 0.5) * 0.5
            for bits in (seed, seed >> 8)
        )
        return max(-limit, min(limit, along_x)), max(-limit, min(limit, along_z))

    def flags(self, names: frozenset[str] | set[str]) -> NDArray[np.bool_]:
        """For each state, whether its block is one of `names`."""
        return np.array([block.name in names for block in self._blocks])[self.block_ids]

    def _waterlogged(self) -> NDArray[np.bool_]:
        logged = np.zeros(len(self.block_ids), np.bool_)
        for block in self.all:
            if "waterlogged" in block.properties:
                states = np.array(block.states).reshape(list(map(len, block.properties.values())))
                axis = list(block.properties).index("waterlogged")
                logged[states.take(block.properties["waterlogged"].index("true"), axis)] = True
        return logged

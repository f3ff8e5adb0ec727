"""The few cells around a body, read once and kept until the terrain changes."""

from itertools import product
from math import ceil, floor, inf
from typing import NamedTuple

import attrs

from actors.game import BlockPos, Box
from actors.world import World

_YIELDING = frozenset({"scaffolding", "powder_snow"})
_ACTING = frozenset({"cobweb", "sweet_berry_bush", "powder_snow", "bubble_column", "honey_block"})
_UNDER_FEET = 0.51
"""Fences reach up from this far below, and the block this far below sets our pace."""
_MOST_KEPT = 64

Solid = tuple[Box, BlockPos]


@attrs.define
class Patch:
    """What some cells hold. A false flag lets a tick skip the rules that it stands for."""

    solids: list[Solid] = attrs.Factory(list)
    yielding: list[tuple[int, BlockPos]] = attrs.Factory(list)
    """States whose shapes depend on how the body meets them."""
    top: float = -inf
    """Nothing solid is higher."""
    wet: bool = False
    """With water or lava."""
    acting: bool = False
    """With a block that acts on a body inside it."""
    special: bool = False
    """With a block that may be climbed, or that bounces or slows a body on it."""


class _Kind(NamedTuple):
    yielding: bool
    wet: bool
    acting: bool
    special: bool


class Nearby:
    def __init__(self, world: World) -> None:
        self._world = world
        self._air = world.game.blocks.state("air")
        self._kinds: dict[int, _Kind] = {}
        self._patches: dict[tuple[int, ...], Patch] = {}
        self._last: tuple[tuple[int, ...], Patch] | None = None
        self._read_from: object = None
        self._tags = world.game.block_tags

    def patch(self, area: Box) -> Patch:
        """At least every cell whose block may matter to a body in `area`."""
        world = self._world
        terrain = world.terrain
        if self._read_from != (terrain, terrain.revision, world.predicted, world.game.block_tags):
            self._forget()
        x0, y0, z0, x1, y1, z1 = area
        y0 -= _UNDER_FEET
        if self._last is not None:
            (ax, ay, az, bx, by, bz), patch = self._last
            if ax <= x0 and x1 <= bx and az <= z0 and z1 <= bz and ay <= y0 and y1 <= by:
                return patch
        span = floor(x0), floor(y0), floor(z0), ceil(x1), ceil(y1), ceil(z1)
        if span not in self._patches:
            if len(self._patches) >= _MOST_KEPT:
                self._patches.clear()
            self._patches[span] = self._read(*span)
        self._last = span, self._patches[span]
        return self._last[1]

    def _forget(self) -> None:
        world = self._world
        if world.game.block_tags is not self._tags:
            self._tags, self._kinds = world.game.block_tags, {}
        self._read_from = world.terrain, world.terrain.revision, world.predicted.copy(), self._tags
        self._patches, self._last = {}, None

    def _read(self, x0: int, y0: int, z0: int, x1: int, y1: int, z1: int) -> Patch:
        patch, state_at, predicted = Patch(), self._world.terrain.state, self._world.predicted
        for y, z, x in product(range(y0, y1), range(z0, z1), range(x0, x1)):
            state = state_at(x, y, z)
            if state != self._air or predicted:
                cell = BlockPos(x, y, z)
                _, wet, acting, special = self._kind(state)
                patch.wet |= wet
                patch.acting |= acting
                patch.special |= special
                self._place(patch, predicted.get(cell, state), cell)
        return patch

    def _place(self, patch: Patch, state: int, cell: BlockPos) -> None:
        blocks, (x, y, z) = self._world.game.blocks, cell
        if self._kind(state).yielding:
            patch.yielding.append((state, cell))
            patch.top = max(patch.top, y + 1.0)
        elif shape := blocks.collision(state):
            dx, dz = blocks.offset(state, x, z)
            for box in shape:
                patch.solids.append((box.moved(x + dx, y, z + dz), cell))
                patch.top = max(patch.top, y + box.y1)

    def _kind(self, state: int) -> _Kind:
        if state not in self._kinds:
            blocks = self._world.game.blocks
            block = blocks.of_state(state)
            self._kinds[state] = _Kind(
                yielding=block.name in _YIELDING,
                wet=bool(blocks.is_water[state] or blocks.is_lava[state]),
                acting=block.name in _ACTING,
                special=block.speed_factor != 1.0
                or block.name.endswith(("slime_block", "_bed", "_trapdoor"))
                or block.name in self._world.game.tagged("climbable"),
            )
        return self._kinds[state]

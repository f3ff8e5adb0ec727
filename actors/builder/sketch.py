"""A blueprint as the blocks that will stand there, for a look before building."""

from collections.abc import Iterable

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.builder.blueprint import Blueprint, Wanted
from actors.builder.grid import Grid
from actors.game import BlockPos, Blocks, Face
from actors.game.geometry import SIDES
from actors.hands.orienting import clockwise
from actors.world import Terrain
from actors.world.terrain import States

_JOINING = ("_pane", "_bars", "_fence", "_wall")


@attrs.frozen(eq=False)
class Sketch:
    """The arrays are indexed [y, z, x] from `low`."""

    low: BlockPos
    high: BlockPos
    states: States
    drawn: NDArray[np.bool_]
    """The other cells stay as they are."""

    def laid_over(self, terrain: Terrain) -> Terrain:
        """A copy with the build finished."""
        twin, there = terrain.frozen(), terrain.region(self.low, self.high)
        twin.paste(self.low, np.where(self.drawn, self.states, there))
        return twin

    def moved_to(self, low: BlockPos) -> "Sketch":
        high = low.offset(*(b - a for a, b in zip(self.low, self.high, strict=True)))
        return attrs.evolve(self, low=low, high=high)


def sketch_of(
    blocks: Blocks, blueprint: Blueprint, origin: BlockPos, skipped: Iterable[BlockPos] = ()
) -> Sketch:
    cells, low = blueprint.cells, origin.offset(*blueprint.low)
    by_kind = np.array([kind.state(blocks) if kind else 0 for kind in cells.kinds], np.uint16)
    states, drawn = by_kind[cells.indices], cells.mask(lambda _: True)
    for cell, wanted in cells.where(_follows_neighbours):
        is_stairs = "shape" in wanted.block.properties
        shaped = _corner(cells, cell, wanted) if is_stairs else _arms(blocks, cells, cell, wanted)
        x, y, z = (at - first for at, first in zip(cell, cells.low, strict=True))
        states[y, z, x] = blocks.with_properties(states.item(y, z, x), **shaped)
    for cell in skipped:
        drawn[cell.y - low.y, cell.z - low.z, cell.x - low.x] = False
    return Sketch(low, origin.offset(*blueprint.high), states, drawn)


def _follows_neighbours(wanted: Wanted) -> bool:
    if wanted.block.name.endswith("_stairs"):
        return "facing" in wanted.properties and "shape" not in wanted.properties
    return wanted.block.name.endswith(_JOINING) and "north" not in wanted.properties


def _arms(blocks: Blocks, cells: Grid[Wanted], cell: BlockPos, wanted: Wanted) -> dict[str, str]:
    def joins(other: Wanted | None) -> bool:
        return other is not None and (
            other.block.name.endswith((*_JOINING, "_fence_gate"))
            or bool(blocks.is_cube[other.block.default_state])
        )

    arm = "low" if wanted.block.name.endswith("_wall") else "true"
    return {side.name.lower(): arm for side in SIDES if joins(cells.get(cell.beside(side)))}


def _corner(cells: Grid[Wanted], cell: BlockPos, stairs: Wanted) -> dict[str, str]:
    def facing_at(side: Face) -> Face | None:
        other = cells.get(cell.beside(side))
        if other is None or not other.block.name.endswith("_stairs"):
            return None
        is_level = other.properties.get("half") == stairs.properties.get("half")
        return Face[other.properties.get("facing", "north").upper()] if is_level else None

    facing = Face[stairs.properties["facing"].upper()]
    for kind, side in (("outer", facing), ("inner", facing.opposite)):
        if (turn := facing_at(side)) is not None and turn not in (facing, facing.opposite):
            goes_straight_on = facing_at(turn.opposite if kind == "outer" else turn) is facing
            if not goes_straight_on:
                return {"shape": f"{kind}_{'right' if turn is clockwise(facing) else 'left'}"}
    return {}

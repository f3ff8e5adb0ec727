"""The `fill` and `setblock` commands that make some cells what is wanted. All safe in a thread."""

import enum
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product

import attrs

from actors.builder.blueprint import Wanted
from actors.builder.liquids import has_source
from actors.game import BlockPos, Blocks, Face
from actors.gate.effects import is_held_from
from actors.recall.works import state_text
from actors.world import Terrain
from actors.world.limits import Area

_LONGEST_SIDE = 32
"""Cubed, it is the most that the game lets one fill change."""
_PLUG = "stone"
_BY_WATER = ("sugar_cane", "lily_pad", "frogspawn")
_UNLESS_DRAWN = {"waterlogged": "false", "persistent": "true"}
"""As a player would place it. The game's defaults are wet corals, and leaves that decay."""


class Turn(enum.IntEnum):
    """In this order nothing breaks off, falls or flows early."""

    PLUG = enum.auto()
    """Liquid that is to go, since it would flow back into air."""
    DETACH = enum.auto()
    SOLID = enum.auto()
    EMPTY = enum.auto()
    ATTACH = enum.auto()
    POUR = enum.auto()
    BY_WATER = enum.auto()


@attrs.frozen
class Fill:
    area: Area
    state: int
    turn: Turn

    @property
    def cells(self) -> list[BlockPos]:
        return list(_cells(self.area.low, self.area.high))

    def command(self, blocks: Blocks) -> str:
        """Only numbers and the game's own names, so it gives no block any data."""
        low, high = (" ".join(map(str, corner)) for corner in (self.area.low, self.area.high))
        place = f"setblock {low}" if low == high else f"fill {low} {high}"
        return f"{place} {state_text(blocks, self.state)}"


def state_of(blocks: Blocks, wanted: Wanted) -> int:
    usual = {key: value for key, value in _UNLESS_DRAWN.items() if key in wanted.block.properties}
    return Wanted(wanted.block, {**usual, **wanted.properties}).state(blocks)


def fills_for(terrain: Terrain, states: Mapping[BlockPos, int]) -> list[Fill]:
    """In the order in which to send them."""
    blocks, then = terrain.blocks, terrain.frozen()
    then.update(states.items())
    air, plug = blocks.state("air"), blocks.state(_PLUG)
    was_held, is_held = _depths(terrain, states), _depths(then, states)
    groups = defaultdict[tuple[Turn, int, int], set[BlockPos]](set)
    for cell, new in states.items():
        old, block = terrain.state(*cell), blocks.of_state(new)
        there, is_wet = blocks.of_state(old), has_source(blocks, new)
        is_solid = not (block.air or block.liquid or cell in is_held)
        is_drained = has_source(blocks, old) and not (is_wet or is_solid)
        if is_drained:
            groups[Turn.PLUG, 0, plug].add(cell)
        elif cell in was_held and there is not block and not (there.falls and is_solid):
            groups[Turn.DETACH, _detaching_rank(blocks, old, was_held[cell]), air].add(cell)
            if block.air:
                continue
        depth = is_held.get(cell, 0)
        if is_wet:
            groups[Turn.POUR, depth, new].add(cell)
            if "waterlogged" not in block.properties:
                continue
            new = blocks.with_properties(new, waterlogged="false")
        turn = Turn.EMPTY if block.air else Turn.SOLID if is_solid else Turn.ATTACH
        groups[Turn.BY_WATER if block.name in _BY_WATER else turn, depth, new].add(cell)
    return [
        Fill(area, state, turn)
        for (turn, _, state), cells in sorted(groups.items())
        for area in _boxes(cells)
    ]


def _detaching_rank(blocks: Blocks, state: int, depth: int) -> int:
    """The outermost first. But a door's top goes after its bottom, which would drop a door."""
    return 1 if blocks.properties(state).get("half") == "upper" else -depth


def _depths(terrain: Terrain, cells: Mapping[BlockPos, int]) -> dict[BlockPos, int]:
    """For those that hang or rest on another block, through how many more of these they do."""
    sides: dict[int, Face | None] = {}
    holders: dict[BlockPos, BlockPos] = {}
    for cell in cells:
        if (state := terrain.state(*cell)) not in sides:
            sides[state] = _held_from(terrain, cell)
        if (side := sides[state]) is not None:
            holders[cell] = cell.beside(side)
    depths: dict[BlockPos, int] = {}
    for cell in holders:
        chain, at = [], cell
        while at in holders and at not in depths:
            depths[at] = 0
            chain.append(at)
            at = holders[at]
        depths.update((each, n) for n, each in enumerate(chain[::-1], depths.get(at, -1) + 1))
    return depths


def _held_from(terrain: Terrain, cell: BlockPos) -> Face | None:
    block, stated = terrain.block(cell), terrain.blocks.properties(terrain.state(*cell))
    if stated.get("part") == "head":  # It is the half that drops the bed.
        return Face[stated["facing"].upper()].opposite
    if block.falls or "part" in stated:
        return Face.DOWN
    if (
        block.name.startswith(("cave_vines", "weeping_vines", "spore_blossom"))
        or stated.get("vertical_direction") == "down"
    ):
        return Face.UP
    return next((side for side in reversed(Face) if is_held_from(terrain, cell, side)), None)


def _boxes(cells: set[BlockPos]) -> Iterator[Area]:
    """From the bottom up, each grown east, south and up as far as it goes. It empties `cells`."""
    for low in sorted(cells, key=lambda cell: (cell.y, cell.z, cell.x)):
        if low not in cells:
            continue
        high = low
        for axis in "xzy":
            start = getattr(low, axis)
            for at in range(start + 1, start + _LONGEST_SIDE):
                further = high._replace(**{axis: at})
                if not cells.issuperset(_cells(low._replace(**{axis: at}), further)):
                    break
                high = further
        cells.difference_update(_cells(low, high))
        yield Area(low, high)


def _cells(low: BlockPos, high: BlockPos) -> Iterator[BlockPos]:
    spans = (range(first, last + 1) for first, last in zip(low, high, strict=True))
    return (BlockPos(*cell) for cell in product(*spans))

"""Whether the liquids that a blueprint wants would stay where it shows them, and what they cost."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import attrs

from actors.builder.blueprint import Wanted
from actors.builder.fittings import is_source
from actors.game import SIDES, BlockPos, Blocks, Face, GameData
from actors.gate.effects import flammable

StateAt = Callable[[BlockPos], int]

_RUNS = {"water": (7, 4), "lava": (3, 2)}
"""How far it flows, and how far beyond the next cell it finds a way down."""
_DAMS = ("_fence_gate", "_pressure_plate", "_banner", "sugar_cane", "_portal")
_WASHED_AWAY = ("carpet", "_head", "_skull", "cocoa", "chorus_plant", "chorus_flower", "bamboo")
_AROUND = tuple(itertools.product((-1, 0, 1), repeat=2))


def liquid_wanted(wanted: Wanted) -> str | None:
    if wanted.block.name in _RUNS:
        return wanted.block.name
    return "water" if wanted.properties.get("waterlogged") == "true" else None


def liquid_in(blocks: Blocks, state: int) -> str | None:
    return "water" if blocks.is_water[state] else "lava" if blocks.is_lava[state] else None


def has_source(blocks: Blocks, state: int) -> bool:
    return bool(liquid_in(blocks, state)) and blocks.properties(state).get("level", "0") == "0"


def lets_in(blocks: Blocks, state: int) -> bool:
    """Whether a flow would enter the cell, and wash away what is there."""
    block = blocks.of_state(state)
    if "waterlogged" in block.properties or block.name.endswith(_DAMS) or has_source(blocks, state):
        return False
    slight = block.hardness == 0 or block.name == "snow" or block.name.endswith(_WASHED_AWAY)
    return not blocks.collision(state) or (slight and not blocks.is_cube[state])


def connected(cells: Iterable[BlockPos]) -> Iterator[list[BlockPos]]:
    left = set(cells)
    for first in sorted(left):
        if first in left:
            left.remove(first)
            found = [first]
            for cell in found:
                found += (beside := [at for at in map(cell.beside, Face) if at in left])
                left.difference_update(beside)
            yield found


@attrs.frozen(eq=False)
class Pool:
    """Cells that touch, and are all to have one liquid. Waterlogged blocks are among them."""

    game: GameData
    liquid: str
    cells: Mapping[BlockPos, Wanted]
    is_covered: bool
    """The blueprint shuts it in from above."""

    @property
    def bucket(self) -> str:
        return f"{self.liquid}_bucket"

    def is_filled(self, at: StateAt, cell: BlockPos) -> bool:
        blocks, state = self.game.blocks, at(cell)
        return liquid_in(blocks, state) == self.liquid and has_source(blocks, state)

    def unfilled(self, at: StateAt) -> list[BlockPos]:
        """In the order of pouring. Every other one comes first, since water fills the gaps."""
        sources = (cell for cell, wanted in self.cells.items() if is_source(wanted))
        dry = (cell for cell in sources if not self.is_filled(at, cell))
        return sorted(dry, key=lambda cell: (cell.y, (cell.x + cell.z) % 2, cell))

    def springs(self, at: StateAt, poured: Collection[BlockPos] = ()) -> Iterator[BlockPos]:
        """The cells that fill again when they are scooped, being between two others."""

        def is_water(cell: BlockPos) -> bool:
            is_plain = cell in self.cells and self.cells[cell].block.name == "water"
            return is_plain and (cell in poured or self.is_filled(at, cell))

        for cell, wanted in self.cells.items():
            if wanted.block.name == "water" and sum(is_water(cell.beside(s)) for s in SIDES) > 1:
                below = self.cells.get(cell.beside(Face.DOWN))
                if is_source(wanted) and (below is None or is_source(below)):
                    yield cell

    def buckets(self, at: StateAt) -> tuple[int, bool]:
        """How many full ones it takes, and whether more can then be scooped from it."""
        dry = self.unfilled(at)
        if any(self.springs(at, set(dry))):
            return next(n for n in range(len(dry) + 1) if any(self.springs(at, set(dry[:n])))), True
        return len(dry), False

    def objection(self, at: StateAt, *, in_nether: bool) -> str | None:
        """Why it may not be poured, with the blocks as `at` gives them."""
        blocks, liquid = self.game.blocks, self.liquid
        if in_nether and liquid == "water":
            return "water boils away in the Nether"
        for cell, wanted in self.cells.items():
            there = blocks.of_state(at(cell))
            if there is not wanted.block and not (there.air and wanted.block.liquid):
                return f"{there.name} at {cell} is in the way of the {liquid}"
            for near in map(cell.beside, Face):
                if (other := liquid_in(blocks, at(near))) not in (None, liquid):
                    return f"the {liquid} would meet the {other} at {near}"
        if spill := self._spill(at, *_RUNS["water" if in_nether else liquid]):
            return f"the {liquid} would run out at {spill}, where the blueprint has none"
        if liquid == "lava" and (fuel := next(self._fuel(at), None)):
            return f"the lava would set fire to the {blocks.of_state(at(fuel)).name} at {fuel}"
        return None

    def _spill(self, at: StateAt, runs: int, sight: int) -> BlockPos | None:
        """It falls where it can, and else runs only towards the nearest drops."""
        blocks = self.game.blocks
        sources = {cell: w.state(blocks) for cell, w in self.cells.items() if is_source(w)}

        def ways(cell: BlockPos, faces: Iterable[Face]) -> list[BlockPos]:
            out = (f for f in faces if cell not in sources or not _seals(blocks, sources[cell], f))
            beside = map(cell.beside, out)
            return [each for each in beside if each not in sources and lets_in(blocks, at(each))]

        def is_over_a_drop(cell: BlockPos) -> bool:
            below = cell.beside(Face.DOWN)
            is_wet = below in self.cells and self.cells[below].block.liquid
            return is_wet or blocks.of_state(at(below)).liquid or lets_in(blocks, at(below))

        def to_a_drop(origin: BlockPos, first: BlockPos) -> float:
            seen, ring = {origin}, {first}
            for run in range(sight + 1):
                if any(map(is_over_a_drop, ring)):
                    return run
                seen |= ring
                ring = {way for cell in ring for way in ways(cell, SIDES)} - seen
            return math.inf

        left, ahead = dict.fromkeys(sources, runs), deque(sources)
        while ahead:
            if (cell := ahead.popleft()) not in self.cells:
                return cell
            onward = dict.fromkeys(ways(cell, [Face.DOWN]), runs)
            if left[cell] and (cell in sources or not is_over_a_drop(cell)):
                far = {way: to_a_drop(cell, way) for way in ways(cell, SIDES)}
                onward |= {way: left[cell] - 1 for way in far if far[way] == min(far.values())}
            for way, run in onward.items():
                if left.get(way, -1) < run:
                    left[way] = run
                    ahead.append(way)
        return None

    def _fuel(self, at: StateAt) -> Iterator[BlockPos]:
        """Lava lights the air up to two steps upwards, each straight or slanting."""
        game, sparks, near = self.game, set(self.cells), set[BlockPos]()
        blocks, wooden = game.blocks, game.tagged("mineable/axe") | game.tagged("beds")
        for _ in range(2):
            above = {cell.offset(x, 1, z) for cell in sparks for x, z in _AROUND}
            sparks = {cell for cell in above - self.cells.keys() if not blocks.collision(at(cell))}
            near.update(cell.beside(face) for cell in sparks for face in Face)
        for cell in sorted(near):
            name = blocks.of_state(at(cell)).name
            is_wood = name in wooden and not name.startswith(("crimson_", "warped_"))
            if is_wood or flammable(game)[at(cell)]:
                yield cell


def _seals(blocks: Blocks, state: int, face: Face) -> bool:
    """A waterlogged block keeps its water in on the sides where it is whole."""
    axis = next(index for index, along in enumerate(face.normal) if along)
    u, v = (axis + 1) % 3, (axis + 2) % 3
    touching = (
        box
        for box in blocks.collision(state)
        if (box[axis + 3] >= 1 if face.normal[axis] > 0 else box[axis] <= 0)
    )
    return sum((box[u + 3] - box[u]) * (box[v + 3] - box[v]) for box in touching) > 0.999


@attrs.frozen
class Flood:
    """Cells that touch, and have liquid that the blueprint does not want."""

    cells: frozenset[BlockPos]
    leak: BlockPos | None
    """Where more would come from, even once the blueprint's walls stand."""

    @property
    def rim(self) -> Iterator[BlockPos]:
        """The cells from which liquid could flow in."""
        around = (cell.beside(face) for cell in self.cells for face in (Face.UP, *SIDES))
        return (cell for cell in around if cell not in self.cells)

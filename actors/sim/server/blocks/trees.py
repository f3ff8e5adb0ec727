"""Saplings and mushrooms that grow large.

The odds are from Paper's SaplingBlock, and the heights from the game's configured features. The
shapes are simpler than the game's: every trunk is straight, and every crown an oak's.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from actors.game import BlockPos, Face
from actors.sim.server.blocks import support
from actors.sim.server.blocks.crops import LIGHT_TO_GROW
from actors.sim.server.blocks.herbs import MUSHROOM_BEDS
from actors.sim.server.blocks.world import World, cells_between

if TYPE_CHECKING:
    from actors.sim.server.level import Level

Heights = tuple[int, int, int]
"""The least, and the most that each of two rolls adds."""


class Species(NamedTuple):
    wood: str
    alone: Heights | None
    of_four: Heights | None = None
    leaves: str | None = None


SPECIES: Mapping[str, Species] = {
    "oak_sapling": Species("oak", (4, 2, 0)),
    "birch_sapling": Species("birch", (5, 2, 0)),
    "spruce_sapling": Species("spruce", (5, 2, 1), (13, 2, 14)),
    "jungle_sapling": Species("jungle", (4, 8, 0), (10, 2, 19)),
    "acacia_sapling": Species("acacia", (5, 2, 2)),
    "cherry_sapling": Species("cherry", (7, 1, 0)),
    "dark_oak_sapling": Species("dark_oak", None, (6, 2, 1)),
    "pale_oak_sapling": Species("pale_oak", None, (6, 2, 1)),
    "mangrove_propagule": Species("mangrove", (2, 1, 4)),
    **dict.fromkeys(("azalea", "flowering_azalea"), Species("oak", (4, 2, 0), leaves="azalea")),
}
_CROWN = ((-3, 2), (-2, 2), (-1, 1), (0, 1))
"""Each layer's height from just above the top log, and its radius."""


def tick_sapling(level: Level, cell: BlockPos) -> bool:
    above = cell.beside(Face.UP)
    if level.growth.random.randrange(7) == 0 and level.light.at(above) >= LIGHT_TO_GROW:
        _advance(level, cell)
    return True


def hasten_sapling(level: Level, cell: BlockPos) -> bool:
    if level.growth.random.random() < 0.45:
        _advance(level, cell)
    return True


def hasten_mushroom(level: Level, cell: BlockPos) -> bool:
    world, dice, name = level.world, level.growth.random, level.world.name(cell)
    is_rooted = world.name(cell.beside(Face.DOWN)) in (*support.SOILS, *MUSHROOM_BEDS)
    if dice.random() >= 0.4 or not is_rooted:
        return True
    height = dice.randint(4, 6) * (2 if dice.randrange(12) == 0 else 1)
    stem = [cell.offset(0, y, 0) for y in range(height)]
    cap = list(_cap(cell.offset(0, height, 0), flat=name == "brown_mushroom"))
    if all(_gives_way(world, each) for each in (*stem[1:], *cap)):
        for cells, block in ((cap, f"{name}_block"), (stem, "mushroom_stem")):
            for each in cells:
                world.set(each, world.blocks.state(block))
    return True


def _cap(top: BlockPos, *, flat: bool) -> Iterator[BlockPos]:
    for x, z in product(range(-3, 4), repeat=2):
        ring, is_corner = max(abs(x), abs(z)), abs(x) == abs(z)
        if not (ring == 3 and is_corner) if flat else ring <= 1:
            yield top.offset(x, 0, z)
        elif not flat and ring == 2 and not is_corner:
            yield from (top.offset(x, -y, z) for y in (1, 2, 3))


def _advance(level: Level, cell: BlockPos) -> None:
    world, name = level.world, level.world.name(cell)
    if world.properties(cell).get("hanging") == "true":
        return
    if world.properties(cell).get("stage") == "0":
        world.alter(cell, stage="1")
        return
    species = SPECIES[name]
    for x, z in product((0, -1), repeat=2):
        square = list(cells_between(cell.offset(x, 0, z), cell.offset(x + 1, 0, z + 1)))
        if species.of_four and all(world.name(each) == name for each in square):
            _raise(level, species, square, species.of_four)
            return
    if species.alone:
        _raise(level, species, [cell], species.alone)


def _raise(level: Level, species: Species, roots: list[BlockPos], heights: Heights) -> None:
    world, dice = level.world, level.growth.random
    height = heights[0] + dice.randint(0, heights[1]) + dice.randint(0, heights[2])
    room = cells_between(min(roots).offset(-1, 1, -1), max(roots).offset(1, height + 1, 1))
    if not all(_gives_way(world, each) or world.name(each).endswith("_log") for each in room):
        return
    leaves = f"{species.leaves or species.wood}_leaves"
    crown: dict[BlockPos, int] = {}
    for root, (y, radius) in product(roots, _CROWN):
        for x, z in product(range(-radius, radius + 1), repeat=2):
            cell, distance = root.offset(x, height + y, z), abs(x) + abs(z) + (y == 0)
            if abs(x) + abs(z) <= radius + (y < 0) and cell.y > root.y:
                crown[cell] = min(crown.get(cell, distance), distance)
    for cell, distance in crown.items():
        if distance and world.block(cell).replaceable:
            world.set(cell, world.blocks.state(leaves, distance=str(distance)))
    for root in roots:
        if world.name(root.beside(Face.DOWN)) in ("grass_block", "farmland"):
            world.set(root.beside(Face.DOWN), world.blocks.state("dirt"))
        for y in range(height):
            world.set(root.offset(0, y, 0), world.blocks.state(f"{species.wood}_log"))


def _gives_way(world: World, cell: BlockPos) -> bool:
    block = world.block(cell)
    return (block.replaceable and not block.liquid) or block.name.endswith("_leaves")

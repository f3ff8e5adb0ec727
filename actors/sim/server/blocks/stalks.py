"""Plants that grow upwards, from Paper's patches to SugarCaneBlock, CactusBlock and the bamboos."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face
from actors.sim.server.blocks import loot
from actors.sim.server.blocks.compass import SIDES
from actors.sim.server.blocks.crops import LIGHT_TO_GROW, brightness, number
from actors.sim.server.blocks.traits import SOLID
from actors.sim.server.blocks.world import World
from actors.sim.server.entities import items

if TYPE_CHECKING:
    from actors.sim.server.level import Level

STALKS = ("sugar_cane", "cactus", "bamboo")
_TALLEST, _LAST_AGE, _FLOWERS_AT = 3, 15, 8
_SHORTEST_BAMBOO, _TALLEST_BAMBOO = 11, 16


def tick_cane_or_cactus(level: Level, cell: BlockPos) -> bool:
    world, above = level.world, cell.beside(Face.UP)
    name, age, height = world.name(cell), number(world, cell), _height(world, cell)
    if not world.block(above).air:
        return world.name(above) != name
    if height >= _TALLEST and (name == "sugar_cane" or age == _LAST_AGE):
        return False
    world.alter(cell, age=str((age + 1) % (_LAST_AGE + 1)))
    crowded = name == "cactus" and is_crowded(world, above)
    if age == _LAST_AGE and crowded:
        items.pop_from(level, above, loot.drops(level, cell, None))
    elif age == _LAST_AGE:
        world.set(above, world.blocks.state(name))
    elif age == _FLOWERS_AT and f"{name}_flower" in world.blocks and not crowded:
        chance = 0.25 if height >= _TALLEST else 0.1
        if level.growth.random.random() < chance:
            world.set(above, world.blocks.state("cactus_flower"))
    return True


def is_crowded(world: World, cell: BlockPos) -> bool:
    """For a cactus."""
    return any(world.traits[world.get(cell.beside(side))] & SOLID for side in SIDES)


def tick_bamboo(level: Level, cell: BlockPos) -> bool:
    world, above = level.world, cell.beside(Face.UP)
    if level.growth.random.randrange(3) == 0 and brightness(level, above) >= LIGHT_TO_GROW:
        _shoot(level, cell)
    return world.name(above) != "bamboo" and world.properties(cell).get("stage") != "1"


def hasten_bamboo(level: Level, cell: BlockPos) -> bool:
    is_sapling = level.world.name(cell) == "bamboo_sapling"
    while level.world.name(cell.beside(Face.UP)) == "bamboo":
        cell = cell.beside(Face.UP)
    grew = _shoot(level, cell)
    if grew and not is_sapling and level.growth.random.randrange(2):
        _shoot(level, cell.beside(Face.UP))
    return grew


def _shoot(level: Level, top: BlockPos) -> bool:
    world, above, height = level.world, top.beside(Face.UP), _height(level.world, top)
    is_grown = world.properties(top).get("stage") == "1" or height >= _TALLEST_BAMBOO
    if is_grown or not world.block(above).air:
        return False
    if world.name(top) == "bamboo_sapling":
        world.set(top, world.blocks.state("bamboo"))
    stops = height >= _SHORTEST_BAMBOO and level.growth.random.random() < 0.25
    stage, thick = int(stops or height + 1 == _TALLEST_BAMBOO), int(height >= 3)
    leaves = "large" if thick else "small"
    world.set(above, world.blocks.state("bamboo", age=str(thick), leaves=leaves, stage=str(stage)))
    if thick:
        world.alter(top.offset(0, -1, 0), leaves="small")
        world.alter(top.offset(0, -2, 0), leaves="none")
    return True


def _height(world: World, top: BlockPos) -> int:
    height = 1
    while world.name(top.offset(0, -height, 0)) == world.name(top):
        height += 1
    return height

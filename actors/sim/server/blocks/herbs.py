"""Grass, flowers and small mushrooms: Pumpkin's grass_block.rs and Paper's MushroomBlock."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.sim.server.blocks import support
from actors.sim.server.blocks.crops import brightness
from actors.sim.server.blocks.world import cells_between
from actors.sim.server.entities import items

if TYPE_CHECKING:
    from actors.sim.server.level import Level

MUSHROOM_BEDS = ("mycelium", "podzol", "crimson_nylium", "warped_nylium")
_TOO_BRIGHT, _CROWD = 13, 5


def suits_mushroom(level: Level, cell: BlockPos) -> bool:
    below = cell.beside(Face.DOWN)
    if level.world.name(below) in MUSHROOM_BEDS:
        return True
    return support.is_full(level.world, below, Face.UP) and brightness(level, cell) < _TOO_BRIGHT


def spread_mushroom(level: Level, cell: BlockPos) -> bool:
    world, dice, state = level.world, level.growth.random, level.world.get(cell)
    near = cells_between(cell.offset(-4, -1, -4), cell.offset(4, 1, 4))
    if dice.randrange(25) or sum(world.get(each) == state for each in near) >= _CROWD:
        return True
    for tries_left in reversed(range(5)):
        rise = dice.randrange(2) - dice.randrange(2)
        there = cell.offset(dice.randint(-1, 1), rise, dice.randint(-1, 1))
        if world.block(there).air and suits_mushroom(level, there):
            cell = there
            if not tries_left:
                world.set(cell, state)
    return True


def sprout(level: Level, soil: BlockPos) -> bool:
    """128 walks over the lawn, ever longer, each of which may end in a plant."""
    world, dice, start = level.world, level.growth.random, soil.beside(Face.UP)
    grass = "short_grass" if "short_grass" in world.blocks else "grass"
    if not world.block(start).air:
        return False
    for attempt in range(128):
        cell = start
        for _ in range(attempt // 16):
            rise = int(dice.randint(-1, 1) * dice.randrange(3) / 2)
            cell = cell.offset(dice.randint(-1, 1), rise, dice.randint(-1, 1))
            on_lawn = world.name(cell.beside(Face.DOWN)) == "grass_block"
            if not on_lawn or world.blocks.is_cube[world.get(cell)]:
                break
        else:
            if world.name(cell) == grass and dice.randrange(10) == 0:
                heighten(level, cell)
            elif world.block(cell).air:
                name = grass if dice.randrange(8) else dice.choice(("dandelion", "poppy"))
                world.set(cell, world.blocks.state(name))
    return True


def heighten(level: Level, cell: BlockPos) -> bool:
    world, above = level.world, cell.beside(Face.UP)
    if has_room := world.block(above).air:
        name = "large_fern" if world.name(cell) == "fern" else "tall_grass"
        world.set(cell, world.blocks.state(name, half="lower"))
        world.set(above, world.blocks.state(name, half="upper"))
    return has_room


def copy_flower(level: Level, cell: BlockPos) -> bool:
    items.pop_from(level, cell, [Stack(level.game.items.named(level.world.name(cell)))])
    return True

"""Farmland, and the plants that ripen by `age`.

The odds are from Paper's patches to CropBlock, StemBlock, CocoaBlock and SweetBerryBushBlock, and
from Pumpkin's plant/crop.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.protocol import messages as m
from actors.sim.server.blocks import neighbours, support
from actors.sim.server.blocks.compass import SIDES
from actors.sim.server.blocks.traits import WATER
from actors.sim.server.blocks.world import World, cells_between
from actors.sim.server.entities import items
from actors.sim.server.player import equipment

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

CROPS = ("wheat", "carrots", "potatoes", "beetroots")
ONE_IN: Mapping[str, int] = {"cocoa": 5, "sweet_berry_bush": 5, "nether_wart": 10}
"""How many random ticks a stage takes."""
WET = 7
WATER_WITHIN = 4
LIGHT_TO_GROW = 9
_TILLED: Mapping[str, str] = {
    **dict.fromkeys(("grass_block", "dirt", "dirt_path"), "farmland"),
    "coarse_dirt": "dirt",
}


def brightness(level: Level, cell: BlockPos) -> int:
    """As at noon, which is all that most plants ask."""
    sky = level.light.sky(cell)
    return sky if sky == 15 else max(sky, level.light.block(cell))


def till(player: Player, click: m.UseItemOn, slot: int, _: Stack) -> None:
    world, cell = player.level.world, click.position
    is_open = click.face is not Face.DOWN and world.block(cell.beside(Face.UP)).air
    if is_open and (tilled := _TILLED.get(world.name(cell))):
        player.change_block(cell, world.blocks.state(tilled))
        equipment.wear(player, slot, 1)


def land_on(level: Level, cell: BlockPos, fallen: float) -> None:
    """A player has come down on farmland."""
    if level.growth.random.random() < fallen - 0.5:
        _spoil(level, cell)


def soak_or_dry(level: Level, cell: BlockPos) -> bool:
    world, above, far = level.world, cell.beside(Face.UP), WATER_WITHIN
    near = cells_between(cell.offset(-far, 0, -far), cell.offset(far, 1, far))
    wet_by = level.growth.wet_by
    likely = chain([wet_by[cell]] if cell in wet_by else [], near)
    if water := next((each for each in likely if world.traits[world.get(each)] & WATER), None):
        wet_by[cell] = water
    if water or level.rains_on(above.centre):
        world.alter(cell, moisture=str(WET))
    elif moisture := number(world, cell, "moisture"):
        world.alter(cell, moisture=str(moisture - 1))
    elif world.name(above) not in world.game.block_tags["maintains_farmland"]:
        _spoil(level, cell)
    return True


def tick_crop(level: Level, cell: BlockPos) -> bool:
    if _stages_left(level.world, cell) and _thrives(level, cell):
        _grow(level.world, cell, 1)
    return _stages_left(level.world, cell) > 0


def tick_stem(level: Level, cell: BlockPos) -> bool:
    world = level.world
    if _stages_left(world, cell):
        tick_crop(level, cell)
    elif _thrives(level, cell):
        stem, side = world.name(cell), level.growth.random.choice(SIDES)
        fruit = cell.beside(side)
        if world.block(fruit).air and world.name(soil := fruit.beside(Face.DOWN)) in support.SOILS:
            world.set(fruit, world.blocks.state(stem.removesuffix("_stem")))
            world.set(cell, world.blocks.state(f"attached_{stem}", facing=side.name.lower()))
            if world.name(soil) == "farmland":
                world.set(soil, world.blocks.state("dirt"))
    return True


def free_stems(world: World, cell: BlockPos, fruit: str) -> None:
    """The fruit in this cell has gone."""
    for side in SIDES:
        attached = world.blocks.state(f"attached_{fruit}_stem", facing=side.opposite.name.lower())
        if world.get(cell.beside(side)) == attached:
            world.set(cell.beside(side), world.blocks.state(f"{fruit}_stem", age="7"))


def tick_bush(level: Level, cell: BlockPos) -> bool:
    world, name = level.world, level.world.name(cell)
    is_due = _stages_left(world, cell) and level.growth.random.randrange(ONE_IN[name]) == 0
    above = cell.beside(Face.UP)
    if is_due and (name != "sweet_berry_bush" or brightness(level, above) >= LIGHT_TO_GROW):
        _grow(world, cell, 1)
    return _stages_left(world, cell) > 0


def hasten(level: Level, cell: BlockPos) -> bool:
    world, name = level.world, level.world.name(cell)
    if not _stages_left(world, cell):
        return False
    stages = 1 if name in ONE_IN else level.growth.random.randint(2, 5)
    _grow(world, cell, stages // 3 if name == "beetroots" else stages)
    if name.endswith("_stem") and not _stages_left(world, cell):
        tick_stem(level, cell)
    return True


def pick_berries(player: Player, cell: BlockPos, slot: int) -> bool:
    """False if the click is left to the item in the hand."""
    level, age = player.level, number(player.level.world, cell)
    if age < 2 or (age < 3 and (held := player.slots[slot]) and held.name == "bone_meal"):
        return False
    count = level.growth.random.randint(age - 1, age)
    items.pop_from(level, cell, [Stack(level.game.items.named("sweet_berries"), count)])
    player.change_block(cell, level.world.blocks.state("sweet_berry_bush", age="1"))
    return True


def number(world: World, cell: BlockPos, name: str = "age") -> int:
    return int(world.properties(cell)[name])


def _stages_left(world: World, cell: BlockPos) -> int:
    return int(world.block(cell).properties["age"][-1]) - number(world, cell)


def _grow(world: World, cell: BlockPos, stages: int) -> None:
    world.alter(cell, age=str(number(world, cell) + min(stages, _stages_left(world, cell))))


def _thrives(level: Level, cell: BlockPos) -> bool:
    """Likeliest on wet farmland, in rows that other crops keep apart."""
    world, name, vigour = level.world, level.world.name(cell), 1.0
    for soil in cells_between(cell.offset(-1, -1, -1), cell.offset(1, -1, 1)):
        if world.name(soil) == "farmland":
            share = 1.0 if soil == cell.beside(Face.DOWN) else 0.25
            vigour += share * (3 if number(world, soil, "moisture") else 1)
    around = cells_between(cell.offset(-1, 0, -1), cell.offset(1, 0, 1))
    alike = [other for other in around if world.name(other) == name]
    if any(other.x != cell.x for other in alike) and any(other.z != cell.z for other in alike):
        vigour /= 2
    chance = (2 / 3 if name == "beetroots" else 1) / (25 // vigour + 1)
    return level.growth.random.random() < chance and brightness(level, cell) >= LIGHT_TO_GROW


def _spoil(level: Level, cell: BlockPos) -> None:
    """Dirt is taller than farmland, so it lifts whoever stands there."""
    level.world.set(cell, level.world.blocks.state("dirt"))
    for player in level.players:
        if cell in player.box.cells():
            player.teleport(player.position._replace(y=cell.y + 1))
    neighbours.changed(level, cell)

"""Lighting a fire, and its burning out, from Pumpkin's fire.rs and ignition.rs. None spreads."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.blocks import neighbours, support
from actors.sim.server.dimensions import END
from actors.sim.server.player import equipment

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

DELAY, JITTER, DIES_AFTER_AGE = 30, 10, 3
_SOUL_GROUND, _BURNS_FOR_EVER = ("soul_sand", "soul_soil"), ("netherrack", "magma_block")


def strike(player: Player, message: m.UseItemOn, slot: int, stack: Stack) -> None:
    """With flint and steel, or a fire charge."""
    level, faults, cell = player.level, player.server.faults, message.position.beside(message.face)
    if level.world.name(message.position).endswith(("campfire", "candle")):
        if level.world.properties(message.position)["lit"] == "true":
            return
        level.world.alter(message.position, lit="true")
    elif (faults.refuse_places and faults.refuse_places(cell)) or not ignite(level, cell):
        return
    if stack.name == "flint_and_steel":
        equipment.wear(player, slot, 1)
    elif not player.creative:
        holding.use_up(player, slot, stack, None)


def ignite(level: Level, cell: BlockPos) -> bool:
    """Put fire there, or a portal if that is in a frame. False if neither can be."""
    world, ground = level.world, cell.beside(Face.DOWN)
    if not (world.has(cell) and world.block(cell).air):
        return False
    if level.portals.light(cell):
        return True
    if world.name(ground) in _SOUL_GROUND:
        level.set_block(cell, "soul_fire")
    elif support.is_full(world, ground, Face.UP):
        level.set_block(cell, "fire")
        _burn_on(level, cell)
    else:
        return False
    neighbours.changed(level, cell)
    return True


def _burn_on(level: Level, cell: BlockPos) -> None:
    ground = level.world.name(cell.beside(Face.DOWN))
    if not (ground in _BURNS_FOR_EVER or (ground, level.name) == ("bedrock", END)):
        level.schedule(DELAY + level.random.randrange(JITTER), lambda: _age(level, cell))


def _age(level: Level, cell: BlockPos) -> None:
    world = level.world
    if world.name(cell) != "fire":
        return
    age = int(world.properties(cell)["age"])
    is_doused = level.rains_on(cell.centre) and level.random.random() < 0.2 + 0.03 * age
    if is_doused or age > DIES_AFTER_AGE:
        world.set(cell, world.air)
    else:
        world.alter(cell, age=str(age + level.random.randrange(3) // 2))
        _burn_on(level, cell)

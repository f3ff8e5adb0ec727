"""What blocks do when the one next to them changes: break off, join up, fall or flow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.sim.server.blocks import chorus, loot, portal_shapes, shaping, support
from actors.sim.server.blocks.world import World
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity

if TYPE_CHECKING:
    from actors.sim.server.level import Level

FALL_DELAY = 2


def emptied(world: World, cell: BlockPos) -> int:
    """What is left when the block goes: its water, if it held any."""
    return world.blocks.state("water") if world.blocks.is_water[world.get(cell)] else world.air


def remove_other_half(level: Level, cell: BlockPos, state: int) -> None:
    """Without drops. `state` is what `cell` held."""
    world, side = level.world, support.other_half(level.game, state)
    if (
        side is not None
        and world.name(other := cell.beside(side)) == world.blocks.of_state(state).name
    ):
        world.set(other, emptied(world, other))
        changed(level, other)


def changed(level: Level, cell: BlockPos) -> None:
    world, todo = level.world, [cell]
    while todo:
        here = todo.pop()
        level.fluids.stir(here)
        _loosen(level, here)
        _loosen(level, here.beside(Face.UP))
        for side in Face:
            neighbour = here.beside(side)
            level.fluids.stir(neighbour)
            level.growth.leaves.stir(neighbour)
            if _has_lost_hold(world, neighbour, side.opposite):
                items.pop_from(level, neighbour, loot.drops(level, neighbour, None))
                world.set(neighbour, emptied(world, neighbour))
                todo.append(neighbour)
            elif _rejoin(world, neighbour):
                todo.append(neighbour)


def _rejoin(world: World, cell: BlockPos) -> bool:
    state = world.get(cell)
    if (joined := shaping.joined(world, cell, state)) != state:
        world.set(cell, joined)
    return joined != state


def _has_lost_hold(world: World, cell: BlockPos, changed_side: Face) -> bool:
    state = world.get(cell)
    if state == world.air:
        return False
    if world.blocks.of_state(state).name == portal_shapes.PORTAL:
        return portal_shapes.is_broken(world, cell, changed_side)
    if world.blocks.of_state(state).name in (chorus.PLANT, chorus.FLOWER):
        return not chorus.is_held(world, cell)
    if support.other_half(world.game, state) is changed_side:
        return world.name(cell.beside(changed_side)) != world.name(cell)
    need = support.need_of(world.game, state)
    return bool(need and need[0] is changed_side and not support.is_supported(world, cell, state))


def _loosen(level: Level, cell: BlockPos) -> None:
    if level.world.block(cell).falls:
        level.schedule(FALL_DELAY, lambda: _fall_if_free(level, cell))


def _fall_if_free(level: Level, cell: BlockPos) -> None:
    world = level.world
    state = world.get(cell)
    if world.blocks.of_state(state).falls and world.block(cell.beside(Face.DOWN)).replaceable:
        world.set(cell, world.air)
        level.entities.add(FallingBlock(level, cell, state))
        changed(level, cell)


class FallingBlock(Entity):
    gravity = 0.04
    report_every = 20

    def __init__(self, level: Level, cell: BlockPos, state: int) -> None:
        super().__init__(level, "falling_block", cell.centre.offset(0.0, -0.5, 0.0))
        self.state = state

    def step(self) -> bool:
        self.fall()
        if self.on_ground:
            self._land()
        return True

    def _land(self) -> None:
        """On a torch or a slab it breaks into an item."""
        level, world = self.level, self.level.world
        level.entities.remove(self)
        cell = self.position.offset(0.0, 1e-6, 0.0).cell
        if world.block(cell).replaceable and not world.block(cell.beside(Face.DOWN)).replaceable:
            world.set(cell, shaping.joined(world, cell, self.state))
            changed(level, cell)
        elif name := world.blocks.of_state(self.state).item:
            items.spawn(level, Stack(level.game.items.named(name)), self.position)

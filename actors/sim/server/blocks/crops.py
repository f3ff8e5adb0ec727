"""Farmland and what grows on it.

Vanilla picks blocks at random on every tick. Here each field block draws the time until it is next
picked, which comes to the same and costs nothing meanwhile.
"""

from __future__ import annotations

import math
import random
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.protocol import messages as m
from actors.sim.server.blocks import neighbours
from actors.sim.server.blocks.traits import WATER
from actors.sim.server.blocks.world import cells_between
from actors.sim.server.player import equipment
from actors.sim.server.player.inventory import fewer

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

RIPE_AT: Mapping[str, int] = MappingProxyType(
    {"wheat": 7, "carrots": 7, "potatoes": 7, "beetroots": 3}
)
FIELD_BLOCKS = frozenset({"farmland", *RIPE_AT})
WET = 7
WATER_WITHIN = 4
_SECTION_CELLS = 16**3
_TILLED: Mapping[str, str] = MappingProxyType(
    {**dict.fromkeys(("grass_block", "dirt", "dirt_path"), "farmland"), "coarse_dirt": "dirt"}
)


def till(player: Player, click: m.UseItemOn, slot: int, _: Stack) -> None:
    world, cell = player.level.world, click.position
    is_open = click.face is not Face.DOWN and world.block(cell.beside(Face.UP)).air
    if is_open and (tilled := _TILLED.get(world.name(cell))):
        player.change_block(cell, world.blocks.state(tilled))
        equipment.wear(player, slot, 1)


def fertilise(player: Player, click: m.UseItemOn, slot: int, stack: Stack) -> None:
    if player.level.crops.hasten(click.position) and not player.creative:
        player.slots[slot] = fewer(stack, 1)


class Crops:
    def __init__(self, level: Level) -> None:
        self._level, self._world = level, level.world
        self._random = random.Random(f"{level.server.config.seed} crops")
        self._waiting: set[BlockPos] = set()

    def watch(self, cell: BlockPos) -> None:
        """After a change of this cell."""
        speed = self._level.server.config.random_tick_speed
        may_change = self._world.name(cell) == "farmland" or self._is_unripe(cell)
        if speed and may_change and cell not in self._waiting:
            self._waiting.add(cell)
            wait = math.ceil(self._random.expovariate(speed / _SECTION_CELLS))
            self._level.schedule(wait, lambda: self._pick(cell))

    def hasten(self, cell: BlockPos) -> bool:
        """As bone meal does. False unless the cell holds an unripe crop."""
        if unripe := self._is_unripe(cell):
            slowness = 3 if self._world.name(cell) == "beetroots" else 1
            self._grow(cell, self._random.randint(2, 5) // slowness)
        return unripe

    def land_on(self, cell: BlockPos, fallen: float) -> None:
        """A player has come down on farmland."""
        if self._random.random() < fallen - 0.5:
            self._spoil(cell)

    def _is_unripe(self, cell: BlockPos) -> bool:
        name = self._world.name(cell)
        return name in RIPE_AT and self._number(cell, "age") < RIPE_AT[name]

    def _number(self, cell: BlockPos, name: str) -> int:
        return int(self._world.properties(cell)[name])

    def _pick(self, cell: BlockPos) -> None:
        self._waiting.remove(cell)
        if self._level.is_ticked(cell):
            if self._world.name(cell) == "farmland":
                self._soak_or_dry(cell)
            elif self._is_unripe(cell) and self._random.random() < self._chance_to_grow(cell):
                self._grow(cell, 1)
        self.watch(cell)

    def _grow(self, cell: BlockPos, stages: int) -> None:
        age = min(self._number(cell, "age") + stages, RIPE_AT[self._world.name(cell)])
        self._world.alter(cell, age=str(age))

    def _chance_to_grow(self, cell: BlockPos) -> float:
        """Best on wet farmland, in rows that other crops keep apart."""
        world, name, vigour = self._world, self._world.name(cell), 1.0
        for soil in cells_between(cell.offset(-1, -1, -1), cell.offset(1, -1, 1)):
            if world.name(soil) == "farmland":
                share = 1.0 if soil == cell.beside(Face.DOWN) else 0.25
                vigour += share * (3 if self._number(soil, "moisture") else 1)
        around = cells_between(cell.offset(-1, 0, -1), cell.offset(1, 0, 1))
        alike = [other for other in around if world.name(other) == name]
        if any(other.x != cell.x for other in alike) and any(other.z != cell.z for other in alike):
            vigour /= 2
        return (2 / 3 if name == "beetroots" else 1) / (25 // vigour + 1)

    def _soak_or_dry(self, cell: BlockPos) -> None:
        world, above, far = self._world, cell.beside(Face.UP), WATER_WITHIN
        near = cells_between(cell.offset(-far, 0, -far), cell.offset(far, 1, far))
        if self._level.rains_on(above.centre) or any(
            world.traits[world.get(each)] & WATER for each in near
        ):
            world.alter(cell, moisture=str(WET))
        elif moisture := self._number(cell, "moisture"):
            world.alter(cell, moisture=str(moisture - 1))
        elif world.name(above) not in world.game.block_tags["maintains_farmland"]:
            self._spoil(cell)

    def _spoil(self, cell: BlockPos) -> None:
        """Dirt is taller than farmland, so it lifts whoever stands there."""
        self._world.set(cell, self._world.blocks.state("dirt"))
        for player in self._level.players:
            if cell in player.box.cells():
                player.teleport(player.position._replace(y=cell.y + 1))
        neighbours.changed(self._level, cell)

"""Bee nests and hives: their bees, their honey, and the smoke that keeps the peace.

Harvesting is as in Paper's patch of `BeehiveBlock`. The smoke's reach is as published mods have it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from actors.game import BlockPos, Stack, Vec3
from actors.sim.server.actions import holding
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.compass import face_named
from actors.sim.server.entities import items
from actors.sim.server.entities.mobs.bees import Bee
from actors.sim.server.player import equipment
from actors.sim.server.terrain.base import Chunk

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

HIVES = ("bee_nest", "beehive")
FULL, MOST_BEES, COMBS = 5, 3, 3
TRIP_TICKS = 2400 + 600
"""For one level of honey: a bee's stay with its nectar, and our guess at the flight for more."""
SMOKE_RISES, HOME_WITHIN = 5, 20.0


def harvest(player: Player, cell: BlockPos, slot: int) -> bool:
    """A right click. False unless it took honey."""
    level, stack = player.level, player.slots[slot]
    is_full = int(level.world.properties(cell)["honey_level"]) == FULL
    if not (is_full and stack and stack.name in ("shears", "glass_bottle")):
        return False
    if stack.name == "shears":
        items.pop_from(level, cell, [Stack(level.game.items.named("honeycomb"), COMBS)])
        equipment.wear(player, slot, 1)
    else:
        holding.use_up(player, slot, stack, "honey_bottle")
    level.world.alter(cell, honey_level="0")
    if not level.hives.is_smoked(cell):
        front = cell.beside(face_named(level.world.properties(cell)["facing"]))
        level.hives.turn_out(cell, front, player)
    return True


class Hives:
    def __init__(self, level: Level) -> None:
        self.bees: dict[BlockPos, int] = {}
        """In each hive. One that is set or placed is empty."""
        self._level = level
        self._searched: set[Chunk] = set()

    def block_replaced(self, cell: BlockPos, name: str) -> None:
        if cell in self.bees:
            near = (p for p in self._level.players if p.can_reach(cell))
            self.turn_out(cell, cell, next(near, None))
            del self.bees[cell]
        if name in HIVES:
            self._watch(cell, 0)

    def populate(self, chunks: Iterable[Chunk]) -> None:
        """The nests that came with the terrain have bees."""
        for chunk in [chunk for chunk in chunks if chunk not in self._searched]:
            self._searched.add(chunk)
            for cell in self._level.world.find(chunk, "bee_nest"):
                if cell not in self.bees:
                    self._watch(cell, MOST_BEES)

    def with_room_near(self, point: Vec3) -> BlockPos | None:
        free = (cell for cell, bees in self.bees.items() if bees < MOST_BEES)
        near = (cell for cell in free if cell.centre.distance(point) <= HOME_WITHIN)
        return min(near, key=lambda cell: cell.centre.distance(point), default=None)

    def is_smoked(self, cell: BlockPos) -> bool:
        """Smoke gets through one block that lies right on the fire, and no other."""
        world = self._level.world
        for depth in range(1, SMOKE_RISES + 1):
            traits = world.traits[world.get(cell.offset(0, -depth, 0))]
            if traits & t.SOLID:
                return bool(
                    (traits | world.traits[world.get(cell.offset(0, -depth - 1, 0))]) & t.CAMPFIRE
                )
        return False

    def turn_out(self, cell: BlockPos, at: BlockPos, culprit: Player | None) -> None:
        for _ in range(self.bees.get(cell, 0)):
            bee = self._level.summon("bee", at.centre.offset(0.0, -0.3, 0.0)).ai
            if culprit and isinstance(bee, Bee):
                bee.anger(culprit)
            self.bees[cell] -= 1

    def _watch(self, cell: BlockPos, bees: int) -> None:
        self.bees[cell] = bees
        self._level.schedule(TRIP_TICKS // MOST_BEES, lambda: self._work(cell))

    def _work(self, cell: BlockPos) -> None:
        if cell not in self.bees:
            return
        level, bees, sky = self._level, self.bees[cell], self._level.server.sky
        flies = level.is_ticked(cell) and sky.is_day and not sky.is_raining
        if flies and level.random.randrange(MOST_BEES) < bees:
            honey = int(level.world.properties(cell)["honey_level"])
            level.world.alter(cell, honey_level=str(min(honey + 1, FULL)))
        self._watch(cell, bees)

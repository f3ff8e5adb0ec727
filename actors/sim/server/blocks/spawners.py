"""Monster spawners. The figures are from Paper's patch to BaseSpawner."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from actors.game import BlockPos, Box
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import obstacles
from actors.sim.server.blocks.world import Cell
from actors.sim.server.entities.mobs import spawn_rules
from actors.sim.server.entities.mobs.packs import summon
from actors.sim.server.entities.mobs.species import SPECIES
from actors.sim.server.entities.surroundings import touched
from actors.sim.server.terrain.base import Chunk, HasSpawners, Terrain

if TYPE_CHECKING:
    from actors.sim.server.level import Level

PLAYER_WITHIN, SPREAD, TRIES, MOST_NEAR = 16.0, 4, 4, 6
FIRST_TICKS, WAITS_TICKS = 20, (200, 800)
EVERY_TICKS = 10
"""Vanilla's tries again on the very next tick when nothing fitted."""


@attrs.define
class MonsterSpawner:
    kind: str
    ticks_left: int = FIRST_TICKS


class Spawners:
    def __init__(self, level: Level, terrain: Terrain) -> None:
        self.by_cell: dict[BlockPos, MonsterSpawner] = {}
        """The terrain's are added when a player first comes near. A bare block is empty."""
        self._level = level
        wanted = level.server.config.spawn_mobs is not False
        self._terrain = terrain if wanted and isinstance(terrain, HasSpawners) else None
        self._searched: set[Chunk] = set()

    def put(self, pos: Cell, kind: str) -> None:
        """Set the block too. A kind that is not simulated never comes."""
        self._level.set_block(pos, "spawner")
        self.by_cell[BlockPos(*pos)] = MonsterSpawner(kind)

    def block_replaced(self, cell: BlockPos) -> None:
        self.by_cell.pop(cell, None)

    def tick(self) -> None:
        level = self._level
        if level.server.tick % EVERY_TICKS or level.server.peaceful:
            return
        places = [each.position for each in level.players if each.alive and not each.spectator]
        for x, z in (place.cell.chunk for place in places):
            self._search([(x + dx, z + dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1)])
        for cell, spawner in self.by_cell.items():
            if any(place.distance(cell.centre) < PLAYER_WITHIN for place in places):
                spawner.ticks_left -= EVERY_TICKS
                if spawner.ticks_left <= 0 and self._spawn(cell, spawner.kind):
                    spawner.ticks_left = level.random.randrange(*WAITS_TICKS)

    def _search(self, chunks: list[Chunk]) -> None:
        world = self._level.world
        for chunk in chunks:
            if self._terrain and chunk not in self._searched and world.is_ready(chunk):
                self._searched.add(chunk)
                for cell in world.find(chunk, "spawner"):
                    if kind := self._terrain.spawner_kind(cell):
                        self.by_cell.setdefault(cell, MonsterSpawner(kind))

    def _spawn(self, cell: BlockPos, kind: str) -> bool:
        """Whether it now waits: some came, or there are enough."""
        if kind not in SPECIES:
            return True
        level, random, size = self._level, self._level.random, self._level.game.entities.named(kind)
        around = Box(*cell, *cell.offset(1, 1, 1)).grown(SPREAD, SPREAD, SPREAD)
        near = before = sum(each.type is size for each in level.entities.touching(around))
        for _ in range(TRIES):
            if near >= MOST_NEAR:
                return True
            x, z = (SPREAD * (random.random() - random.random()) for _ in "xz")
            feet = cell.centre.offset(x, random.randint(-1, 1) - 0.5, z)
            box = Box(*feet, *feet.offset(0.0, size.height, 0.0))
            box = box.grown(size.width / 2, 0.0, size.width / 2)
            if obstacles(level.world, box) or touched(level.world, box) & (t.WATER | t.LAVA):
                continue
            if not SPECIES[kind].hostile or spawn_rules.bears_the_light(level, kind, feet.cell):
                near += summon(level, kind, feet, natural=True).alive
        return near > before

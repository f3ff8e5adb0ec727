"""The animals that come with new land, and that are still there when a player comes back."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from actors.game import BlockPos, Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.entities.mobs.species import SPECIES
from actors.sim.server.terrain.base import Chunk

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.level import Level

CHANCE, TRIES, SCATTER = 0.1, 4, 5
_KINDS = {
    name: each.spawn_weight
    for name, each in SPECIES.items()
    if each.spawn_weight and not (each.hostile or each.swims)
}


class Herds:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._generated: set[Chunk] = set()
        self._unloaded = defaultdict[Chunk, list[tuple[str, Vec3]]](list)

    def unload(self, mob: Mob) -> None:
        if mob.name in _KINDS:
            self._unloaded[mob.position.cell.chunk].append((mob.name, mob.position))

    def load(self, chunks: list[Chunk]) -> Iterator[tuple[str, Vec3]]:
        """The animals that are yet to appear in these."""
        for chunk in chunks:
            yield from self._unloaded.pop(chunk, ())
            if chunk not in self._generated:
                self._generated.add(chunk)
                yield from self._generate(chunk)

    def _generate(self, chunk: Chunk) -> Iterator[tuple[str, Vec3]]:
        """Pumpkin's `spawn_mobs_for_chunk_generation`, with the chance that most biomes have."""
        dice = random.Random(f"{self._level.server.config.seed} herds {chunk}")
        while dice.random() < CHANCE:
            (name,) = dice.choices(list(_KINDS), list(_KINDS.values()))
            x, z = start = [16 * along + dice.randrange(16) for along in chunk]
            for _ in range(SPECIES[name].pack):
                for _ in range(TRIES):
                    ground = self._ground(x, z)
                    x, z = (at + dice.randrange(SCATTER) - dice.randrange(SCATTER) for at in (x, z))
                    if (x >> 4, z >> 4) != chunk:
                        x, z = start
                    if self._level.world.name(ground) in SPECIES[name].spawns_on:
                        yield name, ground.centre.offset(0.0, 0.5, 0.0)
                        break

    def _ground(self, x: int, z: int) -> BlockPos:
        """Under any leaves."""
        world = self._level.world
        cell = BlockPos(x, world.roof(x, z), z)
        while cell.y > world.min_y and (
            world.name(cell).endswith("_leaves")
            or not world.traits[world.get(cell)] & (t.SOLID | t.WATER)
        ):
            cell = cell.offset(0, -1, 0)
        return cell

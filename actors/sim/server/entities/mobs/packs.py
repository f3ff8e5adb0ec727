"""Packs at random places: which kind, and whether each one may stand where it would.

As in Pumpkin's natural_spawner.rs.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from actors.game import BlockPos, Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import obstacles
from actors.sim.server.entities.mobs import spawn_rules, spawn_tables
from actors.sim.server.entities.mobs.mob import VANISHES_BEYOND, Mob
from actors.sim.server.entities.mobs.spawn_tables import Pack
from actors.sim.server.entities.mobs.species import SPECIES
from actors.sim.server.terrain.base import Chunk

if TYPE_CHECKING:
    from actors.sim.server.level import Level

SURFACE_TRIES = 0.2
"""Ours, not vanilla's: without them, caves hold most of the cap and many nights are quiet."""
NEAREST = 24.0
GROUPS, MOST_AT_ONCE, SCATTER = 3, 4, 6
_UNFIT = t.SOLID | t.WATER | t.HARMFUL


def summon(level: Level, name: str, position: Vec3, *, natural: bool = False) -> Mob:
    """A natural one that turns out too large for the place is not `alive`."""
    if name not in SPECIES:
        raise ValueError(f"no mob {name!r} is simulated; there are {', '.join(SPECIES)}")
    if SPECIES[name].hostile and level.server.peaceful:
        raise ValueError(f"no {name} exists on peaceful difficulty")
    mob = Mob(level, SPECIES[name], position, natural)
    if natural:
        mob.ai.vary()
    if not (natural and obstacles(level.world, mob.box)):
        level.entities.add(mob)
    else:
        mob.vanish()
    return mob


def fill(level: Level, chunks: list[Chunk], room: int, *, hostile: bool) -> None:
    """One try for each chunk, while there is `room` under the cap."""
    world, random = level.world, level.random
    for _ in chunks:
        if room <= 0:
            return
        x, z = (16 * along + random.randrange(16) for along in random.choice(chunks))
        surface = world.roof(x, z) + 1
        anywhere = hostile and (random.random() >= SURFACE_TRIES or level.rules.has_ceiling)
        start = BlockPos(x, random.randint(world.min_y, surface) if anywhere else surface, z)
        if not world.traits[world.get(start)] & t.OPAQUE:
            packs = spawn_tables.monsters_at(level, start) if hostile else spawn_tables.ANIMALS
            room -= _spawn(level, start, packs)


def _spawn(level: Level, start: BlockPos, packs: Sequence[Pack]) -> int:
    random, spawned = level.random, 0
    for pack in random.choices(packs, [each.weight for each in packs], k=GROUPS):
        cell, species = start, SPECIES[pack.name]
        for _ in range(random.randint(pack.least, pack.most) if pack.least else pack.most):
            x, z = (random.randrange(SCATTER) - random.randrange(SCATTER) for _ in "xz")
            cell = cell.offset(x, 0, z)
            if spawned >= MOST_AT_ONCE or not (species.swims or has_room(level, cell)):
                continue
            feet = cell.centre.offset(0.0, -0.5, 0.0)
            if is_in_range(level, feet) and spawn_rules.suits(level, species, cell):
                spawned += summon(level, species.name, feet, natural=True).alive
                if species.name == "ghast":  # Its `limit_per_chunk` is 1.
                    return spawned
    return spawned


def is_in_range(level: Level, feet: Vec3) -> bool:
    chunk, players = feet.cell.chunk, level.players
    gap = min(feet.distance(player.position) for player in players)
    loaded = any(chunk in player.view.sent for player in players)
    at_spawn = level.is_overworld and feet.distance(level.server.spawn_point) <= NEAREST
    return loaded and NEAREST < gap <= VANISHES_BEYOND and not at_spawn


def has_room(level: Level, cell: BlockPos) -> bool:
    world, (x, y, z) = level.world, cell
    if not world.is_ready(cell.chunk) or world.traits[world.get(cell)] & _UNFIT:
        return False
    below = world.get((x, y - 1, z))
    is_floor = world.traits[below] & t.OPAQUE or world.blocks.of_state(below).name == "soul_sand"
    return bool(is_floor) and not world.traits[world.get((x, y + 1, z))] & _UNFIT

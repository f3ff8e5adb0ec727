"""The ground and the light that each species needs. Weights are from the game's biomes."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from actors.game import BlockPos
from actors.sim.server.blocks.light import FULL
from actors.sim.server.dimensions import NETHER
from actors.sim.server.entities.mobs.spawn_tables import SPAWN_COSTS
from actors.sim.server.entities.mobs.species import Species
from actors.sim.server.sky import DAY_TICKS

if TYPE_CHECKING:
    from actors.sim.server.level import Level

SEA_LEVEL = 63
BARREN = ("bedrock", "magma_block")
_NETHER_LIGHT, _ANIMALS_NEED_LIGHT, _GHASTS_ONE_IN = 7, 9, 20
_GUARDIANS_ONE_IN = 20
_MOST_LIGHT = dict.fromkeys(("blaze", "silverfish", "piglin", "zombified_piglin"), 11)
_ANY_LIGHT = ("ghast", "hoglin", "magma_cube")
_OFF_WART = ("piglin", "zombified_piglin", "hoglin")
"""These three are from memory."""
_SLIME_CHUNKS_BELOW, _SWAMP_HEIGHTS, _SLIME_SALT = 40, range(51, 70), 987234911
_MOON = (1.0, 0.75, 0.5, 0.25, 0.0, 0.25, 0.5, 0.75)
_FISH = {
    "river": {"salmon": 5},
    "frozen_river": {"salmon": 5},
    "ocean": {"cod": 10},
    "cold_ocean": {"cod": 15, "salmon": 15},
    "frozen_ocean": {"salmon": 15},
    "lukewarm_ocean": {"cod": 15, "pufferfish": 5, "tropical_fish": 25},
    "warm_ocean": {"pufferfish": 15, "tropical_fish": 25},
}
SCHOOLS = {"salmon": (1, 5), "cod": (3, 6), "pufferfish": (1, 3), "tropical_fish": (8, 8)}


def suits(level: Level, species: Species, cell: BlockPos) -> bool:
    name, ground = species.name, level.world.name(cell.offset(0, -1, 0))
    if name == "slime":
        return suits_slime(level, cell)
    if name == "guardian":
        return _suits_guardian(level, cell)
    if name == "drowned" and not suits_drowned(level, cell):
        return False
    if not species.hostile:
        return ground in species.spawns_on and level.light.at(cell) >= _ANIMALS_NEED_LIGHT
    if name == "ghast" and level.random.randrange(_GHASTS_ONE_IN):
        return False
    if (name in _OFF_WART and ground == "nether_wart_block") or _is_over_budget(level, cell):
        return False
    is_barren = ground == "bedrock" if species.fireproof else ground in BARREN
    return bears_the_light(level, name, cell) and not is_barren


def bears_the_light(level: Level, monster: str, cell: BlockPos) -> bool:
    if monster in _MOST_LIGHT:
        return level.light.at(cell, _MOST_LIGHT[monster]) <= _MOST_LIGHT[monster]
    return monster in _ANY_LIGHT or _is_dark_enough(level, cell)


def _is_over_budget(level: Level, cell: BlockPos) -> bool:
    """Pumpkin's `PotentialCalculator`: each mob's charge falls off with its distance."""
    if level.name != NETHER or (biome := level.world.biome(cell)) not in SPAWN_COSTS:
        return False
    (charge, budget), middle = SPAWN_COSTS[biome], cell.centre
    charged = (m.position for m in level.mobs if level.world.biome(m.position.cell) == biome)
    return charge * sum(charge / middle.distance(at) for at in charged) > budget


def _is_dark_enough(level: Level, cell: BlockPos) -> bool:
    """Pumpkin's `is_dark_enough_to_spawn`, with the limits of the game's dimension types."""
    light, roll = level.light, level.random.randrange
    if level.name == NETHER:
        return light.block(cell, _NETHER_LIGHT) <= _NETHER_LIGHT
    most_sky_light = min(roll(32), roll(8) + level.server.sky.darkness)
    is_shaded = most_sky_light >= FULL or light.sky(cell, most_sky_light) <= most_sky_light
    return is_shaded and not light.block(cell)


def fish_of(biome: str) -> dict[str, int]:
    """Each kind, with its weight."""
    return _FISH.get(biome.removeprefix("deep_"), {})


def suits_drowned(level: Level, cell: BlockPos) -> bool:
    """Given the dark. The odds are from memory."""
    world = level.world
    if any(world.name(cell.offset(0, y, 0)) != "water" for y in (-1, 0)):
        return False
    if world.biome(cell).endswith("river"):
        return level.random.randrange(15) == 0
    return cell.y < SEA_LEVEL - 5 and level.random.randrange(40) == 0


def _suits_guardian(level: Level, cell: BlockPos) -> bool:
    """In any light, but seldom under the open sky. From memory."""
    world, (x, y, z) = level.world, cell
    if any(world.name((x, y - down, z)) != "water" for down in (0, 1)):
        return False
    is_open = all(world.name((x, above, z)) == "water" for above in range(y, SEA_LEVEL))
    is_lucky = not is_open or level.random.randrange(_GUARDIANS_ONE_IN) == 0
    return is_lucky and level.is_inside("monument", cell)


def suits_slime(level: Level, cell: BlockPos) -> bool:
    """Paper's patch to Slime. In a slime chunk the light does not matter."""
    random, server = level.random, level.server
    if cell.y in _SWAMP_HEIGHTS and level.world.biome(cell).endswith("swamp"):
        moon = _MOON[server.sky.day_time // DAY_TICKS % len(_MOON)]
        return random.random() < moon / 2 and level.light.at(cell) <= random.randrange(8)
    is_deep = cell.y < _SLIME_CHUNKS_BELOW
    return is_deep and is_slime_chunk(server.config.seed, *cell.chunk) and not random.randrange(10)


@functools.lru_cache(1024)
def is_slime_chunk(seed: int, x: int, z: int) -> bool:
    """Pumpkin's `seed_slime_chunk`, and the first number below 10 from Java's generator."""

    def int32(value: int) -> int:
        return (value + 2**31) % 2**32 - 2**31

    seed += int32(x * x * 4987142) + int32(x * 5947611) + int32(z * z) * 4392871 + int32(z * 389711)
    state = ((seed ^ _SLIME_SALT ^ 0x5DEECE66D) * 0x5DEECE66D + 11) % 2**48
    return (state >> 17) % 10 == 0

"""What spawns where, from the game's biomes and its structures (26.2)."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from actors.game import BlockPos
from actors.sim.server.dimensions import END
from actors.sim.server.entities.mobs.species import SPECIES

if TYPE_CHECKING:
    from actors.sim.server.level import Level


class Pack(NamedTuple):
    name: str
    weight: int
    most: int = 4
    least: int = 0
    """Nothing for a pack that is always the same size."""


_USUAL = [(each, Pack(each.name, each.spawn_weight, each.pack)) for each in SPECIES.values()]
ANIMALS = tuple(pack for each, pack in _USUAL if not (each.hostile or each.swims))
_FORTRESS = (
    *(Pack("blaze", 10, 3, 2), Pack("zombified_piglin", 5), Pack("wither_skeleton", 8, 5)),
    *(Pack("skeleton", 2, 5), Pack("magma_cube", 3)),
)
_NETHER: Mapping[str, Sequence[Pack]] = MappingProxyType(
    {
        "nether_wastes": (
            *(Pack("ghast", 50), Pack("zombified_piglin", 100), Pack("magma_cube", 2)),
            *(Pack("enderman", 1), Pack("piglin", 15)),
        ),
        "soul_sand_valley": (Pack("skeleton", 20, 5), Pack("ghast", 50), Pack("enderman", 1)),
        "crimson_forest": (
            *(Pack("zombified_piglin", 1, 4, 2), Pack("hoglin", 9, 4, 3), Pack("piglin", 5, 4, 3)),
        ),
        "warped_forest": (Pack("enderman", 1),),
        "basalt_deltas": (Pack("ghast", 40, 1), Pack("magma_cube", 100, 5, 2)),
    }
)
SPAWN_COSTS = MappingProxyType({"soul_sand_valley": (0.7, 0.15), "warped_forest": (1.0, 0.12)})
"""The charge of each monster there, and the budget: these keep the two biomes thinly peopled."""


def monsters_at(level: Level, cell: BlockPos) -> Sequence[Pack]:
    biome = level.world.biome(cell)
    if level.is_overworld:
        in_monument = biome.endswith("ocean") and level.is_inside("monument", cell)
        return (Pack("guardian", 1, 4, 2),) if in_monument else _of_overworld(biome)
    if level.name == END:
        return (Pack("enderman", 10),)
    in_fortress = level.is_inside("fortress", cell)
    return _FORTRESS if in_fortress else _NETHER.get(biome, _NETHER["nether_wastes"])


@functools.cache
def _of_overworld(biome: str) -> Sequence[Pack]:
    drowned = 100 if biome == "river" else 5 if biome.endswith(("ocean", "river")) else 0
    packs = (pack for each, pack in _USUAL if each.hostile)
    return [pack._replace(weight=drowned) if pack.name == "drowned" else pack for pack in packs]

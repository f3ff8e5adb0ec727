"""Telling a chest that the world generator made from one that somebody uses.

It must stand in a structure that we know, with nothing made near it that the structure lacks.
In doubt it is somebody's.
"""

import fnmatch
from collections import Counter
from collections.abc import Iterable, Mapping

import attrs
import numpy as np

from actors.game import BlockPos, GameData, Stack, structures
from actors.game.finds import finds_of
from actors.gate.materials import Material, materials_of
from actors.gate.structures import stands_at
from actors.world import World
from actors.world.limits import Area
from actors.world.slots import totals_of

_AROUND, _BELOW, _ABOVE = 7, 3, 6
_A_PLAYERS_REACH = 6.0
_WITH_DOUBLE_CHESTS = ("bastion",)
_ANY_CHEST_MAY_HOLD, _TIMES_THE_AVERAGE = 24, 20
"""Of one item. More than both together is somebody's hoard."""
_TRAPS = ("_pressure_plate", "tripwire")


@attrs.frozen
class Structure:
    name: str
    tables: tuple[str, ...]
    """Its chests' loot tables. Which one a chest has cannot be seen."""
    signs: Mapping[str, int]
    """The fewest blocks of each pattern that stand near."""
    built_of: str
    """Patterns for all its blocks that nature does not make."""
    chests: int = 1
    sunken: bool = False
    sought_for: str = ""
    """Patterns for the loot that is worth a search for it. It is then in `game.structures`,
    unless it has a `depth`."""
    depth: int | None = None
    """The y of the caves that are walked in search of it."""

    @property
    def dimension(self) -> str:
        look = structures.STRUCTURES.get(self.name)
        return look.dimension if look else "overworld"

    def loot(self, game: GameData) -> Mapping[str, float]:
        """How many of each item a chest holds on average."""
        tables = [finds_of(game.version)[f"chests/{name}"] for name in self.tables]
        items = sorted({item for table in tables for item in table})
        return {item: sum(table.get(item, 0) for table in tables) / len(tables) for item in items}


STRUCTURES = (
    Structure(
        "dungeon",
        ("simple_dungeon",),
        {"spawner": 1, "mossy_cobblestone": 12},
        "*cobblestone",
        chests=2,
        sought_for="beetroot_seeds",
        depth=-16,
    ),
    Structure(
        "ruined portal",
        ("ruined_portal",),
        {"netherrack": 8, "*obsidian": 4, "crying_obsidian": 1},
        "*stone_brick* *stone_slab crying_obsidian gold_block iron_bars *chain *_leaves",
    ),
    Structure(
        "stronghold",
        ("stronghold_corridor", "stronghold_crossing", "stronghold_library"),
        {"infested_stone_bricks": 3, "mossy_stone_bricks": 20, "cracked_stone_bricks": 10},
        structures.STRUCTURES["stronghold"].built_of,
        chests=2,
    ),
    Structure(
        "shipwreck",
        ("shipwreck_supply", "shipwreck_treasure", "shipwreck_map"),
        {"*_planks": 12, "*_stairs": 4},
        "*_planks *oak_stairs spruce_stairs jungle_stairs *oak_slab spruce_slab jungle_slab "
        "*_fence *_trapdoor *_door",
        chests=3,
        sunken=True,
    ),
    Structure(
        "desert pyramid",
        ("desert_pyramid",),
        {"tnt": 9, "stone_pressure_plate": 1, "chiseled_sandstone": 4},
        "*sandstone* tnt stone_pressure_plate",
        chests=4,
    ),
    Structure(
        "jungle temple",
        ("jungle_temple",),
        {"mossy_cobblestone": 30, "tripwire_hook": 1, "dispenser": 1},
        "*cobblestone* chiseled_stone_bricks tripwire* dispenser lever redstone_wire repeater "
        "sticky_piston piston_head",
        chests=2,
    ),
    Structure(
        "end_city",
        ("end_city_treasure",),
        {"purpur_block": 40},
        structures.STRUCTURES["end_city"].built_of,
        chests=2,
        sought_for="spire_*_template",
    ),
    Structure(
        "fortress",
        ("nether_bridge",),
        {"nether_bricks": 100},
        "nether_brick* blackstone",
        chests=3,
        sought_for="rib_*_template iron_horse_armor golden_horse_armor diamond_horse_armor "
        "copper_horse_armor",
    ),
    Structure(
        "bastion",
        ("bastion_other", "bastion_bridge", "bastion_hoglin_stable", "bastion_treasure"),
        {"*blackstone*": 60},
        structures.STRUCTURES["bastion"].built_of,
        chests=6,
        sought_for="netherite_upgrade_* snout_* gilded_blackstone piglin_banner_* *_pigstep",
    ),
)


def structure_of(world: World, chest: BlockPos) -> Structure | None:
    """The one that a wild chest belongs to. None for any other block or chest."""
    terrain, claims, area = world.terrain, world.claims, _around(chest)
    if terrain.block(chest).name != "chest" or claims.at(chest) or claims.store_at(chest):
        return None
    players = (each for each in world.entities if each.type.name == "player")
    if any(each.position.distance(chest.centre) <= _A_PLAYERS_REACH for each in players):
        return None
    placed = [claim for _, claim in claims.within(area)]
    if not all(claim.ours for claim in placed):
        return None
    near, made = Counter[str](), set[str]()
    states, counts = np.unique(terrain.region(area.low, area.high), return_counts=True)
    for state, count in zip(states.tolist(), counts.tolist(), strict=True):
        near[name := terrain.blocks.of_state(state).name] += count
        if materials_of(world.game)[state] >= Material.MASONRY or name == "unloaded":
            made.add(name)
    near -= Counter(claim.block for claim in placed)
    made = made.intersection(near) - {"chest"}
    return next((each for each in STRUCTURES if _fits(world, chest, each, near, made)), None)


def _fits(
    world: World, chest: BlockPos, structure: Structure, near: Counter[str], made: set[str]
) -> bool:
    def count(pattern: str) -> int:
        return sum(near[name] for name in fnmatch.filter(near, pattern))

    terrain = world.terrain
    if structure.dimension != world.dimension_type:
        return False
    if len(terrain.halves(chest)) > 1 and structure.name not in _WITH_DOUBLE_CHESTS:
        return False
    is_wet = terrain.blocks.is_water[terrain.state(*chest)]
    if structure.sunken and not (is_wet and "ocean" in (terrain.biome_at(chest) or "")):
        return False
    own = {name for each in structure.built_of.split() for name in fnmatch.filter(made, each)}
    has_signs = all(count(pattern) >= least for pattern, least in structure.signs.items())
    if not (has_signs and made == own and near["chest"] <= structure.chests):
        return False
    look = structures.STRUCTURES.get(structure.name) if structure.sought_for else None
    return look is None or stands_at(world, chest, look)


def is_untouched(game: GameData, structure: Structure, contents: Iterable[Stack | None]) -> bool:
    """Whether its loot table could have put all that there. Anything else, a player has."""
    loot, stacks = structure.loot(game), [*filter(None, contents)]
    totals = totals_of(stacks)
    return all(
        stack.name in (*loot, "map")
        and totals[stack.name] <= _ANY_CHEST_MAY_HOLD + _TIMES_THE_AVERAGE * loot.get(stack.name, 0)
        and not stack.repair_cost
        and (not stack.custom_name or "map" in stack.name)
        for stack in stacks
    )


def traps_by(world: World, chest: BlockPos) -> tuple[Area, ...]:
    """Where not to step."""
    area, blocks = _around(chest), world.game.blocks
    is_trap = blocks.flags({block.name for block in blocks if block.name.endswith(_TRAPS)})
    found = np.argwhere(is_trap[world.terrain.region(area.low, area.high)]).tolist()
    cells = [area.low.offset(x, y, z) for y, z, x in found]
    return tuple(Area(cell.offset(0, -1, 0), cell.offset(0, 1, 0)) for cell in cells)


def _around(chest: BlockPos) -> Area:
    return Area(chest.offset(-_AROUND, -_BELOW, -_AROUND), chest.offset(_AROUND, _ABOVE, _AROUND))

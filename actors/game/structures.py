"""What each generated structure looks like. Blocks are named by shell patterns, between spaces."""

import fnmatch
import functools
from collections.abc import Mapping
from types import MappingProxyType

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game.biomes import spoken
from actors.game.blocks import Blocks


@attrs.frozen(kw_only=True, eq=False)
class Structure:
    name: str
    dimension: str
    marks: str
    """The blocks by which one knows it at sight. No two structures of a dimension share one."""
    evidence: Mapping[str, int]
    """The fewest of each that stand within `NEAR` of any part of it."""
    built_of: str
    """All its blocks that nature does not make."""
    floors: str
    """What one walks on inside it. With none, it is only looked at from afar."""
    walls: str = ""
    """What a route may dig of it. With none, the gate does not call it wild."""
    telltale: str = ""
    """A block of it that no player can come by. With none, it must have few foreign ones."""
    is_massive: bool = False
    """It has solid piers of its `marks`, which no player would spend so many blocks on."""
    also: tuple[str, ...] = ()
    """Other names."""
    sight: int = 96
    """From how far it is made out. The Nether's fog ends here."""
    heart: int = 10_000
    """What it hides is usually within so many steps of the way in, so those are walked first."""
    spacing: int = 192
    """Between the rings of a search: its own width, and how far one usually sees to each side."""
    biomes: tuple[str, ...] = ()
    """Where alone it stands, if those are few enough to be searched for first."""


NEAR = 24
_STONE_BRICKS = "stone_bricks mossy_stone_bricks cracked_stone_bricks"
_STRONGHOLD = Structure(
    name="stronghold",
    dimension="overworld",
    marks=_STONE_BRICKS,
    evidence={"mossy_stone_bricks": 40, "cracked_stone_bricks": 25, "infested_stone_bricks": 6},
    built_of=f"{_STONE_BRICKS} infested_stone_bricks stone_brick_stairs stone_brick_slab "
    "smooth_stone_slab cobblestone cobblestone_stairs oak_planks oak_fence oak_door iron_door "
    "iron_bars stone_button ladder bookshelf torch wall_torch chest cobweb spawner end_portal*",
    floors="*stone_brick* smooth_stone_slab cobblestone_stairs",
    walls=f"{_STONE_BRICKS} iron_door iron_bars cobweb",
    telltale="infested_stone_bricks",
    sight=64,
    heart=64,
)
STRUCTURES: Mapping[str, Structure] = MappingProxyType(
    {
        each.name: each
        for each in (
            Structure(
                name="end_city",
                dimension="the_end",
                marks="purpur_block purpur_pillar",
                evidence={
                    "purpur_block": 150,
                    "purpur_pillar": 12,
                    "end_stone_bricks": 20,
                    "magenta_stained_glass": 4,
                },
                built_of="purpur_* end_stone_bricks magenta_stained_glass magenta_wall_banner "
                "end_rod chest ender_chest ladder brewing_stand dragon_wall_head",
                floors="purpur_*",
                walls="purpur_* end_stone_bricks magenta_stained_glass",
                also=("end_cities",),
                sight=160,
                spacing=256,
            ),
            Structure(
                name="fortress",
                dimension="the_nether",
                marks="nether_bricks",
                evidence={"nether_bricks": 500},
                built_of="nether_bricks nether_brick_fence nether_brick_stairs nether_wart chest "
                "spawner",
                floors="nether_bricks nether_brick_stairs",
                walls="nether_bricks nether_brick_fence",
                is_massive=True,
                also=("nether_fortress",),
            ),
            Structure(
                name="bastion",
                dimension="the_nether",
                marks="polished_blackstone_bricks cracked_polished_blackstone_bricks",
                evidence={
                    "polished_blackstone_bricks": 300,
                    "cracked_polished_blackstone_bricks": 40,
                    "blackstone": 300,
                },
                built_of="*blackstone* polished_basalt gold_block *chain lantern quartz_block "
                "smooth_quartz* nether_wart chest spawner",
                floors="*polished_blackstone* gilded_blackstone",
                walls="polished_blackstone_bricks cracked_polished_blackstone_bricks",
                also=("bastion_remnant", "piglin_bastion"),
            ),
            Structure(
                name="village",
                dimension="overworld",
                marks="dirt_path smooth_sandstone bell",
                evidence={"dirt_path smooth_sandstone": 30, "bell": 1},
                built_of="",
                floors="dirt_path smooth_sandstone",
            ),
            Structure(
                name="monument",
                dimension="overworld",
                marks="prismarine_bricks",
                evidence={"prismarine_bricks": 200, "prismarine": 200, "sea_lantern": 2},
                built_of="*prismarine* sea_lantern",
                floors="",
                also=("ocean_monument",),
                sight=64,
                biomes=("deep_ocean", "deep_cold_ocean", "deep_lukewarm_ocean"),
            ),
            _STRONGHOLD,
            attrs.evolve(
                _STRONGHOLD,
                name="portal_room",
                marks="end_portal_frame",
                evidence={"end_portal_frame": 12},
                walls="",
                also=("end_portal", "end_portal_room"),
            ),
        )
    }
)


@functools.lru_cache(maxsize=512)
def matching(blocks: Blocks, patterns: str) -> frozenset[str]:
    names = list(blocks.by_name)
    return frozenset(name for each in patterns.split() for name in fnmatch.filter(names, each))


@functools.lru_cache(maxsize=512)
def flags_of(blocks: Blocks, patterns: str) -> NDArray[np.bool_]:
    """Indexed by state."""
    return blocks.flags(matching(blocks, patterns))


def structure_meant(typed: str) -> Structure | None:
    name = spoken(typed)
    spellings = {name, name.removesuffix("s"), name.removesuffix("es")}
    return next((s for s in STRUCTURES.values() if spellings & {s.name, *s.also}), None)

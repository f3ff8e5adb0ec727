"""What covers and grows in each biome.

Counts, rarities and spreads are those of the game's `worldgen/biome` and `placed_feature` files
for 26.2, as Pumpkin has them. A count that the game draws from noise is its average here.
"""

from collections.abc import Mapping
from enum import Enum, auto

from attrs import evolve, frozen

from actors.sim.server.terrain.climate import Biome


class Bed(Enum):
    """Where a plant can stand."""

    SOIL = auto()
    SHADE = auto()
    DRY = auto()
    SAND = auto()
    BANK = auto()
    WATER = auto()
    SEA_FLOOR = auto()


@frozen(eq=False)
class Patch:
    """As in the game, each try is at a random height too, so most of them fail."""

    plants: tuple[str, ...]
    """Each is its blocks from the bottom up, with commas between."""
    per_chunk: float
    tries: int
    bed: Bed = Bed.SOIL
    spread: int = 7
    mixed: bool = True
    """Otherwise one patch is of one plant."""
    under_trees: bool = False
    """Otherwise a patch whose middle is under a crown starts on top of that, and fails."""


@frozen
class Flora:
    patches: tuple[Patch, ...] = ()
    per_chunk: float = 0
    """Tries for one of `shapes`."""
    shapes: Mapping[str, float] = {}
    """Names in `shapes.SHAPES`, with their weights."""
    nests: float = 0
    """The share of trees that have a bee nest."""
    soil: str = ""
    """From the top down, if not grass on dirt."""
    bed: str = ""
    """Likewise under water, if not sand, gravel and clay."""


def _tall(*names: str) -> tuple[str, ...]:
    return tuple(f"{name} half=lower,{name} half=upper" for name in names)


def _stalks(block: str, heights: tuple[int, ...], *top: str) -> tuple[str, ...]:
    return tuple(",".join([block] * height + list(top)) for height in heights)


def _often(patch: Patch, per_chunk: float) -> Patch:
    return evolve(patch, per_chunk=per_chunk)


def _grass(per_chunk: float, ferns: int = 0) -> Patch:
    """`ferns` in every four."""
    plants = ("fern",) * ferns + ("short_grass",) * (4 - ferns)
    return Patch(plants, per_chunk, 32, under_trees=True)


_TULIPS = tuple(f"{colour}_tulip" for colour in ("red", "orange", "white", "pink"))
_OF_FIELDS = ("poppy", "azure_bluet", "oxeye_daisy", "cornflower")
_FLOWERS = Patch(("poppy", "poppy", "dandelion"), 1 / 32, 64)
_PLAINS_FLOWERS = (
    Patch(("dandelion",) * 8 + _OF_FIELDS, 4 / 32, 64, spread=6),
    # In the game they fill the few places where a noise is below -0.8.
    Patch(_TULIPS, 0.02 * 15 / 32, 64, spread=6),
)
_FOREST_FLOWERS = Patch(
    (*_tall("lilac", "rose_bush", "peony"), "lily_of_the_valley"), 1 / 35, 96, mixed=False
)
_ALL_FLOWERS = ("dandelion", "allium", "lily_of_the_valley", *_OF_FIELDS, *_TULIPS)
_TALL_GRASS = Patch(_tall("tall_grass"), 7 / 32, 96)
_BROWN = Patch(("brown_mushroom",), 1 / 256, 96, Bed.SHADE)
_RED = Patch(("red_mushroom",), 1 / 512, 96, Bed.SHADE)
_CANE = Patch(_stalks("sugar_cane", (2, 2, 2, 3, 3, 4)), 1 / 6, 20, Bed.BANK, spread=4)
_PUMPKINS = Patch(("pumpkin",), 1 / 300, 96)
_BUSHES = Patch(("bush",), 1 / 4, 24, spread=5)
_FIREFLIES = Patch(("firefly_bush",), 1 / 8, 20, spread=4)
_LITTER = Patch(("leaf_litter",), 2, 32, under_trees=True)
_WILDFLOWERS = Patch(("wildflowers flower_amount=3",), 3 / 2, 64, spread=6)
_BERRIES = Patch(("sweet_berry_bush age=3",), 1 / 32, 96, under_trees=True)
_LARGE_FERNS = Patch(_tall("large_fern"), 1 / 5, 96)
_MELONS = Patch(("melon",), 1 / 6, 64)
_BAMBOO = Patch(
    _stalks(
        "bamboo age=1", (3, 6, 9, 12), "bamboo age=1 leaves=small", "bamboo age=1 leaves=large"
    ),
    1 / 4,
    1,
    spread=0,
    under_trees=True,
)
_CACTI = Patch(
    (*_stalks("cactus", (1, 1, 1, 2, 2, 3)), *_stalks("cactus", (1, 2), "cactus_flower")),
    1 / 6,
    10,
    Bed.SAND,
)
_DEAD_BUSHES = Patch(("dead_bush",), 1, 4, Bed.DRY, under_trees=True)
_DRY_GRASS = Patch(("short_dry_grass", "tall_dry_grass"), 1 / 3, 64, Bed.DRY)
_LILY_PADS = Patch(("lily_pad",), 4, 10, Bed.WATER, under_trees=True)
_SEAGRASS = Patch(("seagrass", "seagrass", *_tall("tall_seagrass")), 4, 12, Bed.SEA_FLOOR)
_KELP = Patch(_stalks("kelp_plant", (1, 3, 5, 7, 9), "kelp age=21"), 1 / 2, 40, Bed.SEA_FLOOR)
_PICKLES = Patch(
    tuple(f"sea_pickle pickles={count}" for count in (1, 2, 3, 4)), 1 / 16, 20, Bed.SEA_FLOOR
)

_USUAL = (_BROWN, _RED, _CANE, _PUMPKINS)
_SPARSE = (*_USUAL, _FLOWERS, _grass(1))
_PLAINS = (*_USUAL, *_PLAINS_FLOWERS, _TALL_GRASS, _BUSHES, _grass(5))  # Half, as in real saves.
_FOREST = (*_USUAL, _FLOWERS, _FOREST_FLOWERS, _grass(2))
_TAIGA = (_often(_BROWN, 1 / 4), _often(_RED, 1 / 256), _CANE, _PUMPKINS, _FLOWERS, _LARGE_FERNS)
_JUNGLE = (*_USUAL, _often(_FLOWERS, 1 / 16), _grass(25, ferns=1))
_JUNGLE_TREES = {"oak": 10, "jungle_bush": 45, "giant_jungle": 15, "jungle": 30}
_DARK_TREES = {"brown_mushroom": 2.5, "red_mushroom": 5, "dark_oak": 62, "birch": 6, "oak": 24}
_SPRUCE = {"spruce": 1}
_SAND, _GRAVEL = "sand " * 4 + "sandstone " * 3, "gravel stone stone stone"

IN_THE_WOOD: Mapping[int, Flora] = {
    Biome.FOREST: Flora((_BROWN, _RED, _CANE, _FOREST_FLOWERS)),
    Biome.PLAINS: Flora((_BROWN, _RED, _CANE, *_PLAINS_FLOWERS, _TALL_GRASS)),
    Biome.RIVER: Flora((_CANE,)),
    Biome.WINDSWEPT_HILLS: Flora(),
}
"""Besides what `plants` grows there. Nothing here is in a walker's way."""

FLORA: Mapping[int, Flora] = {
    Biome.PLAINS: Flora(_PLAINS, 0.05, {"oak": 1}, nests=0.05),
    Biome.SUNFLOWER_PLAINS: Flora(
        (*_PLAINS, Patch(_tall("sunflower"), 1 / 3, 96)), 0.05, {"oak": 1}, nests=0.05
    ),
    Biome.FOREST: Flora((*_FOREST, _BUSHES, _LITTER), 10.1, {"oak": 4, "birch": 1}, nests=0.002),
    Biome.FLOWER_FOREST: Flora(
        (*_SPARSE, _often(_FOREST_FLOWERS, 6 / 35), Patch(_ALL_FLOWERS, 1.5, 96, spread=6)),
        6.1,
        {"oak": 4, "birch": 1},
        nests=0.02,
    ),
    Biome.BIRCH_FOREST: Flora((*_FOREST, _BUSHES, _WILDFLOWERS), 10.1, {"birch": 1}, nests=0.002),
    Biome.DARK_FOREST: Flora((*_FOREST, _LITTER), 16, _DARK_TREES),
    Biome.PALE_GARDEN: Flora(
        (_CANE, _PUMPKINS, _grass(2), Patch(("closed_eyeblossom",), 1 / 8, 96)), 16, {"pale_oak": 1}
    ),
    Biome.MEADOW: Flora(
        (_TALL_GRASS, _grass(5), Patch(("dandelion", "allium", *_OF_FIELDS), 0.75, 96, spread=6)),
        0.01,
        {"oak": 1, "birch": 1},
        nests=1,
    ),
    Biome.CHERRY_GROVE: Flora(
        (_TALL_GRASS, _grass(10), Patch(("pink_petals flower_amount=3",), 10, 96, spread=6)),
        10.1,
        {"cherry": 1},
        nests=0.05,
    ),
    Biome.WINDSWEPT_HILLS: Flora((*_SPARSE, _BUSHES), 0.1, {"spruce": 2, "oak": 1}),
    Biome.TAIGA: Flora((*_TAIGA, _BERRIES, _grass(1, ferns=3)), 10.1, _SPRUCE),
    Biome.OLD_GROWTH_PINE_TAIGA: Flora(
        (*_TAIGA, _often(_BROWN, 1 / 2), _BERRIES, _DEAD_BUSHES, _grass(7, ferns=3)),
        12.1,
        {"spruce": 7, "giant_spruce": 3, "boulder": 2},
        soil="podzol",
    ),
    Biome.SAVANNA: Flora(
        (*_USUAL, _often(_FLOWERS, 1 / 16), _TALL_GRASS, _grass(20)), 1.1, {"acacia": 4, "oak": 1}
    ),
    Biome.JUNGLE: Flora((*_JUNGLE, _MELONS, _BAMBOO), 50.1, _JUNGLE_TREES),
    Biome.SPARSE_JUNGLE: Flora(
        (*_JUNGLE, _often(_MELONS, 1 / 64)), 2.1, {"oak": 2, "jungle_bush": 9, "jungle": 9}
    ),
    Biome.BAMBOO_JUNGLE: Flora(
        (*_JUNGLE, _MELONS, _often(_BAMBOO, 50)),
        4,
        {"oak": 1, "jungle_bush": 3, "giant_jungle": 11},
    ),
    Biome.DESERT: Flora(
        (_often(_CANE, 1), _CACTI, _often(_DEAD_BUSHES, 2), _DRY_GRASS), soil=_SAND
    ),
    Biome.BADLANDS: Flora(
        (_CANE, _often(_CACTI, 1 / 13), _often(_DEAD_BUSHES, 20), _often(_DRY_GRASS, 1 / 6)),
        soil="red_sand " + "terracotta " * 11,
    ),
    Biome.BEACH: Flora((_CANE,), soil=_SAND),
    Biome.RIVER: Flora((_CANE, _SEAGRASS)),
    Biome.SNOWY_PLAINS: Flora(_SPARSE, 0.1, _SPRUCE),
    Biome.ICE_SPIKES: Flora((), 3, {"ice_spike": 1}, soil="snow_block"),
    Biome.SNOWY_TAIGA: Flora(
        (*_TAIGA, _often(_BERRIES, 1 / 384), _grass(1, ferns=3)), 10.1, _SPRUCE
    ),
    Biome.SNOWY_SLOPES: Flora(soil="snow_block " * 4),
    Biome.GROVE: Flora((), 10.1, _SPRUCE, soil="snow_block"),
    Biome.SNOWY_BEACH: Flora(soil=_SAND),
    Biome.FROZEN_RIVER: Flora(),
    Biome.FROZEN_OCEAN: Flora(
        (), 1 / 16 + 1 / 200, {"iceberg": 25, "blue_iceberg": 2}, bed=_GRAVEL
    ),
    Biome.COLD_OCEAN: Flora((_often(_SEAGRASS, 3), _KELP), bed=_GRAVEL),
    Biome.OCEAN: Flora((_SEAGRASS, _KELP), bed=_GRAVEL),
    Biome.LUKEWARM_OCEAN: Flora((_often(_SEAGRASS, 7), _often(_KELP, 1 / 3)), bed=_SAND),
    Biome.WARM_OCEAN: Flora((_often(_SEAGRASS, 7), _PICKLES), 3, {"coral": 1}, bed=_SAND),
    Biome.SWAMP: Flora(
        (
            *(_often(_BROWN, 2), _often(_RED, 1 / 64), _often(_CANE, 1 / 3), _PUMPKINS, _grass(5)),
            *(Patch(("blue_orchid",), 1 / 32, 64, spread=6), _LILY_PADS, _SEAGRASS, _FIREFLIES),
        ),
        2.1,
        {"swamp_oak": 1},
        soil="grass_block dirt dirt dirt",
    ),
    Biome.MANGROVE_SWAMP: Flora(
        (_grass(5), _LILY_PADS, _SEAGRASS), 25, {"mangrove": 1}, 0.01, "mud " * 4, "mud " * 4
    ),
}

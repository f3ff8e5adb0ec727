"""Measures of the Nether, which are the same for a save and for a generated one."""

from collections import Counter

import numpy as np

from actors.sim.server.terrain import AnvilTerrain, biome_ids
from actors.sim.server.terrain.nether import NetherTerrain

SAVES = ("nether-1.20.1", "nether-1.21.8")
FRESH_SEEDS = range(100, 130)
SHARED_BIOMES = ("nether_wastes", "crimson_forest", "soul_sand_valley")
"""Those of which the saves hold more than a few chunks."""
BLOCKS = (
    *("nether_quartz_ore", "nether_gold_ore", "ancient_debris", "glowstone", "magma_block"),
    *("gravel", "fire"),
)
OF_A_BIOME = {
    "crimson_forest": ("crimson_nylium", "crimson_stem", "nether_wart_block", "shroomlight"),
    "soul_sand_valley": ("soul_sand", "soul_soil", "bone_block"),
}
_GROWTH = ("_stem", "_wart_block", "shroomlight")


def saved_chunks(game, folders):
    for folder in folders:
        terrain = AnvilTerrain(game, folder, "the_nether")
        for chunk in terrain.saved_chunks():
            if (column := terrain.column(*chunk)) is not None:
                yield column, terrain.biomes(*chunk)


def seeded_chunks(game, seeds, places):
    """Squares of nine chunks, far apart."""
    for seed in seeds:
        terrain = NetherTerrain(game, seed)
        for place in range(places):
            for x, z in np.ndindex(3, 3):
                chunk = 60 * place + x, z - 30 * place
                yield terrain.column(*chunk), terrain.biomes(*chunk)


def first_start(terrain, structure):
    return next(it for x in range(99) if (it := terrain.start_in(x, 0)).structure == structure)


def fortress_columns(game, seeds):
    for seed in seeds:
        terrain = NetherTerrain(game, seed)
        pieces = terrain.pieces_of(first_start(terrain, "fortress"))
        for chunk in sorted({chunk for piece in pieces for chunk in piece.chunks()}):
            yield terrain.column(*chunk)


def masonry(game, columns):
    """For each chunk that has any nether bricks."""
    flags = {name: game.blocks.flags([name]) for name in ("nether_bricks", "nether_brick_fence")}
    counts = np.array([[each[column].sum() for each in flags.values()] for column in columns])
    built = counts[counts[:, 0] > 0]
    return {"chunks": len(built), **dict(zip(flags, built.mean(axis=0), strict=True))}


def survey(game, chunks):
    """Of the chunks that lie wholly in one of the shared biomes. Blocks are counted a chunk."""
    blocks, names = game.blocks, list(biome_ids(game))
    is_solid = blocks.is_cube & ~blocks.flags([n for n in blocks.by_name if n.endswith(_GROWTH)])
    sums, seen = Counter(), Counter()
    states = {name: np.zeros(len(is_solid), np.int64) for name in SHARED_BIOMES}
    for whole, biomes in chunks:
        if biomes.min() == biomes.max() and (biome := names[biomes.item(0)]) in SHARED_BIOMES:
            column = whole[:128]
            seen[biome] += 1
            states[biome] += np.bincount(column.ravel(), minlength=len(is_solid))
            sums.update(_shape(is_solid[column], blocks.is_lava[column]))
    count, total = seen.total(), sum(states.values())
    measures = {
        "chunks": count,
        "open space, %": 100 * sums["open"] / (count * 128 * 256),
        "lava, %": 100 * sums["lava"] / (count * 128 * 256),
        "open lava sea, % of the map": 100 * sums["sea"] / (count * 256),
        "floors over each other": sums["floors"] / (count * 256),
        **{f"steps: {kind}, %": 100 * sums[kind] / sums["steps"] for kind in _STEPS},
        "hidden lava": sums["hidden"] / count * 256 / 14**2,
    }
    measures |= {name: total[blocks.flags([name])].sum() / count for name in BLOCKS}
    for biome, own in OF_A_BIOME.items():
        for name in own:
            measures[name] = states[biome][blocks.flags([name])].sum() / max(seen[biome], 1)
    return measures


_STEPS = ("level", "one up or down", "a wall", "a drop of over 3")


def _shape(solid, lava):
    free = ~(solid | lava)
    floor = np.zeros_like(free)
    floor[1:-1] = solid[:-2] & free[1:-1] & free[2:]
    sums = Counter(open=free.sum(), lava=lava.sum(), floors=floor.sum())
    sums["sea"] = (lava[31] & free[32]).sum()
    inner = np.s_[1:-1, 1:-1, 1:-1]
    around = [np.roll(solid, way, axis)[inner] for axis in range(3) for way in (1, -1)]
    sums["hidden"] = (lava[inner] & np.all(around, axis=0)).sum()
    y, z, x = np.nonzero(floor[:, 1:-1, 1:-1])
    for dz, dx in ((0, 1), (2, 1), (1, 0), (1, 2)):
        there = z + dz, x + dx
        level, near = floor[y, *there], floor[y + 1, *there] | floor[y - 1, *there]
        drop = np.all([free[y - down, *there] for down in range(-1, 5)], axis=0)
        wall = ~near & (solid[y + 1, *there] | solid[y, *there])
        sums.update(dict(zip(_STEPS, map(np.sum, (level, near, wall, drop)), strict=True)))
        sums["steps"] += len(y)
    return sums

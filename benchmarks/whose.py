"""How well blocks are judged on real saves: `python -m benchmarks.whose [FOLDER_OF_SAVES]`.

The truth is the game's own: a save lists the box of each house, farm and street of a village.
What is in no such box is wild. The rules were tuned on half of the chunks, in a chequer of 2 by 2,
and the other half is reported.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from actors.game import NEWEST, game_data
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.sim.server.terrain import AnvilTerrain
from actors.sim.server.terrain.base import HEIGHT, MIN_Y
from actors.sim.server.terrain.regions import find_regions
from actors.world import Terrain
from actors.world.claims import Claims
from benchmarks.common import DEFAULT_SAVES

GAME = game_data(NEWEST)
MATERIALS = materials_of(GAME)
BUILT_OF = ("_planks", "_log", "_wood", "_stairs", "_slab", "_pane", "cobblestone")
UNDER_A_VILLAGE = 4


def pieces_of(save):
    """The boxes of houses, farms, streets and mineshafts."""
    pieces = defaultdict(list)
    for region in find_regions(save).values():
        for chunk in region.chunks():
            for name, start in region.read(*chunk).get("structures", {}).get("starts", {}).items():
                for piece in start.get("Children", ()):
                    template = str(piece.get("pool_element", {}).get("location", ""))
                    kind = "other" if "village" in name else name.removeprefix("minecraft:")
                    for part in ("houses", "town_centers", "farm", "streets", "terminators"):
                        kind = part if "village" in name and part in template else kind
                    pieces[kind].append([int(edge) for edge in piece["BB"]])
    return pieces


def within(boxes, chunk, below=0, above=0, aside=0):
    inside = np.zeros((HEIGHT, 16, 16), np.bool_)
    for x0, y0, z0, x1, y1, z1 in boxes:
        spans = (
            (y0 - below - MIN_Y, y1 + above - MIN_Y),
            (z0 - aside - 16 * chunk[1], z1 + aside - 16 * chunk[1]),
            (x0 - aside - 16 * chunk[0], x1 + aside - 16 * chunk[0]),
        )
        inside[tuple(slice(max(low, 0), max(high + 1, 0)) for low, high in spans)] = True
    return inside


def land_of(columns):
    terrain = Terrain(GAME.blocks, MIN_Y, HEIGHT)
    for chunk, column in columns.items():
        terrain.load(chunk, tuple(column.reshape(-1, 16, 16, 16)))
    return Land(GAME, terrain, Claims())


def spared_in(land, chunk, wanted):
    """Judges only the sections that hold something `wanted`."""
    spared = np.zeros((HEIGHT // 16, 16, 16, 16), np.bool_)
    used = np.flatnonzero(wanted.reshape(HEIGHT // 16, -1).any(axis=1)).tolist()
    for index in used:
        spared[index] = land.spared((chunk[0], index + MIN_Y // 16, chunk[1]))
    return spared.reshape(HEIGHT, 16, 16), len(used)


def in_sandstone(columns, houses):
    """The houses again, of nothing but sandstone: no door, torch, bed, path or field."""
    built = GAME.blocks.flags(
        {block.name for block in GAME.blocks if block.name.endswith(BUILT_OF)}
    )
    rebuilt, walls = {}, {}
    for chunk, column in columns.items():
        walls[chunk] = within(houses, chunk) & built[column]
        rebuilt[chunk] = np.where(MATERIALS[column] >= Material.MASONRY, np.uint16(0), column)
        rebuilt[chunk][column == GAME.blocks.state("dirt_path")] = GAME.blocks.state("grass_block")
        rebuilt[chunk][walls[chunk]] = GAME.blocks.state("sandstone")
    return rebuilt, walls


def groups_in(column, chunk, pieces):
    material = MATERIALS[column]
    filled, made = material > Material.CAVE_AIR, material >= Material.MASONRY
    houses = within(pieces["houses"] + pieces["town_centers"], chunk)
    streets = pieces["streets"] + pieces["terminators"]
    village = pieces["houses"] + pieces["town_centers"] + pieces["farm"] + pieces["other"] + streets
    # A street follows the ground, whatever height its box has.
    wild = ~within(village, chunk, below=UNDER_A_VILLAGE, above=HEIGHT)
    ground = (material >= Material.SOIL) & (material <= Material.ORE)
    surface = ground & (np.cumsum(ground[::-1], axis=0, dtype=np.int16)[::-1] == 1)
    mines = within(pieces["mineshaft"], chunk, 1, 1, 1)
    rock, ore = material == Material.ROCK, material == Material.ORE
    return {
        "houses: made blocks": houses & made,
        "houses: logs": houses & (material == Material.LOG),
        "houses: earth in their boxes": houses & ground,
        "fields, with water and logs": within(pieces["farm"], chunk) & filled,
        "paths": GAME.blocks.flags({"dirt_path"})[column],
        "wild surface": wild & surface,
        "wild surface, 8 from a village": surface & ~within(village, chunk, HEIGHT, HEIGHT, 8),
        "wild trunks": wild
        & ~mines
        & (material == Material.LOG)
        & (np.arange(HEIGHT) > 124)[:, None, None],
        "wild stone": wild & rock,
        "wild ore": wild & ore,
        "stone and ore at mineshafts": mines & (rock | ore),
    }


def report(save, tuning):
    source, pieces = AnvilTerrain(GAME, save), pieces_of(save)
    columns = {at: c for at in source.saved_chunks() if (c := source.column(*at)) is not None}
    chosen = [(x, z) for x, z in columns if (x // 2 + z // 2) % 2 != tuning]
    land, counts = land_of(columns), defaultdict(lambda: np.zeros(2, int))
    seconds, sections = 0.0, 0
    for chunk in chosen:
        groups = groups_in(columns[chunk], chunk, pieces)
        started = time.process_time()
        spared, judged = spared_in(land, chunk, columns[chunk] > 0)
        seconds, sections = seconds + time.process_time() - started, sections + judged
        for name, cells in groups.items():
            counts[name] += (cells & spared).sum(), cells.sum()
    if pieces["houses"]:
        rebuilt, walls = in_sandstone(columns, pieces["houses"])
        land = land_of(rebuilt)
        for chunk in chosen:
            spared, _ = spared_in(land, chunk, walls[chunk])
            counts["houses rebuilt of bare sandstone"] += (
                (walls[chunk] & spared).sum(),
                walls[chunk].sum(),
            )
    print(f"\n{save.name}: {len(chosen)} chunks, {1000 * seconds / sections:.1f} ms a section")
    for name, (spared, total) in counts.items():
        if total:
            print(f"  {name}: {spared:,} of {total:,} ({spared / total:.2%}) judged somebody's")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saves", nargs="?", type=Path, default=DEFAULT_SAVES)
    parser.add_argument("--only", default="", help="the saves whose names start so")
    parser.add_argument("--tuning", action="store_true", help="the other half of the chunks")
    arguments = parser.parse_args()
    for save in sorted(arguments.saves.glob(f"{arguments.only}*")):
        report(save, arguments.tuning)


if __name__ == "__main__":
    main()

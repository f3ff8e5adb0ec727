"""Change detection in vanilla terrain: `python -m benchmarks.changes [FOLDER_OF_SAVES]`."""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import trio

from actors import Vec3, game_data
from actors.eyes import Look, Scene, built_in_style
from actors.sim.saves import read_terrain
from benchmarks.common import DEFAULT_SAVES
from tests.eyes.wandering import Wanderer

PLACES = {
    "forest": ("forest-1.19.4", Vec3(96, 74, 96)),
    "cave": ("forest-1.19.4", Vec3(80, -36, 80)),
    "village": ("village-1.20.1", Vec3(-375, 70, -560)),
    "jungle": ("jungle-1.21", Vec3(88, 72, 80)),
    "snow": ("snow-1.20.6", Vec3(32, 72, 32)),
}


def outcome(cell, regions):
    found = any(region.cell.centre.distance(cell.centre) < 1.8 for region in regions)
    if not regions:
        return "missed"
    return "misplaced" if not found else "one region" if len(regions) == 1 else "several"


async def main(saves, moves, thefts, seed):
    game = game_data("1.21.11")
    look = Look(game, built_in_style(game))
    for place, (folder, middle) in PLACES.items():
        scene = Scene(game, read_terrain(game, saves / folder, middle, 80))
        box = middle.offset(-16, -12, -16), middle.offset(16, 12, 16)
        wanderer, started = Wanderer(scene, look, random.Random(seed), *box), time.process_time()
        false = sum([bool(await wanderer.after_a_move()) for _ in range(moves)])
        ms = 1000 * (time.process_time() - started) / moves
        found = Counter([outcome(*await wanderer.after_a_theft()) for _ in range(thefts)])
        print(f"{place}: {false} of {moves} moves raised a change, {ms:.0f} ms of CPU a pair;")
        print(f"    of {thefts} removed blocks: {dict(found)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saves", nargs="?", type=Path, default=DEFAULT_SAVES)
    parser.add_argument("--moves", type=int, default=60)
    parser.add_argument("--thefts", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    trio.run(main, *vars(parser.parse_args()).values())
